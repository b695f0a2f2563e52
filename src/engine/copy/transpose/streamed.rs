//! Transposes matrices that exceed the caches.
//!
//! Non-temporal stores of whole cache lines run at full bandwidth in nearly any order, but a partly written
//! line costs as much as several whole ones. Reads are fast only in long, prefetched runs. So a patch has few
//! rows and many columns, and the next patch is prefetched while the current one is written.
//!
//! A streamed byte must not be accessed again before the fence, so the regions written here never overlap.

use core::mem::{self, MaybeUninit};
use core::ops::Range;
use core::ptr::copy_nonoverlapping;

use super::cached::{self, copy_rows};
use super::matrices::{Matrices, RowTable, split_range};
use super::patch::{Patch, Prefetcher, Stores};
use super::tiles::transpose;
use crate::engine::copy::tuning::{
    BUFFERED_WRITE_BYTES, CHANNEL_CYCLE_BYTES, CONFLICT_STRIDE, LONG_READ_BYTES,
    MIN_BUFFERED_ROW_BYTES, MIN_STREAMED_PATCH_BYTES, PREFETCH_LINES, STREAMED_COLUMNS,
    STREAMED_PATCH_BYTES, STREAMED_ROWS, exceeds_cache,
};
use crate::engine::copy::{DST, SRC};
use crate::engine::nest::{Addresses, Cursor, Loop, Positions, plan};
use crate::engine::scratch::StackBuffer;
use crate::limits::MAX_RANK;
use crate::simd::{Baseline, ByteVector, CACHE_LINE, InstructionSet, SEGMENT};

/// The maximum source row count of a patch: that of a last patch of 1-byte elements, with its overlap.
const MAX_HEIGHT: usize = BUFFERED_WRITE_BYTES * 3 / 2 + CACHE_LINE;
/// The size of the buffer that holds destination rows before they are split at cache line boundaries.
const BUFFER_BYTES: usize = 16 << 10;

/// Copies elements of `width` bytes, with non-temporal stores if the copy exceeds the caches.
///
/// # Safety
/// `loops` and `first` are a valid copy, dense in the destination on loop 0 and in the source on loop 1.
/// `width` is at most `LONG_ELEMENT_BYTES`.
#[inline(never)]
pub(crate) unsafe fn copy(loops: &mut [Loop<2>], first: Addresses<2>, width: usize) {
    if !Baseline::STREAMS || !exceeds_cache(plan::count(loops) * width) {
        // SAFETY: `cached::copy` has the preconditions of this function.
        return unsafe { cached::copy(loops, first, width) };
    }
    let has_line_aligned_strides = |loops: &[Loop<2>]| {
        loops
            .iter()
            .all(|axis_loop| axis_loop.strides[DST] % CACHE_LINE as isize == 0)
    };
    let has_tiles = matches!(width, 1 | 2 | 4 | 8) && first[DST].addr().is_multiple_of(width);
    let matrices = Matrices::group(loops, first, width, |dst_run, src_run| {
        let min_dst_run = if has_tiles && dst_run.is_multiple_of(CACHE_LINE) {
            2 * CACHE_LINE
        } else {
            2 * MIN_BUFFERED_ROW_BYTES
        };
        dst_run < min_dst_run || (src_run >= LONG_READ_BYTES && dst_run <= src_run)
    });
    let rows = plan::count(matrices.row_loops);
    // SAFETY: grouping only reorders the loops, the conditions are the preconditions of `copy_aligned`, and
    // the fence follows.
    unsafe {
        if has_tiles
            && (rows * width).is_multiple_of(CACHE_LINE)
            && has_line_aligned_strides(matrices.column_loops)
            && has_line_aligned_strides(matrices.batch)
        {
            copy_aligned(&matrices, first);
        } else if rows * width >= MIN_BUFFERED_ROW_BYTES {
            copy_buffered(&matrices, first);
        } else {
            copy_rows(&matrices, first, 0..rows);
        }
    }
    Baseline::fence();
    #[cfg(test)]
    crate::engine::tests::record_fence();
}

/// Copies `bytes` bytes from `src` to `dst`, with non-temporal stores for whole cache lines.
///
/// # Safety
/// As for [`copy_nonoverlapping`]. The destination is not accessed again before the fence.
#[inline]
pub(crate) unsafe fn stream_bytes(src: *const u8, dst: *mut u8, bytes: usize) {
    type Register = <Baseline as InstructionSet>::Bytes;
    let head = (dst.addr().wrapping_neg() % CACHE_LINE).min(bytes);
    let end = bytes - (bytes - head) % CACHE_LINE;
    // SAFETY: the three parts make up `bytes`, and the middle one is whole lines of `dst`.
    unsafe {
        if head > 0 {
            copy_nonoverlapping(src, dst, head);
        }
        let mut line = head;
        while line < end {
            for register in 0..CACHE_LINE / size_of::<Register>() {
                let offset = line + register * size_of::<Register>();
                Register::load(src.add(offset)).stream(dst.add(offset));
            }
            line += CACHE_LINE;
        }
        if end < bytes {
            copy_nonoverlapping(src.add(end), dst.add(end), bytes - end);
        }
    }
}

