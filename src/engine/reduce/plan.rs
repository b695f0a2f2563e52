//! The planner of all reductions. It turns the kept axes and the reduced axes of `N` operands into two loop
//! nests, at run time ([`ReducePlan`]) or at compile time ([`StaticNest`]).
//!
//! Strides count elements. Operand 0 is the output, and the inputs follow it. A tensor is an expression with
//! one input. Its kernels also use a *position* operand, which comes last and counts the row-major index
//! among the reduced axes.

use core::mem::MaybeUninit;

use super::tuning::MAX_REPEATED_PASSES;
use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Domain, List, Loop};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::shape::reduce::AxisSet;
use crate::target::BARE_METAL;

pub(super) const OUTPUT: usize = 0;
pub(super) const SOURCE: usize = 1;
pub(super) const POSITION: usize = 2;

/// The offsets of a tensor reduction's operands.
pub(super) type JobOffsets = [isize; 3];

/// The offsets of index zero.
pub(super) const ORIGIN: JobOffsets = [0; 3];

/// A domain over a source and an output, in that order, some of whose axes are reduced.
pub(crate) trait ReduceDomain: Domain<2> {
    /// The reduced axes, if they are known at compile time.
    const REDUCED: Option<AxisSet>;

    fn reduced(&self) -> AxisSet;

    /// Returns the element count if it is nonzero, all axes are reduced, and the source is contiguous. With
    /// `ordered`, the source must also be row-major.
    fn contiguous_len(&self, ordered: bool) -> Option<usize>;
}

/// The reduced axes of an expression.
pub(crate) trait ReducedAxes: Copy {
    /// The axes, if they are known at compile time.
    const KNOWN: Option<AxisSet>;

    fn reduced(self) -> AxisSet;
}

impl ReducedAxes for AxisSet {
    const KNOWN: Option<AxisSet> = None;

    fn reduced(self) -> AxisSet {
        self
    }
}

/// The input of the planner. The default parameters are those of a tensor.
pub(super) struct Request<'a, const N: usize = 3, const HAS_POSITION: bool = true> {
    pub extents: &'a [usize],
    /// The entry of the position operand is empty.
    pub strides: [&'a [isize]; N],
    pub reduced: AxisSet,
}

impl<'a> Request<'a> {
    #[inline(always)]
    pub fn from_domain(domain: &'a impl ReduceDomain) -> Self {
        let [source, output] = domain.strides();
        Self {
            extents: domain.extents(),
            strides: [output, source, &[]],
            reduced: domain.reduced(),
        }
    }
}

impl<'a, const N: usize> Request<'a, N, false> {
    #[inline(always)]
    pub fn from_expression(domain: &'a impl Domain<N>, reduced: AxisSet) -> Self {
        Self {
            extents: domain.extents(),
            strides: domain.strides(),
            reduced,
        }
    }
}

impl<const N: usize, const HAS_POSITION: bool> Request<'_, N, HAS_POSITION> {
    const INPUT_COUNT: usize = N - 1 - HAS_POSITION as usize;

    /// Returns the loop along `axis`, with a position stride of 0.
    #[inline(always)]
    pub const fn make_loop(&self, extent: usize, axis: usize) -> Loop<N> {
        let mut strides = self.strides;
        if HAS_POSITION {
            // The entry is already empty, but the optimizer needs a constant to skip it.
            strides[N - 1] = &[];
        }
        plan::make_axis_loop(extent, strides, axis)
    }

    /// Lists the reduced axes, or else the kept axes, in reverse order and without those of extent 1.
    /// Returns them with the unused part of `scratch`.
    #[inline]
    const fn gather<'a>(
        &self,
        is_reduced: bool,
        scratch: &'a mut [MaybeUninit<Loop<N>>],
    ) -> (&'a mut [Loop<N>], &'a mut [MaybeUninit<Loop<N>>]) {
        let (mut loops, mut axis) = (List::new(scratch), self.extents.len());
        while axis > 0 {
            axis -= 1;
            if self.extents[axis] != 1 && self.reduced.contains(axis) == is_reduced {
                loops.push(self.make_loop(self.extents[axis], axis));
            }
        }
        loops.finish()
    }
}

/// Sets the strides of the last operand so that it counts the iterations of `loops`.
#[inline(always)]
const fn set_position_strides<const N: usize>(loops: &mut [Loop<N>]) {
    let (mut stride, mut level): (isize, usize) = (1, 0);
    while level < loops.len() {
        loops[level].strides[N - 1] = stride;
        stride = stride.wrapping_mul(loops[level].extent as isize);
        level += 1;
    }
}

/// Two nests, each innermost first. No kept loop is empty; a reduced one may be.
pub(super) struct ReducePlan<'a, const N: usize = 3> {
    pub kept: &'a mut [Loop<N>],
    pub reduced: &'a mut [Loop<N>],
    pub origin: [isize; N],
}

