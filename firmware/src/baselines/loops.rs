//! Nested arrays and loops with constant bounds. The optimiser removes every bounds check.

use core::array::from_fn;

pub type Matrix<const R: usize, const C: usize> = [[f32; C]; R];

pub struct Network {
    pub kernels: [Matrix<3, 3>; 8],
    pub kernel_bias: [f32; 8],
    pub dense: Matrix<10, 72>,
    pub dense_bias: [f32; 10],
}

pub fn classify(network: &Network, image: &[[u8; 8]; 8]) -> usize {
    let mut pixels = [[0.0; 8]; 8];
    for row in 0..8 {
        for column in 0..8 {
            pixels[row][column] = f32::from(image[row][column]) / 16.0;
        }
    }
    let mut pooled = [0.0; 72];
    for filter in 0..8 {
        let mut map = [[0.0f32; 6]; 6];
        for row in 0..6 {
            for column in 0..6 {
                let mut sum = network.kernel_bias[filter];
                for i in 0..3 {
                    for j in 0..3 {
                        sum += pixels[row + i][column + j] * network.kernels[filter][i][j];
                    }
                }
                map[row][column] = sum.max(0.0);
            }
        }
        for row in 0..3 {
            for column in 0..3 {
                let mut largest = map[2 * row][2 * column];
                for i in 0..2 {
                    for j in 0..2 {
                        let value = map[2 * row + i][2 * column + j];
                        if value > largest {
                            largest = value;
                        }
                    }
                }
                pooled[filter * 9 + row * 3 + column] = largest;
            }
        }
    }
    let (mut best, mut best_score) = (0, f32::NEG_INFINITY);
    for digit in 0..10 {
        let score = dot(&network.dense[digit], &pooled) + network.dense_bias[digit];
        if score > best_score {
            (best, best_score) = (digit, score);
        }
    }
    best
}

pub struct Filter<const N: usize, const M: usize> {
    pub transition: Matrix<N, N>,
    pub process_noise: Matrix<N, N>,
    pub observation: Matrix<M, N>,
    pub sensor_noise: Matrix<M, M>,
    pub state: [f32; N],
    pub covariance: Matrix<N, N>,
}

pub fn step<const N: usize, const M: usize>(
    filter: &mut Filter<N, M>,
    measurement: &[f32; M],
) -> bool {
    let (f, h) = (&filter.transition, &filter.observation);
    let x: [f32; N] = from_fn(|i| dot(&f[i], &filter.state));
    let p = times_transpose_plus(&times(f, &filter.covariance), f, &filter.process_noise);
    let hp = times(h, &p);
    let mut s = times_transpose_plus(&hp, h, &filter.sensor_noise);
    let mut gain_transposed = hp;
    if !solve(&mut s, &mut gain_transposed) {
        return false;
    }
    let residual: [f32; M] = from_fn(|i| measurement[i] - dot(&h[i], &x));
    for i in 0..N {
        let mut sum = x[i];
        for k in 0..M {
            sum += gain_transposed[k][i] * residual[k];
        }
        filter.state[i] = sum;
        for j in 0..N {
            let mut sum = p[i][j];
            for k in 0..M {
                sum -= gain_transposed[k][i] * hp[k][j];
            }
            filter.covariance[i][j] = sum;
        }
    }
    true
}

fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut sum = 0.0;
    for k in 0..N {
        sum += a[k] * b[k];
    }
    sum
}

fn times<const R: usize, const K: usize, const C: usize>(
    a: &Matrix<R, K>,
    b: &Matrix<K, C>,
) -> Matrix<R, C> {
    let mut product = [[0.0; C]; R];
    for i in 0..R {
        for j in 0..C {
            let mut sum = 0.0;
            for k in 0..K {
                sum += a[i][k] * b[k][j];
            }
            product[i][j] = sum;
        }
    }
    product
}

fn times_transpose_plus<const R: usize, const K: usize>(
    a: &Matrix<R, K>,
    b: &Matrix<R, K>,
    addend: &Matrix<R, R>,
) -> Matrix<R, R> {
    let mut result = [[0.0; R]; R];
    for i in 0..R {
        for j in 0..R {
            result[i][j] = dot(&a[i], &b[j]) + addend[i][j];
        }
    }
    result
}

/// Gauss-Jordan elimination with partial pivoting. It leaves the solution in `b`.
#[expect(
    clippy::needless_range_loop,
    reason = "indices are the plain way to write this"
)]
fn solve<const M: usize, const N: usize>(a: &mut Matrix<M, M>, b: &mut Matrix<M, N>) -> bool {
    for column in 0..M {
        let mut pivot = column;
        for row in column + 1..M {
            if a[row][column].abs() > a[pivot.min(M - 1)][column].abs() {
                pivot = row;
            }
        }
        if pivot != column && pivot < M {
            a.swap(column, pivot);
            b.swap(column, pivot);
        }
        if !a[column][column].is_normal() {
            return false;
        }
        let scale = 1.0 / a[column][column];
        for j in column + 1..M {
            a[column][j] *= scale;
        }
        for j in 0..N {
            b[column][j] *= scale;
        }
        for row in 0..M {
            if row != column {
                let factor = a[row][column];
                for j in column + 1..M {
                    a[row][j] -= factor * a[column][j];
                }
                for j in 0..N {
                    b[row][j] -= factor * b[column][j];
                }
            }
        }
    }
    true
}

pub fn permute<const H: usize, const W: usize, const C: usize>(
    planes: &mut [[[i16; W]; H]; C],
    pixels: &[[[i16; C]; W]; H],
) {
    for row in 0..H {
        for column in 0..W {
            for channel in 0..C {
                planes[channel][row][column] = pixels[row][column][channel];
            }
        }
    }
}

pub fn broadcast_add<const R: usize, const C: usize>(
    sums: &mut Matrix<R, C>,
    rows: &Matrix<R, C>,
    bias: &[f32; C],
) {
    for row in 0..R {
        for column in 0..C {
            sums[row][column] = rows[row][column] + bias[column];
        }
    }
}

pub fn blend<const R: usize, const C: usize>(
    result: &mut Matrix<R, C>,
    x: &Matrix<R, C>,
    y: &Matrix<R, C>,
) {
    for row in 0..R {
        for column in 0..C {
            result[row][column] = 1.5 * x[row][column] + x[row][column] * y[row][column];
        }
    }
}

pub fn distance<const R: usize, const C: usize>(x: &Matrix<R, C>, y: &Matrix<R, C>) -> f32 {
    let mut sum = 0.0;
    for row in 0..R {
        for column in 0..C {
            let difference = x[row][column] - y[row][column];
            sum += difference * difference;
        }
    }
    sum
}
