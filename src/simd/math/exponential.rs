//! Exponentials: a power of two, times a polynomial in the reduced argument.

use core::f64::consts::LN_2;

use num_traits::WrappingSub;

use super::real::{Real, Rounded};

/// Returns the base-2 exponent magnitude above which every result overflows or is 0. Its negative is far
/// below the subnormal range, in which many processors are slow.
#[inline(always)]
pub(super) fn exponent_limit<T: Real>() -> f64 {
    T::BIAS + 2.0 * f64::from(T::FRACTION_BITS)
}

/// Decomposes `x` as `n ln(2) + r`. Returns `n`, with `offset` added to its bits, and `exp(r) - 1`.
#[inline(always)]
fn reduce_argument<T: Real>(x: T, offset: f64) -> (Rounded<T>, T) {
    let n = Rounded::new(x * T::LOG2_E(), offset);
    let [high, low] = T::CONSTANTS.ln_2;
    let r = (x - n.value * high) - n.value * low;
    (n, r + r * r * r.eval_polynomial(T::CONSTANTS.exp))
}

/// Returns `y × 2^n`, where `n.bits` includes twice the bias. It multiplies by two factors, because one
/// factor cannot produce subnormal results or infinity.
#[inline(always)]
fn scale_by_power_of_two<T: Real>(y: T, n: Rounded<T>) -> T {
    let half = (n.bits >> 1) << T::FRACTION_BITS;
    let rest = (n.bits << T::FRACTION_BITS).wrapping_sub(&half);
    y * T::from_bits(half) * T::from_bits(rest)
}

#[inline(always)]
pub(crate) fn exp<T: Real>(x: T) -> T {
    let limit = T::from_f64(exponent_limit::<T>() * LN_2);
    let (n, expm1) = reduce_argument(x.clamp_min(-limit).clamp_max(limit), 2.0 * T::BIAS);
    scale_by_power_of_two(T::ONE + expm1, n)
}

/// Returns the same bits as [`exp`], for `x <= 0`.
#[inline(always)]
pub(crate) fn exp_nonpositive<T: Real>(x: T) -> T {
    const EXPONENT_OFFSET: u32 = 120;
    let limit = T::from_f64(exponent_limit::<T>() * LN_2);
    let (n, expm1) = reduce_argument(x.clamp_min(-limit), T::BIAS + f64::from(EXPONENT_OFFSET));
    let scaled = (T::ONE + expm1) * T::from_bits(n.bits << T::FRACTION_BITS);
    scaled * T::from_f64(1.0 / (1u128 << EXPONENT_OFFSET) as f64)
}

#[inline(always)]
pub(crate) fn exp2<T: Real>(x: T) -> T {
    let limit = T::from_f64(exponent_limit::<T>());
    exp2_of_sum(x.clamp_min(-limit).clamp_max(limit), T::neg_zero())
}

/// Returns `2^(high + low)`. The magnitude of `high + low` must be within [`exponent_limit`].
#[inline(always)]
pub(super) fn exp2_of_sum<T: Real>(high: T, low: T) -> T {
    let n = Rounded::new(high + low, 2.0 * T::BIAS);
    let r = (high - n.value) + low;
    scale_by_power_of_two(T::ONE + r * r.eval_polynomial(T::CONSTANTS.exp2), n)
}

#[inline(always)]
pub(crate) fn exp_m1<T: Real>(x: T) -> T {
    let clamped = x
        .clamp_min(T::from_f64(-40.0))
        .clamp_max(T::from_f64((T::BIAS + 1.25) * LN_2));
    // Half of the result is computed, since `2^n` itself may overflow.
    let (n, expm1) = reduce_argument(clamped, T::BIAS - 1.0);
    let scale = T::from_bits(n.bits << T::FRACTION_BITS);
    let half = scale * expm1 + (scale - T::from_f64(0.5));
    let is_tiny = x.abs() < T::from_f64(0.25 / T::INTEGER_THRESHOLD);
    if is_tiny { x } else { half + half }
}

/// Returns `exp(x) - 1`, if `exp(x)` is a normal number. The sign of a zero `x` is not preserved.
#[inline(always)]
pub(super) fn exp_m1_reduced_range<T: Real>(x: T) -> T {
    let (n, expm1) = reduce_argument(x, T::BIAS);
    let scale = T::from_bits(n.bits << T::FRACTION_BITS);
    scale * expm1 + (scale - T::ONE)
}
