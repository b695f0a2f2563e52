//! The Cholesky decomposition.

use core::cmp::Ordering;

use super::float::FloatField;
use super::matrix::{Extent, MatrixMut};
use super::pivot::{
    Failure, TermAccumulator, estimate_rounding_error, is_negligible_pivot, is_small_pivot,
};
use super::symmetry::{Tolerance, check_symmetric};
use crate::limits::UNKNOWN;

/// Writes the Cholesky factor of the lower triangle of `matrix` to `factor`, which must be zero-initialized.
#[cfg_attr(target_os = "none", inline)]
#[cfg_attr(not(any(target_os = "none", debug_assertions)), inline(always))]
pub(crate) fn cholesky<T: FloatField, N: Extent>(
    matrix: MatrixMut<'_, T, N, N>,
    mut factor: MatrixMut<'_, T, N, N>,
) -> Result<(), Failure> {
    check_symmetric(&matrix, Tolerance::CHOLESKY)?;
    let mut has_small_pivot = false;
    for column in 0..matrix.row_count() {
        let original = matrix.get(column, column);
        let pivot = compute_residual(original, &factor, column, column);
        // `pivot` is infinite only if `original` is, and then it does not exceed the infinite error estimate.
        if pivot.partial_cmp(&estimate_rounding_error::<T>(original.abs()))
            != Some(Ordering::Greater)
        {
            return matrix.check_finite().and(Err(Failure::NotPositiveDefinite));
        }
        has_small_pivot |= column > 0 && matrix.row_count() > 2 && is_small_pivot(pivot, original);
        let root = pivot.sqrt();
        factor.set(column, column, root);
        for row in column + 1..matrix.row_count() {
            factor.set(
                row,
                column,
                compute_residual(matrix.get(row, column), &factor, row, column) / root,
            );
        }
    }
    if has_small_pivot && has_negligible_pivot(factor.reborrow()) {
        return Err(Failure::NotPositiveDefinite);
    }
    Ok(())
}

/// Returns `element` minus the dot product of the rows `row` and `column` of `factor`, over the columns
/// `0..column`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn compute_residual<T: FloatField, N: Extent>(
    mut element: T,
    factor: &MatrixMut<'_, T, N, N>,
    row: usize,
    column: usize,
) -> T {
    if const { N::STATIC != UNKNOWN } {
        for inner in 0..column {
            element -= factor.get(row, inner) * factor.get(column, inner);
        }
        return element;
    }
    let row_prefix = factor.row(column).get(..column).unwrap_or(&[]);
    for (&left, &right) in factor.row(row).iter().zip(row_prefix) {
        element -= left * right;
    }
    element
}

/// Returns true if any [pivot](super::pivot) with more than one term is within its rounding error. Each null
/// vector is stored temporarily in the zero elements above its pivot.
#[cold]
#[inline(never)]
fn has_negligible_pivot<T: FloatField, N: Extent>(mut factor: MatrixMut<'_, T, N, N>) -> bool {
    for pivot_index in 2..factor.row_count() {
        let mut error_scale = T::zero();
        for step in (0..pivot_index).rev() {
            let mut terms = TermAccumulator::new(factor.get(pivot_index, step));
            for inner in step + 1..pivot_index {
                terms.push(factor.get(inner, step) * factor.get(inner, pivot_index));
            }
            factor.set(
                step,
                pivot_index,
                terms.negated_sum / factor.get(step, step),
            );
            error_scale += terms.largest * terms.largest;
        }
        let root = factor.get(pivot_index, pivot_index);
        if is_negligible_pivot::<T>(root * root, error_scale) {
            return true;
        }
        for step in 0..pivot_index {
            factor.set(step, pivot_index, T::zero());
        }
    }
    false
}
