//! ndarray's views and arrays.

use alloc::vec::Vec;

use ndarray::{Array, ArrayView, ArrayViewMut, Dimension, IxDyn, ShapeBuilder, StrideShape};

use crate::error::Arg::{List, SignedList};
use crate::error::{Error, bail, require};
use crate::layout::Mapping;
use crate::marker::{ColMajor, Layout, MemoryOrder, Order, Placement, RowMajor};
use crate::shape::Shape;
use crate::shape::checks::shape_from_dims;
use crate::storage::{HeapBuffer, Owned, Storage, TensorBase, View, ViewMut, fits_inline};
use crate::tensor::{HeapTensor, StridedView, StridedViewMut};

/// A shape that is compatible with ndarray's dimension type `I`: any shape for `IxDyn`, and otherwise one of
/// the same rank.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` does not have the rank of ndarray's `{I}`",
    note = "any shape converts to `IxDyn`; `try_into_shape` gives a `DynRank` tensor a static rank"
)]
pub trait NdarrayShape<I: Dimension>: Shape {}

#[diagnostic::do_not_recommend]
impl<S: Shape> NdarrayShape<IxDyn> for S {}
#[diagnostic::do_not_recommend]
impl<S: Shape<Dims = [usize; N]>, const N: usize> NdarrayShape<ndarray::Dim<[usize; N]>> for S where
    ndarray::Dim<[usize; N]>: Dimension
{
}

fn to_dimension<I: Dimension>(values: &[usize]) -> I {
    let mut dimension = I::zeros(values.len());
    dimension.slice_mut().copy_from_slice(values);
    dimension
}

/// A layout with non-negative strides. ndarray builds a view from its lowest address and such strides, and
/// then inverts the reversed axes.
struct PositiveStrides<I> {
    dims: I,
    abs_strides: I,
    /// The offset of the lowest address from index zero.
    min_offset: isize,
}

impl<I: Dimension> PositiveStrides<I> {
    fn new(dims: &[usize], strides: &[isize]) -> Self {
        let (mut abs_strides, mut min_offset) = (I::zeros(dims.len()), 0);
        // An unused stride may have any value, but ndarray may offset a pointer by it, so it is left at 0.
        if !dims.contains(&0) {
            for axis in (0..dims.len()).filter(|&axis| dims[axis] > 1) {
                abs_strides[axis] = strides[axis].unsigned_abs();
                min_offset += strides[axis].min(0) * (dims[axis] - 1) as isize;
            }
        }
        Self {
            dims: to_dimension(dims),
            abs_strides,
            min_offset,
        }
    }

    /// Returns true if each stride exceeds the total span of the axes with smaller strides, which ndarray
    /// requires of a mutable view.
    fn has_nested_strides(&self) -> bool {
        let axes = || self.abs_strides.slice().iter().zip(self.dims.slice());
        axes().all(|(&stride, &extent)| {
            let inner = axes().filter(|&(&other, _)| other <= stride);
            let span: usize = inner
                .map(|(stride, extent)| stride * extent.saturating_sub(1))
                .sum();
            stride == 0 || span - stride * (extent - 1) < stride
        })
    }

    fn into_shape(self) -> StrideShape<I> {
        if self.dims.size() == 0 {
            return self.dims.into();
        }
        self.dims.strides(self.abs_strides)
    }
}

fn find_reversed_axes(
    mapping: Mapping<impl Shape, impl Layout>,
) -> impl Iterator<Item = ndarray::Axis> {
    let strides = mapping.strides().into_iter().enumerate();
    strides.filter_map(|(axis, stride)| (stride < 0).then_some(ndarray::Axis(axis)))
}

/// Converts without a copy, for any strides.
///
/// ```
/// use ndarray::{ArrayView2, array};
/// use rankwise::prelude::*;
///
/// let a = tensor![[1, 2], [3, 4]];
/// let theirs = ArrayView2::from(a.flip(Axis::<0>));
/// assert_eq!(theirs, array![[3, 4], [1, 2]]);
///
/// let ours = StridedView::<i32, shape![2, Dyn]>::try_from(theirs.t())?;
/// assert_eq!(ours, tensor![[3, 1], [4, 2]]);
/// # Ok::<(), rankwise::Error>(())
/// ```
impl<'a, T, S: NdarrayShape<I>, L: Layout, P: Placement, I: Dimension> From<View<'a, T, S, L, P>>
    for ArrayView<'a, T, I>
{
    fn from(view: View<'a, T, S, L, P>) -> Self {
        let positive_strides = view.mapping().with_axes(PositiveStrides::<I>::new);
        let base = view.as_ptr().wrapping_offset(positive_strides.min_offset);
        // SAFETY: `array` has the same elements and borrow as `view`. An empty view has strides of 0.
        let mut array = unsafe { Self::from_shape_ptr(positive_strides.into_shape(), base) };
        find_reversed_axes(*view.mapping()).for_each(|axis| array.invert_axis(axis));
        array
    }
}

