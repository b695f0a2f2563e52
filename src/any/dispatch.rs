//! Macros that dispatch from a [`DType`](super::DType) to a type parameter.

/// Evaluates `$body` with `$name` as the type that `$dtype` maps to in the list.
macro_rules! with_alias {
    ($dtype:expr, $name:ident, $body:expr, $($($variant:ident)|+ => $type:ty),+) => {
        match $dtype {$(
            $($crate::any::DType::$variant)|+ => {
                type $name = $type;
                $body
            }
        )+}
    };
}
pub(crate) use with_alias;

/// Dispatches code that only moves elements: `$raw` is one type for each size and alignment. `bool` has a
/// separate type, so that no byte other than 0 or 1 can be written to it.
macro_rules! with_raw_type {
    ($dtype:expr, |$raw:ident| $body:expr) => {
        $crate::any::dispatch::with_alias!($dtype, $raw, $body,
            Bool => bool,
            U8 | I8 | F8E4M3 | F8E5M2 => u8,
            U16 | I16 | F16 | BF16 => u16,
            U32 | I32 | F32 => u32,
            U64 | I64 | F64 => u64,
            ComplexF32 => [f32; 2],
            ComplexF64 => [f64; 2]
        )
    };
}
pub(crate) use with_raw_type;

/// Dispatches code that reads element values: `$number` is a distinct type for each `DType`.
macro_rules! with_number {
    ($dtype:expr, |$number:ident| $body:expr) => {
        $crate::any::dispatch::with_alias!($dtype, $number, $body,
            Bool => bool,
            U8 => u8, U16 => u16, U32 => u32, U64 => u64,
            I8 => i8, I16 => i16, I32 => i32, I64 => i64,
            F8E4M3 => $crate::element::formats::Float8<3>,
            F8E5M2 => $crate::element::formats::Float8<2>,
            F16 => $crate::element::formats::Float16,
            BF16 => $crate::element::formats::BrainFloat16,
            F32 => f32, F64 => f64,
            ComplexF32 => $crate::element::formats::Pair<f32>,
            ComplexF64 => $crate::element::formats::Pair<f64>
        )
    };
}
pub(crate) use with_number;
