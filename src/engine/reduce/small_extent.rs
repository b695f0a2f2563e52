//! Two to four elements for each output, merged in registers: channels, pairs of planes, pooling.
//!
//! With the count and the strides as constants, the optimizer vectorizes across the outputs.

use super::job::Job;
use super::plan::{JobOffsets, ORIGIN, OUTPUT, POSITION, SOURCE};
use super::reducers::Reducer;
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::simd::{InstructionSet, Routine, Vector};

/// The memory layout of one output's terms, relative to those of the next output.
#[derive(Clone, Copy)]
pub(super) enum TermLayout {
    /// Each term is in a separate contiguous row.
    Planar,
    /// The terms of one output are adjacent.
    Interleaved,
    /// Each of two rows has a pair of adjacent terms.
    TwoByTwo,
}

impl TermLayout {
    #[inline(always)]
    pub fn detect<R: Reducer>(job: &Job<'_, R>) -> Option<Self> {
        let (row, (run, outer)) = (split_innermost(job.kept).0, split_innermost(job.reduced));
        let out_of_order = R::ORDERED && !outer.is_empty();
        if !(2..=4).contains(&job.count) || row.strides[OUTPUT] != 1 || out_of_order {
            return None;
        }
        let is_interleaved = run.strides[SOURCE] == 1 && run.is_fusible_for(SOURCE, &row);
        match (row.strides[SOURCE], outer) {
            (1, _) => Some(Self::Planar),
            (_, []) if is_interleaved => Some(Self::Interleaved),
            _ if is_interleaved => Some(Self::TwoByTwo),
            _ => None,
        }
    }
}

/// Requires a valid job that has a [`TermLayout`].
pub(super) struct SmallExtent;

impl<R: Reducer> Routine<&Job<'_, R>> for SmallExtent {
    /// Whether the kernel ran. Untuned instruction sets are rare, so the kernel is not compiled for them.
    type Output = bool;

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, job: &Job<'_, R>) -> bool {
        if const { !I::F32::IS_TUNED } {
            return false;
        }
        let job = &job.copy_to_local();
        let (run, outer) = split_innermost(job.reduced);
        let step = run.strides;
        // Four elements are two pairs, whether they come from one loop or from two.
        let pairs = outer
            .first()
            .map_or(ORIGIN.add_strides(&step, 2), |outer: &Loop<3>| {
                outer.strides
            });
        let (next, third) = ([0, 1, step[POSITION]], [0, 2, pairs[POSITION]]);
        // SAFETY: each arm restates the job's loops, with constants where the layout fixes them.
        unsafe {
            match (TermLayout::detect(job), job.count) {
                (Some(TermLayout::Planar), 2) => {
                    merge_terms_per_output::<R, 2>(job, 1, step, pairs)
                }
                (Some(TermLayout::Planar), 3) => {
                    merge_terms_per_output::<R, 3>(job, 1, step, pairs)
                }
                (Some(TermLayout::Planar), _) => {
                    merge_terms_per_output::<R, 4>(job, 1, step, pairs)
                }
                (Some(TermLayout::Interleaved), 2) => {
                    merge_terms_per_output::<R, 2>(job, 2, next, third)
                }
                (Some(TermLayout::Interleaved), 3) => {
                    merge_terms_per_output::<R, 3>(job, 3, next, third)
                }
                (Some(TermLayout::Interleaved), _) => {
                    merge_terms_per_output::<R, 4>(job, 4, next, third)
                }
                (Some(TermLayout::TwoByTwo), _) => {
                    merge_terms_per_output::<R, 4>(job, 2, next, pairs)
                }
                (None, _) => unreachable!("expected a job with a `TermLayout`"),
            }
        }
        true
    }
}

/// The terms of an output are at the relative offsets 0, `step`, `pairs` and `pairs + step`.
///
/// # Safety
/// The job is valid, and the arguments restate its loops.
#[inline(always)]
unsafe fn merge_terms_per_output<R: Reducer, const COUNT: usize>(
    job: &Job<'_, R>,
    stride: isize,
    step: JobOffsets,
    pairs: JobOffsets,
) {
    let (row, rows) = split_innermost(job.kept);
    for first in Positions::new(rows, job.origin) {
        for index in 0..row.extent {
            let offsets = first.add_strides(&[1, stride, 0], index);
            let third = offsets.add_strides(&pairs, 1);
            // SAFETY: these are the offsets of one output and of its `COUNT` elements.
            unsafe {
                let center = job.read_center(offsets);
                let mut partial = R::merge(
                    job.read_term(offsets, center),
                    job.read_term(offsets.add_strides(&step, 1), center),
                );
                if COUNT > 2 {
                    partial = R::merge(partial, job.read_term(third, center));
                }
                if COUNT > 3 {
                    partial = R::merge(partial, job.read_term(third.add_strides(&step, 1), center));
                }
                job.write(offsets, job.reducer.finish_partial(partial, COUNT));
            }
        }
    }
}
