//! Views of ranges of one axis, which share no element if they are mutable.

use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::ops::Range;
use core::{array, fmt, slice};

use super::base::TensorBase;
use super::borrowed::ViewStorage;
use crate::error::Error;
use crate::layout::split::{Narrowed, NarrowedLayout, SplitBy, check_sizes};
use crate::marker::Layout;
use crate::shape::{AxisArg, Const, Dim, Dyn, ExtentArg, HasAxis, Shape, SplitAt, SplitEvenly};

/// A view of a range of the axis `A` with the extent `E`.
pub type Piece<T, S, L, D, A, E> = TensorBase<T, Narrowed<S, A, E>, NarrowedLayout<S, L, A, E>, D>;

/// How many parts to split into: `Const::<N>` for an array of them, or a `usize` for an iterator.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a number of parts",
    label = "write `Const::<3>`, or a `usize` for a number chosen at run time"
)]
pub trait PartCount: ExtentArg {
    /// The items of `I` as an array, or `I` itself.
    type Collected<I: Iterator>;

    /// # Safety
    /// `parts` yields exactly the number of items that `Self` specifies.
    #[doc(hidden)]
    unsafe fn collect_parts<I: Iterator>(parts: I) -> Self::Collected<I>;
}

#[diagnostic::do_not_recommend]
impl<const N: usize> PartCount for Const<N> {
    type Collected<I: Iterator> = [I::Item; N];

    #[inline(always)]
    unsafe fn collect_parts<I: Iterator>(mut parts: I) -> [I::Item; N] {
        // SAFETY: the caller guarantees that `parts` has `N` items.
        array::from_fn(|_| unsafe { parts.next().unwrap_unchecked() })
    }
}

#[diagnostic::do_not_recommend]
impl PartCount for usize {
    type Collected<I: Iterator> = I;

    #[inline(always)]
    unsafe fn collect_parts<I: Iterator>(parts: I) -> I {
        parts
    }
}

/// Returns an error from the enclosing function if the split is invalid, unless it is proven valid at compile
/// time.
macro_rules! check_split {
    ($split_by:expr, $view:ident, $axis:ident, $number:ident) => {
        if const { !$split_by.is_statically_valid::<S, A, N>() } {
            $split_by.check_arguments($view.mapping().shape(), $axis, $number)?;
        }
    };
}

type TwoRanges<T, S, L, D, A, N> = (
    Piece<T, S, L, D, A, <N as ExtentArg>::Extent>,
    Piece<T, S, L, D, A, <S as SplitAt<A, <N as ExtentArg>::Extent>>::Rest>,
);
type EqualRanges<T, S, L, D, A, N> = <N as PartCount>::Collected<
    Pieces<T, S, L, D, A, <S as SplitEvenly<A, <N as ExtentArg>::Extent>>::Part>,
>;
type RangesAndRest<T, S, L, D, A, N> = (
    Pieces<T, S, L, D, A, <N as ExtentArg>::Extent>,
    Piece<T, S, L, D, A, Dyn>,
);
type SpacedRanges<T, S, L, D, A, N> =
    Pieces<T, S, L, <D as ViewStorage<T>>::Shared, A, <N as ExtentArg>::Extent>;

impl<T, S: Shape, L: Layout, D: ViewStorage<T>> TensorBase<T, S, L, D> {
    /// # Safety
    /// `start..start + len` is in bounds for `axis`, and `len` is a valid value of `E`. If the view is
    /// mutable, the range is accessed only through the result from now on.
    #[inline(always)]
    unsafe fn view_range<A: AxisArg, E: Dim>(
        &self,
        axis: A,
        start: usize,
        len: usize,
    ) -> Piece<T, S, L, D, A, E>
    where
        S: HasAxis<A>,
    {
        let mapping = self.mapping().narrow_axis::<A, E>(axis, len);
        let (_, stride) = self
            .mapping()
            .extent_and_stride(axis.position_in(self.mapping().shape()));
        // An empty view keeps its pointer, because an offset could move it out of the buffer.
        let start = if mapping.len() == 0 { 0 } else { start };
        // SAFETY: the caller guarantees that the range is in bounds, so `start` is a valid index of `axis`,
        // or is 0 for an empty view.
        unsafe {
            let origin = self.as_ptr().offset(stride.wrapping_mul(start as isize));
            TensorBase::from_parts(D::from_origin(origin), mapping)
        }
    }

    /// Returns the extent of `axis`, which the caller has validated.
    #[inline(always)]
    fn axis_len(&self, axis: impl AxisArg) -> usize {
        self.mapping()
            .extent_and_stride(axis.position_in(self.mapping().shape()))
            .0
    }

