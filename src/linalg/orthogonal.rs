//! Householder reflections and Givens rotations. Both preserve norms, so they do not amplify errors.

use super::float::{FloatField, fast_max};
use super::matrix::{Extent, MatrixMut, for_each_chunk, zip_chunks};
use super::sums::{BLOCK_LEN, compute_dot_product, compute_dot_products, if_long};

/// The Householder reflection `I - tau × v vᵀ`. The vector `v` is stored in `row` of a separate matrix. It is
/// 0 before the index `first`, 1 at `first`, and at most 1 in magnitude after `first`.
#[derive(Clone, Copy)]
pub(super) struct Reflection<T> {
    pub row: usize,
    pub first: usize,
    pub tau: T,
}

impl<T: FloatField> Reflection<T> {
    /// Returns the reflection that maps a vector to `beta` times the unit vector `first`, and `beta`, with
    /// LAPACK's sign convention. Reads the vector from `get_element`, starting at `first`, and writes `v` to
    /// `row` of `vectors`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate(
        vectors: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
        row: usize,
        first: usize,
        get_element: impl Fn(usize) -> T,
    ) -> (Self, T) {
        let len = vectors.column_count();
        let (mut alpha, mut scale) = (get_element(first), T::one());
        let mut sum_of_squares = sum_squares(vectors, row, first + 1, &get_element);
        let mut inverse_scale = T::one();
        if !(sum_of_squares > T::min_sum_of_squares()
            && alpha * alpha + sum_of_squares < T::infinity())
        {
            scale = (first..len)
                .fold(T::zero(), |largest, index| {
                    fast_max(largest, get_element(index).abs())
                })
                .binade();
            inverse_scale = scale.recip();
            alpha *= inverse_scale;
            sum_of_squares = sum_squares(vectors, row, first + 1, |index| {
                get_element(index) * inverse_scale
            });
        }
        let (mut beta, mut tau, mut factor) = (alpha, T::zero(), T::zero());
        if sum_of_squares > T::min_sum_of_squares() {
            beta = -(alpha * alpha + sum_of_squares).sqrt().copysign(alpha);
            (tau, factor) = ((beta - alpha) / beta, (alpha - beta).recip());
        }
        for index in 0..len {
            let value = if index > first {
                get_element(index) * inverse_scale * factor
            } else {
                T::zero()
            };
            vectors.set(row, index, if index == first { T::one() } else { value });
        }
        (Self { row, first, tau }, beta * scale)
    }

    /// Reflects the columns `start..` of `matrix`. A few columns before `start` may also be reflected.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reflect_columns<Len: Extent>(
        self,
        vectors: &MatrixMut<'_, T, impl Extent, Len>,
        matrix: &mut MatrixMut<'_, T, Len, impl Extent>,
        start: usize,
    ) {
        if_long!(Len, matrix.row_count() - self.first, {
            let (vector, column_count) = (vectors.row(self.row), matrix.column_count());
            return self.reflect_long_columns(vector, matrix.elements_mut(), column_count, start);
        });
        for_each_chunk!(start, matrix.column_count(), |column, WIDTH| {
            let sums = self.combine_rows::<WIDTH, Len>(vectors, matrix, column);
            for row in self.first..matrix.row_count() {
                let component = vectors.get(self.row, row);
                let chunk = zip_chunks(matrix.get_chunk(row, column), sums, |element, sum| {
                    element - component * sum
                });
                matrix.set_chunk(row, column, chunk);
            }
        });
    }

    /// Returns the `WIDTH` elements of `tau × vᵀ matrix` that start at `column`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn combine_rows<const WIDTH: usize, Len: Extent>(
        self,
        vectors: &MatrixMut<'_, T, impl Extent, Len>,
        matrix: &MatrixMut<'_, T, Len, impl Extent>,
        column: usize,
    ) -> [T; WIDTH] {
        let mut sums = matrix.get_chunk(self.first, column);
        for row in self.first + 1..matrix.row_count() {
            let component = vectors.get(self.row, row);
            sums = zip_chunks(sums, matrix.get_chunk(row, column), |sum, term| {
                sum + component * term
            });
        }
        zip_chunks(sums, sums, |sum, _| sum * self.tau)
    }

    /// Reflects the rows `start..` of `matrix`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn reflect_rows<Len: Extent>(
        self,
        vectors: &MatrixMut<'_, T, impl Extent, Len>,
        matrix: &mut MatrixMut<'_, T, impl Extent, Len>,
        start: usize,
    ) {
        if_long!(Len, matrix.column_count() - self.first, {
            return self.reflect_long_rows(vectors.row(self.row), matrix.elements_mut(), start);
        });
        for row in start..matrix.row_count() {
            let mut sums = [T::zero(); 4];
            for_each_chunk!(self.first, matrix.column_count(), |column, WIDTH| {
                let terms = zip_chunks::<T, WIDTH>(
                    matrix.get_chunk(row, column),
                    vectors.get_chunk(self.row, column),
                    T::mul,
                );
                for lane in 0..WIDTH {
                    sums[lane] += terms[lane];
                }
            });
            let factor = ((sums[0] + sums[2]) + (sums[1] + sums[3])) * self.tau;
            for_each_chunk!(self.first, matrix.column_count(), |column, WIDTH| {
                let (row_chunk, vector) = (
                    matrix.get_chunk::<WIDTH>(row, column),
                    vectors.get_chunk(self.row, column),
                );
                matrix.set_chunk(
                    row,
                    column,
                    zip_chunks(row_chunk, vector, |element, component| {
                        element - factor * component
                    }),
                );
            });
        }
    }

    /// [`Self::reflect_columns`] for a long `vector` and the row-major matrix `elements`.
    #[inline(never)]
    fn reflect_long_columns(
        self,
        vector: &[T],
        elements: &mut [T],
        column_count: usize,
        start: usize,
    ) {
        let vector = vector.get(self.first..).unwrap_or(&[]);
        let elements = elements
            .get_mut(self.first * column_count..)
            .unwrap_or(&mut []);
        let mut buffer = [T::zero(); BLOCK_LEN];
        // The reducer vectorizes across 8 or more columns, which is faster than a few strided ones.
        let start = column_count
            .checked_sub(8)
            .map_or(start, |max_start| start.min(max_start));
        for column in (start..column_count).step_by(BLOCK_LEN) {
            let sums = &mut buffer[..BLOCK_LEN.min(column_count - column)];
            let block = elements.get_mut(column..).unwrap_or(&mut []);
            compute_dot_products(vector, block, [1, column_count], sums);
            let (chunks, remainder) = sums.as_chunks::<4>();
            for (index, chunk) in chunks.iter().enumerate() {
                let columns = block.get_mut(4 * index..).unwrap_or(&mut []);
                self.subtract_outer_product(vector, *chunk, columns, column_count);
            }
            for (index, &sum) in remainder.iter().enumerate() {
                let column = block.get_mut(4 * chunks.len() + index..).unwrap_or(&mut []);
                self.subtract_outer_product(vector, [sum], column, column_count);
            }
        }
    }

    /// Subtracts `tau × vector × sumsᵀ` from the first `WIDTH` columns of `elements`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn subtract_outer_product<const WIDTH: usize>(
        self,
        vector: &[T],
        sums: [T; WIDTH],
        elements: &mut [T],
        row_stride: usize,
    ) {
        let sums = zip_chunks(sums, sums, |sum, _| sum * self.tau);
        for (row, &component) in vector.iter().enumerate() {
            let row = elements.get_mut(row * row_stride..);
            if let Some(chunk) = row.and_then(<[T]>::first_chunk_mut) {
                *chunk = zip_chunks(*chunk, sums, |element, sum| element - component * sum);
            }
        }
    }

    /// [`Self::reflect_rows`] for a long `vector` and the row-major matrix `elements`.
    #[inline(never)]
    fn reflect_long_rows(self, vector: &[T], elements: &mut [T], start: usize) {
        let row_len = vector.len().max(1);
        let vector = vector.get(self.first..).unwrap_or(&[]);
        let elements = elements
            .get_mut(start * row_len + self.first..)
            .unwrap_or(&mut []);
        let mut buffer = [T::zero(); BLOCK_LEN];
        for block in elements.chunks_mut(row_len.saturating_mul(BLOCK_LEN).max(1)) {
            let sums = &mut buffer[..BLOCK_LEN.min(block.len().div_ceil(row_len))];
            compute_dot_products(vector, block, [row_len, 1], sums);
            for (row, &sum) in block.chunks_mut(row_len).zip(&*sums) {
                let factor = sum * self.tau;
                for (element, &component) in row.iter_mut().zip(vector) {
                    *element -= factor * component;
                }
            }
        }
    }
}

