//! Transposes one patch, in register tiles where the elements allow.
//!
//! A tile is `SIDE` columns of `WIDTH`-byte elements, which is one segment of each source row. It writes
//! `REGISTERS_PER_ROW` registers to each destination row, so it has `SIDE * V::SEGMENTS * REGISTERS_PER_ROW`
//! rows.

use core::{array, mem};

use super::padded::{self, PaddedTiles};
use super::patch::{Patch, Prefetcher, Stores, prefetch_row};
use crate::engine::copy::strided::{MULTIPLE_MOVES, dispatch_by_width, move_element};
use crate::engine::copy::tuning::PREFETCH_LINES;
use crate::engine::copy::{DST, SRC};
use crate::engine::nest::Loop;
use crate::simd::{
    self, Baseline, ByteVector, CACHE_LINE, InstructionSet, Routine, SEGMENT, transpose_segments,
};

/// # Safety
/// `patch` is valid. With streamed `stores`, its destination rows are whole, aligned cache lines that are not
/// accessed again before the fence.
pub(super) unsafe fn transpose(patch: &Patch<'_>, stores: Stores<'_>) {
    let fills_segments = matches!(patch.width, 1 | 2 | 4 | 8)
        && patch.dst_rows.len().min(patch.src_rows.len()) * patch.width >= SEGMENT;
    // SAFETY: `patch` is valid, and each branch has checked the other preconditions of its kernel.
    unsafe {
        if Baseline::HAS_VECTORS && fills_segments {
            simd::dispatch(patch, stores);
        } else if let Some(margin) = padded::compute_margin(patch) {
            transpose_padded(*patch, margin, matches!(stores, Stores::Prefetched));
        } else {
            transpose_elementwise(patch);
        }
    }
}

/// The preconditions are those of [`transpose`], with elements of 1, 2, 4 or 8 bytes in rows that fill a
/// segment.
impl Routine<Stores<'_>> for &Patch<'_> {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, stores: Stores<'_>) {
        // SAFETY: `I` is supported, and each branch passes the number of its registers per cache line.
        unsafe {
            if const { I::Bytes::SEGMENTS == 1 } {
                transpose_in_registers::<I::Bytes, 4>(*self, stores)
            } else if const { I::Bytes::SEGMENTS == 2 } {
                transpose_in_registers::<I::Bytes, 2>(*self, stores)
            } else {
                transpose_in_registers::<I::Bytes, 1>(*self, stores)
            }
        }
    }
}

/// # Safety
/// As for the routine. The processor supports `V`, and `PER_LINE` registers fill a cache line.
#[inline(always)]
unsafe fn transpose_in_registers<V: ByteVector, const PER_LINE: usize>(
    patch: Patch<'_>,
    stores: Stores<'_>,
) {
    debug_assert!(PER_LINE * size_of::<V>() == CACHE_LINE);
    let prefetches = matches!(stores, Stores::Prefetched);
    // SAFETY: each arm passes the element width and the number of elements per segment.
    unsafe {
        match (stores, patch.width) {
            (Stores::Streamed(next), 1) => transpose_streamed::<V, PER_LINE, 1, 16>(patch, *next),
            (Stores::Streamed(next), 2) => transpose_streamed::<V, PER_LINE, 2, 8>(patch, *next),
            (Stores::Streamed(next), 4) => transpose_streamed::<V, PER_LINE, 4, 4>(patch, *next),
            (Stores::Streamed(next), _) => transpose_streamed::<V, PER_LINE, 8, 2>(patch, *next),
            (_, 1) => transpose_in_bands::<V, PER_LINE, 1, 16>(patch, prefetches),
            (_, 2) => transpose_in_bands::<V, PER_LINE, 2, 8>(patch, prefetches),
            (_, 4) => transpose_in_bands::<V, PER_LINE, 4, 4>(patch, prefetches),
            (_, _) => transpose_in_bands::<V, PER_LINE, 8, 2>(patch, prefetches),
        }
    }
}

/// Covers `patch` with bands of source rows, each of the largest height that fits and keeps the stores
/// aligned. At an edge, a tile overlaps the previous one and rewrites some elements.
///
/// # Safety
/// As for [`transpose_in_registers`].
#[inline(always)]
unsafe fn transpose_in_bands<
    V: ByteVector,
    const PER_LINE: usize,
    const WIDTH: usize,
    const SIDE: usize,
