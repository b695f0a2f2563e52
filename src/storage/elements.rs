//! Iterators over elements.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::base::TensorBase;
use super::borrowed::ViewStorage;
use crate::layout::Offsets;
use crate::marker::Layout;
use crate::shape::Shape;

/// A tensor's elements in row-major order, whatever its layout. Name it as [`Iter`](crate::iter::Iter)
/// or [`IterMut`](crate::iter::IterMut).
// Invariant: `offsets` yields each element offset of the view that `data` came from at most once.
#[must_use = "iterators do nothing until consumed"]
pub struct Elements<T, S: Shape, D> {
    data: D,
    offsets: Offsets<S>,
    element: PhantomData<fn() -> T>,
}

impl<T, S: Shape, D: ViewStorage<T>> Elements<T, S, D> {
    #[inline(always)]
    pub(crate) fn new<L: Layout>(view: TensorBase<T, S, L, D>) -> Self {
        let (data, mapping) = view.into_parts();
        Self {
            data,
            offsets: Offsets::new(&mapping),
            element: PhantomData,
        }
    }
}

impl<T, S: Shape, D: ViewStorage<T>> Iterator for Elements<T, S, D> {
    type Item = D::Item;

    #[inline(always)]
    fn next(&mut self) -> Option<D::Item> {
        self.offsets
            .next()
            // SAFETY: `offsets` yields only in-bounds offsets, each at most once.
            .map(|offset| unsafe { self.data.item(offset) })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.offsets.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<D::Item> {
        self.offsets
            .nth(skip_count)
            // SAFETY: `offsets` yields only in-bounds offsets, each at most once.
            .map(|offset| unsafe { self.data.item(offset) })
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn last(mut self) -> Option<D::Item> {
        self.next_back()
    }

    #[inline(always)]
    fn fold<Accumulator, F: FnMut(Accumulator, D::Item) -> Accumulator>(
        self,
        accumulator: Accumulator,
        mut body: F,
    ) -> Accumulator {
        self.offsets.fold(accumulator, |accumulator, offset| {
            // SAFETY: `offsets` yields only in-bounds offsets, each at most once.
            body(accumulator, unsafe { self.data.item(offset) })
        })
    }
}

impl<T, S: Shape, D: ViewStorage<T>> DoubleEndedIterator for Elements<T, S, D> {
    #[inline]
    fn next_back(&mut self) -> Option<D::Item> {
        self.offsets
            .next_back()
            // SAFETY: `offsets` yields only in-bounds offsets, each at most once.
            .map(|offset| unsafe { self.data.item(offset) })
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.offsets.skip_back(skip_count);
        self.next_back()
    }
}

impl<T, S: Shape, D: ViewStorage<T>> ExactSizeIterator for Elements<T, S, D> {}
impl<T, S: Shape, D: ViewStorage<T>> FusedIterator for Elements<T, S, D> {}

impl<T, S: Shape, D: Copy> Clone for Elements<T, S, D> {
    fn clone(&self) -> Self {
        Self {
            offsets: self.offsets.clone(),
            ..*self
        }
    }
}

impl<T, S: Shape, D> fmt::Debug for Elements<T, S, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Elements")
            .field("len", &self.offsets.len())
            .finish_non_exhaustive()
    }
}

/// A tensor's indices with its elements, in row-major order. Name it as
/// [`IndexedIter`](crate::iter::IndexedIter) or [`IndexedIterMut`](crate::iter::IndexedIterMut).
#[must_use = "iterators do nothing until consumed"]
pub struct IndexedElements<T, S: Shape, D>(Elements<T, S, D>);

impl<T, S: Shape, D: ViewStorage<T>> IndexedElements<T, S, D> {
    #[inline(always)]
    pub(crate) fn new<L: Layout>(view: TensorBase<T, S, L, D>) -> Self {
        let (data, mapping) = view.into_parts();
        Self(Elements {
            data,
            offsets: Offsets::with_index_tracking(&mapping),
            element: PhantomData,
        })
    }
}

impl<T, S: Shape, D: ViewStorage<T>> Iterator for IndexedElements<T, S, D> {
    type Item = (S::Dims, D::Item);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.0.offsets.index(), self.0.next()?))
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.0.offsets.skip_front(skip_count);
        self.next()
    }

    #[inline]
    fn count(self) -> usize {
        self.len()
    }

    #[inline]
    fn last(mut self) -> Option<Self::Item> {
        self.next_back()
    }
}

impl<T, S: Shape, D: ViewStorage<T>> DoubleEndedIterator for IndexedElements<T, S, D> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let element = self.0.next_back()?;
        Some((self.0.offsets.back_index(), element))
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.0.offsets.skip_back(skip_count);
        self.next_back()
    }
}

impl<T, S: Shape, D: ViewStorage<T>> ExactSizeIterator for IndexedElements<T, S, D> {}
impl<T, S: Shape, D: ViewStorage<T>> FusedIterator for IndexedElements<T, S, D> {}

impl<T, S: Shape, D: Copy> Clone for IndexedElements<T, S, D> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T, S: Shape, D> fmt::Debug for IndexedElements<T, S, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("IndexedElements")
            .field(&self.0)
            .finish()
    }
}
