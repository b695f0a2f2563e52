//! The numerical rank and the pseudo-inverse, by Gram-Schmidt with column pivoting and reorthogonalization.
//!
//! A cutoff relative to the largest singular value depends on the units of the columns, and so discards
//! the intercept of a line through calendar years. Here a column is *dependent* if its residual, after
//! projection onto the basis, is within the rounding error of the columns that cancel to form it.
//!
//! Pivots are chosen by their unscaled residuals, and a dependent column is removed immediately. Its
//! null vector is thus exactly zero for all later, smaller pivots. Rounding noise there would be multiplied
//! by their large coefficients in the minimum-norm solution.
//!
//! A wide matrix is transposed first, so "column" means one of its rows.

use super::float::{FloatField, fast_max, find_largest_magnitude, normalize};
use super::matrix::{Extent, MatrixMut, MaxExtent, MinExtent, Scratch, VectorMut};
use super::pivot::Failure;
use super::pseudo_inverse::PseudoInverse;
use super::sums::dot_rows;

/// The rounding error of a column relative to its norm, in units of epsilon.
const ERROR_IN_EPSILONS: f64 = 2.0;

/// Within this factor of its rounding error, a residual may consist of the error of its dot products.
const REORTHOGONALIZATION_RATIO: f64 = 64.0;

/// An orthonormal basis for the columns of a matrix `A` of `M` rows and `N` columns.
///
/// Row `i` of `vectors` is always `A / scale` times row `i` of `coefficients`. After factoring, the first
/// `rank` rows of `vectors` are the basis, and the remaining rows of `coefficients` span the null space.
pub(crate) struct ColumnBasis<'a, T, M, N> {
    vectors: MatrixMut<'a, T, MinExtent<M, N>, MaxExtent<M, N>>,
    coefficients: MatrixMut<'a, T, MinExtent<M, N>, MinExtent<M, N>>,
    /// For each row of `vectors`, the power of two that its column of `A / scale` was divided by.
    column_scales: VectorMut<'a, T, MinExtent<M, N>>,
    /// The rounding error of each column of `A / scale`, in the original order.
    column_errors: VectorMut<'a, T, MinExtent<M, N>>,
    scale: T,
    rank: usize,
}

