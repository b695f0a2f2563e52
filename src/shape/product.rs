//! Type-level and value-level shape rules for matrix and vector products.

use super::axis_vec::PerAxis;
use super::checks::{get_extent_from_end, is_unknown};
use super::definition::{DynRank, Shape};
use super::extent::{BroadcastDim, Dim, Dyn, MatchDim};
use super::name::{check_same_name, check_same_names, return_on_name_mismatch};
use crate::error::Arg::{List, Name};
use crate::error::{Error, bail, const_try};
use crate::limits::{MAX_RANK, UNKNOWN};
use crate::marker::Flag;
use crate::sealed::{Sealed, SealedOver};

/// Shapes that [`matmul`](crate::TensorBase::matmul) accepts on the left of the shape `R`.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` and `{R}` have no matrix product",
    label = "needs `[.., M, K]` or `[K]` on the left, and `[.., K, N]` or `[K]` on the right",
    note = "the inner axes `K` must agree in extent and name, and the leading axes must broadcast; is a `transpose()` missing?"
)]
pub trait MatMul<R>: Sealed + SealedOver<R> {
    /// The shape of the product.
    type Output: Shape;
}

#[diagnostic::do_not_recommend]
impl<R: Shape> MatMul<R> for DynRank {
    type Output = Self;
}

rankwise_macros::matmul_impls!();

/// Shapes that have, or may have, one axis.
pub trait Vector {
    /// The extent of that axis.
    type Length: Dim;
}

#[diagnostic::do_not_recommend]
impl<A: Dim> Vector for (A,) {
    type Length = A;
}

#[diagnostic::do_not_recommend]
impl Vector for DynRank {
    type Length = Dyn;
}

/// Implemented if `Left` and `Self` are vectors. The bound is on the right operand, so that the compiler does
/// not report an error for the left operand before it has inferred both.
pub trait VectorPair<Left> {
    type First: Dim;
    type Second: Dim;
}

#[diagnostic::do_not_recommend]
impl<Left: Vector, Right: Vector> VectorPair<Left> for Right {
    type First = Left::Length;
    type Second = Right::Length;
}

/// Implemented if `Self` and `R` may both be vectors.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` and `{R}` have no outer product",
    label = "needs two vectors",
    note = "flatten an operand with `reshape`"
)]
pub trait Outer<R>: Sealed + SealedOver<R> {
    /// The length of the left vector.
    type Rows: Dim;
    /// The length of the right vector.
    type Columns: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: Shape, R: Sealed + VectorPair<S>> Outer<R> for S {
    type Rows = R::First;
    type Columns = R::Second;
}

/// Implemented if `Self` and `R` may be vectors of equal length.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` and `{R}` have no dot product",
    label = "needs two vectors of one length, whose names agree",
    note = "multiply matrices with `matmul`"
)]
pub trait Dot<R>: Sealed + SealedOver<R> {}

#[diagnostic::do_not_recommend]
impl<S: Shape, R: Sealed + VectorPair<S, First: MatchDim<R::Second>>> Dot<R> for S {}

/// Returns true if the extents `a` and `b` are both known and are not equal.
#[inline(always)]
pub(crate) const fn are_extents_unequal<const PARTIAL: bool>(a: usize, b: usize) -> bool {
    a != b && !is_unknown::<PARTIAL>(a) && !is_unknown::<PARTIAL>(b)
}

/// Returns the number of trailing axes that form the matrix or vector of an operand with `rank` axes.
#[inline(always)]
pub(crate) const fn core_rank(rank: usize) -> usize {
    if rank < 2 { rank } else { 2 }
}

/// Returns the number of batch axes in the product of operands with the ranks `left` and `right`.
#[inline(always)]
pub(crate) const fn batch_rank(left: usize, right: usize) -> usize {
    (if left > right { left } else { right }).saturating_sub(2)
}

#[inline(always)]
const fn product_rank(left: usize, right: usize) -> usize {
    batch_rank(left, right) + (left > 1) as usize + (right > 1) as usize
}

/// Writes the extents of the product of `left` and `right` to `result`, whose length is the product's rank.
#[inline]
const fn product_dims<const PARTIAL: bool>(
    left: &[usize],
    right: &[usize],
    result: &mut [usize],
) -> Result<(), Error> {
    if left.is_empty() || right.is_empty() {
        bail!(
            ShapeMismatch,
            "shapes {} and {} have no matrix product: each needs at least one axis",
            List(left),
            List(right)
        );
    }
    if are_extents_unequal::<PARTIAL>(
        get_extent_from_end(left, 0),
        get_extent_from_end(right, core_rank(right.len()) - 1),
    ) {
        bail!(
            ShapeMismatch,
            "shapes {} and {} have no matrix product: the inner extents differ",
            List(left),
            List(right)
        );
    }
    let batch = batch_rank(left.len(), right.len());
    let mut reverse_index = 0;
    while reverse_index < batch {
        let (a, b) = (
            get_extent_from_end(left, reverse_index + 2),
            get_extent_from_end(right, reverse_index + 2),
        );
        if a != 1 && b != 1 && are_extents_unequal::<PARTIAL>(a, b) {
            bail!(
                ShapeMismatch,
                "shapes {} and {} have no matrix product: the leading axes do not broadcast",
                List(left),
                List(right)
            );
        }
        let uses_right_extent = a == 1 || is_unknown::<PARTIAL>(a) && b != 1;
        result[batch - 1 - reverse_index] = if uses_right_extent { b } else { a };
        reverse_index += 1;
    }
    if left.len() > 1 {
        result[batch] = get_extent_from_end(left, 1);
    }
    if right.len() > 1 {
        result[result.len() - 1] = get_extent_from_end(right, 0);
    }
    Ok(())
}

