//! The table of elementwise functions.
//!
//! Each function below computes one element. `#[elementwise_table]` generates from it a method of tensors,
//! which has its name, bounds and documentation, and the same method inside `fuse!` and `par_fuse!`. The
//! first parameter is the element, by value or by reference. Any others become parameters of the method.
//!
//! | Attribute | Meaning |
//! |---|---|
//! | `#[vectorized]` | The body is a long sequence of arithmetic, such as a call to [`math`]. It runs in the loop that is tuned for that |
//! | `#[broadcast]` | The function takes two elements. The second is from a scalar or a tensor that broadcasts, and the method has a `try_` variant |
//! | `#[scalar_method]` | With `#[broadcast]`: scalars have a method of this name, which `fuse!` calls if both operands are scalars |
//! | `#[element(..)]` | On a section: the element type, if it is not `T` |
//!
//! Each inner module is a section of the API reference. The generated code, whose templates are in
//! `macros/src/table/elementwise.rs`, uses the imports of this file.

#[cfg(feature = "num-complex")]
use num_complex::Complex;
use rankwise_macros::{elementwise_table, with_try_variant};

use crate::error::{or_panic, require};
use crate::exec::formula::{Apply, Kind, Pair, Term};
use crate::fuse::{Argument, BinaryFormula, Formula, Scalar, UnaryFormula};
use crate::marker::{Layout, Placement};
use crate::ops::binary::{
    BinaryOutput, CombinedPlacement, CombinedShape, combine, combine_reusing,
};
use crate::ops::{Float, FloatOrComplex, MapOutput, Number};
use crate::shape::{Broadcast, Shape};
use crate::storage::{Storage, TensorBase, fits_inline};
use crate::tensor::Operand;
use crate::{element, math};

#[elementwise_table]
mod table {
    /// # Mathematical functions
    ///
    /// Each returns a new tensor; to work in place, write `fuse!(x = x.maximum(0.0))`. A second operand is a
    /// scalar or a tensor, and broadcasts. If its runtime extents do not, the method panics. As with the
    /// operators, a heap tensor that is passed by value is reused for the result if its size and order match.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![-4.0, 9.0];
    /// assert_eq!(x.abs().sqrt(), tensor![2.0, 3.0]);
    /// assert_eq!(x.maximum(0.0), tensor![0.0, 9.0]);
    /// assert_eq!(x.powf(tensor![[1.0], [2.0]]), tensor![[-4.0, 9.0], [16.0, 81.0]]);
    /// ```
    mod mathematical_functions {
        /// -1, 0 or 1 by the sign of each element, or NaN. Unlike `f32::signum`, it preserves a zero.
        fn sign<T: Number>(x: T) -> T {
            if x > T::ZERO {
                T::ONE
            } else if x < T::ZERO {
                T::ZERO - T::ONE
            } else {
                x
            }
        }

        /// Each element, clamped to `low..=high`.
        ///
        /// As in NumPy's `clip`, the result is NaN if any argument is, and `high` if that is below `low`. For
        /// limits that are tensors, use `maximum(low).minimum(high)`.
        ///
        /// ```
        /// # use rankwise::prelude::*;
        /// assert_eq!(tensor![-3, 2, 9].clamp(0, 6), tensor![0, 2, 6]);
        /// ```
        fn clamp<T: Number>(x: T, low: T, high: T) -> T {
            element::scalar_min(element::scalar_max(x, low), high)
        }

        /// `1 / x`, for each element. The elements may be real, complex or 16-bit floats.
        fn recip<T: FloatOrComplex>(x: T) -> T {
            T::invert_element(x)
        }

        /// The square root, for each element.
        fn sqrt<T: Float>(x: T) -> T {
            x.sqrt()
        }

        /// The cube root, for each element.
        fn cbrt<T: Float>(x: T) -> T {
            x.cbrt()
        }

        /// `e` to the power `x`, for each element; see [`math::exp`].
        #[vectorized]
        fn exp<T: Float>(x: T) -> T {
            math::exp(x)
        }

        /// 2 to the power `x`, for each element; see [`math::exp2`].
        #[vectorized]
        fn exp2<T: Float>(x: T) -> T {
            math::exp2(x)
        }

        /// `exp(x) - 1`, accurate near 0, for each element; see [`math::exp_m1`].
        #[vectorized]
        fn exp_m1<T: Float>(x: T) -> T {
            math::exp_m1(x)
        }

        /// The natural logarithm, for each element; see [`math::ln`].
        #[vectorized]
        fn ln<T: Float>(x: T) -> T {
            math::ln(x)
        }

        /// `ln(1 + x)`, accurate near 0, for each element; see [`math::ln_1p`].
        #[vectorized]
        fn ln_1p<T: Float>(x: T) -> T {
            math::ln_1p(x)
        }

