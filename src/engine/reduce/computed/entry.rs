//! The entry points of computed reductions, and the selection of a kernel.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::kernels::{Dense, DenseLoop, Job, reduce_one_chain};
use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Cursor, Domain, Loop, Pointers, has_zero_strides};
use crate::engine::reduce::fallback::{FallbackPass, TermSource};
use crate::engine::reduce::plan::{OUTPUT, ReducePlan, ReducedAxes, Request, StaticNest};
use crate::engine::reduce::tuning::{
    CHAIN_LEN, MAX_BARE_METAL_CHAIN_LEN, MAX_INLINE_CHAIN_LEN, MAX_INLINE_ELEMENTS, SHORT_LOOP,
};
use crate::engine::reduce::{Fallback, Reducer};
use crate::error::Error;
use crate::limits::MAX_RANK;
use crate::rank_bound::RankBound;
use crate::shape::reduce::AxisSet;
use crate::simd::{dispatch, run_vectorized};
use crate::target::BARE_METAL;

/// Writes, for each index of the kept axes, the reduction of the terms at that index. Each term is computed
/// once.
///
/// # Safety
/// From `first`, every index of `domain` is in bounds for each input. The output is as for
/// [`reduce`](crate::engine::reduce::reduce).
#[inline(always)]
pub(crate) unsafe fn reduce_computed<const N: usize, D, A, R, P, F>(
    domain: &D,
    axes: A,
    reducer: R,
    first: P,
    output: *mut R::Output,
    term: &mut F,
) where
    D: Domain<N>,
    A: ReducedAxes,
    R: Reducer,
    P: Pointers<N>,
    F: FnMut(P) -> R::Input,
{
    type EntryPoint<D, R, P, F> =
        unsafe fn(&D, AxisSet, R, (P, *mut <R as Reducer>::Output), &mut F);
    let kernel: EntryPoint<D, R, P, F> = const {
        let [output_count, term_count] = StaticPlan::<N, D, A>::COUNTS;
        let has_static_outputs = output_count != usize::MAX;
        let is_small =
            term_count <= MAX_INLINE_CHAIN_LEN && output_count <= MAX_INLINE_ELEMENTS / term_count;
        if has_static_outputs && (is_small || BARE_METAL && term_count <= MAX_BARE_METAL_CHAIN_LEN)
        {
            reduce_static::<N, D, A, R, P, F>
        } else if BARE_METAL {
            reduce_on_bare_metal
        } else if has_static_outputs && term_count < CHAIN_LEN {
            |domain, axes, reducer, origins, term| {
                run_vectorized(
                    #[inline(always)]
                    // SAFETY: both nests are static, and the domain is in bounds for each operand.
                    || unsafe {
                        reduce_static::<N, D, A, R, P, F>(domain, axes, reducer, origins, term)
                    },
                );
            }
        } else if term_count < CHAIN_LEN && has_contiguous_input(&StaticPlan::<N, D, A>::REDUCED[0])
        {
            reduce_static_runs::<N, D, A, R, P, F>
        } else {
            // SAFETY: the request has the indices of the domain, which is in bounds for each operand.
            |domain, axes, reducer, origins, term| unsafe {
                plan_and_reduce(
                    &Request::from_expression(domain, axes),
                    reducer,
                    origins,
                    term,
                )
            }
        }
    };
    // SAFETY: the domain is in bounds for each operand, and the selected kernel supports its nests.
    unsafe { kernel(domain, axes.reduced(), reducer, (first, output), term) }
}

/// The compile-time plan of a domain type, in the form that the static kernels use: two loops per nest.
struct StaticPlan<const N: usize, D, A>(PhantomData<(D, A)>);

impl<const N: usize, D: Domain<N>, A: ReducedAxes> StaticPlan<N, D, A> {
    const NESTS: [Option<StaticNest<N>>; 2] =
        StaticNest::plan::<false>(D::RANK, A::KNOWN, &D::EXTENTS, &D::STRIDES);
    /// The iteration counts of the kept nest and of the reduced nest. A count is `usize::MAX` if its nest is
    /// unknown, empty or deeper than two loops. The other constants of that nest must then not be used.
    const COUNTS: [usize; 2] = [
        Self::get_count(Self::NESTS[0]),
        Self::get_count(Self::NESTS[1]),
    ];
    const KEPT: [Loop<N>; 2] = Self::get_loops(Self::NESTS[0]);
    const REDUCED: [Loop<N>; 2] = Self::get_loops(Self::NESTS[1]);
    const ORIGIN: [isize; N] = match Self::NESTS[0] {
        Some(kept) => kept.origin,
        None => [0; N],
    };