>(
    mut patch: Patch<'_>,
    prefetches: bool,
) {
    let row_bytes = patch.src_rows.len() * WIDTH;
    let aligns = row_bytes >= 3 * CACHE_LINE;
    for _ in 0..patch.repeat.extent {
        let start = if aligns {
            patch.dst.wrapping_offset(patch.dst_rows[0]).addr() % CACHE_LINE / WIDTH * WIDTH
        } else {
            0
        };
        let mut copied = 0;
        while copied < row_bytes {
            let (row, remaining) = (copied / WIDTH, row_bytes - copied);
            let fits = |bytes: usize| remaining >= bytes && (start + copied).is_multiple_of(bytes);
            // SAFETY: each band fits in the remaining rows, or its start is clamped so that it ends at the
            // last row.
            copied += unsafe {
                // A whole cache line of 1-byte elements would spill registers.
                if WIDTH > 1 && PER_LINE > 1 && fits(CACHE_LINE) {
                    transpose_band::<V, PER_LINE, WIDTH, SIDE>(&patch, row, prefetches);
                    CACHE_LINE
                } else if V::SEGMENTS > 1 && fits(size_of::<V>()) {
                    transpose_band::<V, 1, WIDTH, SIDE>(&patch, row, prefetches);
                    size_of::<V>()
                } else {
                    transpose_band::<V::Segment, 1, WIDTH, SIDE>(
                        &patch,
                        row.min(patch.src_rows.len() - SIDE),
                        false,
                    );
                    if remaining <= SEGMENT {
                        SEGMENT
                    } else {
                        SEGMENT - (start + copied) % SEGMENT
                    }
                }
            };
        }
        patch.advance();
    }
}

/// Copies one tile's height of source rows, from `row` on.
///
/// # Safety
/// The processor supports `V`. `patch` is valid, and has one tile's height of rows from `row` and at least
/// `SIDE` columns.
#[inline(always)]
unsafe fn transpose_band<
    V: ByteVector,
    const REGISTERS_PER_ROW: usize,
    const WIDTH: usize,
    const SIDE: usize,
>(
    patch: &Patch<'_>,
    row: usize,
    prefetches: bool,
) {
    let columns = patch.dst_rows.len();
    let mut next = 0;
    while next < columns {
        let column = next.min(columns - SIDE);
        // SAFETY: the patch has the tile's rows and columns.
        unsafe {
            if prefetches {
                for index in column..column + SIDE {
                    prefetch_row(
                        patch
                            .dst
                            .wrapping_offset(*patch.dst_rows.get_unchecked(index))
                            .wrapping_add(row * WIDTH),
                    );
                }
            }
            transpose_tile::<V, REGISTERS_PER_ROW, WIDTH, SIDE, false>(patch, row, column, 0);
        }
        next += SIDE;
    }
}

/// Covers `patch` with whole cache lines, iterating over all rows for a few columns at a time.
///
/// Adjacent cache lines belong to different memory channels, and lines a large power of two apart belong to
/// the same one. This order uses every channel regardless of the destination's stride.
///
/// # Safety
/// As for [`transpose_in_registers`], with streamed stores.
#[inline(always)]
unsafe fn transpose_streamed<
    V: ByteVector,
    const PER_LINE: usize,
    const WIDTH: usize,
    const SIDE: usize,
>(
    patch: Patch<'_>,
    mut prefetcher: Prefetcher<'_>,
) {
    let (rows, columns) = (patch.src_rows.len(), patch.dst_rows.len());
    // The second tile overlaps the first by `excess` columns, which aligns the later loads to segments.
    let mut excess = if columns >= 8 * SIDE {
        patch.src.wrapping_offset(patch.src_rows[0]).addr() % SEGMENT / WIDTH
    } else {
        0
    };
    let (mut next, mut written) = (0, 0);
    while written < columns {
        let column = next.min(columns - SIDE);
        let mut row = 0;
        while row < rows {
            // SAFETY: the patch has the tile's rows and columns. Those columns that an earlier tile has
            // streamed are skipped, so no byte is written twice.
            unsafe {
                transpose_tile::<V, PER_LINE, WIDTH, SIDE, true>(
                    &patch,
                    row,
                    column,
                    written - column,
                )
            };
            for _ in 0..SIDE.div_ceil(PREFETCH_LINES) {
                prefetcher.step();
            }
            row += CACHE_LINE / WIDTH;
        }
        written = column + SIDE;
        next = written - mem::take(&mut excess);
    }
}

