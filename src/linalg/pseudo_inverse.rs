//! A pseudo-inverse in factored form, and its product with a right-hand side.

use super::float::{FloatField, fast_max};
use super::matrix::{Extent, MatrixMut, MaxExtent, MinExtent};
use super::pivot::Failure;
use super::sums::{compute_dot_product, if_long};

/// The pseudo-inverse of a matrix of `M` rows and `N` columns.
///
/// If `is_tall` is true, the pseudo-inverse is `short_factorᵀ × long_factor / scale`, and otherwise the
/// transpose of that product. Only the first `rank` rows of each factor are used.
pub(crate) struct PseudoInverse<'a, T, M, N> {
    /// The factor with orthonormal rows.
    pub(super) long_factor: MatrixMut<'a, T, MinExtent<M, N>, MaxExtent<M, N>>,
    pub(super) short_factor: MatrixMut<'a, T, MinExtent<M, N>, MinExtent<M, N>>,
    pub(super) rank: usize,
    /// A power of two.
    pub(super) scale: T,
    /// Whether the rows of `long_factor` span the matrix's column space instead of its row space.
    pub(super) is_tall: bool,
}

impl<T: FloatField, M: Extent, N: Extent> PseudoInverse<'_, T, M, N> {
    /// Writes the pseudo-inverse to `result`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_matrix(&self, mut result: MatrixMut<'_, T, N, M>) -> Result<(), Failure> {
        result.fill_with(|row, column| {
            let (short_index, long_index) = if self.is_tall {
                (row, column)
            } else {
                (column, row)
            };
            let terms = (0..self.rank.min(self.short_factor.row_count())).map(|index| {
                self.short_factor.get(index, short_index) * self.long_factor.get(index, long_index)
            });
            terms.fold(T::zero(), T::add) / self.scale
        });
        result.check_finite()
    }

    /// Writes the pseudo-inverse times `rhs` to `result`, which must be zero-initialized. Overwrites `rhs`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_product<K: Extent>(
        &self,
        mut rhs: MatrixMut<'_, T, M, K>,
        mut result: MatrixMut<'_, T, N, K>,
    ) -> Result<(), Failure> {
        for column in 0..rhs.column_count() {
            // Scaling the column keeps its dot products from overflowing.
            let rhs_scale = (0..rhs.row_count())
                .fold(T::zero(), |largest, row| {
                    fast_max(largest, rhs.get(row, column).abs())
                })
                .binade();
            let reciprocal = rhs_scale.recip();
            for row in 0..rhs.row_count() {
                rhs.set(row, column, rhs.get(row, column) * reciprocal);
            }
            for index in 0..self.rank.min(self.short_factor.row_count()) {
                let (long_row, short_row) =
                    (self.long_factor.row(index), self.short_factor.row(index));
                let (input, output) = if self.is_tall {
                    (long_row, short_row)
                } else {
                    (short_row, long_row)
                };
                let coefficient = dot_column(input, &rhs, column);
                if self.is_tall {
                    // Later dot products then have rounding errors relative to the residual, which is smaller.
                    add_to_column(&mut rhs, column, -coefficient, input);
                }
                add_to_column(&mut result, column, coefficient, output);
            }
            // If the ratio is out of range, both of its factors scale in the same direction.
            let ratio = rhs_scale / self.scale;
            let (factor, divisor) = if ratio.is_normal() {
                (ratio, T::one())
            } else {
                (rhs_scale, self.scale)
            };
            for row in 0..result.row_count() {
                result.set(row, column, result.get(row, column) * factor / divisor);
            }
        }
        result.check_finite()
    }
}

/// Returns the dot product of `vector` and a column of `matrix`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn dot_column<T: FloatField, Len: Extent>(
    vector: &[T],
    matrix: &MatrixMut<'_, T, Len, impl Extent>,
    column: usize,
) -> T {
    if_long!(Len, matrix.row_count(), {
        let elements = matrix.elements().get(column..).unwrap_or(&[]);
        return compute_dot_product(vector, elements, matrix.column_count());
    });
    ((0..matrix.row_count()).zip(vector)).fold(T::zero(), |sum, (row, &component)| {
        sum + component * matrix.get(row, column)
    })
}

/// Adds `factor` times `vector` to a column of `matrix`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn add_to_column<T: FloatField>(
    matrix: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
    column: usize,
    factor: T,
    vector: &[T],
) {
    for (row, &component) in (0..matrix.row_count()).zip(vector) {
        matrix.set(row, column, matrix.get(row, column) + factor * component);
    }
}
