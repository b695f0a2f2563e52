//! The loops of a computed reduction.

use core::mem::MaybeUninit;

use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Cursor, Loop, Pointers, Positions, has_zero_strides};
use crate::engine::reduce::plan::{OUTPUT, ReducePlan};
use crate::engine::reduce::reducers::Reducer;
use crate::engine::reduce::tuning::{CHAIN_LEN, COMPUTED_ROW, SHORT_COMPUTED_RUN};
use crate::simd::{InstructionSet, Routine};

/// The arguments of a kernel.
///
/// A job is *valid* if its loops reach, from `first`, only what the closure may be called with, and from
/// `output`, only elements that can be written. Each `unsafe` function here needs a valid job.
pub(super) struct Job<'a, const N: usize, R: Reducer, P> {
    pub reducer: R,
    pub first: P,
    pub output: *mut R::Output,
    pub kept: &'a [Loop<N>],
    pub reduced: &'a [Loop<N>],
}

/// Reduces the few terms of one output in one chain. It is inlined, so that constant loops fold.
///
/// # Safety
/// The loops are not empty. From `first` they reach terms, and `output` can be written.
#[inline(always)]
pub(super) unsafe fn reduce_one_chain<const N: usize, R: Reducer, P: Pointers<N>>(
    reducer: R,
    [run, rows]: &[Loop<N>; 2],
    (mut first, output): (P, *mut R::Output),
    term: &mut impl FnMut(P) -> R::Input,
) {
    // SAFETY: only a centered reducer calls this, and its outputs are initialized.
    let center = R::read_center(|| unsafe { output.read() });
    let (mut partial, mut position) = (R::empty_partial(0), 0);
    for _ in 0..rows.extent {
        let mut cursor = first;
        for _ in 0..run.extent {
            partial = R::merge(partial, R::term(term(cursor), center, position));
            (cursor, position) = (cursor.offset_by(run.strides), position + 1);
        }
        first = first.offset_by(rows.strides);
    }
    // SAFETY: the output can be written.
    unsafe { output.write(reducer.finish_partial(partial, position)) }
}

impl<'a, const N: usize, R: Reducer, P: Pointers<N>> Job<'a, N, R, P> {
    #[inline(always)]
    pub fn from_plan(
        reducer: R,
        (first, output): (P, *mut R::Output),
        nests: &'a ReducePlan<'_, N>,
    ) -> Self {
        Self {
            reducer,
            first: first.offset_by(nests.origin),
            output: output.wrapping_offset(nests.origin[OUTPUT]),
            kept: nests.kept,
            reduced: nests.reduced,
        }
    }

