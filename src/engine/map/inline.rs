//! Loops that are compiled into their caller: small static shapes, and everything on bare metal.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::tuning::{
    MAX_COMPUTE_BOUND_INLINE, MAX_DECLARED, MAX_INLINE, MAX_SCALAR_COPY, MAX_UNROLLED,
    MAX_WITHOUT_OVERLAP, SHORT_RUN,
};
use crate::engine::nest::plan::{self, Plan};
use crate::engine::nest::{Domain, Loop, Pointers, Positions};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::rank_bound::RankBound;
use crate::simd::{Baseline, InstructionSet, SEGMENT};
use crate::target::BARE_METAL;

/// Whether to inline tiled transpositions, which needs vector registers and an optimizer to fold the tables.
const INLINES_TILES: bool = Baseline::HAS_VECTORS && !BARE_METAL && !cfg!(debug_assertions);

// Defines `nest_0` to `nest_8`, and `unrolled`.
rankwise_macros::loop_nests!(8, 16);

/// How a loop over a domain is run.
#[derive(Clone, Copy)]
pub(crate) enum Route {
    /// No elements.
    Empty,
    /// Planned at compile time, and fully unrolled.
    Unrolled,
    /// Planned at compile time, as a nest with constant bounds and strides.
    Planned,
    /// A nest over the axes as declared, last innermost, with some values known only at run time.
    Declared,
    /// As `Declared`, with the first axis innermost.
    Reversed,
    /// Planned at run time, and traversed without a kernel.
    Compact,
    /// Planned at run time, and passed to the shared kernels.
    Shared,
}

/// The compile-time plan for a domain.
pub(crate) struct StaticPlan<const N: usize> {
    pub route: Route,
    /// How many loops the nest has.
    depth: usize,
    count: usize,
    loops: [Loop<N>; MAX_STATIC_RANK],
    origin: [isize; N],
}

impl<const N: usize> StaticPlan<N> {
    const fn new(
        rank: Option<usize>,
        extents: &[usize; MAX_STATIC_RANK],
        strides: &[[isize; MAX_STATIC_RANK]; N],
        in_order: bool,
    ) -> Self {
        let runtime_route = if BARE_METAL {
            Route::Compact
        } else {
            Route::Shared
        };
        let mut this = Self {
            route: runtime_route,
            depth: 0,
            count: 1,
            loops: [Loop::ONCE; MAX_STATIC_RANK],
            origin: [0; N],
        };
        let Some(rank) = rank else { return this };
        let extents = extents.split_at(rank).0;
        let mut stride_slices: [&[isize]; N] = [&[]; N];
        let mut all_known = true;
        let mut operand = 0;
        while operand < N {
            stride_slices[operand] = &strides[operand];
            let mut axis = 0;
            while axis < rank {
                all_known &= extents[axis] == 1
                    || (extents[axis] != UNKNOWN && strides[operand][axis] != UNKNOWN_STRIDE);
                if operand == 0 {
                    this.count = this.count.saturating_mul(extents[axis]);
                }
                axis += 1;
            }
            operand += 1;
        }

        if this.count == 0 {
            this.route = Route::Empty;
        } else if all_known {
            let mut scratch = [MaybeUninit::uninit(); MAX_STATIC_RANK];
            if let Some(plan) = plan::plan(extents, stride_slices, 0, &mut scratch) {
                this.apply_plan(&plan);
            }
        } else if BARE_METAL || this.count <= MAX_DECLARED {
            this.depth = rank;
            this.route = match (rank, strides[0][0], strides[0][rank - 1]) {
                (1, _, _) => Route::Declared,
                // With two axes, a dense operand's unit stride determines its order.
                (2, 1, last) if last != 1 => Route::Reversed,
                (2, first, 1) if first != 1 => Route::Declared,
                _ if in_order => runtime_route,
                (_, 1, _) => Route::Reversed,
                _ => Route::Declared,
            };
        }
        this
    }

    /// Stores `plan`, and selects an inline route if its loops are faster inline.
    const fn apply_plan(&mut self, plan: &Plan<'_, N>) {
        self.depth = plan.loops.len();
        self.origin = plan.origin;
        self.loops
            .split_at_mut(self.depth)
            .0
            .copy_from_slice(plan.loops);
        // In firmware, the optimizer decides on unrolling, since it knows whether the build optimizes for
        // size.
        if self.count <= MAX_UNROLLED && !BARE_METAL && !cfg!(debug_assertions) {
            self.route = Route::Unrolled;
        } else if BARE_METAL || self.count <= MAX_INLINE || self.has_small_blocks() {
            self.route = Route::Planned;
        }
    }

