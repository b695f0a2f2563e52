//! The Golub-Kahan singular value decomposition: Householder bidiagonalization, and then the shifted QR
//! iteration.

use super::float::{FloatField, fast_max, find_largest_magnitude, normalize};
use super::matrix::{Extent, MatrixMut, MaxExtent, MinExtent, Scratch, VectorMut};
use super::norm::reduce_magnitude_sums;
use super::orthogonal::{
    MAX_ITERATIONS_PER_VALUE, Reflection, Rotation, compute_wilkinson_offset, find_sorted_index,
};
use super::pivot::Failure;
use super::pseudo_inverse::PseudoInverse;

/// The singular value decomposition of a matrix of `M` rows and `N` columns, and its scratch buffers.
///
/// A tall matrix is transposed first, so that every singular vector is a row. The wide matrix equals
/// `scale × short_factorᵀ × B × long_factor`, where `B` has `values` on its diagonal and `off_diagonal` on
/// its subdiagonal. The singular vectors are computed only if `VECTORS` is true.
pub(crate) struct SvdFactorization<'a, T, M, N, const VECTORS: bool> {
    /// Holds the input matrix until bidiagonalization.
    long_factor: MatrixMut<'a, T, MinExtent<M, N>, MaxExtent<M, N>>,
    short_factor: MatrixMut<'a, T, MinExtent<M, N>, MinExtent<M, N>>,
    values: VectorMut<'a, T, MinExtent<M, N>>,
    off_diagonal: VectorMut<'a, T, MinExtent<M, N>>,
    scale: T,
    long_reflectors: MatrixMut<'a, T, MinExtent<M, N>, MaxExtent<M, N>>,
    long_taus: VectorMut<'a, T, MinExtent<M, N>>,
    short_reflector: VectorMut<'a, T, MinExtent<M, N>>,
}

