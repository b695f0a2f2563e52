//! A planned reduction, and the steps that all of its kernels share.

use super::plan::{JobOffsets, OUTPUT, POSITION, ReducePlan, SOURCE};
use super::reducers::Reducer;
use crate::engine::nest::{Bounds, Cursor, Loop, plan};

/// The arguments of a kernel.
///
/// A job is *valid* if its loops, from `origin`, reach only initialized elements of the source and writable
/// ones of the output. Each `unsafe` method needs a valid job, and offsets that its loops reach.
pub(super) struct Job<'a, R: Reducer> {
    pub reducer: R,
    pub source: *const R::Input,
    pub output: *mut R::Output,
    pub kept: &'a [Loop<3>],
    pub reduced: &'a [Loop<3>],
    pub origin: JobOffsets,
    /// The number of terms per output.
    pub count: usize,
    /// The address ranges of the output and of the source.
    pub bounds: [Bounds; 2],
}

impl<'a, R: Reducer> Job<'a, R> {
    /// `count` is the number of steps in the reduced loops.
    #[inline(always)]
    pub fn new(
        reducer: R,
        (source, output): (*const R::Input, *mut R::Output),
        [kept, reduced]: [&'a [Loop<3>]; 2],
        origin: JobOffsets,
        count: usize,
    ) -> Self {
        let (read, written) = (size_of::<R::Input>(), size_of::<R::Output>());
        let bounds = [
            Bounds::from_run(output.wrapping_offset(origin[OUTPUT]), written)
                .extend_over_loops(kept, OUTPUT, written),
            Bounds::from_run(source.wrapping_offset(origin[SOURCE]), read)
                .extend_over_loops(kept, SOURCE, read)
                .extend_over_loops(reduced, SOURCE, read),
        ];
        Self {
            reducer,
            source,
            output,
            kept,
            reduced,
            origin,
            count,
            bounds,
        }
    }

    #[inline(always)]
    pub fn from_plan(
        reducer: R,
        pointers: (*const R::Input, *mut R::Output),
        nests: &'a ReducePlan<'_>,
    ) -> Self {
        let count = plan::count(nests.reduced);
        Self::new(
            reducer,
            pointers,
            [nests.kept, nests.reduced],
            nests.origin,
            count,
        )
    }

    /// A copy that the optimizer can keep in registers, since no output can alias it.
    #[inline(always)]
    pub fn copy_to_local(&self) -> Self {
        Self { ..*self }
    }

    /// The address of `count` contiguous elements of the source.
    #[inline(always)]
    pub unsafe fn source_ptr(&self, offsets: JobOffsets, count: usize) -> *const R::Input {
        self.bounds[SOURCE].check(
            self.source.wrapping_offset(offsets[SOURCE]),
            count * size_of::<R::Input>(),
        );
        // SAFETY: the offset is that of an element.
        unsafe { self.source.offset(offsets[SOURCE]) }
    }

    /// The address of `count` contiguous outputs.
    #[inline(always)]
    pub unsafe fn output_ptr(&self, offsets: JobOffsets, count: usize) -> *mut R::Output {
        self.bounds[OUTPUT].check(
            self.output.wrapping_offset(offsets[OUTPUT]),
            count * size_of::<R::Output>(),
        );
        // SAFETY: the offset is that of an output.
        unsafe { self.output.offset(offsets[OUTPUT]) }
    }

    #[inline(always)]
    pub unsafe fn read_center(&self, offsets: JobOffsets) -> R::Center {
        // SAFETY: only a centered reducer calls this, and its outputs are initialized.
        R::read_center(|| unsafe { self.output_ptr(offsets, 1).read() })
    }

    #[inline(always)]
    pub unsafe fn read_term(&self, offsets: JobOffsets, center: R::Center) -> R::Partial {
        // SAFETY: the source's elements are initialized.
        R::term(
            unsafe { self.source_ptr(offsets, 1).read() },
            center,
            offsets[POSITION] as usize,
        )
    }

    /// The partial result of four terms along a loop.
    #[inline(always)]
    pub unsafe fn merge_four_terms(
        &self,
        offsets: JobOffsets,
        strides: &[isize; 3],
        center: R::Center,
    ) -> R::Partial {
        // SAFETY: the caller's loop has four steps left.
        unsafe {
            R::merge_four([
                self.read_term(offsets, center),
                self.read_term(offsets.add_strides(strides, 1), center),
                self.read_term(offsets.add_strides(strides, 2), center),
                self.read_term(offsets.add_strides(strides, 3), center),
            ])
        }
    }

    #[inline(always)]
    pub unsafe fn write(&self, offsets: JobOffsets, value: R::Output) {
        // SAFETY: the outputs can be written.
        unsafe { self.output_ptr(offsets, 1).write(value) }
    }
}
