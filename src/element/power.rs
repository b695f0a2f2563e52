//! Integer powers of real and complex floats.
//!
//! Repeated multiplication has a relative error proportional to the exponent, so it serves only small exponents, or
//! runs in a wider type.

use num_traits::{Float, One};

use super::{Cast, cast};
use crate::simd::math::Real;

/// Returns `base` to a power from -7 to 7, with no loop to prevent vectorization.
#[inline(always)]
pub(crate) fn raise_to_small_power<T: Real>(base: T, exponent: i32) -> T {
    let count = exponent.unsigned_abs();
    let select = |bits: u32, power: T| if count & bits == 0 { T::ONE } else { power };
    // The reciprocal of a subnormal result overflows unless it is scaled. A power of two changes no other result.
    let scale = if base.abs() > T::ONE {
        T::epsilon()
    } else {
        T::epsilon().recip()
    };
    let scale = if exponent < -1 { scale } else { T::ONE };
    // A square that is not needed could be subnormal, which is slow.
    let factor = select(6, base);
    let (square, scaled_square) = (factor * factor, factor * scale * factor);
    let power = if count & 4 == 0 {
        select(1, base) * scaled_square
    } else {
        select(1, base) * select(2, square) * (square * scaled_square)
    };
    if exponent < 0 { scale / power } else { power }
}

/// Returns `base` to any power, within about one unit in the last place.
#[inline(never)]
pub(crate) fn raise_to_power<T: Cast>(base: T, exponent: i32) -> T {
    let base: f64 = cast(base);
    cast(if const { size_of::<T>() == size_of::<f64>() } {
        Float::powf(base, exponent.into())
    } else {
        // The 29 further bits of an `f64` absorb the error, and it is out of range only if the result is.
        let power = raise_by_squaring(base, exponent.unsigned_abs());
        if exponent < 0 { 1.0 / power } else { power }
    })
}

#[inline(always)]
fn raise_by_squaring<T: Copy + One>(mut base: T, mut exponent: u32) -> T {
    if exponent == 0 {
        return T::one();
    }
    // Starting from a factor avoids a product with 1, which turns a complex infinity into NaN.
    while exponent & 1 == 0 {
        (base, exponent) = (base * base, exponent >> 1);
    }
    let mut power = base;
    while exponent > 1 {
        (base, exponent) = (base * base, exponent >> 1);
        if exponent & 1 == 1 {
            power = power * base;
        }
    }
    power
}

#[cfg(feature = "num-complex")]
pub(crate) use complex::raise_complex_to_power;

#[cfg(feature = "num-complex")]
mod complex {
    use num_complex::Complex64;

    use super::{Float, raise_by_squaring};
    use crate::element::division::divide_complex64;

    /// From this exponent on, a power is computed in polar form, as in NumPy.
    const MIN_POLAR_EXPONENT: u32 = 100;

    /// Returns `base` to any power.
    #[inline]
    pub(crate) fn raise_complex_to_power(base: Complex64, exponent: i32) -> Complex64 {
        let count = exponent.unsigned_abs();
        if count >= MIN_POLAR_EXPONENT {
            return raise_in_polar_form(base, exponent);
        }
        let power = raise_by_squaring(base, count);
        if exponent >= 0 {
            power
        } else if power.l1_norm().is_finite() {
            divide_complex64(Complex64::ONE, power)
        } else {
            raise_by_squaring(divide_complex64(Complex64::ONE, base), count)
        }
    }

    fn raise_in_polar_form(mut base: Complex64, exponent: i32) -> Complex64 {
        // Quarter turns are exact, so they are factored out until the angle is at most an eighth of a turn.
        let mut turn_count = 0;
        while turn_count < 3 && base.re < base.im.abs() {
            (base, turn_count) = (Complex64::new(base.im, -base.re), turn_count + 1);
        }
        let (Complex64 { re, im }, real_exponent) = (base, f64::from(exponent));
        let mut power = if im == 0.0 {
            Complex64::new(Float::powf(re.abs(), real_exponent), 0.0)
        } else {
            // The exponent would multiply the rounding error of a modulus near 1.
            let log_modulus = match Float::hypot(re, im) {
                0.5..2.0 => 0.5 * Float::ln_1p((re - 1.0) * (re + 1.0) + im * im),
                modulus => Float::ln(modulus),
            };
            let (sine, cosine) = Float::sin_cos(real_exponent * Float::atan2(im, re));
            Complex64::new(cosine, sine).scale(Float::exp(real_exponent * log_modulus))
        };
        for _ in 0..exponent.wrapping_mul(turn_count) & 3 {
            power = Complex64::new(-power.im, power.re);
        }
        power
    }
}