    const fn get_count(nest: Option<StaticNest<N>>) -> usize {
        match nest {
            Some(nest) if nest.count > 0 && nest.depth <= 2 => nest.count,
            _ => usize::MAX,
        }
    }

    const fn get_loops(nest: Option<StaticNest<N>>) -> [Loop<N>; 2] {
        match nest {
            Some(nest) => [nest.padded_loops[0], nest.padded_loops[1]],
            None => [Loop::ONCE; 2],
        }
    }
}

/// Returns whether some input has stride 1 on `run`, in which case no kept loop is dense.
const fn has_contiguous_input<const N: usize>(run: &Loop<N>) -> bool {
    let mut operand = 1;
    while operand < N && run.strides[operand] != 1 {
        operand += 1;
    }
    operand < N
}

/// Requires both nests to be static.
#[inline(always)]
unsafe fn reduce_static<
    const N: usize,
    D: Domain<N>,
    A: ReducedAxes,
    R: Reducer,
    P: Pointers<N>,
    F: FnMut(P) -> R::Input,
>(
    _: &D,
    _: AxisSet,
    reducer: R,
    (mut first, mut output): (P, *mut R::Output),
    term: &mut F,
) {
    let [row, rows] = const { &StaticPlan::<N, D, A>::KEPT };
    let reduced = const { &StaticPlan::<N, D, A>::REDUCED };
    let origin = const { StaticPlan::<N, D, A>::ORIGIN };
    (first, output) = (
        first.offset_by(origin),
        output.wrapping_offset(origin[OUTPUT]),
    );
    for _ in 0..rows.extent {
        let mut pointers = (first, output);
        for _ in 0..row.extent {
            // SAFETY: the nests visit the indices of the domain.
            unsafe { reduce_one_chain(reducer, reduced, pointers, term) };
            pointers = (
                pointers.0.offset_by(row.strides),
                pointers.1.wrapping_offset(row.strides[OUTPUT]),
            );
        }
        (first, output) = (
            first.offset_by(rows.strides),
            output.wrapping_offset(rows.strides[OUTPUT]),
        );
    }
}

/// Requires the reduced nest to be static, as it is for the coordinates of points.
unsafe fn reduce_static_runs<
    const N: usize,
    D: Domain<N>,
    A: ReducedAxes,
    R: Reducer,
    P: Pointers<N>,
    F: FnMut(P) -> R::Input,
>(
    domain: &D,
    axes: AxisSet,
    reducer: R,
    origins: (P, *mut R::Output),
    term: &mut F,
) {
    let mut scratch = D::MaxRank::scratch::<Loop<N>>();
    // An ordered plan does not reverse reduced loops, so its origin is also that of the static nest.
    if let Some(nests) = ReducePlan::new(
        &Request::from_expression(domain, axes),
        true,
        scratch.as_mut(),
    ) {
        let reduced = const { &StaticPlan::<N, D, A>::REDUCED };
        Job::from_plan(reducer, origins, &nests).for_each_output(
            #[inline(always)]
            // SAFETY: the nests visit the indices of the domain.
            |first, output| unsafe { reduce_one_chain(reducer, reduced, (first, output), term) },
        );
    }
}

unsafe fn reduce_on_bare_metal<
    const N: usize,
    D: Domain<N>,
    R: Reducer,
    P: Pointers<N>,
    F: FnMut(P) -> R::Input,
>(
    domain: &D,
    axes: AxisSet,
    reducer: R,
    origins: (P, *mut R::Output),
    term: &mut F,
) {
    let mut scratch = D::MaxRank::scratch::<Loop<N>>();
    if let Some(nests) = ReducePlan::new(
        &Request::from_expression(domain, axes),
        R::ORDERED,
        scratch.as_mut(),
    ) {
        // SAFETY: the nests visit the indices of the domain.
        unsafe { Job::from_plan(reducer, origins, &nests).reduce_strided(term) }
    }
}

