//! The engine's description of a loop: its extents, and each operand's strides.

use crate::limits::{MAX_RANK, MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::rank_bound::{AtMost, RankBound};

/// The index space of a loop over `N` operands, with each operand's strides in elements.
///
/// Operands are already broadcast: each has one stride per axis, which is 0 on a broadcast axis. The product
/// of the extents is at most `isize::MAX`. A stride is ignored, and may have any value, on an axis of extent
/// 1 or when any extent is 0.
pub trait Domain<const N: usize> {
    /// The static rank, or `MAX_RANK`: a bound for per-axis scratch space.
    type MaxRank: RankBound;
    /// `None` for a dynamic rank, in which case `EXTENTS` and `STRIDES` are ignored.
    const RANK: Option<usize>;
    /// The first `RANK` entries are the extents, or `UNKNOWN`.
    const EXTENTS: [usize; MAX_STATIC_RANK];
    /// Each operand's first `RANK` entries are its strides, or `UNKNOWN_STRIDE`.
    const STRIDES: [[isize; MAX_STATIC_RANK]; N];

    /// Every extent, known at compile time or not.
    fn extents(&self) -> &[usize];
    /// Every stride of every operand, known at compile time or not.
    fn strides(&self) -> [&[isize]; N];
}

/// A domain with no compile-time information. It is the argument of the kernels that all shapes share.
#[derive(Clone, Copy)]
pub(crate) struct RuntimeDomain<'a, const N: usize> {
    pub extents: &'a [usize],
    pub strides: [&'a [isize]; N],
}

impl<'a, const N: usize> RuntimeDomain<'a, N> {
    #[inline(always)]
    pub fn from_domain(domain: &'a impl Domain<N>) -> Self {
        Self {
            extents: domain.extents(),
            strides: domain.strides(),
        }
    }
}

impl<const N: usize> Domain<N> for RuntimeDomain<'_, N> {
    type MaxRank = AtMost<MAX_RANK>;
    const RANK: Option<usize> = None;
    const EXTENTS: [usize; MAX_STATIC_RANK] = [UNKNOWN; MAX_STATIC_RANK];
    const STRIDES: [[isize; MAX_STATIC_RANK]; N] = [[UNKNOWN_STRIDE; MAX_STATIC_RANK]; N];

    #[inline(always)]
    fn extents(&self) -> &[usize] {
        self.extents
    }

    #[inline(always)]
    fn strides(&self) -> [&[isize]; N] {
        self.strides
    }
}
