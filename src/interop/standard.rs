//! Nested arrays, slices, `Vec` and iterators. Flat buffers are in memory order.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use crate::error::{Error, or_panic, require};
use crate::marker::{Layout, MemoryOrder, Placement, RowMajor};
use crate::shape::{Const, Dyn, Shape, StaticShape};
#[cfg(feature = "alloc")]
use crate::storage::HeapBuffer;
use crate::storage::{Owned, TensorBase, View, ViewMut, fits_inline};
use crate::tensor::Tensor;

/// The outermost array is axis 0, whatever the order `O`.
///
/// ```
/// # use rankwise::prelude::*;
/// let a = Tensor::<i32, shape![2, 2], ColMajor>::from([[1, 2], [3, 4]]);
/// assert_eq!(a.as_slice(), [1, 3, 2, 4]);
/// assert_eq!(<[[i32; 2]; 2]>::from(a), [[1, 2], [3, 4]]);
/// ```
#[diagnostic::do_not_recommend]
impl<T, S, O: MemoryOrder, Row, const N: usize> From<[Row; N]> for Tensor<T, S, O>
where
    S: StaticShape<Array<T> = [Row; N]>,
{
    #[inline]
    fn from(array: [Row; N]) -> Self {
        if const { Self::MOVES_BY_POINTER } {
            return Self::from_large_array::<S, RowMajor>(array);
        }
        or_panic(Tensor::<T, S>::new(array).into_memory_order())
    }
}

#[diagnostic::do_not_recommend]
impl<T, S, O: MemoryOrder, Row, const N: usize> From<Tensor<T, S, O>> for [Row; N]
where
    S: StaticShape<Array<T> = [Row; N]>,
{
    #[inline]
    fn from(tensor: Tensor<T, S, O>) -> Self {
        if const { Tensor::<T, S, O>::MOVES_BY_POINTER } {
            return tensor.into_large_array::<S, RowMajor>();
        }
        or_panic(tensor.into_memory_order()).into_array()
    }
}

macro_rules! impl_view_conversions {
    ($view:ident, $as_flattened:ident $(, $mut:tt)?) => {
        #[diagnostic::do_not_recommend]
        impl<'a, T, S, Row, const N: usize> From<&'a $($mut)? [Row; N]> for $view<'a, T, S>
        where
            S: StaticShape<Array<T> = [Row; N]>,
        {
            #[inline]
            fn from(array: &'a $($mut)? [Row; N]) -> Self {
                Self::from_array_ref(array)
            }
        }

        /// Panics for more than `isize::MAX` elements, which is possible only for zero-sized types.
        #[diagnostic::do_not_recommend]
        impl<'a, T> From<&'a $($mut)? [T]> for $view<'a, T, (Dyn,)> {
            #[inline]
            #[track_caller]
            fn from(values: &'a $($mut)? [T]) -> Self {
                or_panic(Self::from_dense_slice((Dyn(values.len()),), values))
            }
        }

        /// Each array is a row. Panics for more than `isize::MAX` rows or elements, which is possible only
        /// for zero-sized types.
        #[diagnostic::do_not_recommend]
        impl<'a, T, const N: usize> From<&'a $($mut)? [[T; N]]> for $view<'a, T, (Dyn, Const<N>)> {
            #[inline]
            #[track_caller]
            fn from(rows: &'a $($mut)? [[T; N]]) -> Self {
                or_panic(Self::from_dense_slice((Dyn(rows.len()), Const), rows.$as_flattened()))
            }
        }

        /// As `from_slice`.
        impl<'a, T, S: StaticShape, O: MemoryOrder> TryFrom<&'a $($mut)? [T]> for $view<'a, T, S, O> {
            type Error = Error;

            #[inline]
            fn try_from(values: &'a $($mut)? [T]) -> Result<Self, Error> {
                Self::from_slice(values)
            }
        }

        /// The elements in memory order, if they are contiguous.
        impl<'a, T, S: Shape, L: Layout, P: Placement> TryFrom<$view<'a, T, S, L, P>> for &'a $($mut)? [T] {
            type Error = Error;

            #[inline]
            fn try_from(view: $view<'a, T, S, L, P>) -> Result<Self, Error> {
                view.try_into_slice()
            }
        }
    };
}
impl_view_conversions!(View, as_flattened);
impl_view_conversions!(ViewMut, as_flattened_mut, mut);

/// As `from_slice`.
impl<T: Clone, S: StaticShape, O: MemoryOrder, P: Placement> TryFrom<&[T]>
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    type Error = Error;

    #[inline]
    fn try_from(values: &[T]) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        View::<T, S, O>::from_slice(values)?.clone_to_owned()
    }
}

/// As [`from_vec`](TensorBase::from_vec).
#[cfg(feature = "alloc")]
impl<T, S: StaticShape, O: MemoryOrder, P: Placement> TryFrom<Vec<T>>
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    type Error = Error;

    #[inline]
    fn try_from(values: Vec<T>) -> Result<Self, Error> {
        const { require(fits_inline::<T, S, P>()) };
        Self::from_buffer(S::default(), HeapBuffer(values))
    }
}

/// Keeps the allocation. Panics for more than `isize::MAX` elements, which is possible only for zero-sized
/// types.
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T, O: MemoryOrder> From<Vec<T>> for Tensor<T, (Dyn,), O> {
    #[inline]
    #[track_caller]
    fn from(values: Vec<T>) -> Self {
        or_panic(Self::from_shape_vec(values.len(), values))
    }
}

#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T: Clone, O: MemoryOrder> From<&[T]> for Tensor<T, (Dyn,), O> {
    #[inline]
    #[track_caller]
    fn from(values: &[T]) -> Self {
        values.to_vec().into()
    }
}

/// Each array is a row. Keeps the allocation. Panics for more than `isize::MAX` rows or elements, which is
/// possible only for zero-sized types.
///
/// ```
/// # use rankwise::prelude::*;
/// let points = Tensor::<i32, shape![Dyn, 2]>::from(vec![[1, 2], [3, 4]]);
/// assert_eq!(points, tensor![[1, 2], [3, 4]]);
/// ```
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T, const N: usize> From<Vec<[T; N]>> for Tensor<T, (Dyn, Const<N>)> {
    #[inline]
    #[track_caller]
    fn from(rows: Vec<[T; N]>) -> Self {
        or_panic(Self::from_shape_vec([rows.len(), N], rows.into_flattened()))
    }
}

/// As [`into_vec`](TensorBase::into_vec): memory order.
#[cfg(feature = "alloc")]
#[diagnostic::do_not_recommend]
impl<T, S: Shape, O: MemoryOrder, P: Placement> From<TensorBase<T, S, O, Owned<T, S, P>>>
    for Vec<T>
{
    #[inline]
    fn from(tensor: TensorBase<T, S, O, Owned<T, S, P>>) -> Self {
        tensor.into_vec()
    }
}

/// ```
/// # use rankwise::prelude::*;
/// let squares: Tensor<i32, shape![Dyn]> = (1..4).map(|x| x * x).collect();
/// assert_eq!(squares, tensor![1, 4, 9]);
/// ```
#[cfg(feature = "alloc")]
impl<T, O: MemoryOrder> FromIterator<T> for Tensor<T, (Dyn,), O> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        Vec::from_iter(values).into()
    }
}

/// Each array is a row.
#[cfg(feature = "alloc")]
impl<T, const N: usize> FromIterator<[T; N]> for Tensor<T, (Dyn, Const<N>)> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = [T; N]>>(rows: I) -> Self {
        Vec::from_iter(rows).into()
    }
}
