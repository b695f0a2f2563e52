//! A formula as the receiver of a reduction. `ops/reduce/methods.rs` generates the reductions.

use core::marker::PhantomData;

use super::formula::Formula;
use crate::error::Error;
use crate::exec::formula::{ComputedTerms, HasOperandCount, Schedule, Term};
use crate::shape::Shape;

/// A formula that is about to be reduced, on the schedule `Z`.
pub struct Reducible<T, K, S, P, Z>(K, PhantomData<(T, S, P, Z)>);

impl<T, K: Term, S, O, P, Q> Formula<T, K, S, O, P, Q> {
    #[inline(always)]
    pub fn into_reducible<Z: Schedule<K>>(self, _: Z) -> Reducible<T, K, S, P, Z> {
        Reducible(self.0, PhantomData)
    }
}

impl<T, K: Term, S: Shape, P, Z: Schedule<K>> Reducible<T, K, S, P, Z> {
    /// Checks that the formula's tensors broadcast, and returns the input of a reduction.
    #[inline(always)]
    pub(crate) fn into_terms<const N: usize>(self) -> Result<ComputedTerms<K, S, Z, N>, Error>
    where
        K: HasOperandCount<N>,
    {
        ComputedTerms::new(self.0)
    }
}
