//! LU decomposition with partial pivoting, and the linear solver based on it.

use core::cmp::Ordering;

use num_traits::Zero;

use super::matrix::{Extent, MatrixMut, VectorMut, check_finite};
use super::pivot::{
    Failure, TermAccumulator, estimate_rounding_error, is_negligible_pivot, is_small_pivot,
};
use crate::element::Field;

/// The maximum matrix order for which the optimizer can keep a system in registers.
const MAX_ORDER_IN_REGISTERS: usize = 4;

/// Finds the largest magnitude on or below the diagonal in column `step`, and swaps its row with row `step`.
/// Returns the original index of that row.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn select_and_swap_pivot<T: Field>(
    matrix: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
    step: usize,
) -> usize {
    let (mut pivot_row, mut largest) = (step, matrix.get(step, step).pivot_size());
    for row in step + 1..matrix.row_count() {
        let magnitude = matrix.get(row, step).pivot_size();
        if magnitude > largest {
            (pivot_row, largest) = (row, magnitude);
        }
    }
    if pivot_row != step {
        matrix.swap_rows(step, pivot_row);
    }
    pivot_row
}

/// Eliminates the element `(row, step)` of `matrix`, stores the multiplier at that index, and returns it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn eliminate_element<T: Field>(
    matrix: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
    row: usize,
    step: usize,
) -> T {
    let factor = matrix.get(row, step).over_pivot(matrix.get(step, step));
    matrix.set(row, step, factor);
    matrix.subtract_row(row, factor, step, step + 1);
    factor
}

/// Overwrites `rhs` with the solution of `matrix × solution = rhs`. Also overwrites `matrix`.
#[inline]
pub(crate) fn solve<T: Field, N: Extent, Columns: Extent>(
    mut matrix: MatrixMut<'_, T, N, N>,
    mut rhs: MatrixMut<'_, T, N, Columns>,
) -> Result<(), Failure> {
    let (order, mut has_small_pivot) = (matrix.row_count(), false);
    debug_assert!(order == rhs.row_count());
    for step in 0..order {
        if const { N::STATIC <= MAX_ORDER_IN_REGISTERS } {
            // Swapping rows during the search keeps every row index a compile-time constant.
            for row in step + 1..order {
                if matrix.get(row, step).pivot_size() > matrix.get(step, step).pivot_size() {
                    matrix.swap_rows(step, row);
                    rhs.swap_rows(step, row);
                }
            }
        } else {
            let pivot_row = select_and_swap_pivot(&mut matrix, step);
            if pivot_row != step {
                rhs.swap_rows(step, pivot_row);
            }
        }
        let pivot = matrix.get(step, step).pivot_size();
        // `threshold` is 0, or NaN if `pivot` is infinite, so that one comparison rejects both cases.
        let mut threshold = pivot * Zero::zero();
        if const { N::STATIC > 2 } {
            // Multipliers are at most 1 in magnitude, so `upper_sum` bounds the terms subtracted from
            // `pivot`.
            let mut upper_sum = T::PivotSize::zero();
            for row in 0..step {
                upper_sum = upper_sum + matrix.get(row, step).pivot_size();
            }
            has_small_pivot |= is_small_pivot(pivot, upper_sum);
        } else if step == 1 {
            // The error scale of the second pivot is a single term.
            threshold = threshold
                + estimate_rounding_error::<T>((matrix.get(1, 0) * matrix.get(0, 1)).pivot_size());
        }
        // NaN or an infinity anywhere in the matrix propagates to a pivot.
        if pivot.partial_cmp(&threshold) != Some(Ordering::Greater) {
            return matrix.check_finite().and(Err(Failure::Singular));
        }
        for row in step + 1..order {
            let factor = eliminate_element(&mut matrix, row, step);
            rhs.subtract_row(row, factor, step, 0);
        }
    }
    for row in (0..order).rev() {
        for inner in row + 1..order {
            rhs.subtract_row(row, matrix.get(row, inner), inner, 0);
        }
        for column in 0..rhs.column_count() {
            rhs.set(
                row,
                column,
                rhs.get(row, column).over_pivot(matrix.get(row, row)),
            );
        }
    }
    if has_small_pivot {
        // Passing a reference to a copy lets a small `matrix` stay in registers.
        let mut copy = [T::zero(); MAX_ORDER_IN_REGISTERS.pow(2)];
        let factors = if const { N::STATIC <= MAX_ORDER_IN_REGISTERS } {
            copy.iter_mut()
                .zip(matrix.elements())
                .for_each(|(destination, &source)| *destination = source);
            &mut copy
        } else {
            matrix.elements_mut()
        };
        if has_negligible_pivot(factors, order) {
            return Err(Failure::Singular);
        }
    }
    // Back substitution has propagated any NaN or infinity to the first row.
    check_finite(rhs.row(0))
}

