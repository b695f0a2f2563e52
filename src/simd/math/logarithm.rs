//! Logarithms: the exponent, plus a series in `s = (m - 1) / (m + 1)` for the mantissa `m`.

use num_traits::{WrappingAdd, WrappingSub};

use super::real::Real;

/// Decomposes a positive, finite `x` as `2^e × m`, with `m` from `√½` to `√2`. Returns `(e, m)`.
#[inline(always)]
pub(super) fn decompose<T: Real>(x: T) -> (T, T) {
    let (threshold, sqrt_half_bits) =
        (T::from_f64(T::INTEGER_THRESHOLD), T::FRAC_1_SQRT_2().bits());
    let is_subnormal = x < T::min_positive_value();
    let normal = if is_subnormal { x * threshold } else { x };
    let offset = if is_subnormal {
        T::from_f64(T::INTEGER_THRESHOLD + T::BIAS + f64::from(T::FRACTION_BITS))
    } else {
        T::from_f64(T::INTEGER_THRESHOLD + T::BIAS)
    };
    // A mantissa of at least √2 carries into the exponent.
    let carried = normal
        .bits()
        .wrapping_add(&T::ONE.bits().wrapping_sub(&sqrt_half_bits));
    let fraction = carried ^ (carried & T::neg_infinity().bits());
    (
        T::from_bits((carried >> T::FRACTION_BITS) | threshold.bits()) - offset,
        T::from_bits(fraction.wrapping_add(&sqrt_half_bits)),
    )
}

/// Returns `f - ln(1 + f)`, where `1 + f` is a mantissa from `√½` to `√2`.
#[inline(always)]
fn ln_1p_remainder<T: Real>(f: T) -> T {
    let s = f / (T::from_f64(2.0) + f);
    let square = s * s;
    s * (f - square * square.eval_polynomial(T::CONSTANTS.ln))
}

/// Returns `logarithm` if `x` is positive and finite, and otherwise the IEEE 754 special value for `x`.
#[inline(always)]
pub(super) fn select_special_value<T: Real>(x: T, logarithm: T) -> T {
    let logarithm = if x < T::infinity() { logarithm } else { x };
    let logarithm = if x < T::ZERO { T::nan() } else { logarithm };
    if x == T::ZERO {
        T::neg_infinity()
    } else {
        logarithm
    }
}

/// Returns `ln(x) + correction`, for a small `correction`.
#[inline(always)]
fn ln_with_correction<T: Real>(x: T, correction: T) -> T {
    let (e, m) = decompose(x);
    let (f, [high, low]) = (m - T::ONE, T::CONSTANTS.ln_2);
    select_special_value(
        x,
        e * high + (f - (ln_1p_remainder(f) - (e * low + correction))),
    )
}

#[inline(always)]
pub(crate) fn ln<T: Real>(x: T) -> T {
    ln_with_correction(x, T::neg_zero())
}

#[inline(always)]
pub(crate) fn ln_1p<T: Real>(x: T) -> T {
    let sum = T::ONE + x;
    let rounding_error = x - (sum - T::ONE);
    let logarithm = ln_with_correction(sum, rounding_error / sum);
    if sum == T::ONE { x } else { logarithm }
}

#[inline(always)]
pub(crate) fn log2<T: Real>(x: T) -> T {
    let (e, m) = decompose(x);
    let f = m - T::ONE;
    select_special_value(x, e + (f - ln_1p_remainder(f)) * T::LOG2_E())
}
