//! Partitions the destination of a [`Gather`] into rectangular patches that are strided copies of the
//! source.

use super::gather::{Gather, Segment};
use super::geometry::{advance_offset, scale_stride};
use crate::limits::MAX_RANK;

/// A rectangular region of the destination that one strided copy fills. Each pair is
/// `[destination, source]`.
pub(crate) struct Patch {
    rank: usize,
    extents: [usize; MAX_RANK],
    strides: [[isize; MAX_RANK]; 2],
    pub offsets: [isize; 2],
    /// True if the patch is filled with the fill value. The source offset is then unspecified.
    pub is_fill: bool,
}

impl Patch {
    pub(crate) fn extents(&self) -> &[usize] {
        &self.extents[..self.rank]
    }

    pub(crate) fn strides(&self) -> [&[isize]; 2] {
        let source_strides = if self.is_fill {
            &[0; MAX_RANK]
        } else {
            &self.strides[1]
        };
        [&self.strides[0][..self.rank], &source_strides[..self.rank]]
    }

    fn push(&mut self, extent: usize, [destination_stride, source_stride]: [isize; 2]) {
        self.extents[self.rank] = extent;
        (self.strides[0][self.rank], self.strides[1][self.rank]) =
            (destination_stride, source_stride);
        self.rank += 1;
    }
}

/// Calls `visit` with patches that cover each destination index exactly once. The destination must not be
/// empty. `dims` and `strides` are `[destination, source]`.
pub(crate) fn for_each_patch<T>(
    gather: &impl Gather<T>,
    dims: [&[usize]; 2],
    strides: [&[isize]; 2],
    visit: &mut dyn FnMut(&Patch),
) {
    let mut patch = Patch {
        rank: 0,
        extents: [0; MAX_RANK],
        strides: [[0; MAX_RANK]; 2],
        offsets: [0; 2],
        is_fill: false,
    };
    let segment = &|axis, position| gather.segment(axis, position, dims[1][axis], dims[0][axis]);
    PatchSplitter {
        segment,
        dims: dims[0],
        strides,
    }
    .visit_axis(0, &mut patch, visit);
}

struct PatchSplitter<'a> {
    /// Returns the segment for an axis and a destination index.
    segment: &'a dyn Fn(usize, usize) -> Segment,
    dims: &'a [usize],
    strides: [&'a [isize]; 2],
}

impl PatchSplitter<'_> {
    fn visit_axis(&self, axis: usize, patch: &mut Patch, visit: &mut dyn FnMut(&Patch)) {
        let Some(&extent) = self.dims.get(axis) else {
            return visit(patch);
        };
        let (rank, offsets, is_fill) = (patch.rank, patch.offsets, patch.is_fill);
        let (destination_stride, source_stride) = (self.strides[0][axis], self.strides[1][axis]);
        let mut position = 0;
        while position < extent {
            let mut segment = if is_fill {
                Segment::new(None, 0, extent)
            } else {
                (self.segment)(axis, position)
            };
            (patch.rank, patch.is_fill) = (rank, segment.start.is_none());
            patch.offsets = [
                advance_offset::<false>(offsets[0], position, destination_stride),
                advance_offset::<false>(offsets[1], segment.start.unwrap_or(0), source_stride),
            ];
            // The repetitions become an extra axis, if `MAX_RANK` allows one in addition to the remaining
            // axes.
            if segment.repeat_count > 1 && rank + self.dims.len() - axis < MAX_RANK {
                patch.push(
                    segment.repeat_count,
                    [
                        scale_stride::<false>(destination_stride, segment.len as isize),
                        0,
                    ],
                );
            } else {
                segment.repeat_count = 1;
            }
            patch.push(
                segment.len,
                [
                    destination_stride,
                    scale_stride::<false>(source_stride, segment.step),
                ],
            );
            self.visit_axis(axis + 1, patch, visit);
            position += segment.len * segment.repeat_count;
        }
    }
}
