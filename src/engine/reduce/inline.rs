//! Scalar loops, for small static shapes and for everything on bare metal.

use core::marker::PhantomData;

use super::job::Job;
use super::plan::{JobOffsets, POSITION, ReduceDomain, StaticNest};
use super::reducers::Reducer;
use super::tuning::{CHAIN_LEN, MAX_BARE_METAL_CHAIN_LEN, MAX_INLINE_ELEMENTS};
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Positions};
use crate::limits::MAX_STATIC_RANK;
use crate::target::BARE_METAL;

/// The compile-time plan for a domain type, and the loops that follow from it.
pub(super) struct StaticReduction<D>(PhantomData<D>);

impl<D: ReduceDomain> StaticReduction<D> {
    const PLAN: Option<[StaticNest<3>; 2]> = {
        let [source, output] = D::STRIDES;
        let strides = [output, source, [0; MAX_STATIC_RANK]];
        match StaticNest::plan::<true>(D::RANK, D::REDUCED, &D::EXTENTS, &strides) {
            [Some(StaticNest { count: 0, .. }), Some(_)] => Some([StaticNest::EMPTY; 2]),
            [Some(kept), Some(reduced)] => Some([kept, reduced]),
            _ => None,
        }
    };
    /// The kept nest and the reduced nest.
    pub const NESTS: [StaticNest<3>; 2] = match Self::PLAN {
        Some(nests) => nests,
        None => [StaticNest::EMPTY; 2],
    };
    pub const ORIGIN: JobOffsets = Self::NESTS[0].origin;

    /// Whether the other functions here may be called.
    pub const IS_INLINE: bool = Self::PLAN.is_some() && {
        let [outputs, count] = [Self::NESTS[0].count, Self::NESTS[1].count];
        if BARE_METAL {
            count <= MAX_BARE_METAL_CHAIN_LEN
        } else {
            // The chains of several outputs overlap in the processor, so each may be longer.
            let chain = if outputs < 4 {
                CHAIN_LEN
            } else {
                2 * CHAIN_LEN
            };
            count <= chain
                && outputs <= MAX_INLINE_ELEMENTS
                && outputs * count <= MAX_INLINE_ELEMENTS
        }
    };

    /// Returns whether each output statically has at most `count` terms.
    pub const fn has_term_count_at_most(count: usize) -> bool {
        Self::PLAN.is_some() && Self::NESTS[1].count <= count
    }

    /// Calls `body` at the first element of each output.
    #[inline(always)]
    pub fn for_each_output(mut body: impl FnMut(JobOffsets)) {
        Self::run_nest::<0>(const { Self::ORIGIN }, &mut body);
    }

    /// Calls `body` at each element of the output at `first`, in row-major order.
    #[inline(always)]
    pub fn for_each_element(first: JobOffsets, mut body: impl FnMut(JobOffsets)) {
        Self::run_nest::<1>(first, &mut body);
    }

    #[inline(always)]
    fn run_nest<const NEST: usize>(offsets: JobOffsets, body: &mut impl FnMut(JobOffsets)) {
        macro_rules! loops {
            ($offsets:ident) => { body($offsets) };
            ($offsets:ident $level:literal $($inner:literal)*) => {
                for step in 0..const { Self::NESTS[NEST].padded_loops[$level].extent } {
                    let $offsets = advance_offsets($offsets, const { Self::NESTS[NEST].padded_loops[$level].strides }, step);
                    loops!($offsets $($inner)*);
                }
            };
        }
        // Loops of one step fill a nest up to the depth that is compiled.
        if const { Self::NESTS[NEST].depth == 0 } {
            loops!(offsets);
        } else if const { Self::NESTS[NEST].depth == 1 } {
            loops!(offsets 0);
        } else if const { Self::NESTS[NEST].depth == 2 } {
            loops!(offsets 1 0);
        } else if const { Self::NESTS[NEST].depth == 3 } {
            loops!(offsets 2 1 0);
        } else {
            loops!(offsets 7 6 5 4 3 2 1 0);
        }
    }

    /// # Safety
    /// As for [`super::reduce`].
    #[inline(always)]
    pub unsafe fn reduce<R: Reducer>(
        _: &D,
        reducer: R,
        source: *const R::Input,
        output: *mut R::Output,
    ) {
        let count = const { Self::NESTS[1].count };
        let [kept, reduced] = const { &Self::NESTS };
        let loops = [kept.loops(), reduced.loops()];
        let job = Job::new(
            reducer,
            (source, output),
            loops,
            const { Self::ORIGIN },
            count,
        );
        // SAFETY: the nests visit the indices of the domain.
        Self::for_each_output(
            #[inline(always)]
            |first| unsafe {
                if count == 0 {
                    return job.write(first, reducer.finish(R::empty_total(), 0));
                }
                let (center, mut partial) = (job.read_center(first), R::empty_partial(0));
                Self::for_each_element(
                    first,
                    #[inline(always)]
                    |offsets| partial = R::merge(partial, job.read_term(offsets, center)),
                );
                job.write(first, reducer.finish_partial(partial, count));
            },
        );
    }
}

/// Runs any job in little code and stack.
///
/// # Safety
/// The job is valid.
pub(super) unsafe fn reduce_compactly<R: Reducer>(job: &Job<'_, R>) {
    let (run, outer) = split_innermost(job.reduced);
    for first in Positions::new(job.kept, job.origin) {
        // SAFETY: the offsets are those of the job's loops.
        unsafe {
            let (center, mut total) = (job.read_center(first), R::empty_total());
            for mut offsets in Positions::new(outer, first).take_while(|_| job.count > 0) {
                let mut remaining = run.extent;
                while remaining > 0 {
                    let mut partial = R::empty_partial(offsets[POSITION] as usize);
                    for _ in 0..remaining.min(CHAIN_LEN) {
                        partial = R::merge(partial, job.read_term(offsets, center));
                        offsets = offsets.add_strides(&run.strides, 1);
                    }
                    total = R::accumulate(total, partial);
                    remaining = remaining.saturating_sub(CHAIN_LEN);
                }
            }
            job.write(first, job.reducer.finish(total, job.count));
        }
    }
}

/// As [`Cursor::add_strides`], with no loop for a build that is optimized for size to leave rolled up.
#[inline(always)]
fn advance_offsets([a, b, c]: JobOffsets, [x, y, z]: [isize; 3], steps: usize) -> JobOffsets {
    let steps = steps as isize;
    [a + x * steps, b + y * steps, c + z * steps]
}