/// Calls `visit` with each patch of `height` source rows, its row range, and a prefetcher for the next patch.
/// A patch also includes up to `overlap` rows before its range.
fn for_each_patch(
    matrices: &Matrices<'_>,
    first: Addresses<2>,
    rows: Range<usize>,
    height: usize,
    overlap: usize,
    visit: &mut dyn FnMut(Patch<'_>, Range<usize>, Prefetcher<'_>),
) {
    type PatchRegion = (Addresses<2>, Range<usize>, Range<usize>);
    let width = matrices.width;
    let mut dst_scratch = [MaybeUninit::uninit(); STREAMED_COLUMNS * 3 / 2];
    let [src_scratch, next_scratch] = &mut [[MaybeUninit::uninit(); MAX_HEIGHT]; 2];
    let mut dst_table = RowTable::new(matrices.column_loops, DST, &mut dst_scratch);
    let mut src_table = RowTable::new(matrices.row_loops, SRC, src_scratch);
    let mut next_table = RowTable::new(matrices.row_loops, SRC, next_scratch);
    let length =
        (STREAMED_PATCH_BYTES / (height.min(rows.len()).max(1) * width)).clamp(4, STREAMED_COLUMNS);
    let mut pending: Option<PatchRegion> = None;
    let mut advance = |next: Option<PatchRegion>| {
        let Some(([dst, src], row_range, column_range)) = mem::replace(&mut pending, next.clone())
        else {
            return;
        };
        let prefetcher = match next {
            Some(([_, src], row_range, column_range)) => {
                Prefetcher::new(src, next_table.rows(&row_range), column_range.len() * width)
            }
            None => Prefetcher::new(src, &[], 0),
        };
        let start = row_range.start.saturating_sub(overlap);
        let patch = Patch {
            dst: dst.wrapping_add(start * width),
            dst_rows: dst_table.rows(&column_range),
            src,
            src_rows: src_table.rows(&(start..row_range.end)),
            width,
            repeat: Loop::ONCE,
        };
        patch.check(&matrices.bounds);
        visit(patch, row_range, prefetcher);
    };
    for [dst, src] in Positions::new(matrices.batch, first) {
        for column_range in
            split_range(0..plan::count(matrices.column_loops), length, 0, length / 2)
        {
            for row_range in split_range(rows.clone(), height, 0, height / 2) {
                advance(Some((
                    [dst, src.wrapping_add(column_range.start * width)],
                    row_range,
                    column_range.clone(),
                )));
            }
        }
    }
    advance(None);
}

/// # Safety
/// `matrices` is a valid copy of aligned elements of 1, 2, 4 or 8 bytes. Each destination row is a whole
/// number of cache lines long, and all rows start at the same offset within a line. The fence follows.
unsafe fn copy_aligned(matrices: &Matrices<'_>, first: Addresses<2>) {
    let width = matrices.width;
    let (rows, per_line) = (plan::count(matrices.row_loops), CACHE_LINE / width);
    let head = first[DST].addr().wrapping_neg() % CACHE_LINE / width;
    let tail = if head == 0 {
        rows
    } else {
        rows + head - per_line
    };
    // SAFETY: from `head` to `tail`, each destination row is whole cache lines. The two calls copy disjoint
    // rows.
    unsafe {
        copy_whole_lines(matrices, first, head..tail);
        if head > 0 {
            copy_partial_lines(matrices, first, head, tail);
        }
    }
}

/// # Safety
/// As for [`copy_aligned`], and these source rows make whole, aligned lines of every destination row.
unsafe fn copy_whole_lines(matrices: &Matrices<'_>, first: Addresses<2>, rows: Range<usize>) {
    let width = matrices.width;
    let rows_conflict = matrices.row_loops[0].strides[SRC] % CONFLICT_STRIDE == 0;
    let one_channel = matrices.column_loops[0].strides[DST] % CHANNEL_CYCLE_BYTES as isize == 0;
    let row_bytes = match (one_channel, rows_conflict) {
        (true, false) => CHANNEL_CYCLE_BYTES,
        (true, true) => CHANNEL_CYCLE_BYTES / 2,
        (false, _) => CACHE_LINE.max(STREAMED_ROWS * width),
    };
    // A patch with few columns gets more rows, so that it still amortizes its setup.
    let min_row_bytes = (MIN_STREAMED_PATCH_BYTES / plan::count(matrices.column_loops))
        .min(BUFFERED_WRITE_BYTES * width);
    let row_bytes = row_bytes.max(min_row_bytes / CACHE_LINE * CACHE_LINE);
    for_each_patch(
        matrices,
        first,
        rows,
        row_bytes / width,
        0,
        &mut |patch, _, prefetcher| {
            // SAFETY: the patch is part of the matrices, and its height is a whole number of lines.
            unsafe { transpose(&patch, Stores::Streamed(&prefetcher)) }
        },
    );
}

