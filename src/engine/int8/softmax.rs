//! The softmax in fixed point, with the constants and the rounding of TensorFlow Lite Micro.
//!
//! `Qn` is a fixed-point `i32` with `n` integer bits, so that `Q0` has the range `[-1, 1)`.

use core::slice;

use crate::simd::int8::{Multiplier, rounding_shift, saturate};

/// The number of fraction bits of an exponent, which is a `Q5`.
const EXPONENT_FRACTION_BITS: u32 = 26;
/// The number of integer bits of a row's sum, which is a `Q12`.
const SUM_INTEGER_BITS: u32 = 12;

/// Computes `exp(-step * distance)`, where `distance` is the row's maximum minus an element.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Exponential {
    exponent_multiplier: Multiplier,
    /// The maximum distance. A greater one would overflow the exponent, and its exponential is treated as
    /// 0.
    max_distance: i32,
}

impl Exponential {
    /// `step` is the exponent of a distance of 1.
    #[track_caller]
    pub(crate) const fn new(step: f64) -> Self {
        let factor = step * (1 << EXPONENT_FRACTION_BITS) as f64;
        assert!(
            factor > 1.0,
            "softmax: expected the `input` scale times `beta` to exceed 2^-26"
        );
        let exponent_multiplier = Multiplier::new(factor.min(Multiplier::MAX));
        Self {
            exponent_multiplier,
            max_distance: (31 << EXPONENT_FRACTION_BITS) >> exponent_multiplier.left(),
        }
    }

    /// Returns the exponential of `value` relative to `row_max`, as a `Q0`.
    #[inline(never)]
    fn evaluate(&self, value: i8, row_max: i8) -> i32 {
        match i32::from(row_max) - i32::from(value) {
            0 => i32::MAX,
            distance if distance > self.max_distance => 0,
            distance => exp(self.exponent_multiplier.apply(-distance)),
        }
    }

    /// Writes each row's probabilities to `output`, with scale 1/256 and zero point -128.
    ///
    /// # Safety
    /// `input` and `output` have the shape `[rows, len]`, and do not overlap.
    #[inline(never)]
    pub(crate) unsafe fn softmax(
        &self,
        rows: usize,
        len: usize,
        input: *const i8,
        output: *mut i8,
    ) {
        for row in 0..rows {
            // SAFETY: `row` is in bounds of `input`.
            let values = unsafe { slice::from_raw_parts(input.add(row * len), len) };
            let row_max = values.iter().copied().fold(i8::MIN, i8::max);
            // If `total` saturates, every probability is far below 1/256.
            let total = values.iter().fold(0i32, |total, &value| {
                total.saturating_add(rounding_shift(
                    self.evaluate(value, row_max),
                    SUM_INTEGER_BITS,
                ))
            });
            let headroom = total.leading_zeros();
            let inverse = reciprocal(total.wrapping_shl(headroom) & i32::MAX);
            let shift = (SUM_INTEGER_BITS + 31 - 8).wrapping_sub(headroom);
            for (index, &value) in values.iter().enumerate() {
                let probability = match shift {
                    ..32 => rounding_shift(
                        multiply_fixed(inverse, self.evaluate(value, row_max)),
                        shift,
                    ),
                    _ => 0,
                };
                // SAFETY: `row` and `index` are in bounds of `output`.
                unsafe { *output.add(row * len + index) = saturate(probability - 128) };
            }
        }
    }
}

/// Multiplies a `Qm` by a `Qn`, and returns a `Q(m + n)`. `a` and `b` must not both be -1.
#[inline(always)]
fn multiply_fixed(a: i32, b: i32) -> i32 {
    ((i64::from(a) * i64::from(b) + (1 << 30)) >> 31) as i32
}

/// Returns the exponential of `exponent`, a negative `Q5`, as a `Q0`.
fn exp(exponent: i32) -> i32 {
    const QUARTER: i32 = 1 << (EXPONENT_FRACTION_BITS - 2);
    const THIRD: i32 = 715_827_883;
    /// `exp(-1/8)`.
    const EXP_AT_CENTER: i32 = 1_895_147_668;
    /// The exponentials of -1/4, -1/2, -1 and so on to -16.
    const POWERS: [i32; 7] = [
        1_672_461_947,
        1_302_514_674,
        790_015_084,
        290_630_308,
        39_332_535,
        720_401,
        242,
    ];

    // A Taylor series about -1/8 evaluates `remainder` in `[-1/4, 0)`, and `POWERS` the multiples of 1/4.
    let remainder = (exponent & (QUARTER - 1)) - QUARTER;
    let x = (remainder << (31 - EXPONENT_FRACTION_BITS)) + (1 << 28);
    let square = multiply_fixed(x, x);
    let higher_terms =
        rounding_shift(multiply_fixed(square, square), 2) + multiply_fixed(square, x);
    let series = x + rounding_shift(multiply_fixed(higher_terms, THIRD) + square, 1);
    let mut result = EXP_AT_CENTER + multiply_fixed(EXP_AT_CENTER, series);
    let quarters = (remainder - exponent) / QUARTER;
    for (bit, &power) in POWERS.iter().enumerate() {
        if quarters >> bit & 1 == 1 {
            result = multiply_fixed(result, power);
        }
    }
    result
}

/// Returns `1 / (1 + x)` for a non-negative `Q0`, by three Newton iterations on a `Q2`.
fn reciprocal(x: i32) -> i32 {
    const ONE: i32 = 1 << 29;
    let half_divisor = (x >> 1) + (1 << 30);
    // The initial estimate is `48/17 − 32/17 × half_divisor`.
    let mut estimate = 1_515_870_810 + multiply_fixed(half_divisor, -1_010_580_540);
    for _ in 0..3 {
        let error = ONE - multiply_fixed(half_divisor, estimate);
        estimate += multiply_fixed(estimate, error) * 4;
    }
    estimate.saturating_add(estimate)
}
