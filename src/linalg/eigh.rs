//! Eigenvalues and eigenvectors of a symmetric matrix, by Householder tridiagonalization and the shifted QL
//! iteration.

use super::float::{FloatField, fast_max, normalize};
use super::matrix::{Extent, MatrixMut, Scratch, VectorMut, for_each_chunk, zip_chunks};
use super::orthogonal::{
    MAX_ITERATIONS_PER_VALUE, Reflection, Rotation, compute_wilkinson_offset, find_sorted_index,
};
use super::pivot::Failure;
use super::symmetry::{Tolerance, check_symmetric};

/// The factorization `basisᵀ × T × basis`, where `T` is tridiagonal and `off_diagonal[i]` is its element
/// `(i, i + 1)`. `basis` is computed only if `VECTORS` is true.
struct Tridiagonal<'a, T, N, const VECTORS: bool> {
    diagonal: VectorMut<'a, T, N>,
    off_diagonal: VectorMut<'a, T, N>,
    basis: MatrixMut<'a, T, N, N>,
}

/// Writes the eigenvalues to `values` in ascending order and, if `VECTORS` is true, the eigenvectors to the
/// columns of `vectors`. Uses the lower triangle of `matrix`, and overwrites `matrix`. Takes one matrix and
/// four vectors from `scratch`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn eigh<T: FloatField, N: Extent, const VECTORS: bool>(
    matrix: MatrixMut<'_, T, N, N>,
    mut scratch: Scratch<'_, T>,
    values: VectorMut<'_, T, N>,
    vectors: Option<MatrixMut<'_, T, N, N>>,
) -> Result<(), Failure> {
    let (order, _) = matrix.extents();
    let tridiagonal = Tridiagonal::<T, N, VECTORS> {
        diagonal: scratch.take_vector(order),
        off_diagonal: scratch.take_vector(order),
        basis: scratch.take_matrix(order, order),
    };
    tridiagonal.decompose(
        matrix,
        (scratch.take_vector(order), scratch.take_vector(order)),
        values,
        vectors,
    )
}

