//! The cross product.

use core::ops::Sub;

use rankwise_macros::with_try_variant;

use super::batch::broadcast_copy;
use crate::element::Semiring;
use crate::error::Arg::List;
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::linalg::cross;
use crate::marker::{Layout, RowMajor};
use crate::ops::binary::{CombinedPlacement, CombinedShape};
use crate::shape::checks::broadcast;
use crate::shape::product::are_extents_unequal;
use crate::shape::{Broadcast, Shape};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::Operand;

/// The cross products of a tensor with shape `S` and storage `D`, and the [`Operand`] `R`.
///
/// It is row-major, with the shape and placement of a [`BinaryOutput`](crate::bounds::BinaryOutput).
pub type CrossProduct<T, S, D, R> =
    OwnedTensor<T, CombinedShape<T, S, R>, RowMajor, CombinedPlacement<T, D, R>>;

/// # The cross product
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The cross product of the vectors along the last axis. Leading axes broadcast.
    ///
    /// # Panics
    /// If a last axis does not have 3 elements, or the leading axes do not broadcast. A mismatch of static
    /// extents is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let z = tensor![0, 0, 1];
    /// assert_eq!(tensor![1, 0, 0].cross(tensor![0, 1, 0]), z);
    /// assert_eq!(tensor![[1, 0, 0], [0, 2, 0]].cross(z), tensor![[0, -1, 0], [2, 0, 0]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn cross<R: Operand<T>>(&self, right: R) -> CrossProduct<T, S, D, R>
    where
        T: Semiring + Sub<Output = T>,
        S: Broadcast<R::Shape>,
    {
        const { require_early(check_static_cross_shapes::<S, R::Shape>()) };
        const {
            require(fits_inline::<
                T,
                CombinedShape<T, S, R>,
                CombinedPlacement<T, D, R>,
            >())
        };
        or_panic(self.compute_cross_product(&right))
    }

    #[inline(always)]
    fn compute_cross_product<R: Operand<T>>(
        &self,
        right: &R,
    ) -> Result<CrossProduct<T, S, D, R>, Error>
    where
        T: Semiring + Sub<Output = T>,
        S: Broadcast<R::Shape>,
    {
        let right_view = right.operand();
        check_cross_shapes::<false>(self.dims().as_ref(), right_view.dims().as_ref())?;
        let shape = broadcast(self.mapping().shape(), right_view.mapping().shape())?;
        let mut result = broadcast_copy!(CrossProduct<T, S, D, R>, shape, self);
        let copy: CrossProduct<T, S, D, R>;
        let right_elements = match right_view.as_row_major_slice() {
            Some(elements) if elements.len() == result.len() => elements,
            _ => {
                copy = broadcast_copy!(CrossProduct<T, S, D, R>, shape, right_view);
                copy.as_slice()
            }
        };
        let left_vectors = result.as_mut_slice().as_chunks_mut().0;
        for (left, &right) in left_vectors.iter_mut().zip(right_elements.as_chunks().0) {
            *left = cross(*left, right);
        }
        Ok(result)
    }
}

#[inline(always)]
const fn check_cross_shapes<const PARTIAL: bool>(
    left: &[usize],
    right: &[usize],
) -> Result<(), Error> {
    match (left, right) {
        ([.., a], [.., b])
            if !are_extents_unequal::<PARTIAL>(*a, 3) && !are_extents_unequal::<PARTIAL>(*b, 3) =>
        {
            Ok(())
        }
        _ => bail!(
            ShapeMismatch,
            "shapes {} and {} have no cross product: expected last extents of 3",
            List(left),
            List(right)
        ),
    }
}

const fn check_static_cross_shapes<A: Shape, B: Shape>() -> Result<(), Error> {
    match (A::RANK, B::RANK) {
        (Some(_), Some(_)) => check_cross_shapes::<true>(A::KNOWN, B::KNOWN),
        _ => Ok(()),
    }
}
