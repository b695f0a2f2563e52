//! A tensor's description, without its data.

use core::fmt;

use super::dtype::{DType, Element};
use crate::element::bits::try_cast_bytes;
use crate::error::Arg::{List, Name, Number, SignedList};
use crate::error::{Error, bail};
use crate::layout::dense::{fill_dense_strides, is_dense, nth_fastest_axis};
use crate::layout::strided::compute_origin;
use crate::marker::{Layout, MemoryOrder, Order};
use crate::shape::checks::{check_rank, checked_count, count, shape_from_dims};
use crate::shape::{AxisVec, PerAxis, Shape};
use crate::storage::{Storage, TensorBase};
use crate::tensor::{StridedView, StridedViewMut};

/// An element type, extents, strides and an order, with no data. It needs no allocator.
///
/// It is valid by construction: the rank is at most [`MAX_RANK`](crate::MAX_RANK), and its size and span in
/// bytes are at most `isize::MAX`. `clone` keeps the strides, and [`to_order`](Self::to_order) recomputes
/// them.
///
/// ```
/// use rankwise::{DType, Order, ShapeInfo, prelude::*};
///
/// let info = ShapeInfo::new(DType::I32, Order::ColMajor, &[2, 3])?;
/// assert_eq!(info.strides(), [1, 2]);
/// assert_eq!(info.view::<i32, DynRank>(&[1, 2, 3, 4, 5, 6])?, tensor![[1, 3, 5], [2, 4, 6]]);
///
/// let column = tensor![[1u8, 2], [3, 4]].slice(s![.., 0]).info();
/// assert!(!column.is_contiguous());
/// assert_eq!(column.element_stride(), Some(2));
/// # Ok::<(), rankwise::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShapeInfo {
    dtype: DType,
    order: Order,
    dims: AxisVec<usize>,
    strides: AxisVec<isize>,
}

/// # Constructors
impl ShapeInfo {
    /// Describes a contiguous tensor with the extents `dims` in `order`.
    ///
    /// # Errors
    /// If the rank or the size is too large.
    pub fn new(dtype: DType, order: impl Into<Order>, dims: &[usize]) -> Result<Self, Error> {
        check_rank(dims.len())?;
        checked_count(dims, dtype.size())?;
        Ok(Self::dense(dtype, order.into(), dims))
    }

    /// As `new`, for `dims` whose rank and size the caller has validated.
    pub(crate) fn dense(dtype: DType, order: Order, dims: &[usize]) -> Self {
        let mut strides = AxisVec::zeroed(dims.len());
        fill_dense_strides::<false>(order, dims, &mut strides);
        Self {
            dtype,
            order,
            dims: AxisVec::copied(dims),
            strides,
        }
    }

    /// Describes a tensor of rank 0, which has one element.
    #[must_use]
    pub fn scalar(dtype: DType) -> Self {
        Self::dense(dtype, Order::RowMajor, &[])
    }

    /// Describes a tensor with one axis of extent `len`.
    ///
    /// # Errors
    /// If the size is too large.
    pub fn vector(dtype: DType, len: usize) -> Result<Self, Error> {
        Self::new(dtype, Order::RowMajor, &[len])
    }

    /// Describes a tensor of shape `[0]`, which has no elements.
    #[must_use]
    pub fn empty(dtype: DType) -> Self {
        Self::dense(dtype, Order::RowMajor, &[0])
    }

    /// Returns a copy with `strides`, counted in elements.
    ///
    /// # Errors
    /// If `strides` does not have one entry for each axis, or spans more than `isize::MAX` bytes.
    pub fn with_strides(&self, strides: &[isize]) -> Result<Self, Error> {
        compute_origin(&self.dims, strides, usize::MAX)?;
        let info = Self {
            strides: AxisVec::copied(strides),
            ..*self
        };
        if info.span() > isize::MAX as usize / self.dtype.size() {
            bail!(
                Overflow,
                "shape {} of {} with strides {} spans more than isize::MAX bytes",
                List(&self.dims),
                Name(self.dtype.name()),
                SignedList(strides)
            );
        }
        Ok(info)
    }

    /// A copy with another element type, and the same strides in elements.
    ///
    /// # Errors
    /// If the size in bytes becomes too large.
    pub fn with_dtype(&self, dtype: DType) -> Result<Self, Error> {
        Self::new(dtype, self.order, &self.dims)?.with_strides(&self.strides)
    }

    /// Returns a copy with contiguous strides in `order`.
    #[must_use]
    pub fn to_order(&self, order: impl Into<Order>) -> Self {
        Self::dense(self.dtype, order.into(), &self.dims)
    }
}

/// # Questions
impl ShapeInfo {
    /// The element type.
    #[must_use]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The order in which [`element_stride`](Self::element_stride) counts the elements.
    #[must_use]
    pub fn order(&self) -> Order {
        self.order
    }

    /// The extents.
    #[must_use]
    pub fn dims(&self) -> &[usize] {
        &self.dims
    }

    /// The strides, in elements.
    #[must_use]
    pub fn strides(&self) -> &[isize] {
        &self.strides
    }

    /// The number of axes.
    #[must_use]
    pub fn rank(&self) -> usize {
        self.dims.len()
    }

    /// The number of elements. It is 1 for rank 0.
    #[must_use]
    pub fn len(&self) -> usize {
        count(&self.dims)
    }

