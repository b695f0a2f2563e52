//! Fallbacks: the detection of results that may have overflowed or lost their precision, and the slow
//! arithmetic that recomputes them.

use num_traits::Float;

use super::inline::StaticReduction;
use super::plan::{JobOffsets, OUTPUT, ReduceDomain, ReducePlan, Request, SOURCE};
use crate::element::accumulate::Accumulator;
use crate::element::{Primitive, scalar_max, scalar_min};
use crate::engine::nest::plan::{self, split_innermost};
use crate::engine::nest::{Cursor, Loop, Positions};
use crate::engine::scaled::{ScaledFloat, is_finite, magnitude, radix};
use crate::error::Error;
use crate::rank_bound::RankBound;
use crate::target::BARE_METAL;

/// A slow, accurate reduction that recomputes the results for which the fast kernels may be wrong.
pub trait Fallback<T>: Copy {
    /// Whether `needs_fallback` can return true.
    const IS_NEEDED: bool;
    /// Whether `needs_fallback` looks at `first`.
    const READS_FIRST: bool = false;

    /// Returns whether `result` must be recomputed. `first` is one of its terms. This runs for every result.
    fn needs_fallback(self, result: T, first: T) -> bool;

    /// Returns the replacement for `result`, from its `count` terms. `count` is nonzero. `None` means that
    /// the exact result does not fit `T`, and ends the pass.
    fn recompute(
        self,
        result: T,
        terms: impl Iterator<Item = T> + Clone,
        count: usize,
    ) -> Option<T>;

    /// Returns the error for a `None` from `recompute`. For an element type that has no such error it
    /// is a constant `Ok`, which leaves the caller no panic path.
    #[inline(always)]
    fn report_overflow() -> Result<(), Error> {
        Ok(())
    }
}

/// Recomputes the outputs that need `fallback`. Returns an error if one does not fit `T`.
///
/// # Safety
/// As for [`super::reduce`], and the output is initialized.
#[inline(always)]
pub(crate) unsafe fn apply_fallback<T: Copy, P: Fallback<T>, D: ReduceDomain>(
    domain: &D,
    fallback: P,
    source: *const T,
    output: *mut T,
) -> Result<(), Error> {
    if const { P::IS_NEEDED } {
        let pass = FallbackPass {
            fallback,
            terms: source,
            output,
        };
        // SAFETY: each plan visits the indices of `domain`, and has elements.
        unsafe {
            if const { StaticReduction::<D>::IS_INLINE } {
                let [kept, reduced] = const { &StaticReduction::<D>::NESTS };
                let mut needs_fallback = false;
                if const { StaticReduction::<D>::NESTS[1].count > 0 } {
                    StaticReduction::<D>::for_each_output(
                        #[inline(always)]
                        |offsets| needs_fallback |= pass.needs_fallback(offsets),
                    );
                }
                let origin = const { StaticReduction::<D>::ORIGIN };
                if needs_fallback && !pass.recompute(kept.loops(), reduced.loops(), origin) {
                    return P::report_overflow();
                }
            } else if !pass.run::<D::MaxRank, true>(&Request::from_domain(domain)) {
                return P::report_overflow();
            }
        }
    }
    Ok(())
}

/// Returns the loop over the outputs if at most one kept axis has an extent other than 1.
#[inline(always)]
fn match_single_output_loop<const N: usize, const HAS_POSITION: bool>(
    request: &Request<'_, N, HAS_POSITION>,
) -> Option<Loop<N>> {
    let mut row = Loop::ONCE;
    for (axis, &extent) in request.extents.iter().enumerate() {
        if extent != 1 && !request.reduced.contains(axis) {
            if row.extent != 1 {
                return None;
            }
            row = request.make_loop(extent, axis);
        }
    }
    Some(row)
}

/// The terms of a reduction over `N` operands: a tensor's elements, or the values of an expression.
pub(super) trait TermSource<T, const N: usize>: Copy {
    /// # Safety
    /// `offsets` are those of an index of the domain.
    unsafe fn read_term(self, offsets: [isize; N]) -> T;
}

