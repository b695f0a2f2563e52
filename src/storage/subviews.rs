//! The iterator over views of one shape at regular offsets.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::base::TensorBase;
use super::borrowed::ViewStorage;
use crate::error::Error;
use crate::layout::steps::{DropAxis, KeepAxis};
use crate::layout::{Mapping, Offsets, Remapped};
use crate::marker::Layout;
use crate::shape::{AxisArg, HasAxis, Shape};

/// Views of shape `S`, one for each index of the shape `Outer`, in row-major order. Name it as
/// [`AxisIter`](crate::iter::AxisIter) or [`Lanes`](crate::iter::Lanes).
// Invariant: at each of `offsets`, `mapping` is a valid view with the access permissions of `data`. If `data`
// is mutable, the views are disjoint.
#[must_use = "iterators do nothing until consumed"]
pub struct SubViews<T, Outer: Shape, S: Shape, L: Layout, D> {
    data: D,
    offsets: Offsets<Outer>,
    mapping: Mapping<S, L>,
    element: PhantomData<fn() -> T>,
}

type LaneShape<S, A> = (<S as HasAxis<A>>::Extent,);
type RemainingShape<S, A> = <S as HasAxis<A>>::Removed;

/// The views at each position on the axis `A` of a tensor with storage `D`.
pub type AxisIter<T, S, L, D, A> = SubViews<
    T,
    LaneShape<S, A>,
    RemainingShape<S, A>,
    Remapped<S, L, DropAxis<A>, RemainingShape<S, A>>,
    D,
>;

/// The one-axis views along the axis `A` of a tensor with storage `D`.
pub type Lanes<T, S, L, D, A> = SubViews<
    T,
    RemainingShape<S, A>,
    LaneShape<S, A>,
    Remapped<S, L, KeepAxis<A>, LaneShape<S, A>>,
    D,
>;

impl<T, S: Shape, L: Layout, D: ViewStorage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    pub(crate) fn make_axis_iter<A: AxisArg>(
        self,
        axis: A,
    ) -> Result<AxisIter<T, S, L, D, A>, Error>
    where
        S: HasAxis<A>,
    {
        let (data, mapping) = self.into_parts();
        let (_, lane_mapping) = mapping.remap::<T, LaneShape<S, A>, _>(&KeepAxis(axis))?;
        let (_, remaining_mapping) =
            mapping.remap::<T, RemainingShape<S, A>, _>(&DropAxis(axis))?;
        // SAFETY: the two mappings partition the view's axes.
        Ok(unsafe { SubViews::new(data, &lane_mapping, remaining_mapping) })
    }

    #[inline(always)]
    pub(crate) fn make_lane_iter<A: AxisArg>(self, axis: A) -> Result<Lanes<T, S, L, D, A>, Error>
    where
        S: HasAxis<A>,
    {
        let (data, mapping) = self.into_parts();
        let (_, remaining_mapping) =
            mapping.remap::<T, RemainingShape<S, A>, _>(&DropAxis(axis))?;
        let (_, lane_mapping) = mapping.remap::<T, LaneShape<S, A>, _>(&KeepAxis(axis))?;
        // SAFETY: the two mappings partition the view's axes.
        Ok(unsafe { SubViews::new(data, &remaining_mapping, lane_mapping) })
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T>> SubViews<T, Outer, S, L, D> {
    /// # Safety
    /// Any offset of `outer` plus any offset of `mapping` is the offset of an element of the view that `data`
    /// came from. If that view is mutable, all such sums are distinct.
    #[inline(always)]
    pub(crate) unsafe fn new(
        data: D,
        outer: &Mapping<Outer, impl Layout>,
        mapping: Mapping<S, L>,
    ) -> Self {
        let mut offsets = Offsets::new(outer);
        if mapping.len() == 0 {
            // The strides of an empty tensor could offset the pointer out of bounds.
            offsets.set_zero_strides();
        }
        Self {
            data,
            offsets,
            mapping,
            element: PhantomData,
        }
    }

    /// Splits the remaining views into the first `count` and the rest.
    ///
    /// # Panics
    /// If fewer than `count` views remain.
    #[track_caller]
    pub fn split_at(self, count: usize) -> (Self, Self) {
        assert!(
            count <= self.len(),
            "cannot split {} views at {count}",
            self.len()
        );
        let (front, back) = self.offsets.split_at(count);
        // SAFETY: the two halves have no offset in common.
        let data = unsafe { D::from_origin(self.data.origin()) };
        let (mapping, element) = (self.mapping, PhantomData);
        (
            Self {
                data,
                offsets: front,
                mapping,
                element,
            },
            Self {
                data: self.data,
                offsets: back,
                mapping,
                element,
            },
        )
    }

    /// # Safety
    /// `offset` has just been taken from `offsets`.
    #[inline(always)]
    unsafe fn view_at(&self, offset: isize) -> TensorBase<T, S, L, D> {
        // SAFETY: `mapping` is a valid view at each of `offsets`, and mutable ones share no element.
        unsafe {
            TensorBase::from_parts(
                D::from_origin(self.data.origin().offset(offset)),
                self.mapping,
            )
        }
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T>> Iterator
    for SubViews<T, Outer, S, L, D>
{
    type Item = TensorBase<T, S, L, D>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // SAFETY: `offset` has just been removed from `offsets`.
        self.offsets
            .next()
            .map(|offset| unsafe { self.view_at(offset) })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.offsets.size_hint()
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<Self::Item> {
        // SAFETY: `offset` has just been removed from `offsets`.
        self.offsets
            .nth(skip_count)
            .map(|offset| unsafe { self.view_at(offset) })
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

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T>> DoubleEndedIterator
    for SubViews<T, Outer, S, L, D>
{
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        // SAFETY: `offset` has just been removed from `offsets`.
        self.offsets
            .next_back()
            .map(|offset| unsafe { self.view_at(offset) })
    }

    #[inline]
    fn nth_back(&mut self, skip_count: usize) -> Option<Self::Item> {
        self.offsets.skip_back(skip_count);
        self.next_back()
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T>> ExactSizeIterator
    for SubViews<T, Outer, S, L, D>
{
}
impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T>> FusedIterator
    for SubViews<T, Outer, S, L, D>
{
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: Copy> Clone for SubViews<T, Outer, S, L, D> {
    fn clone(&self) -> Self {
        Self {
            offsets: self.offsets.clone(),
            ..*self
        }
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D> fmt::Debug for SubViews<T, Outer, S, L, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("SubViews");
        fields
            .field("len", &self.offsets.len())
            .field("dims", &self.mapping.shape().dims())
            .finish_non_exhaustive()
    }
}
