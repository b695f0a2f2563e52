//! Copies into new tensors, and changes to an owned tensor's shape.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;
use core::marker::PhantomData;

use rankwise_macros::with_try_variant;

use super::aliases::Tensor;
use crate::error::{Error, or_panic, require, require_early};
use crate::layout::steps::{Reshape, ReshapeWith, Retype};
use crate::layout::{Step, check_step};
use crate::marker::{Auto, Layout, MemoryOrder, Placement, RowMajor};
use crate::shape::checks::{check_shape_cast, shape_from_coordinates};
use crate::shape::{Const, Coordinates, Dim, DynRank, Shape, Unit};
use crate::storage::{CastShape, Owned, OwnedTensor, Storage, TensorBase, fits_inline};
#[cfg(feature = "alloc")]
use {super::aliases::HeapTensor, crate::marker::OnHeap};

/// # Copies
impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A row-major copy.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let column: Tensor1<i32, 2> = tensor![[1, 2], [3, 4]].slice(s![.., 1]).to_tensor();
    /// assert_eq!(column.as_slice(), [2, 4]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn to_tensor(&self) -> OwnedTensor<T, S, RowMajor, D::Placement> {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.clone_to_owned())
    }

    /// A copy in the order [`RowMajor`] or [`ColMajor`](crate::ColMajor).
    #[inline]
    #[track_caller]
    pub fn to_order<O: MemoryOrder>(&self, _order: O) -> OwnedTensor<T, S, O, D::Placement> {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.clone_to_owned())
    }

    /// A row-major copy on the heap.
    #[cfg(feature = "alloc")]
    #[inline]
    #[track_caller]
    pub fn to_heap(&self) -> HeapTensor<T, S> {
        or_panic(self.clone_to_owned())
    }

    /// Returns the elements in row-major order, for any layout.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4]].transpose().to_vec(), [1, 3, 2, 4]);
    /// ```
    #[cfg(feature = "alloc")]
    #[inline]
    #[track_caller]
    #[must_use]
    pub fn to_vec(&self) -> Vec<T> {
        self.to_heap().into_vec()
    }
}

/// # Changing an owned tensor's shape
///
/// These methods never clone an element, and reuse a heap buffer if the result is on the heap too. A `try_`
/// form drops the tensor on error; to keep the tensor, first test the shape on its `view()`.
impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// The same tensor with a dynamic rank.
    #[inline]
    #[track_caller]
    pub fn into_dyn(self) -> Tensor<T, DynRank, O> {
        const { require(fits_inline::<T, DynRank, Auto>()) };
        or_panic(self.retype())
    }

    /// Converts the tensor to the shape type `R`, which must be compatible with its extents.
    ///
    /// # Panics
    /// If the extents do not match `R`. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let any_rank = DynTensor::from_shape_vec([2, 2], vec![1, 2, 3, 4])?;
    /// let points = any_rank.into_shape::<shape![Dyn, 2]>();
    /// assert!(points.try_into_shape::<shape![3, 2]>().is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn into_shape<R: Shape>(self) -> OwnedTensor<T, R, O, P> {
        const { require_early(check_shape_cast::<S, R>()) };
        const { require(fits_inline::<T, R, P>()) };
        or_panic(self.retype())
    }

    /// The same tensor on the heap.
    #[cfg(feature = "alloc")]
    #[inline]
    #[track_caller]
    pub fn into_heap(self) -> HeapTensor<T, S, O> {
        or_panic(self.retype())
    }

    /// Like [`try_into_shape`](Self::try_into_shape), but returns a [`HeapTensor`]. Use it to convert
    /// runtime extents to a large static shape.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn try_into_heap_shape<R: Shape>(self) -> Result<HeapTensor<T, R, O>, Error> {
        self.retype()
    }

    /// The elements in memory order.
    #[cfg(feature = "alloc")]
    #[inline]
    #[track_caller]
    pub fn into_vec(self) -> Vec<T> {
        let (data, _) = or_panic(self.retype::<S, OnHeap>()).into_parts();
        data.into_heap().map_or_else(Vec::new, |buffer| buffer.0)
    }

    #[inline(always)]
    pub(crate) fn retype<R: Shape, Q: Placement>(
        self,
    ) -> Result<TensorBase<T, R, O, Owned<T, R, Q>>, Error> {
        let (_, mapping) = self.mapping().remap::<T, R, _>(&Retype::<R>(PhantomData))?;
        self.rebuild_with_shape(*mapping.shape())
    }
}

/// # Reshaping an owned, row-major tensor
impl<T, S: Shape, P: Placement> TensorBase<T, S, RowMajor, Owned<T, S, P>> {
    /// Like [`reshape`](crate::Transform::reshape), keeping ownership.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let pairs: Tensor2<i32, 2, 2> = tensor![1, 2, 3, 4].into_reshaped();
    /// assert_eq!(pairs, tensor![[1, 2], [3, 4]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn into_reshaped<R: Shape>(self) -> OwnedTensor<T, R, RowMajor, P> {
        const { require_early(check_step::<T, S, RowMajor, Reshape<R>, R>()) };
        const { require(fits_inline::<T, R, P>()) };
        or_panic(self.apply_reshape(Reshape::<R>(PhantomData)))
    }

    /// Like [`reshape_with`](crate::Transform::reshape_with), keeping ownership.
    #[inline]
    #[track_caller]
    pub fn into_reshaped_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> OwnedTensor<T, R, RowMajor, P> {
        const { require(check_step::<T, S, RowMajor, ReshapeWith<R>, R>()) };
        const { require(fits_inline::<T, R, P>()) };
        or_panic(
            self.apply_reshape(ReshapeWith::<R>::new(or_panic(shape_from_coordinates(
                dims,
            )))),
        )
    }

    /// Like [`into_reshaped_with`](Self::into_reshaped_with), but returns an error instead of panicking.
    #[inline]
    pub fn try_into_reshaped_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> Result<OwnedTensor<T, R, RowMajor, P>, Error> {
        const { require(fits_inline::<T, R, P>()) };
        self.apply_reshape(ReshapeWith::<R>::new(shape_from_coordinates(dims)?))
    }

    #[inline(always)]
    fn apply_reshape<R: Shape>(
        self,
        step: impl Step<S>,
    ) -> Result<OwnedTensor<T, R, RowMajor, P>, Error> {
        let (_, mapping) = self.mapping().remap::<T, R, _>(&step)?;
        self.rebuild_with_shape(*mapping.shape())
    }
}

/// Extents that are equal when `Unit` is treated as `Const<1>`.
pub trait SameExtent<R> {}
#[diagnostic::do_not_recommend]
impl<A: Dim, B: Dim<Literal = A::Literal>> SameExtent<B> for A {}

rankwise_macros::unit_conversions!();
