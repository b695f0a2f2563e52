//! Plans a contraction, and allocates scratch space for its temporaries.

use core::marker::PhantomData;
use core::ptr;

use super::call::{Call, WithFirstPair};
use super::loops::{KnownNest, LabelNest, Loops};
use super::operation::{OperationKind, PatternOp, Tensors};
use super::runner::{Runner, StaticContraction};
use super::sink::ResultSink;
use super::views::Count;
use crate::element::Semiring;
use crate::engine;
use crate::engine::scratch::{self, ScratchLen};
use crate::error::Arg;
use crate::error::{Error, bail};
use crate::limits::MAX_INLINE_BYTES;
use crate::marker::{Flag, Placement};
use crate::notation::plan::{ContractionPlan, choose_first_pair, choose_order};
use crate::shape::checks::contains;
use crate::storage::HeapBuffer;

/// Multiplies two or more operands, and sums along the labels that the result lacks.
pub enum ContractOp {}

impl<C: Call<L, N>, const L: usize, const N: usize> StaticContraction<C, L, N> {
    /// Returns whether the temporaries are on the stack, by the same placement rule as results.
    const fn is_inline<T>() -> bool {
        let scratch_size = Self::PLAN.scratch_size;
        let size = if size_of::<T>() > 0 {
            size_of::<T>()
        } else {
            1
        };
        !<C::Placement as Placement>::Forced::SET
            && scratch_size.max_len <= MAX_INLINE_BYTES / size
            && scratch_size.total_len <= scratch::MAX_STATIC_SCRATCH_BYTES / size
    }
}

impl<C: Call<L, N>, const L: usize, const N: usize> ScratchLen for StaticContraction<C, L, N> {
    const LEN: usize = Self::PLAN.scratch_size.total_len;
}

/// Returns an error if the temporaries are known to need the heap and the `alloc` feature is disabled.
pub(super) const fn check_scratch_placement<T, C: Call<L, N>, const L: usize, const N: usize>()
-> Result<(), Error> {
    let total_len = StaticContraction::<C, L, N>::LEN;
    let is_on_heap = total_len > 0 && !StaticContraction::<C, L, N>::is_inline::<T>();
    if is_on_heap && C::STATIC_INFO.is_complete && !cfg!(feature = "alloc") {
        bail!(
            OutOfMemory,
            "temporaries of {} elements are allocated on the heap, which needs the `alloc` feature; contract in steps, into preallocated buffers, in \"{}\"",
            Arg::Number(total_len),
            Arg::Name(C::INDEXING.notation.text)
        );
    }
    Ok(())
}

struct ResultNest<C, const N: usize>(PhantomData<C>);
impl<C: Call<L, N>, const L: usize, const N: usize> KnownNest<L, 1> for ResultNest<C, N> {
    const NEST: LabelNest<L, 1> = LabelNest {
        count: C::INDEXING.count,
        labels: C::STATIC_INFO.result.labels,
        extents: C::STATIC_INFO.extents,
        tensors: [C::STATIC_INFO.result],
    };
}

impl<T: Semiring> PatternOp<T> for ContractOp {
    const KIND: OperationKind = OperationKind::Contract;

    #[inline(always)]
    unsafe fn run<C: Call<L, N>, K: ResultSink<T>, const L: usize, const N: usize>(
        tensors: &Tensors<T, L, N>,
        sink: K,
        shape: K::Shape,
    ) -> Result<K::Output, Error> {
        let extents = &tensors.extents;
        if const { !C::STATIC_INFO.has_all_extents || contains(&C::STATIC_INFO.extents, 0) } {
            let result = tensors.result;
            if contains(extents, 0) {
                let loops = Loops::<ResultNest<C, N>, L, 1>::new(result.labels, extents, [result]);
                // SAFETY: the loop visits each element of the result once.
                return unsafe {
                    sink.fill(shape, |start| {
                        engine::for_each(&loops, (start,), |(out,)| out.write(T::zero()))
                    })
                };
            }
        }
        // Three operands have only three orders, so each order is compiled separately.
        let run: unsafe fn(&Tensors<T, L, N>, K, K::Shape) -> Result<K::Output, Error> = const {
            if N == 3 && StaticContraction::<C, L, N>::ORDER.is_none() {
                contract_in_optimal_order::<T, C, K, L, N>
            } else {
                contract::<T, C, K, L, N>
            }
        };
        // SAFETY: `tensors` describes the call, and no extent is 0.
        unsafe { run(tensors, sink, shape) }
    }
}

