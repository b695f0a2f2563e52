//! The number formats that Rust has no type for: 8-bit and 16-bit floats, and complex numbers.
//!
//! An `AnyTensor` computes with these, so it behaves the same with and without the `half` and
//! `num-complex` features. The conversions inline and vectorize, and round only once.

use core::fmt;

/// An 8-bit float of the Open Compute Project, with 3 mantissa bits (E4M3) or 2 (E5M2).
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Float8<const MANTISSA_BITS: u32>(pub u8);

/// An IEEE 754 binary16.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Float16(pub u16);

/// The upper half of an `f32`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BrainFloat16(pub u16);

/// A complex number: the real part, then the imaginary part.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
pub struct Pair<F>(pub F, pub F);

impl<const MANTISSA_BITS: u32> Float8<MANTISSA_BITS> {
    const MANTISSA_SHIFT: u32 = 23 - MANTISSA_BITS;
    const BIAS: u32 = (1 << (6 - MANTISSA_BITS)) - 1;
    const REBIAS: u32 = (127 - Self::BIAS) << 23;
    const MIN_NORMAL: f32 = f32::from_bits(Self::REBIAS + (1 << 23));
    const MIN_SUBNORMAL: f32 = Self::MIN_NORMAL / (1 << MANTISSA_BITS) as f32;
    const NAN: u32 = 0x7f;
    /// The encoding after the largest finite value: infinity in E5M2, and NaN in E4M3, which has no infinity.
    const OVERFLOW: u32 = if MANTISSA_BITS == 2 { 0x7c } else { Self::NAN };

    #[inline(always)]
    pub(crate) fn to_f32(self) -> f32 {
        let magnitude = u32::from(self.0 & 0x7f);
        let value = if magnitude > Self::OVERFLOW || magnitude == Self::NAN {
            f32::NAN
        } else if magnitude == Self::OVERFLOW {
            f32::INFINITY
        } else if magnitude < 1 << MANTISSA_BITS {
            magnitude as f32 * Self::MIN_SUBNORMAL
        } else {
            f32::from_bits((magnitude << Self::MANTISSA_SHIFT) + Self::REBIAS)
        };
        f32::from_bits(value.to_bits() | (u32::from(self.0 & 0x80) << 24))
    }

    #[inline(always)]
    pub(crate) fn from_f32(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            Self::NAN
        } else if magnitude < Self::MIN_NORMAL {
            // The ulp of `base` equals the spacing of this type's subnormals, so the addition rounds.
            let base = Self::MIN_SUBNORMAL / f32::EPSILON;
            (magnitude + base).to_bits() - base.to_bits()
        } else {
            shift_right_round_even(magnitude.to_bits() - Self::REBIAS, Self::MANTISSA_SHIFT)
                .min(Self::OVERFLOW)
        };
        Self((bits | ((value.to_bits() >> 24) & 0x80)) as u8)
    }
}

impl Float16 {
    /// The mantissa bits that an `f32` has and this type lacks.
    const MANTISSA_SHIFT: u32 = 13;
    /// The difference between the two exponent biases, in an `f32`'s exponent field.
    const REBIAS: u32 = (127 - 15) << 23;
    const MIN_NORMAL: f32 = 1.0 / 16384.0;
    const INFINITY: u32 = 0x7c00;

    #[inline(always)]
    pub(crate) fn to_f32(self) -> f32 {
        let magnitude = u32::from(self.0 & 0x7fff);
        let bits = if magnitude >= Self::INFINITY {
            (magnitude << Self::MANTISSA_SHIFT) | f32::INFINITY.to_bits()
        } else if magnitude < 0x400 {
            (magnitude as f32 * (Self::MIN_NORMAL / 1024.0)).to_bits()
        } else {
            (magnitude << Self::MANTISSA_SHIFT) + Self::REBIAS
        };
        f32::from_bits(bits | (u32::from(self.0 & 0x8000) << 16))
    }

    #[inline(always)]
    pub(crate) fn from_f32(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            Self::INFINITY | 0x200
        } else if magnitude < Self::MIN_NORMAL {
            // The ulp of 0.5 equals the spacing of this type's subnormals, so the addition rounds.
            (magnitude + 0.5).to_bits() - 0.5f32.to_bits()
        } else {
            shift_right_round_even(magnitude.to_bits() - Self::REBIAS, Self::MANTISSA_SHIFT)
                .min(Self::INFINITY)
        };
        Self((bits | ((value.to_bits() >> 16) & 0x8000)) as u16)
    }
}

impl BrainFloat16 {
    #[inline(always)]
    pub(crate) fn to_f32(self) -> f32 {
        f32::from_bits(u32::from(self.0) << 16)
    }

    #[inline(always)]
    pub(crate) fn from_f32(value: f32) -> Self {
        Self(if value.is_nan() {
            (value.to_bits() >> 16) as u16 | 0x40
        } else {
            shift_right_round_even(value.to_bits(), 16) as u16
        })
    }
}

/// Returns `bits >> shift`, rounded to the nearest, with ties to even.
#[inline(always)]
fn shift_right_round_even(bits: u32, shift: u32) -> u32 {
    (bits + (1 << (shift - 1)) - 1 + ((bits >> shift) & 1)) >> shift
}

/// Rounds `value` to odd, so that a second rounding to 16 bits or fewer equals a direct rounding of `value`.
#[inline(always)]
pub(crate) fn round_float_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || value.is_nan() {
        return nearest;
    }
    let rounded_up = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(rounded_up)) | 1)
}

/// As [`round_float_to_odd`], for an integer.
#[inline(always)]
pub(crate) fn round_integer_to_odd(magnitude: u128, negative: bool) -> f32 {
    let shift = (u128::BITS - f32::MANTISSA_DIGITS).saturating_sub(magnitude.leading_zeros());
    let inexact = magnitude.trailing_zeros() < shift;
    let mantissa = (magnitude >> shift) as u32 | u32::from(inexact);
    let scale = f32::from_bits((127 + shift) << 23);
    mantissa as f32 * if negative { -scale } else { scale }
}

macro_rules! impl_traits_via_f32 {
    ($($float:ty),+) => {$(
        impl PartialEq for $float {
            #[inline]
            fn eq(&self, other: &Self) -> bool {
                self.to_f32() == other.to_f32()
            }
        }

        impl fmt::Display for $float {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.to_f32().fmt(formatter)
            }
        }
    )+};
}
impl_traits_via_f32!(Float8<3>, Float8<2>, Float16, BrainFloat16);

impl<F: fmt::Display> fmt::Display for Pair<F> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(real, imaginary) = self;
        match (formatter.precision(), formatter.sign_plus()) {
            (Some(digits), true) => write!(formatter, "{real:+.digits$}{imaginary:+.digits$}i"),
            (Some(digits), false) => write!(formatter, "{real:.digits$}{imaginary:+.digits$}i"),
            (None, true) => write!(formatter, "{real:+}{imaginary:+}i"),
            (None, false) => write!(formatter, "{real}{imaginary:+}i"),
        }
    }
}