/// Writes the factors to `lower` and `upper`, and overwrites `matrix`. Row `i` of `lower × upper` is row
/// `permutation[i]` of the original `matrix`.
#[inline]
pub(crate) fn lu<T: Field, M: Extent, N: Extent, K: Extent>(
    mut matrix: MatrixMut<'_, T, M, N>,
    mut permutation: VectorMut<'_, usize, M>,
    mut lower: MatrixMut<'_, T, M, K>,
    mut upper: MatrixMut<'_, T, K, N>,
) -> Result<(), Failure> {
    permutation.fill_with(|_, row| row);
    for step in 0..upper.row_count() {
        let pivot_row = select_and_swap_pivot(&mut matrix, step);
        let original_row = permutation.get_element(step);
        permutation.set_element(step, permutation.get_element(pivot_row));
        permutation.set_element(pivot_row, original_row);
        // If the pivot is zero, the elements below it are already zero.
        if !matrix.get(step, step).pivot_size().is_zero() {
            for row in step + 1..matrix.row_count() {
                eliminate_element(&mut matrix, row, step);
            }
        }
    }
    lower.fill_with(|row, column| match row.cmp(&column) {
        Ordering::Less => T::zero(),
        Ordering::Equal => T::one(),
        Ordering::Greater => matrix.get(row, column),
    });
    upper.fill_with(|row, column| {
        if row > column {
            T::zero()
        } else {
            matrix.get(row, column)
        }
    });
    matrix.check_finite()
}

/// Returns true if any [pivot](super::pivot) in `factors` is within its rounding error. Pivots are checked in
/// reverse order. The null vectors of each overwrite its column and row, which earlier pivots do not read.
/// The function is not generic over `order`, to save flash.
#[cold]
#[inline(never)]
fn has_negligible_pivot<T: Field>(factors: &mut [T], order: usize) -> bool {
    let get_pivot = |factors: &[T], step: usize| {
        factors
            .get(step * (order + 1))
            .map_or(T::zero(), |&pivot| pivot)
    };
    for pivot_index in (1..order).rev() {
        let mut error_scale = T::PivotSize::zero();
        for step in (0..pivot_index).rev() {
            let upper = solve_null_vector_element(
                factors,
                [order, 1],
                step,
                pivot_index,
                get_pivot(factors, step),
            );
            let lower = solve_null_vector_element(factors, [1, order], step, pivot_index, T::one());
            error_scale = error_scale + upper * lower;
        }
        if is_negligible_pivot::<T>(get_pivot(factors, pivot_index).pivot_size(), error_scale) {
            return true;
        }
    }
    false
}

/// Computes element `step` of the null vector in column `pivot_index`, by one step of back substitution in
/// the upper triangle of `factors`. Returns the magnitude of the largest term.
#[cold]
#[inline(never)]
fn solve_null_vector_element<T: Field>(
    factors: &mut [T],
    [row_stride, column_stride]: [usize; 2],
    step: usize,
    pivot_index: usize,
    pivot: T,
) -> T::PivotSize {
    let (row, column) = (step * row_stride, pivot_index * column_stride);
    let mut terms = TermAccumulator::new(factors.get(row + column).map_or(T::zero(), |&term| term));
    for inner in step + 1..pivot_index {
        if let (Some(&factor), Some(&solved_element)) = (
            factors.get(row + inner * column_stride),
            factors.get(inner * row_stride + column),
        ) {
            terms.push(factor * solved_element);
        }
    }
    if let Some(unknown) = factors.get_mut(row + column) {
        *unknown = terms.negated_sum.over_pivot(pivot);
    }
    terms.largest
}