/// Returns the sum of the squares of `get_element(index)` for `index >= start`. May overwrite `row` of
/// `buffer`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sum_squares<T: FloatField, Len: Extent>(
    buffer: &mut MatrixMut<'_, T, impl Extent, Len>,
    row: usize,
    start: usize,
    get_element: impl Fn(usize) -> T,
) -> T {
    let indices = start..buffer.column_count();
    if_long!(Len, indices.len(), {
        for index in indices {
            buffer.set(row, index, get_element(index));
        }
        let terms = buffer.row(row).get(start..).unwrap_or(&[]);
        return compute_dot_product(terms, terms, 1);
    });
    let mut sum = T::zero();
    for index in indices {
        sum += get_element(index) * get_element(index);
    }
    sum
}

/// The Givens rotation that maps `(x, y)` to `(cos × x + sin × y, cos × y - sin × x)`.
#[derive(Clone, Copy)]
pub(super) struct Rotation<T> {
    pub cos: T,
    pub sin: T,
}

impl<T: FloatField> Rotation<T> {
    /// Returns the rotation that maps `(x, y)` to `(norm, 0)`, and `norm`. `x² + y²` must not overflow.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn generate(x: T, y: T) -> (Self, T) {
        let sum_of_squares = x * x + y * y;
        if sum_of_squares < T::min_sum_of_squares() {
            return Self::generate_rescaled(x, y);
        }
        let norm = sum_of_squares.sqrt();
        (
            Self {
                cos: x / norm,
                sin: y / norm,
            },
            norm,
        )
    }

    #[cold]
    fn generate_rescaled(x: T, y: T) -> (Self, T) {
        let scale = fast_max(x.abs(), y.abs());
        if scale == T::zero() {
            return (
                Self {
                    cos: T::one(),
                    sin: scale,
                },
                scale,
            );
        }
        let (x, y) = (x / scale, y / scale);
        let norm = (x * x + y * y).sqrt();
        (
            Self {
                cos: x / norm,
                sin: y / norm,
            },
            norm * scale,
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply(self, x: T, y: T) -> (T, T) {
        (self.cos * x + self.sin * y, self.cos * y - self.sin * x)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rotate_rows(
        self,
        matrix: &mut MatrixMut<'_, T, impl Extent, impl Extent>,
        [x, y]: [usize; 2],
    ) {
        // This bounds check lets the optimizer remove the per-chunk checks.
        if x < matrix.row_count() && y < matrix.row_count() {
            for_each_chunk!(0, matrix.column_count(), |column, WIDTH| {
                let (xs, ys) = (
                    matrix.get_chunk::<WIDTH>(x, column),
                    matrix.get_chunk(y, column),
                );
                matrix.set_chunk(x, column, zip_chunks(xs, ys, |x, y| self.apply(x, y).0));
                matrix.set_chunk(y, column, zip_chunks(xs, ys, |x, y| self.apply(x, y).1));
            });
        }
    }
}

/// The iteration limit per eigenvalue or singular value. Convergence typically takes 2 iterations.
pub(super) const MAX_ITERATIONS_PER_VALUE: usize = 40;

/// Returns `b` minus the Wilkinson shift, which is the eigenvalue of `[[a, off_diagonal], [off_diagonal, b]]`
/// that is nearer to `b`. `half_gap` is `(a - b) / 2`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compute_wilkinson_offset<T: FloatField>(half_gap: T, off_diagonal: T) -> T {
    let square = off_diagonal * off_diagonal;
    square / (half_gap + (half_gap * half_gap + square).sqrt().copysign(half_gap))
}

/// Returns the index of `value`, which is `values[index]`, after a stable ascending sort. It counts the
/// preceding values without branches.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn find_sorted_index<T: FloatField>(values: &[T], index: usize, value: T) -> usize {
    let mut sorted_index = 0;
    for (other_index, &other_value) in values.iter().enumerate() {
        sorted_index +=
            usize::from((other_value < value) | (other_value == value) & (other_index < index));
    }
    sorted_index
}
