//! nalgebra's static matrices. They are column-major, so each holds the transpose where that suits.

use nalgebra::{Matrix3, SMatrix, SVector};

pub struct Network {
    pub kernels: [Matrix3<f32>; 8],
    pub kernel_bias: SVector<f32, 8>,
    pub dense: SMatrix<f32, 72, 10>,
    pub dense_bias: SVector<f32, 10>,
}

pub fn classify(network: &Network, image: &SMatrix<u8, 8, 8>) -> usize {
    let pixels = image.map(|count| f32::from(count) / 16.0);
    let mut pooled = SVector::<f32, 72>::zeros();
    for (filter, kernel) in network.kernels.iter().enumerate() {
        let map = SMatrix::<f32, 6, 6>::from_fn(|column, row| {
            let patch = pixels.fixed_view::<3, 3>(column, row);
            (patch.dot(kernel) + network.kernel_bias[filter]).max(0.0)
        });
        for row in 0..3 {
            for column in 0..3 {
                let block = map.fixed_view::<2, 2>(2 * column, 2 * row);
                pooled[filter * 9 + row * 3 + column] = block.max();
            }
        }
    }
    (network.dense.tr_mul(&pooled) + network.dense_bias).imax()
}

pub struct Filter<const N: usize, const M: usize> {
    pub transition: SMatrix<f32, N, N>,
    pub process_noise: SMatrix<f32, N, N>,
    pub observation: SMatrix<f32, M, N>,
    pub sensor_noise: SMatrix<f32, M, M>,
    pub state: SVector<f32, N>,
    pub covariance: SMatrix<f32, N, N>,
}

pub fn step<const N: usize, const M: usize>(
    filter: &mut Filter<N, M>,
    measurement: &SVector<f32, M>,
) -> bool {
    let (f, h) = (&filter.transition, &filter.observation);
    let x = f * filter.state;
    let p = f * filter.covariance * f.transpose() + filter.process_noise;
    let hp = h * p;
    let s = hp * h.transpose() + filter.sensor_noise;
    // Up to 4x4 this is a closed form, with no pivoting.
    let Some(inverse) = s.try_inverse() else {
        return false;
    };
    let gain = hp.transpose() * inverse;
    filter.state = x + gain * (measurement - h * x);
    filter.covariance = p - gain * hp;
    true
}

/// With height and width as one axis of `P` pixels, the permutation is a transposition.
pub fn permute<const P: usize, const C: usize>(
    planes: &mut SMatrix<i16, P, C>,
    pixels: &SMatrix<i16, C, P>,
) {
    pixels.transpose_to(planes);
}

pub fn broadcast_add<const R: usize, const C: usize>(
    sums: &mut SMatrix<f32, C, R>,
    rows: &SMatrix<f32, C, R>,
    bias: &SVector<f32, C>,
) {
    for (mut sum, row) in sums.column_iter_mut().zip(rows.column_iter()) {
        row.add_to(bias, &mut sum);
    }
}

pub fn blend<const R: usize, const C: usize>(
    result: &mut SMatrix<f32, C, R>,
    x: &SMatrix<f32, C, R>,
    y: &SMatrix<f32, C, R>,
) {
    *result = 1.5 * x + x.component_mul(y);
}

pub fn distance<const R: usize, const C: usize>(
    x: &SMatrix<f32, C, R>,
    y: &SMatrix<f32, C, R>,
) -> f32 {
    (x - y).norm_squared()
}
