//! Iterates over a mapping's indices one at a time, for loops that guarantee an iteration order.

use super::dense::nth_fastest_axis;
use super::geometry::{advance_offset, index_to_offset};
use super::mapping::Mapping;
use crate::marker::{Layout, Order};
use crate::shape::checks::count;
use crate::shape::{PerAxis, Shape, all_axes};

/// Calls `body` with each index of `shape`, in `order`.
#[inline(always)]
pub(crate) fn for_each_index<S: Shape>(shape: &S, order: Order, mut body: impl FnMut(&S::Dims)) {
    let dims = shape.dims();
    let rank = dims.as_ref().len();
    if !all_axes::<S>(
        rank,
        #[inline(always)]
        |axis| dims[axis] != 0,
    ) {
        return;
    }
    let mut index = S::Dims::zeroed(rank);
    if const { S::RANK.is_some() } {
        // With nested `for` loops the optimizer knows each index's range, and removes bounds checks in
        // `body`.
        macro_rules! nest {
            () => { body(&index) };
            ($level:literal $($faster:literal)*) => {{
                let axis = nth_fastest_axis(order, rank, $level);
                for position in 0..dims[axis] {
                    index[axis] = position;
                    nest!($($faster)*);
                }
            }};
        }
        macro_rules! match_rank {
            () => { nest!() };
            ($slowest:literal $($faster:literal)*) => {
                if const { S::KNOWN.len() == $slowest + 1 } { nest!($slowest $($faster)*) } else { match_rank!($($faster)*) }
            };
        }
        return match_rank!(7 6 5 4 3 2 1 0);
    }
    let fastest = (rank > 0).then(|| nth_fastest_axis(order, rank, 0));
    'runs: loop {
        for position in 0..fastest.map_or(1, |axis| dims[axis]) {
            if let Some(axis) = fastest {
                index[axis] = position;
            }
            body(&index);
        }
        for level in 1..rank {
            let axis = nth_fastest_axis(order, rank, level);
            index[axis] += 1;
            if index[axis] < dims[axis] {
                continue 'runs;
            }
            index[axis] = 0;
        }
        return;
    }
}

/// An iterator that yields the offset of each index exactly once, in row-major order.
#[derive(Clone)]
pub(crate) struct Offsets<S: Shape> {
    dims: S::Dims,
    strides: S::Strides,
    /// The index at `position`. Neither `index` nor its `offset` is updated if `dense` is true.
    index: S::Dims,
    offset: isize,
    position: usize,
    end: usize,
    /// True if each offset equals its `position`.
    dense: bool,
}

impl<S: Shape> Offsets<S> {
    #[inline(always)]
    pub(crate) fn new<L: Layout>(mapping: &Mapping<S, L>) -> Self {
        Self {
            dense: mapping.is_dense(Order::RowMajor),
            ..Self::with_index_tracking(mapping)
        }
    }

    /// Like `new`, but always updates [`Self::index`].
    #[inline(always)]
    pub(crate) fn with_index_tracking<L: Layout>(mapping: &Mapping<S, L>) -> Self {
        Self {
            end: mapping.len(),
            ..Self::from_axes(mapping.shape().dims(), mapping.strides())
        }
    }

    /// Like `with_index_tracking`, for the `dims` and `strides` of a mapping or of a part of one.
    #[inline(always)]
    pub(super) fn from_axes(dims: S::Dims, strides: S::Strides) -> Self {
        Self {
            dims,
            strides,
            index: PerAxis::zeroed(dims.as_ref().len()),
            offset: 0,
            position: 0,
            end: count(dims.as_ref()),
            dense: false,
        }
    }

    /// Sets every stride to 0, so that every offset is 0.
    #[inline(always)]
    pub(crate) fn set_zero_strides(&mut self) {
        self.strides.as_mut().fill(0);
        self.dense = false;
    }

    /// Returns the index of the offset that `next` will return.
    #[inline(always)]
    pub(crate) fn index(&self) -> S::Dims {
        self.index
    }

