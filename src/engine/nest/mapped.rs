//! The domain of a loop over tensors: their mappings, broadcast to one shape.

use core::marker::PhantomData;

use super::domain::Domain;
use crate::layout::{Mapping, fill_broadcast_strides};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::{Layout, Order};
use crate::shape::checks::count;
use crate::shape::{PerAxis, Shape};

/// A tuple of `N` references to mappings that broadcast to the shape `S`.
pub(crate) trait Mappings<S: Shape, const N: usize> {
    /// The tuple without its lifetimes, which provides the compile-time strides.
    type Known: KnownStrides<S, N>;
    fn broadcast_strides_into(&self, strides: &mut [S::Strides; N]);
    /// Returns true if every mapping is contiguous and row-major, with `len` elements.
    fn are_contiguous(&self, len: usize) -> bool;
}

pub(crate) trait KnownStrides<S, const N: usize> {
    const STRIDES: [[isize; MAX_STATIC_RANK]; N];
}

pub(crate) const fn broadcast_layout_strides<S: Shape, R: Shape, L: Layout>()
-> [isize; MAX_STATIC_RANK] {
    let dims = if R::RANK.is_some() {
        Some(R::KNOWN)
    } else {
        None
    };
    broadcast_known_strides(dims, &Mapping::<R, L>::KNOWN_STRIDES, S::RANK)
}

/// Returns an operand's compile-time strides, broadcast to `rank`. `None` means a dynamic rank.
pub(crate) const fn broadcast_known_strides(
    dims: Option<&[usize]>,
    operand_strides: &[isize],
    rank: Option<usize>,
) -> [isize; MAX_STATIC_RANK] {
    let mut strides = [UNKNOWN_STRIDE; MAX_STATIC_RANK];
    if let (Some(rank), Some(dims)) = (rank, dims) {
        fill_broadcast_strides::<true>(dims, operand_strides, strides.split_at_mut(rank).0);
    }
    strides
}

#[inline(always)]
pub(crate) fn broadcast_strides_into<S: Shape, R: Shape, L: Layout>(
    mapping: &Mapping<R, L>,
    result: &mut S::Strides,
) {
    if const { S::RANK.is_some() && Mapping::<R, L>::IS_STATIC } {
        *result = PerAxis::copied(&const { broadcast_layout_strides::<S, R, L>() });
    } else {
        mapping.with_axes(|dims, strides| {
            fill_broadcast_strides::<false>(dims, strides, result.as_mut())
        });
    }
}

macro_rules! mapping_tuples {
    ($($count:literal: $($shape:ident $layout:ident $position:tt),+;)+) => {$(
        impl<S: Shape, $($shape: Shape, $layout: Layout),+> Mappings<S, $count> for ($(&Mapping<$shape, $layout>,)+) {
            type Known = ($(Mapping<$shape, $layout>,)+);
            #[inline(always)]
            fn broadcast_strides_into(&self, strides: &mut [S::Strides; $count]) {
                $(broadcast_strides_into::<S, $shape, $layout>(self.$position, &mut strides[$position]);)+
            }
            #[inline(always)]
            fn are_contiguous(&self, len: usize) -> bool {
                $(self.$position.is_dense(Order::RowMajor) && self.$position.len() == len)&&+
            }
        }

        impl<S: Shape, $($shape: Shape, $layout: Layout),+> KnownStrides<S, $count> for ($(Mapping<$shape, $layout>,)+) {
            const STRIDES: [[isize; MAX_STATIC_RANK]; $count] = [$(broadcast_layout_strides::<S, $shape, $layout>()),+];
        }
    )+};
}
mapping_tuples! {
    1: S0 L0 0;
    2: S0 L0 0, S1 L1 1;
    3: S0 L0 0, S1 L1 1, S2 L2 2;
    4: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3;
    5: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4;
    6: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5;
    7: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6;
    8: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7;
    9: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7, S8 L8 8;
    10: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7, S8 L8 8, S9 L9 9;
    11: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7, S8 L8 8, S9 L9 9, S10 L10 10;
    12: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7, S8 L8 8, S9 L9 9, S10 L10 10, S11 L11 11;
    13: S0 L0 0, S1 L1 1, S2 L2 2, S3 L3 3, S4 L4 4, S5 L5 5, S6 L6 6, S7 L7 7, S8 L8 8, S9 L9 9, S10 L10 10, S11 L11 11, S12 L12 12;
}

