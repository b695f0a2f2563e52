//! A tensor's extents, its elements by index, and its elements as a slice.

use core::ops::{Index, IndexMut};

use crate::error::Arg::{List, SignedList};
use crate::error::{Error, ErrorKind, or_panic, panic_with, require};
use crate::layout::Mapping;
use crate::layout::dense::is_dense;
use crate::marker::{Layout, Order, Placement};
use crate::shape::checks::check_axis;
use crate::shape::{AxisArg, Coordinates, HasAxis, Shape};
use crate::storage::{Storage, StorageMut, TensorBase, View, ViewMut};

/// # Shape and memory
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The extents: an array, or an [`AxisVec`](crate::AxisVec) for a dynamic rank.
    #[inline(always)]
    #[must_use]
    pub fn dims(&self) -> S::Dims {
        self.mapping().shape().dims()
    }

    /// The extent of one axis.
    ///
    /// # Panics
    /// If a dynamic rank has no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!((a.extent(Axis::<0>), a.extent(Last)), (2, 3));
    /// assert!(a.into_dyn().try_extent(2).is_err());
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn extent<A: AxisArg>(&self, axis: A) -> usize
    where
        S: HasAxis<A>,
    {
        or_panic(self.try_extent(axis))
    }

    /// Like [`extent`](Self::extent), but returns an error instead of panicking.
    #[inline(always)]
    pub fn try_extent<A: AxisArg>(&self, axis: A) -> Result<usize, Error>
    where
        S: HasAxis<A>,
    {
        let shape = self.mapping().shape();
        let axis = axis.position_in(shape);
        if const { S::RANK.is_none() } {
            shape.with_dims(|dims| check_axis(dims, axis))?;
        }
        Ok(self.mapping().extent_and_stride(axis).0)
    }

    /// The shape as a value of its type, such as `(Dyn(5), Const::<3>)`.
    #[inline(always)]
    #[must_use]
    pub const fn shape(&self) -> S {
        *self.mapping().shape()
    }

    /// The distance in elements between consecutive indices on each axis. The value is unspecified on an
    /// axis of extent 1, and in an empty tensor.
    #[inline(always)]
    #[must_use]
    pub fn strides(&self) -> S::Strides {
        self.mapping().strides()
    }

    /// The number of axes.
    #[inline(always)]
    #[must_use]
    pub fn rank(&self) -> usize {
        self.mapping().rank()
    }

    /// The number of elements. It is 1 for rank 0.
    #[inline(always)]
    #[must_use]
    pub fn len(&self) -> usize {
        self.mapping().len()
    }

    /// Whether any extent is 0.
    #[inline(always)]
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Returns true if the elements are contiguous in `order`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// assert!(a.transpose().is_contiguous_in(ColMajor));
    /// assert!(!a.transpose().is_contiguous_in(RowMajor));
    /// ```
    #[inline(always)]
    #[must_use]
    pub fn is_contiguous_in(&self, order: impl Into<Order>) -> bool {
        self.mapping().is_dense(order.into())
    }

    /// The elements in memory order.
    ///
    /// # Panics
    /// If this is a view that is not [contiguous](Self::is_contiguous). With static strides that is
    /// a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// assert_eq!(a.to_order(ColMajor).as_slice(), [1, 3, 2, 4]);
    /// assert_eq!(a.slice(s![1]).as_slice(), [3, 4]);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        const { require(check_contiguous::<S, L>()) };
        or_panic(self.try_as_slice())
    }

    /// Like [`as_slice`](Self::as_slice), with mutable access.
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn as_mut_slice(&mut self) -> &mut [T]
    where
        D: StorageMut<T>,
    {
        const { require(check_contiguous::<S, L>()) };
        or_panic(self.try_as_mut_slice())
    }

    /// Like [`as_slice`](Self::as_slice), but returns an error if the view is not contiguous.
    #[inline(always)]
    pub fn try_as_slice(&self) -> Result<&[T], Error> {
        self.as_contiguous_slice()
            .ok_or_else(|| self.mapping().with_axes(make_contiguity_error))
    }

    /// Like [`try_as_slice`](Self::try_as_slice), with mutable access.
    #[inline(always)]
    pub fn try_as_mut_slice(&mut self) -> Result<&mut [T], Error>
    where
        D: StorageMut<T>,
    {
        let mapping = *self.mapping();
        self.as_contiguous_slice_mut()
            .ok_or_else(|| mapping.with_axes(make_contiguity_error))
    }
}

