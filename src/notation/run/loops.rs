//! Adapts a loop over some of a pattern's labels to the engine's `Domain` trait.

use core::marker::PhantomData;

use crate::engine::Domain;
use crate::engine::reduce::ReduceDomain;
use crate::layout::dense::is_dense;
use crate::limits::{MAX_RANK, MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::Order;
use crate::notation::pattern::{LabelLayout, Labels, restrict_extents};
use crate::rank_bound::AtMost;
use crate::shape::checks::{contains, count};
use crate::shape::reduce::AxisSet;

/// The compile-time description of a loop over `M` tensors.
pub(super) struct LabelNest<const L: usize, const M: usize> {
    /// The number of labels in the pattern.
    pub(super) count: usize,
    /// The labels to loop over, or `Labels::MAX` if they are not known.
    pub(super) labels: Labels,
    pub(super) extents: [usize; L],
    pub(super) tensors: [LabelLayout<L>; M],
}

pub(super) trait KnownNest<const L: usize, const M: usize> {
    const NEST: LabelNest<L, M>;
}

/// A loop domain with one axis for each label of the pattern. Axes outside `labels` have extent 1.
pub(super) struct Loops<K, const L: usize, const M: usize> {
    extents: [usize; L],
    tensors: [LabelLayout<L>; M],
    labels: Labels,
    known: PhantomData<K>,
}

impl<K: KnownNest<L, M>, const L: usize, const M: usize> Loops<K, L, M> {
    #[inline(always)]
    pub(super) fn new(labels: Labels, extents: &[usize; L], tensors: [LabelLayout<L>; M]) -> Self {
        Self {
            extents: if const { Self::HAS_ALL_EXTENTS } {
                const { restrict_extents(K::NEST.labels, &K::NEST.extents) }
            } else {
                restrict_extents(labels, extents)
            },
            tensors,
            labels,
            known: PhantomData,
        }
    }

    const HAS_ALL_EXTENTS: bool =
        K::NEST.labels != Labels::MAX && !contains(&K::NEST.extents, UNKNOWN);
}

/// Returns `values`, truncated or extended with `padding` to `MAX_STATIC_RANK` entries.
const fn resize_to_static_rank<X: Copy, const L: usize>(
    values: &[X; L],
    padding: X,
) -> [X; MAX_STATIC_RANK] {
    let (mut resized, mut index) = ([padding; MAX_STATIC_RANK], 0);
    while index < L && index < MAX_STATIC_RANK {
        resized[index] = values[index];
        index += 1;
    }
    resized
}

impl<K: KnownNest<L, M>, const L: usize, const M: usize> Domain<M> for Loops<K, L, M> {
    type MaxRank = AtMost<MAX_RANK>;
    const RANK: Option<usize> = match K::NEST.count {
        count @ ..=MAX_STATIC_RANK => Some(count),
        _ => None,
    };
    const EXTENTS: [usize; MAX_STATIC_RANK] = match K::NEST.labels {
        Labels::MAX => [UNKNOWN; MAX_STATIC_RANK],
        labels => resize_to_static_rank(&restrict_extents(labels, &K::NEST.extents), UNKNOWN),
    };
    const STRIDES: [[isize; MAX_STATIC_RANK]; M] = {
        let (mut strides, mut tensor) = ([[UNKNOWN_STRIDE; MAX_STATIC_RANK]; M], 0);
        while tensor < M {
            strides[tensor] =
                resize_to_static_rank(&K::NEST.tensors[tensor].strides, UNKNOWN_STRIDE);
            tensor += 1;
        }
        strides
    };

    #[inline(always)]
    fn extents(&self) -> &[usize] {
        &self.extents[..const { K::NEST.count }]
    }

    #[inline(always)]
    fn strides(&self) -> [&[isize]; M] {
        let mut slices: [&[isize]; M] = [&[]; M];
        for (slot, tensor) in slices.iter_mut().zip(&self.tensors) {
            *slot = &tensor.strides[..const { K::NEST.count }];
        }
        slices
    }
}

/// The tensors are a source and an output. The labels that the output lacks are reduced.
impl<K: KnownNest<L, 2>, const L: usize> ReduceDomain for Loops<K, L, 2> {
    const REDUCED: Option<AxisSet> = match K::NEST.labels {
        Labels::MAX => None,
        labels => Some(AxisSet(labels & !K::NEST.tensors[1].labels)),
    };

    #[inline(always)]
    fn reduced(&self) -> AxisSet {
        AxisSet(self.labels & !self.tensors[1].labels)
    }

    #[inline(always)]
    fn contiguous_len(&self, _: bool) -> Option<usize> {
        let (extents, [strides, _]) = (self.extents(), self.strides());
        let len = count(extents);
        let is_contiguous =
            self.tensors[1].labels == 0 && len > 0 && is_dense(Order::RowMajor, extents, strides);
        is_contiguous.then_some(len)
    }
}