impl<'a, T: FloatField, M: Extent, N: Extent, const VECTORS: bool>
    SvdFactorization<'a, T, M, N, VECTORS>
{
    /// Decomposes `matrix`. Takes three matrices and four vectors from `scratch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(
        matrix: MatrixMut<'_, T, M, N>,
        mut scratch: Scratch<'a, T>,
    ) -> Result<Self, Failure> {
        let (rows, columns) = matrix.extents();
        let (min_extent, max_extent) =
            (MinExtent::new(rows, columns), MaxExtent::new(rows, columns));
        let mut svd = Self {
            long_factor: scratch.take_matrix(min_extent, max_extent),
            short_factor: scratch.take_matrix(min_extent, min_extent),
            values: scratch.take_vector(min_extent),
            off_diagonal: scratch.take_vector(min_extent),
            scale: T::one(),
            long_reflectors: scratch.take_matrix(min_extent, max_extent),
            long_taus: scratch.take_vector(min_extent),
            short_reflector: scratch.take_vector(min_extent),
        };
        if svd.is_tall() {
            svd.long_factor
                .fill_with(|row, column| matrix.get(column, row));
        } else {
            svd.long_factor
                .fill_with(|row, column| matrix.get(row, column));
        }
        svd.decompose()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_tall(&self) -> bool {
        let (extents, _) = self.long_factor.extents();
        extents.0.get() > extents.1.get()
    }

    /// Computes the factors. Takes `self` by value, so that its pointers are not reloaded after each store.
    #[inline]
    fn decompose(mut self) -> Result<Self, Failure> {
        self.scale = normalize(&mut self.long_factor)?;
        self.bidiagonalize();
        self.diagonalize()?;
        for index in 0..self.len() {
            let value = self.values.get_element(index);
            self.values.set_element(index, value.abs());
            if VECTORS {
                let sign = T::one().copysign(value);
                for element_index in 0..self.len() {
                    self.short_factor.set(
                        index,
                        element_index,
                        self.short_factor.get(index, element_index) * sign,
                    );
                }
            }
        }
        Ok(self)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn len(&self) -> usize {
        self.values.column_count()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn bidiagonalize(&mut self) {
        let (len, matrix) = (self.len(), &mut self.long_factor);
        let long_reflection_count = len.min(matrix.column_count().saturating_sub(1));
        if VECTORS {
            self.short_factor.set_identity();
        }
        for step in 0..len {
            let next = step + 1;
            let mut value = matrix.get(step, step);
            if step < long_reflection_count {
                let reflection;
                (reflection, value) =
                    Reflection::generate(&mut self.long_reflectors, step, step, |element_index| {
                        matrix.get(step, element_index)
                    });
                reflection.reflect_rows(&self.long_reflectors, matrix, next);
                self.long_taus.set_element(step, reflection.tau);
            }
            let mut off_diagonal = if next < len {
                matrix.get(next, step)
            } else {
                T::zero()
            };
            if next + 1 < len {
                let reflection;
                (reflection, off_diagonal) =
                    Reflection::generate(&mut self.short_reflector, 0, next, |element_index| {
                        matrix.get(element_index, step)
                    });
                reflection.reflect_columns(&self.short_reflector, matrix, next);
                if VECTORS {
                    reflection.reflect_columns(&self.short_reflector, &mut self.short_factor, 0);
                }
            }
            self.values.set_element(step, value);
            self.off_diagonal.set_element(step, off_diagonal);
        }
        if VECTORS {
            matrix.set_identity();
            for step in (0..long_reflection_count).rev() {
                let reflection = Reflection {
                    row: step,
                    first: step,
                    tau: self.long_taus.get_element(step),
                };
                reflection.reflect_rows(&self.long_reflectors, matrix, step);
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn diagonalize(&mut self) -> Result<(), Failure> {
        let get_row_magnitude = |index: usize| {
            self.values.get_element(index).abs() + self.off_diagonal.get_element(index).abs()
        };
        let tolerance = (0..self.len()).fold(T::one(), |largest, index| {
            fast_max(largest, get_row_magnitude(index))
        }) * T::epsilon()
            * T::constant(0.5);
        let mut last = self.len().saturating_sub(1);
        for _ in 0..=self.len() * (MAX_ITERATIONS_PER_VALUE + 1) {
            if last == 0 {
                return Ok(());
            }
            let (mut first, mut zero_index) = (last, None);
            while first > 0 && self.off_diagonal.get_element(first - 1).abs() > tolerance {
                first -= 1;
                if self.values.get_element(first).abs() <= tolerance {
                    zero_index = Some(first);
                    break;
                }
            }
            match zero_index {
                Some(zero_index) => self.deflate_zero_diagonal(zero_index, last),
                None if first < last => self.apply_qr_step(first, last),
                None => {
                    last -= 1;
                    self.off_diagonal.set_element(last, T::zero());
                }
            }
        }
        Err(Failure::NoConvergence)
    }

    /// Eliminates the off-diagonal element at `zero_index`, where the diagonal is zero. A QR step cannot
    /// chase the bulge past such an index.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deflate_zero_diagonal(&mut self, zero_index: usize, last: usize) {
        let mut bulge = self.off_diagonal.get_element(zero_index);
        self.values.set_element(zero_index, T::zero());
        self.off_diagonal.set_element(zero_index, T::zero());
        for index in zero_index + 1..last + 1 {
            let (rotation, value) = Rotation::generate(self.values.get_element(index), bulge);
            let off_diagonal;
            (off_diagonal, bulge) = rotation.apply(self.off_diagonal.get_element(index), T::zero());
            self.values.set_element(index, value);
            self.off_diagonal.set_element(index, off_diagonal);
            if VECTORS {
                rotation.rotate_rows(&mut self.long_factor, [index, zero_index]);
            }
        }
    }

    /// Applies one implicit QR step to the indices `first..=last`, by bulge chasing.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply_qr_step(&mut self, first: usize, last: usize) {
        let (values, off_diagonal) = (&mut self.values, &mut self.off_diagonal);
        // Differences of squares are factored, to stay accurate between close values.
        let subtract_squares = |a: T, b: T| (a - b) * (a + b);
        let (previous_value, last_value, last_off_diagonal) = (
            values.get_element(last - 1),
            values.get_element(last),
            off_diagonal.get_element(last - 1),
        );
        let previous_off_diagonal = if last - 1 > first {
            off_diagonal.get_element(last - 2)
        } else {
            T::zero()
        };
        let half_gap = (subtract_squares(previous_value, last_value)
            + subtract_squares(previous_off_diagonal, last_off_diagonal))
            * T::constant(0.5);
        let (mut value, mut off_diagonal_element) =
            (values.get_element(first), off_diagonal.get_element(first));
        let mut pivot = subtract_squares(value, last_value) - last_off_diagonal * last_off_diagonal
            + compute_wilkinson_offset(half_gap, previous_value * last_off_diagonal);
        let mut bulge = value * off_diagonal_element;
        for index in first..last {
            let (rotation, norm) = Rotation::generate(pivot, bulge);
            if index > first {
                off_diagonal.set_element(index - 1, norm);
            }
            let next = values.get_element(index + 1);
            (pivot, off_diagonal_element) = rotation.apply(value, off_diagonal_element);
            (bulge, value) = (rotation.sin * next, rotation.cos * next);
            if VECTORS {
                rotation.rotate_rows(&mut self.short_factor, [index, index + 1]);
            }

            let (rotation, norm) = Rotation::generate(pivot, bulge);
            values.set_element(index, norm);
            let next = off_diagonal.get_element(index + 1);
            (pivot, value) = rotation.apply(off_diagonal_element, value);
            (bulge, off_diagonal_element) = (rotation.sin * next, rotation.cos * next);
            if VECTORS {
                rotation.rotate_rows(&mut self.long_factor, [index, index + 1]);
            }
        }
        off_diagonal.set_element(last - 1, pivot);
        values.set_element(last, value);
    }

    /// Returns element `element_index` of the left singular vector `index`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_left_element(&self, index: usize, element_index: usize) -> T {
        if self.is_tall() {
            self.long_factor.get(index, element_index)
        } else {
            self.short_factor.get(index, element_index)
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_right_element(&self, index: usize, element_index: usize) -> T {
        if self.is_tall() {
            self.short_factor.get(index, element_index)
        } else {
            self.long_factor.get(index, element_index)
        }
    }

    /// Returns the index of `values[index]` after a descending sort.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn get_descending_index(&self, index: usize) -> usize {
        let ascending_index = find_sorted_index(
            self.values.elements(),
            index,
            self.values.get_element(index),
        );
        (self.len() - 1).saturating_sub(ascending_index)
    }

    /// Writes the singular values, largest first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_values(&self, mut values: VectorMut<'_, T, impl Extent>) -> Result<(), Failure> {
        for index in 0..self.len() {
            values.set_element(
                self.get_descending_index(index),
                self.values.get_element(index) * self.scale,
            );
        }
        values.check_finite()
    }

    /// Writes the vectors in the order of [`Self::write_values`].
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn write_vectors<K: Extent>(
        &self,
        mut u: MatrixMut<'_, T, M, K>,
        mut vt: MatrixMut<'_, T, K, N>,
    ) {
        for index in 0..self.len() {
            let sorted_index = self.get_descending_index(index);
            for element_index in 0..u.row_count() {
                u.set(
                    element_index,
                    sorted_index,
                    self.get_left_element(index, element_index),
                );
            }
            for element_index in 0..vt.column_count() {
                vt.set(
                    sorted_index,
                    element_index,
                    self.get_right_element(index, element_index),
                );
            }
        }
    }

    /// Returns the singular values, unsorted.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn values(&self) -> impl Iterator<Item = T> {
        (0..self.len()).map(|index| self.values.get_element(index) * self.scale)
    }

    /// Returns the sum of the singular values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn sum_values(&self) -> Option<T> {
        reduce_magnitude_sums(&self.values, true, T::add).map(|sum| sum * self.scale)
    }

    /// Returns `tolerance` times the largest of the scaled values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn compute_cutoff(&self, tolerance: T) -> T {
        tolerance * find_largest_magnitude(self.values.elements())
    }

    /// Returns the number of values above `tolerance` times the largest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn compute_rank(&self, tolerance: T) -> usize {
        let cutoff = self.compute_cutoff(tolerance);
        (self.values.elements().iter())
            .filter(|&&value| value > cutoff)
            .count()
    }
}

impl<'a, T: FloatField, M: Extent, N: Extent> SvdFactorization<'a, T, M, N, true> {
    /// Inverts the values above `tolerance` times the largest, and treats the others as zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_pseudo_inverse(mut self, tolerance: T) -> PseudoInverse<'a, T, M, N> {
        let cutoff = self.compute_cutoff(tolerance);
        for index in 0..self.len() {
            let value = self.values.get_element(index);
            let divisor = if value > cutoff { value } else { T::infinity() };
            self.short_factor.divide_row(index, divisor);
        }
        PseudoInverse {
            rank: self.len(),
            is_tall: self.is_tall(),
            long_factor: self.long_factor,
            short_factor: self.short_factor,
            scale: self.scale,
        }
    }
}
