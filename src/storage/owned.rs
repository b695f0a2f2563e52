//! Storage that owns its elements, inline or on the heap.

use core::fmt;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::ptr;

use super::heap::HeapBuffer;
use super::traits::{SealedMut, Storage, StorageMut};
use crate::error::or_panic;
use crate::marker::{Auto, Flag, Layout, Placement};
use crate::sealed::Sealed;
use crate::shape::checks::{checked_count, count};
use crate::shape::{Shape, StaticShape};

type OnHeapFlag<S, P> = <<P as Placement>::Forced as Flag>::Or<<S as Shape>::Runtime>;
type Buffer<T, S, P> = <OnHeapFlag<S, P> as Flag>::If<HeapBuffer<T>, <S as Shape>::Array<T>>;

/// The storage of a [`Tensor`](crate::Tensor) or a [`HeapTensor`](crate::HeapTensor): nested arrays
/// if the shape is static and the placement [`Auto`], and a heap buffer otherwise.
// Invariant: the field is a `HeapBuffer<T>` if `ON_HEAP`, and otherwise has the layout of
// `[T; INLINE_LEN]`.
#[repr(transparent)]
pub struct Owned<T, S: Shape, P: Placement = Auto>(Buffer<T, S, P>);

// SAFETY: either buffer type owns only its `T`s. The compiler cannot infer that in generic code.
unsafe impl<T: Send, S: Shape, P: Placement> Send for Owned<T, S, P> {}
// SAFETY: either buffer type owns only its `T`s, so sharing the buffer shares only those.
unsafe impl<T: Sync, S: Shape, P: Placement> Sync for Owned<T, S, P> {}
impl<T: Unpin, S: Shape, P: Placement> Unpin for Owned<T, S, P> {}
impl<T: UnwindSafe, S: Shape, P: Placement> UnwindSafe for Owned<T, S, P> {}
impl<T: RefUnwindSafe, S: Shape, P: Placement> RefUnwindSafe for Owned<T, S, P> {}

impl<T, S: Shape, P: Placement> fmt::Debug for Owned<T, S, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Owned").finish_non_exhaustive()
    }
}

impl<T, S: StaticShape> Owned<T, S> {
    #[inline(always)]
    pub(crate) const fn from_array(array: S::Array<T>) -> Self {
        Self(array)
    }

    #[inline(always)]
    pub(crate) const fn as_array(&self) -> &S::Array<T> {
        &self.0
    }

    #[inline(always)]
    pub(crate) fn into_array(self) -> S::Array<T> {
        self.0
    }
}

impl<T, S: Shape, P: Placement> Owned<T, S, P> {
    pub(crate) const ON_HEAP: bool = OnHeapFlag::<S, P>::SET;
    const INLINE_LEN: usize = count(S::KNOWN);

    /// Panics if the element count of a zero-sized inline tensor overflows. bytemuck creates tensors without
    /// a constructor's check, so such a tensor can have any extents, and unsafe code relies on their
    /// validity.
    #[inline(always)]
    pub(crate) fn assert_countable() {
        if const {
            !Self::ON_HEAP
                && size_of::<Self>() == 0
                && checked_count(S::KNOWN, size_of::<T>()).is_err()
        } {
            or_panic(checked_count(S::KNOWN, size_of::<T>()));
        }
    }

    #[inline(always)]
    fn heap(&self) -> Option<&HeapBuffer<T>> {
        if Self::ON_HEAP {
            // SAFETY: with `ON_HEAP`, the field is a `HeapBuffer`.
            Some(unsafe { &*ptr::from_ref(self).cast::<HeapBuffer<T>>() })
        } else {
            None
        }
    }

    /// # Safety
    /// `ON_HEAP` is set.
    #[inline(always)]
    pub(crate) unsafe fn from_heap(buffer: HeapBuffer<T>) -> Self {
        // SAFETY: with `ON_HEAP`, `Self` is a transparent wrapper of `HeapBuffer<T>`.
        unsafe { mem::transmute_copy(&ManuallyDrop::new(buffer)) }
    }

    /// # Safety
    /// `ON_HEAP` is not set, and if `initialize` returns, it has written every element.
    #[inline(always)]
    pub(crate) unsafe fn build_inline(initialize: impl FnOnce(*mut T)) -> Self {
        let mut buffer = MaybeUninit::<Self>::uninit();
        initialize(buffer.as_mut_ptr().cast());
        // SAFETY: nested arrays contain only their elements, and `initialize` has written all of them.
        unsafe { buffer.assume_init() }
    }

