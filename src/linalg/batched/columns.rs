//! The cofactors of one 4×4 matrix, with one column per SIMD lane. Auto-vectorization does not produce this
//! form.

use super::group::{SimdFloat, gather, make_baseline_zero, scatter};
use crate::linalg::cofactors::{Cofactors, compute_min_squared_determinant, cross, dot};
use crate::simd::{Addition, Baseline, FloatVector, Floats, Vector};

/// `OTHER_COLUMNS[i][column]` is the `i`th of the three column indices other than `column`.
const OTHER_COLUMNS: [[usize; 4]; 3] = [[1, 0, 0, 0], [2, 2, 1, 1], [3, 3, 3, 2]];

#[cfg_attr(not(debug_assertions), inline(always))]
pub(in crate::linalg) fn compute_cofactors_4x4<F: SimdFloat>(matrix: &[F; 16]) -> Cofactors<F> {
    let (zero, lanes) = (make_baseline_zero::<F>(), F::Vector::<Baseline>::LANES);
    let (mut adjugate, mut determinants, mut squares) = (*matrix, zero, zero);
    for first_column in (0..4 / lanes).map(|chunk_index| chunk_index * lanes) {
        let mut other_columns = [[zero; 3]; 4];
        for (other_columns, row) in other_columns.iter_mut().zip(matrix.as_chunks::<4>().0) {
            for (other, [a, b, c, d]) in other_columns.iter_mut().zip(OTHER_COLUMNS) {
                *other = load_vector(zero, &[row[a], row[b], row[c], row[d]][first_column..]);
            }
            let row_chunk = load_vector(zero, &row[first_column..]);
            squares = row_chunk.mul_add(row_chunk, squares);
        }
        let [x, y, z, w] = other_columns;
        let (xy, zw) = (cross(x, y), cross(z, w));
        let signs = load_vector(
            zero,
            &[F::one(), -F::one(), F::one(), -F::one()][first_column..],
        );
        let rows = [
            dot(y, zw) * signs,
            dot(x, zw) * -signs,
            dot(w, xy) * signs,
            dot(z, xy) * -signs,
        ];
        determinants = rows[0].mul_add(load_vector(zero, &matrix[first_column..]), determinants);
        scatter(&rows, &mut adjugate[4 * first_column..], 4);
    }
    Cofactors {
        adjugate,
        determinant: determinants.0.reduce::<Addition>(),
        min_squared_determinant: compute_min_squared_determinant(
            4,
            squares.0.reduce::<Addition>(),
            F::from_f64,
        ),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn load_vector<V: FloatVector>(prototype: Floats<V>, elements: &[V::Element]) -> Floats<V> {
    let mut vector = [prototype];
    gather(&mut vector, elements, 1);
    vector[0]
}