impl<T: Copy> TermSource<T, 3> for *const T {
    #[inline(always)]
    unsafe fn read_term(self, offsets: JobOffsets) -> T {
        // SAFETY: the offset is that of an initialized element.
        unsafe { *self.offset(offsets[SOURCE]) }
    }
}

/// A pass over the initialized outputs of a reduction. Its methods require a request, loops and offsets of
/// that reduction's domain. Except in `run`, no axis may be empty.
#[derive(Clone, Copy)]
pub(super) struct FallbackPass<T, P, Source, const N: usize> {
    pub fallback: P,
    pub terms: Source,
    pub output: *mut T,
}

impl<T: Copy, P: Fallback<T>, Source: TermSource<T, N>, const N: usize>
    FallbackPass<T, P, Source, N>
{
    /// Recomputes the outputs that need it, and returns whether every result fits `T`.
    #[inline(always)]
    pub unsafe fn run<B: RankBound, const HAS_POSITION: bool>(
        self,
        request: &Request<'_, N, HAS_POSITION>,
    ) -> bool {
        // SAFETY: the row is the request's only kept loop, and no axis is empty.
        unsafe {
            request.extents.contains(&0)
                || match_single_output_loop(request)
                    .is_some_and(|row| !self.row_needs_fallback([0; N], &row))
                || self.plan_and_run::<B, HAS_POSITION>(request)
        }
    }

    #[inline(always)]
    pub unsafe fn needs_fallback(self, offsets: [isize; N]) -> bool {
        // SAFETY: the offsets are those of an output and of one of its terms.
        unsafe {
            let result = *self.output.offset(offsets[OUTPUT]);
            let first = if const { P::READS_FIRST } {
                self.terms.read_term(offsets)
            } else {
                result
            };
            self.fallback.needs_fallback(result, first)
        }
    }

    /// The loop has no early exit, so that it vectorizes.
    #[inline]
    unsafe fn row_needs_fallback(self, first: [isize; N], row: &Loop<N>) -> bool {
        (0..row.extent).fold(false, |found, index| {
            // SAFETY: the offsets are those of the row.
            found | unsafe { self.needs_fallback(first.add_strides(&row.strides, index)) }
        })
    }

    /// Returns whether every result fits `T`.
    #[inline(never)]
    unsafe fn plan_and_run<B: RankBound, const HAS_POSITION: bool>(
        self,
        request: &Request<'_, N, HAS_POSITION>,
    ) -> bool {
        let mut scratch = B::scratch::<Loop<N>>();
        let Some(nests) = ReducePlan::new(request, true, scratch.as_mut()) else {
            return true;
        };
        let (row, rows) = split_innermost(nests.kept);
        // SAFETY: the offsets and loops are those of the plan.
        unsafe {
            !Positions::new(rows, nests.origin).any(|first| self.row_needs_fallback(first, &row))
                || self.recompute(nests.kept, nests.reduced, nests.origin)
        }
    }

    /// Returns whether every result fits `T`.
    #[cold]
    #[inline(never)]
    pub unsafe fn recompute(
        self,
        kept: &[Loop<N>],
        reduced: &[Loop<N>],
        origin: [isize; N],
    ) -> bool {
        let count = plan::count(reduced);
        for first in Positions::new(kept, origin) {
            // SAFETY: the offsets are those of the loops, and the terms are read during this call.
            unsafe {
                if self.needs_fallback(first) {
                    let terms =
                        Positions::new(reduced, first).map(|offsets| self.terms.read_term(offsets));
                    let result = self.output.offset(first[OUTPUT]);
                    let Some(exact) = self.fallback.recompute(*result, terms, count) else {
                        return false;
                    };
                    *result = exact;
                }
            }
        }
        true
    }
}

/// The fallback of a reduction whose first pass is always accurate.
#[derive(Clone, Copy, Default)]
pub struct NoFallback;

impl<T> Fallback<T> for NoFallback {
    const IS_NEEDED: bool = false;

    fn needs_fallback(self, _: T, _: T) -> bool {
        false
    }

    fn recompute(self, result: T, _: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        Some(result)
    }
}

