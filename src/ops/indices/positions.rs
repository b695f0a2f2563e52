//! Index types, and their conversion to positions on an axis.

use crate::engine::scratch::with_scratch;
use crate::error::Arg::{Number, Signed};
use crate::error::Error;
use crate::layout::gather::make_index_error;
use crate::marker::{Auto, Layout, Placement};
use crate::sealed::Sealed;
use crate::shape::{Const, Dim, Dyn, Shape};
use crate::simd::run_vectorized;
use crate::storage::{Storage, TensorBase};

/// A primitive integer: the element type of a tensor of indices. The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a primitive integer",
    note = "convert the elements with `cast::<usize>()`",
    note = "to select by a mask of `bool`, use `extract` or `compress`"
)]
pub trait Integer: crate::ops::Number {
    /// Returns the indices as `&[usize]` if `Self` is `usize`, which needs no conversion.
    #[doc(hidden)]
    #[inline(always)]
    fn as_axis_positions(_indices: &[Self]) -> Option<&[usize]> {
        None
    }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Integer for $integer {}
    )+};
}
integers!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128);

#[diagnostic::do_not_recommend]
impl Integer for usize {
    #[inline(always)]
    fn as_axis_positions(indices: &[usize]) -> Option<&[usize]> {
        Some(indices)
    }
}

/// Converts `index` to `isize`, saturating. A saturated value is also out of bounds for every axis.
#[inline(always)]
pub(super) fn saturate_to_isize<I: Integer>(index: I) -> isize {
    let saturated = if index < I::ZERO {
        isize::MIN
    } else {
        isize::MAX
    };
    index.to_isize().unwrap_or(saturated)
}

/// Indices on one axis: a tensor or a view of any [`Integer`] type and any rank, by value or by
/// reference, or an array, a slice or a `Vec` of `usize`.
///
/// A negative index counts from the end, as in NumPy: -1 is the last position.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor of integers or a list of indices",
    label = "needs a tensor of integers, or an array, a slice or a `Vec` of `usize`",
    note = "write negative indices as a tensor, `&tensor![0, -1]`, and select by mask with `compress`"
)]
pub trait Indices: Sealed {
    /// The shape, which for a list has one axis.
    type Shape: Shape;
    /// The placement that the indices require of a result: the heap, if they are a
    /// [`HeapTensor`](crate::HeapTensor) passed by value.
    type Placement: Placement;

    #[doc(hidden)]
    type Index: Integer;

    #[doc(hidden)]
    fn index_shape(&self) -> Self::Shape;

    /// Calls `body` with the indices in row-major order.
    #[doc(hidden)]
    fn with_indices<Output>(
        &self,
        body: impl FnMut(&[Self::Index]) -> Result<Output, Error>,
    ) -> Result<Output, Error>;
}

/// The placement of the result, for a source with storage `D` and the indices `I`.
pub(super) type IndexedPlacement<T, D, I> =
    <<I as Indices>::Placement as Placement>::Or<<D as Storage<T>>::Placement>;

macro_rules! index_lists {
    ($([$($generics:tt)*] $list:ty => $extent:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Indices for $list {
            type Shape = ($extent,);
            type Placement = Auto;
            type Index = usize;

            #[inline(always)]
            fn index_shape(&self) -> Self::Shape {
                (Dim::from_size(self.len()),)
            }

            #[inline(always)]
            fn with_indices<Output>(
                &self,
                mut body: impl FnMut(&[usize]) -> Result<Output, Error>,
            ) -> Result<Output, Error> {
                body(self)
            }
        }
    )+};
}
index_lists!([] [usize] => Dyn, [const N: usize] [usize; N] => Const<N>);
#[cfg(feature = "alloc")]
index_lists!([] alloc::vec::Vec<usize> => Dyn);

#[diagnostic::do_not_recommend]
impl<I: Indices + ?Sized> Indices for &I {
    type Shape = I::Shape;
    type Placement = Auto;
    type Index = I::Index;

    #[inline(always)]
    fn index_shape(&self) -> I::Shape {
        I::index_shape(self)
    }

    #[inline(always)]
    fn with_indices<Output>(
        &self,
        body: impl FnMut(&[I::Index]) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        I::with_indices(self, body)
    }
}

#[diagnostic::do_not_recommend]
impl<I: Integer, S: Shape, L: Layout, D: Storage<I>> Indices for TensorBase<I, S, L, D> {
    type Shape = S;
    type Placement = D::OperandPlacement;
    type Index = I;

    #[inline(always)]
    fn index_shape(&self) -> S {
        self.shape()
    }

    #[inline]
    fn with_indices<Output>(
        &self,
        mut body: impl FnMut(&[I]) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        self.with_slice(&mut body)
    }
}

/// Resolves `index`, which may be negative, on an axis of `extent`. The result is at least `extent` if
/// `index` is out of bounds.
#[inline(always)]
pub(super) fn resolve_index<I: Integer>(index: I, extent: usize) -> usize {
    let index = saturate_to_isize(index);
    if index < 0 {
        extent.wrapping_add_signed(index)
    } else {
        index as usize
    }
}

/// Checks that each of `indices` is in bounds for `dims[axis]`. `axis` must be less than `dims.len()`.
pub(super) fn check_indices<I: Integer>(
    dims: &[usize],
    axis: usize,
    indices: &[I],
) -> Result<(), Error> {
    let extent = dims.get(axis).copied().unwrap_or(0);
    let is_out_of_bounds = move |&index: &I| resolve_index(index, extent) >= extent;
    // The loop has no early exit, so that it vectorizes.
    let any_out_of_bounds = run_vectorized(
        #[inline(always)]
        || {
            indices
                .iter()
                .fold(false, |any, index| any | is_out_of_bounds(index))
        },
    );
    match any_out_of_bounds
        .then(|| {
            indices
                .iter()
                .enumerate()
                .find(|(_, index)| is_out_of_bounds(index))
        })
        .flatten()
    {
        Some((entry, &index)) => {
            let index = index
                .to_usize()
                .map_or(Signed(saturate_to_isize(index)), Number);
            Err(make_index_error(index, entry, axis, dims))
        }
        None => Ok(()),
    }
}

/// Calls `body` with `indices` resolved to positions on `axis` of `dims`. `body` must reject
/// out-of-bounds positions.
#[inline(always)]
pub(super) fn with_positions<I: Indices, Output>(
    indices: &I,
    dims: &[usize],
    axis: usize,
    mut body: impl FnMut(&[usize]) -> Result<Output, Error>,
) -> Result<Output, Error> {
    indices.with_indices(
        #[inline(always)]
        |indices| {
            if let Some(positions) = I::Index::as_axis_positions(indices) {
                return body(positions);
            }
            check_indices(dims, axis, indices)?;
            let extent = dims[axis];
            with_scratch::<I::Shape, usize, Output>(indices.len(), &0, &mut |positions| {
                for (slot, &index) in positions.iter_mut().zip(indices) {
                    *slot = resolve_index(index, extent);
                }
                body(positions)
            })
        },
    )
}
