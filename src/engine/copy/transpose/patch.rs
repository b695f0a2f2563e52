//! One patch of a transposition: the addresses of its rows, and the kind of stores that write them.

use crate::engine::copy::tuning::PREFETCH_LINES;
use crate::engine::copy::{DST, SRC};
use crate::engine::nest::{Bounds, Loop};
use crate::simd::{Baseline, CACHE_LINE, InstructionSet};

/// A matrix with dense rows at arbitrary offsets, and the destination of its transpose.
///
/// Element `j` of source row `i` becomes element `i` of destination row `j`. A patch is *valid* if every
/// source row can be read and every destination row written, and none of the latter overlaps another row.
#[derive(Clone, Copy)]
pub(super) struct Patch<'a> {
    pub dst: *mut u8,
    /// The offset in bytes of each destination row.
    pub dst_rows: &'a [isize],
    pub src: *const u8,
    /// The offset in bytes of each source row.
    pub src_rows: &'a [isize],
    /// The bytes in an element.
    pub width: usize,
    /// The loop over a batch of matrices with the same row offsets.
    pub repeat: Loop<2>,
}

impl Patch<'_> {
    /// Advances `dst` and `src` to the next matrix.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn advance(&mut self) {
        self.dst = self.dst.wrapping_offset(self.repeat.strides[DST]);
        self.src = self.src.wrapping_offset(self.repeat.strides[SRC]);
    }

    /// In a debug build, asserts that the rows of the first matrix are within `bounds`.
    #[inline]
    pub fn check(&self, bounds: &[Bounds; 2]) {
        if cfg!(debug_assertions) {
            for &row in self.dst_rows {
                bounds[DST].check(
                    self.dst.wrapping_offset(row),
                    self.src_rows.len() * self.width,
                );
            }
            for &row in self.src_rows {
                bounds[SRC].check(
                    self.src.wrapping_offset(row),
                    self.dst_rows.len() * self.width,
                );
            }
        }
    }
}

/// How the destination is written.
#[derive(Clone, Copy)]
pub(super) enum Stores<'a> {
    Cached,
    /// Cached stores, with a prefetch of the next cache lines of each row.
    Prefetched,
    /// Non-temporal stores. Each destination row consists of whole, aligned cache lines.
    Streamed(&'a Prefetcher<'a>),
}

/// Prefetches the cache line of a destination row that is two bands after `dst`.
#[inline(always)]
pub(super) fn prefetch_row(dst: *mut u8) {
    Baseline::prefetch(dst.wrapping_add(2 * CACHE_LINE));
}

/// Prefetches the source rows of the next patch, one step for every few cache lines that the current patch
/// writes.
#[derive(Clone, Copy)]
pub(super) struct Prefetcher<'a> {
    src: *const u8,
    rows: &'a [isize],
    row_bytes: usize,
    /// The row count of each of the `PREFETCH_LINES` interleaved prefetch streams.
    rows_per_stream: usize,
    row: usize,
    offset: usize,
}

impl<'a> Prefetcher<'a> {
    #[inline]
    pub fn new(src: *const u8, rows: &'a [isize], row_bytes: usize) -> Self {
        let misalignment = rows
            .first()
            .map_or(0, |&row| src.wrapping_offset(row).addr() % CACHE_LINE);
        Self {
            src: src.wrapping_sub(misalignment),
            rows,
            row_bytes: row_bytes + misalignment,
            rows_per_stream: rows.len().div_ceil(PREFETCH_LINES),
            row: 0,
            offset: 0,
        }
    }

    /// Prefetches [`PREFETCH_LINES`] cache lines, each from a different row.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn step(&mut self) {
        if self.row < self.rows_per_stream {
            let src = self.src.wrapping_add(self.offset);
            for stream in 0..PREFETCH_LINES {
                if let Some(&row) = self.rows.get(self.row + stream * self.rows_per_stream) {
                    Baseline::prefetch(src.wrapping_offset(row));
                }
            }
            self.offset += CACHE_LINE;
            if self.offset >= self.row_bytes {
                (self.row, self.offset) = (self.row + 1, 0);
            }
        }
    }
}
