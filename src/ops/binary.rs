//! Broadcasting and buffer reuse for elementwise binary operations.

use crate::error::{Error, or_panic};
use crate::exec::CheckedZip;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::shape::checks::{broadcast, checked_count};
use crate::shape::{Broadcast, Shape};
use crate::storage::{BuildResult, Owned, OwnedTensor, Storage, StorageMut, TensorArg, TensorBase};
use crate::tensor::Operand;

/// The shape that `S` and the operand `R` broadcast to.
pub(crate) type CombinedShape<T, S, R> = <S as Broadcast<<R as Operand<T>>::Shape>>::Output;

/// The placement of the result, for storage `D` on the left and the operand `R` on the right.
pub(crate) type CombinedPlacement<T, D, R> =
    <<R as Operand<T>>::Placement as Placement>::Or<<D as Storage<T>>::Placement>;

/// The tensor of `U` computed from a `TensorBase<T, S, L, D>` and the [`Operand`] `R`.
///
/// Its shape is the broadcast of both shapes. It has the left operand's memory order if that operand is
/// an owned tensor, and is row-major otherwise. With a static shape it is on the heap if the left operand
/// is a [`HeapTensor`](crate::HeapTensor) or a view of one, or the right operand is a `HeapTensor` passed
/// by value.
pub type BinaryOutput<U, T, S, L, D, R> = OwnedTensor<
    U,
    CombinedShape<T, S, R>,
    <D as Storage<T>>::ResultOrder<L>,
    CombinedPlacement<T, D, R>,
>;

/// A new tensor of `function` applied to each pair of elements.
#[inline(always)]
pub(crate) fn combine<T, U, A, B, O: MemoryOrder, P: Placement>(
    left: &A,
    right: &B,
    mut function: impl FnMut(&T, &T) -> U,
) -> BuildResult<U, CombinedShape<T, A::Shape, B>, P, O>
where
    A: Operand<T, Shape: Broadcast<B::Shape>>,
    B: Operand<T>,
{
    let (left, right) = (left.as_tensor_arg(), right.as_tensor_arg());
    let shape = broadcast(
        left.tensor().mapping().shape(),
        right.tensor().mapping().shape(),
    )?;
    let pairs = CheckedZip::new(shape, (left, right))?;
    // A scalar is often a constant, which makes a division a shift and removes its check for zero.
    if const { matches!(B::Shape::RANK, Some(0)) } {
        pairs.map(move |(left, right)| function(left, right))
    } else {
        pairs.map_outlined(move |(left, right)| function(left, right))
    }
}

/// As [`combine`], for a large inline result. An operator's caller holds two copies of each by-value
/// operand, so little stack space remains for copies of the result.
#[inline]
#[track_caller]
pub(crate) fn combine_large<T, A, B, S: Shape, O: MemoryOrder, P: Placement>(
    left: &A,
    right: &B,
    mut function: impl FnMut(&T, &T) -> T,
) -> TensorBase<T, S, O, Owned<T, S, P>>
where
    A: Operand<T, Shape: Broadcast<B::Shape, Output = S>>,
    B: Operand<T>,
{
    let (left, right) = (left.as_tensor_arg(), right.as_tensor_arg());
    let shape = broadcast(
        left.tensor().mapping().shape(),
        right.tensor().mapping().shape(),
    );
    let pairs = or_panic(CheckedZip::new(or_panic(shape), (left, right)));
    pairs.map_large(move |(left, right)| function(left, right))
}

/// As [`combine`], but reuses the heap buffer of `left` or `right` if its size and order match the
/// result.
#[inline(always)]
pub(crate) fn combine_reusing<T, A, B, O: MemoryOrder, P: Placement>(
    left: A,
    right: B,
    mut function: impl FnMut(&T, &T) -> T,
) -> BuildResult<T, CombinedShape<T, A::Shape, B>, P, O>
where
    A: Operand<T, Shape: Broadcast<B::Shape>>,
    B: Operand<T>,
{
    if const {
        (A::OWNS_HEAP || B::OWNS_HEAP)
            && TensorBase::<T, CombinedShape<T, A::Shape, B>, O, Owned<T, _, P>>::ON_HEAP
    } {
        let shape = broadcast(
            left.operand().mapping().shape(),
            right.operand().mapping().shape(),
        )?;
        if const { A::OWNS_HEAP } && matches_result_layout::<T, O>(&left, &shape) {
            let mut result = reuse_buffer(left, shape)?;
            update(&mut result, &right, |left, right| {
                *left = function(left, right)
            })?;
            return Ok(result);
        }
        if const { B::OWNS_HEAP } && matches_result_layout::<T, O>(&right, &shape) {
            let mut result = reuse_buffer(right, shape)?;
            update(&mut result, &left, |right, left| {
                *right = function(left, right)
            })?;
            return Ok(result);
        }
    }
    combine(&left, &right, function)
}

/// Applies `function` to each element, reusing the heap buffer of `operand` if its size and order match
/// the result.
#[inline(always)]
pub(crate) fn map_reusing<T, A: Operand<T>, O: MemoryOrder, P: Placement>(
    operand: A,
    mut function: impl FnMut(&T) -> T,
) -> BuildResult<T, A::Shape, P, O> {
    if const { A::OWNS_HEAP } {
        let shape = operand.operand().shape();
        if matches_result_layout::<T, O>(&operand, &shape) {
            let mut result = reuse_buffer(operand, shape)?;
            result.map_inplace(move |element| *element = function(element));
            return Ok(result);
        }
    }
    CheckedZip::single(operand.operand()).map(move |(element,)| function(element))
}

/// Returns true if `operand`, which broadcasts to `shape`, has the element count of `shape` and is
/// contiguous in order `O`.
#[inline(always)]
pub(super) fn matches_result_layout<T, O: MemoryOrder>(
    operand: &impl Operand<T>,
    shape: &impl Shape,
) -> bool {
    let view = operand.operand();
    view.is_contiguous_in(O::ORDER)
        && shape.with_dims(|dims| checked_count(dims, 1) == Ok(view.len()))
}

#[inline(always)]
pub(super) fn reuse_buffer<T, S: Shape, O: MemoryOrder, P: Placement>(
    operand: impl Operand<T>,
    shape: S,
) -> BuildResult<T, S, P, O> {
    TensorBase::from_buffer(
        shape,
        operand.into_heap().expect("the operand owns a heap buffer"),
    )
}

/// Calls `function` with each element of `destination` and the matching one of `source`.
#[inline(always)]
pub(crate) fn update<T, S: Shape, L: Layout>(
    destination: &mut TensorBase<T, S, L, impl StorageMut<T>>,
    source: &impl Operand<T>,
    function: impl FnMut(&mut T, &T),
) -> Result<(), Error> {
    destination.update_from(source.as_tensor_arg().tensor(), function)
}
