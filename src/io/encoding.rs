//! The encoding of elements in a file: their byte order and their required byte length.

use crate::any::{DType, Element, ShapeInfo};
use crate::error::Arg::{List, Name, Number};
use crate::error::{Error, bail};
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::tensor::StridedView;

#[derive(Clone, Copy)]
pub(super) enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    pub(super) const NATIVE: Self = if cfg!(target_endian = "big") {
        Self::Big
    } else {
        Self::Little
    };

    /// Returns true if elements of `dtype` in this byte order need a byte swap on this target.
    pub(super) const fn needs_swap(self, dtype: DType) -> bool {
        self as u8 != Self::NATIVE as u8 && dtype.size() > 1
    }

    /// Converts the elements in `bytes` between this byte order and the native one.
    pub(super) const fn convert(self, dtype: DType, bytes: &mut [u8]) {
        if self.needs_swap(dtype) {
            match dtype.size() / if dtype.is_complex() { 2 } else { 1 } {
                2 => swap_element_bytes::<2>(bytes),
                4 => swap_element_bytes::<4>(bytes),
                _ => swap_element_bytes::<8>(bytes),
            }
        }
    }
}

/// Reverses each group of `WIDTH` bytes. Masks and shifts of whole words vectorize on any target, and take
/// few const evaluation steps.
const fn swap_element_bytes<const WIDTH: usize>(bytes: &mut [u8]) {
    const EVEN_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
    const EVEN_PAIRS: u64 = 0x0000_ffff_0000_ffff;
    let (words, tail) = bytes.as_chunks_mut::<8>();
    let (mut index, len) = (0, words.len());
    while index < len {
        let mut word = u64::from_ne_bytes(words[index]);
        if WIDTH == 8 {
            word = word.swap_bytes();
        } else {
            word = ((word & EVEN_BYTES) << 8) | ((word >> 8) & EVEN_BYTES);
        }
        if WIDTH == 4 {
            word = ((word & EVEN_PAIRS) << 16) | ((word >> 16) & EVEN_PAIRS);
        }
        words[index] = word.to_ne_bytes();
        index += 1;
    }
    if !tail.is_empty() {
        let mut word = [0; 8];
        word.split_at_mut(tail.len()).0.copy_from_slice(tail);
        swap_element_bytes::<WIDTH>(&mut word);
        tail.copy_from_slice(word.split_at(tail.len()).0);
    }
}

/// Returns an error if `found` is less than the byte length of `dims` and `dtype`, which must not overflow.
pub(super) const fn check_not_truncated(
    dtype: DType,
    dims: &[usize],
    found: u64,
) -> Result<(), Error> {
    let expected = count(dims) * dtype.size();
    if found < expected as u64 {
        bail!(
            InvalidData,
            "truncated data: expected {} bytes for {} {}, found {}",
            Number(expected),
            Name(dtype.name()),
            List(dims),
            Number(found as usize)
        );
    }
    Ok(())
}

/// Returns a view of the file contents `data`, without a copy.
pub(super) fn view_in_place<'a, T: Element, S: Shape>(
    info: &ShapeInfo,
    byte_order: ByteOrder,
    data: &'a [u8],
) -> Result<StridedView<'a, T, S>, Error> {
    info.get_typed_shape::<T, S>()?;
    check_not_truncated(info.dtype(), info.dims(), data.len() as u64)?;
    if byte_order.needs_swap(info.dtype()) {
        bail!(
            Unsupported,
            "a view requires data in this machine's byte order, found the opposite byte order; load a copy"
        );
    }
    info.view_bytes(data)
}
