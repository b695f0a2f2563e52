//! The views along an axis as a parallel iterator.

use core::fmt;

use rayon::iter::plumbing::{Consumer, Producer, ProducerCallback, UnindexedConsumer, bridge};
use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use crate::marker::Layout;
use crate::shape::Shape;
use crate::storage::{SubViews, TensorBase, ViewStorage};

/// The result of `into_par_iter` on [`axis_iter`](TensorBase::axis_iter),
/// [`lanes`](TensorBase::lanes) and their mutable forms.
///
/// It has no threshold, since one view can be any amount of work; rayon's `with_min_len` sets one.
///
/// ```
/// use rankwise::prelude::*;
/// use rayon::prelude::*;
///
/// let mut a = tensor![[3, 1, 2], [9, 8, 7]];
/// a.axis_iter_mut(Axis::<0>).into_par_iter().for_each(|mut row| row.as_mut_slice().sort());
/// assert_eq!(a, tensor![[1, 2, 3], [7, 8, 9]]);
/// ```
#[doc(
    alias = "par_axis_iter",
    alias = "par_axis_iter_mut",
    alias = "par_lanes"
)]
#[must_use = "iterators do nothing until consumed"]
pub struct ParSubViews<T, Outer: Shape, S: Shape, L: Layout, D>(SubViews<T, Outer, S, L, D>);

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T> + Send> IntoParallelIterator
    for SubViews<T, Outer, S, L, D>
{
    type Item = TensorBase<T, S, L, D>;
    type Iter = ParSubViews<T, Outer, S, L, D>;

    fn into_par_iter(self) -> Self::Iter {
        ParSubViews(self)
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T> + Send> ParallelIterator
    for ParSubViews<T, Outer, S, L, D>
{
    type Item = TensorBase<T, S, L, D>;

    fn drive_unindexed<C: UnindexedConsumer<Self::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn opt_len(&self) -> Option<usize> {
        Some(self.0.len())
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T> + Send> IndexedParallelIterator
    for ParSubViews<T, Outer, S, L, D>
{
    fn len(&self) -> usize {
        self.0.len()
    }

    fn drive<C: Consumer<Self::Item>>(self, consumer: C) -> C::Result {
        bridge(self, consumer)
    }

    fn with_producer<Callback: ProducerCallback<Self::Item>>(
        self,
        callback: Callback,
    ) -> Callback::Output {
        callback.callback(SubViewProducer(self.0))
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D: Copy> Clone for ParSubViews<T, Outer, S, L, D> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T, Outer: Shape, S: Shape, L: Layout, D> fmt::Debug for ParSubViews<T, Outer, S, L, D> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("ParSubViews").field(&self.0).finish()
    }
}

/// Keeps rayon's plumbing out of the public API.
struct SubViewProducer<T, Outer: Shape, S: Shape, L: Layout, D>(SubViews<T, Outer, S, L, D>);

impl<T, Outer: Shape, S: Shape, L: Layout, D: ViewStorage<T> + Send> Producer
    for SubViewProducer<T, Outer, S, L, D>
{
    type Item = TensorBase<T, S, L, D>;
    type IntoIter = SubViews<T, Outer, S, L, D>;

    fn into_iter(self) -> Self::IntoIter {
        self.0
    }

    fn split_at(self, count: usize) -> (Self, Self) {
        let (front, back) = self.0.split_at(count);
        (Self(front), Self(back))
    }
}
