//! [`Cast`] for 8-bit and 16-bit floats, and complex numbers.

use super::Cast;
use super::cast::{Wide, Widen};
use super::formats::{
    BrainFloat16, Float8, Float16, Pair, round_float_to_odd, round_integer_to_odd,
};

/// Returns an `f32` whose rounding to 16 bits or fewer equals that of `value`.
#[inline(always)]
fn round_to_odd(value: Wide) -> f32 {
    match value {
        Wide::F32(real) | Wide::Complex32(real, _) => real,
        Wide::I32(_) | Wide::U32(_) | Wide::F64(_) | Wide::Complex64(..) => {
            round_float_to_odd(f64::from_wide_number(value))
        }
        Wide::U64(_) | Wide::U128(_) => round_integer_to_odd(u128::from_wide_number(value), false),
        Wide::I64(_) | Wide::I128(_) => {
            let integer = i128::from_wide_number(value);
            round_integer_to_odd(integer.unsigned_abs(), integer < 0)
        }
    }
}

macro_rules! impl_cast_for_narrow_floats {
    ($($float:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Cast for $float {}
        impl Widen for $float {
            #[inline(always)]
            fn to_wide_number(self) -> Wide {
                Wide::F32(self.to_f32())
            }

            #[inline(always)]
            fn from_wide_number(value: Wide) -> Self {
                Self::from_f32(round_to_odd(value))
            }
        }
    )+};
}
impl_cast_for_narrow_floats!(Float8<3>, Float8<2>, Float16, BrainFloat16);

macro_rules! impl_cast_for_complex {
    ($($variant:ident: $part:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Cast for Pair<$part> {}
        impl Widen for Pair<$part> {
            #[inline(always)]
            fn to_wide_number(self) -> Wide {
                Wide::$variant(self.0, self.1)
            }

            #[inline(always)]
            fn from_wide_number(value: Wide) -> Self {
                Self(Widen::from_wide_number(value), Widen::from_wide_number(value.imaginary()))
            }
        }
    )+};
}
impl_cast_for_complex!(Complex32: f32, Complex64: f64);

/// Implements `Cast` for another crate's type `$foreign`, through `$format`, which has the same bits.
#[cfg(any(feature = "half", feature = "num-complex"))]
macro_rules! impl_cast_via {
    ($format:ty, $to_format:expr, $from_format:expr, $foreign:ty) => {
        #[diagnostic::do_not_recommend]
        impl Cast for $foreign {}
        impl Widen for $foreign {
            #[inline(always)]
            fn to_wide_number(self) -> Wide {
                let convert: fn(Self) -> $format = $to_format;
                convert(self).to_wide_number()
            }

            #[inline(always)]
            fn from_wide_number(value: Wide) -> Self {
                let convert: fn($format) -> Self = $from_format;
                convert(Widen::from_wide_number(value))
            }
        }
    };
}
#[cfg(feature = "half")]
impl_cast_via! { Float16, |x| Float16(x.to_bits()), |x| Self::from_bits(x.0), half::f16 }
#[cfg(feature = "half")]
impl_cast_via! { BrainFloat16, |x| BrainFloat16(x.to_bits()), |x| Self::from_bits(x.0), half::bf16 }
#[cfg(feature = "num-complex")]
impl_cast_via! { Pair<f32>, |z| Pair(z.re, z.im), |z| Self::new(z.0, z.1), num_complex::Complex32 }
#[cfg(feature = "num-complex")]
impl_cast_via! { Pair<f64>, |z| Pair(z.re, z.im), |z| Self::new(z.0, z.1), num_complex::Complex64 }
