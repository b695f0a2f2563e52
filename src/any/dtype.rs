//! The element types that can be identified at run time.

use core::fmt;

use crate::element::Cast;
use crate::element::bits::Bits;
use crate::error::Arg::Name;
use crate::error::{Error, bail};

/// An element type, as a value.
///
/// Every variant exists, and works in an `AnyTensor`, whichever features are on. `half` and
/// `num-complex` only add the Rust types to downcast to. The 8-bit floats have none: `cast` them.
///
/// ```
/// use rankwise::{DType, Element};
///
/// assert_eq!(f32::DTYPE, DType::F32);
/// assert_eq!((DType::F32.size(), DType::F32.name()), (4, "f32"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DType {
    /// `bool`.
    Bool,
    /// `u8`.
    U8,
    /// `u16`.
    U16,
    /// `u32`.
    U32,
    /// `u64`.
    U64,
    /// `i8`.
    I8,
    /// `i16`.
    I16,
    /// `i32`.
    I32,
    /// `i64`.
    I64,
    /// `half::f16`.
    F16,
    /// `half::bf16`.
    BF16,
    /// `f32`.
    F32,
    /// `f64`.
    F64,
    /// `num_complex::Complex<f32>`, which NumPy calls `complex64`.
    ComplexF32,
    /// `num_complex::Complex<f64>`, which NumPy calls `complex128`.
    ComplexF64,
    /// The 8-bit float with 4 exponent and 3 mantissa bits that PyTorch calls `float8_e4m3fn`. Its
    /// largest value is 448. It has no infinity, so a cast that overflows returns NaN.
    F8E4M3,
    /// The 8-bit float with 5 exponent and 2 mantissa bits that PyTorch calls `float8_e5m2`. Its
    /// largest finite value is 57344.
    F8E5M2,
}

impl DType {
    /// Every element type. A later version may list more.
    pub const ALL: &'static [Self] = &[
        Self::Bool,
        Self::U8,
        Self::U16,
        Self::U32,
        Self::U64,
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
        Self::F16,
        Self::BF16,
        Self::F32,
        Self::F64,
        Self::ComplexF32,
        Self::ComplexF64,
        Self::F8E4M3,
        Self::F8E5M2,
    ];

    /// The size of one element in bytes.
    #[must_use]
    pub const fn size(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 | Self::F8E4M3 | Self::F8E5M2 => 1,
            Self::U16 | Self::I16 | Self::F16 | Self::BF16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 | Self::ComplexF32 => 8,
            Self::ComplexF64 => 16,
        }
    }

    /// The display name, which is the name of the Rust type if there is one.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::U8 => "u8",
            Self::U16 => "u16",
            Self::U32 => "u32",
            Self::U64 => "u64",
            Self::I8 => "i8",
            Self::I16 => "i16",
            Self::I32 => "i32",
            Self::I64 => "i64",
            Self::F16 => "f16",
            Self::BF16 => "bf16",
            Self::F32 => "f32",
            Self::F64 => "f64",
            Self::ComplexF32 => "Complex<f32>",
            Self::ComplexF64 => "Complex<f64>",
            Self::F8E4M3 => "f8e4m3",
            Self::F8E5M2 => "f8e5m2",
        }
    }

    /// Whether an element is two floats: the real part, then the imaginary one.
    #[must_use]
    pub const fn is_complex(self) -> bool {
        matches!(self, Self::ComplexF32 | Self::ComplexF64)
    }

    /// Returns a `TypeMismatch` error unless `self` equals `expected`.
    pub(crate) const fn check_equals(self, expected: Self) -> Result<(), Error> {
        if self as u8 != expected as u8 {
            bail!(
                TypeMismatch,
                "expected element type {}, found {}",
                Name(expected.name()),
                Name(self.name())
            );
        }
        Ok(())
    }
}

impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

/// A type that has a [`DType`], and so can be stored in an `AnyTensor` or a file. It is sealed.
///
/// `isize` and `usize` are excluded, because their size depends on the target.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an element type that has a `DType`",
    label = "needs `bool`, an integer of 8 to 64 bits, `f32` or `f64`",
    note = "convert the elements with `cast` or `map`; 16-bit floats need the `half` feature, and complex numbers `num-complex`"
)]
pub trait Element: Bits + Cast + Default + PartialEq + fmt::Debug + fmt::Display {
    /// The type as a value.
    const DTYPE: DType;
}

macro_rules! impl_element {
    ($($element:ty: $dtype:ident),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Element for $element {
            const DTYPE: DType = DType::$dtype;
        }
        static_assertions::const_assert_eq!(size_of::<$element>(), DType::$dtype.size());
    )+};
}
impl_element!(bool: Bool, u8: U8, u16: U16, u32: U32, u64: U64);
impl_element!(i8: I8, i16: I16, i32: I32, i64: I64, f32: F32, f64: F64);
#[cfg(feature = "half")]
impl_element!(half::f16: F16, half::bf16: BF16);
#[cfg(feature = "num-complex")]
impl_element!(num_complex::Complex32: ComplexF32, num_complex::Complex64: ComplexF64);
