//! Elementary functions of `f32` and `f64` that vectorize, and need no `std`.
//!
//! Each takes any `T:` [`Float`](crate::Float), which implies the bound `Elementary` that the signatures show.
//! The tensor methods of the same names call them, as does [`fuse!`](crate::fuse!). Inside a closure passed to
//! [`map`](crate::TensorBase::map) or [`zip`](crate::zip), the compiler runs them on whole registers,
//! where the standard library's take one call for each element.
//!
//! ```
//! use rankwise::{math, prelude::*};
//!
//! let softplus = tensor![-1000.0f32, 0.0].map(|&x| math::ln_1p(math::exp(x)));
//! assert_eq!(softplus, tensor![0.0, core::f32::consts::LN_2]);
//! ```
//!
//! A closure is vectorized only if it is inlined. Write `#[inline(always)]` before one that calls
//! [`powf`] or several other functions.
//!
//! Each function states its greatest error in *ulp*, the spacing of floats at the true result, over all
//! arguments. Infinities, signed zeros, subnormal numbers and NaN are treated as in the standard library.
//! The last bits may differ from that library's, but do not depend on an element's position, on the
//! layout or on the instruction set.

use crate::simd::math::{self, Elementary};

macro_rules! define_functions {
    ($($(#[$doc:meta])* $name:ident($($argument:ident),+) = $function:expr;)+) => {$(
        $(#[$doc])*
        #[must_use]
        #[cfg_attr(not(debug_assertions), inline(always))]
        pub fn $name<T: Elementary>($($argument: T),+) -> T {
            T::from_elementary_real($function($($argument.to_elementary_real()),+))
        }
    )+};
}

define_functions! {
    /// `e` to the power `x`, within 1.5 ulp.
    exp(x) = math::exp;
    /// 2 to the power `x`, within 1.5 ulp. It is exact for a whole `x`.
    exp2(x) = math::exp2;
    /// `exp(x) - 1`, within 2.5 ulp even near 0.
    exp_m1(x) = math::exp_m1;
    /// The natural logarithm, within 1.5 ulp.
    ln(x) = math::ln;
    /// `ln(1 + x)`, within 1.5 ulp even near 0.
    ln_1p(x) = math::ln_1p;
    /// The logarithm to base 2, within 2.5 ulp. It is exact for a power of two.
    log2(x) = math::log2;
    /// `x` to the power `y`, within 2.5 ulp.
    powf(x, y) = math::powf;
    /// The sine of an angle in radians, within 3 ulp.
    ///
    /// An angle above 12,288 in `f32`, or 2e8 in `f64`, goes to the standard library, or without `std` to
    /// libm. That branch keeps a closure of your own from being vectorized, though not the tensor method or a `fuse!`.
    sin(x) = math::sin_or_cos::<_, false>;
    /// The cosine of an angle in radians, within 3 ulp. Huge angles are treated as in [`sin`].
    cos(x) = math::sin_or_cos::<_, true>;
    /// The hyperbolic tangent, within 3 ulp.
    tanh(x) = math::tanh;
    /// The error function, within 3 ulp.
    erf(x) = math::erf;
    /// The logistic function `1 / (1 + exp(-x))`, within 3 ulp.
    sigmoid(x) = math::sigmoid;
    /// `x (1 + erf(x / √2)) / 2`, the exact form of GELU. Its error is within 2 ulp of `x`, so a
    /// result near 0 for a negative `x` has fewer correct digits. Needs the feature `nn`.
    #[cfg(feature = "nn")]
    gelu(x) = math::gelu;
    /// `x * sigmoid(x)`, also called swish. It is within 4 ulp unless the sigmoid is subnormal.
    /// Needs the feature `nn`.
    #[cfg(feature = "nn")]
    silu(x) = math::silu;
}
