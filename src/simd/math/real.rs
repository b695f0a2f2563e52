//! The float format constants and the helper operations that the elementary functions share.

use core::ops::{BitAnd, BitOr, BitXor, Shl, Shr};

use num_traits::{ConstOne, ConstZero, Float, FloatConst, WrappingAdd, WrappingSub};

use super::constants::{self, Constants};

/// The public bound for `f32` and `f64`. [`Real`] is an associated type instead of a supertrait, so that its
/// short names cannot collide with those of a user's traits.
pub trait Elementary: Copy {
    #[doc(hidden)]
    type ElementaryReal: Real;
    #[doc(hidden)]
    fn to_elementary_real(self) -> Self::ElementaryReal;
    #[doc(hidden)]
    fn from_elementary_real(real: Self::ElementaryReal) -> Self;
}

pub trait Real: Float + FloatConst + ConstZero + ConstOne + 'static {
    type Bits: Copy
        + WrappingAdd
        + WrappingSub
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + BitXor<Output = Self::Bits>
        + Shl<u32, Output = Self::Bits>
        + Shr<u32, Output = Self::Bits>;

    /// The number of fraction bits, which are stored below the exponent bits.
    const FRACTION_BITS: u32;
    /// The index of the sign bit.
    const SIGN_BIT_INDEX: u32;
    /// The exponent bias.
    const BIAS: f64;
    /// Every float of at least this magnitude is an integer.
    const INTEGER_THRESHOLD: f64 = (1u64 << Self::FRACTION_BITS) as f64;
    const CONSTANTS: Constants<Self>;

    fn from_f64(constant: f64) -> Self;
    fn bits(self) -> Self::Bits;
    fn from_bits(bits: Self::Bits) -> Self;

    /// Returns `self`, clamped to at most `limit`. NaN propagates, as it does in `clamp_min`.
    #[inline(always)]
    fn clamp_max(self, limit: Self) -> Self {
        if self > limit { limit } else { self }
    }

    #[inline(always)]
    fn clamp_min(self, limit: Self) -> Self {
        if self < limit { limit } else { self }
    }

    /// Returns the bits of `self`, masked to the sign bit.
    #[inline(always)]
    fn sign_bit(self) -> Self::Bits {
        self.bits() & Self::neg_zero().bits()
    }

    /// Evaluates at `self` the polynomial with `coefficients`, which are in ascending order of degree.
    #[inline(always)]
    fn eval_polynomial(self, coefficients: &[Self]) -> Self {
        let mut power = coefficients.len() - 1;
        let mut sum = coefficients[power];
        while power > 0 {
            power -= 1;
            sum = sum * self + coefficients[power];
        }
        sum
    }
}

macro_rules! impl_real {
    ($($float:ty, $bits:ty, $constants:ident;)+) => {$(
        impl Real for $float {
            type Bits = $bits;

            const FRACTION_BITS: u32 = Self::MANTISSA_DIGITS - 1;
            const SIGN_BIT_INDEX: u32 = <$bits>::BITS - 1;
            const BIAS: f64 = (Self::MAX_EXP - 1) as f64;
            const CONSTANTS: Constants<Self> = constants::$constants;

            #[inline(always)]
            fn from_f64(constant: f64) -> Self {
                constant as _
            }
            #[inline(always)]
            fn bits(self) -> $bits {
                self.to_bits()
            }
            #[inline(always)]
            fn from_bits(bits: $bits) -> Self {
                Self::from_bits(bits)
            }
        }

        impl Elementary for $float {
            type ElementaryReal = Self;

            #[inline(always)]
            fn to_elementary_real(self) -> Self {
                self
            }
            #[inline(always)]
            fn from_elementary_real(real: Self) -> Self {
                real
            }
        }
    )+};
}
impl_real! {
    f32, u32, F32;
    f64, u64, F64;
}

/// The integer nearest to a float whose magnitude is far below [`Real::INTEGER_THRESHOLD`].
#[derive(Clone, Copy)]
pub(super) struct Rounded<T: Real> {
    pub value: T,
    /// Its low bits are those of `value + offset` as an integer.
    pub bits: T::Bits,
}

impl<T: Real> Rounded<T> {
    /// Rounds `x`. Adding a large constant shifts out the fraction, and leaves the integer in the low bits.
    #[inline(always)]
    pub fn new(x: T, offset: f64) -> Self {
        let magic_number = T::from_f64(1.5 * T::INTEGER_THRESHOLD + offset);
        let sum = x + magic_number;
        Self {
            value: sum - magic_number,
            bits: sum.bits(),
        }
    }
}
