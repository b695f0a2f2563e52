//! Copies between one *joined* tensor and several *parts*, each of which holds a short range of its columns.
//!
//! Copying part by part would traverse all of the joined tensor's memory for each part. Instead, every part
//! is copied for one band of rows, which stays in the cache, before the next band.

use core::mem::MaybeUninit;
use core::{array, ptr, slice};

use super::channels::{MAX_UNROLLED_CHANNELS, UnrolledChannelCopy};
use super::entry::copy_bytes;
use super::tuning::{BAND_BYTES, LONG_PART_ROW_BYTES, MAX_PLANAR_ROW_BYTES, MIN_BAND_ROWS};
use crate::element::pod::is_pod;
use crate::engine::nest::{Addresses, Bounds, Cursor, Domain, Loop, RuntimeDomain, plan};
use crate::engine::scratch::StackBuffer;
use crate::limits::MAX_RANK;
use crate::simd::{self, CACHE_LINE, SEGMENT};
use crate::target::BARE_METAL;

/// The operand index of the joined tensor.
const JOINED: usize = 0;
/// The operand index of the part.
const PART: usize = 1;

/// The maximum number of parts in one batch.
const MAX_PARTS: usize = 32;

/// Returns true if a joined tensor of `len` elements may benefit from a [`BandedCopy`].
pub(crate) const fn may_use_bands(len: usize) -> bool {
    !BARE_METAL && len >= 8 * MIN_BAND_ROWS
}

/// One part and its region of the joined tensor. Strides count elements.
#[derive(Clone, Copy)]
struct PartCopy {
    first: Addresses<2>,
    run: Loop<2>,
    rows: Loop<2>,
    planes: Loop<2>,
}

/// Queues copies of POD elements, and runs them together.
// Invariant: the first `len` parts are initialized, and have equal numbers of rows.
pub(crate) struct BandedCopy {
    parts: [MaybeUninit<PartCopy>; MAX_PARTS],
    len: usize,
    size: usize,
    /// The joined tensor's stride on the concatenation axis.
    step: usize,
    joining: bool,
}

impl BandedCopy {
    /// Creates a queue of copies to the joined tensor if `joining`, and from it otherwise.
    #[inline(always)]
    pub(crate) fn new<T>(step: isize, joining: bool) -> Self {
        Self {
            parts: [const { MaybeUninit::uninit() }; MAX_PARTS],
            len: 0,
            size: size_of::<T>(),
            step: step.unsigned_abs(),
            joining,
        }
    }

    /// Queues a copy from `src` to `dst` if it benefits from bands. Returns whether it was queued.
    ///
    /// # Safety
    /// As for [`assign`](crate::engine::assign), until [`Self::finish`] has returned. `T` is the type passed
    /// to `new`. The regions of all the copies derive from one pointer to the joined tensor.
    #[inline(always)]
    pub(crate) unsafe fn try_push<T>(
        &mut self,
        domain: &impl Domain<2>,
        dst: *mut T,
        src: *const T,
    ) -> bool {
        let first = self.reorder_operands([dst.cast(), src.cast_mut().cast()]);
        // SAFETY: the copy is valid until `finish`, and `T` is POD.
        is_pod::<T>() && unsafe { self.try_push_untyped(domain.extents(), domain.strides(), first) }
    }

    /// Converts `[dst, src]` to `[joined, part]`, and the reverse.
    #[inline(always)]
    fn reorder_operands<X>(&self, [a, b]: [X; 2]) -> [X; 2] {
        if self.joining { [a, b] } else { [b, a] }
    }