impl<'a, const N: usize> ReducePlan<'a, N> {
    /// Orders the loops by the strides of the first input that is broadcast least. Returns `None` if there
    /// is no output. `scratch` has capacity for every axis.
    ///
    /// With `ordered`, the reduced loops run forward, and each term's row-major index is available: from the
    /// position operand if there is one, and otherwise because the loops stay in row-major order.
    #[inline]
    pub fn new<const HAS_POSITION: bool>(
        request: &Request<'_, N, HAS_POSITION>,
        ordered: bool,
        scratch: &'a mut [MaybeUninit<Loop<N>>],
    ) -> Option<Self> {
        let (kept, scratch) = request.gather(false, scratch);
        let (reduced, _) = request.gather(true, scratch);
        if HAS_POSITION && ordered {
            set_position_strides(reduced);
        }
        if plan::count(kept) == 0 {
            return None;
        }
        let input_count = Request::<N, HAS_POSITION>::INPUT_COUNT;
        let primary_operand = if const { Request::<N, HAS_POSITION>::INPUT_COUNT <= 1 } {
            input_count
        } else {
            let count_broadcast_loops = |&operand: &usize| {
                let loops = kept.iter().chain(&*reduced);
                loops
                    .filter(|axis_loop| axis_loop.strides[operand] == 0)
                    .count()
            };
            (1..input_count + 1)
                .min_by_key(count_broadcast_loops)
                .unwrap_or(OUTPUT)
        };
        // The firmware kernel of expressions gains no speed from positive strides, so it saves that code.
        let should_orient = const { HAS_POSITION || !BARE_METAL };
        let mut origin = if should_orient {
            plan::orient(kept, primary_operand)
        } else {
            [0; N]
        };
        if should_orient && !ordered {
            let shifts = plan::orient(reduced, primary_operand);
            for operand in 0..input_count + 1 {
                origin[operand] = origin[operand].wrapping_add(shifts[operand]);
            }
        }
        plan::sort(kept, primary_operand);
        if HAS_POSITION || !ordered {
            plan::sort(reduced, primary_operand);
        }
        Some(Self {
            kept: plan::fuse(kept),
            reduced: plan::fuse(reduced),
            origin,
        })
    }
}

impl ReducePlan<'_> {
    /// Returns whether the source has its smallest stride on a kept loop.
    #[inline]
    pub fn has_kept_min_stride(&self) -> bool {
        plan::find_min_stride_level(
            &[
                split_innermost(self.reduced).0,
                split_innermost(self.kept).0,
            ],
            SOURCE,
        ) == 1
    }

    /// Returns whether a scalar loop nest should have a kept loop innermost: the densest loop goes there, unless
    /// it is so short that a few passes over the other cost less.
    #[inline]
    pub fn is_outer_reduction(&self) -> bool {
        let (row, run) = (
            split_innermost(self.kept).0.extent,
            split_innermost(self.reduced).0.extent,
        );
        if row.min(run) <= MAX_REPEATED_PASSES && row.max(run) > 4 * MAX_REPEATED_PASSES {
            row > run
        } else {
            self.has_kept_min_stride()
        }
    }
}

/// The kept loops or the reduced loops of a domain type, innermost first.
#[derive(Clone, Copy)]
pub(super) struct StaticNest<const N: usize> {
    /// The entries from `depth` on are [`Loop::ONCE`].
    pub padded_loops: [Loop<N>; MAX_STATIC_RANK],
    pub depth: usize,
    /// The total iteration count.
    pub count: usize,
    pub origin: [isize; N],
}

impl<const N: usize> StaticNest<N> {
    /// A nest with no iterations.
    pub const EMPTY: Self = Self::new(&[Loop::ONCE.with_extent(0)], [0; N]);

    const fn new(loops: &[Loop<N>], origin: [isize; N]) -> Self {
        let mut padded_loops = [Loop::ONCE; MAX_STATIC_RANK];
        padded_loops
            .split_at_mut(loops.len())
            .0
            .copy_from_slice(loops);
        Self {
            padded_loops,
            depth: loops.len(),
            count: plan::count(loops),
            origin,
        }
    }

    /// Plans the kept nest and the reduced nest from the constants of a [`Domain`]. A nest is `None` if one
    /// of its extents or strides is unknown.
    ///
    /// The reduced loops are in row-major order. The kept loops follow the strides of a single input, and
    /// otherwise are in row-major order too.
    pub const fn plan<const HAS_POSITION: bool>(
        rank: Option<usize>,
        reduced: Option<AxisSet>,
        extents: &[usize; MAX_STATIC_RANK],
        strides: &[[isize; MAX_STATIC_RANK]; N],
    ) -> [Option<Self>; 2] {
        let (Some(rank), Some(reduced)) = (rank, reduced) else {
            return [None; 2];
        };
        let mut request = Request::<N, HAS_POSITION> {
            extents: extents.split_at(rank).0,
            strides: [&[]; N],
            reduced,
        };
        let mut operand = 0;
        while operand <= Request::<N, HAS_POSITION>::INPUT_COUNT {
            request.strides[operand] = &strides[operand];
            operand += 1;
        }
        [
            Self::plan_nest(&request, false),
            Self::plan_nest(&request, true),
        ]
    }

    const fn plan_nest<const HAS_POSITION: bool>(
        request: &Request<'_, N, HAS_POSITION>,
        is_reduced: bool,
    ) -> Option<Self> {
        let mut scratch = [MaybeUninit::uninit(); MAX_STATIC_RANK];
        let loops = request.gather(is_reduced, &mut scratch).0;
        let (mut entry, mut is_empty) = (0, false);
        while entry < loops.len() * N {
            let Loop { extent, strides } = loops[entry / N];
            if extent == UNKNOWN || extent > 0 && strides[entry % N] == UNKNOWN_STRIDE {
                return None;
            }
            is_empty |= extent == 0;
            entry += 1;
        }
        if is_empty {
            return Some(Self::EMPTY);
        }
        let mut origin = [0; N];
        if is_reduced && HAS_POSITION {
            set_position_strides(loops);
        } else if !is_reduced && Request::<N, HAS_POSITION>::INPUT_COUNT == 1 {
            origin = plan::orient(loops, SOURCE);
            plan::sort(loops, SOURCE);
        }
        Some(Self::new(plan::fuse(loops), origin))
    }

    #[inline(always)]
    pub fn loops(&self) -> &[Loop<N>] {
        self.padded_loops.get(..self.depth).unwrap_or(&[])
    }
}
