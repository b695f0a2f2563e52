//! Iterates over a mapping in row-major order, in maximal runs of evenly spaced elements.

use super::geometry::advance_offset;
use super::mapping::Mapping;
use super::offsets::Offsets;
use crate::marker::Layout;
use crate::shape::Shape;

/// A cursor into a non-empty mapping.
pub(crate) struct Runs<S: Shape> {
    /// The start offsets of the runs after the current one.
    run_offsets: Offsets<S>,
    run_len: usize,
    /// The offset of the next element.
    pub offset: isize,
    /// The distance between the elements of a run.
    pub step: isize,
    /// The number of elements remaining in the current run.
    pub remaining: usize,
}

impl<S: Shape> Runs<S> {
    #[inline(always)]
    pub(crate) fn new(mapping: &Mapping<S, impl Layout>) -> Self {
        let (mut dims, strides) = (mapping.shape().dims(), mapping.strides());
        let (mut run_len, mut step) = (1usize, 1);
        for (extent, &stride) in dims.as_mut().iter_mut().zip(strides.as_ref()).rev() {
            match *extent {
                1 => continue,
                _ if run_len == 1 => step = stride,
                _ if stride == step.wrapping_mul(run_len as isize) => {}
                _ => break,
            }
            (run_len, *extent) = (run_len * *extent, 1);
        }
        let mut run_offsets = Offsets::from_axes(dims, strides);
        Self {
            offset: run_offsets.next().unwrap_or(0),
            run_offsets,
            run_len,
            step,
            remaining: run_len,
        }
    }

    /// Advances by `count` elements. `count` must be at most `self.remaining`.
    #[inline(always)]
    pub(crate) fn advance(&mut self, count: usize) {
        self.remaining -= count;
        self.offset = advance_offset::<false>(self.offset, count, self.step);
        if self.remaining == 0 {
            (self.remaining, self.offset) = (self.run_len, self.run_offsets.next().unwrap_or(0));
        }
    }
}
