//! Running sums along one axis.

use super::inline::StaticReduction;
use super::plan::{JobOffsets, OUTPUT, ReduceDomain, ReducePlan, Request, SOURCE};
use super::tuning::SCAN_TILE;
use crate::element::Primitive;
use crate::element::accumulate::Accumulator;
use crate::engine::nest::plan::split_innermost;
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::rank_bound::RankBound;
use crate::simd::run_vectorized;
use crate::target::BARE_METAL;

/// Writes the sum of each element and those before it along the domain's one reduced axis. Returns
/// whether an integer sum overflowed; every output is written even then.
///
/// # Safety
/// Every index of `domain` is the index of an initialized element of `source`, and of a distinct element
/// in `output`. The two do not overlap.
#[inline(always)]
pub(crate) unsafe fn running_sums<T: Primitive, D: ReduceDomain>(
    domain: &D,
    source: *const T,
    output: *mut T,
) -> bool {
    // SAFETY: each plan visits the indices of `domain`, which are in bounds for both operands.
    unsafe {
        if const { StaticReduction::<D>::IS_INLINE } {
            let mut overflowed = false;
            StaticReduction::<D>::for_each_output(|first| {
                let mut sum = T::IDENTITY_OF_SUM;
                StaticReduction::<D>::for_each_element(first, |offsets| {
                    overflowed |= advance_in_element_type(&mut sum, source, output, offsets);
                });
            });
            return overflowed;
        }
        let mut scratch = D::MaxRank::scratch::<Loop<3>>();
        // An empty axis takes no memory, so the others may be too long to visit.
        if let Some(nests) = ReducePlan::new(&Request::from_domain(domain), true, scratch.as_mut())
            && split_innermost(nests.reduced).0.extent > 0
        {
            if const { T::IS_FLOAT_LANE } {
                let advance = move |sum: &mut T::RunningSum, offsets| {
                    advance_in_accumulator(sum, source, output, offsets)
                };
                scan(&nests, T::RunningSum::EMPTY, advance)
            } else {
                let advance = move |sum: &mut T, offsets| {
                    advance_in_element_type(sum, source, output, offsets)
                };
                scan(&nests, T::ZERO, advance)
            }
        } else {
            false
        }
    }
}

/// Adds the element at `offsets` to `sum` and writes the output there. Returns whether `sum` overflowed.
///
/// # Safety
/// `offsets` has the offsets of an element of `source` and of an element of `output`.
#[inline(always)]
unsafe fn advance_in_element_type<T: Primitive>(
    sum: &mut T,
    source: *const T,
    output: *mut T,
    offsets: JobOffsets,
) -> bool {
    let overflowed;
    // SAFETY: the offsets are in bounds for both operands.
    unsafe {
        (*sum, overflowed) = T::add_with_overflow_flag(*sum, source.offset(offsets[SOURCE]).read());
        output.offset(offsets[OUTPUT]).write(*sum);
    }
    overflowed
}

/// As [`advance_in_element_type`], with more precision than `T` has.
#[inline(always)]
unsafe fn advance_in_accumulator<T: Primitive>(
    sum: &mut T::RunningSum,
    source: *const T,
    output: *mut T,
    offsets: JobOffsets,
) -> bool {
    // SAFETY: the offsets are in bounds for both operands.
    unsafe {
        *sum = sum.add_term(source.offset(offsets[SOURCE]).read());
        let (rounded, overflowed) = sum.to_element();
        output.offset(offsets[OUTPUT]).write(rounded);
        overflowed
    }
}

/// Calls `advance` at each offset of `nests`, with a sum for each lane that starts as `empty`. Returns
/// whether any call returned true.
fn scan<Sum: Copy>(
    nests: &ReducePlan<'_>,
    empty: Sum,
    advance: impl Fn(&mut Sum, JobOffsets) -> bool,
) -> bool {
    run_vectorized(
        #[inline(always)]
        move || {
            if !BARE_METAL && nests.is_outer_reduction() {
                scan_tiles(nests, empty, advance)
            } else {
                scan_lanes(nests, empty, advance)
            }
        },
    )
}

#[inline(always)]
fn scan_lanes<Sum: Copy>(
    nests: &ReducePlan<'_>,
    empty: Sum,
    advance: impl Fn(&mut Sum, JobOffsets) -> bool,
) -> bool {
    let ((axis, _), mut overflowed) = (split_innermost(nests.reduced), false);
    for first in Positions::new(nests.kept, nests.origin) {
        let mut sum = empty;
        for index in 0..axis.extent {
            overflowed |= advance(&mut sum, first.add_strides(&axis.strides, index));
        }
    }
    overflowed
}

#[inline(always)]
fn scan_tiles<Sum: Copy>(
    nests: &ReducePlan<'_>,
    empty: Sum,
    advance: impl Fn(&mut Sum, JobOffsets) -> bool,
) -> bool {
    let ((axis, _), (row, rows)) = (split_innermost(nests.reduced), split_innermost(nests.kept));
    let (mut scratch, mut overflowed) = ([empty; SCAN_TILE], false);
    for first in Positions::new(rows, nests.origin) {
        for done in (0..row.extent).step_by(SCAN_TILE) {
            let sums = &mut scratch[..SCAN_TILE.min(row.extent - done)];
            sums.fill(empty);
            for index in 0..axis.extent {
                let start = first
                    .add_strides(&row.strides, done)
                    .add_strides(&axis.strides, index);
                // Constant strides let the loop vectorize.
                overflowed |= match row.strides {
                    [1, 1, _] => advance_row(sums, start, [1, 1, 0], &advance),
                    strides => advance_row(sums, start, strides, &advance),
                };
            }
        }
    }
    overflowed
}

#[inline(always)]
fn advance_row<Sum>(
    sums: &mut [Sum],
    start: JobOffsets,
    strides: [isize; 3],
    advance: &impl Fn(&mut Sum, JobOffsets) -> bool,
) -> bool {
    let mut overflowed = false;
    for (column, sum) in sums.iter_mut().enumerate() {
        overflowed |= advance(sum, start.add_strides(&strides, column));
    }
    overflowed
}
