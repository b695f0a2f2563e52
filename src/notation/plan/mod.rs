//! Plans a contraction of any number of operands as a series of matrix products.
//!
//! The planner is a `const fn`. With `PARTIAL` set it runs at compile time on the static extents and strides.
//! Every known value in that plan equals the value in a runtime plan with the same contraction order.

mod fused_axis;
mod order;

pub(crate) use fused_axis::FusedAxis;
pub(crate) use order::{FactorPair, choose_first_pair, choose_order};

use super::pattern::{LabelLayout, Labels, extent_product};
use crate::engine::gemm::Geometry;
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use fused_axis::are_known;
use order::{RemainingFactors, shift_remove};

/// The minimum number of dot products for which elementwise passes over all of them are faster.
const MIN_ELEMENTWISE_BATCH: usize = 8;
/// The maximum length of a dot product that costs less than a kernel call.
const MAX_ELEMENTWISE_DOT_LEN: usize = 4;

/// The location of a tensor's element at index zero.
#[derive(Clone, Copy)]
pub(crate) enum BufferLocation {
    Operand(usize),
    /// An offset into the scratch space, in elements.
    Scratch(usize),
    Result,
}

#[derive(Clone, Copy)]
pub(crate) struct Factor<const L: usize> {
    pub location: BufferLocation,
    pub layout: LabelLayout<L>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ProductKind {
    /// A matrix product for each index of the other labels.
    MatMul,
    /// An elementwise pass over the output for each index of the inner labels.
    Elementwise,
    /// The choice depends on runtime extents or strides.
    Unknown,
}

/// One product of two factors.
#[derive(Clone, Copy)]
pub(crate) struct PairProduct<const L: usize> {
    pub sources: [Factor<L>; 2],
    /// Whether each source is first summed or copied into the scratch space. In a compile-time plan, it is
    /// true if staging is possible.
    pub is_staged: [bool; 2],
    /// The sources, or their staged copies.
    pub inputs: [Factor<L>; 2],
    pub out: Factor<L>,
    pub method: ProductKind,
    /// The labels that are summed over.
    pub inner: FusedAxis,
    pub geometry: Geometry,
    /// The innermost loop around the matrix product. `outer` has the labels of the other loops.
    pub batch: FusedAxis,
    pub outer: Labels,
}

impl<const L: usize> PairProduct<L> {
    const UNKNOWN: Self = {
        let factor = Factor {
            location: BufferLocation::Result,
            layout: LabelLayout::unknown(Labels::MAX),
        };
        Self {
            sources: [factor; 2],
            is_staged: [true; 2],
            inputs: [factor; 2],
            out: factor,
            method: ProductKind::Unknown,
            inner: FusedAxis::UNKNOWN,
            geometry: Geometry::UNKNOWN,
            batch: FusedAxis::UNKNOWN,
            outer: Labels::MAX,
        }
    };

    /// Returns the layouts of the two inputs and the output.
    #[inline(always)]
    pub const fn layouts(&self) -> [&LabelLayout<L>; 3] {
        [
            &self.inputs[0].layout,
            &self.inputs[1].layout,
            &self.out.layout,
        ]
    }
}

/// The scratch space that a plan needs, in elements. At compile time it is an upper bound, or `UNKNOWN`.
#[derive(Clone, Copy)]
pub(crate) struct ScratchSize {
    pub total_len: usize,
    pub max_len: usize,
}

impl ScratchSize {
    #[inline(always)]
    const fn allocate<const L: usize>(
        &mut self,
        layout: LabelLayout<L>,
        extents: &[usize; L],
    ) -> Factor<L> {
        let (location, len) = (
            BufferLocation::Scratch(self.total_len),
            extent_product(layout.labels, extents),
        );
        self.total_len = self.total_len.saturating_add(len);
        if len > self.max_len {
            self.max_len = len;
        }
        Factor { location, layout }
    }
}

/// The steps of a contraction. Only the first `N - 1` entries of `steps` are used.
pub(crate) struct ContractionPlan<const L: usize, const N: usize> {
    pub steps: [PairProduct<L>; N],
    pub scratch_size: ScratchSize,
}

impl<const L: usize, const N: usize> ContractionPlan<L, N> {
    /// The compile-time plan of a contraction whose order depends on runtime extents.
    pub const UNKNOWN: Self = Self {
        steps: [PairProduct::UNKNOWN; N],
        scratch_size: ScratchSize {
            total_len: UNKNOWN,
            max_len: UNKNOWN,
        },
    };

