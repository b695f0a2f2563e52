//! The norms of a matrix that need no singular values.

use super::float::{FloatField, normalize};
use super::matrix::{Extent, MatrixMut, MaxExtent};
use super::pivot::Failure;
use super::sums::{BLOCK_LEN, compute_dot_product, dot_rows, if_long, sum_magnitudes};

/// Returns the Frobenius norm, and overwrites `matrix`.
#[inline]
pub(crate) fn compute_frobenius_norm<T: FloatField, M: Extent, N: Extent>(
    mut matrix: MatrixMut<'_, T, M, N>,
) -> Result<T, Failure> {
    let scale = normalize(&mut matrix)?;
    if_long!(MaxExtent<M, N>, matrix.row_count().max(matrix.column_count()), {
        return Ok(compute_dot_product(matrix.elements(), matrix.elements(), 1).sqrt() * scale);
    });
    let row_squares = (0..matrix.row_count()).map(|row| dot_rows(&matrix, row, row));
    Ok(row_squares.fold(T::zero(), T::add).sqrt() * scale)
}

/// Sums the magnitudes in each row if `sums_rows` is set, and otherwise in each column. Returns the
/// result of reducing those sums with `select`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn reduce_magnitude_sums<T: FloatField, M: Extent, N: Extent>(
    matrix: &MatrixMut<'_, T, M, N>,
    sums_rows: bool,
    select: impl Fn(T, T) -> T,
) -> Option<T> {
    let (rows, columns) = (matrix.row_count(), matrix.column_count());
    let (sum_count, term_count, strides) = if sums_rows {
        (rows, columns, [columns, 1])
    } else {
        (columns, rows, [1, columns])
    };
    if_long!(MaxExtent<M, N>, term_count, {
        let (mut buffer, mut result) = ([T::zero(); BLOCK_LEN], None);
        for start in (0..sum_count).step_by(BLOCK_LEN) {
            let sums = &mut buffer[..BLOCK_LEN.min(sum_count - start)];
            let elements = matrix.elements().get(start * strides[0]..)?;
            sum_magnitudes(term_count, elements, strides, sums);
            result = sums.iter().copied().chain(result).reduce(&select);
        }
        return result;
    });
    let get_element = |index, term| {
        if sums_rows {
            matrix.get(index, term)
        } else {
            matrix.get(term, index)
        }
    };
    (0..sum_count)
        .map(|index| {
            (0..term_count).fold(T::zero(), |sum, term| sum + get_element(index, term).abs())
        })
        .reduce(select)
}
