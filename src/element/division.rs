//! Complex division with no overflow or underflow in intermediate results.
//!
//! The `/` of `num_complex` squares the divisor, which halves the usable exponent range. The functions here have no
//! branches, so that loops over them vectorize.

use core::ops::Div;

#[cfg(feature = "num-complex")]
use num_complex::{Complex, Complex32, Complex64};

#[cfg(feature = "num-complex")]
use super::{Field, type_equality::try_apply_as};

/// Returns `dividend / divisor`, which is the element's own operator except for `Complex32` and `Complex64`.
#[inline(always)]
pub(crate) fn divide<T: Div<Output = T>>(dividend: T, divisor: T) -> T {
    match try_divide_complex(&dividend, &divisor) {
        Some(quotient) => quotient,
        None => dividend / divisor,
    }
}

/// Returns the quotient if all three types are `Complex32` or all are `Complex64`, and otherwise `None`.
#[inline(always)]
#[cfg_attr(not(feature = "num-complex"), expect(unused_variables))]
pub fn try_divide_complex<A, B, Quotient>(dividend: &A, divisor: &B) -> Option<Quotient> {
    // Only a lone `if const` skips compiling its branch.
    #[cfg(feature = "num-complex")]
    if const { super::type_equality::may_be_same_type::<A, Complex32>() } {
        return try_apply_as(dividend, divisor, divide_complex32);
    } else if const { super::type_equality::may_be_same_type::<A, Complex64>() } {
        return try_apply_as(dividend, divisor, divide_complex64);
    }
    None
}

/// Computes in `f64`, whose range holds the square of every `f32`.
#[cfg(feature = "num-complex")]
#[inline(always)]
fn divide_complex32(dividend: Complex32, divisor: Complex32) -> Complex32 {
    // Clamping an infinite part to a finite value makes the quotient of a finite dividend 0 instead of NaN.
    let widen_finite = |part: f32| f64::from(part.clamp(f32::MIN, f32::MAX));
    let (re, im) = (f64::from(divisor.re), f64::from(divisor.im));
    let squared_norm = re * re + im * im;
    // Division by 0 divides each part by 0, as in NumPy.
    let c = if squared_norm == 0.0 {
        1.0
    } else {
        widen_finite(divisor.re)
    };
    let (a, b, d) = (
        f64::from(dividend.re),
        f64::from(dividend.im),
        widen_finite(divisor.im),
    );
    let scale = 1.0 / squared_norm;
    Complex::new(
        ((a * c + b * d) * scale) as f32,
        ((b * c - a * d) * scale) as f32,
    )
}

/// Scales both operands by a power of two, so that the sums of Smith's division stay in the normal range.
#[cfg(feature = "num-complex")]
#[inline(always)]
pub(crate) fn divide_complex64(dividend: Complex64, divisor: Complex64) -> Complex64 {
    const TWO_TO_THE_500: f64 = f64::from_bits((1023 + 500) << 52);
    let size = dividend.pivot_size() + divisor.pivot_size();
    let scale = if size < 1.0 { TWO_TO_THE_500 } else { 1.0 };
    let scale = if size > f64::MAX { 0.5 } else { scale };
    divide_by_smith(dividend.scale(scale), divisor.scale(scale))
}

/// Smith's division, which squares neither part of the divisor.
#[cfg(feature = "num-complex")]
#[inline(always)]
pub(super) fn divide_by_smith<T: Field>(dividend: Complex<T>, divisor: Complex<T>) -> Complex<T> {
    // Multiplying both operands by -i swaps their parts.
    let must_swap = divisor.re.pivot_size() < divisor.im.pivot_size();
    let rotate = |z: Complex<T>| {
        if must_swap {
            (z.im, -z.re)
        } else {
            (z.re, z.im)
        }
    };
    let ((a, b), (c, d)) = (rotate(dividend), rotate(divisor));
    // Division by 0 divides each part by 0, as in NumPy.
    let ratio = d / if d.is_zero() { T::one() } else { c };
    let denominator = c + d * ratio;
    Complex::new((a + b * ratio) / denominator, (b - a * ratio) / denominator)
}