impl<'a, T, S: NdarrayShape<I>, L: Layout, D: Storage<T>, I: Dimension>
    From<&'a TensorBase<T, S, L, D>> for ArrayView<'a, T, I>
{
    fn from(tensor: &'a TensorBase<T, S, L, D>) -> Self {
        tensor.view().into()
    }
}

/// Converts without a copy. Fails only for strides that interleave, such as `[3, 2]` for the shape `[2, 3]`.
impl<'a, T, S: NdarrayShape<I>, L: Layout, P: Placement, I: Dimension>
    TryFrom<ViewMut<'a, T, S, L, P>> for ArrayViewMut<'a, T, I>
{
    type Error = Error;

    fn try_from(mut view: ViewMut<'a, T, S, L, P>) -> Result<Self, Error> {
        let positive_strides = view.mapping().with_axes(PositiveStrides::<I>::new);
        if !positive_strides.has_nested_strides() {
            bail!(
                InvalidLayout,
                "shape {} with strides {} interleaves its axes, which a mutable ndarray view does not allow",
                List(view.dims().as_ref()),
                SignedList(view.strides().as_ref())
            );
        }
        let base = view
            .as_mut_ptr()
            .wrapping_offset(positive_strides.min_offset);
        // SAFETY: `array` takes over the borrow of the elements of `view`. An empty view has strides of 0.
        let mut array = unsafe { Self::from_shape_ptr(positive_strides.into_shape(), base) };
        find_reversed_axes(*view.mapping()).for_each(|axis| array.invert_axis(axis));
        Ok(array)
    }
}

/// Converts without a copy, for any strides. Fails if the extents are incompatible with `S`.
impl<'a, T, S: Shape, I: Dimension> TryFrom<ArrayView<'a, T, I>> for StridedView<'a, T, S> {
    type Error = Error;

    fn try_from(array: ArrayView<'a, T, I>) -> Result<Self, Error> {
        // SAFETY: the view has the same elements and borrow as `array`.
        unsafe {
            Self::from_raw_strided(
                array.as_ptr(),
                shape_from_dims(array.shape())?,
                array.strides(),
            )
        }
    }
}

/// Converts without a copy, for any strides. Fails if the extents are incompatible with `S`.
impl<'a, T, S: Shape, I: Dimension> TryFrom<ArrayViewMut<'a, T, I>> for StridedViewMut<'a, T, S> {
    type Error = Error;

    fn try_from(mut array: ArrayViewMut<'a, T, I>) -> Result<Self, Error> {
        let origin = array.as_mut_ptr();
        // SAFETY: the view takes over the borrow of the elements of `array`.
        unsafe { Self::from_raw_strided(origin, shape_from_dims(array.shape())?, array.strides()) }
    }
}

/// Keeps the order, and the allocation of a tensor on the heap.
impl<T, S: NdarrayShape<I>, O: MemoryOrder, P: Placement, I: Dimension>
    From<TensorBase<T, S, O, Owned<T, S, P>>> for Array<T, I>
{
    fn from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Self {
        let shape = to_dimension::<I>(tensor.dims().as_ref()).set_f(O::ORDER == Order::ColMajor);
        Self::from_shape_vec(shape, tensor.into_vec()).expect("a tensor fills its buffer")
    }
}

/// Keeps the allocation if the array is contiguous in the order `O` and the tensor is on the heap, and
/// otherwise moves the elements. Fails if the extents are incompatible with `S`.
impl<T, S: Shape, O: MemoryOrder, P: Placement, I: Dimension> TryFrom<Array<T, I>>
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    type Error = Error;

    fn try_from(array: Array<T, I>) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        let shape: S = shape_from_dims(array.shape())?;
        // The elements are reordered on the heap, to avoid stack copies of an inline result.
        let ordered: HeapTensor<T, S, O> = if array.t().is_standard_layout() {
            let values = HeapBuffer(into_row_major_vec(array.reversed_axes()));
            HeapTensor::<T, S, ColMajor>::from_buffer(shape, values)?.into_memory_order()?
        } else {
            let values = HeapBuffer(into_row_major_vec(array));
            HeapTensor::<T, S, RowMajor>::from_buffer(shape, values)?.into_memory_order()?
        };
        ordered.rebuild_with_shape(shape)
    }
}

fn into_row_major_vec<T>(array: Array<T, impl Dimension>) -> Vec<T> {
    if !array.is_standard_layout() {
        return array.into_iter().collect();
    }
    // An array that was sliced in place still owns the elements on either side.
    let len = array.len();
    let (mut values, first) = array.into_raw_vec_and_offset();
    let first = first.unwrap_or(0);
    values.truncate(first + len);
    values.drain(..first);
    values
}
