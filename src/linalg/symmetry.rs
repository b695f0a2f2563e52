//! The symmetry check for algorithms that read only the lower triangle.
//!
//! A matrix passes if its strict upper triangle is zero, or if each pair `a[i, j]`, `a[j, i]` differs by at most
//! `tolerance * max(|a[i, j]|, sqrt(|a[i, i] * a[j, j]|))` plus a much smaller fraction of the largest element.
//! The first term keeps a large variable from hiding asymmetry among small ones. The second accepts
//! rounding noise in rows whose exact values are zero.

use super::float::{FloatField, fast_max};
use super::matrix::{Extent, MatrixMut, check_finite};
use super::pivot::Failure;

/// Relative tolerances for `f32` and `f64`.
#[derive(Clone, Copy)]
pub(super) struct Tolerance([f64; 2]);

impl Tolerance {
    /// About the cube root of epsilon.
    pub const EIGH: Self = Self([5e-3, 1e-5]);
    /// The update `(I - K H) P` of a Kalman filter cancels most digits of a large initial covariance. In `f32`
    /// it can leave an asymmetry of several percent in a filter that still converges.
    pub const CHOLESKY: Self = Self([0.1, 1e-5]);
    /// The tolerance relative to the largest element.
    const NORMWISE: Self = Self([2e-5, 1e-10]);

    #[inline(always)]
    pub const fn get<T>(self) -> f64 {
        if size_of::<T>() == 4 {
            self.0[0]
        } else {
            self.0[1]
        }
    }
}

/// The maximum matrix order for which the slow path receives a copy, so that the matrix can stay in
/// registers.
const MAX_COPIED_ORDER: usize = 4;

/// Returns an error if `matrix` is not symmetric, or has NaN or an infinity off its diagonal.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn check_symmetric<T: FloatField, N: Extent>(
    matrix: &MatrixMut<'_, T, N, N>,
    tolerance: Tolerance,
) -> Result<(), Failure> {
    let (order, tolerance) = (matrix.row_count(), T::constant(tolerance.get::<T>()));
    let (mut total_difference, mut min_diagonal) = (-T::zero(), T::max_value());
    for row in 0..order {
        let diagonal = matrix.get(row, row).abs();
        min_diagonal = if diagonal < min_diagonal {
            diagonal
        } else {
            min_diagonal
        };
        for column in 0..row {
            total_difference += (matrix.get(row, column) - matrix.get(column, row)).abs();
        }
    }
    if total_difference <= tolerance * min_diagonal {
        return Ok(());
    }
    if const { N::STATIC <= MAX_COPIED_ORDER && !crate::target::BARE_METAL } {
        let mut copy = [T::zero(); MAX_COPIED_ORDER.pow(2)];
        for (destination, &element) in copy.iter_mut().zip(matrix.elements()) {
            *destination = element;
        }
        check_each_pair(copy.get(..order * order).unwrap_or(&[]), order, tolerance)
    } else {
        check_each_pair(matrix.elements(), order, tolerance)
    }
}

/// Applies the module's criterion to the row-major matrix `elements`. It is not generic over `order`, to save
/// flash.
#[cold]
#[inline(never)]
fn check_each_pair<T: FloatField>(
    elements: &[T],
    order: usize,
    tolerance: T,
) -> Result<(), Failure> {
    check_finite(elements)?;
    let get_element = |row: usize, column: usize| {
        elements
            .get(row * order + column)
            .map_or(T::zero(), |&element| element)
    };
    let largest = (elements.iter()).fold(T::zero(), |largest, element| {
        fast_max(largest, element.abs())
    });
    let noise = largest * T::constant(Tolerance::NORMWISE.get::<T>());
    let (mut is_symmetric, mut is_lower_triangular) = (true, true);
    for row in 0..order {
        let row_scale = get_element(row, row).abs().sqrt();
        for column in 0..row {
            let (lower, upper) = (get_element(row, column), get_element(column, row));
            is_lower_triangular &= upper == T::zero();
            if is_symmetric {
                let scale = fast_max(
                    lower.abs(),
                    row_scale * get_element(column, column).abs().sqrt(),
                );
                is_symmetric &= (lower - upper).abs() <= tolerance * scale + noise;
            }
        }
    }
    if is_symmetric || is_lower_triangular {
        Ok(())
    } else {
        Err(Failure::NotSymmetric)
    }
}
