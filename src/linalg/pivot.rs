//! Detection of numerically zero pivots.
//!
//! Because of rounding, a singular matrix rarely has a pivot of exactly zero. To first order, errors `E` in
//! the leading block of `L U` perturb its last pivot by `yᵀ E x`, where `x` and `y` end in 1 and would be
//! that block's null vectors if the pivot were zero. So step `j` of the factorization contributes about
//! epsilon times the largest `|y[i] L[i, j]|` times the largest `|U[j, i] x[i]|`. The sum of those products
//! is the pivot's `error_scale`. Row and column scaling changes it by the same factor as the pivot.
//!
//! Computing the error scales costs as much as the factorization, so it is done only if `is_small_pivot` is
//! true for some pivot.

use num_traits::{Float, NumCast, One};

use crate::element::Field;

/// Why a matrix could not be factored.
#[derive(Clone, Copy)]
pub(crate) enum Failure {
    /// A pivot is zero to within its rounding error.
    Singular,
    NotPositiveDefinite,
    NotSymmetric,
    NotFinite,
    NoConvergence,
}

/// Returns the estimated rounding error of a pivot with the given `error_scale`. For singular matrices of 3
/// to 30 rows, the 99th percentile of the actual error is about a quarter of this estimate.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn estimate_rounding_error<T: Field>(error_scale: T::PivotSize) -> T::PivotSize {
    let two = T::PivotSize::one() + One::one();
    T::rounding_error_at(error_scale) * (two * two)
}

/// Returns true if `pivot` is at most its estimated rounding error. Returns false if `error_scale` has
/// overflowed, which indicates only a badly scaled matrix.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_negligible_pivot<T: Field>(
    pivot: T::PivotSize,
    error_scale: T::PivotSize,
) -> bool {
    pivot <= estimate_rounding_error::<T>(error_scale) && error_scale < Float::infinity()
}

/// Returns the minimum ratio of a pivot's terms to the pivot at which its rounding error is estimated. The
/// reciprocal is near the fourth root of the epsilon of the float type `Size`.
pub(super) const fn get_small_pivot_ratio<Size>() -> u16 {
    if size_of::<Size>() <= 4 { 64 } else { 8192 }
}

/// Returns true if `pivot` is small enough to need an error estimate. `term_magnitude` is the total magnitude
/// of the terms from which it was computed.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_small_pivot<Size: Float>(pivot: Size, term_magnitude: Size) -> bool {
    <Size as NumCast>::from(get_small_pivot_ratio::<Size>())
        .is_none_or(|ratio| pivot * ratio <= term_magnitude)
}

/// Accumulates the maximum magnitude and the negated sum of a sequence of terms.
#[derive(Clone, Copy)]
pub(super) struct TermAccumulator<T: Field> {
    pub largest: T::PivotSize,
    pub negated_sum: T,
}

impl<T: Field> TermAccumulator<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(first: T) -> Self {
        Self {
            largest: first.pivot_size(),
            negated_sum: -first,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn push(&mut self, term: T) {
        self.negated_sum = self.negated_sum - term;
        if term.pivot_size() > self.largest {
            self.largest = term.pivot_size();
        }
    }
}
