//! The positions of extremes, a tile of outputs at a time, for a kept axis that is innermost in memory.
//!
//! `OuterReduction` would keep a pair of a value and a `usize` for each output, which the optimizer does not
//! vectorize. Here the values and their 32-bit steps have an array each.

use core::hint::select_unpredictable;
use core::mem::MaybeUninit;

use super::job::Job;
use super::outer::count_rows_per_wide_row;
use super::plan::{JobOffsets, ORIGIN, OUTPUT, POSITION, SOURCE};
use super::reducers::Reducer;
use super::tuning::{ARG_EXTREME_TILE, MAX_WIDENED_ROW};
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::simd::{InstructionSet, Routine};

static_assertions::const_assert!(MAX_WIDENED_ROW <= ARG_EXTREME_TILE);

/// Requires a valid job with a nonzero `count` and an `ORDERED` reducer, that it [`supports`](Self::supports).
pub(super) struct OuterArgExtreme;

impl OuterArgExtreme {
    #[inline(always)]
    pub fn supports(reduced: &[Loop<3>]) -> bool {
        matches!(reduced, [reduced_loop] if u32::try_from(reduced_loop.extent).is_ok())
    }
}

impl<R: Reducer> Routine<&Job<'_, R>> for OuterArgExtreme {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) {
        let job = &job.copy_to_local();
        let ((row, rows), reduced_loop) =
            (split_innermost(job.kept), split_innermost(job.reduced).0);
        let repeats = count_rows_per_wide_row::<R>(&row, &reduced_loop);
        let mut best = [MaybeUninit::uninit(); ARG_EXTREME_TILE];
        let mut steps = [MaybeUninit::uninit(); ARG_EXTREME_TILE];
        for first in Positions::new(rows, job.origin) {
            let mut done = 0;
            while done < row.extent {
                let tile_row = row.with_extent(ARG_EXTREME_TILE.min(row.extent - done));
                let mut tile = ArgExtremeAccumulators {
                    job,
                    first: first.add_strides(&row.strides, done),
                    row: tile_row,
                    reduced_loop,
                    repeats,
                    best: &mut best[..tile_row.extent * repeats],
                    steps: &mut steps[..tile_row.extent * repeats],
                };
                // SAFETY: the part is within the job's row, and `count_rows_per_wide_row` leaves at least one wide row.
                unsafe {
                    tile.search();
                    tile.write();
                }
                done += tile_row.extent;
            }
        }
    }
}

/// For each column of a wide row, which is `repeats` rows of the source, the best element so far and the
/// wide row that has it. Its `unsafe` methods need offsets within the job.
struct ArgExtremeAccumulators<'a, R: Reducer> {
    job: &'a Job<'a, R>,
    first: JobOffsets,
    row: Loop<3>,
    reduced_loop: Loop<3>,
    repeats: usize,
    best: &'a mut [MaybeUninit<R::Input>],
    steps: &'a mut [MaybeUninit<u32>],
}

impl<R: Reducer> ArgExtremeAccumulators<'_, R> {
    #[inline(always)]
    unsafe fn search(&mut self) {
        let (width, wide_row_count) = (self.best.len(), self.reduced_loop.extent / self.repeats);
        // SAFETY: the first call fills the arrays. Each later one takes the next wide rows, or what is left of one.
        unsafe {
            self.update_extremes::<1, true>(0, width);
            let mut step = 1;
            while step < wide_row_count + 1 {
                if step + 4 <= wide_row_count {
                    self.update_extremes::<4, false>(step, width);
                    step += 4;
                } else {
                    let remaining = self.reduced_loop.extent - step * self.repeats;
                    self.update_extremes::<1, false>(
                        step,
                        remaining.min(self.repeats) * self.row.extent,
                    );
                    step += 1;
                }
            }
        }
    }

    /// Updates the extremes of the first `width` columns with `ROWS` wide rows, starting at `step`.
    #[inline(always)]
    unsafe fn update_extremes<const ROWS: usize, const IS_FIRST: bool>(
        &mut self,
        step: usize,
        width: usize,
    ) {
        let wide_strides = ORIGIN.add_strides(&self.reduced_loop.strides, self.repeats);
        // The optimizer makes a vector loop of this for a stride of 1.
        let (first, stride) = (
            self.first.add_strides(&wide_strides, step),
            self.row.strides[SOURCE],
        );
        for (column, (best, offsets)) in self.best[..width]
            .iter_mut()
            .zip(&mut *self.steps)
            .enumerate()
        {
            let top = first.add_strides(&[0, stride, 0], column);
            // SAFETY: the source has these rows and this column, and only the first call finds the arrays empty.
            unsafe {
                let element = |row: usize| {
                    self.job
                        .source_ptr(top.add_strides(&wide_strides, row), 1)
                        .read()
                };
                let (mut extreme, mut extreme_step) = if IS_FIRST {
                    (element(0), 0)
                } else {
                    (best.assume_init(), offsets.assume_init())
                };
                for row in usize::from(IS_FIRST)..ROWS {
                    let replaces = R::replaces(element(row), extreme);
                    extreme = select_unpredictable(replaces, element(row), extreme);
                    extreme_step =
                        select_unpredictable(replaces, (step + row) as u32, extreme_step);
                }
                best.write(extreme);
                offsets.write(extreme_step);
            }
        }
    }

    /// Writes the outputs. `search` must have run.
    #[inline(always)]
    unsafe fn write(&self) {
        let (job, strides) = (self.job, [self.row.strides[OUTPUT], 0, 0]);
        // SAFETY: the search has filled the arrays, and the offsets are those of the tile's outputs.
        unsafe {
            let extreme = |index: usize, repeat: usize| {
                let column = repeat * self.row.extent + index;
                let step = self.steps.get_unchecked(column).assume_init() as usize;
                let position =
                    (step * self.repeats + repeat) * self.reduced_loop.strides[POSITION] as usize;
                let element = self.best.get_unchecked(column).assume_init();
                R::term(element, job.read_center(self.first), position)
            };
            for index in 0..self.row.extent {
                let position = if self.repeats == 1 {
                    job.reducer.finish_partial(extreme(index, 0), job.count)
                } else {
                    let extremes = (0..self.repeats).map(|repeat| extreme(index, repeat));
                    job.reducer
                        .finish(extremes.fold(R::empty_total(), R::accumulate), job.count)
                };
                job.write(self.first.add_strides(&strides, index), position);
            }
        }
    }
}
