//! The sum of any [`Semiring`].
//!
//! No constant can distinguish `f32` from another type of its size. So that each type still compiles one
//! set of kernels, each arithmetic step tests the type.

use core::marker::PhantomData;
use core::ops::Range;

use super::fallback::Fallback;
use super::fallback::OverflowCheckedSum;
use super::operations::Sum;
use super::reducers::{Numeric, Reducer, reduce_sequentially};
use super::tuning::{MAX_PARTIAL_LEN, SEMIRING_BLOCK_LEN};
use crate::element::type_equality::{
    is_float, is_integer, match_integer_type, match_type, may_be_integer, may_be_same_type,
};
use crate::element::{Semiring, identity_of_sum};
use crate::error::Error;
use crate::simd::InstructionSet;

/// It computes what `Numeric<T, Sum>` does for a primitive number, and uses `+` for any other.
pub struct SemiringSum<T>(PhantomData<T>);

impl<T> Clone for SemiringSum<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for SemiringSum<T> {}

impl<T> Default for SemiringSum<T> {
    #[inline(always)]
    fn default() -> Self {
        Self(PhantomData)
    }
}

impl<T: Semiring> Reducer for SemiringSum<T> {
    type Input = T;
    type Output = T;
    type Center = ();
    type Partial = T;
    /// The sum, and for a float its rounding error.
    type Total = [T; 2];

    const IS_SEMIRING_SUM: bool = true;
    const SHORT_RUNS: Range<usize> = if may_be_same_type::<T, f32>() {
        Numeric::<f32, Sum>::SHORT_RUNS
    } else if may_be_same_type::<T, f64>() {
        Numeric::<f64, Sum>::SHORT_RUNS
    } else {
        0..0
    };

    #[inline(always)]
    fn supports_short_runs() -> bool {
        is_float::<T>()
    }

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> T) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> T {
        identity_of_sum()
    }

    #[inline(always)]
    fn term(element: T, (): (), _: usize) -> T {
        element
    }

    // Unlike `inline(always)`, this lets the optimizer fold the tests once, before it copies the body.
    #[inline]
    fn merge(earlier: T, later: T) -> T {
        match_integer_type!(
            T as U,
            |same| same.to_generic(Numeric::<U, Sum>::merge(
                same.to_concrete(earlier),
                same.to_concrete(later)
            )),
            earlier + later
        )
    }

    #[inline]
    fn merge_four([a, b, c, d]: [T; 4]) -> T {
        match_integer_type!(
            T as U,
            |same| {
                let terms = [
                    same.to_concrete(a),
                    same.to_concrete(b),
                    same.to_concrete(c),
                    same.to_concrete(d),
                ];
                same.to_generic(Numeric::<U, Sum>::merge_four(terms))
            },
            (a + b) + (c + d)
        )
    }

    #[inline(always)]
    fn empty_total() -> [T; 2] {
        [T::zero(); 2]
    }

    #[inline]
    fn accumulate([sum, excess]: [T; 2], partial: T) -> [T; 2] {
        match_type!(
            T,
            [f32, f64] as U,
            |same| {
                let total = [same.to_concrete(sum), same.to_concrete(excess)];
                let total = Numeric::<U, Sum>::accumulate(total.into(), same.to_concrete(partial));
                [same.to_generic(total.value), same.to_generic(total.excess)]
            },
            [Self::merge(sum, partial), excess]
        )
    }

    #[inline(always)]
    fn finish(&self, [sum, _]: [T; 2], count: usize) -> T {
        self.finish_partial(sum, count)
    }

    #[inline]
    fn finish_partial(&self, partial: T, count: usize) -> T {
        match_type!(
            T,
            [f32, f64] as U,
            |same| {
                let reducer = Numeric::<U, Sum>::default();
                same.to_generic(reducer.finish_partial(same.to_concrete(partial), count))
            },
            partial
        )
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        let otherwise = if is_integer::<T>() {
            MAX_PARTIAL_LEN
        } else {
            SEMIRING_BLOCK_LEN
        };
        match_type!(
            T,
            [f32, f64] as U,
            |_| Numeric::<U, Sum>::max_block_len::<I>(),
            otherwise
        )
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], (): (), positions: (usize, usize)) -> T {
        match_type!(
            T,
            [f32, f64] as U,
            |same| {
                // SAFETY: the CPU supports `I`.
                same.to_generic(unsafe {
                    Numeric::<U, Sum>::reduce_slice::<I>(
                        same.as_concrete_slice(run),
                        0.0,
                        positions,
                    )
                })
            },
            match_integer_type!(
                T as U,
                |same| {
                    // SAFETY: the CPU supports `I`.
                    same.to_generic(unsafe {
                        Numeric::<U, Sum>::reduce_slice::<I>(
                            same.as_concrete_slice(run),
                            0,
                            positions,
                        )
                    })
                },
                reduce_sequentially::<Self>(run, (), positions)
            )
        )
    }

    #[inline(always)]
    unsafe fn reduce_four_slices<I: InstructionSet, const OUTPUTS: usize>(
        starts: [*const T; 4],
        len: usize,
        _: [(); 4],
    ) -> [T; OUTPUTS] {
        match_type!(
            T,
            [f32, f64] as U,
            |same| {
                let [a, b, c, d] = starts;
                let starts = [a.cast(), b.cast(), c.cast(), d.cast()];
                // SAFETY: the runs are of this type, whose short runs are this reducer's.
                unsafe {
                    Numeric::<U, Sum>::reduce_four_slices::<I, OUTPUTS>(starts, len, [0.0; 4])
                }
                .map(|sum| same.to_generic(sum))
            },
            unreachable!("`supports_short_runs` is true only for floats")
        )
    }
}

