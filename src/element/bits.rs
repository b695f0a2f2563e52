//! Plain-old-data elements, and conversions between their slices and byte slices.

use core::slice;

use super::formats::{BrainFloat16, Float8, Float16, Pair};
use crate::error::Arg::Number;
use crate::error::{Error, bail, const_try};

/// # Safety
/// The type must not be zero-sized, and must have no padding, pointers or interior mutability. Every bit
/// pattern must be a valid value, unless the type is `bool`.
pub unsafe trait Bits: Copy + Send + Sync + 'static {
    const IS_BOOL: bool = false;
}

// SAFETY: a `bool` is one byte, which is 0 or 1.
unsafe impl Bits for bool {
    const IS_BOOL: bool = true;
}

macro_rules! impl_bits {
    ($($number:ty),+) => {$(
        // SAFETY: the type is a primitive number, or an array, `repr(C)` struct or transparent wrapper of one
        // primitive number type.
        unsafe impl Bits for $number {}
    )+};
}
impl_bits!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);
impl_bits!([f32; 2], [f64; 2]);
impl_bits!(Float8<3>, Float8<2>);
impl_bits!(Float16, BrainFloat16, Pair<f32>, Pair<f64>);
#[cfg(feature = "half")]
impl_bits!(half::f16, half::bf16);
#[cfg(feature = "num-complex")]
impl_bits!(num_complex::Complex32, num_complex::Complex64);

#[cfg(feature = "alloc")]
#[inline]
pub(crate) fn bytes_of<T: Bits>(values: &[T]) -> &[u8] {
    // SAFETY: every byte of a `T` is initialized, and cannot change while `values` is borrowed.
    unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) }
}

#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
#[inline]
pub(crate) fn bytes_of_mut<T: Bits>(values: &mut [T]) -> &mut [u8] {
    assert!(
        !T::IS_BOOL,
        "`bytes_of_mut` requires a `T` other than `bool`"
    );
    // SAFETY: every byte of a `T` is initialized, and every bit pattern is a valid `T`.
    unsafe { slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// Reinterprets `bytes` as a slice of `T`, without a copy. A trailing partial element is ignored.
pub(crate) fn try_cast_bytes<T: Bits>(bytes: &[u8]) -> Result<&[T], Error> {
    if bytes.is_empty() {
        return Ok(&[]);
    }
    let start = bytes.as_ptr().cast::<T>();
    if !start.is_aligned() {
        bail!(
            InvalidLayout,
            "a view needs data aligned to {} bytes, but the address is misaligned by {}; align the buffer, or load a copy",
            Number(align_of::<T>()),
            Number(start.addr() % align_of::<T>())
        );
    }
    if T::IS_BOOL {
        const_try!(check_bools(bytes));
    }
    // SAFETY: the pointer is aligned, the length rounds down, and the bytes are values of `T`.
    Ok(unsafe { slice::from_raw_parts(start, bytes.len() / size_of::<T>()) })
}

/// Returns an error if any of `bytes` is greater than 1.
pub(crate) const fn check_bools(bytes: &[u8]) -> Result<(), Error> {
    // Checks 64 bytes per iteration, for speed both at run time and in const evaluation.
    const HIGH_BITS: u128 = u128::from_ne_bytes([0xfe; 16]);
    let (groups, _) = bytes.as_chunks::<64>();
    let (mut group, group_count) = (0, groups.len());
    while group < group_count {
        // SAFETY: the sizes are equal, and every bit pattern is a valid `u128`.
        let [a, b, c, d] = unsafe { core::mem::transmute::<[u8; 64], [u128; 4]>(groups[group]) };
        if (a | b | c | d) & HIGH_BITS != 0 {
            break;
        }
        group += 1;
    }
    let mut index = group * 64;
    while index < bytes.len() {
        if bytes[index] > 1 {
            bail!(
                InvalidData,
                "invalid bool: expected 0 or 1, found {} at element {}",
                Number(bytes[index] as usize),
                Number(index)
            );
        }
        index += 1;
    }
    Ok(())
}