/// Recomputes the integer sums that the first pass left as the overflow marker, since a partial sum
/// may overflow where the total fits.
#[derive(Clone, Copy, Default)]
pub struct OverflowCheckedSum;

impl<T: Primitive> Fallback<T> for OverflowCheckedSum {
    const IS_NEEDED: bool = !T::IS_FLOAT_LANE;

    #[inline(always)]
    fn needs_fallback(self, sum: T, _: T) -> bool {
        T::is_overflow_marker(sum)
    }

    fn recompute(self, _: T, terms: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        let (sum, overflowed) = terms
            .fold(T::RunningSum::EMPTY, Accumulator::add_term)
            .to_element();
        (!overflowed).then_some(sum)
    }

    #[inline(always)]
    fn report_overflow() -> Result<(), Error> {
        if const { T::IS_FLOAT_LANE } {
            Ok(())
        } else {
            Err(Error::sum_overflow::<T>())
        }
    }
}

/// Recomputes a float product outside the normal range, since only a partial product may be outside it. Integers are
/// checked as in [`OverflowCheckedSum`].
#[derive(Clone, Copy, Default)]
pub struct OverflowCheckedProduct;

impl<T: Primitive> Fallback<T> for OverflowCheckedProduct {
    const IS_NEEDED: bool = true;

    #[inline(always)]
    fn needs_fallback(self, product: T, _: T) -> bool {
        if const { T::IS_FLOAT_LANE } {
            !(is_finite(product) & (magnitude(product) >= T::MIN_NORMAL_VALUE))
        } else {
            T::is_overflow_marker(product)
        }
    }

    fn recompute(self, _: T, terms: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        if const { T::IS_FLOAT_LANE } {
            let factors = terms.map(ScaledFloat::new);
            Some(
                factors
                    .fold(ScaledFloat::new(T::ONE), ScaledFloat::multiply)
                    .to_float(),
            )
        } else {
            T::compute_exact_product(terms)
        }
    }

    #[inline(always)]
    fn report_overflow() -> Result<(), Error> {
        if const { T::IS_FLOAT_LANE } {
            Ok(())
        } else {
            Err(Error::product_overflow::<T>())
        }
    }
}

/// Recomputes a float mean whose sum has overflowed.
#[derive(Clone, Copy, Default)]
pub struct RescaledMean;

impl<T: Primitive> Fallback<T> for RescaledMean {
    const IS_NEEDED: bool = T::IS_FLOAT_LANE;

    #[inline(always)]
    fn needs_fallback(self, mean: T, _: T) -> bool {
        !is_finite(mean)
    }

    fn recompute(self, _: T, terms: impl Iterator<Item = T> + Clone, count: usize) -> Option<T> {
        let bounds = Extremes::from_terms(terms.clone());
        let Some(scale) = bounds.scale() else {
            return Some(bounds.least + bounds.greatest);
        };
        let mean = compensated_sum(terms.map(|term| term * scale)) / T::from_element_count(count);
        // Rounding must not take it past the largest float.
        Some(scalar_min(
            scalar_max(mean / scale, bounds.least),
            bounds.greatest,
        ))
    }
}

/// Recomputes a norm whose squares may have overflowed or underflowed.
#[derive(Clone, Copy, Default)]
pub struct RescaledNorm;

impl<T: Primitive + Float> Fallback<T> for RescaledNorm {
    const IS_NEEDED: bool = true;

    #[inline(always)]
    fn needs_fallback(self, norm: T, _: T) -> bool {
        !is_accurate_sum_of_squares(norm * norm, T::ZERO)
    }

    fn recompute(self, norm: T, terms: impl Iterator<Item = T> + Clone, _: usize) -> Option<T> {
        let bounds = Extremes::from_terms(terms.clone());
        Some(match bounds.scale() {
            Some(scale) if bounds.largest() > T::ZERO => {
                compensated_sum(terms.map(|term| square(term * scale))).sqrt() / scale
            }
            _ => norm,
        })
    }
}

/// Recomputes a variance, or with `ROOT` a standard deviation. Its squares may overflow or underflow, and a
/// result that is tiny relative to the elements may be only the rounding error of their mean.
#[derive(Clone, Copy)]
pub struct RescaledVariance<const ROOT: bool> {
    pub ddof: usize,
}

