//! The Kronecker product.

use rankwise_macros::with_try_variant;

use super::batch::zeros;
use crate::element::Semiring;
use crate::error::{Error, or_panic, require, require_early};
use crate::exec::CheckedZip;
use crate::layout::steps::ReshapeWith;
use crate::marker::{Flag, Layout, Placement, RowMajor};
use crate::ops::binary::CombinedPlacement;
use crate::shape::checks::{get_extent_from_end, shape_from_dims};
use crate::shape::kronecker::{
    Kron, VectorOrMatrix, check_kronecker, check_kronecker_types, kronecker_dims,
};
use crate::shape::{Dim, Shape, Unit};
use crate::storage::{
    BuildResult, Owned, OwnedTensor, Storage, TensorBase, View, ViewMut, fits_inline,
};
use crate::tensor::{AsViewMut, Operand};

type KronShape<T, S, R> = <S as Kron<<R as Operand<T>>::Shape>>::Output;

/// As [`MatMulOutput`](crate::bounds::MatMulOutput), for the Kronecker product.
pub type KroneckerProduct<T, S, D, R> =
    OwnedTensor<T, KronShape<T, S, R>, RowMajor, CombinedPlacement<T, D, R>>;

/// # The Kronecker product
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The Kronecker product of two matrices or two vectors. It has one block per element of `self`, equal to
    /// that element times `right`.
    ///
    /// # Panics
    /// If a dynamic rank is not 1 or 2.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let blocks: Tensor2<i32, 2, 4> = tensor![[1, 0], [0, 2]].kron(tensor![[3, 4]]);
    /// assert_eq!(blocks, tensor![[3, 4, 0, 0], [0, 0, 6, 8]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn kron<R: Operand<T, Shape: VectorOrMatrix>>(
        &self,
        right: R,
    ) -> KroneckerProduct<T, S, D, R>
    where
        T: Semiring,
        S: Kron<R::Shape>,
    {
        const {
            require(fits_inline::<
                T,
                KronShape<T, S, R>,
                CombinedPlacement<T, D, R>,
            >())
        };
        or_panic(build_kronecker(
            self.view().cast_placement(),
            right.operand(),
        ))
    }

    /// Overwrites `destination`, which must have exactly the product's shape, with [`kron`](Self::kron).
    /// Generic extents are supported. If one operand is a vector and the other a matrix, the vector is
    /// treated as a row.
    ///
    /// # Panics
    /// If the extents do not match. `destination` is then unchanged. A mismatch of static extents is a build
    /// error.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn kron_into<R: Operand<T, Shape: VectorOrMatrix>, Q: Shape>(
        &self,
        right: R,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Semiring,
        S: VectorOrMatrix,
    {
        const { require_early(check_kronecker_types::<S, R::Shape, Q>()) };
        or_panic(write_kronecker(
            self.view().cast_placement(),
            right.operand(),
            destination.view_mut(),
        ));
    }
}

#[inline(always)]
fn build_kronecker<T: Semiring, A: VectorOrMatrix, B: VectorOrMatrix, C: Shape, P: Placement>(
    left: View<'_, T, A, impl Layout>,
    right: View<'_, T, B, impl Layout>,
) -> BuildResult<T, C, P> {
    let shape = if const { C::Runtime::SET } {
        let (dims, rank) = kronecker_dims::<false>(left.dims().as_ref(), right.dims().as_ref())?;
        shape_from_dims(&dims[2 - rank..])?
    } else {
        C::default()
    };
    let mut result = zeros!(TensorBase<T, C, RowMajor, Owned<T, C, P>>, shape);
    write_kronecker(left, right, result.view_mut().cast_placement())?;
    Ok(result)
}

/// Splits each axis of `destination` into a block index and an index within the block, and writes the
/// broadcast product of `left` and `right`.
#[inline(always)]
fn write_kronecker<T: Semiring, A: VectorOrMatrix, B: VectorOrMatrix>(
    left: View<'_, T, A, impl Layout>,
    right: View<'_, T, B, impl Layout>,
    destination: ViewMut<'_, T, impl Shape, impl Layout>,
) -> Result<(), Error> {
    let (left_dims, right_dims) = (left.dims(), right.dims());
    let (left_dims, right_dims) = (left_dims.as_ref(), right_dims.as_ref());
    check_kronecker::<false>(left_dims, right_dims, destination.dims().as_ref())?;
    if destination.is_empty() {
        return Ok(());
    }
    let ((rows, columns), (height, width)) = (
        get_matrix_extents::<A>(left_dims),
        get_matrix_extents::<B>(right_dims),
    );
    let left = left.remap::<(A::AsRows, Unit, A::AsColumns, Unit), _>(ReshapeWith::new((
        rows, Unit, columns, Unit,
    )))?;
    let right = right.remap::<(Unit, B::AsRows, Unit, B::AsColumns), _>(ReshapeWith::new((
        Unit, height, Unit, width,
    )))?;
    let blocks = destination.remap::<(A::AsRows, B::AsRows, A::AsColumns, B::AsColumns), _>(
        ReshapeWith::new((rows, height, columns, width)),
    )?;
    CheckedZip::new(blocks.shape(), (blocks, left, right))?
        .for_each(|(product, &left, &right)| *product = left * right);
    Ok(())
}

#[inline(always)]
fn get_matrix_extents<S: VectorOrMatrix>(dims: &[usize]) -> (S::AsRows, S::AsColumns) {
    (
        Dim::from_size(get_extent_from_end(dims, 1)),
        Dim::from_size(get_extent_from_end(dims, 0)),
    )
}
