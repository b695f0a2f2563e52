//! The traits that all storage types implement.

use super::heap::HeapBuffer;
use crate::engine::Pointer;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::sealed::Sealed;

/// Converts an element pointer into the reference that a closure receives for one call.
///
/// `Bound` restricts `for<'e>` to the lifetimes that the element outlives.
pub trait IntoReference<'e, Bound = &'e Self> {
    type Item;
    /// # Safety
    /// The element is initialized, and may be borrowed as `Self::Item` for `'e`.
    unsafe fn into_reference(self) -> Self::Item;
}

impl<'e, T> IntoReference<'e> for *const T {
    type Item = &'e T;
    #[inline(always)]
    unsafe fn into_reference(self) -> &'e T {
        // SAFETY: the caller guarantees that the element is initialized and may be shared for `'e`.
        unsafe { &*self }
    }
}

impl<'e, T> IntoReference<'e> for *mut T {
    type Item = &'e mut T;
    #[inline(always)]
    unsafe fn into_reference(self) -> &'e mut T {
        // SAFETY: the caller guarantees that the element is initialized and exclusively borrowed for `'e`.
        unsafe { &mut *self }
    }
}

/// Holds or borrows elements of type `T`: [`Owned`](crate::Owned), [`Borrowed`](crate::Borrowed)
/// or [`BorrowedMut`](crate::BorrowedMut).
pub trait Storage<T>: Sealed<T> + Sized {
    /// The placement of results that are computed from this storage.
    type Placement: Placement;
    /// `Placement` if the storage is owned, and `Auto` for a view. A view as the right operand does not
    /// affect the result's placement, because generic code could not then name the result type.
    #[doc(hidden)]
    type OperandPlacement: Placement;
    /// An owned tensor's order; row-major for a view.
    #[doc(hidden)]
    type ResultOrder<L: Layout>: MemoryOrder;
    /// The pointer type that a loop uses for a tensor passed by value. Only a mutable view allows writes.
    #[doc(hidden)]
    type Pointer: Pointer<Elem = T> + for<'e> IntoReference<'e>;
    #[doc(hidden)]
    const OWNS_HEAP: bool;

    /// Returns a pointer to the element at index zero.
    #[doc(hidden)]
    fn origin(&self) -> *const T;

    /// Returns the heap buffer if `OWNS_HEAP` is set, and `None` otherwise.
    #[doc(hidden)]
    #[inline(always)]
    fn into_heap(self) -> Option<HeapBuffer<T>> {
        None
    }
}

/// Seals [`StorageMut`]. Read-only storage is a [`Storage`] too, so with that seal alone another crate
/// could make it writable for an element type of its own.
pub trait SealedMut {}

/// Storage that can be written to: [`Owned`](crate::Owned) or [`BorrowedMut`](crate::BorrowedMut).
#[diagnostic::on_unimplemented(
    message = "cannot write through a read-only view of `{T}`",
    label = "needs an owned tensor or a mutable view",
    note = "start the chain with `view_mut()`; a broadcast view repeats elements and is never mutable, so copy it with `to_tensor()`"
)]
pub trait StorageMut<T>: Storage<T> + SealedMut {
    #[doc(hidden)]
    fn origin_mut(&mut self) -> *mut T;
}