    /// Whether any extent is 0. A scalar is not empty.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether the rank is 0.
    #[must_use]
    pub fn is_scalar(&self) -> bool {
        self.dims.is_empty()
    }

    /// The size of the elements in bytes, without any gaps between them.
    #[must_use]
    pub fn byte_len(&self) -> usize {
        self.len() * self.dtype.size()
    }

    /// The required buffer length: the number of elements from the lowest address to the highest.
    #[must_use]
    pub fn span(&self) -> usize {
        if self.is_empty() {
            return 0;
        }
        let axes = self.dims.iter().zip(&self.strides);
        axes.fold(1, |span, (extent, stride)| {
            span + (extent - 1) * stride.unsigned_abs()
        })
    }

    /// Returns true if the elements are contiguous in row-major or column-major order.
    #[must_use]
    pub fn is_contiguous(&self) -> bool {
        self.is_contiguous_in(Order::RowMajor) || self.is_contiguous_in(Order::ColMajor)
    }

    /// Returns true if the elements are contiguous in `order`.
    #[must_use]
    pub fn is_contiguous_in(&self, order: impl Into<Order>) -> bool {
        is_dense(order.into(), &self.dims, &self.strides)
    }

    /// The distance from each element to the next in [`order`](Self::order), if it is always the
    /// same. With fewer than two elements it is 1.
    #[must_use]
    pub fn element_stride(&self) -> Option<isize> {
        let axes = (0..self.rank()).map(|depth| nth_fastest_axis(self.order, self.rank(), depth));
        let mut axes = axes.filter(|&axis| self.dims[axis] > 1).peekable();
        let Some(&fastest) = axes.peek().filter(|_| !self.is_empty()) else {
            return Some(1);
        };
        let mut expected = Some(self.strides[fastest]);
        for axis in axes {
            expected = expected
                .filter(|&stride| stride == self.strides[axis])?
                .checked_mul(self.dims[axis] as isize);
        }
        Some(self.strides[fastest])
    }
}

/// # Views
///
/// The lowest address of a view is the start of the buffer, which may extend past the highest address. Each
/// method fails if `T` or `S` differs from the description, or the buffer is too short.
impl ShapeInfo {
    /// Returns a view of `values` with these extents and strides.
    pub fn view<'a, T: Element, S: Shape>(
        &self,
        values: &'a [T],
    ) -> Result<StridedView<'a, T, S>, Error> {
        StridedView::from_strided_buffer(self.get_typed_shape::<T, S>()?, &self.strides, values)
    }

    /// As [`view`](Self::view), for writing. It also fails if two indices would alias.
    pub fn view_mut<'a, T: Element, S: Shape>(
        &self,
        values: &'a mut [T],
    ) -> Result<StridedViewMut<'a, T, S>, Error> {
        StridedViewMut::from_strided_buffer(self.get_typed_shape::<T, S>()?, &self.strides, values)
    }

    /// As [`view`](Self::view), over `bytes` in native byte order. It also fails if `bytes` is not aligned
    /// for `T`, or a `bool` is above 1.
    pub fn view_bytes<'a, T: Element, S: Shape>(
        &self,
        bytes: &'a [u8],
    ) -> Result<StridedView<'a, T, S>, Error> {
        self.get_typed_shape::<T, S>()?;
        let required_bytes = self.span() * self.dtype.size();
        let Some(bytes) = bytes.get(..required_bytes) else {
            bail!(
                LengthMismatch,
                "shape {} of {} spans {} bytes, but the buffer has {}",
                List(&self.dims),
                Name(self.dtype.name()),
                Number(required_bytes),
                Number(bytes.len())
            );
        };
        self.view(try_cast_bytes(bytes)?)
    }

    /// Returns the extents as an `S`, or an error if `self` does not match `T` and `S`.
    pub(crate) fn get_typed_shape<T: Element, S: Shape>(&self) -> Result<S, Error> {
        self.dtype.check_equals(T::DTYPE)?;
        shape_from_dims(&self.dims)
    }
}

/// The element type and the extents, as in `f32 [2, 3]`.
impl fmt::Display for ShapeInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {:?}", self.dtype, self.dims)
    }
}

/// Infers the memory order from the first and last axes with an extent above 1 and a nonzero stride. Returns
/// `default_order` if there are fewer than two such axes.
fn infer_order(dims: &[usize], strides: &[isize], default_order: Order) -> Order {
    let axes = dims.iter().zip(strides);
    let mut strided_axes = axes.filter(|&(&extent, &stride)| extent > 1 && stride != 0);
    match (strided_axes.next(), strided_axes.next_back()) {
        (Some((_, first)), Some((_, last))) if first.unsigned_abs() < last.unsigned_abs() => {
            Order::ColMajor
        }
        (Some(_), Some(_)) => Order::RowMajor,
        _ => default_order,
    }
}

/// # Description
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The element type, extents and strides as runtime values. The order is the memory order of an owned
    /// tensor, and is inferred from the strides for a view.
    #[must_use]
    pub fn info(&self) -> ShapeInfo
    where
        T: Element,
    {
        self.mapping().with_axes(|dims, strides| ShapeInfo {
            dtype: T::DTYPE,
            order: infer_order(dims, strides, L::Order::ORDER),
            dims: AxisVec::copied(dims),
            strides: AxisVec::copied(strides),
        })
    }
}