/// The shape of the product of `left` and `right`.
#[inline(always)]
pub(crate) fn product_shape<A, B>(left: &A, right: &B) -> Result<<A as MatMul<B>>::Output, Error>
where
    A: Shape + MatMul<B>,
    B: Shape,
{
    if const { !A::Runtime::SET && !B::Runtime::SET } {
        return Ok(Default::default());
    }
    left.with_dims(|left| {
        right.with_dims(|right| {
            let mut dims = PerAxis::zeroed(product_rank(left.len(), right.len()));
            product_dims::<false>(left, right, AsMut::as_mut(&mut dims))?;
            Ok(Shape::from_dims(dims))
        })
    })
}

/// Checks that the product of `left` and `right` has the shape `destination`. `scratch` receives the
/// product's extents.
#[inline]
const fn check_product_dims<const PARTIAL: bool>(
    left: &[usize],
    right: &[usize],
    destination: &[usize],
    scratch: &mut [usize],
) -> Result<(), Error> {
    let product = scratch
        .split_at_mut(product_rank(left.len(), right.len()))
        .0;
    const_try!(product_dims::<PARTIAL>(left, right, product));
    let mut is_match = product.len() == destination.len();
    let mut axis = 0;
    while is_match && axis < product.len() {
        is_match = !are_extents_unequal::<PARTIAL>(product[axis], destination[axis]);
        axis += 1;
    }
    if !is_match {
        bail!(
            ShapeMismatch,
            "the product of shapes {} and {} has shape {}, but the destination has {}",
            List(left),
            List(right),
            List(product),
            List(destination)
        );
    }
    Ok(())
}

/// Checks that the axis names of the operands `A` and `B` and of the destination `C` are compatible.
const fn check_product_names<A: Shape, B: Shape, C: Shape>() -> Result<(), Error> {
    if A::NAMES.is_empty() || B::NAMES.is_empty() {
        return Ok(());
    }
    let (left_batch, left) = A::NAMES.split_at(A::NAMES.len() - core_rank(A::NAMES.len()));
    let (right_batch, right) = B::NAMES.split_at(B::NAMES.len() - core_rank(B::NAMES.len()));
    const_try!(check_same_name(
        left[left.len() - 1],
        right[0],
        A::NAMES.len() - 1
    ));
    const_try!(check_same_names(left_batch, right_batch));
    if C::NAMES.len() != product_rank(A::NAMES.len(), B::NAMES.len()) {
        return Ok(());
    }
    let (columns, mut result) = (right.split_at(1).1, C::NAMES);
    if !columns.is_empty() {
        const_try!(check_same_names(result, columns));
        result = result.split_at(result.len() - 1).0;
    }
    if let [rows, _] = left {
        const_try!(check_same_names(result, &[*rows]));
        result = result.split_at(result.len() - 1).0;
    }
    const_try!(check_same_names(result, left_batch));
    check_same_names(result, right_batch)
}

/// Returns an error if the product of the shape types `A` and `B` cannot have the shape type `C`.
pub(crate) const fn check_product_types<A: Shape, B: Shape, C: Shape>() -> Result<(), Error> {
    if A::RANK.is_none() || B::RANK.is_none() {
        return Ok(());
    }
    const_try!(check_product_names::<A, B, C>());
    let mut scratch = [UNKNOWN; MAX_RANK];
    if C::RANK.is_none() {
        let rank = product_rank(A::KNOWN.len(), B::KNOWN.len());
        return product_dims::<true>(A::KNOWN, B::KNOWN, scratch.split_at_mut(rank).0);
    }
    check_product_dims::<true>(A::KNOWN, B::KNOWN, C::KNOWN, &mut scratch)
}

/// Checks that the product of `left` and `right` has the shape `destination`. Static shapes are checked at
/// compile time.
#[inline(always)]
pub(crate) fn check_product<A: Shape, B: Shape, C: Shape>(
    left: &A,
    right: &B,
    destination: &C,
) -> Result<(), Error> {
    if const {
        !(A::Runtime::SET || B::Runtime::SET || C::Runtime::SET)
            && check_product_types::<A, B, C>().is_ok()
    } {
        return Ok(());
    }
    return_on_name_mismatch!(check_product_names::<A, B, C>());
    left.with_dims(|left| {
        right.with_dims(|right| {
            destination.with_dims(|destination| {
                check_product_dims::<false>(left, right, destination, &mut [0; MAX_RANK])
            })
        })
    })
}

/// Returns an error unless `left` and `right` have rank 1. `operation` is the method name for the message.
#[inline(always)]
pub(crate) fn check_vectors<A: Shape, B: Shape>(
    left: &A,
    right: &B,
    operation: &str,
) -> Result<(), Error> {
    if const { matches!((A::RANK, B::RANK), (Some(1), Some(1))) } {
        return Ok(());
    }
    left.with_dims(|left| {
        right.with_dims(|right| {
            if left.len() != 1 || right.len() != 1 {
                bail!(
                    ShapeMismatch,
                    "`{}` needs two vectors, not shapes {} and {}",
                    Name(operation),
                    List(left),
                    List(right)
                );
            }
            Ok(())
        })
    })
}
