//! The entry point of reductions, and the selection among the kernels that all shapes share.

use core::mem::MaybeUninit;
use core::slice;

use super::arg_extreme::OuterArgExtreme;
use super::inline::{StaticReduction, reduce_compactly};
use super::inner::{self, FourRuns, InnerReduction, SingleRun};
use super::job::Job;
use super::outer::{OuterReduction, count_rows_per_wide_row};
use super::plan::{ORIGIN, POSITION, ReduceDomain, ReducePlan, Request};
use super::reducers::Reducer;
use super::small_extent::{SmallExtent, TermLayout};
use super::tuning::{
    CHAIN_LEN, MAX_INLINE_RUN, MAX_PARTIAL_BYTES, MAX_UNPLANNED_ELEMENTS, SHORT_LOOP,
};
#[cfg(any(feature = "half", feature = "num-complex"))]
use crate::element::type_equality::may_be_same_type;
use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Cursor, Loop, walk};
use crate::limits::MAX_RANK;
use crate::rank_bound::RankBound;
use crate::simd::{Baseline, Routine, dispatch};
use crate::target::BARE_METAL;

/// Writes, for each index of the kept axes, the reduction of the elements at that index.
///
/// # Safety
/// Every index of `domain` is the index of an initialized element of `source`, and of an element of `output`
/// that no other index of the kept axes has. The output has stride 0 on reduced axes, does not
/// overlap the source, and is initialized if the reducer is centered.
#[inline(always)]
pub(crate) unsafe fn reduce<R: Reducer, D: ReduceDomain>(
    domain: &D,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    let kernel: EntryPoint<D, R> = const {
        match () {
            #[cfg(feature = "half")]
            () if R::IS_SEMIRING_SUM && may_be_same_type::<R::Input, half::f16>() => {
                formats::dispatch_by_type::<
                    R,
                    D,
                    formats::SumInF32<half::f16>,
                    formats::SumInF32<half::bf16>,
                >
            }
            #[cfg(feature = "num-complex")]
            () if R::IS_SEMIRING_SUM && may_be_same_type::<R::Input, num_complex::Complex32>() => {
                formats::dispatch_by_type::<R, D, formats::ComplexSum<f32>, formats::ComplexSum<f32>>
            }
            #[cfg(feature = "num-complex")]
            () if R::IS_SEMIRING_SUM && may_be_same_type::<R::Input, num_complex::Complex64>() => {
                formats::dispatch_by_type::<R, D, formats::ComplexSum<f64>, formats::ComplexSum<f64>>
            }
            () => select_kernel::<R, D>(),
        }
    };
    // SAFETY: each kernel has the preconditions of this function.
    unsafe { kernel(domain, reducer, source, output) }
}

type EntryPoint<D, R> = unsafe fn(&D, R, *const <R as Reducer>::Input, *mut <R as Reducer>::Output);

const fn select_kernel<R: Reducer, D: ReduceDomain>() -> EntryPoint<D, R> {
    // A user's type may have any size and alignment, which a tile could not hold.
    let fits_tiles =
        matches!(size_of::<R::Partial>(), 1..=MAX_PARTIAL_BYTES) && align_of::<R::Partial>() <= 64;
    if StaticReduction::<D>::IS_INLINE {
        StaticReduction::<D>::reduce
    } else if BARE_METAL || !fits_tiles {
        reduce_on_bare_metal
    } else {
        reduce_with_shared_kernels
    }
}

/// The sums that complex and 16-bit numbers use in place of `SemiringSum`.
#[cfg(any(feature = "half", feature = "num-complex"))]
mod formats {
    use super::{ReduceDomain, Reducer, select_kernel};
    use crate::element::Cast;
    use crate::element::type_equality::is_same_type;
    use crate::engine::reduce::{self, Sum};

    #[cfg(feature = "half")]
    pub type SumInF32<H> = reduce::Converted<H, reduce::Widening, reduce::Numeric<f32, Sum>, H>;
    #[cfg(feature = "num-complex")]
    pub type ComplexSum<F> = reduce::ComplexNumeric<F, Sum>;