    /// Requires that each label of `result` is in some operand, and that no extent is 0.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub const fn new<const PARTIAL: bool>(
        pairs: &[FactorPair; N],
        extents: &[usize; L],
        operands: &[LabelLayout<L>; N],
        result: &LabelLayout<L>,
    ) -> Self {
        let mut plan = Self::UNKNOWN;
        plan.scratch_size = ScratchSize {
            total_len: 0,
            max_len: 0,
        };
        let result = Factor {
            location: BufferLocation::Result,
            layout: *result,
        };
        let (mut factors, mut labels, mut index) = ([result; N], [0; N], 0);
        while index < N {
            (factors[index].location, factors[index].layout) =
                (BufferLocation::Operand(index), operands[index]);
            labels[index] = operands[index].labels;
            index += 1;
        }
        let mut remaining = RemainingFactors::new(labels, result.layout.labels);
        // The first two steps are outside the loop, so that constant labels fold.
        plan.add_step::<PARTIAL>(0, pairs[0], &mut factors, &mut remaining, &result, extents);
        if const { N > 2 } {
            plan.add_step::<PARTIAL>(1, pairs[1], &mut factors, &mut remaining, &result, extents);
        }
        index = 2;
        while const { N > 3 } && index + 1 < N {
            plan.add_step::<PARTIAL>(
                index,
                pairs[index],
                &mut factors,
                &mut remaining,
                &result,
                extents,
            );
            index += 1;
        }
        plan
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    const fn add_step<const PARTIAL: bool>(
        &mut self,
        index: usize,
        pair: FactorPair,
        factors: &mut [Factor<L>; N],
        remaining: &mut RemainingFactors<N>,
        result: &Factor<L>,
        extents: &[usize; L],
    ) {
        let step = &mut self.steps[index];
        step.sources = [factors[pair[0]], factors[pair[1]]];
        step.out = if index + 2 == N {
            *result
        } else {
            let block = make_temporary_layout::<PARTIAL, L>(
                &step.sources,
                remaining.live_labels_after(pair),
                extents,
            );
            self.scratch_size.allocate(block, extents)
        };
        plan_staging::<PARTIAL, L>(step, extents, &mut self.scratch_size);
        plan_loops::<PARTIAL, L>(step, extents);
        factors[pair[0]] = step.out;
        shift_remove(factors, pair[1]);
        *remaining = remaining.contract_pair(pair);
    }
}

/// Returns a batch of row-major matrices as the layout of an intermediate product of `sources`.
#[inline(always)]
const fn make_temporary_layout<const PARTIAL: bool, const L: usize>(
    sources: &[Factor<L>; 2],
    live_labels: Labels,
    extents: &[usize; L],
) -> LabelLayout<L> {
    let (left, right) = (
        sources[0].layout.labels & live_labels,
        sources[1].layout.labels & live_labels,
    );
    let mut block = LabelLayout::SCALAR;
    block.append_outer_labels::<PARTIAL>(right & !left, &LabelLayout::SCALAR, extents);
    block.append_outer_labels::<PARTIAL>(left & !right, &LabelLayout::SCALAR, extents);
    block.append_outer_labels::<PARTIAL>(left & right, &LabelLayout::SCALAR, extents);
    block
}

/// Returns whether `labels` can be fused into one axis in both `a` and `b`.
#[inline(always)]
const fn can_fuse<const L: usize>(
    labels: Labels,
    extents: &[usize; L],
    a: &LabelLayout<L>,
    b: &LabelLayout<L>,
) -> bool {
    FusedAxis::find_longest::<false, L>(labels, extents, [a, b, &LabelLayout::SCALAR]).labels
        == labels
}

/// Plans a sum over the labels that only one source has, and a copy of any source whose inner labels cannot
/// otherwise be fused into one axis.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn plan_staging<const PARTIAL: bool, const L: usize>(
    step: &mut PairProduct<L>,
    extents: &[usize; L],
    scratch_size: &mut ScratchSize,
) {
    let (left, right) = (&step.sources[0].layout, &step.sources[1].layout);
    let (shared, kept) = (left.labels & right.labels, step.out.layout.labels);
    let inner = shared & !kept;
    let mut staged = [
        left.labels & !shared & !kept != 0,
        right.labels & !shared & !kept != 0,
    ];
    let is_single_label = inner & inner.wrapping_sub(1) == 0;
    if PARTIAL && !is_single_label && !are_known(inner, extents, [left, right, left]) {
        return reserve_worst_case_staging(step, extents, scratch_size);
    }
    if !is_single_label && (staged[0] || staged[1] || !can_fuse(inner, extents, left, right)) {
        staged[0] |= !can_fuse(inner, extents, left, left);
        staged[1] |= !can_fuse(inner, extents, right, right);
        if !staged[0] && !staged[1] {
            // Staging either source suffices. Choosing the smaller one requires both sizes to be known.
            let sizes = [
                extent_product(left.labels, extents),
                extent_product(right.labels, extents),
            ];
            if PARTIAL && (sizes[0] == UNKNOWN || sizes[1] == UNKNOWN) {
                return reserve_worst_case_staging(step, extents, scratch_size);
            }
            staged[(sizes[1] <= sizes[0]) as usize] = true;
        }
    }

    let reference = if staged[0] { right } else { left };
    (step.is_staged, step.inputs) = (staged, step.sources);
    if staged[0] {
        let mut block = LabelLayout::SCALAR;
        block.append_outer_labels::<PARTIAL>(inner, reference, extents);
        block.append_outer_labels::<PARTIAL>(left.labels & kept, &LabelLayout::SCALAR, extents);
        step.inputs[0] = scratch_size.allocate(block, extents);
    }
    if staged[1] {
        let mut block = LabelLayout::SCALAR;
        block.append_outer_labels::<PARTIAL>(
            right.labels & kept & !shared,
            &LabelLayout::SCALAR,
            extents,
        );
        block.append_outer_labels::<PARTIAL>(inner, reference, extents);
        block.append_outer_labels::<PARTIAL>(shared & kept, &LabelLayout::SCALAR, extents);
        step.inputs[1] = scratch_size.allocate(block, extents);
    }
}

