//! Eigenvalues and singular values by Jacobi's method, which eliminates one off-diagonal pair per rotation.
//! Further sweeps leave a converged lane unchanged, so no result depends on the other lanes.

use num_traits::Float;

use super::group::{
    LaneKernel, SimdMatrix, ValidMask, for_each_pair, make_identity, scatter, swap_if_less,
    transpose,
};
use crate::linalg::matrix::Scratch;
use crate::linalg::symmetry::Tolerance;
use crate::simd::{FloatVector, Floats};

/// The sweep limit. Convergence typically takes 4 or 5 sweeps.
const MAX_SWEEPS: usize = 12;

/// The Givens rotation that maps `(x, y)` to `(cos × x + sin × y, cos × y - sin × x)`.
#[derive(Clone, Copy)]
struct Rotation<V> {
    cos: Floats<V>,
    sin: Floats<V>,
}

impl<V: FloatVector> Rotation<V> {
    /// Returns the rotation of smallest angle that diagonalizes `[[a, off_diagonal], [off_diagonal, b]]`, and
    /// the two new diagonal elements.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn diagonalize_2x2(
        a: Floats<V>,
        off_diagonal: Floats<V>,
        b: Floats<V>,
    ) -> (Self, Floats<V>, Floats<V>) {
        let (gap, doubled) = (a - b, flush_negligible(off_diagonal + off_diagonal));
        let norm = gap.mul_add(gap, doubled * doubled).sqrt();
        let tan = doubled.mul_sign(gap) / (gap.abs() + norm).clamp_min(splat_epsilon(a));
        let cos = tan.mul_add(tan, a.constant(1.0)).sqrt().recip();
        (
            Self {
                cos,
                sin: tan * cos,
            },
            tan.mul_add(off_diagonal, a),
            (-tan).mul_add(off_diagonal, b),
        )
    }

    /// Returns the rotation of smallest angle that maps `(x, y)` onto the first axis.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn generate(x: Floats<V>, y: Floats<V>) -> Self {
        let (x, y) = (
            splat_epsilon(x).select_lt(y.abs(), x, x.constant(1.0)),
            flush_negligible(y),
        );
        let scale = x.mul_add(x, y * y).sqrt().recip().mul_sign(x);
        Self {
            cos: x * scale,
            sin: y * scale,
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn apply(self, x: Floats<V>, y: Floats<V>) -> (Floats<V>, Floats<V>) {
        (
            self.cos.mul_add(x, self.sin * y),
            self.cos.mul_add(y, -self.sin * x),
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn compose(self, first: Self) -> Self {
        let (sin, cos) = self.apply(first.sin, first.cos);
        Self { cos, sin }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rotate_rows<const N: usize>(self, matrix: &mut SimdMatrix<V, N>, x: usize, y: usize) {
        for column in 0..N {
            (matrix[x][column], matrix[y][column]) =
                self.apply(matrix[x][column], matrix[y][column]);
        }
    }
}

/// Returns epsilon in every lane, which is the rounding error of a matrix whose largest magnitude is near 1.
#[cfg_attr(not(debug_assertions), inline(always))]
fn splat_epsilon<V: FloatVector>(prototype: Floats<V>) -> Floats<V> {
    prototype.splat(Float::epsilon())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn flush_negligible<V: FloatVector>(value: Floats<V>) -> Floats<V> {
    splat_epsilon(value).select_lt(value.abs(), value, value.constant(0.0))
}

/// Divides `matrix` by a power of two so that its largest magnitude is near 1, and returns the divisor.
/// Invalid lanes are zeroed, so that they do not delay convergence.
#[cfg_attr(not(debug_assertions), inline(always))]
fn normalize<V: FloatVector, const N: usize>(
    matrix: &mut SimdMatrix<V, N>,
    valid_mask: &mut ValidMask<V>,
) -> Floats<V> {
    let zero = matrix[0][0].constant(0.0);
    let mut largest = zero;
    for element in matrix.as_flattened() {
        largest = largest.clamp_min(element.abs());
    }
    let scale = largest.binade();
    // An eigenvalue or singular value may be several times the largest element.
    *valid_mask = valid_mask
        .retain_normal(scale)
        .retain_normal(scale * zero.constant(4.0));
    let factor = scale.recip();
    for element in matrix.as_flattened_mut() {
        *element = valid_mask.select(*element * factor, zero);
    }
    scale
}

/// Returns the largest magnitude among the off-diagonal elements of `matrix`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn find_max_off_diagonal<V: FloatVector, const N: usize>(matrix: &SimdMatrix<V, N>) -> Floats<V> {
    let mut largest = matrix[0][0].constant(0.0);
    for_each_pair!(N, |p, q| {
        largest = largest.clamp_min(matrix[p][q].abs().clamp_min(matrix[q][p].abs()));
    });
    largest
}

/// Sorts `keys` in ascending order, and applies the same permutation to the rows of each of `bases`.
#[cfg_attr(not(debug_assertions), inline(always))]
fn sort_by_keys<V: FloatVector, const N: usize>(
    keys: &mut [Floats<V>; N],
    bases: &mut [SimdMatrix<V, N>],
) {
    for_each_pair!(N, |p, q| {
        let comparison = (keys[q], keys[p]);
        (keys[p], keys[q]) = swap_if_less(comparison, keys[p], keys[q]);
        for basis in &mut *bases {
            for column in 0..N {
                (basis[p][column], basis[q][column]) =
                    swap_if_less(comparison, basis[p][column], basis[q][column]);
            }
        }
    });
}

/// The symmetric eigenvalue kernel. Its outputs are the eigenvalues and, optionally, the eigenvectors.
#[derive(Clone, Copy)]
pub(crate) struct Eigh;

impl<const OUTPUTS: usize> LaneKernel<OUTPUTS> for Eigh {
    const IS_FASTER_FOR_SINGLE_2X2: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        mut matrix: SimdMatrix<V, N>,
        mut outputs: [Scratch<'_, V::Element>; OUTPUTS],
    ) -> ValidMask<V> {
        let (zero, mut valid_mask) = (
            matrix[0][0].constant(0.0),
            ValidMask::from_finite_lanes(&matrix).retain_symmetric(&matrix, Tolerance::EIGH),
        );
        for_each_pair!(N, |p, q| { matrix[p][q] = matrix[q][p] });
        let scale = normalize(&mut matrix, &mut valid_mask);
        let mut basis = [make_identity::<V, N>(zero)];
        for _ in 0..MAX_SWEEPS {
            for_each_pair!(N, |p, q| {
                let rotation;
                (rotation, matrix[p][p], matrix[q][q]) =
                    Rotation::diagonalize_2x2(matrix[p][p], matrix[p][q], matrix[q][q]);
                (matrix[p][q], matrix[q][p]) = (zero, zero);
                for other in 0..N {
                    if other != p && other != q {
                        (matrix[p][other], matrix[q][other]) =
                            rotation.apply(matrix[p][other], matrix[q][other]);
                        (matrix[other][p], matrix[other][q]) = (matrix[p][other], matrix[q][other]);
                    }
                }
                rotation.rotate_rows(&mut basis[0], p, q);
            });
            if is_diagonal(&matrix) {
                break;
            }
        }
        let mut values = [zero; N];
        for index in 0..N {
            values[index] = matrix[index][index] * scale;
        }
        sort_by_keys(&mut values, &mut basis);
        if let [Scratch(output), rest @ ..] = &mut outputs[..] {
            scatter(&values, output, N);
            if let [Scratch(output)] = rest {
                scatter(transpose(basis[0]).as_flattened(), output, N * N);
            }
        }
        valid_mask.select_lt(find_max_off_diagonal(&matrix), splat_epsilon(zero))
    }
}

/// Returns true if the off-diagonal elements of `matrix` are negligible in every lane.
#[cfg_attr(not(debug_assertions), inline(always))]
fn is_diagonal<V: FloatVector, const N: usize>(matrix: &SimdMatrix<V, N>) -> bool {
    let largest = find_max_off_diagonal(matrix);
    splat_epsilon(largest).0.lt_bitmask((largest + largest).0) == 0
}

/// The SVD kernel. Its outputs are the singular values and, optionally, `u` and `vt`.
#[derive(Clone, Copy)]
pub(crate) struct Svd;

impl<const OUTPUTS: usize> LaneKernel<OUTPUTS> for Svd {
    const IS_FASTER_FOR_SINGLE_2X2: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run<V: FloatVector, const N: usize>(
        mut matrix: SimdMatrix<V, N>,
        mut outputs: [Scratch<'_, V::Element>; OUTPUTS],
    ) -> ValidMask<V> {
        let (zero, mut valid_mask) = (
            matrix[0][0].constant(0.0),
            ValidMask::from_finite_lanes(&matrix),
        );
        let scale = normalize(&mut matrix, &mut valid_mask);
        // The left and right singular vectors, stored as rows.
        let mut bases = [make_identity::<V, N>(zero); 2];
        for _ in 0..MAX_SWEEPS {
            for_each_pair!(N, |p, q| {
                // `first` symmetrizes the 2×2 block of `p` and `q`, and a two-sided rotation then
                // diagonalizes it.
                let (a, b, c, d) = (matrix[p][p], matrix[p][q], matrix[q][p], matrix[q][q]);
                let first = Rotation::generate(a + d, c - b);
                let ((a, _), (b, d)) = (first.apply(a, c), first.apply(b, d));
                let right;
                (right, matrix[p][p], matrix[q][q]) = Rotation::diagonalize_2x2(a, b, d);
                let left = right.compose(first);
                (matrix[p][q], matrix[q][p]) = (zero, zero);
                for other in 0..N {
                    if other != p && other != q {
                        (matrix[p][other], matrix[q][other]) =
                            left.apply(matrix[p][other], matrix[q][other]);
                        (matrix[other][p], matrix[other][q]) =
                            right.apply(matrix[other][p], matrix[other][q]);
                    }
                }
                left.rotate_rows(&mut bases[0], p, q);
                right.rotate_rows(&mut bases[1], p, q);
            });
            if is_diagonal(&matrix) {
                break;
            }
        }
        let mut negated_values = [zero; N];
        for index in 0..N {
            negated_values[index] = -matrix[index][index].abs();
            for element in &mut bases[0][index] {
                *element = element.mul_sign(matrix[index][index]);
            }
        }
        sort_by_keys(&mut negated_values, &mut bases);
        if let [Scratch(output), rest @ ..] = &mut outputs[..] {
            let mut values = negated_values;
            for value in &mut values {
                *value = -*value * scale;
            }
            scatter(&values, output, N);
            if let [Scratch(u), Scratch(vt)] = rest {
                scatter(transpose(bases[0]).as_flattened(), u, N * N);
                scatter(bases[1].as_flattened(), vt, N * N);
            }
        }
        valid_mask.select_lt(find_max_off_diagonal(&matrix), splat_epsilon(zero))
    }
}