/// Transposes the tile that starts at `row` and `column` of the source, except for its first `skipped`
/// columns.
///
/// # Safety
/// The processor supports `V`. `patch` is valid, and contains the tile's rows and columns. With `STREAM`, the
/// stores meet the preconditions of [`ByteVector::stream`].
#[inline(always)]
#[expect(
    clippy::needless_range_loop,
    reason = "a debug build compiles iterator adapters again for each instance"
)]
unsafe fn transpose_tile<
    V: ByteVector,
    const REGISTERS_PER_ROW: usize,
    const WIDTH: usize,
    const SIDE: usize,
    const STREAM: bool,
>(
    patch: &Patch<'_>,
    row: usize,
    column: usize,
    skipped: usize,
) {
    debug_assert!(patch.width == WIDTH && column + SIDE <= patch.dst_rows.len());
    debug_assert!(row + SIDE * V::SEGMENTS * REGISTERS_PER_ROW <= patch.src_rows.len());
    let (dst, src) = (
        patch.dst.wrapping_add(row * WIDTH),
        patch.src.wrapping_add(column * WIDTH),
    );
    // SAFETY: the tables have the tile's rows and columns, as asserted. Each load is the tile's columns of
    // one source row, and each store is some of its rows in one destination row.
    unsafe {
        let (dst_rows, src_rows) = (
            patch.dst_rows.as_ptr().add(column),
            patch.src_rows.as_ptr().add(row),
        );
        let mut squares = [[V::zero(); SIDE]; REGISTERS_PER_ROW];
        for level in 0..REGISTERS_PER_ROW {
            for index in 0..SIDE {
                let first = src_rows.add(level * SIDE * V::SEGMENTS + index);
                squares[level][index] =
                    V::load_segments(|segment| src.wrapping_offset(*first.add(segment * SIDE)));
            }
            squares[level] = transpose_segments::<V, WIDTH, SIDE>(squares[level]);
        }
        for index in 0..SIDE {
            if STREAM && index < skipped {
                continue;
            }
            let dst = dst.wrapping_offset(*dst_rows.add(index));
            for level in 0..REGISTERS_PER_ROW {
                let (register, dst) = (squares[level][index], dst.add(level * size_of::<V>()));
                if STREAM {
                    #[cfg(test)]
                    crate::engine::tests::record_streamed_store(dst);
                    register.stream(dst)
                } else {
                    register.store(dst)
                }
            }
        }
    }
}

/// Transposes a small static matrix inside its caller, with registers that need no detection.
///
/// # Safety
/// The arguments are a valid copy, but with strides in elements. The first loop is dense in `dst` and the
/// second in `src`, and each fills a segment. `T` is POD, and has 1, 2, 4 or 8 bytes.
#[inline(always)]
pub(crate) unsafe fn transpose_inline<T>(loops: [Loop<2>; 2], dst: *mut T, src: *const T) {
    let (dst, src) = (dst.cast(), src.cast());
    // SAFETY: each branch passes the size of `T` and the number of elements per segment.
    unsafe {
        if const { size_of::<T>() == 1 } {
            transpose_inline_tiles::<1, 16>(loops, dst, src)
        } else if const { size_of::<T>() == 2 } {
            transpose_inline_tiles::<2, 8>(loops, dst, src)
        } else if const { size_of::<T>() == 4 } {
            transpose_inline_tiles::<4, 4>(loops, dst, src)
        } else {
            transpose_inline_tiles::<8, 2>(loops, dst, src)
        }
    }
}