/// Copies the source rows before `head` and from `tail`, which make only parts of the destination's lines.
///
/// Where two destination rows are adjacent, the tail of the first and the head of the second are written as
/// one cache line.
///
/// # Safety
/// As for [`copy_aligned`], which computes `head` and `tail`.
unsafe fn copy_partial_lines(
    matrices: &Matrices<'_>,
    first: Addresses<2>,
    head: usize,
    tail: usize,
) {
    let &Matrices {
        row_loops,
        column_loops,
        batch,
        width,
        ..
    } = matrices;
    let rows = plan::count(row_loops);
    let mut outer_loops = [Loop::ONCE; MAX_RANK];
    let outer_loops = &mut outer_loops[..column_loops.len() + batch.len()];
    outer_loops[..column_loops.len()].copy_from_slice(column_loops);
    outer_loops[column_loops.len()..].copy_from_slice(batch);
    // SAFETY: `joined` has the tail of each row but the last with the head of the next, and `ends` has the
    // first head and the last tail. So each element of these rows is copied once.
    unsafe {
        let Some(level) = outer_loops
            .iter()
            .position(|axis_loop| axis_loop.strides[DST] == (rows * width) as isize)
        else {
            copy_rows(matrices, first, 0..head);
            return copy_rows(matrices, first, tail..rows);
        };
        let next_row = outer_loops[level];
        // A shortened loop ends the source's dense run.
        let dense = column_loops.len().min(level + 1);

        let mut wrapping = [next_row; MAX_RANK];
        wrapping[..row_loops.len()].copy_from_slice(row_loops);
        outer_loops[level].extent -= 1;
        let (column_loops, batch) = outer_loops.split_at(dense);
        let joined = Matrices {
            row_loops: &wrapping[..=row_loops.len()],
            column_loops,
            batch,
            ..*matrices
        };
        copy_whole_lines(&joined, first, tail..rows + head);

        outer_loops[level].extent = 1;
        let (column_loops, batch) = outer_loops.split_at(dense);
        let ends = Matrices {
            column_loops,
            batch,
            ..*matrices
        };
        copy_rows(&ends, first, 0..head);
        copy_rows(
            &ends,
            first.add_strides(&next_row.strides, next_row.extent - 1),
            tail..rows,
        );
    }
}

/// Copies to destination rows of any alignment. The rows pass through a buffer, and are split at cache line
/// boundaries when written out. So each patch also includes the source rows in which its first line starts.
///
/// # Safety
/// The matrices are a valid copy, and the fence follows.
#[inline(never)]
unsafe fn copy_buffered(matrices: &Matrices<'_>, first: Addresses<2>) {
    let width = matrices.width;
    let rows = plan::count(matrices.row_loops);
    let overlap = CACHE_LINE.div_ceil(width);
    let height =
        (BUFFERED_WRITE_BYTES / width).max((2 * BUFFERED_WRITE_BYTES / width).clamp(4, 16));
    let pitch = ((height + height / 2 + overlap) * width).next_multiple_of(CACHE_LINE);
    let strip = (SEGMENT / width).max(1);
    let buffer_rows: [isize; SEGMENT] = core::array::from_fn(|row| (row * pitch) as isize);
    let mut buffer = StackBuffer::<BUFFER_BYTES>::EMPTY;
    let buffer = buffer.as_mut_ptr::<u8>();
    assert!(strip * pitch <= BUFFER_BYTES);

    for_each_patch(
        matrices,
        first,
        0..rows,
        height,
        overlap,
        &mut |patch, row_range, mut prefetcher| {
            let skipped = (row_range.end - patch.src_rows.len()) * width;
            let steps = (row_range.len() * width).div_ceil(PREFETCH_LINES * CACHE_LINE);
            for column_range in split_range(0..patch.dst_rows.len(), strip, 0, 0) {
                let buffer_patch = Patch {
                    dst: buffer,
                    dst_rows: &buffer_rows[..column_range.len()],
                    src: patch.src.wrapping_add(column_range.start * width),
                    ..patch
                };
                // SAFETY: the source of `buffer_patch` is a column range of `patch`, and `strip` rows fit in
                // the buffer.
                unsafe { transpose(&buffer_patch, Stores::Cached) };
                for (&dst_row, &buffer_row) in patch.dst_rows[column_range].iter().zip(&buffer_rows)
                {
                    (0..steps).for_each(|_| prefetcher.step());
                    let row = patch.dst.wrapping_offset(dst_row).wrapping_sub(skipped);
                    let round_down_to_line = |element: usize| {
                        (element * width)
                            .saturating_sub((row.addr() + element * width) % CACHE_LINE)
                    };
                    let start = round_down_to_line(row_range.start);
                    let end = if row_range.end == rows {
                        rows * width
                    } else {
                        round_down_to_line(row_range.end)
                    };
                    matrices.bounds[DST].check(row.wrapping_add(start), end - start);
                    // SAFETY: the buffer holds these bytes of the row, and the next patch starts where they end.
                    unsafe {
                        stream_bytes(
                            buffer.offset(buffer_row).add(start - skipped),
                            row.add(start),
                            end - start,
                        )
                    };
                }
            }
        },
    );
}
