//! Splits a loop into subdomains, and runs them on the caller's thread pool.

use alloc::vec::Vec;
use core::ops::Range;

use super::parallel::{AssertSync, Bisection, bisect, parallel_for_with_guards};
use super::{Domain, Pointers};
use crate::layout::for_each_index;
use crate::layout::geometry::index_to_offset;
use crate::limits::{MAX_RANK, MAX_STATIC_RANK, UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::Order;
use crate::rank_bound::AtMost;
use crate::shape::checks::count;
use crate::shape::{AxisVec, DynRank, PerAxis, Shape};

/// A rectangular region of a loop's index space.
#[derive(Clone, Copy)]
pub(crate) struct Subdomain<'a, const N: usize> {
    extents: AxisVec<usize>,
    strides: [&'a [isize]; N],
    /// The offset of the region's first element in each operand.
    pub(crate) offsets: [isize; N],
}

impl<const N: usize> Domain<N> for Subdomain<'_, N> {
    type MaxRank = AtMost<MAX_RANK>;
    const RANK: Option<usize> = None;
    const EXTENTS: [usize; MAX_STATIC_RANK] = [UNKNOWN; MAX_STATIC_RANK];
    const STRIDES: [[isize; MAX_STATIC_RANK]; N] = [[UNKNOWN_STRIDE; MAX_STATIC_RANK]; N];

    fn extents(&self) -> &[usize] {
        &self.extents
    }

    fn strides(&self) -> [&[isize]; N] {
        self.strides
    }
}

/// Which axis to halve.
#[derive(Clone, Copy)]
pub(crate) enum HalvedAxis {
    /// The axis that keeps the longest runs in every operand.
    LongestRuns,
    /// The largest-stride axis of operand 0, which is dense, so that its subdomains are consecutive in
    /// memory.
    InOrder,
}

/// Options for splitting a loop into subdomains.
#[derive(Clone, Copy)]
pub(crate) struct SplitOptions {
    pub(crate) halved_axis: HalvedAxis,
    /// The maximum element count of a subdomain. It is at least 1.
    pub(crate) max_len: usize,
}

impl<'a, const N: usize> Subdomain<'a, N> {
    pub(crate) fn new(extents: &[usize], strides: [&'a [isize]; N]) -> Self {
        Self {
            extents: AxisVec::copied(extents),
            strides,
            offsets: [0; N],
        }
    }

    /// Returns the split axis that keeps the longest runs in every operand: one with an extent of at least
    /// `min_extent` if there is one, or else the one with the largest extent. The rank is at least 1.
    pub(crate) fn select_split_axis(&self, min_extent: usize) -> usize {
        let score = |&axis: &usize| {
            let steps = self
                .strides
                .iter()
                .map(|strides| strides[axis].unsigned_abs());
            let step = steps.filter(|&step| step != 0).min().unwrap_or(0);
            (
                self.extents[axis].min(min_extent),
                step.saturating_mul(self.extents[axis]),
            )
        };
        (0..self.extents.len()).max_by_key(score).unwrap_or(0)
    }

    /// Returns the axis with the largest stride in operand 0, among those with an extent above 1.
    fn find_outermost_axis(&self) -> usize {
        let splittable_axes = (0..self.extents.len()).filter(|&axis| self.extents[axis] > 1);
        splittable_axes
            .max_by_key(|&axis| self.strides[0][axis])
            .unwrap_or(0)
    }

    pub(crate) fn narrow(mut self, axis: usize, range: Range<usize>) -> Self {
        self.extents[axis] = range.len();
        for (offset, strides) in self.offsets.iter_mut().zip(self.strides) {
            *offset += strides[axis] * range.start as isize;
        }
        self
    }

    /// Calls `body` with the offsets of each index from the subdomain's first, in row-major order.
    pub(crate) fn for_each_offset(&self, mut body: impl FnMut([isize; N])) {
        for_each_index(
            &DynRank::from_dims(self.extents),
            Order::RowMajor,
            |index| {
                body(
                    self.strides
                        .map(|strides| index_to_offset::<DynRank>(index, strides)),
                );
            },
        );
    }

    /// Halves `self` until each subdomain has at most `options.max_len` elements.
    fn partition(self, options: SplitOptions) -> Vec<Self> {
        bisect(self, |subdomain| {
            if count(&subdomain.extents) <= options.max_len {
                return Bisection::Leaf(subdomain);
            }
            let axis = match options.halved_axis {
                HalvedAxis::LongestRuns => subdomain.select_split_axis(2),
                HalvedAxis::InOrder => subdomain.find_outermost_axis(),
            };
            let extent = subdomain.extents[axis];
            Bisection::Halves(
                subdomain.narrow(axis, 0..extent / 2),
                subdomain.narrow(axis, extent / 2..extent),
            )
        })
    }
}

/// Calls `run` in parallel with each subdomain of a partition of `domain` and the pointers to its first
/// elements. The results of `run` are guards, as in [`parallel_for_with_guards`], or `()`.
///
/// # Safety
/// Other threads may access the operands that start at `first`, as its pointer types allow.
pub(crate) unsafe fn parallel_for_subdomains<const N: usize, P: Pointers<N>, Guard: Send>(
    domain: &impl Domain<N>,
    first: P,
    options: SplitOptions,
    run: impl Fn(&Subdomain<'_, N>, P) -> Guard + Sync,
) {
    let subdomains = Subdomain::new(domain.extents(), domain.strides()).partition(options);
    // SAFETY: the caller guarantees that other threads may access the operands that start at `first`.
    let first = unsafe { AssertSync::new(first) };
    parallel_for_with_guards(subdomains.iter(), &|subdomain| {
        run(subdomain, first.get().offset_by(subdomain.offsets))
    });
}
