//! Shape rules for the Kronecker product.

use super::arithmetic::{Compute, Multiplication};
use super::checks::{get_extent_from_end, is_unknown};
use super::definition::{DynRank, Shape};
use super::extent::{Dim, Dyn, Unit};
use super::product::are_extents_unequal;
use crate::error::Arg::List;
use crate::error::{Error, bail};
use crate::limits::UNKNOWN;
use crate::sealed::SealedOver;

/// Shapes that have, or may have, one or two axes. A vector counts as a row.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not a vector or a matrix",
    label = "needs one or two axes"
)]
pub trait VectorOrMatrix: Shape {
    #[doc(hidden)]
    type AsRows: Dim;
    #[doc(hidden)]
    type AsColumns: Dim;
}

#[diagnostic::do_not_recommend]
impl<Len: Dim> VectorOrMatrix for (Len,) {
    type AsRows = Unit;
    type AsColumns = Len::Unnamed;
}

#[diagnostic::do_not_recommend]
impl<Rows: Dim, Columns: Dim> VectorOrMatrix for (Rows, Columns) {
    type AsRows = Rows::Unnamed;
    type AsColumns = Columns::Unnamed;
}

#[diagnostic::do_not_recommend]
impl VectorOrMatrix for DynRank {
    type AsRows = Dyn;
    type AsColumns = Dyn;
}

/// Shapes that [`kron`](crate::TensorBase::kron) accepts on the left of the shape `R`.
#[diagnostic::on_unimplemented(
    message = "cannot infer the Kronecker product of shapes `{Self}` and `{R}`",
    label = "needs two vectors or two matrices, with extents that are not generic or above 4096",
    note = "name the result with `kron_into`"
)]
pub trait Kron<R>: VectorOrMatrix + SealedOver<R> {
    /// The shape of the product.
    type Output: Shape;
}

#[diagnostic::do_not_recommend]
impl<A: Dim + Compute<Multiplication, B>, B: Dim> Kron<(B,)> for (A,) {
    type Output = (<A as Compute<Multiplication, B>>::Output,);
}

#[diagnostic::do_not_recommend]
impl<A, B, C: Dim, D: Dim> Kron<(C, D)> for (A, B)
where
    A: Dim + Compute<Multiplication, C>,
    B: Dim + Compute<Multiplication, D>,
{
    type Output = (
        <A as Compute<Multiplication, C>>::Output,
        <B as Compute<Multiplication, D>>::Output,
    );
}

#[diagnostic::do_not_recommend]
impl<R: VectorOrMatrix> Kron<R> for DynRank {
    type Output = Self;
}

#[diagnostic::do_not_recommend]
impl<A: Dim> Kron<DynRank> for (A,) {
    type Output = DynRank;
}

#[diagnostic::do_not_recommend]
impl<A: Dim, B: Dim> Kron<DynRank> for (A, B) {
    type Output = DynRank;
}

/// Returns the row and column counts of the Kronecker product of `left` and `right`, and its rank (1 or 2).
#[inline(always)]
pub(crate) const fn kronecker_dims<const PARTIAL: bool>(
    left: &[usize],
    right: &[usize],
) -> Result<([usize; 2], usize), Error> {
    let (rank @ 1..=2, right_rank @ 1..=2) = (left.len(), right.len()) else {
        bail!(
            ShapeMismatch,
            "shapes {} and {} have no Kronecker product: each needs one or two axes",
            List(left),
            List(right)
        );
    };
    let dims = [
        multiply_extents::<PARTIAL>(get_extent_from_end(left, 1), get_extent_from_end(right, 1)),
        multiply_extents::<PARTIAL>(get_extent_from_end(left, 0), get_extent_from_end(right, 0)),
    ];
    Ok((dims, if rank > right_rank { rank } else { right_rank }))
}

#[inline(always)]
const fn multiply_extents<const PARTIAL: bool>(a: usize, b: usize) -> usize {
    if is_unknown::<PARTIAL>(a) || is_unknown::<PARTIAL>(b) {
        UNKNOWN
    } else {
        a.saturating_mul(b)
    }
}

#[inline(always)]
pub(crate) const fn check_kronecker<const PARTIAL: bool>(
    left: &[usize],
    right: &[usize],
    destination: &[usize],
) -> Result<(), Error> {
    let (dims, rank) = match kronecker_dims::<PARTIAL>(left, right) {
        Ok(found) => found,
        Err(error) => return Err(error),
    };
    if destination.len() != rank
        || are_extents_unequal::<PARTIAL>(dims[0], get_extent_from_end(destination, 1))
        || are_extents_unequal::<PARTIAL>(dims[1], get_extent_from_end(destination, 0))
    {
        bail!(
            ShapeMismatch,
            "the Kronecker product of shapes {} and {} has shape {}, but the destination has {}",
            List(left),
            List(right),
            List(dims.split_at(2 - rank).1),
            List(destination)
        );
    }
    Ok(())
}

pub(crate) const fn check_kronecker_types<A: Shape, B: Shape, C: Shape>() -> Result<(), Error> {
    match (A::RANK, B::RANK, C::RANK) {
        (Some(_), Some(_), Some(_)) => check_kronecker::<true>(A::KNOWN, B::KNOWN, C::KNOWN),
        _ => Ok(()),
    }
}
