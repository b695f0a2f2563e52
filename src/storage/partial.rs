//! A partially initialized inline tensor.

use core::mem::{self, MaybeUninit};

use super::base::TensorBase;
use super::owned::Owned;
use crate::error::or_panic;
use crate::layout::{Mapping, Offsets};
use crate::marker::{MemoryOrder, Placement};
use crate::shape::Shape;

/// An inline tensor that is initialized in place, one element at a time in row-major order.
// Invariant: the first `len` elements in row-major order are written, and no others.
pub(crate) struct PartialTensor<T, S: Shape, O: MemoryOrder, P: Placement> {
    buffer: MaybeUninit<TensorBase<T, S, O, Owned<T, S, P>>>,
    len: usize,
}

impl<T, S: Shape, O: MemoryOrder, P: Placement> PartialTensor<T, S, O, P> {
    pub(crate) fn new() -> Self {
        Self {
            buffer: MaybeUninit::uninit(),
            len: 0,
        }
    }

    fn element_offsets() -> Offsets<S> {
        assert!(!Owned::<T, S, P>::ON_HEAP);
        let mapping = Mapping::<S, O>::dense::<T>(S::default());
        Offsets::new(&or_panic(mapping))
    }

    /// Calls `element` with the row-major index of each uninitialized element, and stops at the first error.
    pub(crate) fn fill<E>(
        &mut self,
        mut element: impl FnMut(usize) -> Result<T, E>,
    ) -> Result<(), E> {
        for offset in Self::element_offsets().skip(self.len) {
            let value = element(self.len)?;
            // SAFETY: an inline tensor has the layout of an array of its elements, and `offset` is in bounds.
            unsafe {
                self.buffer
                    .as_mut_ptr()
                    .cast::<T>()
                    .offset(offset)
                    .write(value)
            };
            self.len += 1;
        }
        Ok(())
    }

    /// Moves the tensor out, or panics if `fill` has not succeeded. Returning `Ok` avoids a copy in the
    /// caller.
    pub(crate) fn take<E>(&mut self) -> Result<TensorBase<T, S, O, Owned<T, S, P>>, E> {
        assert!(mem::take(&mut self.len) == Self::element_offsets().len());
        // SAFETY: every element is initialized, and `len` is now 0, so `drop` does not drop them again.
        Ok(unsafe { self.buffer.as_ptr().read() })
    }
}

impl<T, S: Shape, O: MemoryOrder, P: Placement> Drop for PartialTensor<T, S, O, P> {
    fn drop(&mut self) {
        if mem::needs_drop::<T>() && self.len > 0 {
            for offset in Self::element_offsets().take(self.len) {
                // SAFETY: the first `len` elements in row-major order have been written, and are dropped once.
                unsafe {
                    self.buffer
                        .as_mut_ptr()
                        .cast::<T>()
                        .offset(offset)
                        .drop_in_place()
                };
            }
        }
    }
}
