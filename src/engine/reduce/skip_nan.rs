//! Reducers that treat NaN as a missing element.

use core::marker::PhantomData;

use super::converted::{Conversion, Converted};
use super::fallback::Fallback;
use super::fallback::{RescaledMean, compute_rescaled_sum};
use super::operations::{Extreme, Sum};
use super::reducers::{Compensated, Numeric, Reducer};
use crate::element::{Primitive, is_nan};
use crate::engine::scaled::is_finite;
use crate::simd::InstructionSet;

/// Replaces NaN with 0.
#[derive(Clone, Copy, Default)]
pub struct NanToZero;

impl<T: Primitive> Conversion<T, T> for NanToZero {
    #[inline(always)]
    fn convert(element: T) -> T {
        if is_nan(element) { T::ZERO } else { element }
    }
}

/// The sum of the elements that are not NaN.
pub type NanSum<T> = Converted<T, NanToZero, Numeric<T, Sum>, T>;

/// The mean of the elements that are not NaN. A partial result is their sum and their count.
#[derive(Clone, Copy, Default)]
pub struct NanMean<T>(PhantomData<T>);

impl<T: Primitive> Reducer for NanMean<T> {
    type Input = T;
    type Output = T;
    type Center = ();
    type Partial = [T; 2];
    /// The count is compensated too, so that it does not stall at 2^24 in `f32`.
    type Total = [Compensated<T>; 2];

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> T) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> [T; 2] {
        [T::IDENTITY_OF_SUM; 2]
    }

    #[inline(always)]
    fn term(element: T, (): (), _: usize) -> [T; 2] {
        let count = if is_nan(element) { T::ZERO } else { T::ONE };
        [NanToZero::convert(element), count]
    }

    #[inline(always)]
    fn merge(earlier: [T; 2], later: [T; 2]) -> [T; 2] {
        [earlier[0] + later[0], earlier[1] + later[1]]
    }

    #[inline(always)]
    fn empty_total() -> Self::Total {
        [Numeric::<T, Sum>::empty_total(); 2]
    }

    #[inline(always)]
    fn accumulate(total: Self::Total, partial: [T; 2]) -> Self::Total {
        [
            Numeric::<T, Sum>::accumulate(total[0], partial[0]),
            Numeric::<T, Sum>::accumulate(total[1], partial[1]),
        ]
    }

    #[inline(always)]
    fn finish(&self, [sum, count]: Self::Total, len: usize) -> T {
        self.finish_partial([sum.value, count.value], len)
    }

    #[inline(always)]
    fn finish_partial(&self, [sum, count]: [T; 2], len: usize) -> T {
        Numeric::<T, Sum>::default().finish_partial(sum, len) / count
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> T,
        (): (),
        _: usize,
    ) -> [T; 2] {
        let mut count = 0u32;
        // SAFETY: the CPU supports `I`.
        let sum = unsafe {
            Numeric::<T, Sum>::reduce_from_fn::<I>(
                len,
                #[inline(always)]
                |index| {
                    let element = element(index);
                    count += u32::from(!is_nan(element));
                    NanToZero::convert(element)
                },
                T::ZERO,
                0,
            )
        };
        [sum, T::from_element_count(count as usize)]
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        Numeric::<T, Sum>::max_block_len::<I>()
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], (): (), _: (usize, usize)) -> [T; 2] {
        // SAFETY: the CPU supports `I`, and `reduce_from_fn` passes only indices below the length.
        let sum = unsafe {
            Numeric::<T, Sum>::reduce_from_fn::<I>(
                run.len(),
                #[inline(always)]
                |index| NanToZero::convert(*run.get_unchecked(index)),
                T::ZERO,
                0,
            )
        };
        let mut count = 0u32;
        for &element in run {
            count += u32::from(!is_nan(element));
        }
        [sum, T::from_element_count(count as usize)]
    }
}

/// The least or the greatest element that is not NaN, or NaN if there is none.
#[derive(Clone, Copy, Default)]
pub struct NanExtreme<T, O>(PhantomData<(T, O)>);

impl<T: Primitive + num_traits::Float, O: Extreme> Reducer for NanExtreme<T, O> {
    type Input = T;
    type Output = T;
    type Center = ();
    type Partial = T;
    type Total = T;

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> T) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> T {
        T::nan()
    }

    #[inline(always)]
    fn term(element: T, (): (), _: usize) -> T {
        element
    }

    #[inline(always)]
    fn merge(earlier: T, later: T) -> T {
        if O::is_at_least_as_extreme(earlier, later) | is_nan(later) {
            earlier
        } else {
            later
        }
    }

    #[inline(always)]
    fn empty_total() -> T {
        T::nan()
    }

    #[inline(always)]
    fn accumulate(total: T, partial: T) -> T {
        Self::merge(total, partial)
    }

    #[inline(always)]
    unsafe fn reduce_from_fn<I: InstructionSet>(
        len: usize,
        mut element: impl FnMut(usize) -> T,
        (): (),
        _: usize,
    ) -> T {
        let mut count = 0u32;
        // SAFETY: the CPU supports `I`.
        let extreme = unsafe {
            Numeric::<T, O>::reduce_from_fn::<I>(
                len,
                #[inline(always)]
                |index| {
                    let element = element(index);
                    count += u32::from(!is_nan(element));
                    if is_nan(element) {
                        O::identity()
                    } else {
                        element
                    }
                },
                T::ZERO,
                0,
            )
        };
        if count == 0 { T::nan() } else { extreme }
    }

    #[inline(always)]
    fn finish(&self, total: T, _: usize) -> T {
        total
    }

    #[inline(always)]
    fn finish_partial(&self, partial: T, _: usize) -> T {
        partial
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], (): (), _: (usize, usize)) -> T {
        let identity: T = O::identity();
        // SAFETY: the CPU supports `I`, and `reduce_from_fn` passes only indices below the length.
        let extreme = unsafe {
            Numeric::<T, O>::reduce_from_fn::<I>(
                run.len(),
                #[inline(always)]
                |index| {
                    let element = *run.get_unchecked(index);
                    if is_nan(element) { identity } else { element }
                },
                T::ZERO,
                0,
            )
        };
        if extreme == identity
            && !run
                .iter()
                .fold(false, |found, &element| found | (element == identity))
        {
            T::nan()
        } else {
            extreme
        }
    }
}

/// Recomputes a [`NanSum`] that is not finite, or with `MEAN` a [`NanMean`], since a partial sum may
/// overflow where the result fits.
#[derive(Clone, Copy, Default)]
pub struct RescaledNanSum<const MEAN: bool>;

impl<T: Primitive, const MEAN: bool> Fallback<T> for RescaledNanSum<MEAN> {
    const IS_NEEDED: bool = true;

    #[inline(always)]
    fn needs_fallback(self, result: T, _: T) -> bool {
        !is_finite(result)
    }

    fn recompute(self, result: T, terms: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        let terms = terms.filter(|&term| !is_nan(term));
        if const { !MEAN } {
            return Some(compute_rescaled_sum(terms));
        }
        match terms.clone().count() {
            0 => Some(result),
            count => RescaledMean.recompute(result, terms, count),
        }
    }
}