    unsafe fn try_push_untyped(
        &mut self,
        extents: &[usize],
        strides: [&[isize]; 2],
        first: Addresses<2>,
    ) -> bool {
        let mut scratch = [const { MaybeUninit::uninit() }; MAX_RANK];
        let Some(loops) = plan::gather(extents, self.reorder_operands(strides), &mut scratch)
        else {
            return false;
        };
        plan::sort(loops, JOINED);
        let within_row =
            |axis_loop: &&Loop<2>| axis_loop.strides[JOINED].unsigned_abs() <= self.step;
        let (inner, outer) = loops.split_at_mut(loops.iter().take_while(within_row).count());
        let (inner, outer) = (plan::fuse(inner), plan::fuse(outer));
        let (rows, planes, remaining) = plan::split_two_innermost(outer);
        let dense = Loop {
            extent: 1,
            strides: [1; 2],
        };
        let run = inner.first().copied().unwrap_or(dense);
        if inner.len() > 1
            || !remaining.is_empty()
            || rows.extent < MIN_BAND_ROWS
            || run.extent * self.size >= LONG_PART_ROW_BYTES
        {
            return false;
        }
        let part = PartCopy {
            first,
            run,
            rows,
            planes,
        };
        let differs = |other: &PartCopy| other.row_count() != part.row_count();
        if self.len == MAX_PARTS || self.parts().first().is_some_and(differs) {
            // SAFETY: the queued copies stay valid until `finish` has returned.
            unsafe { self.finish() };
        }
        self.parts[self.len].write(part);
        self.len += 1;
        true
    }

    fn parts(&self) -> &[PartCopy] {
        // SAFETY: the first `len` parts are initialized.
        unsafe { slice::from_raw_parts(self.parts.as_ptr().cast(), self.len) }
    }

    /// Runs the queued copies.
    ///
    /// # Safety
    /// See [`Self::try_push`].
    #[inline]
    pub(crate) unsafe fn finish(&mut self) {
        if self.len > 0 {
            // SAFETY: there are parts, and each is still a valid copy.
            unsafe { self.run() };
            self.len = 0;
        }
    }

    #[inline(never)]
    unsafe fn run(&self) {
        let parts = self.parts();
        let mut starts = [parts[0].first; MAX_PARTS];
        let mut row = 0;
        while row < parts[0].row_count() {
            // The number of rows from `row` that are evenly spaced in every part.
            let mut rows = usize::MAX;
            for (start, part) in starts.iter_mut().zip(parts) {
                let (plane, row) = (row / part.rows.extent, row % part.rows.extent);
                let first = self.advance_addresses(part.first, &part.planes, plane);
                *start = self.advance_addresses(first, &part.rows, row);
                rows = rows.min(part.rows.extent - row);
            }
            // SAFETY: each part has `rows` evenly spaced rows from its entry in `starts`.
            unsafe { self.copy_rows(&starts[..parts.len()], rows) };
            row += rows;
        }
    }

    #[inline(always)]
    fn advance_addresses(
        &self,
        cursor: Addresses<2>,
        axis_loop: &Loop<2>,
        steps: usize,
    ) -> Addresses<2> {
        cursor.add_strides(&axis_loop.strides, steps.wrapping_mul(self.size))
    }

