//! One program that reaches each family of float kernels, compared with scalar loops.
//!
//! `.ci/codegen` builds it with LTO and with `target-cpu=native`. The optimizer sees different code under
//! those settings, so a construct that crashes or miscompiles only there fails this test.
#![cfg(feature = "std")]

use fastrand::Rng;
use rankwise::prelude::*;

type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;

/// Extents that select the kernels for a few terms, short runs, long runs and wide rows.
const EXTENTS: [[usize; 2]; 5] = [[100, 3], [37, 6], [50, 19], [5, 700], [700, 70]];

fn generate_matrix<T: Float>(rng: &mut Rng, dims: [usize; 2]) -> Matrix<T> {
    Matrix::from_shape_fn(dims, |_| T::from(rng.f64() + 0.5).unwrap()).unwrap()
}

fn to_f64<T: Float>(values: impl IntoIterator<Item = T>) -> Vec<f64> {
    values.into_iter().map(|x| x.to_f64().unwrap()).collect()
}

#[track_caller]
fn assert_close<T: Float>(
    actual: impl IntoIterator<Item = T>,
    expected: impl IntoIterator<Item = f64>,
) {
    let (actual, expected) = (to_f64(actual), to_f64(expected));
    let tolerance = 1000.0 * T::epsilon().to_f64().unwrap();
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert!(
            (actual - expected).abs() <= tolerance * expected.abs().max(1.0),
            "actual {actual}, expected {expected}"
        );
    }
}

fn compute_sum(lane: &[f64]) -> f64 {
    lane.iter().sum()
}

fn compute_mean(lane: &[f64]) -> f64 {
    compute_sum(lane) / lane.len() as f64
}

fn compute_variance(lane: &[f64]) -> f64 {
    let mean = compute_mean(lane);
    lane.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / lane.len() as f64
}

fn compute_norm(lane: &[f64]) -> f64 {
    lane.iter().map(|x| x * x).sum::<f64>().sqrt()
}

fn compute_max(lane: &[f64]) -> f64 {
    lane.iter().copied().fold(f64::MIN, f64::max)
}

fn compute_logsumexp(lane: &[f64]) -> f64 {
    lane.iter().map(|x| x.exp()).sum::<f64>().ln()
}

fn check_reductions<T: Float>(x: StridedView<'_, T, shape![Dyn, Dyn]>) {
    let [row_count, column_count] = x.dims();
    let rows: Vec<Vec<f64>> = (0..row_count)
        .map(|row| to_f64((0..column_count).map(|column| x[[row, column]])))
        .collect();
    let check = |actual: Tensor<T, shape![Dyn]>, oracle: fn(&[f64]) -> f64| {
        assert_close(actual, rows.iter().map(|row| oracle(row)));
    };
    check(x.sum_axis(Last), compute_sum);
    check(x.nansum_axis(Last), compute_sum);
    check(x.mean_axis(Last), compute_mean);
    check(x.var_axis(Last, 0), compute_variance);
    check(x.norm_axis(Last), compute_norm);
    check(x.max_axis(Last), compute_max);
    check(x.logsumexp_axis(Last), compute_logsumexp);
    check(fuse!((x * x).sum_axis(Last).sqrt()), compute_norm);

    let all = rows.concat();
    assert_close(
        [x.sum(), x.mean(), x.var(0), x.norm()],
        [compute_sum, compute_mean, compute_variance, compute_norm].map(|oracle| oracle(&all)),
    );
    let softmax = rows.iter().flat_map(|row| {
        let normalizer = compute_logsumexp(row);
        row.iter().map(move |x| (x - normalizer).exp())
    });
    assert_close(x.softmax(Last).to_vec(), softmax);
    assert_close(
        fuse!((x.ln() + x.sin()).tanh()).to_vec(),
        all.iter().map(|x| (x.ln() + x.sin()).tanh()),
    );
}

fn multiply_naively<T: Float>(left: &Matrix<T>, right: &Matrix<T>) -> Vec<f64> {
    let ([row_count, depth], [_, column_count]) = (left.dims(), right.dims());
    (0..row_count * column_count)
        .map(|index| {
            let (row, column) = (index / column_count, index % column_count);
            compute_sum(&to_f64(
                (0..depth).map(|k| left[[row, k]] * right[[k, column]]),
            ))
        })
        .collect()
}

fn check_linear_algebra<T: Float>(rng: &mut Rng, size: usize) {
    let mut a = generate_matrix::<T>(rng, [size, size]);
    for index in 0..size {
        a[[index, index]] = T::from(2 * size).unwrap();
    }
    let b = generate_matrix::<T>(rng, [size, 3]);
    let (a_elements, b_elements) = (to_f64(a.to_vec()), to_f64(b.to_vec()));
    assert_close(a.matmul(&a).to_vec(), multiply_naively(&a, &a));
    for solution in [a.solve(&b).unwrap(), a.lstsq(&b).unwrap()] {
        assert_close(b.to_vec(), multiply_naively(&a, &solution));
    }
    let qr = a.qr().unwrap();
    assert_close(qr.q.matmul(&qr.r).to_vec(), a_elements.clone());
    assert_close([b.svdvals().unwrap().norm()], [compute_norm(&b_elements)]);
    let gram: Matrix<T> = a.transpose().matmul(&a);
    assert_close(
        [gram.eigvalsh().unwrap().sum().sqrt()],
        [compute_norm(&a_elements)],
    );
    assert_close(
        [gram.cholesky().unwrap().norm()],
        [compute_norm(&a_elements)],
    );
}

fn check_static_shapes<T: Float>(rng: &mut Rng) {
    let dynamic = generate_matrix::<T>(rng, [4, 4]);
    let x = Tensor2::<T, 4, 4>::from_fn(|index| dynamic[index]);
    let elements = to_f64(x.to_vec());
    assert_close(x.matmul(&x).to_vec(), multiply_naively(&dynamic, &dynamic));
    assert_close(x.mean_axis(Last), elements.chunks(4).map(compute_mean));
    assert_close([x.var(0)], [compute_variance(&elements)]);
}

fn check_element_type<T: Float>() {
    let rng = &mut Rng::with_seed(0);
    for dims in EXTENTS {
        let x = generate_matrix::<T>(rng, dims);
        check_reductions(x.view().into_strided());
        check_reductions(x.transpose().into_strided());
        check_reductions(x.slice(s![.., 1..]).into_strided());
    }
    for size in [3, 9, 40] {
        check_linear_algebra::<T>(rng, size);
    }
    check_static_shapes::<T>(rng);
}

#[test]
fn f32_kernels_match_scalar_loops() {
    check_element_type::<f32>();
}

#[test]
fn f64_kernels_match_scalar_loops() {
    check_element_type::<f64>();
}
