//! The elementwise functions that the table cannot express. `fuse/macros.rs` lists their names.
//!
//! `abs` has different bounds on a tensor and on a formula, `powi` selects a loop by its exponent, and `sin`
//! and `cos` have a term of their own, which evaluates speculatively.

use crate::error::{or_panic, require};
use crate::exec::formula::{Apply, Read, Serial, Sinusoid, Term, evaluate};
use crate::fuse::{Formula, UnaryFormula};
use crate::marker::{Layout, Placement};
use crate::ops::{BuiltinScalar, Float, FloatOrComplex, MapOutput, Number};
use crate::shape::Shape;
use crate::storage::{Storage, TensorBase, fits_inline};

/// # Absolute values
// The bound is on the impl, so that method resolution continues to `Magnitudes` for other elements.
impl<T: Number, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The absolute value of each element. That of a signed integer's `MIN` overflows. For complex
    /// and 16-bit elements, the same call resolves to [`Magnitudes`](crate::Magnitudes).
    #[doc(alias = "magnitude")]
    #[inline]
    #[track_caller]
    pub fn abs(&self) -> MapOutput<T, T, S, L, D> {
        const { require(fits_inline::<T, S, D::Placement>()) };
        self.map_impl(|&element| compute_magnitude(element))
    }
}

/// # Integer powers, sine and cosine
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Each element to an integer power. The elements may be real, complex or 16-bit floats.
    ///
    /// Exponents from -7 to 7 take a few multiplications, which vectorize. For a real element, any other exponent
    /// is as accurate as [`powf`](Self::powf). A result that is subnormal does not become 0.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![2.0f32, -4.0].powi(-3), tensor![0.125, -0.015625]);
    /// assert_eq!(tensor![2.0f32].powi(-130), tensor![f32::MIN_POSITIVE / 16.0]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn powi(&self, exponent: i32) -> MapOutput<T, T, S, L, D>
    where
        T: FloatOrComplex,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        // The masks change no exponent in their ranges. They tell each loop the sign, which removes the other case.
        match exponent {
            0..=7 => self.map_impl(
                #[inline(always)]
                move |&element| T::raise_element::<true>(element, exponent & 7),
            ),
            -7..0 => self.map_impl(
                #[inline(always)]
                move |&element| T::raise_element::<true>(element, exponent | !7),
            ),
            _ => self.map_impl(move |&element| T::raise_element::<false>(element, exponent)),
        }
    }

    /// The sine of an angle in radians, for each element; see [`math::sin`](crate::math::sin).
    #[inline]
    #[track_caller]
    pub fn sin(&self) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(evaluate::<2, Serial, _, _, _, _>(Sinusoid::<_, false>(
            Read(self),
        )))
    }

    /// The cosine of an angle in radians, for each element; see [`math::cos`](crate::math::cos).
    #[inline]
    #[track_caller]
    pub fn cos(&self) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(evaluate::<2, Serial, _, _, _, _>(Sinusoid::<_, true>(
            Read(self),
        )))
    }
}

#[allow(missing_docs, reason = "the methods mirror those of a tensor")]
impl<T, K: Term<Elem = T>, S: Shape, O, P: Placement, Q> Formula<T, K, S, O, P, Q> {
    #[inline(always)]
    pub fn abs(
        self,
    ) -> UnaryFormula<T::Magnitude, Apply<K, impl Fn(T) -> T::Magnitude + Copy>, S, O, P>
    where
        T: BuiltinScalar,
    {
        Formula::new(Apply(
            self.0,
            #[inline(always)]
            |element| T::magnitude_of(element),
        ))
    }

    #[inline(always)]
    pub fn powi(self, exponent: i32) -> UnaryFormula<T, Apply<K, impl Fn(T) -> T + Copy>, S, O, P>
    where
        T: FloatOrComplex,
    {
        Formula::new(Apply(
            self.0,
            #[inline(always)]
            move |element| powi(element, exponent),
        ))
    }

    #[inline(always)]
    pub fn sin(self) -> UnaryFormula<T, Sinusoid<K, false>, S, O, P>
    where
        T: Float,
    {
        Formula::new(Sinusoid(self.0))
    }

    #[inline(always)]
    pub fn cos(self) -> UnaryFormula<T, Sinusoid<K, true>, S, O, P>
    where
        T: Float,
    {
        Formula::new(Sinusoid(self.0))
    }
}

/// Returns `x` to the power `exponent`.
///
/// `fuse!` puts a literal exponent into a closure that calls this, so that it folds to multiplications.
#[inline(always)]
pub fn powi<T: FloatOrComplex>(x: T, exponent: i32) -> T {
    match exponent {
        // A runtime exponent of 2 gets a loop of its own.
        2 => T::raise_element::<true>(x, 2),
        -7..=7 => T::raise_element::<true>(x, exponent),
        _ => T::raise_element::<false>(x, exponent),
    }
}

/// Returns the absolute value of `x`.
#[inline(always)]
pub(crate) fn compute_magnitude<T: Number>(x: T) -> T {
    // Subtracting also turns -0.0 into 0.0.
    if x <= T::ZERO { T::ZERO - x } else { x }
}
