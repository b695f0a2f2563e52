//! The matrix exponential, by scaling and squaring.
//!
//! The matrix is halved until a Padé approximant is accurate to rounding error, and the approximant is
//! squared once per halving. The degrees and limits are from Higham (2005), and the norm estimate is from
//! Al-Mohy and Higham (2009).
//!
//! In a stiff matrix, halving leaves the slow components below the rounding error of the identity. So the
//! squaring phase tracks the diagonal separately. For a triangular matrix it recomputes the diagonal from
//! scalar exponentials, as Al-Mohy and Higham do. For any other it tracks the diagonal minus 1.

use core::mem::swap;

use super::float::{FloatField, fast_max};
use super::lu::solve;
use super::matrix::{Extent, MatrixMut, Scratch, VectorMut, for_each_chunk, zip_chunks};
use super::pivot::Failure;

type SquareMatrix<'a, T, N> = MatrixMut<'a, T, N, N>;

/// Writes the exponential of `matrix` to `result`, and overwrites `matrix`. Takes four matrices and two
/// vectors from `scratch`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn exponential<'a, T: FloatField, N: Extent>(
    matrix: SquareMatrix<'a, T, N>,
    mut scratch: Scratch<'a, T>,
    result: SquareMatrix<'_, T, N>,
) -> Result<(), Failure> {
    let (order, _) = matrix.extents();
    matrix.check_finite()?;
    let mut diagonal = scratch.take_vector(order);
    let growth_rate = estimate_growth_rate(
        &matrix,
        diagonal.reborrow(),
        scratch.take_vector(order).reborrow(),
    );
    let work_matrices = [
        scratch.take_matrix(order, order),
        scratch.take_matrix(order, order),
        scratch.take_matrix(order, order),
        scratch.take_matrix(order, order),
    ];
    scale_and_square(matrix, growth_rate, work_matrices, diagonal, result)
}

#[inline]
fn scale_and_square<'a, T: FloatField, N: Extent>(
    mut matrix: SquareMatrix<'a, T, N>,
    mut growth_rate: T,
    [mut square, mut power, mut odd, mut temporary]: [SquareMatrix<'a, T, N>; 4],
    mut diagonal: VectorMut<'_, T, N>,
    mut result: SquareMatrix<'_, T, N>,
) -> Result<(), Failure> {
    let (degree, limit) = if size_of::<T>() == 4 {
        (7u8, 3.9)
    } else {
        (13, 5.3)
    };
    if !growth_rate.is_finite() {
        return Err(Failure::NotFinite);
    }
    let [is_lower, is_upper] = find_triangular_structure(&matrix);
    let is_triangular = is_lower || is_upper;
    // Pivoting would fill the zero triangle of a lower triangular matrix with rounding errors.
    if is_lower {
        temporary.fill_with(|row, column| matrix.get(column, row));
        swap(&mut matrix, &mut temporary);
    }
    diagonal.fill_with(|_, index| matrix.get(index, index));
    let (half, mut squaring_count, mut step_size) = (T::constant(0.5), 0u32, T::one());
    while growth_rate > T::constant(limit) {
        matrix.multiply_scalar(half);
        (growth_rate, squaring_count, step_size) =
            (growth_rate * half, squaring_count + 1, step_size * half);
    }

    // The numerator is `even + matrix × odd`, and the denominator is their difference. Solving for
    // `2 × matrix × odd` yields the approximant minus the identity.
    let even = &mut result;
    multiply_matrices(&matrix, &matrix, &mut square);
    power.set_identity();
    even.set_identity();
    odd.set_identity();
    odd.multiply_scalar(half);
    let mut coefficient = half;
    for exponent in 2..degree + 1 {
        let to_float = |number: u8| T::from(number).unwrap_or(T::nan());
        coefficient = coefficient * to_float(degree + 1 - exponent)
            / (to_float(2 * degree + 1 - exponent) * to_float(exponent));
        if exponent % 2 == 0 {
            multiply_matrices(&power, &square, &mut temporary);
            swap(&mut power, &mut temporary);
        }
        let sums = if exponent % 2 == 0 {
            even.elements_mut()
        } else {
            odd.elements_mut()
        };
        for (sum, &term) in sums.iter_mut().zip(power.elements()) {
            *sum += coefficient * term;
        }
    }
    multiply_matrices(&matrix, &odd, &mut temporary);
    square.fill_with(|row, column| even.get(row, column) - temporary.get(row, column));
    power.fill_with(|row, column| temporary.get(row, column) + temporary.get(row, column));
    solve(square, power.reborrow())?;

    // Below, `diagonal` holds the input's diagonal if `is_triangular`, and otherwise the diagonal of `power`
    // minus 1.
    for index in 0..power.row_count() {
        if !is_triangular {
            diagonal.set_element(index, power.get(index, index));
        }
        power.set(index, index, power.get(index, index) + T::one());
    }
    for remaining in (0..=squaring_count).rev() {
        if is_triangular {
            for index in 0..power.row_count() {
                power.set(
                    index,
                    index,
                    (diagonal.get_element(index) * step_size).exp(),
                );
            }
            step_size += step_size;
        }
        if remaining > 0 {
            multiply_matrices(&power, &power, &mut temporary);
            if !is_triangular {
                correct_diagonal(&power, &mut diagonal, &mut temporary);
            }
            swap(&mut power, &mut temporary);
        }
    }
    result.fill_with(|row, column| {
        if is_lower {
            power.get(column, row)
        } else {
            power.get(row, column)
        }
    });
    result.check_finite()
}

