//! Builds and moves large inline tensors with few copies on the stack.
//!
//! An unoptimized build gives a value a new stack slot each time that it is passed, bound or unwrapped, and
//! each `inline(always)` function adds its slots to its caller's frame. A default thread's stack holds eight
//! of the largest tensors, so these functions work through pointers.

use core::mem::{MaybeUninit, needs_drop};
use core::ptr;

use super::base::TensorBase;
use super::heap::HeapBuffer;
use super::into_iter::move_elements;
use super::owned::Owned;
use crate::error::or_panic;
use crate::layout::Mapping;
use crate::marker::{MemoryOrder, Placement};
use crate::shape::checks::count;
use crate::shape::{Shape, StaticShape};
use crate::target::BARE_METAL;

/// Up to this size, the longest chain of copies in the library fits on a default thread's stack.
const MAX_BY_VALUE_BYTES: usize = 16 * 1024;

impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// Whether the tensor is inline and larger than `MAX_BY_VALUE_BYTES`. It is false on bare metal.
    pub(crate) const LARGE: bool =
        !BARE_METAL && !Owned::<T, S, P>::ON_HEAP && size_of::<Self>() > MAX_BY_VALUE_BYTES;

    /// Whether the tensor is large and needs no drop, so that its elements can be moved out through a
    /// pointer. Passing it to `mem::forget` would copy it.
    pub(crate) const MOVES_BY_POINTER: bool = Self::LARGE && !needs_drop::<T>();

    /// # Safety
    /// The tensor is inline, and if `initialize` returns, it has written every element.
    #[inline]
    pub(crate) unsafe fn build_large(initialize: impl FnOnce(*mut T)) -> Self {
        let mut buffer = MaybeUninit::<Self>::uninit();
        initialize(buffer.as_mut_ptr().cast());
        // SAFETY: an inline tensor has the layout of an array of its elements, which are all written.
        unsafe { ptr::read(buffer.as_ptr()) }
    }

    /// Returns a tensor filled with `value`. Panics unless the tensor is inline.
    #[inline]
    pub(crate) fn from_elem_large(value: T) -> Self
    where
        T: Copy,
    {
        assert!(!Owned::<T, S, P>::ON_HEAP);
        // SAFETY: the tensor is inline, so its shape is static, and each of its elements is written.
        unsafe {
            Self::build_large(|start| {
                (0..count(S::KNOWN)).for_each(|index| start.add(index).write(value))
            })
        }
    }

    /// Moves the elements out of `buffer`. Panics unless the tensor is inline and has `buffer.len()`
    /// elements.
    #[inline]
    pub(crate) fn from_full_buffer(mut buffer: HeapBuffer<T>) -> Self {
        assert!(!Owned::<T, S, P>::ON_HEAP && buffer.len() == count(S::KNOWN));
        // SAFETY: an inline tensor has the layout of an array of its elements, and `set_len(0)` keeps
        // `buffer` from dropping them.
        unsafe {
            buffer.set_len(0);
            ptr::read(buffer.as_ptr().cast())
        }
    }

    /// Moves the elements out of `array`, whose memory order is `Q`. Requires `MOVES_BY_POINTER`.
    #[inline]
    pub(crate) fn from_large_array<A: StaticShape, Q: MemoryOrder>(array: A::Array<T>) -> Self {
        assert!(Self::MOVES_BY_POINTER && count(A::KNOWN) == count(S::KNOWN));
        // SAFETY: both buffers have the element count of `S`, and `array` needs no drop.
        unsafe {
            Self::build_large(|start| {
                move_dense_elements::<T, S, O, Q>(start, ptr::from_ref(&array).cast())
            })
        }
    }

    /// The reverse of [`Self::from_large_array`].
    #[inline]
    pub(crate) fn into_large_array<A: StaticShape, Q: MemoryOrder>(self) -> A::Array<T> {
        assert!(Self::MOVES_BY_POINTER && count(A::KNOWN) == count(S::KNOWN));
        let mut array = MaybeUninit::<A::Array<T>>::uninit();
        // SAFETY: both buffers have the element count of `S`, and `self` needs no drop.
        unsafe {
            move_dense_elements::<T, S, Q, O>(array.as_mut_ptr().cast(), self.as_ptr());
            ptr::read(array.as_ptr())
        }
    }
}

/// # Safety
/// As for [`move_elements`], with the dense mappings of the static shape `S`.
#[inline]
unsafe fn move_dense_elements<T, S: Shape, TargetOrder: MemoryOrder, SourceOrder: MemoryOrder>(
    target: *mut T,
    source: *const T,
) {
    let target_mapping = or_panic(Mapping::<S, TargetOrder>::dense::<T>(S::default()));
    let source_mapping = or_panic(Mapping::<S, SourceOrder>::dense::<T>(S::default()));
    // SAFETY: both mappings have the shape `S`, `target` is uninitialized, and the caller does not use
    // `source` again.
    unsafe { move_elements(target, &target_mapping, source, &source_mapping) }
}
