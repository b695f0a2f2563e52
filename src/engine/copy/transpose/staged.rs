//! Transposes narrow elements whose source rows map to the same few L1 cache sets.
//!
//! A register tile reads part of a cache line from each of many rows, and those lines are evicted before the
//! next tile reads the rest. So whole lines are first copied to a stack buffer.

use core::array;

use super::matrices::split_range;
use super::patch::{Patch, Stores};
use super::tiles;
use crate::engine::copy::strided::{MULTIPLE_MOVES, dispatch_by_width, move_element};
use crate::engine::copy::tuning::{CONFLICT_STRIDE, STAGED_READ_BYTES};
use crate::engine::nest::Loop;
use crate::engine::scratch::StackBuffer;
use crate::simd::{self, CACHE_LINE, SEGMENT};

/// The last block in each direction is up to one segment larger.
const ROWS: usize = CACHE_LINE + SEGMENT;
const PITCH: usize = STAGED_READ_BYTES + CACHE_LINE;

pub(super) fn is_supported(patch: &Patch<'_>, stores: Stores<'_>) -> bool {
    // Tiles of wider elements have fewer rows, and a larger copy benefits less from staging.
    let max_width = match stores {
        Stores::Cached => 2,
        Stores::Prefetched => 1,
        Stores::Streamed(_) => 0,
    };
    matches!(patch.src_rows, [first, second, ..] if first != second && (second - first) % CONFLICT_STRIDE == 0)
        && (1..=max_width).contains(&patch.width)
        && patch.src_rows.len() * patch.width >= CACHE_LINE / 2
        && patch.dst_rows.len() * patch.width >= CACHE_LINE
        && patch.repeat.extent == 1
}

/// # Safety
/// `patch` is valid, and [`is_supported`] returns true for it.
#[inline(never)]
pub(super) unsafe fn transpose(patch: &Patch<'_>, stores: Stores<'_>) {
    let (width, mut buffer) = (patch.width, StackBuffer::<{ ROWS * PITCH }>::EMPTY);
    let buffer = buffer.as_mut_ptr::<u8>();
    let buffer_rows: [isize; ROWS] = array::from_fn(|row| (row * PITCH) as isize);
    // After the first, the blocks start on cache lines.
    let split_blocks = |len: usize, bytes: usize, start: *const u8| {
        let excess = start.addr() % CACHE_LINE / width;
        split_range(0..len, bytes / width, excess, SEGMENT / width)
    };
    let dst_start = patch.dst.wrapping_offset(patch.dst_rows[0]);
    let src_start = patch.src.wrapping_offset(patch.src_rows[0]);
    for row_range in split_blocks(patch.src_rows.len(), CACHE_LINE, dst_start) {
        for column_range in split_blocks(patch.dst_rows.len(), STAGED_READ_BYTES, src_start) {
            let (src, bytes) = (
                patch.src.wrapping_add(column_range.start * width),
                column_range.len() * width,
            );
            let src_rows = &patch.src_rows[row_range.clone()];
            let block = Patch {
                dst: patch.dst.wrapping_add(row_range.start * width),
                dst_rows: &patch.dst_rows[column_range],
                src: buffer,
                src_rows: &buffer_rows[..row_range.len()],
                width,
                repeat: Loop::ONCE,
            };
            debug_assert!(bytes <= PITCH);
            // SAFETY: `block` is part of `patch`, and its source rows fit in the rows of `buffer`.
            unsafe {
                simd::run_vectorized(
                    #[inline(always)]
                    move || dispatch_by_width!(bytes, fill_buffer(buffer, src, src_rows, bytes)),
                );
                tiles::transpose(&block, stores);
            }
        }
    }
}

/// # Safety
/// Each of `rows` has `bytes` readable bytes, and `buffer` has capacity for them. `MOVE` and `EXACT` are
/// those that `dispatch_by_width!` selects for `bytes`.
#[inline(always)]
unsafe fn fill_buffer<const MOVE: usize, const EXACT: bool>(
    buffer: *mut u8,
    src: *const u8,
    rows: &[isize],
    bytes: usize,
) {
    for (index, &row) in rows.iter().enumerate() {
        // SAFETY: `row` is a source row, and `buffer` has a row at `index`.
        unsafe {
            move_element::<MOVE, EXACT>(src.wrapping_offset(row), buffer.add(index * PITCH), bytes)
        }
    }
}