    /// Splits the iterator into the first `count` remaining offsets and the rest.
    #[inline]
    pub(crate) fn split_at(mut self, count: usize) -> (Self, Self) {
        let mut front = self.clone();
        self.skip_front(count);
        front.end = self.position;
        (front, self)
    }

    /// Skips the first `count` remaining offsets, or all of them if fewer remain.
    #[inline]
    pub(crate) fn skip_front(&mut self, count: usize) {
        self.position += count.min(self.len());
        if !self.dense && self.position < self.end {
            self.index = self.unravel_index(self.position);
            self.offset = index_to_offset::<S>(self.index.as_ref(), self.strides.as_ref());
        }
    }

    /// Skips the last `count` remaining offsets, or all of them if fewer remain.
    #[inline]
    pub(crate) fn skip_back(&mut self, count: usize) {
        self.end -= count.min(self.len());
    }

    /// Returns the index of the offset that `next_back` last returned.
    #[inline]
    pub(crate) fn back_index(&self) -> S::Dims {
        self.unravel_index(self.end)
    }

    #[inline]
    fn unravel_index(&self, mut position: usize) -> S::Dims {
        let mut index = self.dims;
        for entry in index.as_mut().iter_mut().rev() {
            let extent = (*entry).max(1);
            (position, *entry) = (position / extent, position % extent);
        }
        index
    }

    /// Adds `step_count` to the index on the last axis, at most up to its extent, and propagates the carry.
    #[inline(always)]
    fn advance(&mut self, mut step_count: usize) {
        let axes = self
            .index
            .as_mut()
            .iter_mut()
            .zip(self.dims.as_ref())
            .zip(self.strides.as_ref());
        for ((index, &extent), &stride) in axes.rev() {
            *index += step_count;
            self.offset = advance_offset::<false>(self.offset, step_count, stride);
            if *index < extent {
                return;
            }
            *index = 0;
            self.offset = advance_offset::<false>(self.offset, extent, stride.wrapping_neg());
            step_count = 1;
        }
    }
}

impl<S: Shape> Iterator for Offsets<S> {
    type Item = isize;

    #[inline(always)]
    fn next(&mut self) -> Option<isize> {
        if self.position >= self.end {
            return None;
        }
        self.position += 1;
        if self.dense {
            return Some(self.position as isize - 1);
        }
        let offset = self.offset;
        self.advance(1);
        Some(offset)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.end - self.position, Some(self.end - self.position))
    }

    #[inline]
    fn nth(&mut self, skip_count: usize) -> Option<isize> {
        self.skip_front(skip_count);
        self.next()
    }

    /// Iterates over the last axis in a counted loop, which the optimizer can unroll.
    #[inline(always)]
    fn fold<Accumulator, F: FnMut(Accumulator, isize) -> Accumulator>(
        mut self,
        mut accumulator: Accumulator,
        mut body: F,
    ) -> Accumulator {
        let last_axis = self
            .dims
            .as_ref()
            .len()
            .checked_sub(1)
            .filter(|_| !self.dense);
        let Some(last_axis) = last_axis else {
            return (self.position..self.end).fold(accumulator, |accumulator, position| {
                body(accumulator, position as isize)
            });
        };
        while self.position < self.end {
            let run_len =
                (self.dims[last_axis] - self.index[last_axis]).min(self.end - self.position);
            for step in 0..run_len {
                accumulator = body(
                    accumulator,
                    advance_offset::<false>(self.offset, step, self.strides[last_axis]),
                );
            }
            self.position += run_len;
            self.advance(run_len);
        }
        accumulator
    }
}

impl<S: Shape> DoubleEndedIterator for Offsets<S> {
    #[inline]
    fn next_back(&mut self) -> Option<isize> {
        if self.position >= self.end {
            return None;
        }
        self.end -= 1;
        if self.dense {
            return Some(self.end as isize);
        }
        Some(index_to_offset::<S>(
            self.unravel_index(self.end).as_ref(),
            self.strides.as_ref(),
        ))
    }
}

impl<S: Shape> ExactSizeIterator for Offsets<S> {}
