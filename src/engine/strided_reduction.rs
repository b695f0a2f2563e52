//! Lets the kernels of neural networks call the shared reductions on memory that is not a whole tensor.

use super::nest::Domain;
use super::reduce::{ReduceDomain, Reducer, reduce};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::rank_bound::AtMost;
use crate::shape::reduce::AxisSet;

/// A reduction with runtime extents and strides over `RANK` axes, of which the first `REDUCED_COUNT` are reduced.
pub(super) struct StridedReduction<const RANK: usize, const REDUCED_COUNT: usize> {
    pub extents: [usize; RANK],
    pub source_strides: [isize; RANK],
    /// They are 0 on the reduced axes.
    pub output_strides: [isize; RANK],
}

impl<const RANK: usize, const REDUCED_COUNT: usize> Domain<2>
    for StridedReduction<RANK, REDUCED_COUNT>
{
    type MaxRank = AtMost<RANK>;
    const RANK: Option<usize> = Some(RANK);
    const EXTENTS: [usize; MAX_STATIC_RANK] = [UNKNOWN; MAX_STATIC_RANK];
    const STRIDES: [[isize; MAX_STATIC_RANK]; 2] = [[UNKNOWN_STRIDE; MAX_STATIC_RANK]; 2];

    #[inline(always)]
    fn extents(&self) -> &[usize] {
        &self.extents
    }

    #[inline(always)]
    fn strides(&self) -> [&[isize]; 2] {
        [&self.source_strides, &self.output_strides]
    }
}

impl<const RANK: usize, const REDUCED_COUNT: usize> ReduceDomain
    for StridedReduction<RANK, REDUCED_COUNT>
{
    const REDUCED: Option<AxisSet> = Some(AxisSet((1 << REDUCED_COUNT) - 1));

    #[inline(always)]
    fn reduced(&self) -> AxisSet {
        AxisSet((1 << REDUCED_COUNT) - 1)
    }

    #[inline(always)]
    fn contiguous_len(&self, _: bool) -> Option<usize> {
        match (self.extents.as_slice(), self.source_strides.as_slice()) {
            (&[length], [1]) if REDUCED_COUNT == 1 && length > 0 => Some(length),
            _ => None,
        }
    }
}

/// Reduces `elements` with `R`. A centered reducer measures from `center`, and the others ignore it.
#[inline(always)]
pub(crate) fn reduce_slice<R: Reducer + Default>(
    elements: &[R::Input],
    center: R::Output,
) -> R::Output {
    let domain = StridedReduction::<1, 1> {
        extents: [elements.len()],
        source_strides: [1],
        output_strides: [0],
    };
    let mut output = center;
    // SAFETY: the domain is that of the slice, and the one output is an initialized local.
    unsafe { reduce(&domain, R::default(), elements.as_ptr(), &raw mut output) };
    output
}
