//! A tile of outputs at a time, for a kept axis that is innermost in memory.
//!
//! Rows of the source are merged into a row of partial results, in loops that the optimizer
//! vectorizes. Narrow rows that are contiguous in memory are processed several at a time.

use core::mem::MaybeUninit;
use core::slice;

use super::job::Job;
use super::plan::{JobOffsets, ORIGIN, OUTPUT, SOURCE};
use super::reducers::Reducer;
use super::tuning::{CHAIN_LEN, MAX_PARTIAL_LEN, MAX_WIDENED_ROW, TILE_BYTES};
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::engine::scratch::StackBuffer;
use crate::simd::{InstructionSet, Routine};

static_assertions::const_assert!(4 * CHAIN_LEN * MAX_WIDENED_ROW <= MAX_PARTIAL_LEN);

/// Returns how many steps of `reduced_loop` are concatenated into one wide row, if the kept loop `row` is narrow.
#[inline(always)]
pub(super) fn count_rows_per_wide_row<R: Reducer>(row: &Loop<3>, reduced_loop: &Loop<3>) -> usize {
    let is_contiguous = row.strides[SOURCE] == 1 && row.is_fusible_for(SOURCE, reduced_loop);
    if !is_contiguous || row.extent > MAX_WIDENED_ROW / 4 {
        return 1;
    }
    let max_repeats =
        (MAX_WIDENED_ROW.min(OutputTile::<R>::CAPACITY) / row.extent).min(reduced_loop.extent / 16);
    1 << max_repeats.max(1).ilog2()
}

/// Requires a valid job with a nonzero `count`, and a reducer that is not `ORDERED`.
pub(super) struct OuterReduction;

impl<R: Reducer> Routine<&Job<'_, R>> for OuterReduction {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) {
        let job = job.copy_to_local();
        let (row, rows) = split_innermost(job.kept);
        let repeats = count_rows_per_wide_row::<R>(&row, &split_innermost(job.reduced).0);
        let mut scratch = StackBuffer::EMPTY;
        for first in Positions::new(rows, job.origin) {
            let mut done = 0;
            while done < row.extent {
                let tile_row = row.with_extent(OutputTile::<R>::CAPACITY.min(row.extent - done));
                let offsets = first.add_strides(&row.strides, done);
                // SAFETY: the part is within the job's row, and a widened row fits the tile.
                unsafe { OutputTile::new(&job, &mut scratch, offsets, tile_row, repeats).reduce() };
                done += tile_row.extent;
            }
        }
    }
}

/// The outputs along `row` from `first`. Its `unsafe` methods need offsets within the job.
struct OutputTile<'a, R: Reducer> {
    job: &'a Job<'a, R>,
    first: JobOffsets,
    row: Loop<3>,
    /// A power of two: the rows of the source in one row of `partials`.
    repeats: usize,
    partials: &'a mut [R::Partial],
    /// One for each partial result, if the reducer is centered.
    centers: *const R::Center,
    /// One for each output, initialized once `has_totals` is set.
    totals: &'a mut [MaybeUninit<R::Total>],
    has_totals: bool,
}

impl<'a, R: Reducer> OutputTile<'a, R> {
    /// The maximum number of outputs in a tile. As a multiple of 64, it keeps each array aligned.
    const CAPACITY: usize = {
        let center = if R::CENTERED {
            size_of::<R::Center>()
        } else {
            0
        };
        (TILE_BYTES / (size_of::<R::Partial>() + size_of::<R::Total>() + center)) & !63
    };

    #[inline(always)]
    unsafe fn new(
        job: &'a Job<'a, R>,
        scratch: &'a mut StackBuffer<TILE_BYTES>,
        first: JobOffsets,
        row: Loop<3>,
        repeats: usize,
    ) -> Self {
        let width = row.extent * repeats;
        // SAFETY: `width` is at most `CAPACITY`, for which the three arrays fit `scratch`.
        unsafe {
            let partials = scratch.as_mut_ptr::<R::Partial>();
            let totals = partials.add(Self::CAPACITY).cast::<MaybeUninit<R::Total>>();
            let centers = totals.add(Self::CAPACITY).cast::<R::Center>();
            for index in 0..width {
                partials.add(index).write(R::empty_partial(0));
            }
            if R::CENTERED {
                for repeat in 0..repeats {
                    for index in 0..row.extent {
                        let center = job.read_center(first.add_strides(&row.strides, index));
                        centers.add(repeat * row.extent + index).write(center);
                    }
                }
            }
            Self {
                job,
                first,
                row,
                repeats,
                partials: slice::from_raw_parts_mut(partials, width),
                centers,
                totals: slice::from_raw_parts_mut(totals, row.extent),
                has_totals: false,
            }
        }
    }

