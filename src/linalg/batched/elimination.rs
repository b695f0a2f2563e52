//! Gaussian elimination and the Cholesky decomposition. A lane with a [small pivot](super::super::pivot) is
//! marked invalid.

use num_traits::Float;

use super::group::{
    LaneKernel, SimdMatrix, ValidMask, for_each_pair, gather, make_identity, scatter, swap_if_less,
};
use crate::linalg::cofactors::Cofactors;
use crate::linalg::matrix::Scratch;
use crate::linalg::pivot::get_small_pivot_ratio;
use crate::linalg::symmetry::Tolerance;
use crate::simd::{FloatVector, Floats};

/// An LU factorization with partial pivoting.
struct LuFactors<V, const N: usize> {
    /// The upper factor, and below it the negated multipliers, to which later row swaps are not applied.
    elements: SimdMatrix<V, N>,
    /// Element `[step][row]` holds the two magnitudes whose comparison decided whether to swap those rows.
    pivot_comparisons: [[(Floats<V>, Floats<V>); N]; N],
    reciprocals: [Floats<V>; N],
    valid_mask: ValidMask<V>,
}

impl<V: FloatVector, const N: usize> LuFactors<V, N> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn new(mut matrix: SimdMatrix<V, N>) -> Self {
        let zero = matrix[0][0].constant(0.0);
        let (mut pivot_comparisons, mut reciprocals) = ([[(zero, zero); N]; N], [zero; N]);
        let mut valid_mask = ValidMask::all_valid(zero);
        for step in 0..N {
            for row in step + 1..N {
                let magnitudes = (matrix[step][step].abs(), matrix[row][step].abs());
                pivot_comparisons[step][row] = magnitudes;
                for column in step..N {
                    (matrix[step][column], matrix[row][column]) =
                        swap_if_less(magnitudes, matrix[step][column], matrix[row][column]);
                }
            }
            let (pivot, mut upper_sum) = (matrix[step][step], zero);
            for row in 0..step {
                upper_sum = upper_sum + matrix[row][step].abs();
            }
            // NaN or an infinity anywhere in the matrix propagates to a pivot.
            valid_mask = valid_mask
                .retain_normal(pivot)
                .select_lt(upper_sum, pivot.abs() * splat_small_pivot_ratio(zero));
            reciprocals[step] = pivot.recip();
            for row in step + 1..N {
                let factor = -matrix[row][step] * reciprocals[step];
                matrix[row][step] = factor;
                for column in step + 1..N {
                    matrix[row][column] = factor.mul_add(matrix[step][column], matrix[row][column]);
                }
            }
        }
        Self {
            elements: matrix,
            pivot_comparisons,
            reciprocals,
            valid_mask,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn solve(&self, mut x: [Floats<V>; N]) -> [Floats<V>; N] {
        for step in 0..N {
            for row in step + 1..N {
                (x[step], x[row]) =
                    swap_if_less(self.pivot_comparisons[step][row], x[step], x[row]);
            }
            for row in step + 1..N {
                x[row] = self.elements[row][step].mul_add(x[step], x[row]);
            }
        }
        for row in (0..N).rev() {
            for inner in row + 1..N {
                x[row] = (-self.elements[row][inner]).mul_add(x[inner], x[row]);
            }
            x[row] = x[row] * self.reciprocals[row];
        }
        x
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn splat_small_pivot_ratio<V: FloatVector>(prototype: Floats<V>) -> Floats<V> {
    prototype.constant(get_small_pivot_ratio::<V::Element>().into())
}

/// Keeps the lanes of `valid_mask` where the solution is finite. Back substitution propagates any NaN or
/// infinity to `first_unknown`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn retain_finite_solutions<V: FloatVector>(
    valid_mask: ValidMask<V>,
    first_unknown: Floats<V>,
) -> ValidMask<V> {
    valid_mask.select_lt(first_unknown.abs(), first_unknown.splat(Float::infinity()))
}

/// Overwrites each right-hand side with its solution. An invalid lane keeps its right-hand side, unless the
/// solution overflows.
#[derive(Clone, Copy)]
pub(crate) struct Solve;

impl LaneKernel<1> for Solve {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        matrix: SimdMatrix<V, N>,
        [Scratch(rhs)]: [Scratch<'_, V::Element>; 1],
    ) -> ValidMask<V> {
        let factors = LuFactors::new(matrix);
        let (column_count, mut valid_mask) = (rhs.len() / (V::LANES * N), factors.valid_mask);
        // With one column, the strides are constants.
        if column_count == 1 {
            return solve_column(&factors, valid_mask, rhs, 1);
        }
        for column in 0..column_count {
            valid_mask = solve_column(&factors, valid_mask, &mut rhs[column..], column_count);
        }
        valid_mask
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn solve_column<V: FloatVector, const N: usize>(
    factors: &LuFactors<V, N>,
    valid_mask: ValidMask<V>,
    rhs: &mut [V::Element],
    column_count: usize,
) -> ValidMask<V> {
    let mut rhs_column = factors.reciprocals;
    for row in 0..N {
        gather(
            &mut rhs_column[row..=row],
            &rhs[row * column_count..],
            N * column_count,
        );
    }
    let x = factors.solve(rhs_column);
    for row in 0..N {
        scatter(
            &[factors.valid_mask.select(x[row], rhs_column[row])],
            &mut rhs[row * column_count..],
            N * column_count,
        );
    }
    retain_finite_solutions(valid_mask, x[0])
}

#[derive(Clone, Copy)]
pub(crate) struct Inverse;

impl LaneKernel<1> for Inverse {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        matrix: SimdMatrix<V, N>,
        [Scratch(inverse)]: [Scratch<'_, V::Element>; 1],
    ) -> ValidMask<V> {
        let (mut result, mut valid_mask) = invert_by_cofactors(&matrix);
        if !valid_mask.is_all_valid() {
            let factors = LuFactors::new(matrix);
            let mut elimination_mask = factors.valid_mask;
            for (column, &unit) in make_identity::<V, N>(matrix[0][0]).iter().enumerate() {
                let x = factors.solve(unit);
                elimination_mask = retain_finite_solutions(elimination_mask, x[0]);
                // Valid cofactor results are kept, so that no result depends on the other lanes.
                for row in 0..N {
                    result[row][column] = valid_mask.select(result[row][column], x[row]);
                }
            }
            valid_mask = valid_mask.or(elimination_mask);
        }
        scatter(result.as_flattened(), inverse, N * N);
        valid_mask
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn invert_by_cofactors<V: FloatVector, const N: usize>(
    matrix: &SimdMatrix<V, N>,
) -> (SimdMatrix<V, N>, ValidMask<V>) {
    let prototype = matrix[0][0];
    let Cofactors {
        adjugate,
        determinant,
        min_squared_determinant,
    } = Cofactors::new(
        matrix.as_flattened(),
        #[inline(always)]
        |value| prototype.constant(value),
    );
    let (mut inverse, scale, square) = (*matrix, determinant.recip(), determinant * determinant);
    for (element, &cofactor) in inverse.as_flattened_mut().iter_mut().zip(&adjugate) {
        *element = cofactor * scale;
    }
    (
        inverse,
        ValidMask::all_valid(prototype)
            .select_lt(min_squared_determinant, square)
            .retain_normal(square),
    )
}

#[derive(Clone, Copy)]
pub(crate) struct Determinant;

impl LaneKernel<1> for Determinant {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        matrix: SimdMatrix<V, N>,
        [Scratch(results)]: [Scratch<'_, V::Element>; 1],
    ) -> ValidMask<V> {
        let factors = LuFactors::new(matrix);
        let (mut product, mut valid_mask) = (matrix[0][0].constant(1.0), factors.valid_mask);
        for step in 0..N {
            product = product * factors.elements[step][step];
            valid_mask = valid_mask.retain_normal(product);
        }
        for_each_pair!(N, |step, row| {
            (product, _) = swap_if_less(factors.pivot_comparisons[step][row], product, -product);
        });
        scatter(&[product], results, 1);
        valid_mask
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Cholesky;

impl LaneKernel<1> for Cholesky {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        matrix: SimdMatrix<V, N>,
        [Scratch(result)]: [Scratch<'_, V::Element>; 1],
    ) -> ValidMask<V> {
        let zero = matrix[0][0].constant(0.0);
        let mut factor = [[zero; N]; N];
        let mut valid_mask =
            ValidMask::from_finite_lanes(&matrix).retain_symmetric(&matrix, Tolerance::CHOLESKY);
        for column in 0..N {
            for row in column..N {
                let mut residual = matrix[row][column];
                for inner in 0..column {
                    residual = (-factor[row][inner]).mul_add(factor[column][inner], residual);
                }
                factor[row][column] = if row == column {
                    valid_mask = valid_mask.select_lt(
                        matrix[row][row].abs(),
                        residual * splat_small_pivot_ratio(zero),
                    );
                    residual.sqrt()
                } else {
                    residual / factor[column][column]
                };
            }
        }
        scatter(factor.as_flattened(), result, N * N);
        valid_mask
    }
}
