//! Elementary functions as branchless scalar code, which the compiler vectorizes.
//!
//! Each function is generic over `f32` and `f64`. None uses fused multiply-add: a function that is inlined
//! into a user's closure cannot detect its instruction set, so fusing would make the result's bits depend on
//! the calling loop.
//!
//! Every `if` chooses between values that are already computed, and becomes a blend.

#[cfg(feature = "nn")]
mod activation;
mod constants;
mod exponential;
mod logarithm;
mod power;
mod real;
mod saturating;
mod trigonometric;

#[cfg(feature = "nn")]
pub(crate) use activation::{gelu, silu};
pub(crate) use exponential::{exp, exp_m1, exp_nonpositive, exp2};
pub(crate) use logarithm::{ln, ln_1p, log2};
pub(crate) use power::powf;
pub use real::{Elementary, Real};
pub(crate) use saturating::{erf, sigmoid, tanh};
pub(crate) use trigonometric::{needs_full_range_reduction, sin_or_cos, sin_or_cos_reduced_range};
