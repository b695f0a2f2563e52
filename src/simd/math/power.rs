//! Powers, as `2^(y log2(x))`. `y` multiplies any error of the logarithm, so the logarithm is computed in
//! double-float precision.

use super::exponential::{exp2_of_sum, exponent_limit};
use super::logarithm::{decompose, select_special_value};
use super::real::Real;

/// The unevaluated sum `head + tail`. `head` has half of the mantissa bits, so a product of heads is exact.
#[derive(Clone, Copy)]
struct DoubleFloat<T> {
    head: T,
    tail: T,
}

#[inline(always)]
fn truncate_to_head<T: Real>(x: T) -> T {
    let low_bit_count = T::FRACTION_BITS / 2 + 1;
    T::from_bits((x.bits() >> low_bit_count) << low_bit_count)
}

impl<T: Real> DoubleFloat<T> {
    /// Returns the sum of three terms. Each must be smaller than the previous term, unless that term is 0.
    #[inline(always)]
    fn from_sum(first: T, second: T, third: T) -> Self {
        let head = truncate_to_head(first + second + third);
        let tail = ((first - head) + second) + third;
        Self { head, tail }
    }

    /// Returns `self * other` as an exact high part and a small correction.
    #[inline(always)]
    fn multiply(self, other: Self) -> (T, T) {
        let correction = self.tail * (other.head + other.tail) + self.head * other.tail;
        (self.head * other.head, correction)
    }
}

/// Returns `log2(x)` for a positive, finite `x`. With `s = (m - 1) / (m + 1)`, `ln(m)` is `⅔ s (3 + s² + …)`.
#[inline(always)]
fn log2_double_float<T: Real>(x: T) -> DoubleFloat<T> {
    let zero = T::neg_zero();
    let (e, m) = decompose(x);
    let (numerator, denominator) = (m - T::ONE, DoubleFloat::from_sum(T::ONE, m, zero));
    let reciprocal = T::ONE / (m + T::ONE);
    let head = truncate_to_head(numerator * reciprocal);
    let tail = ((numerator - head * denominator.head) - head * denominator.tail) * reciprocal;
    let s = head + tail;

    let square = s * s;
    let rest = square * square * square.eval_polynomial(T::CONSTANTS.long_ln) + tail * (s + head);
    let (exact, correction) = DoubleFloat { head, tail }.multiply(DoubleFloat::from_sum(
        T::from_f64(3.0),
        head * head,
        rest,
    ));
    let [head, tail] = T::CONSTANTS.log2_scale;
    let (exact, correction) =
        DoubleFloat::from_sum(exact, correction, zero).multiply(DoubleFloat { head, tail });
    DoubleFloat::from_sum(e, exact, correction)
}

#[inline(always)]
fn is_integral<T: Real>(magnitude: T) -> bool {
    let threshold = T::from_f64(T::INTEGER_THRESHOLD);
    (magnitude >= threshold) | ((magnitude + threshold) - threshold == magnitude)
}

#[inline(always)]
pub(crate) fn powf<T: Real>(x: T, y: T) -> T {
    // For `|y| >= max_exponent`, every power of a number other than 1 or -1 overflows or is 0.
    let max_exponent = T::from_f64(T::INTEGER_THRESHOLD * 4096.0);
    let y = y.clamp_min(-max_exponent).clamp_max(max_exponent);
    let exponent = DoubleFloat::from_sum(y, T::neg_zero(), T::neg_zero());
    let (high, low) = log2_double_float(x.abs()).multiply(exponent);

    let is_finite_nonzero = (x != T::ZERO) & (x.abs() < T::infinity());
    let special = y * select_special_value(x.abs(), T::ZERO);
    let total = if is_finite_nonzero {
        high + low
    } else {
        special
    };
    let limit = T::from_f64(exponent_limit::<T>());
    let is_in_range = total.abs() < limit;
    let saturated = total.clamp_min(-limit).clamp_max(limit);
    let magnitude = exp2_of_sum(
        if is_in_range { high } else { saturated },
        if is_in_range { low } else { T::ZERO },
    );

    let is_integer = is_integral(y.abs());
    let is_odd = is_integer & !is_integral(y.abs() * T::from_f64(0.5));
    let signed = T::from_bits(magnitude.bits() | x.sign_bit());
    let power = if is_odd { signed } else { magnitude };
    let is_complex = is_finite_nonzero & (x < T::ZERO) & !is_integer;
    let power = if is_complex { T::nan() } else { power };
    let is_one = (x == T::ONE) | (y == T::ZERO);
    if is_one { T::ONE } else { power }
}
