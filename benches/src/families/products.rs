//! Matrix products.

use nalgebra::SMatrix;
use ndarray::{ArrayView2, ArrayViewMut2, linalg};
use rankwise::prelude::*;

use crate::harness::{Case, OURS, PLAIN, Suite, samples};

trait Real: Float + nalgebra::RealField + ndarray::LinalgScalar {}
impl Real for f32 {}
impl Real for f64 {}

/// Small whole numbers, so that every order of addition gives the same sums.
fn values<T: Number>(count: usize, seed: u64) -> Vec<T> {
    let samples = samples::<i32>(count, seed).into_iter();
    samples.map(|sample| T::cast_from(sample % 9 - 4)).collect()
}

/// The row-major product. `transposed` says that `b` holds its columns one after another.
fn product<T: Number>(a: &[T], b: &[T], [m, k, n]: [usize; 3], transposed: bool) -> Vec<T> {
    let [down, across] = if transposed { [1, k] } else { [n, 1] };
    let mut product = vec![T::ZERO; m * n];
    for (sums, row) in product.chunks_mut(n).zip(a.chunks(k)) {
        for (step, &factor) in row.iter().enumerate() {
            for (column, sum) in sums.iter_mut().enumerate() {
                *sum += factor * b[step * down + column * across];
            }
        }
    }
    product
}

fn name<T>([m, k, n]: [usize; 3], transposed: bool) -> String {
    let right = if transposed {
        format!("[{n},{k}]ᵀ")
    } else {
        format!("[{k},{n}]")
    };
    format!("{} `[{m},{k}] × {right}`", std::any::type_name::<T>())
}

/// nalgebra is column-major, so it computes the transposed product from the same memory.
fn fixed<T: Real, const M: usize, const K: usize, const N: usize>(suite: &mut Suite<'_>) {
    suite.case(&name::<T>([M, K, N], false), |budget| {
        let (a, b) = (values::<T>(M * K, 1), values::<T>(K * N, 2));
        let ours = (
            Tensor2::<T, M, K>::from_slice(&a).unwrap(),
            Tensor2::<T, K, N>::from_slice(&b).unwrap(),
        );
        let theirs = (
            SMatrix::<T, K, M>::from_column_slice(&a),
            SMatrix::<T, N, K>::from_column_slice(&b),
        );
        let plain = (ours.0.into_array(), ours.1.into_array());
        Case::new(product(&a, &b, [M, K, N], false))
            .with(OURS, move |output| {
                output.copy_from_slice(ours.0.matmul(ours.1.view()).as_slice())
            })
            .with("nalgebra", move |output| {
                output.copy_from_slice((theirs.1 * theirs.0).as_slice())
            })
            .with(PLAIN, move |output| {
                let mut product = [[T::ZERO; N]; M];
                for (sums, row) in product.iter_mut().zip(&plain.0) {
                    for (&factor, terms) in row.iter().zip(&plain.1) {
                        for (sum, &term) in sums.iter_mut().zip(terms) {
                            *sum += factor * term;
                        }
                    }
                }
                output.copy_from_slice(product.as_flattened());
            })
            .run(budget / 4)
    });
}

fn fixed_transposed<T: Real, const M: usize, const K: usize, const N: usize>(
    suite: &mut Suite<'_>,
) {
    suite.case(&name::<T>([M, K, N], true), |budget| {
        let (a, b) = (values::<T>(M * K, 1), values::<T>(K * N, 2));
        let ours = (
            Tensor2::<T, M, K>::from_slice(&a).unwrap(),
            Tensor2::<T, N, K>::from_slice(&b).unwrap(),
        );
        let theirs = (
            SMatrix::<T, K, M>::from_column_slice(&a),
            SMatrix::<T, K, N>::from_column_slice(&b),
        );
        Case::new(product(&a, &b, [M, K, N], true))
            .with(OURS, move |output| {
                output.copy_from_slice(ours.0.matmul(ours.1.transpose()).as_slice())
            })
            .with("nalgebra", move |output| {
                output.copy_from_slice((theirs.1.transpose() * theirs.0).as_slice())
            })
            .run(budget / 4)
    });
}