/// # Safety
/// As for [`transpose_inline`], with elements of `WIDTH` bytes.
#[inline(always)]
unsafe fn transpose_inline_tiles<const WIDTH: usize, const SIDE: usize>(
    [row_loop, column_loop]: [Loop<2>; 2],
    dst: *mut u8,
    src: *const u8,
) {
    type Register = <<Baseline as InstructionSet>::Bytes as ByteVector>::Segment;
    let (dst_pitch, src_pitch) = (
        column_loop.strides[DST] * WIDTH as isize,
        row_loop.strides[SRC] * WIDTH as isize,
    );
    let dst_rows: [isize; SIDE] = array::from_fn(|row| row as isize * dst_pitch);
    let src_rows: [isize; SIDE] = array::from_fn(|row| row as isize * src_pitch);
    for strip in 0..column_loop.extent.div_ceil(SIDE) {
        let column = (strip * SIDE).min(column_loop.extent - SIDE);
        for band in 0..row_loop.extent.div_ceil(SIDE) {
            let row = (band * SIDE).min(row_loop.extent - SIDE);
            let square = Patch {
                dst: dst
                    .wrapping_offset(column as isize * dst_pitch)
                    .wrapping_add(row * WIDTH),
                dst_rows: &dst_rows,
                src: src
                    .wrapping_offset(row as isize * src_pitch)
                    .wrapping_add(column * WIDTH),
                src_rows: &src_rows,
                width: WIDTH,
                repeat: Loop::ONCE,
            };
            // SAFETY: `square` is within the matrix, and every processor of the target supports the baseline
            // instruction set.
            unsafe { transpose_tile::<Register, 1, WIDTH, SIDE, false>(&square, 0, 0, 0) };
        }
    }
}

/// # Safety
/// `patch` is valid, and [`padded::compute_margin`] returned `margin` for it.
unsafe fn transpose_padded(mut patch: Patch<'_>, margin: usize, prefetches: bool) {
    let (rows, columns) = (patch.src_rows.len() - margin, patch.dst_rows.len() - margin);
    for _ in 0..patch.repeat.extent {
        let first_matrix = Patch {
            repeat: Loop::ONCE,
            ..patch
        };
        let last_rows = Patch {
            dst: patch.dst.wrapping_add(rows * patch.width),
            src_rows: &patch.src_rows[rows..],
            ..first_matrix
        };
        let last_columns = Patch {
            dst_rows: &patch.dst_rows[columns..],
            src: patch.src.wrapping_add(columns * patch.width),
            ..first_matrix
        };
        // SAFETY: `first_matrix`, `last_rows` and `last_columns` are parts of `patch`.
        unsafe {
            simd::dispatch(PaddedTiles { margin, prefetches }, &first_matrix);
            transpose_elementwise(&last_rows);
            transpose_elementwise(&last_columns);
        }
        patch.advance();
    }
}

/// # Safety
/// The patch is valid.
unsafe fn transpose_elementwise(patch: &Patch<'_>) {
    simd::run_vectorized(
        #[inline(always)]
        // SAFETY: `dispatch_by_width!` picks the constants for the patch's width.
        move || unsafe { dispatch_by_width!(patch.width, move_element_rows(*patch)) },
    );
}

/// Copies a band of source rows at a time.
///
/// # Safety
/// `patch` is valid, and `MOVE` and `EXACT` are those that `dispatch_by_width!` selects for its width.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn move_element_rows<const MOVE: usize, const EXACT: bool>(mut patch: Patch<'_>) {
    // Rows of wide elements consume cache lines so fast that all rows of a band must fit in one cache set.
    let height = if MOVE == MULTIPLE_MOVES || MOVE >= SEGMENT {
        8
    } else {
        16
    };
    let width = if EXACT { MOVE } else { patch.width };
    for _ in 0..patch.repeat.extent {
        for (band, src_rows) in patch.src_rows.chunks(height).enumerate() {
            for (column, &dst_row) in patch.dst_rows.iter().enumerate() {
                let dst = patch
                    .dst
                    .wrapping_offset(dst_row)
                    .wrapping_add(band * height * width);
                let src = patch.src.wrapping_add(column * width);
                for (row, &src_row) in src_rows.iter().enumerate() {
                    // SAFETY: both pointers address elements of `patch`.
                    unsafe {
                        move_element::<MOVE, EXACT>(
                            src.wrapping_offset(src_row),
                            dst.add(row * width),
                            width,
                        )
                    };
                }
            }
        }
        patch.advance();
    }
}
