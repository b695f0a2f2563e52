//! Moves the elements out of an owned tensor, without cloning them.

use core::fmt;
use core::iter::FusedIterator;
use core::mem::{self, MaybeUninit, needs_drop};
use core::ptr;

use super::base::TensorBase;
use super::owned::Owned;
use super::traits::Storage;
use crate::engine;
use crate::engine::nest::make_domain;
use crate::error::Error;
use crate::layout::{Mapping, Offsets};
use crate::marker::{Auto, MemoryOrder, Placement};
use crate::shape::Shape;

/// An owned tensor with exactly the placement `P`.
pub(super) type OwnedWithPlacement<T, S, O, P> = TensorBase<T, S, O, Owned<T, S, P>>;

impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// Converts the tensor to the memory order `Q`. It keeps its buffer if no element has to move.
    #[inline(always)]
    pub(crate) fn into_memory_order<Q: MemoryOrder>(
        self,
    ) -> Result<OwnedWithPlacement<T, S, Q, P>, Error> {
        let (data, source_mapping) = self.into_parts();
        if source_mapping.is_dense(Q::ORDER) {
            // SAFETY: both mappings map each index to the same offset.
            return Ok(unsafe {
                TensorBase::from_parts(data, Mapping::dense::<T>(*source_mapping.shape())?)
            });
        }
        // SAFETY: each element is moved once to the new buffer, and `drain` drops none of them.
        unsafe {
            TensorBase::build(*source_mapping.shape(), |start, target_mapping| {
                data.drain(|source| move_elements(start, target_mapping, source, &source_mapping));
            })
        }
    }

    /// Reinterprets the buffer with `shape` and the memory order `Q`, without reordering elements.
    #[cfg(feature = "nalgebra")]
    #[inline(always)]
    pub(crate) fn reinterpret<R: Shape, Q: MemoryOrder, Z: Placement>(
        self,
        shape: R,
    ) -> Result<OwnedWithPlacement<T, R, Q, Z>, Error> {
        let mapping = Mapping::dense::<T>(shape)?;
        let (data, _) = self.rebuild_with_shape::<R, Z>(shape)?.into_parts();
        // SAFETY: a dense mapping in either order covers the buffer exactly.
        Ok(unsafe { TensorBase::from_parts(data, mapping) })
    }
}

/// # Safety
/// The mappings have the same shape. `target` is an uninitialized buffer for `target_mapping`. `source` is an
/// initialized buffer for `source_mapping`, whose elements are not used again.
#[inline(always)]
pub(super) unsafe fn move_elements<T, S: Shape>(
    target: *mut T,
    target_mapping: &Mapping<S, impl MemoryOrder>,
    source: *const T,
    source_mapping: &Mapping<S, impl MemoryOrder>,
) {
    let domain = make_domain(target_mapping.shape(), (target_mapping, source_mapping));
    // SAFETY: the shapes are equal, `target` is uninitialized, and the caller does not use `source` again.
    unsafe {
        engine::for_each(&domain, (target, source), |(target, source)| {
            target.write(source.read())
        })
    }
}

/// An owned tensor's elements by value, in row-major order whatever its own order is.
///
/// ```
/// # use rankwise::prelude::*;
/// let words = tensor![["a", "b"], ["c", "d"]].map(|word| word.to_string());
/// assert_eq!(words.to_order(ColMajor).into_iter().collect::<String>(), "abcd");
/// ```
// Invariant: the elements at `offsets` are the ones that have not been moved out of `data`.
#[must_use = "iterators do nothing until consumed"]
pub struct IntoIter<T, S: Shape, P: Placement = Auto> {
    // After an inline element is moved out, the array is no longer a valid value.
    data: MaybeUninit<Owned<T, S, P>>,
    offsets: Offsets<S>,
}

