//! The determinant, as the product of the pivots of an LU decomposition.

use num_traits::{Float, One, Zero};

use super::adjugate::{should_use_cofactors, try_cofactor_determinant};
use super::float::FloatField;
use super::lu::{eliminate_element, select_and_swap_pivot};
use super::matrix::{Extent, MatrixMut};
use super::pivot::Failure;
use crate::element::Field;
use crate::element::type_equality::match_type;
use crate::engine::scaled::{ScaledFloat, radix};

/// Returns the determinant of `matrix`, and may overwrite `matrix`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn determinant<T: Field, N: Extent>(mut matrix: MatrixMut<'_, T, N, N>) -> T {
    if const { should_use_cofactors::<T>(&[N::STATIC; 2]) }
        && let Some(determinant) = try_cofactor_determinant(matrix.elements())
    {
        return determinant;
    }
    match_type!(
        T,
        [f32, f64] as F,
        |same| same.to_generic(compute_float_determinant(matrix.cast_to_builtin(same))),
        compute_generic_determinant(matrix)
    )
}

/// Eliminates `matrix` so that its diagonal holds the pivots, and returns the sign of the permutation. If a
/// pivot is zero, it stops and returns the determinant in `Err`.
///
/// If `DEFER_ZERO_COLUMN` is true, one zero column is swapped into the last position, where its pivot is
/// never a divisor. This preserves the derivative of a dual number whose magnitude is zero.
#[cfg_attr(not(debug_assertions), inline(always))]
fn triangularize<T: Field, N: Extent, const DEFER_ZERO_COLUMN: bool>(
    matrix: &mut MatrixMut<'_, T, N, N>,
) -> Result<T, T> {
    let (mut sign, order) = (T::one(), matrix.row_count());
    for step in 0..order - usize::from(DEFER_ZERO_COLUMN && order > 0) {
        if DEFER_ZERO_COLUMN
            && (step..order).all(|row| matrix.get(row, step).pivot_size().is_zero())
        {
            for row in 0..order {
                let last_element = matrix.get(row, order - 1);
                matrix.set(row, order - 1, matrix.get(row, step));
                matrix.set(row, step, last_element);
            }
            sign = -sign;
        }
        if select_and_swap_pivot(matrix, step) != step {
            sign = -sign;
        }
        if matrix.get(step, step).pivot_size().is_zero() {
            // Zero times NaN or an infinity is NaN.
            return Err(matrix
                .elements()
                .iter()
                .fold(T::zero(), |sum, &element| sum + element * T::zero()));
        }
        for row in step + 1..matrix.row_count() {
            eliminate_element(matrix, row, step);
        }
    }
    Ok(sign)
}

#[inline]
fn compute_float_determinant<T: FloatField, N: Extent>(mut matrix: MatrixMut<'_, T, N, N>) -> T {
    let scale = has_extreme_row(&matrix).then(|| equilibrate_rows(matrix.reborrow()));
    let sign = match triangularize::<_, _, false>(&mut matrix) {
        Ok(sign) => sign,
        Err(zero) => return zero,
    };
    let (mut product, mut stays_normal) = (T::one(), true);
    for step in 0..matrix.row_count() {
        product *= matrix.get(step, step);
        stays_normal &= product.abs() >= T::min_positive_value();
    }
    if scale.is_none() && stays_normal && product.is_finite() {
        return sign * product;
    }
    sign * multiply_diagonal(
        matrix.reborrow(),
        scale.unwrap_or(ScaledFloat::new(T::one())),
    )
    .to_float()
}