    /// Returns true if the shared code always selects `Strategy::Dense` for this plan.
    pub const fn is_only_dense(&self) -> bool {
        let mut is_dense = matches!(self.route, Route::Shared) && self.loops[0].extent >= SHORT_RUN;
        let mut operand = 0;
        while operand < N {
            is_dense &= self.loops[0].strides[operand] == 1;
            operand += 1;
        }
        is_dense
    }

    /// Returns true if a compute-bound body should use the shared kernels instead of the inline nest, which
    /// has only the baseline's registers.
    pub const fn should_dispatch_simd(&self) -> bool {
        !BARE_METAL && self.count > MAX_COMPUTE_BOUND_INLINE
    }

    /// Returns true for a batch of blocks so small that constant bounds gain more than any kernel.
    const fn has_small_blocks(&self) -> bool {
        let [run, rows, planes, ..] = &self.loops;
        let mut small_blocks = self.depth > 2 && run.extent * rows.extent <= MAX_UNROLLED;
        let mut operand = 0;
        while operand < N {
            small_blocks &= run.strides[operand].unsigned_abs() <= MAX_UNROLLED
                && rows.strides[operand].unsigned_abs() <= MAX_UNROLLED
                && planes.strides[operand].unsigned_abs() <= MAX_UNROLLED;
            operand += 1;
        }
        small_blocks
    }

    /// Returns each operand's offset at each of the first `MAX_UNROLLED` iterations.
    const fn compute_offsets(&self) -> [[isize; N]; MAX_UNROLLED] {
        let mut offsets = [self.origin; MAX_UNROLLED];
        let mut step = 0;
        while step < MAX_UNROLLED && step < self.count {
            let (mut level, mut rest) = (0, step);
            while level < self.depth {
                let Loop { extent, strides } = self.loops[level];
                let mut operand = 0;
                while operand < N {
                    offsets[step][operand] += (rest % extent) as isize * strides[operand];
                    operand += 1;
                }
                rest /= extent;
                level += 1;
            }
            step += 1;
        }
        offsets
    }
}

impl StaticPlan<2> {
    /// Returns the row and column loops, if the copy is one small transposition of `width`-byte elements that
    /// is large enough for whole tiles.
    pub const fn get_transpose_loops(&self, width: usize) -> Option<[Loop<2>; 2]> {
        let [row_loop, column_loop, ..] = self.loops;
        let is_tiled = matches!(self.route, Route::Unrolled | Route::Planned)
            && INLINES_TILES
            && self.depth == 2
            && self.count <= MAX_INLINE
            && matches!(width, 1 | 2 | 4 | 8)
            && matches!(
                (row_loop.strides[0], column_loop.strides[1], self.origin),
                (1, 1, [0, 0])
            )
            && row_loop.extent * width >= SEGMENT
            && column_loop.extent * width >= SEGMENT
            && (self.count > MAX_WITHOUT_OVERLAP
                || ((row_loop.extent | column_loop.extent) * width).is_multiple_of(SEGMENT));
        if is_tiled {
            Some([row_loop, column_loop])
        } else {
            None
        }
    }

    /// Returns true if the inner loop is dense in both operands. The optimizer cannot prove that they do not
    /// overlap, and would copy a short run element by element.
    pub const fn has_dense_runs(&self) -> bool {
        matches!(self.route, Route::Planned)
            && !BARE_METAL
            && matches!(self.loops[0].strides, [1, 1])
    }

    /// Returns true if a POD copy should use the shared kernels instead of the inline nest.
    pub const fn should_use_shared_kernels(&self) -> bool {
        matches!(self.route, Route::Planned)
            && !BARE_METAL
            && self.count > MAX_SCALAR_COPY
            && !self.has_small_blocks()
            && !matches!(self.loops[0].strides, [1, 0 | 1])
    }
}

/// The compile-time plan for a domain type, and the loops that follow from it.
pub(crate) struct StaticNest<const N: usize, D, const IN_ORDER: bool>(PhantomData<D>);

impl<const N: usize, D: Domain<N>, const IN_ORDER: bool> StaticNest<N, D, IN_ORDER> {
    pub const PLAN: StaticPlan<N> = StaticPlan::new(D::RANK, &D::EXTENTS, &D::STRIDES, IN_ORDER);
    pub const IS_SHARED: bool = matches!(Self::PLAN.route, Route::Shared);