impl<'a, T: FloatField, M: Extent, N: Extent> ColumnBasis<'a, T, M, N> {
    /// Factors `matrix`. Takes two matrices and two rows from `scratch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        matrix: MatrixMut<'_, T, M, N>,
        mut scratch: Scratch<'a, T>,
    ) -> Result<Self, Failure> {
        let (rows, columns) = matrix.extents();
        let (min_extent, max_extent) =
            (MinExtent::new(rows, columns), MaxExtent::new(rows, columns));
        let mut basis = Self {
            vectors: scratch.take_matrix(min_extent, max_extent),
            coefficients: scratch.take_matrix(min_extent, min_extent),
            column_scales: scratch.take_vector(min_extent),
            column_errors: scratch.take_vector(min_extent),
            scale: T::one(),
            rank: 0,
        };
        if basis.is_tall() {
            basis
                .vectors
                .fill_with(|row, column| matrix.get(column, row));
        } else {
            basis
                .vectors
                .fill_with(|row, column| matrix.get(row, column));
        }
        basis.factor()
    }

    /// Returns the number of independent columns.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rank(&self) -> usize {
        self.rank
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_tall(&self) -> bool {
        let (extents, _) = self.vectors.extents();
        extents.0.get() >= extents.1.get()
    }

    /// Computes the basis and the rank. Takes `self` by value, so that its pointers are not reloaded after
    /// each store.
    #[inline]
    fn factor(mut self) -> Result<Self, Failure> {
        self.scale = normalize(&mut self.vectors)?;
        self.equilibrate_columns();
        let min_scale = self.find_min_significant_scale();
        // The rows from `end` on are dependent.
        let mut end = self.vectors.row_count();
        for step in 0..self.vectors.row_count() {
            let (mut pivot, mut pivot_size, mut row) = (step, -T::one(), step);
            while row < end {
                let Some(residual) = self.compute_significant_residual(row, step) else {
                    end -= 1;
                    self.swap_rows(row, end);
                    continue;
                };
                let column_scale = self.column_scales.get_element(row);
                if column_scale >= min_scale && residual * column_scale > pivot_size {
                    (pivot, pivot_size) = (row, residual * column_scale);
                }
                row += 1;
            }
            if pivot_size < T::zero() {
                break;
            }
            self.swap_rows(step, pivot);
            self.reorthogonalize_row(step, step);
            let norm = dot_rows(&self.vectors, step, step).sqrt();
            self.vectors.divide_row(step, norm);
            self.coefficients.divide_row(step, norm);
            for row in step + 1..end {
                self.subtract_projection(row, step);
            }
            self.rank = step + 1;
        }
        Ok(self)
    }

    /// Scales each column's largest element to near 1, so that its squares do not underflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn equilibrate_columns(&mut self) {
        self.coefficients.set_identity();
        for row in 0..self.vectors.row_count() {
            let column_scale = find_largest_magnitude(self.vectors.row(row)).binade();
            self.vectors.divide_row(row, column_scale);
            self.coefficients.set(row, row, column_scale.recip());
            self.column_scales.set_element(row, column_scale);
            let norm = dot_rows(&self.vectors, row, row).sqrt() * column_scale;
            self.column_errors
                .set_element(row, norm * (T::epsilon() * T::constant(ERROR_IN_EPSILONS)));
        }
    }

    /// Returns the smallest scale of a column that is not classified as rounding noise, such as `sin(π)`.
    ///
    /// A noise column is small in absolute terms, and is below a gap of `1 / epsilon` in the sorted scales.
    /// An intercept next to large timestamps fails the first test, and the powers of a small variable fail
    /// the second.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn find_min_significant_scale(&self) -> T {
        let scales = self.column_scales.elements();
        let max_noise = T::constant(if size_of::<T>() == 4 { 1e-5 } else { 1e-10 });
        let mut min_scale = scales.iter().copied().fold(T::zero(), fast_max);
        loop {
            let previous = min_scale;
            for &scale in scales {
                let is_significant =
                    scale * self.scale > max_noise || scale > min_scale * T::epsilon();
                if scale < min_scale && is_significant {
                    min_scale = scale;
                }
            }
            if min_scale == previous {
                return min_scale;
            }
        }
    }

    /// Returns the norm of `row`, or `None` if it is within the rounding error of the columns that form it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn compute_significant_residual(&mut self, row: usize, basis_len: usize) -> Option<T> {
        let terms = (self.coefficients.row(row).iter()).zip(self.column_errors.elements());
        let error = terms.fold(T::zero(), |sum, (coefficient, &error)| {
            sum + coefficient.abs() * error
        });
        let mut residual = dot_rows(&self.vectors, row, row).sqrt();
        if residual < error * T::constant(REORTHOGONALIZATION_RATIO) {
            self.reorthogonalize_row(row, basis_len);
            residual = dot_rows(&self.vectors, row, row).sqrt();
        }
        (residual > error).then_some(residual)
    }

    /// Subtracts from `row` its remaining projections onto the first `basis_len` basis vectors.
    #[inline]
    fn reorthogonalize_row(&mut self, row: usize, basis_len: usize) {
        for basis_row in 0..basis_len {
            self.subtract_projection(row, basis_row);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn subtract_projection(&mut self, row: usize, basis_row: usize) {
        let factor = dot_rows(&self.vectors, row, basis_row);
        self.vectors.subtract_row(row, factor, basis_row, 0);
        self.coefficients.subtract_row(row, factor, basis_row, 0);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn swap_rows(&mut self, first: usize, second: usize) {
        if first != second {
            self.vectors.swap_rows(first, second);
            self.coefficients.swap_rows(first, second);
            let first_scale = self.column_scales.get_element(first);
            self.column_scales
                .set_element(first, self.column_scales.get_element(second));
            self.column_scales.set_element(second, first_scale);
        }
    }

    /// Projects the null space out of the coefficients, which makes each solution the one of minimum norm.
    #[inline]
    pub fn into_pseudo_inverse(mut self) -> PseudoInverse<'a, T, M, N> {
        let is_tall = self.is_tall();
        let (coefficients, len) = (&mut self.coefficients, self.vectors.row_count());
        for row in self.rank..len {
            coefficients.divide_row(row, self.column_scales.get_element(row).recip());
        }
        // Pivoting bounds the null vectors and each has an element of 1, so one pass orthogonalizes them.
        for null_row in self.rank..len {
            let squared_norm = dot_rows(coefficients, null_row, null_row);
            for row in (0..len).filter(|&row| row < self.rank || row > null_row) {
                let factor = dot_rows(coefficients, row, null_row) / squared_norm;
                coefficients.subtract_row(row, factor, null_row, 0);
            }
        }
        PseudoInverse {
            long_factor: self.vectors,
            short_factor: self.coefficients,
            rank: self.rank,
            scale: self.scale,
            is_tall,
        }
    }
}
