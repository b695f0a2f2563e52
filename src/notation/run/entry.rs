//! Checks a call against its pattern, at compile time and at run time, and then runs it.

use super::call::{Call, CallSite};
use super::operation::{OperationKind, PatternOp, Tensors};
use super::sink::ResultSink;
use super::views::{ViewList, Views};
use super::{contract, single};
use crate::error::{Error, const_try};
use crate::notation::inference::Extents;
use crate::notation::pattern::{
    ConstPattern, Indexing, LabelLayout, Role, check_ellipsis, unify_shape,
};
use crate::shape::checks::checked_count;
use crate::shape::name::return_on_name_mismatch;

/// Checks the operands, the sizes and the sink against the pattern `W`, then runs the operation `J`.
#[inline(always)]
pub(crate) fn evaluate<T, W, J, G, Z, K, const L: usize, const N: usize>(
    views: Views<T, G>,
    sizes: Z,
    sink: K,
) -> Result<K::Output, Error>
where
    W: ConstPattern<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    K: ResultSink<T>,
{
    evaluate_call::<T, CallSite<T, W, G, Z, K::Shape, K::Layout>, J, G, Z, K, L, N>(
        views.into_list(),
        sizes,
        sink,
    )
}

#[inline(always)]
fn evaluate_call<T, C, J, G, Z, K, const L: usize, const N: usize>(
    views: G,
    sizes: Z,
    sink: K,
) -> Result<K::Output, Error>
where
    C: Call<L, N>,
    J: PatternOp<T>,
    G: ViewList<T>,
    Z: Extents,
    K: ResultSink<T>,
{
    const { assert_valid_pattern(J::KIND, &C::INDEXING) };
    return_on_name_mismatch!(C::STATIC_INFO.names);
    let indexing = const { &C::INDEXING };
    let mut tensors = Tensors {
        extents: const { C::STATIC_INFO.extents },
        origins: [core::ptr::null(); N],
        operands: const { C::STATIC_INFO.operands },
        result: const { C::STATIC_INFO.result },
    };
    let shape = if const { C::STATIC_INFO.has_all_extents } {
        K::Shape::default()
    } else {
        check_ellipsis(indexing)?;
        let mut extents = [1; L];
        for position in 0..const { C::INDEXING.notation.sized.len() } {
            extents[indexing.sized_label(position)] = sizes.get(position);
        }
        views.unify_extents(indexing, &mut extents)?;
        if const { N == 1 } {
            checked_count(&{ extents }, 1)?;
        }
        let shape = sink.shape(indexing, &extents)?;
        unify_shape(indexing, Role::Result, &shape, &mut extents)?;
        tensors.extents = extents;
        shape
    };
    views.write_origins(&mut tensors.origins);
    if const { !C::STATIC_INFO.is_complete } {
        views.write_layouts(indexing, &tensors.extents, &mut tensors.operands);
        tensors.result =
            LabelLayout::from_mapping(&indexing.result, &tensors.extents, &sink.mapping(shape)?);
    }
    // SAFETY: each tensor has been unified, here or at compile time, and `tensors` has its strides.
    unsafe { J::run::<C, K, L, N>(&tensors, sink, shape) }
}

/// Fails compilation if `indexing` is not a valid pattern for `kind`. Unsafe code relies on this check.
const fn assert_valid_pattern<const N: usize>(kind: OperationKind, indexing: &Indexing<N>) {
    let (operands, result) = (indexing.operand_labels(), indexing.result.labels);
    assert!(match kind {
        OperationKind::Copy => N == 1 && operands & !result == 0,
        OperationKind::Reduce { .. } => N == 1 && result & !operands == 0,
        OperationKind::Contract => N > 1 && result & !operands == 0,
    });
}

/// Returns the error that the operation `kind` causes for elements of type `T`, if known at compile time.
pub(crate) const fn check_call<T, C: Call<L, N>, const L: usize, const N: usize>(
    kind: OperationKind,
) -> Result<(), Error> {
    const_try!(C::STATIC_INFO.checked);
    const_try!(C::STATIC_INFO.names);
    match kind {
        OperationKind::Reduce {
            needs_elements: true,
        } => single::check_not_empty(&C::INDEXING, &C::STATIC_INFO.extents),
        OperationKind::Contract => contract::check_scratch_placement::<T, C, L, N>(),
        _ => Ok(()),
    }
}