    /// Calls `body` at every index, for any route except `Shared`. Only the selected route is instantiated.
    #[inline(always)]
    pub fn run<P: Pointers<N>, F: FnMut(P)>(domain: &D, first: P, body: &mut F) {
        let run: fn(&D, P, &mut F) = const {
            match Self::PLAN.route {
                Route::Empty | Route::Shared => |_, _, _| {},
                Route::Unrolled => Self::run_unrolled,
                Route::Planned => Self::run_planned,
                Route::Declared | Route::Reversed => Self::run_declared,
                Route::Compact => run_compact,
            }
        };
        run(domain, first, body);
    }

    #[inline(always)]
    pub fn run_unrolled<P: Pointers<N>>(_: &D, first: P, body: &mut impl FnMut(P)) {
        unrolled(
            const { &Self::PLAN.compute_offsets() },
            const { Self::PLAN.count },
            first,
            body,
        );
    }

    #[inline(always)]
    fn run_planned<P: Pointers<N>>(_: &D, first: P, body: &mut impl FnMut(P)) {
        Self::run_nest(
            const { &Self::PLAN.loops },
            first.offset_by(const { Self::PLAN.origin }),
            body,
        );
    }

    #[inline(always)]
    fn run_declared<P: Pointers<N>>(domain: &D, first: P, body: &mut impl FnMut(P)) {
        Self::run_nest(&Self::make_declared_loops(domain), first, body);
    }

    /// For a planned nest, calls `body` at the start of each run, with its length.
    #[inline(always)]
    pub fn for_each_run<P: Pointers<N>>(first: P, mut body: impl FnMut(P, usize)) {
        Self::run_nest(
            const {
                let mut loops = Self::PLAN.loops;
                loops[0] = Loop::ONCE;
                &{ loops }
            },
            first.offset_by(const { Self::PLAN.origin }),
            &mut move |cursor| body(cursor, const { Self::PLAN.loops[0].extent }),
        );
    }

    /// Returns the axes of `domain` as loops. The levels are unrolled, so that constants fold even when
    /// optimizing for size.
    #[inline(always)]
    fn make_declared_loops(domain: &D) -> [Loop<N>; MAX_STATIC_RANK] {
        macro_rules! levels {
            ($($level:literal)+) => {
                [$(if const { $level < Self::PLAN.depth } { Self::make_declared_loop::<$level>(domain) } else { Loop::ONCE }),+]
            };
        }
        levels!(0 1 2 3 4 5 6 7)
    }

    #[inline(always)]
    fn make_declared_loop<const LEVEL: usize>(domain: &D) -> Loop<N> {
        let axis = const {
            match Self::PLAN.route {
                Route::Reversed => LEVEL,
                _ => Self::PLAN.depth.saturating_sub(LEVEL + 1),
            }
        };
        let extent = match D::EXTENTS[axis] {
            UNKNOWN => domain.extents().get(axis).copied().unwrap_or(1),
            known => known,
        };
        let mut axis_loop = plan::make_axis_loop(extent, domain.strides(), axis);
        for (stride, known) in axis_loop.strides.iter_mut().zip(&D::STRIDES) {
            if known[axis] != UNKNOWN_STRIDE {
                *stride = known[axis];
            }
        }
        axis_loop
    }

    #[inline(always)]
    fn run_nest<P: Pointers<N>, F: FnMut(P)>(
        loops: &[Loop<N>; MAX_STATIC_RANK],
        first: P,
        body: &mut F,
    ) {
        let nest: fn(&[Loop<N>; MAX_STATIC_RANK], P, &mut F) = const {
            [
                nest_0, nest_1, nest_2, nest_3, nest_4, nest_5, nest_6, nest_7, nest_8,
            ][Self::PLAN.depth]
        };
        nest(loops, first, body);
    }
}

/// Plans at run time and traverses in the order of operand 0, with small code size and stack usage.
pub(crate) fn run_compact<const N: usize, D: Domain<N>, P: Pointers<N>>(
    domain: &D,
    first: P,
    body: &mut impl FnMut(P),
) {
    let mut scratch = D::MaxRank::scratch::<Loop<N>>();
    let Some(Plan { loops, origin }) =
        plan::plan(domain.extents(), domain.strides(), 0, scratch.as_mut())
    else {
        return;
    };
    let (run, outer) = plan::split_innermost(loops);
    for offsets in Positions::new(outer, origin) {
        let mut cursor = first.offset_by(offsets);
        for _ in 0..run.extent {
            body(cursor);
            cursor = cursor.offset_by(run.strides);
        }
    }
}
