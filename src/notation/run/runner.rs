//! Runs the plan of a contraction: for each pair of factors, a batch of matrix products.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::call::Call;
use super::loops::{KnownNest, LabelNest, Loops};
use super::operation::Tensors;
use super::views::Count;
use crate::element::type_equality::{is_half, may_be_same_type};
use crate::element::{Semiring, product_sum_initial_value};
use crate::engine;
use crate::engine::gemm::{Geometry, KnownGeometry, Origins, multiply};
use crate::engine::nest::{List, Loop, Positions};
use crate::engine::reduce::{ContractionSumFallback, SemiringSum, apply_fallback, reduce};
use crate::limits::UNKNOWN;
use crate::notation::pattern::{LabelLayout, Labels, label_bit, restrict_extents};
use crate::notation::plan::{
    BufferLocation, ContractionPlan, FactorPair, PairProduct, ProductKind, choose_order,
};
use crate::shape::checks::contains;

/// The compile-time order and plan of the contraction `C`.
pub(super) struct StaticContraction<C, const L: usize, const N: usize>(PhantomData<C>);

impl<C: Call<L, N>, const L: usize, const N: usize> StaticContraction<C, L, N> {
    pub(super) const LABELS: [Labels; N] = {
        let (mut labels, mut operand) = ([0; N], 0);
        while operand < N {
            labels[operand] = C::INDEXING.operands[operand].labels;
            operand += 1;
        }
        labels
    };

    /// The order of the products, or `None` if it depends on a runtime extent. The extent of a label that
    /// every tensor has is ignored, because it scales all costs equally.
    pub(super) const ORDER: Option<[FactorPair; N]> = {
        let (mut common_labels, mut operand) = (C::INDEXING.result.labels, 0);
        while operand < N {
            common_labels &= Self::LABELS[operand];
            operand += 1;
        }
        let extents = restrict_extents(!common_labels, &C::STATIC_INFO.extents);
        if let (3, Some(first)) = (N, C::FIRST_PAIR) {
            let mut pairs = [[0, 1]; N];
            pairs[0] = first;
            Some(pairs)
        } else if N > 2 && contains(&extents, UNKNOWN) {
            None
        } else {
            Some(choose_order(
                Self::LABELS,
                C::INDEXING.result.labels,
                &extents,
            ))
        }
    };

    pub(super) const PLAN: ContractionPlan<L, N> = match &Self::ORDER {
        Some(pairs) => ContractionPlan::new::<true>(
            pairs,
            &C::STATIC_INFO.extents,
            &C::STATIC_INFO.operands,
            &C::STATIC_INFO.result,
        ),
        None => ContractionPlan::UNKNOWN,
    };
}

/// The compile-time plan of step `I` of the contraction `C`.
struct StaticStep<C, I, const L: usize, const N: usize>(PhantomData<(C, I)>);

impl<C: Call<L, N>, I: Count, const L: usize, const N: usize> StaticStep<C, I, L, N> {
    const STEP: PairProduct<L> = StaticContraction::<C, L, N>::PLAN.steps[I::VALUE];

    const fn make_nest<const M: usize>(
        labels: Labels,
        tensors: [LabelLayout<L>; M],
    ) -> LabelNest<L, M> {
        LabelNest {
            count: C::INDEXING.count,
            labels,
            extents: C::STATIC_INFO.extents,
            tensors,
        }
    }

    /// Returns `(may_sum, may_copy)`: whether staging the source `side` may be a sum, and may be a copy.
    const fn possible_staging(side: usize) -> (bool, bool) {
        let (source, input) = (
            Self::STEP.sources[side].layout.labels,
            Self::STEP.inputs[side].layout.labels,
        );
        let is_staged = Self::STEP.is_staged[side];
        (
            is_staged && (source != input || source == Labels::MAX),
            is_staged && source == input,
        )
    }
}

impl<C: Call<L, N>, I: Count, const L: usize, const N: usize> KnownGeometry
    for StaticStep<C, I, L, N>
{
    const GEOMETRY: Geometry = Self::STEP.geometry;
}

/// The pass over the output of [`ProductKind::Elementwise`].
impl<C: Call<L, N>, I: Count, const L: usize, const N: usize> KnownNest<L, 3>
    for StaticStep<C, I, L, N>
{
    const NEST: LabelNest<L, 3> = {
        let PairProduct { inputs, out, .. } = Self::STEP;
        Self::make_nest(
            out.layout.labels,
            [out.layout, inputs[0].layout, inputs[1].layout],
        )
    };
}

