//! A type-erased vector, which stores only the size and alignment of its element type.

use alloc::alloc::{Layout, dealloc};
use alloc::vec::Vec;
use core::mem::ManuallyDrop;
use core::slice;

use crate::element::bits::Bits;

/// A vector that can be read as any type with the layout of its original element type. Requesting another
/// type is a bug in this crate, and panics.
// Invariant: the first three fields are the raw parts of a `Vec<T>`, where `T: Bits` has the layout
// `element_layout`. If `is_bool` is set, every element is 0 or 1.
pub(crate) struct ErasedVec {
    start: *mut u8,
    len: usize,
    capacity: usize,
    element_layout: Layout,
    is_bool: bool,
}

// SAFETY: `ErasedVec` owns its elements, and `Bits` types are `Send`.
unsafe impl Send for ErasedVec {}
// SAFETY: `&self` allows only reads, and `Bits` types are `Sync`.
unsafe impl Sync for ErasedVec {}

impl ErasedVec {
    pub(crate) fn new<T: Bits>(values: Vec<T>) -> Self {
        let mut values = ManuallyDrop::new(values);
        Self {
            start: values.as_mut_ptr().cast(),
            len: values.len(),
            capacity: values.capacity(),
            element_layout: Layout::new::<T>(),
            is_bool: T::IS_BOOL,
        }
    }

    /// Converts a vector of `u8` to a vector of `bool`. Every nonzero byte becomes `true`.
    #[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
    pub(crate) fn into_bools(mut self) -> Self {
        for byte in self.as_mut_slice::<u8>() {
            *byte = u8::from(*byte != 0);
        }
        self.is_bool = true;
        self
    }

    fn as_typed_ptr<T: Bits>(&self) -> *mut T {
        assert!(self.element_layout == Layout::new::<T>() && self.is_bool == T::IS_BOOL);
        self.start.cast()
    }

    pub(crate) fn as_slice<T: Bits>(&self) -> &[T] {
        // SAFETY: `as_typed_ptr` checks that `T` has the elements' layout and valid bit patterns.
        unsafe { slice::from_raw_parts(self.as_typed_ptr(), self.len) }
    }

    pub(crate) fn as_mut_slice<T: Bits>(&mut self) -> &mut [T] {
        // SAFETY: `as_typed_ptr` checks that `T` has the elements' layout and valid bit patterns, so any `T`
        // may be written.
        unsafe { slice::from_raw_parts_mut(self.as_typed_ptr(), self.len) }
    }

    pub(crate) fn into_vec<T: Bits>(self) -> Vec<T> {
        let start = self.as_typed_ptr();
        let parts = ManuallyDrop::new(self);
        // SAFETY: `as_typed_ptr` has checked that `T` has the elements' layout, and the allocation has no
        // other owner.
        unsafe { Vec::from_raw_parts(start, parts.len, parts.capacity) }
    }
}

impl Drop for ErasedVec {
    fn drop(&mut self) {
        if self.capacity > 0 {
            // SAFETY: this is the layout with which the vector allocated.
            unsafe {
                let size = self.capacity * self.element_layout.size();
                let layout = Layout::from_size_align_unchecked(size, self.element_layout.align());
                dealloc(self.start, layout);
            }
        }
    }
}