    /// Passes a pointer to the first element to `consume`, which may move elements out. Then frees the buffer
    /// without dropping any element.
    ///
    /// Inline storage is not moved after `consume` starts: moving a stale copy of a `Box` or a `&mut` would
    /// reassert unique access to its pointee.
    #[inline(always)]
    pub(crate) fn drain(self, consume: impl FnOnce(*const T)) {
        if const { !Self::ON_HEAP } {
            consume(ManuallyDrop::new(self).origin());
        } else if let Some(mut buffer) = self.into_heap() {
            // SAFETY: no elements need to be initialized for a length of 0.
            unsafe { buffer.set_len(0) };
            consume(buffer.as_ptr());
        }
    }
}

/// Tracks the initialized prefix of a buffer, and drops those elements on a panic.
pub(crate) struct InitGuard<T> {
    start: *mut T,
    len: usize,
}

impl<T> InitGuard<T> {
    #[inline(always)]
    pub(crate) fn new(start: *mut T) -> Self {
        Self { start, len: 0 }
    }

    /// # Safety
    /// The buffer has capacity for one more element.
    #[inline(always)]
    pub(crate) unsafe fn push(&mut self, value: T) {
        // SAFETY: the caller guarantees that index `len` is within the buffer's capacity.
        unsafe { self.start.add(self.len).write(value) };
        self.len += 1;
    }

    /// Disarms the guard, which transfers the elements to the buffer's owner.
    #[inline(always)]
    pub(crate) fn finish(self) {
        mem::forget(self);
    }

    /// Writes `element(0)` to `element(len - 1)`.
    ///
    /// # Safety
    /// `start` is valid for writes of `len` elements.
    #[inline(always)]
    pub(crate) unsafe fn fill(start: *mut T, len: usize, mut element: impl FnMut(usize) -> T) {
        let mut guard = Self::new(start);
        for index in 0..len {
            // SAFETY: `index` is below `len`, and `start` is valid for `len` elements.
            unsafe { guard.push(element(index)) };
        }
        guard.finish();
    }
}

impl<T> Drop for InitGuard<T> {
    fn drop(&mut self) {
        // SAFETY: `push` initialized exactly `len` elements, and the buffer's owner does not own them yet.
        unsafe { ptr::slice_from_raw_parts_mut(self.start, self.len).drop_in_place() }
    }
}

impl<T: Clone, S: Shape, P: Placement> Clone for Owned<T, S, P> {
    #[inline]
    fn clone(&self) -> Self {
        let source = self.origin();
        // SAFETY: each branch builds the kind of buffer that `self` has, with as many elements.
        unsafe {
            match self.heap() {
                Some(buffer) => Self::from_heap(buffer.clone()),
                None => Self::build_inline(|start| {
                    InitGuard::fill(start, Self::INLINE_LEN, |position| {
                        (*source.add(position)).clone()
                    });
                }),
            }
        }
    }
}

impl<T: Copy, S: Shape, P: Placement> Copy for Owned<T, S, P> where Buffer<T, S, P>: Copy {}

impl<T, S: Shape, P: Placement> Sealed<T> for Owned<T, S, P> {}
impl<T, S: Shape, P: Placement> Storage<T> for Owned<T, S, P> {
    type Placement = P;
    type OperandPlacement = P;
    type ResultOrder<L: Layout> = L::Order;
    type Pointer = *const T;
    const OWNS_HEAP: bool = Self::ON_HEAP;

    #[inline(always)]
    fn origin(&self) -> *const T {
        Self::assert_countable();
        self.heap()
            .map_or(ptr::from_ref(self).cast(), HeapBuffer::as_ptr)
    }

    #[inline(always)]
    fn into_heap(self) -> Option<HeapBuffer<T>> {
        if Self::ON_HEAP {
            // SAFETY: with `ON_HEAP`, the field is a `HeapBuffer`. The original is not dropped.
            Some(unsafe { mem::transmute_copy(&ManuallyDrop::new(self)) })
        } else {
            None
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape, P: Placement> SealedMut for Owned<T, S, P> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, P: Placement> StorageMut<T> for Owned<T, S, P> {
    #[inline(always)]
    fn origin_mut(&mut self) -> *mut T {
        Self::assert_countable();
        let buffer = ptr::from_mut(self);
        if Self::ON_HEAP {
            // SAFETY: with `ON_HEAP`, the field is a `HeapBuffer`.
            unsafe { (*buffer.cast::<HeapBuffer<T>>()).as_mut_ptr() }
        } else {
            buffer.cast()
        }
    }
}
