//! Represents a permuted copy of any rank as a batch of matrix transpositions.
//!
//! The loops along which the destination is dense are flattened into one index, and those along which the
//! source is dense into another. Tables of row offsets make the kernels independent of the individual axes'
//! extents.

use core::mem::{self, MaybeUninit};
use core::ops::Range;

use crate::engine::copy::{DST, SRC};
use crate::engine::nest::{Addresses, Bounds, List, Loop, plan};
use crate::limits::MAX_RANK;

/// The loops of a copy, in three groups.
#[derive(Clone, Copy)]
pub(super) struct Matrices<'a> {
    /// Dense in the destination. Their flat index numbers the source's rows.
    pub row_loops: &'a [Loop<2>],
    /// Dense in the source. Their flat index numbers the destination's rows, or the columns.
    pub column_loops: &'a [Loop<2>],
    pub batch: &'a [Loop<2>],
    pub width: usize,
    pub bounds: [Bounds; 2],
}

impl<'a> Matrices<'a> {
    /// Groups `loops`, starting from loops 0 and 1, and extends each operand's dense run while a loop is
    /// contiguous with it.
    ///
    /// The destination's run is extended first if `prefers_dst(dst_run, src_run)` is true, with both sizes in
    /// bytes.
    #[inline]
    pub fn group(
        loops: &'a mut [Loop<2>],
        first: Addresses<2>,
        width: usize,
        prefers_dst: impl Fn(usize, usize) -> bool,
    ) -> Self {
        let bounds = Bounds::from_copy(loops, first, width);
        let (mut row_loop_count, mut column_loop_count) = (1, 1);
        let (mut dst_run, mut src_run) = (loops[0].extent * width, loops[1].extent * width);
        loop {
            let grouped_count = row_loop_count + column_loop_count;
            let find_contiguous_level = |operand: usize, run: usize| {
                (grouped_count..loops.len())
                    .find(|&level| loops[level].strides[operand] == run as isize)
            };
            match (
                find_contiguous_level(DST, dst_run),
                find_contiguous_level(SRC, src_run),
            ) {
                (Some(level), other) if other.is_none() || prefers_dst(dst_run, src_run) => {
                    dst_run *= loops[level].extent;
                    plan::move_loop_inward(loops, level, row_loop_count);
                    row_loop_count += 1;
                }
                (_, Some(level)) => {
                    src_run *= loops[level].extent;
                    plan::move_loop_inward(loops, level, grouped_count);
                    column_loop_count += 1;
                }
                _ => break,
            }
        }
        let (row_loops, rest) = loops.split_at_mut(row_loop_count);
        let (column_loops, batch) = rest.split_at_mut(column_loop_count);
        plan::sort(batch, SRC);
        Self {
            row_loops,
            column_loops,
            batch,
            width,
            bounds,
        }
    }
}

/// Splits `range` into chunks of length `step`, of which the first is shorter by `excess`. A remainder of up
/// to `slack` is merged into the last chunk.
#[inline]
pub(super) fn split_range(
    range: Range<usize>,
    step: usize,
    mut excess: usize,
    slack: usize,
) -> impl Iterator<Item = Range<usize>> {
    let mut next = range.start;
    core::iter::from_fn(move || {
        let start = next;
        next = if range.end - start <= step + slack {
            range.end
        } else {
            start + step - excess
        };
        excess = 0;
        (start < next).then_some(start..next)
    })
}

/// One operand's offsets for a range of a flat index, cached until a different range is requested.
pub(super) struct RowTable<'a> {
    loops: &'a [Loop<2>],
    operand: usize,
    range: Range<usize>,
    offsets: List<'a, isize>,
}

impl<'a> RowTable<'a> {
    #[inline]
    pub fn new(
        loops: &'a [Loop<2>],
        operand: usize,
        scratch: &'a mut [MaybeUninit<isize>],
    ) -> Self {
        Self {
            loops,
            operand,
            range: 0..0,
            offsets: List::new(scratch),
        }
    }

    #[inline]
    pub fn rows(&mut self, range: &Range<usize>) -> &[isize] {
        if self.range != *range {
            self.range = range.clone();
            self.offsets.clear();
            if let [only] = self.loops {
                let stride = only.strides[self.operand];
                self.append(range.len(), range.start as isize * stride, stride);
            } else {
                self.fill_nested();
            }
        }
        self.offsets.as_slice()
    }

    #[inline]
    fn append(&mut self, count: usize, first: isize, stride: isize) {
        let mut offset = first.wrapping_sub(stride);
        self.offsets.extend_with(count, || {
            offset = offset.wrapping_add(stride);
            offset
        });
    }

    /// Fills the table with one counter per loop, since for very short loops divisions would dominate the
    /// cost.
    fn fill_nested(&mut self) {
        let (loops, operand) = (self.loops, self.operand);
        let (mut index, mut offset, mut start) = ([0; MAX_RANK], 0, self.range.start);
        for (axis_loop, step) in loops.iter().zip(&mut index) {
            if start == 0 {
                break;
            }
            (*step, start) = (start % axis_loop.extent, start / axis_loop.extent);
            offset += *step as isize * axis_loop.strides[operand];
        }
        let mut remaining = self.range.len();
        while remaining > 0 {
            let count = remaining.min(loops[0].extent - index[0]);
            self.append(count, offset, loops[0].strides[operand]);
            remaining -= count;
            offset -= mem::take(&mut index[0]) as isize * loops[0].strides[operand];
            for (axis_loop, step) in loops.iter().zip(&mut index).skip(1) {
                if *step + 1 < axis_loop.extent {
                    *step += 1;
                    offset += axis_loop.strides[operand];
                    break;
                }
                offset -= mem::take(step) as isize * axis_loop.strides[operand];
            }
        }
    }
}
