//! The header parser. It is a `const fn`, so the same code runs at compile time and at run time.

use super::descr;
use super::literal::{Scanner, get_printable_prefix};
use crate::any::{DType, ShapeInfo};
use crate::error::Arg::{Name, Number};
use crate::error::{Error, bail, const_try};
use crate::io::encoding::ByteOrder;
use crate::limits::MAX_RANK;
use crate::marker::Order;
use crate::shape::checks::{check_rank, checked_count};

/// The longest header that is read. NumPy writes about a hundred bytes.
pub const MAX_HEADER_BYTES: usize = 1 << 20;

pub(super) const MAGIC: &[u8; 6] = b"\x93NUMPY";

/// Enough bytes to determine the header length in any version, and fewer than any valid header has.
#[cfg(feature = "std")]
pub(super) const PREAMBLE_BYTES: usize = 12;

/// Returns the offsets of the header text and of the data, given the first `bytes` of a file.
pub(super) const fn parse_preamble(bytes: &[u8]) -> Result<(usize, usize), Error> {
    const_try!(check_magic(bytes));
    let (start, len) = match *bytes {
        [_, _, _, _, _, _, 1, 0, a, b, ..] => (10, u16::from_le_bytes([a, b]) as usize),
        [_, _, _, _, _, _, 2 | 3, 0, a, b, c, d, ..] => {
            (12, u32::from_le_bytes([a, b, c, d]) as usize)
        }
        [_, _, _, _, _, _, major, minor, ..] if !matches!((major, minor), (1..=3, 0)) => bail!(
            Unsupported,
            "unsupported .npy version: expected 1.0, 2.0 or 3.0, found {}.{}",
            Number(major as usize),
            Number(minor as usize)
        ),
        _ => bail!(
            InvalidData,
            "truncated header: the file ends after {} bytes",
            Number(bytes.len())
        ),
    };
    if len > MAX_HEADER_BYTES {
        bail!(
            Unsupported,
            "header too long: expected at most {} bytes, found {}",
            Number(MAX_HEADER_BYTES),
            Number(len)
        );
    }
    Ok((start, start + len))
}

const fn check_magic(bytes: &[u8]) -> Result<(), Error> {
    const ESCAPE_BYTES: usize = 4;
    let mut found = [0; MAGIC.len() * ESCAPE_BYTES];
    let (mut index, mut written, mut is_match) = (0, 0, true);
    while index < MAGIC.len() && index < bytes.len() {
        let byte = bytes[index];
        is_match &= byte == MAGIC[index];
        if byte.is_ascii_graphic() {
            found[written] = byte;
            written += 1;
        } else {
            const HEX: &[u8; 16] = b"0123456789abcdef";
            (found[written], found[written + 1]) = (b'\\', b'x');
            found[written + 2] = HEX[byte as usize / 16];
            found[written + 3] = HEX[byte as usize % 16];
            written += ESCAPE_BYTES;
        }
        index += 1;
    }
    match bytes {
        [] => bail!(InvalidData, "not a .npy file: it is empty"),
        _ if is_match => Ok(()),
        [b'P', b'K', ..] => bail!(
            InvalidData,
            "not a .npy file: expected the magic `\\x93NUMPY`, found that of a zip archive; open it as .npz"
        ),
        _ => bail!(
            InvalidData,
            "not a .npy file: expected the magic `\\x93NUMPY`, found `{}`",
            Name(get_printable_prefix(&found))
        ),
    }
}

/// A header whose rank and size have been checked.
#[derive(Clone, Copy)]
pub(super) struct Header {
    pub(super) dtype: DType,
    pub(super) byte_order: ByteOrder,
    pub(super) order: Order,
    rank: usize,
    extents: [usize; MAX_RANK],
}

impl Header {
    /// Parses the header at the start of `bytes`, and returns it with the remaining bytes.
    pub(super) const fn split(bytes: &[u8]) -> Result<(Self, &[u8]), Error> {
        let (start, end) = const_try!(parse_preamble(bytes));
        let Some((header, data)) = bytes.split_at_checked(end) else {
            bail!(
                InvalidData,
                "truncated header: expected {} bytes, found {}",
                Number(end),
                Number(bytes.len())
            );
        };
        // After a conversion to CRLF, the data would be read one byte early and appear valid.
        if let [.., b'\r'] = header {
            bail!(
                InvalidData,
                "damaged file: its line endings were converted, as for text; copy it as binary"
            );
        }
        Ok((const_try!(Self::parse(header.split_at(start).1)), data))
    }

    const fn parse(text: &[u8]) -> Result<Self, Error> {
        let mut scanner = Scanner(text);
        let (mut element, mut fortran_order, mut rank) = (None, None, None);
        let mut extents = [0; MAX_RANK];
        const_try!(scanner.expect(b'{', "a dictionary"));
        while !scanner.accept(b'}') {
            let key = const_try!(scanner.parse_string());
            const_try!(scanner.expect(b':', "`:`"));
            match key {
                b"descr" if element.is_none() => {
                    element = Some(const_try!(parse_element_type(&mut scanner)))
                }
                b"fortran_order" if fortran_order.is_none() => {
                    fortran_order = Some(const_try!(scanner.parse_bool()));
                }
                b"shape" if rank.is_none() => {
                    rank = Some(const_try!(scanner.parse_extents(&mut extents)))
                }
                _ => bail!(
                    InvalidData,
                    "malformed header: expected the keys 'descr', 'fortran_order' and 'shape' once each, found an extra '{}'",
                    Name(get_printable_prefix(key))
                ),
            }
            if !scanner.accept(b',') {
                const_try!(scanner.expect(b'}', "`,` or `}`"));
                break;
            }
        }
        const_try!(scanner.expect_end());

        let missing = match (element, fortran_order, rank) {
            (None, _, _) => "descr",
            (_, None, _) => "fortran_order",
            (_, _, None) => "shape",
            (Some((dtype, byte_order)), Some(fortran_order), Some(rank)) => {
                const_try!(check_rank(rank));
                const_try!(checked_count(extents.split_at(rank).0, dtype.size()));
                return Ok(Self {
                    dtype,
                    byte_order,
                    order: if fortran_order {
                        Order::ColMajor
                    } else {
                        Order::RowMajor
                    },
                    rank,
                    extents,
                });
            }
        };
        bail!(
            InvalidData,
            "malformed header: the key '{}' is missing",
            Name(missing)
        )
    }

    pub(super) const fn dims(&self) -> &[usize] {
        self.extents.split_at(self.rank).0
    }

    pub(super) fn info(&self) -> ShapeInfo {
        ShapeInfo::dense(self.dtype, self.order, self.dims())
    }
}

const fn parse_element_type(scanner: &mut Scanner<'_>) -> Result<(DType, ByteOrder), Error> {
    let start = scanner.0.trim_ascii_start();
    if let [b'[' | b'(' | b'{', ..] = start {
        bail!(
            Unsupported,
            "unsupported element type: expected bool or a number, found the structured type `{}...`; save each field as an array",
            Name(get_printable_prefix(start))
        );
    }
    descr::parse(const_try!(scanner.parse_string()))
}
