//! The sigmoidal functions, each computed from an exponential.

use super::exponential::{exp_m1_reduced_range, exp_nonpositive};
use super::real::Real;

#[inline(always)]
pub(crate) fn tanh<T: Real>(x: T) -> T {
    let magnitude = x.abs().clamp_max(T::from_f64(20.0));
    let expm1 = exp_m1_reduced_range(magnitude + magnitude);
    (expm1 / (expm1 + T::from_f64(2.0))).copysign(x)
}

#[inline(always)]
pub(crate) fn sigmoid<T: Real>(x: T) -> T {
    let exponential = exp_nonpositive(-x.abs());
    (if x < T::ZERO { exponential } else { T::ONE }) / (T::ONE + exponential)
}

/// `-ln(1 - erf(a))` is about linear for small `a` and quadratic for large `a`, so one polynomial fits it.
#[inline(always)]
pub(crate) fn erf<T: Real>(x: T) -> T {
    let a = x.abs().clamp_max(T::CONSTANTS.erf_limit);
    exp_m1_reduced_range(-a - a * a.eval_polynomial(T::CONSTANTS.erf)).copysign(x)
}
