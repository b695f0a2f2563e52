//! The QR decomposition, by Householder reflections.

use core::hint::cold_path;

use super::float::FloatField;
use super::matrix::{Extent, MatrixMut, VectorMut};
use super::orthogonal::Reflection;
use super::pivot::Failure;

/// Writes the factors of `matrix` to `q` and `r`, and overwrites `matrix`, `vectors` and `taus`. `K` is the
/// minimum of `M` and `N`.
#[inline]
pub(crate) fn qr<T: FloatField, M: Extent, N: Extent, K: Extent>(
    mut matrix: MatrixMut<'_, T, M, N>,
    (mut vectors, mut taus): (MatrixMut<'_, T, K, M>, VectorMut<'_, T, K>),
    mut q: MatrixMut<'_, T, M, K>,
    mut r: MatrixMut<'_, T, K, N>,
) -> Result<(), Failure> {
    // The intermediate values of a reflection reach twice the norm of a column.
    let limit = T::max_value() / (T::from_element_count(matrix.row_count()) * T::constant(4.0));
    let is_in_range =
        (matrix.elements().iter()).fold(true, |all, element| all & (element.abs() < limit));
    let mut scale = T::one();
    if !is_in_range {
        cold_path();
        matrix.check_finite()?;
        matrix.multiply_scalar(T::constant(0.25));
        scale = T::constant(4.0);
    }
    // The last row needs no reflection, since there are no elements below it.
    let reflection_count = r.row_count().min(matrix.row_count().saturating_sub(1));
    for step in 0..r.row_count() {
        let mut diagonal = matrix.get(step, step);
        if step < reflection_count {
            let reflection;
            (reflection, diagonal) =
                Reflection::generate(&mut vectors, step, step, |row| matrix.get(row, step));
            reflection.reflect_columns(&vectors, &mut matrix, step + 1);
            taus.set_element(step, reflection.tau);
        }
        for column in 0..r.column_count() {
            r.set(
                step,
                column,
                if column > step {
                    matrix.get(step, column)
                } else {
                    T::zero()
                },
            );
        }
        r.set(step, step, diagonal);
    }
    q.set_identity();
    for step in (0..reflection_count).rev() {
        let reflection = Reflection {
            row: step,
            first: step,
            tau: taus.get_element(step),
        };
        reflection.reflect_columns(&vectors, &mut q, step);
    }
    r.multiply_scalar(scale);
    r.check_finite()
}