    /// # Safety
    /// From its entry in `starts`, each part has `rows` evenly spaced rows.
    unsafe fn copy_rows(&self, starts: &[Addresses<2>], rows: usize) {
        let parts = self.parts();
        let columns: usize = parts.iter().map(|part| part.run.extent).sum();
        let row_bytes = columns * self.size;
        let adjacent = self.are_adjacent(starts);
        let is_dense = |part: &PartCopy| {
            part.run.strides[PART] == 1
                && part.rows.strides == [columns as isize, part.run.extent as isize]
        };
        let packed = adjacent
            && matches!(parts.len(), 2..=MAX_UNROLLED_CHANNELS)
            && parts.iter().all(is_dense);
        let width = parts[0].run.extent * self.size;
        let are_channels = packed
            && matches!(width, 1 | 2 | 4 | 8)
            && parts
                .iter()
                .all(|part| part.run.extent == parts[0].run.extent);
        // SAFETY: each branch has checked the layout that its kernel requires, and copies only `rows` rows.
        unsafe {
            if are_channels {
                let channel_copy = UnrolledChannelCopy {
                    pixels: starts[0][JOINED],
                    planes: array::from_fn(|part| starts[part % starts.len()][PART]),
                    channels: starts.len(),
                    count: rows,
                    width,
                    packing: self.joining,
                };
                return channel_copy.copy();
            }
            if adjacent && parts.len() > 1 && row_bytes <= MAX_PLANAR_ROW_BYTES * parts.len() {
                return self.copy_through_planes(starts, rows, columns);
            }
            let copied_rows = if packed {
                self.copy_packed_rows(starts, rows)
            } else {
                0
            };
            let band = (BAND_BYTES / row_bytes).max(2 * MIN_BAND_ROWS);
            for row in (copied_rows..rows).step_by(band) {
                for (&start, part) in starts.iter().zip(parts) {
                    let first = self.advance_addresses(start, &part.rows, row);
                    self.copy(first, part.run, part.rows.with_extent(band.min(rows - row)));
                }
            }
        }
    }

    /// Returns true if the parts form one dense run in each row of the joined tensor.
    fn are_adjacent(&self, starts: &[Addresses<2>]) -> bool {
        let parts = self.parts();
        let mut next = starts[0][JOINED];
        starts.iter().zip(parts).all(|(start, part)| {
            let follows = start[JOINED] == next;
            next = next.wrapping_add(part.run.extent * self.size);
            follows
                && part.run.strides[JOINED] == 1
                && part.rows.strides[JOINED] == parts[0].rows.strides[JOINED]
        })
    }

