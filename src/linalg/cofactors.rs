//! The closed-form adjugate of a matrix of 2 to 4 rows, for scalar floats and SIMD vectors.

use core::ops::{Add, Mul, Neg, Sub};

/// The maximum ratio of the determinant of an orthogonal matrix with the same norm to the actual determinant.
/// Rounding errors are amplified by at most about this factor.
const MAX_ERROR_AMPLIFICATION: u32 = 32;

/// A scalar float or a SIMD vector of floats.
pub(super) trait Ring:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Neg<Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<Output = T> + Neg<Output = T>> Ring for T {}

pub(super) struct Cofactors<T> {
    /// The row-major adjugate. Only the first `matrix.len()` elements are used.
    pub adjugate: [T; 16],
    pub determinant: T,
    /// `adjugate` and `determinant` are accurate if the square of `determinant` exceeds this threshold.
    pub min_squared_determinant: T,
}

impl<T: Ring> Cofactors<T> {
    /// Computes the cofactors of the row-major `matrix`. Panics unless `matrix` has 2 to 4 rows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new(matrix: &[T], constant: impl Fn(f64) -> T) -> Self {
        let mut adjugate = [constant(0.0); 16];
        let (order, determinant): (u32, T) = match *matrix {
            [a, b, c, d] => {
                adjugate[..4].copy_from_slice(&[d, -b, -c, a]);
                (2, a * d - b * c)
            }
            [a, b, c, d, e, f, g, h, i] => {
                let [x, y, z] = [[a, d, g], [b, e, h], [c, f, i]];
                let rows = [cross(y, z), cross(z, x), cross(x, y)];
                adjugate[..9].copy_from_slice(rows.as_flattened());
                (3, dot(x, rows[0]))
            }
            [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] => {
                // Each column is a vector of three elements, and a last element.
                let ([x, y, z, w], [x4, y4, z4, w4]) =
                    ([[a, e, i], [b, f, j], [c, g, k], [d, h, l]], [m, n, o, p]);
                let (xy, zw) = (cross(x, y), cross(z, w));
                let (u, v) = (
                    combine_linearly(x, y4, y, -x4),
                    combine_linearly(z, w4, w, -z4),
                );
                let rows = [
                    build_adjugate_row(cross(y, v), zw, y4, -dot(y, zw)),
                    build_adjugate_row(cross(v, x), zw, -x4, dot(x, zw)),
                    build_adjugate_row(cross(w, u), xy, w4, -dot(w, xy)),
                    build_adjugate_row(cross(u, z), xy, -z4, dot(z, xy)),
                ];
                adjugate.copy_from_slice(rows.as_flattened());
                (4, dot(xy, v) + dot(zw, u))
            }
            _ => unreachable!("expected a square `matrix` with 2 to 4 rows"),
        };
        let mut sums = [constant(0.0); 4];
        for (index, &element) in matrix.iter().enumerate() {
            let square = element * element;
            sums[index % 4] = if index < 4 {
                square
            } else {
                sums[index % 4] + square
            };
        }
        let sum_of_squares = (sums[0] + sums[2]) + (sums[1] + sums[3]);
        Self {
            adjugate,
            determinant,
            min_squared_determinant: compute_min_squared_determinant(
                order,
                sum_of_squares,
                constant,
            ),
        }
    }
}

/// Computes [`Cofactors::min_squared_determinant`] from the sum of the squares of the matrix elements.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn compute_min_squared_determinant<T: Ring>(
    order: u32,
    sum_of_squares: T,
    constant: impl Fn(f64) -> T,
) -> T {
    let mut threshold = constant(
        f64::from(order.pow(order) * MAX_ERROR_AMPLIFICATION * MAX_ERROR_AMPLIFICATION).recip(),
    );
    for _ in 0..order {
        threshold = threshold * sum_of_squares;
    }
    threshold
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn cross<T: Copy + Sub<Output = T> + Mul<Output = T>>(
    [a, b, c]: [T; 3],
    [x, y, z]: [T; 3],
) -> [T; 3] {
    [b * z - c * y, c * x - a * z, a * y - b * x]
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn dot<T: Ring>([a, b, c]: [T; 3], [x, y, z]: [T; 3]) -> T {
    a * x + b * y + c * z
}

/// Returns `s` times the first vector plus `t` times the second.
#[cfg_attr(not(debug_assertions), inline(always))]
fn combine_linearly<T: Ring>([a, b, c]: [T; 3], s: T, [x, y, z]: [T; 3], t: T) -> [T; 3] {
    [a * s + x * t, b * s + y * t, c * s + z * t]
}

/// Returns the first vector plus `t` times the second, with `last` appended.
#[cfg_attr(not(debug_assertions), inline(always))]
fn build_adjugate_row<T: Ring>([a, b, c]: [T; 3], [x, y, z]: [T; 3], t: T, last: T) -> [T; 4] {
    [a + x * t, b + y * t, c + z * t, last]
}
