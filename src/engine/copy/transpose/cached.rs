//! Splits a transposition into patches that fit in the caches.

use core::mem::MaybeUninit;
use core::ops::Range;
use core::slice;

use super::matrices::{Matrices, RowTable, split_range};
use super::patch::{Patch, Stores};
use super::staged;
use super::tiles::transpose;
use crate::engine::copy::tuning::{
    PATCH_READ_BYTES, PATCH_ROWS, PATCH_WRITE_BYTES, PREFETCHED_BYTES, SMALL_SIDE,
};
use crate::engine::copy::{DST, SRC};
use crate::engine::nest::{Addresses, Loop, Positions, plan};
use crate::simd::CACHE_LINE;

/// # Safety
/// As for [`super::copy`].
pub(super) unsafe fn copy(loops: &mut [Loop<2>], first: Addresses<2>, width: usize) {
    if let [row_loop, column_loop] = loops
        && row_loop.extent.max(column_loop.extent) <= SMALL_SIDE
    {
        let [dst_scratch, src_scratch] = &mut [[MaybeUninit::uninit(); SMALL_SIDE]; 2];
        let mut dst_table = RowTable::new(slice::from_ref(column_loop), DST, dst_scratch);
        let mut src_table = RowTable::new(slice::from_ref(row_loop), SRC, src_scratch);
        let patch = Patch {
            dst: first[DST],
            dst_rows: dst_table.rows(&(0..column_loop.extent)),
            src: first[SRC],
            src_rows: src_table.rows(&(0..row_loop.extent)),
            width,
            repeat: Loop::ONCE,
        };
        // SAFETY: the patch is the whole copy.
        return unsafe { transpose(&patch, Stores::Cached) };
    }
    let matrices = Matrices::group(loops, first, width, |dst_run, src_run| dst_run <= src_run);
    // SAFETY: grouping only reorders the loops.
    unsafe { copy_rows(&matrices, first, 0..plan::count(matrices.row_loops)) }
}

/// Copies the source rows in `rows` of every matrix.
///
/// # Safety
/// `matrices` is a valid copy, and `rows` is within its row count.
#[inline(never)]
pub(super) unsafe fn copy_rows(matrices: &Matrices<'_>, first: Addresses<2>, rows: Range<usize>) {
    let &Matrices {
        row_loops,
        column_loops,
        batch,
        width,
        bounds,
    } = matrices;
    let columns = plan::count(column_loops);
    let row_bytes = rows.len() * width;
    let is_large = row_bytes * columns * plan::count(batch) >= PREFETCHED_BYTES;
    let stores = if is_large && row_bytes >= PATCH_WRITE_BYTES {
        Stores::Prefetched
    } else {
        Stores::Cached
    };
    let bytes_to_elements = |bytes: usize| (bytes >> width.ilog2()).clamp(SMALL_SIDE, PATCH_ROWS);
    let length = bytes_to_elements(PATCH_READ_BYTES);
    // A patch with few columns gets more rows, so that its row table is refilled less often.
    let height = bytes_to_elements(if 2 * columns <= length {
        2 * PATCH_WRITE_BYTES
    } else {
        PATCH_WRITE_BYTES
    });
    // Small matrices are passed to the kernel in batches.
    let (repeat, batch) = match batch {
        [repeat, outer @ ..] if rows.len() <= height && columns <= length => (*repeat, outer),
        _ => (Loop::ONCE, batch),
    };
    // The last patch may be up to 1.5 times as large.
    let [dst_scratch, src_scratch] = &mut [[MaybeUninit::uninit(); PATCH_ROWS * 3 / 2]; 2];
    let mut dst_table = RowTable::new(column_loops, DST, dst_scratch);
    let mut src_table = RowTable::new(row_loops, SRC, src_scratch);
    for [dst, src] in Positions::new(batch, first) {
        for row_range in split_range(
            rows.clone(),
            height,
            compute_excess(dst, height, width),
            height / 2,
        ) {
            let src_rows = src_table.rows(&row_range);
            for column_range in split_range(
                0..columns,
                length,
                compute_excess(src, length, width),
                length / 2,
            ) {
                let patch = Patch {
                    dst: dst.wrapping_add(row_range.start * width),
                    dst_rows: dst_table.rows(&column_range),
                    src: src.wrapping_add(column_range.start * width),
                    src_rows,
                    width,
                    repeat,
                };
                patch.check(&bounds);
                // SAFETY: the patch has some rows and columns of the matrices.
                unsafe {
                    if staged::is_supported(&patch, stores) {
                        staged::transpose(&patch, stores);
                    } else {
                        transpose(&patch, stores);
                    }
                }
            }
        }
    }
}

/// Returns the number of elements to omit from the first patch, so that later patches start on cache lines.
fn compute_excess(start: *mut u8, step: usize, width: usize) -> usize {
    if width.is_power_of_two() && step * width >= 2 * CACHE_LINE {
        (start.addr() % CACHE_LINE) >> width.ilog2()
    } else {
        0
    }
}
