//! Constructors for owned tensors, and for views over a user's slice.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use num_traits::{One, Zero};

use super::aliases::{StridedView, StridedViewMut};
use crate::error::{Error, or_panic, require};
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::shape::checks::{check_shape_type, shape_from_coordinates};
use crate::shape::{Coordinates, PerAxis, Shape, StaticShape};
#[cfg(feature = "alloc")]
use crate::storage::HeapBuffer;
use crate::storage::{Owned, TensorBase, View, ViewMut, fits_inline};

/// # Constructors
///
/// The `from_shape_` forms take the extents first, and support any shape. They fail if an extent differs
/// from a static extent of `S`, if the element count overflows, or if allocation fails.
impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// A tensor of zeros.
    #[inline]
    #[track_caller]
    pub fn zeros() -> Self
    where
        S: StaticShape,
        T: Zero + Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_elem(S::default(), T::zero()))
    }

    /// A tensor of ones.
    #[inline]
    #[track_caller]
    pub fn ones() -> Self
    where
        S: StaticShape,
        T: One + Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_elem(S::default(), T::one()))
    }

    /// A tensor of clones of `value`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor1::<_, 2>::full("x"), tensor!["x", "x"]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn full(value: T) -> Self
    where
        S: StaticShape,
        T: Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_elem(S::default(), value))
    }

    /// Calls `element` with each index, in memory order.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = Tensor2::<usize, 2, 3>::from_fn(|[row, column]| 10 * row + column);
    /// assert_eq!(a, tensor![[0, 1, 2], [10, 11, 12]]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn from_fn(mut element: impl FnMut(S::Dims) -> T) -> Self
    where
        S: StaticShape,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_indices(S::default(), |index| element(*index)))
    }

    /// Takes `values`, in memory order. A tensor on the heap keeps their allocation.
    ///
    /// # Errors
    /// If `values.len()` differs from the element count of the shape.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn from_vec(values: Vec<T>) -> Result<Self, Error>
    where
        S: StaticShape,
    {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_buffer(S::default(), HeapBuffer(values))
    }

    /// Clones `values`, in memory order.
    ///
    /// # Errors
    /// If `values.len()` differs from the element count of the shape.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = Tensor::<i32, shape![2, 2], ColMajor>::from_slice(&[1, 2, 3, 4])?;
    /// assert_eq!(a, tensor![[1, 3], [2, 4]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    pub fn from_slice(values: &[T]) -> Result<Self, Error>
    where
        S: StaticShape,
        T: Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        View::<T, S, O>::from_dense_slice(S::default(), values)?.clone_to_owned()
    }

    /// Like [`zeros`](Self::zeros), with the extents `dims`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let points = Tensor::<i32, shape![Dyn, 3]>::from_shape_zeros([1, 3])?;
    /// assert_eq!(points, tensor![[0, 0, 0]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    pub fn from_shape_zeros(dims: impl Coordinates<S>) -> Result<Self, Error>
    where
        T: Zero + Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_elem(shape_from_coordinates(dims)?, T::zero())
    }

    /// Like [`ones`](Self::ones), with the extents `dims`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(DynTensor::<i32>::from_shape_ones([1, 2])?, tensor![[1, 1]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    pub fn from_shape_ones(dims: impl Coordinates<S>) -> Result<Self, Error>
    where
        T: One + Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_elem(shape_from_coordinates(dims)?, T::one())
    }

    /// Like [`full`](Self::full), with the extents `dims`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(DynTensor::from_shape_elem([1, 2], 7)?, tensor![[7, 7]]);
    /// assert!(Tensor::<i32, shape![Dyn, 3]>::from_shape_elem([5, 4], 0).is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    pub fn from_shape_elem(dims: impl Coordinates<S>, value: T) -> Result<Self, Error>
    where
        T: Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_elem(shape_from_coordinates(dims)?, value)
    }

    /// Like [`from_fn`](Self::from_fn), with the extents `dims`.
    #[inline]
    pub fn from_shape_fn(
        dims: impl Coordinates<S>,
        mut element: impl FnMut(S::Dims) -> T,
    ) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_indices(shape_from_coordinates(dims)?, |index| element(*index))
    }

    /// Like [`from_vec`](Self::from_vec), with the extents `dims`.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn from_shape_vec(dims: impl Coordinates<S>, values: Vec<T>) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_buffer(shape_from_coordinates(dims)?, HeapBuffer(values))
    }

    /// Like `from_slice`, with the extents `dims`.
    #[inline]
    pub fn from_shape_slice(dims: impl Coordinates<S>, values: &[T]) -> Result<Self, Error>
    where
        T: Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        View::<T, S, O>::from_dense_slice(shape_from_coordinates(dims)?, values)?.clone_to_owned()
    }
}

/// Default elements. A runtime extent is 0, and a dynamic rank has the shape `[0]`.
impl<T: Default, S: Shape, O: MemoryOrder, P: Placement> Default
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    #[inline]
    fn default() -> Self {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_positions(S::default(), |_| T::default()))
    }
}

macro_rules! impl_view_constructors {
    ($(#[$heading:meta])* $view:ident, $buffer:ty, $(#[$strided_doc:meta])* $strided:ident) => {
        $(#[$heading])*
        impl<'a, T, S: Shape, L: Layout> $view<'a, T, S, L> {
            /// Views `values`, which are in memory order.
            ///
            /// # Errors
            /// If `values.len()` differs from the element count of the shape.
            #[inline]
            pub fn from_slice(values: $buffer) -> Result<Self, Error>
            where
                S: StaticShape,
                L: MemoryOrder,
            {
                Self::from_dense_slice(S::default(), values)
            }

            /// Like `from_slice`, with the extents `dims`.
            #[inline]
            pub fn from_shape_slice(dims: impl Coordinates<S>, values: $buffer) -> Result<Self, Error>
            where
                L: MemoryOrder,
            {
                // `shape_from_coordinates(dims)?` would copy the extents of a dynamic rank two more times.
                check_shape_type::<false, S>(dims.coordinates())?;
                Self::from_dense_slice(S::from_dims(PerAxis::copied(dims.coordinates())), values)
            }

            /// Views `values` with arbitrary `strides`, in elements. The lowest address of the view is the
            /// start of `values`, which may extend past the highest address.
            ///
            #[doc = concat!("Call it on [`", stringify!($strided), "`] to let the compiler infer the rest.")]
            ///
            $(#[$strided_doc])*
            pub fn from_shape_strides(
                dims: impl Coordinates<S>,
                strides: impl AsRef<[isize]>,
                values: $buffer,
            ) -> Result<$strided<'a, T, S>, Error> {
                $strided::from_strided_buffer(shape_from_coordinates(dims)?, strides.as_ref(), values)
            }
        }
    };
}

impl_view_constructors! {
    /// # Constructors of a `View`
    View, &'a [T],
    /// # Errors
    /// If an element of the view would be out of bounds for `values`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let upside_down = StridedView::<i32, shape![2, 2]>::from_shape_strides([2, 2], [-2, 1], &[1, 2, 3, 4])?;
    /// assert_eq!(upside_down, tensor![[3, 4], [1, 2]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    StridedView
}

impl_view_constructors! {
    /// # Constructors of a `ViewMut`
    ViewMut, &'a mut [T],
    /// # Errors
    /// If an element of the view would be out of bounds for `values`, or two indices would map to one
    /// element. Strides are also rejected if a search of 65,536 candidates cannot rule out such aliasing.
    StridedViewMut
}