/// Reserves scratch space for both sources, for a step whose staging is decided at run time.
const fn reserve_worst_case_staging<const L: usize>(
    step: &mut PairProduct<L>,
    extents: &[usize; L],
    scratch_size: &mut ScratchSize,
) {
    let (left, right) = (step.sources[0].layout.labels, step.sources[1].layout.labels);
    let kept = left & right | step.out.layout.labels;
    step.is_staged = [true; 2];
    step.inputs = [
        scratch_size.allocate(LabelLayout::unknown(left & kept), extents),
        scratch_size.allocate(LabelLayout::unknown(right & kept), extents),
    ];
}

/// Selects the rows and the columns of the matrix product. The remaining labels become loops around it.
#[cfg_attr(not(debug_assertions), inline(always))]
const fn plan_loops<const PARTIAL: bool, const L: usize>(
    step: &mut PairProduct<L>,
    extents: &[usize; L],
) {
    let tensors = step.layouts();
    let (left, right, kept) = (tensors[0].labels, tensors[1].labels, tensors[2].labels);
    let inner = FusedAxis::find_longest::<PARTIAL, L>(left & right & !kept, extents, tensors);
    let rows = FusedAxis::find_longest::<PARTIAL, L>(left & !right, extents, tensors);
    let columns = FusedAxis::find_longest::<PARTIAL, L>(right & !left, extents, tensors);
    let loop_labels = kept & !rows.labels & !columns.labels;
    let batch = FusedAxis::find_longest::<PARTIAL, L>(loop_labels, extents, tensors);

    step.method = if left & right & !kept == 0 {
        ProductKind::Elementwise
    } else if left != right || kept == 0 {
        ProductKind::MatMul
    } else {
        select_dot_method::<PARTIAL>(&inner, &batch)
    };
    step.geometry = Geometry {
        rows: rows.extent,
        inner: inner.extent,
        columns: columns.extent,
        left: [rows.strides[0], inner.strides[0]],
        right: [inner.strides[1], columns.strides[1]],
        out: [rows.strides[2], columns.strides[2]],
    };
    (step.inner, step.batch, step.outer) = (inner, batch, loop_labels & !batch.labels);
}

/// Selects the method for a batch of dot products. Elementwise passes are faster if `inner` is short, or has
/// larger strides than `batch`. Both methods are correct for any step, so the compile-time choice is valid
/// even if the runtime choice differs.
#[inline(always)]
const fn select_dot_method<const PARTIAL: bool>(
    inner: &FusedAxis,
    batch: &FusedAxis,
) -> ProductKind {
    let inner_strides = [inner.strides[0], inner.strides[1]];
    let batch_strides = [batch.strides[0], batch.strides[1]];
    if PARTIAL && inner.extent != UNKNOWN && (inner_strides[0] == 1 || inner_strides[1] == 1) {
        return ProductKind::MatMul;
    }
    let has_unknown_stride = inner_strides[0] == UNKNOWN_STRIDE
        || inner_strides[1] == UNKNOWN_STRIDE
        || batch_strides[0] == UNKNOWN_STRIDE
        || batch_strides[1] == UNKNOWN_STRIDE;
    if PARTIAL && (inner.extent == UNKNOWN || batch.extent == UNKNOWN || has_unknown_stride) {
        return ProductKind::Unknown;
    }
    let is_batch_innermost = batch_strides[0].unsigned_abs() < inner_strides[0].unsigned_abs()
        && batch_strides[1].unsigned_abs() < inner_strides[1].unsigned_abs();
    if batch.extent >= MIN_ELEMENTWISE_BATCH
        && (is_batch_innermost || inner.extent <= MAX_ELEMENTWISE_DOT_LEN)
    {
        ProductKind::Elementwise
    } else {
        ProductKind::MatMul
    }
}