    /// Copies each part's row in whole registers. Later stores overwrite the excess bytes, so the caller must
    /// copy the last few rows. Returns the number of rows copied.
    ///
    /// # Safety
    /// As for [`Self::copy_rows`]. There are 2, 3 or 4 dense parts, which fill the rows of a dense joined
    /// tensor.
    unsafe fn copy_packed_rows(&self, starts: &[Addresses<2>], rows: usize) -> usize {
        let are_short = self
            .parts()
            .iter()
            .all(|part| part.run.extent * self.size <= SEGMENT);
        simd::run_vectorized(
            #[inline(always)]
            // SAFETY: each arm passes the number of parts, and a move of one segment only if no part's row is
            // longer.
            move || unsafe {
                match (starts.len(), are_short) {
                    (2, true) => self.move_runs::<2, SEGMENT>(starts, rows),
                    (3, true) => self.move_runs::<3, SEGMENT>(starts, rows),
                    (_, true) => self.move_runs::<4, SEGMENT>(starts, rows),
                    (2, false) => self.move_runs::<2, { 2 * SEGMENT }>(starts, rows),
                    (3, false) => self.move_runs::<3, { 2 * SEGMENT }>(starts, rows),
                    (_, false) => self.move_runs::<4, { 2 * SEGMENT }>(starts, rows),
                }
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn move_runs<const PARTS: usize, const MOVE: usize>(
        &self,
        starts: &[Addresses<2>],
        rows: usize,
    ) -> usize {
        let widths: [usize; PARTS] =
            array::from_fn(|part| self.parts()[part].run.extent * self.size);
        let (pitch, min_width): (usize, usize) = (
            widths.iter().sum(),
            widths.into_iter().fold(MOVE, usize::min),
        );
        let count = rows.saturating_sub(MOVE.div_ceil(min_width));
        let mut pointers: [_; PARTS] = array::from_fn(|part| self.reorder_operands(starts[part]));
        let steps = widths.map(|width| self.reorder_operands([pitch, width]));
        for _ in 0..count {
            for part in 0..PARTS {
                let [dst, src] = pointers[part];
                let [joined_address, part_address] = self.reorder_operands(pointers[part]);
                Bounds::from_run(starts[0][JOINED], rows * pitch)
                    .check(joined_address, MOVE.max(widths[part]));
                Bounds::from_run(starts[part][PART], rows * widths[part])
                    .check(part_address, MOVE.max(widths[part]));
                let mut copied = 0;
                // SAFETY: the excess is less than `MOVE` bytes, so it is within the remaining rows.
                unsafe {
                    loop {
                        // Clamping prevents the optimizer from replacing the loop with a `memcpy` call.
                        let offset = if MOVE == SEGMENT {
                            0
                        } else {
                            copied.min(widths[part].saturating_sub(MOVE))
                        };
                        ptr::copy_nonoverlapping(src.add(offset), dst.add(offset), MOVE);
                        copied += MOVE;
                        if MOVE == SEGMENT || copied >= widths[part] {
                            break;
                        }
                    }
                    pointers[part] = [dst.add(steps[part][0]), src.add(steps[part][1])];
                }
            }
        }
        count
    }

    /// Passes each band through a buffer with one plane for each of the `columns`, so that both steps
    /// are copies with vector kernels.
    ///
    /// # Safety
    /// As for [`Self::copy_rows`]. The parts are adjacent, and the rows are short enough for a band to fit in
    /// the buffer.
    #[inline(never)]
    unsafe fn copy_through_planes(&self, starts: &[Addresses<2>], rows: usize, columns: usize) {
        const { assert!(BAND_BYTES / (MAX_PLANAR_ROW_BYTES * MAX_PARTS) >= 2 * CACHE_LINE) };
        let mut planes = StackBuffer::<BAND_BYTES>::EMPTY;
        let planes = planes.as_mut_ptr::<u8>();

        // An odd number of cache lines spreads the planes over the cache's sets.
        let band = ((BAND_BYTES / columns / CACHE_LINE - 1) | 1) * CACHE_LINE / self.size;
        let parts = self.parts();
        let make_loop = |extent, strides| Loop { extent, strides };
        for row in (0..rows).step_by(band) {
            let count = band.min(rows - row);
            // SAFETY: the planes hold `columns * band` elements, and each is written before it is read.
            let copy_joined_band = || unsafe {
                let joined = self.advance_addresses(starts[0], &parts[0].rows, row)[JOINED];
                let rows = make_loop(count, [parts[0].rows.strides[JOINED], 1]);
                self.copy(
                    [joined, planes],
                    make_loop(columns, [1, band as isize]),
                    rows,
                );
            };
            if !self.joining {
                copy_joined_band();
            }
            let mut plane = planes;
            for (&start, part) in starts.iter().zip(parts) {
                let part_address = self.advance_addresses(start, &part.rows, row)[PART];
                let run = make_loop(part.run.extent, [band as isize, part.run.strides[PART]]);
                // SAFETY: the loops address the part's rows and the planes of its columns.
                unsafe {
                    self.copy(
                        [plane, part_address],
                        run,
                        make_loop(count, [1, part.rows.strides[PART]]),
                    )
                };
                plane = plane.wrapping_add(run.extent * band * self.size);
            }
            if self.joining {
                copy_joined_band();
            }
        }
    }

    /// # Safety
    /// `first`, `run` and `rows` meet the preconditions of [`assign`](crate::engine::assign).
    unsafe fn copy(&self, first: Addresses<2>, run: Loop<2>, rows: Loop<2>) {
        let strides = [JOINED, PART].map(|operand| [rows.strides[operand], run.strides[operand]]);
        let domain = RuntimeDomain {
            extents: &[rows.extent, run.extent],
            strides: self.reorder_operands([&strides[JOINED][..], &strides[PART]]),
        };
        let [dst, src] = self.reorder_operands(first);
        // SAFETY: the domain has the two loops, with the destination first.
        unsafe { copy_bytes(&domain, dst, src, self.size) }
    }
}

impl PartCopy {
    fn row_count(&self) -> usize {
        self.rows.extent * self.planes.extent
    }
}