/// The pass that stages source `SIDE` of the step `F`. The source is operand 0 if `SUMS`, and otherwise 1.
struct StagingPass<F, const SIDE: usize, const SUMS: bool>(PhantomData<F>);

impl<C: Call<L, N>, I: Count, const L: usize, const N: usize, const SIDE: usize, const SUMS: bool>
    KnownNest<L, 2> for StagingPass<StaticStep<C, I, L, N>, SIDE, SUMS>
{
    const NEST: LabelNest<L, 2> = {
        let step = StaticStep::<C, I, L, N>::STEP;
        let (source, input) = (step.sources[SIDE].layout, step.inputs[SIDE].layout);
        let tensors = if SUMS {
            [source, input]
        } else {
            [input, source]
        };
        StaticStep::<C, I, L, N>::make_nest(source.labels, tensors)
    };
}

/// One of the passes of a step.
type Pass<R, const L: usize> = unsafe fn(&R, &PairProduct<L>);

/// Executes a plan. Each `unsafe` method requires that `step` belongs to the plan for `tensors`, that the
/// earlier steps have run, that no extent is 0, and that `scratch` has the plan's `scratch_size`.
pub(super) struct Runner<'a, T, const L: usize, const N: usize> {
    pub(super) tensors: &'a Tensors<T, L, N>,
    pub(super) result: *mut T,
    pub(super) scratch: *mut T,
}

