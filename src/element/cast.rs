//! Conversion between number types, with the semantics of `as`.

use crate::simd::Saturate;

/// Converts to and from every other `Cast` type as `as` does: integers wrap, and floats round, or saturate
/// when converted to an integer. A `bool` is 0 or 1, and any nonzero value is `true`.
///
/// With the `half` feature, `f16` and `bf16` round once, to the nearest. With `num-complex`, a cast from a
/// complex number to a real type returns the real part, as in NumPy.
///
/// It is the bound of [`TensorBase::cast`](crate::TensorBase::cast).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number type that `cast` knows",
    note = "convert other element types with `map`"
)]
pub trait Cast: Widen {}

/// Converts through a wide type that represents the value exactly, so that each number type needs two
/// conversions instead of one for each other type. The optimizer eliminates the intermediate value. These
/// methods are visible through `Number`, so their names are long to avoid collisions with a user's methods.
pub trait Widen: Copy {
    fn to_wide_number(self) -> Wide;
    fn from_wide_number(value: Wide) -> Self;
}

#[derive(Clone, Copy)]
pub enum Wide {
    I32(i32),
    U32(u32),
    I64(i64),
    U64(u64),
    I128(i128),
    U128(u128),
    F32(f32),
    F64(f64),
    Complex32(f32, f32),
    Complex64(f64, f64),
}

impl Wide {
    #[inline(always)]
    pub(super) fn imaginary(self) -> Self {
        match self {
            Self::Complex32(_, imaginary) => Self::F32(imaginary),
            Self::Complex64(_, imaginary) => Self::F64(imaginary),
            _ => Self::U32(0),
        }
    }
}

#[inline(always)]
pub(crate) fn cast<T: Cast, U: Cast>(value: T) -> U {
    U::from_wide_number(value.to_wide_number())
}

/// Evaluates `$result` with `$number` bound to whichever number `$wide` holds, or its real part.
macro_rules! with_number {
    ($wide:expr, |$number:ident| $result:expr) => {
        match $wide {
            Wide::I32($number) => $result,
            Wide::U32($number) => $result,
            Wide::I64($number) => $result,
            Wide::U64($number) => $result,
            Wide::I128($number) => $result,
            Wide::U128($number) => $result,
            Wide::F32($number) | Wide::Complex32($number, _) => $result,
            Wide::F64($number) | Wide::Complex64($number, _) => $result,
        }
    };
}

macro_rules! impl_cast {
    ($($variant:ident: $($number:ty $(| $saturate:ident)?),+;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl Cast for $number {}
        impl Widen for $number {
            #[inline(always)]
            fn to_wide_number(self) -> Wide {
                Wide::$variant(self as _)
            }

            #[inline(always)]
            fn from_wide_number(value: Wide) -> Self {
                $(match value {
                    Wide::F32(float) => return float.$saturate(),
                    Wide::F64(float) => return float.$saturate(),
                    _ => {}
                })?
                with_number!(value, |number| number as $number)
            }
        }
    )+)+};
}
impl_cast! {
    I32: i8 | saturate, i16 | saturate, i32 | saturate;
    U32: u8 | saturate, u16 | saturate, u32;
    I64: i64, isize;
    U64: u64, usize;
    I128: i128;
    U128: u128;
    F32: f32;
    F64: f64;
}

#[diagnostic::do_not_recommend]
impl Cast for bool {}
impl Widen for bool {
    #[inline(always)]
    fn to_wide_number(self) -> Wide {
        Wide::U32(self.into())
    }

    #[inline(always)]
    fn from_wide_number(value: Wide) -> Self {
        let is_zero = |part: Wide| with_number!(part, |number| num_traits::Zero::is_zero(&number));
        !(is_zero(value) && is_zero(value.imaginary()))
    }
}
