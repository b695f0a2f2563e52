//! The operations with one operand: a copy, or a reduction. Each is one pass of the engine.

use core::marker::PhantomData;
use core::mem::needs_drop;

use super::call::Call;
use super::loops::{KnownNest, LabelNest, Loops};
use super::operation::{OperationKind, PatternOp, Tensors};
use super::sink::ResultSink;
use crate::engine;
use crate::engine::reduce::{Fallback, Reducer, apply_fallback, reduce};
use crate::error::Arg::Name;
use crate::error::{Error, bail};
use crate::notation::pattern::Indexing;
use crate::storage::InitGuard;

/// Clones each element to the position that the pattern specifies.
pub enum CopyOp {}

struct CopyNest<C, const N: usize>(PhantomData<C>);
impl<C: Call<L, N>, const L: usize, const N: usize> KnownNest<L, 2> for CopyNest<C, N> {
    const NEST: LabelNest<L, 2> = LabelNest {
        count: C::INDEXING.count,
        labels: C::STATIC_INFO.result.labels,
        extents: C::STATIC_INFO.extents,
        tensors: [C::STATIC_INFO.result, C::STATIC_INFO.operands[0]],
    };
}

impl<T: Clone> PatternOp<T> for CopyOp {
    const KIND: OperationKind = OperationKind::Copy;

    #[inline(always)]
    unsafe fn run<C: Call<L, N>, K: ResultSink<T>, const L: usize, const N: usize>(
        tensors: &Tensors<T, L, N>,
        sink: K,
        shape: K::Shape,
    ) -> Result<K::Output, Error> {
        let (source, layouts) = (tensors.origins[0], [tensors.result, tensors.operands[0]]);
        let loops =
            Loops::<CopyNest<C, N>, L, 2>::new(layouts[0].labels, &tensors.extents, layouts);
        // SAFETY: the result has every label, so the loop visits each of its elements once. An uninitialized
        // result is dense, and is filled in memory order whenever `InitGuard` counts the written elements.
        unsafe {
            sink.fill(
                shape,
                #[inline(always)]
                |start| {
                    if const { K::IS_UNINIT && needs_drop::<T>() } {
                        let mut written = InitGuard::new(start);
                        engine::for_each_in_order(&loops, (start, source), |(_, from)| {
                            written.push((*from).clone())
                        });
                        written.finish();
                    } else {
                        engine::assign(&loops, start, source);
                    }
                },
            )
        }
    }
}

/// One of the reductions that a pattern may name, for elements of type `T`.
pub trait PatternReduction<T> {
    type Reducer: Reducer<Input = T, Output = T> + Default;
    type Fallback: Fallback<T> + Default;
}

/// Applies the reduction `R` along the labels that the result lacks.
pub struct ReduceOp<R>(PhantomData<R>);

struct ReduceNest<C, const N: usize>(PhantomData<C>);
impl<C: Call<L, N>, const L: usize, const N: usize> KnownNest<L, 2> for ReduceNest<C, N> {
    const NEST: LabelNest<L, 2> = LabelNest {
        count: C::INDEXING.count,
        labels: C::STATIC_INFO.operands[0].labels,
        extents: C::STATIC_INFO.extents,
        tensors: [C::STATIC_INFO.operands[0], C::STATIC_INFO.result],
    };
}

impl<T: Copy, R: PatternReduction<T>> PatternOp<T> for ReduceOp<R> {
    const KIND: OperationKind = OperationKind::Reduce {
        needs_elements: R::Reducer::NEEDS_ELEMENTS,
    };

    #[inline(always)]
    unsafe fn run<C: Call<L, N>, K: ResultSink<T>, const L: usize, const N: usize>(
        tensors: &Tensors<T, L, N>,
        sink: K,
        shape: K::Shape,
    ) -> Result<K::Output, Error> {
        const { assert!(!R::Reducer::CENTERED) };
        if const {
            let is_statically_nonempty = C::STATIC_INFO.has_all_extents
                && check_not_empty(&C::INDEXING, &C::STATIC_INFO.extents).is_ok();
            R::Reducer::NEEDS_ELEMENTS && !is_statically_nonempty
        } {
            check_not_empty(const { &C::INDEXING }, &tensors.extents)?;
        }
        let (source, layouts) = (tensors.origins[0], [tensors.operands[0], tensors.result]);
        let loops =
            Loops::<ReduceNest<C, N>, L, 2>::new(layouts[0].labels, &tensors.extents, layouts);
        let mut overflow_check = Ok(());
        // SAFETY: the operand has every label, and the result has stride 0 along the labels that it lacks.
        let outcome = unsafe {
            sink.fill(
                shape,
                #[inline(always)]
                |start| {
                    reduce(&loops, R::Reducer::default(), source, start);
                    overflow_check = apply_fallback(&loops, R::Fallback::default(), source, start);
                },
            )
        };
        overflow_check?;
        outcome
    }
}

#[inline(always)]
pub(super) const fn check_not_empty<const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    extents: &[usize; L],
) -> Result<(), Error> {
    let mut label = 0;
    while label < L {
        if extents[label] == 0 && indexing.is_reduced(label) {
            bail!(
                Empty,
                "axis `{}` is empty, so it has no minimum, maximum or integer mean, in \"{}\"",
                Name(indexing.name(label)),
                Name(indexing.notation.text)
            );
        }
        label += 1;
    }
    Ok(())
}
