//! NumPy's names for element types.

use super::literal::get_printable_prefix;
use crate::any::DType;
use crate::error::Arg::Name;
use crate::error::{Error, bail};
use crate::io::encoding::ByteOrder;

/// For each `DType`: the code that NumPy writes, then the aliases that NumPy reads as that type on every
/// platform.
const CODES: [(DType, &[&str]); 14] = [
    (DType::Bool, &["b1", "?", "bool"]),
    (DType::U8, &["u1", "B", "uint8"]),
    (DType::U16, &["u2", "H", "uint16"]),
    (DType::U32, &["u4", "I", "uint32"]),
    (DType::U64, &["u8", "Q", "uint64"]),
    (DType::I8, &["i1", "b", "int8"]),
    (DType::I16, &["i2", "h", "int16"]),
    (DType::I32, &["i4", "i", "int32"]),
    (DType::I64, &["i8", "q", "int64"]),
    (DType::F16, &["f2", "e", "float16"]),
    (DType::F32, &["f4", "f", "float32"]),
    (DType::F64, &["f8", "d", "float64"]),
    (DType::ComplexF32, &["c8", "F", "complex64"]),
    (DType::ComplexF64, &["c16", "D", "complex128"]),
];

const fn bytes_equal(alias: &str, code: &[u8]) -> bool {
    let (mut left, mut right) = (alias.as_bytes(), code);
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_rest, right_rest);
    }
    left.is_empty() && right.is_empty()
}

/// Reads a `descr` such as `<f4`.
pub(super) const fn parse(descr: &[u8]) -> Result<(DType, ByteOrder), Error> {
    let (byte_order, code) = match descr {
        [b'<', code @ ..] => (ByteOrder::Little, code),
        [b'>', code @ ..] => (ByteOrder::Big, code),
        [b'|' | b'=', code @ ..] | code => (ByteOrder::NATIVE, code),
    };
    let mut row = 0;
    while row < CODES.len() {
        let (dtype, mut aliases) = CODES[row];
        while let [alias, rest @ ..] = aliases {
            if bytes_equal(alias, code) {
                return Ok((dtype, byte_order));
            }
            aliases = rest;
        }
        row += 1;
    }
    let description = match code {
        [b'O', ..] => "pickled Python objects",
        [b'U' | b'S' | b'a', ..] => "strings",
        [b'M' | b'm', ..] => "dates or durations",
        [b'V', ..] => "raw bytes",
        b"f12" | b"f16" | b"c24" | b"c32" => "long doubles",
        _ => "an unknown type",
    };
    bail!(
        Unsupported,
        "unsupported element type: expected bool or a number, found '{}' ({})",
        Name(get_printable_prefix(descr)),
        Name(description)
    )
}

/// Returns the `descr` of `dtype` in native byte order.
#[cfg(feature = "std")]
pub(super) fn format(dtype: DType) -> Result<std::string::String, Error> {
    let Some((_, aliases)) = CODES.iter().find(|(candidate, _)| *candidate == dtype) else {
        bail!(
            Unsupported,
            "NumPy has no element type {}; cast to f32 first, or save as safetensors",
            Name(dtype.name())
        );
    };
    let byte_order_char = match ByteOrder::NATIVE {
        _ if dtype.size() == 1 => '|',
        ByteOrder::Little => '<',
        ByteOrder::Big => '>',
    };
    Ok(std::format!("{byte_order_char}{}", aliases[0]))
}
