//! One output at a time, or four, for a reduced axis that is innermost in memory.
//!
//! Each `unsafe` function here needs a valid job, offsets and loops that are parts of its own, and a
//! CPU that supports `I`.

use core::slice;

use super::job::Job;
use super::plan::{JobOffsets, ORIGIN, OUTPUT, POSITION, SOURCE};
use super::reducers::Reducer;
use super::tuning::CHAIN_LEN;
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::simd::{InstructionSet, Routine, Vector};

/// Requires a valid job with a nonzero `count`.
pub(super) struct InnerReduction;

impl<R: Reducer> Routine<&Job<'_, R>> for InnerReduction {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) {
        let job = job.copy_to_local();
        let (run, outer) = split_innermost(job.reduced);
        let (row, rows) = split_innermost(job.kept);
        let one_block =
            outer.is_empty() && run.strides[SOURCE] == 1 && run.extent <= R::max_block_len::<I>();
        let (outer_loop, planes) = split_innermost(outer);
        let has_short_runs = is_short_run::<R>(&run);
        // SAFETY: the offsets are those of the job's loops.
        unsafe {
            for first in Positions::new(rows, job.origin) {
                if one_block {
                    for index in 0..row.extent {
                        let offsets = first.add_strides(&row.strides, index);
                        let partial =
                            reduce_dense::<R, I>(&job, offsets, &run, job.read_center(offsets));
                        job.write(offsets, job.reducer.finish_partial(partial, job.count));
                    }
                    continue;
                }
                for index in 0..row.extent {
                    let offsets = first.add_strides(&row.strides, index);
                    let (center, mut total) = (job.read_center(offsets), R::empty_total());
                    for mut start in Positions::new(planes, offsets) {
                        let mut remaining = outer_loop.extent;
                        if const { I::F32::IS_TUNED && R::SHORT_RUNS.start < R::SHORT_RUNS.end } {
                            while has_short_runs && remaining >= 4 {
                                let group_count = (remaining / 4).min(CHAIN_LEN / 2);
                                let partial = reduce_short_runs::<R, I>(
                                    &job,
                                    start,
                                    [&run, &outer_loop],
                                    group_count,
                                    center,
                                );
                                total = R::accumulate(total, partial);
                                start = start.add_strides(&outer_loop.strides, 4 * group_count);
                                remaining -= 4 * group_count;
                            }
                        }
                        for _ in 0..remaining {
                            total = accumulate_run::<R, I>(&job, total, start, &run, center);
                            start = start.add_strides(&outer_loop.strides, 1);
                        }
                    }
                    job.write(offsets, job.reducer.finish(total, job.count));
                }
            }
        }
    }
}

/// Requires a valid job that is one contiguous run from index zero. It has almost no setup cost.
pub(super) struct SingleRun;

impl<R: Reducer> Routine<&Job<'_, R>> for SingleRun {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) {
        let run = Loop {
            extent: job.count,
            strides: [0, 1, 1],
        };
        let offsets = ORIGIN;
        // SAFETY: the offsets are those of that run.
        unsafe {
            if job.count <= R::max_block_len::<I>() {
                let partial = reduce_dense::<R, I>(job, offsets, &run, job.read_center(offsets));
                return job.write(offsets, job.reducer.finish_partial(partial, job.count));
            }
            let total = accumulate_run::<R, I>(
                job,
                R::empty_total(),
                offsets,
                &run,
                job.read_center(offsets),
            );
            job.write(offsets, job.reducer.finish(total, job.count));
        }
    }
}

/// Returns whether `R::reduce_four_slices` accepts `run`.
#[inline(always)]
fn is_short_run<R: Reducer>(run: &Loop<3>) -> bool {
    R::supports_short_runs() && run.strides[SOURCE] == 1 && R::SHORT_RUNS.contains(&run.extent)
}

/// The partial result of `4 * fours` dense runs, whose length is one of `SHORT_RUNS`. If they were reduced one by one,
/// each would wait for the total of those before it.
///
/// The four runs are merged in registers, into one accumulator. The SLP vectorizer of LLVM 23 crashes
/// on a sum of several scalar accumulators that were extracted from the lanes of a register.
#[inline(always)]
unsafe fn reduce_short_runs<R: Reducer, I: InstructionSet>(
    job: &Job<'_, R>,
    mut start: JobOffsets,
    [run, outer_loop]: [&Loop<3>; 2],
    group_count: usize,
    center: R::Center,
) -> R::Partial {
    let mut partial = R::empty_partial(0);
    for _ in 0..group_count {
        // SAFETY: `outer_loop` has four more runs.
        let [merged] = unsafe {
            let starts = [0, 1, 2, 3].map(|step| start.add_strides(&outer_loop.strides, step));
            let starts = starts.map(|offsets| job.source_ptr(offsets, run.extent));
            R::reduce_four_slices::<I, 1>(starts, run.extent, [center; 4])
        };
        partial = R::merge(partial, merged);
        start = start.add_strides(&outer_loop.strides, 4);
    }
    partial
}