/// Returns the determinant for an element type with no accessible exponent. The next factor is a large pivot
/// if `product` is below 1 and a small pivot otherwise, so `product` overflows or underflows only if the
/// result does.
#[inline]
fn compute_generic_determinant<T: Field, N: Extent>(mut matrix: MatrixMut<'_, T, N, N>) -> T {
    let mut product = match triangularize::<_, _, true>(&mut matrix) {
        Ok(sign) => sign,
        Err(zero) => return zero,
    };
    let is_small = |value: T| value.pivot_size() < One::one();
    let pivots = (0..matrix.row_count()).map(|step| matrix.get(step, step));
    let mut small = pivots.clone().filter(|&pivot| is_small(pivot));
    let mut large = pivots.filter(|&pivot| !is_small(pivot));
    loop {
        let next = if is_small(product) {
            large.next().or_else(|| small.next())
        } else {
            small.next().or_else(|| large.next())
        };
        match next {
            Some(pivot) => product = product * pivot,
            None => return product,
        }
    }
}

/// Returns the sign of the determinant and the logarithm of its magnitude. Overwrites `matrix`.
#[inline]
pub(crate) fn log_determinant<T: FloatField, N: Extent>(
    mut matrix: MatrixMut<'_, T, N, N>,
) -> Result<(T, T), Failure> {
    matrix.check_finite()?;
    let scale = has_extreme_row(&matrix).then(|| equilibrate_rows(matrix.reborrow()));
    let sign = triangularize::<_, _, false>(&mut matrix);
    matrix.check_finite()?;
    let Ok(sign) = sign else {
        return Ok((T::zero(), T::neg_infinity()));
    };
    let (fraction, exponent) =
        multiply_diagonal(matrix, scale.unwrap_or(ScaledFloat::new(T::one()))).into_parts();
    let exponent = T::from(exponent).unwrap_or(T::nan());
    Ok((
        sign * fraction.signum(),
        fraction.abs().ln() + exponent * radix::<T>().ln(),
    ))
}

/// Returns true if the ratio of two rows of `matrix` might overflow or underflow.
#[cfg_attr(not(debug_assertions), inline(always))]
fn has_extreme_row<T: Float, N: Extent>(matrix: &MatrixMut<'_, T, N, N>) -> bool {
    let limit = radix::<T>() * radix() * radix();
    (0..matrix.row_count()).any(|row| {
        let magnitude = matrix
            .row(row)
            .iter()
            .fold(T::zero(), |sum, element| sum + element.abs());
        magnitude > limit || magnitude * limit < T::one()
    })
}

/// Scales each row so that its largest magnitude is as near 1 as its smallest magnitude allows. Returns the
/// factor by which the determinant has been divided.
#[cold]
fn equilibrate_rows<T: Float, N: Extent>(mut matrix: MatrixMut<'_, T, N, N>) -> ScaledFloat<T> {
    let (radix, mut divisor) = (radix::<T>(), ScaledFloat::new(T::one()));
    for row in 0..matrix.row_count() {
        loop {
            let magnitudes = matrix.row(row).iter().map(|element| element.abs());
            let magnitudes =
                magnitudes.filter(|magnitude| *magnitude > T::zero() && magnitude.is_finite());
            let (smallest, largest) = magnitudes
                .fold((T::infinity(), T::zero()), |(low, high), magnitude| {
                    (low.min(magnitude), high.max(magnitude))
                });
            let row_divisor = if largest > radix && largest * smallest > radix {
                radix
            } else if largest > T::zero() && largest * radix < T::one() {
                radix.recip()
            } else {
                break;
            };
            for column in 0..matrix.column_count() {
                matrix.set(row, column, matrix.get(row, column) / row_divisor);
            }
            divisor = divisor.multiply(ScaledFloat::new(row_divisor));
        }
    }
    divisor
}

#[cold]
fn multiply_diagonal<T: Float, N: Extent>(
    matrix: MatrixMut<'_, T, N, N>,
    scale: ScaledFloat<T>,
) -> ScaledFloat<T> {
    let pivots = (0..matrix.row_count()).map(|step| ScaledFloat::new(matrix.get(step, step)));
    pivots.fold(scale, ScaledFloat::multiply)
}