/// A bound on the error of a mean, in units of epsilon. Firmware adds longer chains.
const MEAN_ERROR: usize = if BARE_METAL { 1024 } else { 64 };

impl<T: Primitive + Float, const ROOT: bool> Fallback<T> for RescaledVariance<ROOT> {
    const IS_NEEDED: bool = true;
    const READS_FIRST: bool = true;

    #[inline(always)]
    fn needs_fallback(self, result: T, first: T) -> bool {
        let error = first * (T::epsilon() * T::from_element_count(MEAN_ERROR));
        // This is at least `n / (n - ddof)`.
        let correction = T::from_element_count(self.ddof) + T::ONE;
        let variance = if ROOT { square(result) } else { result };
        !is_accurate_sum_of_squares(variance, square(error) * correction)
    }

    fn recompute(self, _: T, terms: impl Iterator<Item = T> + Clone, count: usize) -> Option<T> {
        let bounds = Extremes::from_terms(terms.clone());
        let Some(scale) = bounds.scale() else {
            return Some(T::nan());
        };
        let divisor = T::from_element_count(count.saturating_sub(self.ddof));
        if bounds.least == bounds.greatest {
            return Some(T::ZERO / divisor);
        }
        // The differences between close elements are exact.
        let offsets = terms.map(|term| term * scale - bounds.least * scale);
        let mean = compensated_sum(offsets.clone()) / T::from_element_count(count);
        let variance = compensated_sum(offsets.map(|offset| square(offset - mean))) / divisor;
        Some(if ROOT {
            variance.sqrt() / scale
        } else {
            variance / scale / scale
        })
    }
}

#[inline(always)]
fn square<T: Primitive>(value: T) -> T {
    value * value
}

/// Whether a sum of squares is finite, above `threshold`, and too large for underflow to have mattered.
#[inline(always)]
fn is_accurate_sum_of_squares<T: Float>(sum: T, threshold: T) -> bool {
    (sum > threshold + T::min_positive_value() / T::epsilon()) & (sum < T::infinity())
}

/// Returns the sum of `terms`, which are scaled so that no partial sum overflows.
pub(super) fn compute_rescaled_sum<T: Primitive>(terms: impl Iterator<Item = T> + Clone) -> T {
    let bounds = Extremes::from_terms(terms.clone());
    match bounds.scale() {
        Some(scale) => compensated_sum(terms.map(|term| term * scale)) / scale,
        None => bounds.least + bounds.greatest,
    }
}

/// Kahan's sum, for terms whose total is finite.
pub(super) fn compensated_sum<T: Primitive>(terms: impl Iterator<Item = T>) -> T {
    let (mut sum, mut excess) = (T::ZERO, T::ZERO);
    for term in terms {
        let addend = term - excess;
        let next = sum + addend;
        (sum, excess) = (next, (next - sum) - addend);
    }
    sum
}

/// The minimum and the maximum of some terms. Both are NaN if any term is.
struct Extremes<T> {
    least: T,
    greatest: T,
}

impl<T: Primitive> Extremes<T> {
    fn from_terms(terms: impl Iterator<Item = T>) -> Self {
        let (mut least, mut greatest) = (T::IDENTITY_OF_MIN, T::IDENTITY_OF_MAX);
        for term in terms {
            (least, greatest) = (scalar_min(least, term), scalar_max(greatest, term));
        }
        Self { least, greatest }
    }

    fn largest(&self) -> T {
        scalar_max(magnitude(self.least), magnitude(self.greatest))
    }

    /// A power of two that brings the largest term near 1, if all are finite.
    fn scale(&self) -> Option<T> {
        let (largest, radix, mut scale) = (self.largest(), radix::<T>(), T::ONE);
        if !is_finite(largest) {
            return None;
        }
        while largest * scale > radix {
            scale /= radix;
        }
        while largest > T::ZERO && largest * scale < T::ONE && is_finite(scale * radix) {
            scale *= radix;
        }
        Some(scale)
    }
}
