//! The smooth activations of neural networks: `x` times a gate that increases from 0 to 1.

use super::exponential::exp_nonpositive;
use super::real::Real;
use super::saturating::sigmoid;

/// The gate is `erfc(-x / √2) / 2`. Computing it from `erf` would cause cancellation for a negative `x`.
#[inline(always)]
pub(crate) fn gelu<T: Real>(x: T) -> T {
    let limit = T::CONSTANTS.erf_limit;
    let a = (x.abs() * T::FRAC_1_SQRT_2()).clamp_max(limit);
    let tail = T::from_f64(0.5) * exp_nonpositive(-a - a * a.eval_polynomial(T::CONSTANTS.erf));
    let tail = if a < limit { tail } else { T::ZERO };
    apply_gate(x, if x < T::ZERO { tail } else { T::ONE - tail })
}

#[inline(always)]
pub(crate) fn silu<T: Real>(x: T) -> T {
    apply_gate(x, sigmoid(x))
}

/// Returns `x * gate`. The gate of negative infinity is 0, so `x` is clamped to avoid a NaN product.
#[inline(always)]
fn apply_gate<T: Real>(x: T, gate: T) -> T {
    x.clamp_min(T::min_value()) * gate
}