pub fn static_shapes(suite: &mut Suite<'_>) {
    fixed::<f32, 3, 3, 3>(suite);
    fixed::<f32, 4, 4, 4>(suite);
    fixed::<f32, 5, 5, 5>(suite);
    fixed::<f32, 6, 6, 6>(suite);
    fixed::<f32, 8, 8, 8>(suite);
    fixed::<f32, 12, 12, 12>(suite);
    fixed::<f32, 16, 16, 16>(suite);
    fixed::<f32, 32, 32, 32>(suite);
    fixed::<f32, 7, 13, 3>(suite);
    fixed::<f32, 3, 10, 21>(suite);
    fixed::<f32, 4, 4, 1>(suite);
    fixed::<f32, 8, 8, 1>(suite);
    fixed::<f32, 16, 16, 1>(suite);
    fixed::<f32, 1, 16, 16>(suite);
    fixed_transposed::<f32, 4, 4, 4>(suite);
    fixed_transposed::<f32, 6, 6, 6>(suite);
    fixed_transposed::<f32, 16, 16, 16>(suite);
    fixed::<f64, 3, 3, 3>(suite);
    fixed::<f64, 4, 4, 4>(suite);
    fixed::<f64, 6, 6, 6>(suite);
    fixed::<f64, 16, 16, 16>(suite);
}

fn runtime<T: Number + ndarray::LinalgScalar>(
    suite: &mut Suite<'_>,
    [m, k, n]: [usize; 3],
    transposed: bool,
) {
    suite.case(&name::<T>([m, k, n], transposed), |budget| {
        let (a, b) = (values::<T>(m * k, 1), values::<T>(k * n, 2));
        let left = View::<T, shape![Dyn, Dyn]>::from_shape_slice([m, k], &a).unwrap();
        let strides = if transposed { [1, k] } else { [n, 1] };
        let right = StridedView::<T, shape![Dyn, Dyn]>::from_shape_strides(
            [k, n],
            strides.map(|stride| stride as isize),
            &b,
        )
        .unwrap();
        let theirs = (
            ArrayView2::from_shape([m, k], &a).unwrap(),
            ArrayView2::from_shape(ndarray::ShapeBuilder::strides([k, n], strides), &b).unwrap(),
        );
        Case::new(product(&a, &b, [m, k, n], transposed))
            .with(OURS, |output| {
                left.matmul_into(
                    right,
                    ViewMut::<T, shape![Dyn, Dyn]>::from_shape_slice([m, n], output).unwrap(),
                );
            })
            .with("ndarray", |output| {
                let mut output = ArrayViewMut2::from_shape([m, n], output).unwrap();
                if n == 1 {
                    linalg::general_mat_vec_mul(
                        T::ONE,
                        &theirs.0,
                        &theirs.1.column(0),
                        T::ZERO,
                        &mut output.column_mut(0),
                    );
                } else {
                    linalg::general_mat_mul(T::ONE, &theirs.0, &theirs.1, T::ZERO, &mut output);
                }
            })
            .run(budget / 2)
    });
}

pub fn runtime_shapes(suite: &mut Suite<'_>) {
    for side in [4, 16, 64, 128, 256, 1024] {
        runtime::<f32>(suite, [side; 3], false);
    }
    runtime::<f32>(suite, [100, 64, 100], true);
    runtime::<f32>(suite, [16, 512, 512], true);
    runtime::<f32>(suite, [16, 512, 512], false);
    runtime::<f32>(suite, [10000, 3, 3], false);
    runtime::<f32>(suite, [1024, 1024, 1], false);
    runtime::<f32>(suite, [1, 1024, 1024], false);
    runtime::<f32>(suite, [1, 4096, 1], false);
    runtime::<f64>(suite, [64; 3], false);
    runtime::<f64>(suite, [256; 3], false);
    runtime::<i32>(suite, [128; 3], false);
}