    #[inline(always)]
    unsafe fn reduce(mut self) {
        let (reduced_loop, outer) = split_innermost(self.job.reduced);
        let wide_strides = ORIGIN.add_strides(&reduced_loop.strides, self.repeats);
        let mut chain = 0;
        // SAFETY: each merge covers the next `row_count` steps of `reduced_loop`.
        unsafe {
            for start in Positions::new(outer, self.first) {
                let mut done = 0;
                while done < reduced_loop.extent {
                    let (offsets, remaining) = (
                        start.add_strides(&reduced_loop.strides, done),
                        reduced_loop.extent - done,
                    );
                    if chain == CHAIN_LEN {
                        self.flush();
                        self.partials.fill(R::empty_partial(0));
                        chain = 0;
                    }
                    let row_count = if remaining >= 4 * self.repeats {
                        self.merge::<true>(offsets, &wide_strides, self.partials.len());
                        4 * self.repeats
                    } else {
                        let row_count = remaining.min(self.repeats);
                        self.merge::<false>(offsets, &wide_strides, row_count * self.row.extent);
                        row_count
                    };
                    done += row_count;
                    chain += 1;
                }
            }
            self.write();
        }
    }

    /// Merges one row of `width` elements into the partial results, or four that are `reduced_loop` apart.
    #[inline(always)]
    unsafe fn merge<const FOUR: bool>(
        &mut self,
        offsets: JobOffsets,
        reduced_loop: &[isize; 3],
        width: usize,
    ) {
        // SAFETY: both arms pass the row's own stride. A constant one lets the loop vectorize.
        unsafe {
            match self.row.strides[SOURCE] {
                1 => self.merge_with_stride::<FOUR>(offsets, reduced_loop, width, 1),
                stride => self.merge_with_stride::<FOUR>(offsets, reduced_loop, width, stride),
            }
        }
    }

    #[inline(always)]
    unsafe fn merge_with_stride<const FOUR: bool>(
        &mut self,
        first: JobOffsets,
        reduced_loop: &[isize; 3],
        width: usize,
        stride: isize,
    ) {
        for (index, partial) in self.partials[..width].iter_mut().enumerate() {
            let offsets = first.add_strides(&[0, stride, 0], index);
            // SAFETY: `index` is within the row, and a centered reducer has a center for it.
            let terms = unsafe {
                let center = if R::CENTERED {
                    self.centers.add(index).read()
                } else {
                    self.job.read_center(first)
                };
                if FOUR {
                    self.job.merge_four_terms(offsets, reduced_loop, center)
                } else {
                    self.job.read_term(offsets, center)
                }
            };
            *partial = R::merge(*partial, terms);
        }
    }

    /// Merges the repeats of a widened row, which leaves one partial result for each output.
    #[inline(always)]
    fn merge_repeats(&mut self) {
        let mut width = self.partials.len();
        while width > self.row.extent {
            width /= 2;
            let (low, high) = self.partials.split_at_mut(width);
            for (low, high) in low.iter_mut().zip(high) {
                *low = R::merge(*low, *high);
            }
        }
    }

    /// Adds the partial results to the totals.
    #[inline(always)]
    fn flush(&mut self) {
        self.merge_repeats();
        if !self.has_totals {
            self.totals.fill(MaybeUninit::new(R::empty_total()));
            self.has_totals = true;
        }
        for (total, &partial) in self.totals.iter_mut().zip(&*self.partials) {
            // SAFETY: `has_totals` is set.
            total.write(R::accumulate(unsafe { total.assume_init() }, partial));
        }
    }

    #[inline(always)]
    unsafe fn write(&mut self) {
        let (job, first) = (self.job, self.first);
        self.merge_repeats();
        let partials = &self.partials[..self.row.extent];
        // SAFETY: the offsets are those of the tile's outputs.
        unsafe {
            if self.has_totals {
                for (index, (total, &partial)) in self.totals.iter().zip(partials).enumerate() {
                    let total = R::accumulate(total.assume_init(), partial);
                    let offsets = first.add_strides(&self.row.strides, index);
                    job.write(offsets, job.reducer.finish(total, job.count));
                }
            } else {
                // The optimizer makes a vector loop of this for a stride of 1.
                let strides = [self.row.strides[OUTPUT], 0, 0];
                for (index, &partial) in partials.iter().enumerate() {
                    let value = job.reducer.finish_partial(partial, job.count);
                    job.write(first.add_strides(&strides, index), value);
                }
            }
        }
    }
}
