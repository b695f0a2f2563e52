//! Forward and back substitution for triangular systems.

use num_traits::{Float, Zero};

use super::matrix::{Extent, MatrixMut};
use super::pivot::Failure;
use crate::element::Field;

/// Overwrites `rhs` with the solution of the triangular system whose coefficients are
/// `get_element(row, column)`. Reads only the lower triangle if `is_lower` is true, and otherwise only the
/// upper one.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn solve_triangular<T: Field>(
    get_element: impl Fn(usize, usize) -> T,
    is_lower: bool,
    rhs: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
) -> Result<(), Failure> {
    let order = rhs.row_count();
    for step in 0..order {
        let row = if is_lower { step } else { order - 1 - step };
        for solved_row in if is_lower { 0..row } else { row + 1..order } {
            rhs.subtract_row(row, get_element(row, solved_row), solved_row, 0);
        }
        let pivot = get_element(row, row);
        if !pivot.pivot_size().is_finite() {
            return Err(Failure::NotFinite);
        }
        if pivot.pivot_size().is_zero() {
            return Err(Failure::Singular);
        }
        for column in 0..rhs.column_count() {
            rhs.set(row, column, rhs.get(row, column).over_pivot(pivot));
        }
    }
    rhs.check_finite()
}