        /// The logarithm to base 2, for each element; see [`math::log2`].
        #[vectorized]
        fn log2<T: Float>(x: T) -> T {
            math::log2(x)
        }

        /// The logarithm to base 10, for each element.
        fn log10<T: Float>(x: T) -> T {
            x.log10()
        }

        /// The tangent of an angle in radians, for each element.
        fn tan<T: Float>(x: T) -> T {
            x.tan()
        }

        /// The arcsine in radians, for each element.
        fn asin<T: Float>(x: T) -> T {
            x.asin()
        }

        /// The arccosine in radians, for each element.
        fn acos<T: Float>(x: T) -> T {
            x.acos()
        }

        /// The arctangent in radians, for each element.
        fn atan<T: Float>(x: T) -> T {
            x.atan()
        }

        /// The hyperbolic sine, for each element.
        fn sinh<T: Float>(x: T) -> T {
            x.sinh()
        }

        /// The hyperbolic cosine, for each element.
        fn cosh<T: Float>(x: T) -> T {
            x.cosh()
        }

        /// The hyperbolic tangent, for each element; see [`math::tanh`].
        #[vectorized]
        fn tanh<T: Float>(x: T) -> T {
            math::tanh(x)
        }

        /// The inverse hyperbolic sine of each element. It is finite for every finite one.
        fn asinh<T: Float>(x: T) -> T {
            // The standard library's result overflows for the largest arguments.
            match x.asinh() {
                result if result.is_infinite() => (x.abs().ln() + T::LN_2()).copysign(x),
                result => result,
            }
        }

        /// The inverse hyperbolic cosine of each element. It is finite for every finite one from 1 up.
        fn acosh<T: Float>(x: T) -> T {
            // The standard library's result loses digits near 1, and overflows for the largest arguments.
            let excess = x - T::ONE;
            if excess < T::ZERO {
                return T::nan();
            }
            if excess < T::cast_from(1.0 / 1024.0) {
                return (excess + (excess * excess + (excess + excess)).sqrt()).ln_1p();
            }
            match x.acosh() {
                result if result.is_infinite() => x.ln() + T::LN_2(),
                result => result,
            }
        }

        /// The inverse hyperbolic tangent of each element, as accurate near -1 as near 1.
        fn atanh<T: Float>(x: T) -> T {
            // The standard library's result loses digits near -1.
            if x < T::cast_from(-0.99) {
                -(-x).atanh()
            } else {
                x.atanh()
            }
        }

        /// The greatest integer that is not above `x`, for each element.
        fn floor<T: Float>(x: T) -> T {
            x.floor()
        }

        /// The least integer that is not below `x`, for each element.
        fn ceil<T: Float>(x: T) -> T {
            x.ceil()
        }

        /// The nearest integer, with halves away from zero as in Rust (NumPy takes the even one), for each element.
        fn round<T: Float>(x: T) -> T {
            x.round()
        }

        /// The integer part, for each element.
        fn trunc<T: Float>(x: T) -> T {
            x.trunc()
        }

        /// The fractional part, for each element.
        fn fract<T: Float>(x: T) -> T {
            x.fract()
        }

        /// Radians as degrees, for each element.
        fn to_degrees<T: Float>(x: T) -> T {
            x.to_degrees()
        }

        /// Degrees as radians, for each element.
        fn to_radians<T: Float>(x: T) -> T {
            x.to_radians()
        }

        /// The error function, for each element; see [`math::erf`].
        #[vectorized]
        fn erf<T: Float>(x: T) -> T {
            math::erf(x)
        }

        /// The logistic function `1 / (1 + exp(-x))`, for each element; see [`math::sigmoid`].
        #[vectorized]
        fn sigmoid<T: Float>(x: T) -> T {
            math::sigmoid(x)
        }

        /// Whether each element is NaN.
        fn is_nan<T: Float>(x: T) -> bool {
            x.is_nan()
        }

        /// Whether each element is infinite.
        fn is_infinite<T: Float>(x: T) -> bool {
            x.is_infinite()
        }

        /// Whether each element is neither infinite nor NaN.
        fn is_finite<T: Float>(x: T) -> bool {
            x.is_finite()
        }

        /// The lesser of each pair of elements, or NaN if either is.
        #[broadcast]
        fn minimum<T: Number>(a: T, b: T) -> T {
            element::scalar_min(a, b)
        }

        /// The greater of each pair of elements, or NaN if either is.
        #[broadcast]
        fn maximum<T: Number>(a: T, b: T) -> T {
            element::scalar_max(a, b)
        }

        /// Each element to the power `other`; see [`math::powf`].
        #[broadcast]
        #[scalar_method]
        #[vectorized]
        fn powf<T: Float>(base: T, exponent: T) -> T {
            math::powf(base, exponent)
        }

