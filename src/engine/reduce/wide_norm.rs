//! The Euclidean norm of complex and 16-bit numbers, in one pass.

use core::marker::PhantomData;

use super::converted::Conversion;
use super::reducers::{Reducer, reduce_in_lanes};
use super::tuning::{CHAIN_LEN, SCALAR_LANES};
use crate::element::formats::Pair;
use crate::element::{Cast, cast};
use crate::simd::InstructionSet;

/// 2⁶⁰⁰. Scaled by it or by its inverse, the least and the greatest `f64` have squares in range.
const SCALE: f64 = f64::from_bits((1023 + 600) << 52);
/// 2⁻⁹⁰⁰. Underflow has not mattered to a sum of squares above it.
const MIN_ACCURATE_SUM: f64 = f64::from_bits((1023 - 900) << 52);

/// Sums the squares of the parts, which `C` returns, in `f64`. Parts that are `f64` themselves are also summed scaled
/// down and scaled up, in case the unscaled sum overflows or underflows.
#[derive(Clone, Copy, Default)]
pub struct WideNorm<T, Output, C>(PhantomData<(T, Output, C)>);

impl<T: Copy, Output: Cast, C: Conversion<T, Pair<f64>>> Reducer for WideNorm<T, Output, C> {
    type Input = T;
    type Output = Output;
    type Center = ();
    type Partial = [f64; 3];
    type Total = [f64; 3];

    #[inline(always)]
    fn read_center(_: impl FnOnce() -> Output) {}

    #[inline(always)]
    fn empty_partial(_: usize) -> [f64; 3] {
        [0.0; 3]
    }

    #[inline(always)]
    fn term(element: T, (): (), _: usize) -> [f64; 3] {
        let Pair(re, im) = C::convert(element);
        let square = |scale: f64| (re * scale) * (re * scale) + (im * scale) * (im * scale);
        if const { size_of::<Output>() < size_of::<f64>() } {
            [square(1.0), 0.0, 0.0]
        } else {
            [square(1.0), square(1.0 / SCALE), square(SCALE)]
        }
    }

    #[inline(always)]
    fn merge([a, b, c]: [f64; 3], [x, y, z]: [f64; 3]) -> [f64; 3] {
        [a + x, b + y, c + z]
    }

    #[inline(always)]
    fn empty_total() -> [f64; 3] {
        [0.0; 3]
    }

    #[inline(always)]
    fn accumulate(total: [f64; 3], partial: [f64; 3]) -> [f64; 3] {
        Self::merge(total, partial)
    }

    #[inline(always)]
    fn finish(&self, total: [f64; 3], count: usize) -> Output {
        self.finish_partial(total, count)
    }

    #[inline(always)]
    fn finish_partial(&self, [unscaled, scaled_down, scaled_up]: [f64; 3], _: usize) -> Output {
        let (sum, scale) = if const { size_of::<Output>() < size_of::<f64>() } {
            (unscaled, 1.0)
        } else if unscaled == f64::INFINITY {
            (scaled_down, SCALE)
        } else if unscaled < MIN_ACCURATE_SUM {
            (scaled_up, 1.0 / SCALE)
        } else {
            (unscaled, 1.0)
        };
        cast(num_traits::Float::sqrt(sum) * scale)
    }

    #[inline(always)]
    fn max_block_len<I: InstructionSet>() -> usize {
        4 * CHAIN_LEN * SCALAR_LANES
    }

    #[inline(always)]
    unsafe fn reduce_slice<I: InstructionSet>(run: &[T], (): (), _: (usize, usize)) -> [f64; 3] {
        reduce_in_lanes::<Self>(run, ())
    }
}