/// The engine's [`Domain`] for a loop over the shape `S`.
pub(crate) struct MappedDomain<S: Shape, Known, const N: usize> {
    dims: S::Dims,
    strides: [S::Strides; N],
    known: PhantomData<fn() -> Known>,
}

/// Builds the domain for `shape`. Each of `mappings` must broadcast to `shape`, apart from leading unit axes.
#[inline(always)]
pub(crate) fn make_domain<S: Shape, M: Mappings<S, N>, const N: usize>(
    shape: &S,
    mappings: M,
) -> MappedDomain<S, M::Known, N> {
    let mut domain = MappedDomain::empty();
    domain.fill_axes(shape, mappings);
    domain
}

/// The two steps of [`make_domain`], for in-place construction by the most frequent callers: with a dynamic
/// rank, moving the result would be a long memcpy.
impl<S: Shape, Known, const N: usize> MappedDomain<S, Known, N> {
    #[inline(always)]
    pub(crate) fn empty() -> Self {
        Self {
            dims: PerAxis::zeroed(0),
            strides: [PerAxis::zeroed(0); N],
            known: PhantomData,
        }
    }

    /// Initializes the domain. With a dynamic rank and all `mappings` contiguous, it uses one axis, which is
    /// faster to plan.
    #[inline(always)]
    pub(crate) fn fill(&mut self, shape: &S, mappings: impl Mappings<S, N, Known = Known>) {
        if const { S::RANK.is_none() } {
            let len = shape.with_dims(count);
            if mappings.are_contiguous(len) {
                self.grow(1);
                self.dims[0] = len;
                return self.strides.iter_mut().for_each(|list| list[0] = 1);
            }
        }
        self.fill_axes(shape, mappings);
    }

    #[inline(always)]
    fn grow(&mut self, rank: usize) {
        self.dims.grow(rank);
        self.strides.iter_mut().for_each(|list| list.grow(rank));
    }

    #[inline(always)]
    fn fill_axes(&mut self, shape: &S, mappings: impl Mappings<S, N, Known = Known>) {
        if const { S::RANK.is_some() } {
            self.dims = shape.dims();
        } else {
            shape.with_dims(|dims| {
                self.grow(dims.len());
                self.dims.as_mut().copy_from_slice(dims);
            });
        }
        mappings.broadcast_strides_into(&mut self.strides);
    }
}

impl<S: Shape, Known: KnownStrides<S, N>, const N: usize> Domain<N> for MappedDomain<S, Known, N> {
    type MaxRank = S::MaxRank;
    const RANK: Option<usize> = S::RANK;
    const EXTENTS: [usize; MAX_STATIC_RANK] = {
        let mut extents = [UNKNOWN; MAX_STATIC_RANK];
        extents
            .split_at_mut(S::KNOWN.len())
            .0
            .copy_from_slice(S::KNOWN);
        extents
    };
    const STRIDES: [[isize; MAX_STATIC_RANK]; N] = Known::STRIDES;

    #[inline(always)]
    fn extents(&self) -> &[usize] {
        self.dims.as_ref()
    }

    #[inline(always)]
    fn strides(&self) -> [&[isize]; N] {
        let mut slices: [&[isize]; N] = [&[]; N];
        for (slot, strides) in slices.iter_mut().zip(&self.strides) {
            *slot = strides.as_ref();
        }
        slices
    }
}
