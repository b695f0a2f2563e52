//! Compile-time analysis of one call site of a pattern.

use core::marker::PhantomData;

use super::views::{Count, StaticMapping, ViewList};
use crate::error::{Error, const_try};
use crate::limits::UNKNOWN;
use crate::marker::{Flag, Layout, Placement};
use crate::notation::inference::Extents;
use crate::notation::pattern::{
    ConstPattern, Indexing, LabelLayout, Role, check_ellipsis, check_names, unify_extents,
};
use crate::notation::plan::FactorPair;
use crate::shape::Shape;
use crate::shape::checks::checked_count;

/// The compile-time information about a call. Each extent or stride is unknown or equals its runtime value.
pub struct StaticInfo<const L: usize, const N: usize> {
    /// The error that the static shapes cause, if any.
    pub(super) checked: Result<(), Error>,
    /// The result of the axis name check, which cannot be repeated at run time.
    pub(super) names: Result<(), Error>,
    pub(super) extents: [usize; L],
    pub(super) operands: [LabelLayout<L>; N],
    pub(super) result: LabelLayout<L>,
    /// Whether every shape and size is static, and matches the pattern.
    pub(super) has_all_extents: bool,
    /// Whether every stride is static too.
    pub(super) is_complete: bool,
}

pub trait Call<const L: usize, const N: usize> {
    const INDEXING: Indexing<N>;
    const STATIC_INFO: StaticInfo<L, N>;
    /// For three operands, the pair to multiply first, if it has been selected.
    const FIRST_PAIR: Option<FactorPair> = None;
    /// The number of operands.
    type Count: Count;
    type Placement: Placement;
}

/// The pattern `W`, with the views `G`, the sizes `Z`, and a result of shape `R` and layout `M`.
pub(crate) struct CallSite<T, W, G, Z, R, M>(PhantomData<(T, W, G)>, PhantomData<(Z, R, M)>);

impl<T, W, G, Z, R, M, const L: usize, const N: usize> Call<L, N> for CallSite<T, W, G, Z, R, M>
where
    W: ConstPattern<L, N>,
    G: ViewList<T>,
    Z: Extents,
    R: Shape,
    M: Layout,
{
    const INDEXING: Indexing<N> = {
        let (mappings, mut ranks, mut operand) = (collect_mappings::<T, G, N>(), [None; N], 0);
        while operand < N {
            ranks[operand] = mappings[operand].rank;
            operand += 1;
        }
        let indexing = Indexing::new(W::NOTATION, ranks);
        assert!(indexing.count <= L && L <= crate::MAX_RANK);
        indexing
    };
    const STATIC_INFO: StaticInfo<L, N> = compute_static_info::<Z, L, N>(
        &<Self as Call<L, N>>::INDEXING,
        collect_mappings::<T, G, N>(),
        &StaticMapping::new::<R, M>(),
    );
    type Count = G::Count;
    type Placement = G::Placement;
}

/// The call `C`, on the branch that first multiplies its operands `LEFT` and `RIGHT`.
pub(super) struct WithFirstPair<C, const LEFT: usize, const RIGHT: usize>(PhantomData<C>);

impl<C: Call<L, N>, const LEFT: usize, const RIGHT: usize, const L: usize, const N: usize>
    Call<L, N> for WithFirstPair<C, LEFT, RIGHT>
{
    const INDEXING: Indexing<N> = C::INDEXING;
    const STATIC_INFO: StaticInfo<L, N> = C::STATIC_INFO;
    const FIRST_PAIR: Option<FactorPair> = Some([LEFT, RIGHT]);
    type Count = C::Count;
    type Placement = C::Placement;
}

const fn collect_mappings<T, G: ViewList<T>, const N: usize>() -> [&'static StaticMapping; N] {
    assert!(G::Count::VALUE == N);
    let (mut mappings, mut operand) = ([&G::MAPPINGS.unwrap().0; N], N);
    let mut remaining = G::MAPPINGS;
    while let Some(link) = remaining {
        operand -= 1;
        (mappings[operand], remaining) = (&link.0, link.1);
    }
    mappings
}

const fn solve_extents<const PARTIAL: bool, Z: Extents, const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    operands: [&StaticMapping; N],
    result: &StaticMapping,
) -> Result<[usize; L], Error> {
    let (mut extents, mut index) = ([1; L], 0);
    const_try!(check_ellipsis(indexing));
    while index < indexing.notation.sized.len() {
        extents[indexing.sized_label(index)] = Z::KNOWN[index];
        index += 1;
    }
    index = 0;
    while index < N {
        let dims = operands[index].axes(indexing.operands[index].rank).0;
        const_try!(unify_extents::<PARTIAL, L, N>(
            indexing,
            Role::Operand(index),
            dims,
            &mut extents
        ));
        index += 1;
    }
    if !PARTIAL && N == 1 {
        const_try!(checked_count(&extents, 1));
    }
    let dims = result.axes(indexing.result.rank).0;
    const_try!(unify_extents::<PARTIAL, L, N>(
        indexing,
        Role::Result,
        dims,
        &mut extents
    ));
    Ok(extents)
}

const fn compute_static_info<Z: Extents, const L: usize, const N: usize>(
    indexing: &Indexing<N>,
    operands: [&StaticMapping; N],
    result: &StaticMapping,
) -> StaticInfo<L, N> {
    let (mut names, mut index) = ([result.names; N], 0);
    while index < N {
        names[index] = operands[index].names;
        index += 1;
    }
    let mut info = StaticInfo {
        checked: Ok(()),
        names: check_names(indexing, names, result.names),
        extents: [UNKNOWN; L],
        operands: [LabelLayout::SCALAR; N],
        result: LabelLayout::unknown(indexing.result.labels),
        has_all_extents: !Z::Runtime::SET && result.has_static_shape,
        is_complete: !Z::Runtime::SET && result.is_static,
    };
    index = 0;
    while index < N {
        info.operands[index] = LabelLayout::unknown(indexing.operands[index].labels);
        info.has_all_extents &= operands[index].has_static_shape;
        info.is_complete &= operands[index].is_static;
        index += 1;
    }
    let solved = if info.has_all_extents {
        solve_extents::<false, Z, L, N>(indexing, operands, result)
    } else {
        solve_extents::<true, Z, L, N>(indexing, operands, result)
    };
    match solved {
        Ok(extents) => info.extents = extents,
        Err(error) => {
            // A `try_` variant then repeats the check at run time, and returns the runtime error.
            (info.has_all_extents, info.is_complete) = (false, false);
            info.checked = Err(error);
            return info;
        }
    }
    index = 0;
    while index < N {
        let (dims, strides) = operands[index].axes(indexing.operands[index].rank);
        info.operands[index] =
            LabelLayout::from_static(&indexing.operands[index], &info.extents, dims, strides);
        // On a diagonal of one element, the sum of two known strides can equal `UNKNOWN_STRIDE`.
        info.is_complete &= info.operands[index].is_known();
        index += 1;
    }
    let (dims, strides) = result.axes(indexing.result.rank);
    info.result = LabelLayout::from_static(&indexing.result, &info.extents, dims, strides);
    info
}
