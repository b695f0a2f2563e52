//! Matrices that are singular by construction, and those that are only badly scaled.

use fastrand::Rng;
use rankwise::{ErrorKind, prelude::*};

type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;

fn matrix<T: Float>(side: usize, mut element: impl FnMut(usize, usize) -> f64) -> Matrix<T> {
    Matrix::from_shape_fn([side, side], |[row, column]| {
        T::cast_from(element(row, column))
    })
    .unwrap()
}

/// The rows of a matrix of small integers with one column fewer than it has rows.
fn thin(rng: &mut Rng, side: usize, most: i8) -> Vec<Vec<f64>> {
    let mut row = |_| Vec::from_iter((1..side).map(|_| f64::from(rng.i8(-most..=most))));
    (0..side).map(&mut row).collect()
}

fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn check_singular<T: Float>() {
    const TRIALS: usize = 400;
    let rng = &mut Rng::with_seed(1);
    for side in [2, 3, 4, 6, 10] {
        let mut passed = [0; 2];
        for trial in 0..TRIALS {
            let most = [1, 3, 9][trial % 3];
            let (left, right) = (thin(rng, side, most), thin(rng, side, most));
            let general = matrix::<T>(side, |i, j| dot(&left[i], &right[j]));
            let gram = matrix::<T>(side, |i, j| dot(&left[i], &left[j]));
            passed[0] += usize::from(general.inverse().is_ok());
            passed[1] += usize::from(gram.cholesky().is_ok());
        }
        assert!(
            passed.iter().all(|&count| count <= TRIALS / 200),
            "{passed:?} of side {side}"
        );
    }
    let general = tensor![[1, 2, 1], [-2, -3, 1], [3, 5, 0]].cast::<T>();
    assert_eq!(general.inverse().unwrap_err().kind(), ErrorKind::Singular);
    let solution = general.into_dyn().solve(Tensor1::<T, 3>::ones());
    assert_eq!(solution.unwrap_err().kind(), ErrorKind::Singular);
    let gram = tensor![[5, -11, 0], [-11, 26, 3], [0, 3, 5]].cast::<T>();
    assert_eq!(
        gram.cholesky().unwrap_err().kind(),
        ErrorKind::NotPositiveDefinite
    );
}

#[test]
fn singular_matrices_of_small_integers_are_refused() {
    check_singular::<f32>();
    check_singular::<f64>();
}

fn check_scaled<T: Float>(most_power: i32) {
    let rng = &mut Rng::with_seed(2);
    for side in (2..9).cycle().take(300) {
        let root = thin(rng, side, 3);
        let regular = |i: usize, j: usize| dot(&root[i], &root[j]) + f64::from(i == j);
        let mut scales =
            || Vec::from_iter((0..side).map(|_| 2f64.powi(rng.i32(-most_power..most_power))));
        let (rows, columns) = (scales(), scales());
        let general = matrix::<T>(side, |i, j| regular(i, j) * rows[i] * columns[j]);
        assert!(general.inverse().is_ok(), "{general}");
        let factor = matrix::<T>(side, |i, j| regular(i, j) * rows[i] * rows[j]).cholesky();
        let plain = matrix::<T>(side, regular).cholesky().unwrap();
        let expected = |i: usize, j: usize| {
            if j > i {
                0.0
            } else {
                f64::cast_from(plain[[i, j]]) * rows[i]
            }
        };
        assert_eq!(factor.unwrap(), matrix::<T>(side, expected));
    }
}

#[test]
fn badly_scaled_matrices_pass() {
    check_scaled::<f32>(40);
    check_scaled::<f64>(300);
}

#[test]
fn ill_conditioned_and_large_matrices_pass() {
    let hilbert = |i: usize, j: usize| 1.0 / (i + j + 1) as f64;
    let (single, double) = (matrix::<f32>(6, hilbert), matrix::<f64>(11, hilbert));
    assert!(single.inverse().is_ok() && single.cholesky().is_ok());
    assert!(double.inverse().is_ok() && double.cholesky().is_ok());
    let rng = &mut Rng::with_seed(3);
    assert!(matrix::<f32>(80, |_, _| rng.f64() - 0.5).inverse().is_ok());
}

#[test]
fn determinants_are_right_wherever_they_fit() {
    #[track_caller]
    fn check<const N: usize>(a: Tensor2<f32, N, N>, expected: f32) {
        for actual in [a.determinant(), a.transpose().into_dyn().determinant()] {
            assert!(
                actual == expected || (actual / expected - 1.0).abs() < 1e-6,
                "{actual} for {a}"
            );
        }
    }
    for (diagonal, expected) in [
        ([1e30, 1e30, 1e-30, 1e-30], 1.0),
        ([1e-30, -1e-30, 1e30, 1e30], -1.0),
        ([1e-14, 1e-14, 1e-14, 1e14], 1e-28),
        ([1e14, 1e14, 1e14, 1e-14], 1e28),
        ([1e30, 1e30, 1e30, 0.0], 0.0),
        ([1e30, -1e30, 1.0, 1.0], f32::NEG_INFINITY),
    ] {
        check::<4>(
            Tensor2::from_fn(|[i, j]| if i == j { diagonal[i] } else { 0.0 }),
            expected,
        );
    }
    check(tensor![[1e30, 1e30], [1e-30, 2e-30]], 1.0);
    check(
        tensor![
            [2e38, 2e38, 0.0],
            [-2e38, 2e38, 0.0],
            [0.0, 0.0, f32::MIN_POSITIVE / 16.0]
        ],
        5.877472e37,
    );
}