        /// The angle in radians of each point whose `y` is in `self` and whose `x` is in `other`.
        #[broadcast]
        #[scalar_method]
        fn atan2<T: Float>(y: T, x: T) -> T {
            y.atan2(x)
        }

        /// `sqrt(a² + b²)` for each pair of elements, with no intermediate overflow.
        #[broadcast]
        #[scalar_method]
        fn hypot<T: Float>(a: T, b: T) -> T {
            a.hypot(b)
        }
    }

    /// # Comparisons
    ///
    /// Each method returns a tensor of `bool`, whereas `==` compares whole tensors. The operand is a scalar
    /// or a tensor. The method panics if the runtime extents do not broadcast.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![1, 5, 9];
    /// assert_eq!(x.greater(2) & x.not_equal(tensor![0, 0, 9]), tensor![false, true, false]);
    /// ```
    mod comparisons {
        /// `a == b` for each pair of elements.
        #[broadcast]
        fn equal<T: PartialEq>(a: &T, b: &T) -> bool {
            a == b
        }

        /// `a != b` for each pair of elements.
        #[broadcast]
        fn not_equal<T: PartialEq>(a: &T, b: &T) -> bool {
            a != b
        }

        /// `a < b` for each pair of elements.
        #[broadcast]
        fn less<T: PartialOrd>(a: &T, b: &T) -> bool {
            a < b
        }

        /// `a <= b` for each pair of elements.
        #[broadcast]
        fn less_equal<T: PartialOrd>(a: &T, b: &T) -> bool {
            a <= b
        }

        /// `a > b` for each pair of elements.
        #[broadcast]
        fn greater<T: PartialOrd>(a: &T, b: &T) -> bool {
            a > b
        }

        /// `a >= b` for each pair of elements.
        #[broadcast]
        fn greater_equal<T: PartialOrd>(a: &T, b: &T) -> bool {
            a >= b
        }
    }

    /// # Complex elements
    ///
    /// Each method returns a new tensor. [`abs`](crate::Magnitudes::abs) returns the magnitudes. Division,
    /// [`recip`](Self::recip) and [`powi`](Self::powi) work over the whole range of `f32` and `f64`, unlike the `/` of two
    /// `Complex` scalars, which squares the divisor.
    ///
    /// ```
    /// use rankwise::{Complex, prelude::*};
    ///
    /// let z = tensor![Complex::new(3.0, 4.0), Complex::new(0.0, -1.0)];
    /// assert_eq!((z.re(), z.im()), (tensor![3.0, 0.0], tensor![4.0, -1.0]));
    /// assert_eq!(z.abs(), tensor![5.0, 1.0]);
    /// assert_eq!(z.conj().dot(&z), Complex::new(26.0, 0.0));
    /// ```
    #[cfg(feature = "num-complex")]
    #[element(Complex<T>)]
    mod complex_elements {
        /// The complex conjugate of each element. [`dot`](Self::dot) and `transpose` conjugate nothing.
        fn conj<T: Copy + core::ops::Neg<Output = T>>(z: Complex<T>) -> Complex<T> {
            Complex::new(z.re, -z.im)
        }

        /// The real part of each element.
        #[doc(alias = "real")]
        fn re<T: Copy>(z: Complex<T>) -> T {
            z.re
        }

        /// The imaginary part of each element.
        #[doc(alias = "imag")]
        fn im<T: Copy>(z: Complex<T>) -> T {
            z.im
        }

        /// The angle of each element from the positive real axis, from -π to π.
        #[doc(alias = "angle")]
        fn arg<T: Float>(z: Complex<T>) -> T {
            z.im.atan2(z.re)
        }
    }

    /// # Activations
    ///
    /// They need the feature `nn`. Each returns a new tensor; to work in place, pass a function of
    /// [`math`] to [`map_inplace`](Self::map_inplace). NaN stays NaN.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![-200.0f32, 0.0, 200.0];
    /// assert_eq!(x.relu(), tensor![0.0, 0.0, 200.0]);
    /// assert_eq!(x.gelu(), x.relu());
    /// assert_eq!(x.silu(), x.relu());
    /// ```
    #[cfg(feature = "nn")]
    mod activations {
        /// The greater of each element and 0.
        fn relu<T: Number>(x: T) -> T {
            element::scalar_max(x, T::ZERO)
        }

        /// The Gaussian error linear unit of each element; see [`math::gelu`].
        #[vectorized]
        fn gelu<T: Float>(x: T) -> T {
            math::gelu(x)
        }

        /// Each element times its sigmoid; see [`math::silu`].
        #[vectorized]
        fn silu<T: Float>(x: T) -> T {
            math::silu(x)
        }
    }
}