macro_rules! impl_into_slice {
    ($(#[$heading:meta])* $view:ident, $slice:ty) => {
        $(#[$heading])*
        impl<'a, T, S: Shape, L: Layout, P: Placement> $view<'a, T, S, L, P> {
            /// Like [`as_slice`](Self::as_slice), with the lifetime and mutability of the view.
            #[inline(always)]
            #[track_caller]
            #[must_use]
            pub fn into_slice(self) -> $slice {
                const { require(check_contiguous::<S, L>()) };
                or_panic(self.try_into_slice())
            }

            /// Like `into_slice`, but returns an error if the view is not contiguous.
            #[inline(always)]
            pub fn try_into_slice(self) -> Result<$slice, Error> {
                let mapping = *self.mapping();
                self.into_contiguous_slice().ok_or_else(|| mapping.with_axes(make_contiguity_error))
            }
        }
    };
}
impl_into_slice! {
    /// # A `View` as a slice
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// let row: &[i32] = a.slice(s![1]).into_slice();
    /// assert_eq!(row, [3, 4]);
    /// ```
    View, &'a [T]
}
impl_into_slice! {
    /// # A `ViewMut` as a slice
    ViewMut, &'a mut [T]
}

const fn check_contiguous<S: Shape, L: Layout>() -> Result<(), Error> {
    let strides = Mapping::<S, L>::KNOWN_STRIDES;
    let strides = strides.split_at(S::KNOWN.len()).0;
    if !Mapping::<S, L>::IS_STATIC
        || is_dense(Order::RowMajor, S::KNOWN, strides)
        || is_dense(Order::ColMajor, S::KNOWN, strides)
    {
        return Ok(());
    }
    Err(make_contiguity_error(S::KNOWN, strides))
}

const fn make_contiguity_error(dims: &[usize], strides: &[isize]) -> Error {
    let template = "shape {} with strides {} is not contiguous; copy it with `to_tensor()` first";
    Error::new(
        ErrorKind::InvalidLayout,
        template,
        &[List(dims), SignedList(strides)],
    )
}

/// Takes `index` and `shape` by value, so that the caller can keep them in registers.
#[cold]
#[inline(never)]
#[track_caller]
fn panic_out_of_bounds<S: Shape>(index: impl Coordinates<S>, shape: S) -> ! {
    let dims = shape.dims();
    let args = [List(index.coordinates()), List(dims.as_ref())];
    panic_with(&Error::new(
        ErrorKind::OutOfBounds,
        "index {} is out of bounds for shape {}",
        &args,
    ))
}

/// `a[[row, column]]`, or `v[i]` for one axis. Panics if the index is out of bounds, unlike
/// [`TensorBase::get`].
impl<T, S: Shape, L: Layout, D: Storage<T>, I: Coordinates<S>> Index<I> for TensorBase<T, S, L, D> {
    type Output = T;

    #[inline(always)]
    #[track_caller]
    fn index(&self, index: I) -> &T {
        match self.element(index.coordinates()) {
            Ok(element) => element,
            Err(shape) => panic_out_of_bounds(index, *shape),
        }
    }
}

impl<T, S: Shape, L: Layout, D: StorageMut<T>, I: Coordinates<S>> IndexMut<I>
    for TensorBase<T, S, L, D>
{
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut T {
        match self.element_mut(index.coordinates()) {
            Ok(element) => element,
            Err(shape) => panic_out_of_bounds(index, *shape),
        }
    }
}