    /// Sums with `A` or `B` if the elements are theirs, and otherwise with `reducer`.
    ///
    /// # Safety
    /// As for [`super::reduce`], and each of the three reducers has its input type as its output type.
    #[inline(always)]
    pub unsafe fn dispatch_by_type<R: Reducer, D: ReduceDomain, A, B>(
        domain: &D,
        reducer: R,
        source: *const R::Input,
        output: *mut R::Output,
    ) where
        A: Reducer<Input: Cast + 'static> + Default,
        B: Reducer<Input: Cast + 'static> + Default,
    {
        // SAFETY: the pointers are cast only to the type that they have.
        unsafe {
            if is_same_type::<R::Input, A::Input>() {
                (const { select_kernel::<A, D>() })(
                    domain,
                    A::default(),
                    source.cast(),
                    output.cast(),
                );
            } else if is_same_type::<R::Input, B::Input>() {
                (const { select_kernel::<B, D>() })(
                    domain,
                    B::default(),
                    source.cast(),
                    output.cast(),
                );
            } else {
                (const { select_kernel::<R, D>() })(domain, reducer, source, output);
            }
        }
    }
}

#[inline(always)]
unsafe fn reduce_on_bare_metal<R: Reducer, D: ReduceDomain>(
    domain: &D,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    let mut scratch = D::MaxRank::scratch::<Loop<3>>();
    if let Some(nests) =
        ReducePlan::new(&Request::from_domain(domain), R::ORDERED, scratch.as_mut())
    {
        // SAFETY: the plan visits the indices of `domain`, so the job is valid.
        unsafe { reduce_compactly(&Job::from_plan(reducer, (source, output), &nests)) }
    }
}

#[inline(always)]
unsafe fn reduce_with_shared_kernels<R: Reducer, D: ReduceDomain>(
    domain: &D,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    // SAFETY: the run and the request each have the indices of `domain`.
    unsafe {
        match domain.contiguous_len(R::ORDERED) {
            Some(len) => reduce_run::<R, D>(reducer, source, len, output),
            None => reduce_at_run_time(&Request::from_domain(domain), reducer, source, output),
        }
    }
}

/// # Safety
/// As for [`reduce`].
#[inline(always)]
pub(super) unsafe fn reduce_at_run_time<R: Reducer>(
    request: &Request<'_>,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    // SAFETY: `match_small_reduction` returns loops over the request's indices.
    unsafe {
        match match_small_reduction(request) {
            Some((row, run)) => reduce_small(&row, &run, reducer, source, output),
            None => plan_and_reduce(request, reducer, source, output),
        }
    }
}

#[inline]
unsafe fn reduce_small<R: Reducer>(
    row: &Loop<3>,
    run: &Loop<3>,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    let loops = [slice::from_ref(row), slice::from_ref(run)];
    let job = Job::new(reducer, (source, output), loops, ORIGIN, run.extent);
    for index in 0..row.extent {
        let first = ORIGIN.add_strides(&row.strides, index);
        // SAFETY: the offsets are those of the two loops.
        unsafe {
            let partial = inner::reduce_strided(&job, first, run, job.read_center(first));
            job.write(first, reducer.finish_partial(partial, run.extent));
        }
    }
}

/// Returns the kept loop and the reduced loop, if there is at most one of each and the element count is so small that
/// planning would cost more than it saves.
#[inline(always)]
fn match_small_reduction(request: &Request<'_>) -> Option<(Loop<3>, Loop<3>)> {
    let (mut row, mut run) = (Loop::ONCE, Loop::ONCE);
    for (axis, &extent) in request.extents.iter().enumerate() {
        if extent != 1 {
            let reduced = request.reduced.contains(axis);
            let is_duplicate = if reduced { run.extent } else { row.extent } != 1;
            if is_duplicate || !(1..=4 * CHAIN_LEN).contains(&extent) {
                return None;
            }
            let axis_loop = request.make_loop(extent, axis);
            (row, run) = if reduced {
                (row, axis_loop)
            } else {
                (axis_loop, run)
            };
        }
    }
    run.strides[POSITION] = 1;
    (row.extent * run.extent <= MAX_UNPLANNED_ELEMENTS).then_some((row, run))
}