    #[inline(always)]
    pub(crate) fn split_in_two<A: AxisArg, N: ExtentArg>(
        self,
        axis: A,
        position: N,
    ) -> Result<TwoRanges<T, S, L, D, A, N>, Error>
    where
        S: SplitAt<A, N::Extent>,
    {
        check_split!(SplitBy::Position, self, axis, position);
        let first = position.to_size();
        let rest = self.axis_len(axis) - first;
        // SAFETY: the two ranges partition `axis`, and `self` is consumed.
        Ok(unsafe {
            (
                self.view_range(axis, 0, first),
                self.view_range(axis, first, rest),
            )
        })
    }

    #[inline(always)]
    pub(crate) fn split_equal_parts<A: AxisArg, N: PartCount>(
        self,
        axis: A,
        count: N,
    ) -> Result<EqualRanges<T, S, L, D, A, N>, Error>
    where
        S: SplitEvenly<A, N::Extent>,
    {
        check_split!(SplitBy::Parts, self, axis, count);
        let size = self.axis_len(axis) / count.to_size().max(1);
        // SAFETY: `count` ranges of length `size` partition `axis`.
        Ok(unsafe { N::collect_parts(Pieces::new(self, axis, size, size, count.to_size())) })
    }

    #[inline(always)]
    pub(crate) fn split_chunks<A: AxisArg, N: ExtentArg>(
        self,
        axis: A,
        size: N,
    ) -> Result<Pieces<T, S, L, D, A, Dyn>, Error> {
        check_split!(SplitBy::Size, self, axis, size);
        let size = size.to_size().max(1);
        let count = self.axis_len(axis).div_ceil(size);
        // SAFETY: each chunk starts within `axis`, and `Dyn` allows a shorter last chunk.
        Ok(unsafe { Pieces::new(self, axis, size, size, count) })
    }

    #[inline(always)]
    pub(crate) fn split_chunks_exact<A: AxisArg, N: ExtentArg>(
        self,
        axis: A,
        size: N,
    ) -> Result<RangesAndRest<T, S, L, D, A, N>, Error>
    where
        S: HasAxis<A>,
    {
        check_split!(SplitBy::Size, self, axis, size);
        let (extent, size) = (self.axis_len(axis), size.to_size().max(1));
        let (count, rest) = (extent / size, extent % size);
        // SAFETY: every chunk has length `size`, and the last one ends where `remainder` starts.
        unsafe {
            let remainder = self.view_range(axis, extent - rest, rest);
            Ok((Pieces::new(self, axis, size, size, count), remainder))
        }
    }

    #[inline(always)]
    pub(crate) fn split_windows<A: AxisArg, N: ExtentArg>(
        self,
        axis: A,
        size: N,
    ) -> Result<SpacedRanges<T, S, L, D, A, N>, Error> {
        check_split!(SplitBy::Size, self, axis, size);
        let count = (self.axis_len(axis) + 1).saturating_sub(size.to_size());
        // SAFETY: every window is in bounds and read-only.
        Ok(unsafe { Pieces::new(self.into_read_only(), axis, size.to_size(), 1, count) })
    }

    #[inline]
    pub(crate) fn split_sections<A: AxisArg>(
        self,
        axis: A,
        sizes: &[usize],
    ) -> Result<Sections<'_, T, S, L, D, A>, Error> {
        let shape = self.mapping().shape();
        shape.with_dims(|dims| check_sizes(dims, axis.position_in(shape), sizes))?;
        Ok(Sections {
            remaining: 0..self.axis_len(axis),
            parent: self,
            axis,
            sizes: sizes.iter(),
        })
    }
}

/// Views of evenly spaced ranges of the axis `A`, each with the extent `E` on it: the equal parts,
/// chunks or windows that [`Split`](crate::Split) makes.
// Invariant: the safety contract of `new` holds for each index in `remaining`.
#[must_use = "iterators do nothing until consumed"]
pub struct Pieces<T, S: Shape, L: Layout, D, A, E> {
    parent: TensorBase<T, S, L, D>,
    axis: A,
    size: usize,
    step: usize,
    remaining: Range<usize>,
    extent: PhantomData<E>,
}

impl<T, S: Shape, L: Layout, D: ViewStorage<T>, A: AxisArg, E: Dim> Pieces<T, S, L, D, A, E> {
    /// # Safety
    /// Each of the `count` ranges starts within `axis` or at its end. After clamping to that end, its length
    /// is a valid value of `E`. If the view is mutable, the ranges are disjoint and are accessed only through
    /// the result.
    #[inline(always)]
    unsafe fn new(
        parent: TensorBase<T, S, L, D>,
        axis: A,
        size: usize,
        step: usize,
        count: usize,
    ) -> Self {
        Self {
            parent,
            axis,
            size,
            step,
            remaining: 0..count,
            extent: PhantomData,
        }
    }

