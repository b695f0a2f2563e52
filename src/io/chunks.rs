//! Splits a tensor into chunks of bounded size that are consecutive in a file.

use super::error::FileError;
use crate::any::ShapeInfo;
use crate::layout::dense::nth_fastest_axis;
use crate::shape::{AxisVec, PerAxis};

/// The maximum chunk size, which bounds the extra memory for a change of order.
const CHUNK_BYTES: usize = 1 << 20;

/// Calls `body` with the first index and the extents of each chunk, in the order of `info`.
pub(super) fn for_each_chunk(
    info: &ShapeInfo,
    mut body: impl FnMut(&[usize], &[usize]) -> Result<(), FileError>,
) -> Result<(), FileError> {
    if info.is_empty() {
        return Ok(());
    }
    let (dims, rank) = (info.dims(), info.rank());
    let axes = (0..rank).map(|depth| nth_fastest_axis(info.order(), rank, depth));

    // A chunk spans whole axes while they fit, then part of one axis, and one index of each remaining axis.
    let mut chunk_dims = AxisVec::<usize>::zeroed(rank);
    let mut capacity = CHUNK_BYTES / info.dtype().size();
    for axis in axes.clone() {
        chunk_dims[axis] = dims[axis].min(capacity);
        capacity /= chunk_dims[axis];
    }

    let (mut start, mut extents) = (AxisVec::<usize>::zeroed(rank), chunk_dims);
    'chunks: loop {
        for axis in 0..rank {
            extents[axis] = chunk_dims[axis].min(dims[axis] - start[axis]);
        }
        body(&start, &extents)?;
        for axis in axes.clone() {
            start[axis] += chunk_dims[axis];
            if start[axis] < dims[axis] {
                continue 'chunks;
            }
            start[axis] = 0;
        }
        return Ok(());
    }
}
