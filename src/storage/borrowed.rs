//! Storage that borrows its elements: one pointer, to the element at index zero.

use core::fmt;
use core::marker::PhantomData;
use core::ptr::NonNull;

use super::traits::{SealedMut, Storage, StorageMut};
use crate::marker::{Auto, Layout, Placement, RowMajor};
use crate::sealed::Sealed;

/// The storage of a [`View`](crate::View). It acts as `&'a T` does.
pub struct Borrowed<'a, T, P = Auto> {
    origin: NonNull<T>,
    borrow: PhantomData<(&'a T, fn() -> P)>,
}

/// The storage of a [`ViewMut`](crate::ViewMut). It acts as `&'a mut T` does.
pub struct BorrowedMut<'a, T, P = Auto> {
    origin: NonNull<T>,
    borrow: PhantomData<(&'a mut T, fn() -> P)>,
}

// SAFETY: `Borrowed` exposes only `&T`.
unsafe impl<T: Sync, P> Send for Borrowed<'_, T, P> {}
// SAFETY: sharing a `Borrowed` shares only `&T`.
unsafe impl<T: Sync, P> Sync for Borrowed<'_, T, P> {}
// SAFETY: `BorrowedMut` has exclusive access to its elements for its lifetime.
unsafe impl<T: Send, P> Send for BorrowedMut<'_, T, P> {}
// SAFETY: `&BorrowedMut` exposes only `&T`.
unsafe impl<T: Sync, P> Sync for BorrowedMut<'_, T, P> {}

impl<T, P> Copy for Borrowed<'_, T, P> {}
impl<T, P> Clone for Borrowed<'_, T, P> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

/// Seals [`ViewStorage`], for the same reason that [`SealedMut`] seals [`StorageMut`].
pub trait SealedView {}

/// The storage of a view: [`Borrowed`] or [`BorrowedMut`].
pub trait ViewStorage<T>: Storage<T> + SealedView {
    /// `&'a T` or `&'a mut T`.
    type Item;
    /// The same borrow, read-only.
    type Shared: ViewStorage<T, Placement = Self::Placement> + Copy;
    /// The same borrow with another placement.
    type WithPlacement<Q: Placement>: ViewStorage<T, Placement = Q, Item = Self::Item>;

    /// # Safety
    /// `origin` is aligned and non-null, and every element that is accessed through the result may be
    /// borrowed as `Self::Item` for the type's lifetime.
    #[doc(hidden)]
    unsafe fn from_origin(origin: *const T) -> Self;

    /// # Safety
    /// `offset` is the offset of an element of the view. For a mutable view, each offset is passed at most
    /// once.
    #[doc(hidden)]
    unsafe fn item(&self, offset: isize) -> Self::Item;
}

macro_rules! view_storage {
    ($name:ident, $pointer:ty, $item:ty, $dereference:ident) => {
        impl<T, P> fmt::Debug for $name<'_, T, P> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter
                    .debug_struct(stringify!($name))
                    .finish_non_exhaustive()
            }
        }

        impl<T, P: Placement> Sealed<T> for $name<'_, T, P> {}
        #[diagnostic::do_not_recommend]
        impl<T, P> SealedView for $name<'_, T, P> {}
        impl<T, P: Placement> Storage<T> for $name<'_, T, P> {
            type Placement = P;
            type OperandPlacement = Auto;
            type ResultOrder<L: Layout> = RowMajor;
            type Pointer = $pointer;
            const OWNS_HEAP: bool = false;

            #[inline(always)]
            fn origin(&self) -> *const T {
                self.origin.as_ptr()
            }
        }

        impl<'a, T, P: Placement> ViewStorage<T> for $name<'a, T, P> {
            type Item = $item;
            type Shared = Borrowed<'a, T, P>;
            type WithPlacement<Q: Placement> = $name<'a, T, Q>;

            #[inline(always)]
            unsafe fn from_origin(origin: *const T) -> Self {
                Self {
                    // SAFETY: the caller's `origin` is not null.
                    origin: unsafe { NonNull::new_unchecked(origin.cast_mut()) },
                    borrow: PhantomData,
                }
            }

            #[inline(always)]
            unsafe fn item(&self, offset: isize) -> $item {
                // SAFETY: the caller guarantees that `offset` is in bounds, and not repeated for a mutable
                // view.
                unsafe { self.origin.offset(offset).$dereference() }
            }
        }
    };
}
view_storage!(Borrowed, *const T, &'a T, as_ref);
view_storage!(BorrowedMut, *mut T, &'a mut T, as_mut);

#[diagnostic::do_not_recommend]
impl<T, P> SealedMut for BorrowedMut<'_, T, P> {}
#[diagnostic::do_not_recommend]
impl<T, P: Placement> StorageMut<T> for BorrowedMut<'_, T, P> {
    #[inline(always)]
    fn origin_mut(&mut self) -> *mut T {
        self.origin.as_ptr()
    }
}