/// Adds the elements of one loop to a total, a block at a time.
#[inline(always)]
unsafe fn accumulate_run<R: Reducer, I: InstructionSet>(
    job: &Job<'_, R>,
    mut total: R::Total,
    start: JobOffsets,
    run: &Loop<3>,
    center: R::Center,
) -> R::Total {
    let is_dense = run.strides[SOURCE] == 1;
    let max_len = if is_dense {
        R::max_block_len::<I>()
    } else {
        4 * CHAIN_LEN
    };
    let mut done = 0;
    while done < run.extent {
        let offsets = start.add_strides(&run.strides, done);
        let block = run.with_extent(max_len.min(run.extent - done));
        // SAFETY: the block is part of the run.
        let partial = unsafe {
            if is_dense {
                reduce_dense::<R, I>(job, offsets, &block, center)
            } else {
                reduce_strided(job, offsets, &block, center)
            }
        };
        total = R::accumulate(total, partial);
        done += block.extent;
    }
    total
}

#[inline(always)]
unsafe fn reduce_dense<R: Reducer, I: InstructionSet>(
    job: &Job<'_, R>,
    offsets: JobOffsets,
    block: &Loop<3>,
    center: R::Center,
) -> R::Partial {
    let positions = (offsets[POSITION] as usize, block.strides[POSITION] as usize);
    // SAFETY: the block's elements are contiguous, and the CPU supports `I`.
    unsafe {
        let run = slice::from_raw_parts(job.source_ptr(offsets, block.extent), block.extent);
        R::reduce_slice::<I>(run, center, positions)
    }
}

/// The partial result of at most `4 * CHAIN_LEN` elements with any stride.
#[inline(always)]
pub(super) unsafe fn reduce_strided<R: Reducer>(
    job: &Job<'_, R>,
    mut offsets: JobOffsets,
    block: &Loop<3>,
    center: R::Center,
) -> R::Partial {
    let mut partial = R::empty_partial(offsets[POSITION] as usize);
    // SAFETY: together the loops take the block's steps.
    unsafe {
        for _ in 0..block.extent / 4 {
            partial = R::merge(
                partial,
                job.merge_four_terms(offsets, &block.strides, center),
            );
            offsets = offsets.add_strides(&block.strides, 4);
        }
        for _ in 0..block.extent % 4 {
            partial = R::merge(partial, job.read_term(offsets, center));
            offsets = offsets.add_strides(&block.strides, 1);
        }
    }
    partial
}

/// Four outputs at a time, where each has one short, dense run of floats. Requires a valid job that it
/// [`supports`](Self::supports).
pub(super) struct FourRuns;

impl FourRuns {
    #[inline(always)]
    pub fn supports<R: Reducer>(job: &Job<'_, R>) -> bool {
        let (row, (run, outer)) = (split_innermost(job.kept).0, split_innermost(job.reduced));
        // Two or three elements are faster in `SmallExtent`.
        outer.is_empty()
            && is_short_run::<R>(&run)
            && run.extent >= 4
            && row.extent >= 4
            && row.strides[OUTPUT] == 1
    }
}

impl<R: Reducer> Routine<&Job<'_, R>> for FourRuns {
    /// Whether the kernel ran. Untuned instruction sets are rare, so the kernel is not compiled for them.
    type Output = bool;

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) -> bool {
        if const { !I::F32::IS_TUNED } {
            return false;
        }
        let job = &job.copy_to_local();
        // SAFETY: each arm passes the job's count, in a form that shows the optimizer its range.
        unsafe {
            match job.count {
                4 => reduce_groups_of_four::<R, I>(job, 4),
                8 => reduce_groups_of_four::<R, I>(job, 8),
                len @ 5..8 => reduce_groups_of_four::<R, I>(job, len.clamp(5, 7)),
                len @ 9..16 => reduce_groups_of_four::<R, I>(job, len.clamp(9, 15)),
                len => reduce_groups_of_four::<R, I>(job, len),
            }
        }
        true
    }
}

#[inline(always)]
unsafe fn reduce_groups_of_four<R: Reducer, I: InstructionSet>(job: &Job<'_, R>, len: usize) {
    let (row, rows) = split_innermost(job.kept);
    let strides = [1, row.strides[SOURCE], 0];
    for first in Positions::new(rows, job.origin) {
        let group_offsets =
            |index: usize| [0, 1, 2, 3].map(|step| first.add_strides(&strides, index + step));
        let last = row.extent - 4;
        // SAFETY: the offsets are those of four adjacent outputs, and `len` is one of the short runs.
        unsafe {
            // The last four may overlap the four before, which write over their centers.
            let last_centers = group_offsets(last).map(|offsets| job.read_center(offsets));
            for batch in 0..last.div_ceil(4) {
                let offsets = group_offsets(4 * batch);
                write_four_outputs::<R, I>(
                    job,
                    offsets,
                    len,
                    offsets.map(|offsets| job.read_center(offsets)),
                );
            }
            write_four_outputs::<R, I>(job, group_offsets(last), len, last_centers);
        }
    }
}

#[inline(always)]
unsafe fn write_four_outputs<R: Reducer, I: InstructionSet>(
    job: &Job<'_, R>,
    offsets: [JobOffsets; 4],
    len: usize,
    centers: [R::Center; 4],
) {
    // SAFETY: each of the four adjacent outputs has a dense run of `len` elements.
    unsafe {
        let starts = offsets.map(|offsets| job.source_ptr(offsets, len));
        let partials = R::reduce_four_slices::<I, 4>(starts, len, centers);
        let values = partials.map(|partial| job.reducer.finish_partial(partial, len));
        job.output_ptr(offsets[0], 4)
            .cast::<[R::Output; 4]>()
            .write(values);
    }
}
