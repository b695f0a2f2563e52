//! The two passes of a `logsumexp`: the greatest element, and then exponentials relative to it.

use core::marker::PhantomData;

use num_traits::Float;

use super::operations::{Operation, Sum};
use super::reducers::{Compensated, Numeric, Reducer};
use crate::element::{Primitive, is_nan};
use crate::math;
use crate::simd::math::{Elementary, exp_nonpositive};
use crate::simd::{InstructionSet, Vector};

/// A maximum that is minus infinity for no elements.
#[derive(Clone, Copy, Default)]
pub struct Peak;

impl Operation for Peak {
    const ADDS: bool = false;

    #[inline(always)]
    fn identity<T: Primitive>() -> T {
        T::IDENTITY_OF_MAX
    }

    #[inline(always)]
    fn combine<V: Vector>(a: V, b: V) -> V {
        a.max(b)
    }
}

/// `exp(x)`, for an `x` from which the maximum has been subtracted.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn weight<T: Elementary>(x: T) -> T {
    T::from_elementary_real(exp_nonpositive(x.to_elementary_real()))
}

/// Returns the weight of `element`, or 0 if it equals `peak`, which may be infinite.
#[cfg_attr(not(debug_assertions), inline(always))]
fn compute_weight_below_peak<T: Primitive + Elementary>(element: T, peak: T) -> T {
    let weight = weight(element - peak);
    if element == peak { T::ZERO } else { weight }
}

/// Merges two values that are each the peak or NaN. Returns 1 if both are the peak, since only one
/// weight of 1 is left out of the sum, and the merged value.
#[inline(always)]
fn merge_peaks<T: Primitive>(earlier: T, later: T) -> (T, T) {
    let tie_weight = if earlier == later { T::ONE } else { T::ZERO };
    (tie_weight, if is_nan(earlier) { later } else { earlier })
}

/// Computes `peak + ln_1p(rest)`, where its center is the [`Peak`], and `rest` is the sum of all weights
/// but one of the peak's. That weight is 1, and adding it would round small weights away.
///
/// A partial result is the `rest` of its elements, with the peak if one of them equals it and NaN if not.
#[derive(Clone, Copy, Default)]
pub struct LogSumExp<T>(PhantomData<T>);

type Weights<T> = Numeric<T, Sum>;

impl<T: Primitive + Elementary + Float> Reducer for LogSumExp<T> {
    type Input = T;
    type Output = T;
    type Center = T;
    type Partial = (T, T);
    type Total = (Compensated<T>, T);

    const CENTERED: bool = true;

    #[inline(always)]
    fn read_center(output: impl FnOnce() -> T) -> T {
        output()
    }

    #[inline(always)]
    fn empty_partial(_: usize) -> (T, T) {
        (T::ZERO, T::nan())
    }

    #[inline(always)]
    fn term(element: T, peak: T, _: usize) -> (T, T) {
        let found = if element == peak { peak } else { T::nan() };
        (compute_weight_below_peak(element, peak), found)
    }

    #[inline(always)]
    fn merge(earlier: (T, T), later: (T, T)) -> (T, T) {
        let (tie_weight, peak) = merge_peaks(earlier.1, later.1);
        (earlier.0 + (later.0 + tie_weight), peak)
    }

    #[inline(always)]
    fn empty_total() -> Self::Total {
        (Weights::empty_total(), T::nan())
    }

    #[inline(always)]
    fn accumulate(total: Self::Total, partial: (T, T)) -> Self::Total {
        let (tie_weight, peak) = merge_peaks(total.1, partial.1);
        (Weights::accumulate(total.0, partial.0 + tie_weight), peak)
    }

    #[inline(always)]
    fn finish(&self, (sum, peak): Self::Total, count: usize) -> T {
        self.finish_partial((Weights::default().finish(sum, count), peak), count)
    }

    #[inline(always)]
    fn finish_partial(&self, (rest, peak): (T, T), count: usize) -> T {
        if count == 0 {
            T::IDENTITY_OF_MAX
        } else {
            peak + math::ln_1p(rest)
        }
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        Weights::<T>::max_block_len::<I>()
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], peak: T, _: (usize, usize)) -> (T, T) {
        // SAFETY: the CPU supports `I`, and each index is below the length.
        unsafe { Self::reduce_from_fn::<I>(run.len(), |index| *run.get_unchecked(index), peak, 0) }
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> T,
        peak: T,
        _: usize,
    ) -> (T, T) {
        let mut peak_count = 0u32;
        // SAFETY: the CPU supports `I`.
        let sum = unsafe {
            Weights::reduce_from_fn::<I>(
                len,
                #[inline(always)]
                |index| {
                    let element = element(index);
                    peak_count += u32::from(element == peak);
                    compute_weight_below_peak(element, peak)
                },
                T::ZERO,
                0,
            )
        };
        let tie_weight = T::from_element_count(peak_count.saturating_sub(1) as usize);
        (
            sum + tie_weight,
            if peak_count > 0 { peak } else { T::nan() },
        )
    }
}