impl<T: Semiring, const L: usize, const N: usize> Runner<'_, T, L, N> {
    #[inline(always)]
    fn origin(&self, location: BufferLocation) -> *mut T {
        match location {
            BufferLocation::Operand(operand) => self.tensors.origins[operand % N].cast_mut(),
            BufferLocation::Scratch(offset) => self.scratch.wrapping_add(offset),
            BufferLocation::Result => self.result,
        }
    }

    /// Runs the first `I` steps.
    #[inline(always)]
    pub(super) unsafe fn run_steps<C: Call<L, N>, I: Count>(&self, plan: &ContractionPlan<L, N>) {
        if const { I::VALUE > 0 } {
            // SAFETY: the steps belong to `plan`, and run in order.
            unsafe {
                self.run_steps::<C, I::Predecessor>(plan);
                self.run_step::<C, I::Predecessor>(&plan.steps[I::Predecessor::VALUE]);
            }
        }
    }

    /// Runs `step`. Only the passes that the compile-time plan allows are instantiated.
    #[inline(always)]
    unsafe fn run_step<C: Call<L, N>, I: Count>(&self, step: &PairProduct<L>) {
        let multiply: Pass<Self, L> = const {
            match StaticStep::<C, I, L, N>::STEP.method {
                ProductKind::MatMul => Self::run_matmul::<StaticStep<C, I, L, N>>,
                ProductKind::Elementwise if !may_be_same_type::<T, u16>() => {
                    Self::run_elementwise::<C, I>
                }
                _ => Self::run_selected_method::<C, I>,
            }
        };
        // SAFETY: the compile-time plan is consistent with `step`, and the inputs are staged first.
        unsafe {
            self.stage::<C, I, 0>(step);
            self.stage::<C, I, 1>(step);
            multiply(self, step);
        }
    }

    #[inline(always)]
    unsafe fn stage<C: Call<L, N>, I: Count, const SIDE: usize>(&self, step: &PairProduct<L>) {
        let [sum, copy]: [Option<Pass<Self, L>>; 2] = const {
            let (may_sum, may_copy) = StaticStep::<C, I, L, N>::possible_staging(SIDE);
            [
                if may_sum {
                    Some(Self::stage_sum::<C, I, SIDE> as Pass<Self, L>)
                } else {
                    None
                },
                if may_copy {
                    Some(Self::stage_copy::<C, I, SIDE> as Pass<Self, L>)
                } else {
                    None
                },
            ]
        };
        let sums = step.sources[SIDE].layout.labels != step.inputs[SIDE].layout.labels;
        // SAFETY: `step.is_staged[SIDE]` is true, and only a sum removes labels.
        unsafe {
            match (sum, copy) {
                (Some(sum), _) if step.is_staged[SIDE] && sums => sum(self, step),
                (_, Some(copy)) if step.is_staged[SIDE] && !sums => copy(self, step),
                _ => {}
            }
        }
    }

    #[inline(always)]
    unsafe fn stage_sum<C: Call<L, N>, I: Count, const SIDE: usize>(&self, step: &PairProduct<L>) {
        let (source, input) = (step.sources[SIDE], step.inputs[SIDE]);
        let (from, to) = (self.origin(source.location), self.origin(input.location));
        let loops = Loops::<StagingPass<StaticStep<C, I, L, N>, SIDE, true>, L, 2>::new(
            source.layout.labels,
            &self.tensors.extents,
            [source.layout, input.layout],
        );
        // SAFETY: a staged input is a block of the scratch space, with some of the source's labels.
        unsafe {
            reduce(&loops, SemiringSum::default(), from, to);
            // This pass has no error to report.
            let _ = apply_fallback(&loops, ContractionSumFallback, from, to);
        }
    }

    #[inline(always)]
    unsafe fn stage_copy<C: Call<L, N>, I: Count, const SIDE: usize>(&self, step: &PairProduct<L>) {
        let (source, input) = (step.sources[SIDE], step.inputs[SIDE]);
        let loops = Loops::<StagingPass<StaticStep<C, I, L, N>, SIDE, false>, L, 2>::new(
            source.layout.labels,
            &self.tensors.extents,
            [input.layout, source.layout],
        );
        // SAFETY: a staged input is a block of the scratch space, with all of the source's labels.
        unsafe {
            engine::assign(
                &loops,
                self.origin(input.location),
                self.origin(source.location),
            )
        }
    }

    #[inline(always)]
    fn origins(&self, step: &PairProduct<L>) -> Origins<T> {
        Origins {
            left: self.origin(step.inputs[0].location).cast_const(),
            right: self.origin(step.inputs[1].location).cast_const(),
            out: self.origin(step.out.location),
        }
    }

    #[inline(always)]
    unsafe fn run_selected_method<C: Call<L, N>, I: Count>(&self, step: &PairProduct<L>) {
        // SAFETY: both methods are valid for any `step`.
        unsafe {
            match step.method {
                // Elementwise passes would round a 16-bit sum after each term.
                ProductKind::Elementwise if !is_half::<T>() => self.run_elementwise::<C, I>(step),
                _ => self.run_matmul::<StaticStep<C, I, L, N>>(step),
            }
        }
    }

    #[inline(always)]
    unsafe fn run_matmul<K: KnownGeometry>(&self, step: &PairProduct<L>) {
        // The kernel borrows this copy of `geometry`, so that the rest of the plan can stay in registers.
        let (geometry, origins) = (step.geometry, self.origins(step));
        let ([left, right, out], mut labels) = (step.layouts(), step.outer);
        let mut loop_buffer = [MaybeUninit::uninit(); L];
        let mut outer = List::new(&mut loop_buffer);
        while labels != 0 {
            // `% L` does not change the value, but eliminates the bounds checks.
            let label = labels.ilog2() as usize % L;
            labels &= !label_bit(label);
            let strides = [
                left.strides[label],
                right.strides[label],
                out.strides[label],
            ];
            outer.push(Loop {
                extent: self.tensors.extents[label],
                strides,
            });
        }
        for offsets in Positions::new(outer.as_slice(), [0; 3]) {
            let mut matrices = origins.wrapping_offset(offsets);
            for _ in 0..step.batch.extent {
                // SAFETY: `matrices` points to a valid index of the labels that `geometry` does not cover.
                unsafe { multiply::<T, K>(&geometry, matrices) };
                matrices = matrices.wrapping_offset(step.batch.strides);
            }
        }
    }

    #[inline(always)]
    unsafe fn run_elementwise<C: Call<L, N>, I: Count>(&self, step: &PairProduct<L>) {
        let mut origins = self.origins(step);
        let [&left, &right, &out] = step.layouts();
        let loops = Loops::<StaticStep<C, I, L, N>, L, 3>::new(
            out.labels,
            &self.tensors.extents,
            [out, left, right],
        );
        let pointers = |origins: Origins<T>| (origins.out, origins.left, origins.right);
        // SAFETY: the inputs have only the output's labels and the inner labels. The first pass initializes
        // the output.
        unsafe {
            engine::for_each(&loops, pointers(origins), |(out, a, b)| {
                out.write(product_sum_initial_value::<T>() + *a * *b)
            });
            if const { StaticStep::<C, I, L, N>::STEP.inner.extent > 1 } {
                for _ in 1..step.inner.extent {
                    origins = origins.wrapping_offset(step.inner.strides);
                    engine::for_each(&loops, pointers(origins), |(out, a, b)| {
                        *out = *out + *a * *b
                    });
                }
            }
        }
    }
}