#[inline(never)]
pub(super) unsafe fn plan_and_reduce<R: Reducer>(
    request: &Request<'_>,
    reducer: R,
    source: *const R::Input,
    output: *mut R::Output,
) {
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let Some(nests) = ReducePlan::new(request, R::ORDERED, &mut scratch) else {
        return;
    };
    let is_outer = is_outer_reduction::<R>(&nests);
    let job = Job::from_plan(reducer, (source, output), &nests);
    // SAFETY: the plan visits the request's indices, and each kernel gets a job that it supports.
    unsafe {
        if job.count == 0 {
            return reduce_compactly(&job);
        }
        if const { R::SHORT_RUNS.start < R::SHORT_RUNS.end }
            && FourRuns::supports(&job)
            && dispatch(FourRuns, &job)
        {
            return;
        }
        if TermLayout::detect(&job).is_some() && dispatch(SmallExtent, &job) {
            return;
        }
        if is_outer {
            if prefers_second_loop(nests.kept)
                && count_rows_per_wide_row::<R>(&nests.kept[0], &split_innermost(nests.reduced).0)
                    == 1
            {
                nests.kept.swap(0, 1);
            }
            let job = Job::from_plan(reducer, (source, output), &nests);
            if const { R::ORDERED } {
                dispatch(OuterArgExtreme, &job);
            } else {
                dispatch(OuterReduction, &job);
            }
        } else {
            let long_level = walk::find_band_level(nests.reduced)
                .filter(|&level| plan::count(&nests.reduced[..level]) < SHORT_LOOP);
            if let [run, next, ..] = nests.reduced
                && run.extent < SHORT_LOOP.min(next.extent)
            {
                core::mem::swap(run, next);
            }
            if let Some(level) = long_level {
                nests.reduced.swap(0, level);
            }
            dispatch(
                InnerReduction,
                &Job::from_plan(reducer, (source, output), &nests),
            );
        }
    }
}

/// Returns whether the first loop of `kept` is short, and the second is long enough to replace it as the row.
#[inline]
fn prefers_second_loop(kept: &[Loop<3>]) -> bool {
    matches!(kept, [row, next, ..] if row.extent < SHORT_LOOP && next.extent >= SHORT_LOOP * row.extent)
}

/// Returns whether the innermost loop should be a kept loop rather than a reduced loop.
fn is_outer_reduction<R: Reducer>(nests: &ReducePlan<'_>) -> bool {
    let (row, run) = (
        split_innermost(nests.kept).0,
        split_innermost(nests.reduced).0,
    );
    if nests.kept.is_empty()
        || run.extent == 0
        || R::ORDERED && !OuterArgExtreme::supports(nests.reduced)
    {
        false
    } else if nests.has_kept_min_stride() {
        row.extent >= SHORT_LOOP.min(run.extent)
            || prefers_second_loop(nests.kept) && run.extent < 4 * SHORT_LOOP
            || count_rows_per_wide_row::<R>(&row, &run) > 1
    } else {
        run.extent < SHORT_LOOP && row.extent >= SHORT_LOOP
    }
}

/// Reduces `len` contiguous elements, with no planning.
///
/// # Safety
/// As for [`reduce`].
#[inline(always)]
unsafe fn reduce_run<R: Reducer, D: ReduceDomain>(
    reducer: R,
    source: *const R::Input,
    len: usize,
    output: *mut R::Output,
) {
    let run = [Loop {
        extent: len,
        strides: [0, 1, 1],
    }];
    let job = Job::new(reducer, (source, output), [&[], &run], ORIGIN, len);
    // SAFETY: the job is the caller's run, and every CPU of the target supports `Baseline`.
    unsafe {
        if const {
            !cfg!(debug_assertions) && StaticReduction::<D>::has_term_count_at_most(MAX_INLINE_RUN)
        } {
            SingleRun.run::<Baseline>(&job)
        } else {
            dispatch(SingleRun, &job)
        }
    }
}
