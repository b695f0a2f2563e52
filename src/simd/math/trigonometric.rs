//! Sine and cosine, by reduction of the angle modulo π and a polynomial for the sine of the remainder.
//!
//! Full range reduction needs up to a thousand digits of π. Without a branch it would make every angle
//! several times slower, so `sin_or_cos` branches on the angle, and `sin_or_cos_reduced_range` is the
//! branchless variant.

use super::real::{Real, Rounded};

/// Returns whether `x` is outside the valid range of [`sin_or_cos_reduced_range`].
#[inline(always)]
pub(crate) fn needs_full_range_reduction<T: Real>(x: T) -> bool {
    x.abs() > T::CONSTANTS.sin_limit
}

/// Returns `cos(x)` if `COSINE` is set, and otherwise `sin(x)`. `|x|` must be at most `sin_limit`.
#[inline(always)]
pub(crate) fn sin_or_cos_reduced_range<T: Real, const COSINE: bool>(x: T) -> T {
    let (a, half) = (x.abs(), T::from_f64(0.5));
    let half_turns = a * T::FRAC_1_PI();
    // cos(a) is sin(a - (n - ½) π), negated if n is odd.
    let n = Rounded::new(
        if COSINE {
            half_turns + half
        } else {
            half_turns
        },
        0.0,
    );
    let multiple = if COSINE { n.value - half } else { n.value };
    let [first, second, third, fourth] = T::CONSTANTS.pi;
    let r = a - multiple * first - multiple * second - multiple * third - multiple * fourth;
    let square = r * r;
    let sine = (r + r * square * square.eval_polynomial(T::CONSTANTS.sin)).clamp_max(T::ONE);
    let bits = sine.clamp_min(-T::ONE).bits() ^ (n.bits << T::SIGN_BIT_INDEX);
    T::from_bits(if COSINE { bits } else { bits ^ x.sign_bit() })
}

/// As [`sin_or_cos_reduced_range`], for any angle.
#[inline(always)]
pub(crate) fn sin_or_cos<T: Real, const COSINE: bool>(x: T) -> T {
    match (needs_full_range_reduction(x), COSINE) {
        (false, _) => sin_or_cos_reduced_range::<T, COSINE>(x),
        (true, false) => x.sin(),
        (true, true) => x.cos(),
    }
}