/// # Safety
/// As for [`contract`], with three operands.
#[inline(always)]
unsafe fn contract_in_optimal_order<
    T: Semiring,
    C: Call<L, N>,
    K: ResultSink<T>,
    const L: usize,
    const N: usize,
>(
    tensors: &Tensors<T, L, N>,
    sink: K,
    shape: K::Shape,
) -> Result<K::Output, Error> {
    // SAFETY: each arm is the call `C` with a fixed first pair, so `tensors` describes it.
    unsafe {
        match choose_first_pair(
            StaticContraction::<C, L, N>::LABELS,
            tensors.result.labels,
            &tensors.extents,
        ) {
            [0, 1] => contract::<T, WithFirstPair<C, 0, 1>, K, L, N>(tensors, sink, shape),
            [0, _] => contract::<T, WithFirstPair<C, 0, 2>, K, L, N>(tensors, sink, shape),
            _ => contract::<T, WithFirstPair<C, 1, 2>, K, L, N>(tensors, sink, shape),
        }
    }
}

/// # Safety
/// As for [`PatternOp::run`], and no extent is 0.
#[inline(always)]
unsafe fn contract<T: Semiring, C: Call<L, N>, K: ResultSink<T>, const L: usize, const N: usize>(
    tensors: &Tensors<T, L, N>,
    sink: K,
    shape: K::Shape,
) -> Result<K::Output, Error> {
    let extents = &tensors.extents;
    let runtime_plan;
    let plan = if const { C::STATIC_INFO.is_complete } {
        const { &StaticContraction::<C, L, N>::PLAN }
    } else {
        let pairs = match const { StaticContraction::<C, L, N>::ORDER } {
            Some(pairs) => pairs,
            None => choose_order(
                StaticContraction::<C, L, N>::LABELS,
                tensors.result.labels,
                extents,
            ),
        };
        runtime_plan =
            ContractionPlan::new::<false>(&pairs, extents, &tensors.operands, &tensors.result);
        &runtime_plan
    };
    let mut heap: Option<HeapBuffer<T>> = None;
    if const { StaticContraction::<C, L, N>::LEN > 0 && !StaticContraction::<C, L, N>::is_inline::<T>() }
        && plan.scratch_size.total_len > 0
    {
        heap = Some(HeapBuffer::try_with_capacity(plan.scratch_size.total_len)?);
    }
    let heap = heap
        .as_mut()
        .map_or(ptr::null_mut(), HeapBuffer::as_mut_ptr);
    // SAFETY: no extent is 0, and the scratch space has at least `plan.scratch_size.total_len` elements. The
    // last step writes every element of the result.
    unsafe {
        sink.fill(
            shape,
            #[inline(always)]
            |result| {
                let runner = |scratch: *mut T| Runner {
                    tensors,
                    result,
                    scratch,
                };
                if const {
                    StaticContraction::<C, L, N>::LEN > 0
                        && StaticContraction::<C, L, N>::is_inline::<T>()
                } {
                    scratch::with_static_scratch::<T, StaticContraction<C, L, N>, _>(
                        #[inline(always)]
                        |stack| {
                            runner(stack).run_steps::<C, <C::Count as Count>::Predecessor>(plan)
                        },
                    );
                } else {
                    runner(heap).run_steps::<C, <C::Count as Count>::Predecessor>(plan);
                }
            },
        )
    }
}