    /// Returns the view for the index that `advance` removes from `remaining`.
    #[inline(always)]
    fn next_with(
        &mut self,
        advance: impl FnOnce(&mut Range<usize>) -> Option<usize>,
    ) -> Option<Piece<T, S, L, D, A, E>>
    where
        S: HasAxis<A>,
    {
        let start = advance(&mut self.remaining)? * self.step;
        let len = self.size.min(self.parent.axis_len(self.axis) - start);
        // SAFETY: each index in `remaining` identifies a range within the axis, and is removed once.
        Some(unsafe { self.parent.view_range(self.axis, start, len) })
    }
}

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg, E: Dim> Iterator
    for Pieces<T, S, L, D, A, E>
{
    type Item = Piece<T, S, L, D, A, E>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        self.next_with(Range::next)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.remaining.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.next_with(|remaining| remaining.nth(skip_count))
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

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg, E: Dim> DoubleEndedIterator
    for Pieces<T, S, L, D, A, E>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.next_with(Range::next_back)
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.next_with(|remaining| remaining.nth_back(skip_count))
    }
}

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg, E: Dim> ExactSizeIterator
    for Pieces<T, S, L, D, A, E>
{
}
impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg, E: Dim> FusedIterator
    for Pieces<T, S, L, D, A, E>
{
}

impl<T, S: Shape, L: Layout, D: Copy, A: Copy, E> Clone for Pieces<T, S, L, D, A, E> {
    fn clone(&self) -> Self {
        Self {
            remaining: self.remaining.clone(),
            ..*self
        }
    }
}

impl<T, S: Shape, L: Layout, D, A, E> fmt::Debug for Pieces<T, S, L, D, A, E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Pieces");
        fields.field("len", &self.remaining.len());
        fields.field("size", &self.size).finish_non_exhaustive()
    }
}

/// Views of ranges of the axis `A` with given sizes, made by [`split_sizes`](crate::Split::split_sizes).
// Invariant: `sizes` sum to the length of `remaining`, the range of the axis that has not been yielded.
#[must_use = "iterators do nothing until consumed"]
pub struct Sections<'sizes, T, S: Shape, L: Layout, D, A> {
    parent: TensorBase<T, S, L, D>,
    axis: A,
    sizes: slice::Iter<'sizes, usize>,
    remaining: Range<usize>,
}

impl<'sizes, T, S: Shape, L: Layout, D, A> Sections<'sizes, T, S, L, D, A> {
    /// Returns the axis index at which the next `count` views end, and the sizes before and after that index.
    /// It sums the shorter of the two lists.
    #[inline]
    fn find_boundary(&self, count: usize) -> (usize, &'sizes [usize], &'sizes [usize]) {
        let (before, after) = self.sizes.as_slice().split_at(count);
        let position = if before.len() <= after.len() {
            self.remaining.start + before.iter().sum::<usize>()
        } else {
            self.remaining.end - after.iter().sum::<usize>()
        };
        (position, before, after)
    }
}

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg> Iterator
    for Sections<'_, T, S, L, D, A>
{
    type Item = Piece<T, S, L, D, A, Dyn>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (start, size) = (self.remaining.start, *self.sizes.next()?);
        self.remaining.start += size;
        // SAFETY: `sizes` sum to the length of `remaining`, so this range is in bounds and is yielded once.
        Some(unsafe { self.parent.view_range(self.axis, start, size) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.sizes.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<Self::Item> {
        let (position, _, after) = self.find_boundary(skip_count.min(self.len()));
        (self.remaining.start, self.sizes) = (position, after.iter());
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

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg> DoubleEndedIterator
    for Sections<'_, T, S, L, D, A>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        let size = *self.sizes.next_back()?;
        self.remaining.end -= size;
        // SAFETY: `sizes` sum to the length of `remaining`, so this range is in bounds and is yielded once.
        Some(unsafe { self.parent.view_range(self.axis, self.remaining.end, size) })
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<Self::Item> {
        let (position, before, _) = self.find_boundary(self.len().saturating_sub(skip_count));
        (self.remaining.end, self.sizes) = (position, before.iter());
        self.next_back()
    }
}

impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg> ExactSizeIterator
    for Sections<'_, T, S, L, D, A>
{
}
impl<T, S: HasAxis<A>, L: Layout, D: ViewStorage<T>, A: AxisArg> FusedIterator
    for Sections<'_, T, S, L, D, A>
{
}

impl<T, S: Shape, L: Layout, D: Copy, A: Copy> Clone for Sections<'_, T, S, L, D, A> {
    fn clone(&self) -> Self {
        Self {
            sizes: self.sizes.clone(),
            remaining: self.remaining.clone(),
            ..*self
        }
    }
}

impl<T, S: Shape, L: Layout, D, A> fmt::Debug for Sections<'_, T, S, L, D, A> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Sections");
        fields.field("sizes", &self.sizes.as_slice());
        fields.finish_non_exhaustive()
    }
}