/// [`OverflowCheckedSum`], if the elements turn out to be integers.
#[derive(Clone, Copy, Default)]
pub struct OverflowCheckedSemiringSum;

impl<T: Semiring> Fallback<T> for OverflowCheckedSemiringSum {
    const IS_NEEDED: bool = may_be_integer::<T>();

    #[inline]
    fn needs_fallback(self, sum: T, _: T) -> bool {
        match_integer_type!(
            T as U,
            |same| OverflowCheckedSum.needs_fallback(same.to_concrete(sum), 0),
            false
        )
    }

    fn recompute(self, sum: T, terms: impl Iterator<Item = T> + Clone, count: usize) -> Option<T> {
        match_integer_type!(
            T as U,
            |same| {
                let terms = terms.map(|term| same.to_concrete(term));
                let exact = OverflowCheckedSum.recompute(same.to_concrete(sum), terms, count);
                exact.map(|exact| same.to_generic(exact))
            },
            Some(sum)
        )
    }

    #[inline(always)]
    fn report_overflow() -> Result<(), Error> {
        if is_integer::<T>() {
            Err(Error::sum_overflow::<T>())
        } else {
            Ok(())
        }
    }
}

/// As [`OverflowCheckedSemiringSum`], for a sum inside a contraction. It overflows as the matrix product after it
/// does: with the element type's own `+`, which panics or wraps according to the build.
#[derive(Clone, Copy, Default)]
pub struct ContractionSumFallback;

impl<T: Semiring> Fallback<T> for ContractionSumFallback {
    const IS_NEEDED: bool = may_be_integer::<T>();

    #[inline(always)]
    fn needs_fallback(self, sum: T, first: T) -> bool {
        OverflowCheckedSemiringSum.needs_fallback(sum, first)
    }

    fn recompute(self, sum: T, terms: impl Iterator<Item = T> + Clone, count: usize) -> Option<T> {
        let exact = OverflowCheckedSemiringSum.recompute(sum, terms.clone(), count);
        Some(exact.unwrap_or_else(|| terms.fold(T::zero(), |sum, term| sum + term)))
    }
}