#[inline(never)]
unsafe fn plan_and_reduce<const N: usize, R: Reducer, P: Pointers<N>, F: FnMut(P) -> R::Input>(
    request: &Request<'_, N, false>,
    reducer: R,
    origins: (P, *mut R::Output),
    term: &mut F,
) {
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let Some(mut nests) = ReducePlan::new(request, R::ORDERED, &mut scratch) else {
        return;
    };
    let innermost = select_innermost_loop(&mut nests, &P::ZERO_STRIDE, R::ORDERED);
    let job = &Job::from_plan(reducer, origins, &nests);
    // SAFETY: the nests visit the indices of the domain, and `innermost` describes a dense loop.
    unsafe {
        match innermost {
            Some(innermost) => dispatch(Dense { job, innermost }, term),
            None => job.reduce_strided(term),
        }
    }
}

/// Moves the loop that should be innermost to the front of its nest, and describes it if it is dense.
fn select_innermost_loop<const N: usize>(
    nests: &mut ReducePlan<'_, N>,
    zero_stride: &[bool; N],
    ordered: bool,
) -> Option<DenseLoop> {
    let match_dense_loop = |axis_loop: &Loop<N>, is_outer: bool| {
        let is_broadcast = has_zero_strides(zero_stride, &axis_loop.strides);
        let is_dense = |operand: usize| {
            axis_loop.strides[operand] == 1 || is_broadcast && zero_stride[operand]
        };
        (axis_loop.extent >= SHORT_LOOP && (1..N).all(is_dense)).then_some(DenseLoop {
            is_outer,
            is_broadcast,
        })
    };
    if plan::count(nests.reduced) == 0 {
        return None;
    }
    if let Some(dense_loop) = match_dense_loop(&split_innermost(nests.reduced).0, false) {
        return Some(dense_loop);
    }
    for level in 0..nests.kept.len() {
        if let Some(dense_loop) = match_dense_loop(&nests.kept[level], true) {
            plan::move_loop_inward(nests.kept, level, 0);
            return Some(dense_loop);
        }
    }
    if let [run, next, ..] = nests.reduced
        && run.extent < SHORT_LOOP.min(next.extent)
        && !ordered
    {
        core::mem::swap(run, next);
    }
    None
}

/// The origins of an expression's operands, and the closure that computes a term from them.
// Invariant: `term` comes from an exclusive borrow that outlives every copy of this value.
struct ExpressionTerms<P, F> {
    first: P,
    term: *mut F,
}

impl<P: Copy, F> Copy for ExpressionTerms<P, F> {}
impl<P: Copy, F> Clone for ExpressionTerms<P, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const N: usize, P: Pointers<N>, F: FnMut(P) -> T> TermSource<T, N>
    for ExpressionTerms<P, F>
{
    #[inline(always)]
    unsafe fn read_term(self, offsets: [isize; N]) -> T {
        // SAFETY: `term` is borrowed exclusively, and the closure cannot reach `self`, so calls never overlap.
        unsafe { (*self.term)(self.first.offset_by(offsets)) }
    }
}

/// Recomputes the outputs that need `fallback`. Returns an error if one does not fit `T`.
///
/// # Safety
/// As for [`reduce_computed`], and the output is initialized.
#[inline(always)]
pub(crate) unsafe fn apply_fallback_computed<const N: usize, D, A, T, X, P>(
    domain: &D,
    axes: A,
    fallback: X,
    first: P,
    output: *mut T,
    term: &mut impl FnMut(P) -> T,
) -> Result<(), Error>
where
    D: Domain<N>,
    A: ReducedAxes,
    T: Copy,
    X: Fallback<T>,
    P: Pointers<N>,
{
    let pass = FallbackPass {
        fallback,
        terms: ExpressionTerms { first, term },
        output,
    };
    // SAFETY: the static nests, which are not empty, and the request each have the indices of `domain`.
    let fits = unsafe {
        if const { matches!(StaticPlan::<N, D, A>::COUNTS, [..usize::MAX, ..usize::MAX]) } {
            let kept @ [row, rows] = const { &StaticPlan::<N, D, A>::KEPT };
            let origin = const { StaticPlan::<N, D, A>::ORIGIN };
            let mut needs_fallback = false;
            for outer in 0..rows.extent {
                let start = origin.add_strides(&rows.strides, outer);
                for inner in 0..row.extent {
                    needs_fallback |= pass.needs_fallback(start.add_strides(&row.strides, inner));
                }
            }
            !needs_fallback
                || pass.recompute(kept, const { &StaticPlan::<N, D, A>::REDUCED }, origin)
        } else {
            pass.run::<D::MaxRank, false>(&Request::from_expression(domain, axes.reduced()))
        }
    };
    if fits { Ok(()) } else { X::report_overflow() }
}