impl<T: FloatField, N: Extent, const VECTORS: bool> Tridiagonal<'_, T, N, VECTORS> {
    #[inline]
    fn decompose(
        mut self,
        mut matrix: MatrixMut<'_, T, N, N>,
        work_vectors: (VectorMut<'_, T, N>, VectorMut<'_, T, N>),
        mut values: VectorMut<'_, T, N>,
        mut vectors: Option<MatrixMut<'_, T, N, N>>,
    ) -> Result<(), Failure> {
        check_symmetric(&matrix, Tolerance::EIGH)?;
        let order = matrix.row_count();
        for row in 0..order {
            for column in 0..row {
                matrix.set(column, row, matrix.get(row, column));
            }
        }
        let scale = normalize(&mut matrix)?;
        self.tridiagonalize(matrix, work_vectors);
        self.diagonalize()?;
        for index in 0..order {
            let value = self.diagonal.get_element(index);
            let sorted_index = find_sorted_index(self.diagonal.elements(), index, value);
            values.set_element(sorted_index, value * scale);
            if VECTORS && let Some(vectors) = &mut vectors {
                for row in 0..order {
                    vectors.set(row, sorted_index, self.basis.get(index, row));
                }
            }
        }
        values.check_finite()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tridiagonalize(
        &mut self,
        mut matrix: MatrixMut<'_, T, N, N>,
        (mut vector, mut update_vector): (VectorMut<'_, T, N>, VectorMut<'_, T, N>),
    ) {
        let order = matrix.row_count();
        if VECTORS {
            self.basis.set_identity();
        }
        for step in 0..order {
            let next = step + 1;
            self.diagonal.set_element(step, matrix.get(step, step));
            if next + 1 >= order {
                self.off_diagonal.set_element(
                    step,
                    if next < order {
                        matrix.get(step, next)
                    } else {
                        T::zero()
                    },
                );
                continue;
            }
            let (reflection, off_diagonal) =
                Reflection::generate(&mut vector, 0, next, |index| matrix.get(step, index));
            self.off_diagonal.set_element(step, off_diagonal);
            // The two-sided reflection subtracts `v wᵀ + w vᵀ`. `w` is computed in `update_vector`.
            for_each_chunk!(next, order, |index, WIDTH| {
                update_vector.set_chunk(
                    0,
                    index,
                    reflection.combine_rows::<WIDTH, N>(&vector, &matrix, index),
                );
            });
            let projection = (next..order).fold(T::zero(), |sum, index| {
                sum + update_vector.get_element(index) * vector.get_element(index)
            });
            let projection = projection * reflection.tau * T::constant(0.5);
            for_each_chunk!(next, order, |index, WIDTH| {
                let chunk = zip_chunks::<T, WIDTH>(
                    update_vector.get_chunk(0, index),
                    vector.get_chunk(0, index),
                    |w, v| w - projection * v,
                );
                update_vector.set_chunk(0, index, chunk);
            });
            for_each_chunk!(next, order, |index, WIDTH| {
                let (vs, ws) = (
                    vector.get_chunk::<WIDTH>(0, index),
                    update_vector.get_chunk(0, index),
                );
                for row in next..order {
                    let (v, w) = (vector.get_element(row), update_vector.get_element(row));
                    let update = zip_chunks(vs, ws, |other_v, other_w| v * other_w + w * other_v);
                    matrix.set_chunk(
                        row,
                        index,
                        zip_chunks(matrix.get_chunk(row, index), update, T::sub),
                    );
                }
            });
            if VECTORS {
                reflection.reflect_columns(&vector, &mut self.basis, 0);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn diagonalize(&mut self) -> Result<(), Failure> {
        let order = self.diagonal.column_count();
        let get_row_magnitude = |index: usize| {
            self.diagonal.get_element(index).abs() + self.off_diagonal.get_element(index).abs()
        };
        let tolerance = (0..order).fold(T::one(), |largest, index| {
            fast_max(largest, get_row_magnitude(index))
        }) * T::epsilon()
            * T::constant(0.5);
        let mut first = 0;
        for _ in 0..=order * (MAX_ITERATIONS_PER_VALUE + 1) {
            let mut last = first;
            while last + 1 < order && self.off_diagonal.get_element(last).abs() > tolerance {
                last += 1;
            }
            if last > first {
                self.apply_ql_step(first, last);
            } else if first + 2 < order {
                first += 1;
            } else {
                return Ok(());
            }
        }
        Err(Failure::NoConvergence)
    }

    /// Applies one QL step to the rows `first..=last`.
    ///
    /// `pivot` and `cos` are the standard algorithm's values times the common factor `norm`. Their recurrence
    /// then has no square root or division, so consecutive rotations can be pipelined.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_ql_step(&mut self, first: usize, last: usize) {
        let (diagonal, off_diagonal) = (&mut self.diagonal, &mut self.off_diagonal);
        let half_gap =
            (diagonal.get_element(first + 1) - diagonal.get_element(first)) * T::constant(0.5);
        let shift = diagonal.get_element(first)
            - compute_wilkinson_offset(half_gap, off_diagonal.get_element(first));
        let (mut pivot, mut cos) = (diagonal.get_element(last) - shift, T::one());
        let (mut squared_norm, mut norm, mut reciprocal) = (T::one(), T::one(), T::one());
        // `shifted` is the new diagonal element of the last unfinished row, minus `shift`.
        let (mut shifted, mut sin) = (pivot, T::zero());
        // If `squared_norm` is between `safe_min` and its reciprocal, multiplying it by a squared
        // off-diagonal element neither overflows nor underflows.
        let safe_min = T::min_sum_of_squares() / (T::epsilon() * T::epsilon()) * T::constant(16.0);
        for row in (first..last).rev() {
            let (element, off_diagonal_element) =
                (diagonal.get_element(row), off_diagonal.get_element(row));
            squared_norm =
                pivot * pivot + off_diagonal_element * off_diagonal_element * squared_norm;
            let new_norm = squared_norm.sqrt();
            off_diagonal.set_element(row + 1, sin * new_norm * reciprocal);
            reciprocal = new_norm.recip();
            sin = off_diagonal_element * norm * reciprocal;
            norm = new_norm;
            (pivot, cos) = (
                pivot * (element - shift) - off_diagonal_element * off_diagonal_element * cos,
                pivot,
            );
            let rotation = Rotation {
                cos: cos * reciprocal,
                sin,
            };
            let new_shifted = rotation.cos * (pivot * reciprocal);
            diagonal.set_element(row + 1, shifted + (element - new_shifted));
            shifted = new_shifted;
            if VECTORS {
                rotation.rotate_rows(&mut self.basis, [row + 1, row]);
            }
            if squared_norm < safe_min || squared_norm > safe_min.recip() {
                (pivot, cos) = (pivot * reciprocal, rotation.cos);
                (squared_norm, norm, reciprocal) = (T::one(), T::one(), T::one());
            }
        }
        off_diagonal.set_element(first, sin * pivot * reciprocal);
        diagonal.set_element(first, shift + shifted);
    }
}