/// Returns whether `matrix` is lower triangular, and whether it is upper triangular.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find_triangular_structure<T: FloatField, N: Extent>(
    matrix: &SquareMatrix<'_, T, N>,
) -> [bool; 2] {
    let (mut is_lower, mut is_upper) = (true, true);
    for row in 0..matrix.row_count() {
        for column in 0..row {
            is_lower &= matrix.get(column, row) == T::zero();
            is_upper &= matrix.get(row, column) == T::zero();
        }
    }
    [is_lower, is_upper]
}

/// Updates `offsets` from the diagonal of `matrix` minus 1 to that of its `square` minus 1. Where an
/// offset is small it is the more accurate of the two, and sets the diagonal element of `square`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn correct_diagonal<T: FloatField, N: Extent>(
    matrix: &SquareMatrix<'_, T, N>,
    offsets: &mut VectorMut<'_, T, N>,
    square: &mut SquareMatrix<'_, T, N>,
) {
    for index in 0..matrix.row_count() {
        let mut offset = square.get(index, index) - T::one();
        if offset.abs() < T::constant(0.5) {
            offset = offsets.get_element(index) * (offsets.get_element(index) + T::constant(2.0));
            for other in 0..matrix.row_count() {
                if other != index {
                    offset += matrix.get(index, other) * matrix.get(other, index);
                }
            }
            square.set(index, index, offset + T::one());
        }
        offsets.set_element(index, offset);
    }
}

/// Returns a bound on the growth rate of the powers of `matrix`. The bound is far below the norm for a matrix
/// such as `[[1, 1e8], [0, -1]]`, where scaling by the norm would round the diagonal of the exponential to 1.
#[inline]
fn estimate_growth_rate<'a, T: FloatField, N: Extent>(
    matrix: &SquareMatrix<'_, T, N>,
    mut sums: VectorMut<'a, T, N>,
    mut next: VectorMut<'a, T, N>,
) -> T {
    // `sums` holds the column sums of a power of `|matrix|`, divided by the largest sum.
    sums.elements_mut().fill(T::one());
    let (mut logarithm, mut bound) = (T::zero(), T::neg_infinity());
    for (power, updates_bound) in [
        (1.0, false),
        (2.0, false),
        (3.0, false),
        (4.0, true),
        (5.0, false),
        (6.0, true),
    ] {
        let term = |row, column| sums.get_element(row) * matrix.get(row, column).abs();
        next.fill_with(|_, column| {
            (0..matrix.row_count()).fold(T::zero(), |sum, row| sum + term(row, column))
        });
        let largest = next
            .elements()
            .iter()
            .fold(T::min_positive_value(), |largest, &sum| {
                fast_max(largest, sum)
            });
        sums.fill_with(|_, column| next.get_element(column) / largest);
        logarithm += largest.ln();
        if updates_bound {
            bound = fast_max(bound, logarithm / T::constant(power));
        }
    }
    bound.exp()
}

#[inline]
fn multiply_matrices<T: FloatField, N: Extent>(
    left: &SquareMatrix<'_, T, N>,
    right: &SquareMatrix<'_, T, N>,
    product: &mut SquareMatrix<'_, T, N>,
) {
    for row in 0..left.row_count() {
        for_each_chunk!(0, right.column_count(), |column, WIDTH| {
            let mut sums = [T::zero(); WIDTH];
            for inner in 0..left.column_count() {
                let factor = left.get(row, inner);
                sums = zip_chunks(sums, right.get_chunk(inner, column), |sum, term| {
                    sum + factor * term
                });
            }
            product.set_chunk(row, column, sums);
        });
    }
}
