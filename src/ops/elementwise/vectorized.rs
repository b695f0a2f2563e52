//! Runs a `#[vectorized]` function of the table in the loop that `fuse!` uses.

use core::marker::PhantomData;

use crate::error::{Error, or_panic};
use crate::exec::formula::{Apply, Current, Kind, Pair, Read, Serial, evaluate, write};
use crate::marker::Layout;
use crate::ops::binary::{matches_result_layout, reuse_buffer};
use crate::ops::{BinaryOutput, MapOutput};
use crate::shape::checks::broadcast;
use crate::shape::{Broadcast, Shape};
use crate::storage::{Storage, TensorBase};
use crate::tensor::Operand;

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns a tensor of `function` applied to each element.
    #[inline(always)]
    #[track_caller]
    pub(super) fn map_vectorized<U>(&self, function: impl Fn(T) -> U) -> MapOutput<U, T, S, L, D> {
        let term: Apply<_, _, { Kind::COMPUTE_BOUND }> = Apply(Read(self), function);
        or_panic(evaluate::<2, Serial, _, _, _, _>(term))
    }

    /// Returns a tensor of `function` applied to each pair of elements. It reuses the heap buffer of `other`
    /// if its size and order match the result.
    #[inline(always)]
    pub(super) fn combine_vectorized<R: Operand<T>>(
        &self,
        other: R,
        function: impl Fn(T, T) -> T,
    ) -> Result<BinaryOutput<T, T, S, L, D, R>, Error>
    where
        S: Broadcast<R::Shape>,
    {
        if const { R::OWNS_HEAP && BinaryOutput::<T, T, S, L, D, R>::ON_HEAP } {
            let shape = broadcast(self.mapping().shape(), other.operand().mapping().shape())?;
            if matches_result_layout::<T, D::ResultOrder<L>>(&other, &shape) {
                let mut result = reuse_buffer(other, shape)?;
                let term: Pair<_, _, _, { Kind::COMPUTE_BOUND }> =
                    Pair(Read(self), Current::<T>(PhantomData), function);
                write::<2, Serial, T, _, _, _>(term, &mut result)?;
                return Ok(result);
            }
        }
        let other = other.operand();
        let term: Pair<_, _, _, { Kind::COMPUTE_BOUND }> = Pair(Read(self), Read(&other), function);
        evaluate::<3, Serial, _, _, _, _>(term)
    }
}