impl<T, S: Shape, O: MemoryOrder, P: Placement> IntoIterator
    for TensorBase<T, S, O, Owned<T, S, P>>
{
    type Item = T;
    type IntoIter = IntoIter<T, S, P>;

    #[inline]
    fn into_iter(self) -> IntoIter<T, S, P> {
        Owned::<T, S, P>::assert_countable();
        if const { Self::MOVES_BY_POINTER } {
            return IntoIter {
                // SAFETY: inline storage starts at its first element, and `self` needs no drop.
                data: unsafe { ptr::read(self.as_ptr().cast()) },
                offsets: Offsets::new(self.mapping()),
            };
        }
        let (data, mapping) = self.into_parts();
        IntoIter {
            data: MaybeUninit::new(data),
            offsets: Offsets::new(&mapping),
        }
    }
}

impl<T, S: Shape, P: Placement> Iterator for IntoIter<T, S, P> {
    type Item = T;

    #[inline]
    fn next(&mut self) -> Option<T> {
        let offset = self.offsets.next()?;
        // SAFETY: `offsets` yields only elements that have not been moved out, each once.
        Some(unsafe { self.origin().offset(offset).read() })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.offsets.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<T> {
        if const { needs_drop::<T>() } {
            (0..skip_count.min(self.len())).for_each(|_| drop(self.next()));
        } else {
            self.offsets.skip_front(skip_count);
        }
        self.next()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn last(mut self) -> Option<T> {
        self.next_back()
    }
}

impl<T, S: Shape, P: Placement> DoubleEndedIterator for IntoIter<T, S, P> {
    #[inline]
    fn next_back(&mut self) -> Option<T> {
        let offset = self.offsets.next_back()?;
        // SAFETY: `offsets` yields only elements that have not been moved out, each once.
        Some(unsafe { self.origin().offset(offset).read() })
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<T> {
        if const { needs_drop::<T>() } {
            (0..skip_count.min(self.len())).for_each(|_| drop(self.next_back()));
        } else {
            self.offsets.skip_back(skip_count);
        }
        self.next_back()
    }
}

impl<T, S: Shape, P: Placement> ExactSizeIterator for IntoIter<T, S, P> {}
impl<T, S: Shape, P: Placement> FusedIterator for IntoIter<T, S, P> {}

impl<T, S: Shape, P: Placement> IntoIter<T, S, P> {
    #[inline]
    fn origin(&self) -> *const T {
        if const { Owned::<T, S, P>::ON_HEAP } {
            // SAFETY: a heap buffer stays valid when its elements move out.
            unsafe { self.data.assume_init_ref() }.origin()
        } else {
            self.data.as_ptr().cast()
        }
    }

    /// # Safety
    /// The function is called a second time only if the first call panics, and `self` is not used afterwards.
    #[inline]
    unsafe fn drop_remaining(&mut self) {
        if const { needs_drop::<T>() } {
            self.for_each(drop);
        }
        // An inline buffer has nothing to free, and reading it would copy moved-out elements.
        if const { Owned::<T, S, P>::ON_HEAP } {
            // SAFETY: the caller does not use `self` again, so the buffer is freed once.
            unsafe { self.data.assume_init_read() }.drain(|_| ());
        }
    }
}

impl<T, S: Shape, P: Placement> Drop for IntoIter<T, S, P> {
    #[inline]
    fn drop(&mut self) {
        /// Drops the remaining elements after an element's destructor has panicked, as `Vec` does.
        struct DropGuard<'a, T, S: Shape, P: Placement>(&'a mut IntoIter<T, S, P>);
        impl<T, S: Shape, P: Placement> Drop for DropGuard<'_, T, S, P> {
            fn drop(&mut self) {
                // SAFETY: the first call has panicked.
                unsafe { self.0.drop_remaining() }
            }
        }
        let guard = DropGuard(self);
        // SAFETY: `self` is being dropped, and `guard` is forgotten if this returns.
        unsafe { guard.0.drop_remaining() };
        mem::forget(guard);
    }
}

impl<T, S: Shape, P: Placement> fmt::Debug for IntoIter<T, S, P> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("IntoIter")
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}
