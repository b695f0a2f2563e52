//! Folds with a user's closure, which takes each reduced axis from first to last.

use super::inline::StaticReduction;
use super::plan::{OUTPUT, ReduceDomain, ReducePlan, Request, SOURCE};
use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Loop, Positions};
use crate::rank_bound::RankBound;

/// Calls `step` with each element and its output.
///
/// # Safety
/// As for [`super::reduce`], and the output is initialized.
#[inline(always)]
pub(crate) unsafe fn fold<T, U, D: ReduceDomain>(
    domain: &D,
    source: *const T,
    output: *mut U,
    mut step: impl FnMut(&mut U, &T),
) {
    // SAFETY: each plan visits the indices of `domain`, which are in bounds for both operands.
    unsafe {
        if const { StaticReduction::<D>::IS_INLINE } {
            StaticReduction::<D>::for_each_output(|first| {
                let accumulator = &mut *output.offset(first[OUTPUT]);
                StaticReduction::<D>::for_each_element(first, |offsets| {
                    step(accumulator, &*source.offset(offsets[SOURCE]))
                });
            });
            return;
        }
        let mut scratch = D::MaxRank::scratch::<Loop<3>>();
        if let Some(nests) = ReducePlan::new(&Request::from_domain(domain), true, scratch.as_mut())
        {
            fold_planned(&nests, source, output, &mut step);
        }
    }
}

unsafe fn fold_planned<T, U>(
    nests: &ReducePlan<'_>,
    source: *const T,
    output: *mut U,
    step: &mut impl FnMut(&mut U, &T),
) {
    if plan::count(nests.reduced) == 0 {
        return;
    }
    let is_outer = nests.is_outer_reduction();
    let (inner, outer) = if is_outer {
        (split_innermost(nests.kept), &*nests.reduced)
    } else {
        (split_innermost(nests.reduced), &*nests.kept)
    };
    let (run, rest) = inner;
    // The kept loops go outermost, so that an output stays in the cache until it is finished.
    let (outermost, middle) = if is_outer {
        (rest, outer)
    } else {
        (outer, rest)
    };
    for first in Positions::new(outermost, nests.origin) {
        for offsets in Positions::new(middle, first) {
            // SAFETY: the offsets are those of the plan.
            unsafe {
                let (from, to) = (
                    source.offset(offsets[SOURCE]),
                    output.offset(offsets[OUTPUT]),
                );
                match run.strides {
                    [0, stride, _] => fold_run(&mut *to, from, stride, run.extent, step),
                    [1, 1, _] => (0..run.extent).for_each(|i| step(&mut *to.add(i), &*from.add(i))),
                    [write, read, _] => (0..run.extent as isize)
                        .for_each(|i| step(&mut *to.offset(i * write), &*from.offset(i * read))),
                }
            }
        }
    }
}

/// As an argument, `accumulator` is known to alias nothing, and can stay in a register.
#[inline]
unsafe fn fold_run<T, U>(
    accumulator: &mut U,
    from: *const T,
    stride: isize,
    len: usize,
    step: &mut impl FnMut(&mut U, &T),
) {
    for index in 0..len as isize {
        // SAFETY: the caller's run has `len` elements.
        step(accumulator, unsafe { &*from.offset(index * stride) });
    }
}
