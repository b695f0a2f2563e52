//! Reads a file into uninitialized memory, for which `std::io::Read` has no stable API. For a file in the
//! page cache, zeroing the memory first adds up to 50% to the time: see docs/files.md.

use std::fs::File;
use std::vec::Vec;

use crate::element::bits::Bits;

/// Appends `count` elements to `values`. At most the first `byte_len` bytes are read from `file`, and the
/// rest are zero. Returns the number of bytes read. A failure returns 0, and a later `Read::read` reports the
/// error.
pub(crate) fn extend_from_file<T: Bits>(
    values: &mut Vec<T>,
    count: usize,
    file: &File,
    byte_len: usize,
) -> usize {
    assert!(
        !T::IS_BOOL,
        "`T` must be valid for every bit pattern, found `bool`"
    );
    let spare_capacity = &mut values.spare_capacity_mut()[..count];
    let (capacity_bytes, start) = (
        size_of_val(spare_capacity),
        spare_capacity.as_mut_ptr().cast::<u8>(),
    );
    // SAFETY: `capacity_bytes` bytes from `start` are writable. Each is then either read into or zeroed, and
    // every bit pattern is a valid `T`.
    unsafe {
        let filled = read_once(file, start, byte_len.min(capacity_bytes));
        start.add(filled).write_bytes(0, capacity_bytes - filled);
        values.set_len(values.len() + count);
        filled
    }
}

/// # Safety
/// `len` bytes from `start` are writable.
#[cfg(unix)]
unsafe fn read_once(file: &File, start: *mut u8, len: usize) -> usize {
    use core::ffi::{c_int, c_void};
    use std::os::fd::AsRawFd;

    unsafe extern "C" {
        fn read(descriptor: c_int, buffer: *mut c_void, len: usize) -> isize;
    }
    // SAFETY: the descriptor is open, and POSIX's `read` writes at most `len` bytes and reads none.
    usize::try_from(unsafe { read(file.as_raw_fd(), start.cast(), len) }).unwrap_or(0)
}

/// # Safety
/// No requirements: this version reads nothing, so the caller falls back to `Read::read`.
#[cfg(not(unix))]
unsafe fn read_once(_: &File, _: *mut u8, _: usize) -> usize {
    0
}
