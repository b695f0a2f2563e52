//! A list in a borrowed, uninitialized buffer. Plans and tables use it because zeroing a buffer of the
//! maximum length would cost a small call more than its actual work.

use core::mem::MaybeUninit;
use core::slice;

// Invariant: the first `len` entries of `buffer` are initialized.
pub(crate) struct List<'a, T> {
    buffer: &'a mut [MaybeUninit<T>],
    len: usize,
}

impl<'a, T: Copy> List<'a, T> {
    #[inline(always)]
    pub const fn new(buffer: &'a mut [MaybeUninit<T>]) -> Self {
        Self { buffer, len: 0 }
    }

    /// Appends `value`. The caller guarantees enough capacity. Only debug builds assert that, which avoids a
    /// panic path in firmware.
    #[inline(always)]
    pub const fn push(&mut self, value: T) {
        debug_assert!(self.len < self.buffer.len());
        if self.len < self.buffer.len() {
            self.buffer[self.len] = MaybeUninit::new(value);
            self.len += 1;
        }
    }

    /// Appends `count` entries.
    #[inline(always)]
    pub fn extend_with(&mut self, count: usize, mut entry: impl FnMut() -> T) {
        for slot in &mut self.buffer[self.len..][..count] {
            slot.write(entry());
        }
        self.len += count;
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub const fn as_slice(&self) -> &[T] {
        // SAFETY: the first `len` entries are initialized.
        unsafe { slice::from_raw_parts(self.buffer.as_ptr().cast(), self.len) }
    }

    /// Returns the entries and the unused part of `buffer`.
    #[inline(always)]
    pub const fn finish(self) -> (&'a mut [T], &'a mut [MaybeUninit<T>]) {
        // SAFETY: `buffer` has at least `len` entries, and the first `len` are initialized.
        unsafe {
            let (entries, rest) = self.buffer.split_at_mut_unchecked(self.len);
            let entries = slice::from_raw_parts_mut(entries.as_mut_ptr().cast(), self.len);
            (entries, rest)
        }
    }
}