    /// Calls `body` with the first term and the address of each output.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn for_each_output(&self, mut body: impl FnMut(P, *mut R::Output)) {
        let (row, rows) = split_innermost(self.kept);
        for offsets in Positions::new(rows, [0; N]) {
            let (mut first, mut output) = (
                self.first.offset_by(offsets),
                self.output.wrapping_offset(offsets[OUTPUT]),
            );
            for _ in 0..row.extent {
                body(first, output);
                (first, output) = (
                    first.offset_by(row.strides),
                    output.wrapping_offset(row.strides[OUTPUT]),
                );
            }
        }
    }

    /// Finishes one output after another. `block` returns the partial result of at most `max_len` terms of
    /// a run, from the start of that run, the range within it, the center and the first position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn reduce_in_blocks(
        &self,
        max_len: usize,
        mut block: impl FnMut(P, (usize, usize), R::Center, usize) -> R::Partial,
    ) {
        let ((run, outer), count, reducer) = (
            split_innermost(self.reduced),
            plan::count(self.reduced),
            self.reducer,
        );
        self.for_each_output(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |first, output| {
                // SAFETY: only a centered reducer calls this, and its outputs are initialized.
                let center = R::read_center(|| unsafe { output.read() });
                let (mut total, mut position, mut start, mut done) =
                    (R::empty_total(), 0, first, 0);
                let mut later_runs = None;
                let result = loop {
                    if position == count {
                        break reducer.finish(total, count);
                    }
                    if done == run.extent {
                        let runs =
                            later_runs.get_or_insert_with(|| Positions::new(outer, [0; N]).skip(1));
                        (start, done) = (first.offset_by(runs.next().unwrap_or([0; N])), 0);
                    }
                    let len = max_len.min(run.extent - done);
                    let partial = block(start, (done, len), center, position);
                    if len == count {
                        break reducer.finish_partial(partial, count);
                    }
                    (total, position, done) =
                        (R::accumulate(total, partial), position + len, done + len);
                };
                // SAFETY: the outputs can be written.
                unsafe { output.write(result) }
            },
        );
    }

    /// Accepts any valid job.
    #[inline(never)]
    pub unsafe fn reduce_strided(&self, term: &mut impl FnMut(P) -> R::Input) {
        let (run, outer) = split_innermost(self.reduced);
        let strides = run.strides;
        // SAFETY: the job's loops reach only terms and outputs.
        unsafe {
            if outer.is_empty() && (1..=CHAIN_LEN).contains(&run.extent) {
                return self.for_each_output(
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |first, output| {
                        reduce_one_chain(self.reducer, &[run, Loop::ONCE], (first, output), term)
                    },
                );
            }
            self.reduce_in_blocks(
                CHAIN_LEN,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |start, (done, len), center, position| {
                    let mut cursor = start.offset_by([0; N].add_strides(&strides, done));
                    let mut partial = R::empty_partial(position);
                    for index in 0..len {
                        partial =
                            R::merge(partial, R::term(term(cursor), center, position + index));
                        cursor = cursor.offset_by(strides);
                    }
                    partial
                },
            );
        }
    }

    /// # Safety
    /// The CPU supports `I`. Along the first reduced loop, the `ZERO_STRIDE` inputs step by `broadcast_stride` and the
    /// others by 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn reduce_inner<I: InstructionSet>(
        &self,
        broadcast_stride: usize,
        term: &mut impl FnMut(P) -> R::Input,
    ) {
        // SAFETY: the job's loops reach only terms and outputs, and each index is within the run.
        unsafe {
            if let &[
                Loop {
                    extent: len @ ..SHORT_COMPUTED_RUN,
                    ..
                },
            ] = self.reduced
            {
                return self.for_each_output(
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |first, output| {
                        let partial = R::reduce_from_fn::<I>(
                            len,
                            #[cfg_attr(not(debug_assertions), inline(always))]
                            |index| term(first.add(index, index * broadcast_stride)),
                            R::read_center(|| output.read()),
                            0,
                        );
                        output.write(self.reducer.finish_partial(partial, len));
                    },
                );
            }
            self.reduce_in_blocks(
                R::max_block_len::<I>(),
                #[cfg_attr(not(debug_assertions), inline(always))]
                |start, (done, len), center, position| {
                    let start = start.add(done, done * broadcast_stride);
                    R::reduce_from_fn::<I>(
                        len,
                        #[cfg_attr(not(debug_assertions), inline(always))]
                        |index| term(start.add(index, index * broadcast_stride)),
                        center,
                        position,
                    )
                },
            );
        }
    }

    /// Finishes a part of a row of outputs at a time.
    ///
    /// # Safety
    /// No reduced loop is empty. Along the first kept loop, the `ZERO_STRIDE` inputs step by `broadcast_stride` and the
    /// others by 1.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn reduce_outer(&self, broadcast_stride: usize, term: &mut impl FnMut(P) -> R::Input) {
        let ((row, rows), count) = (split_innermost(self.kept), plan::count(self.reduced));
        let mut partials = [MaybeUninit::<R::Partial>::uninit(); COMPUTED_ROW];
        let mut totals = [MaybeUninit::<R::Total>::uninit(); COMPUTED_ROW];
        let mut centers = [MaybeUninit::<R::Center>::uninit(); COMPUTED_ROW];
        for offsets in Positions::new(rows, [0; N]) {
            for done in (0..row.extent).step_by(COMPUTED_ROW) {
                let (offsets, width) = (
                    offsets.add_strides(&row.strides, done),
                    COMPUTED_ROW.min(row.extent - done),
                );
                let output = |index: usize| {
                    self.output
                        .wrapping_offset(offsets[OUTPUT] + index as isize * row.strides[OUTPUT])
                };
                // SAFETY: the job is valid, and the first `width` entries of each list are written first.
                unsafe {
                    for index in 0..width {
                        centers[index].write(R::read_center(|| output(index).read()));
                        partials[index].write(R::empty_partial(0));
                        totals[index].write(R::empty_total());
                    }
                    for (position, cursor) in Positions::new(self.reduced, offsets).enumerate() {
                        if position % CHAIN_LEN == 0 && position > 0 {
                            for index in 0..width {
                                totals[index].write(R::accumulate(
                                    totals[index].assume_init(),
                                    partials[index].assume_init(),
                                ));
                                partials[index].write(R::empty_partial(position));
                            }
                        }
                        let start = self.first.offset_by(cursor);
                        for index in 0..width {
                            let element = term(start.add(index, index * broadcast_stride));
                            let next = R::term(element, centers[index].assume_init(), position);
                            partials[index].write(R::merge(partials[index].assume_init(), next));
                        }
                    }
                    for index in 0..width {
                        let total = R::accumulate(
                            totals[index].assume_init(),
                            partials[index].assume_init(),
                        );
                        output(index).write(self.reducer.finish(total, count));
                    }
                }
            }
        }
    }
}

/// An innermost loop that is dense in every input.
#[derive(Clone, Copy)]
pub(super) struct DenseLoop {
    /// Whether it is a kept loop.
    pub is_outer: bool,
    /// Whether the `ZERO_STRIDE` inputs have stride 0 on it, instead of 1.
    pub is_broadcast: bool,
}

/// Runs [`Job::reduce_outer`] or [`Job::reduce_inner`], and has their preconditions.
pub(super) struct Dense<'a, const N: usize, R: Reducer, P> {
    pub job: &'a Job<'a, N, R, P>,
    pub innermost: DenseLoop,
}

impl<const N: usize, R: Reducer, P: Pointers<N>, F: FnMut(P) -> R::Input> Routine<&mut F>
    for Dense<'_, N, R, P>
{
    type Output = ();

    const MAX_BYTES: usize = if P::IS_COMPUTE_BOUND { 64 } else { 32 };

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, term: &mut F) {
        // A copy can stay in registers, since no output can alias it.
        let job = Job { ..*self.job };
        let is_broadcast =
            const { has_zero_strides(&P::ZERO_STRIDE, &[0; N]) } && self.innermost.is_broadcast;
        // SAFETY: the CPU supports `I`, and `innermost` describes the dense loop.
        unsafe {
            match (self.innermost.is_outer, is_broadcast) {
                (false, false) => job.reduce_inner::<I>(1, term),
                (false, true) => job.reduce_inner::<I>(0, term),
                (true, false) => job.reduce_outer(1, term),
                (true, true) => job.reduce_outer(0, term),
            }
        }
    }
}
