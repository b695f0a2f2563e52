//! The solvers, by their residuals and against the cofactor expansion.

use fastrand::Rng;
use rankwise::{ErrorKind, prelude::*};

use crate::support::{Scattered, indices};

fn random(rng: &mut Rng, dims: &[usize]) -> Scattered<f64> {
    let mut values = rng.fork();
    Scattered::new(rng, dims, |_| values.f64() * 2.0 - 1.0)
}

/// The determinant of the last rows, in `columns`.
fn cofactors(a: &Scattered<f64>, columns: &[usize]) -> f64 {
    if columns.is_empty() {
        return 1.0;
    }
    let row = a.dims[0] - columns.len();
    let term = |at: usize| {
        let others = [&columns[..at], &columns[at + 1..]].concat();
        [1.0, -1.0][at % 2] * a.at(&[row, columns[at]]) * cofactors(a, &others)
    };
    (0..columns.len()).map(term).sum()
}

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() < 1e-9,
        "{actual} is not {expected}"
    );
}

#[test]
fn solutions_and_inverses_leave_no_residual() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..200 {
        let (side, columns) = (rng.usize(..13), rng.usize(..4));
        let (a, b, v) = (
            random(rng, &[side, side]),
            random(rng, &[side, columns]),
            random(rng, &[side]),
        );
        let (x, y) = (
            a.view().solve(b.view()).unwrap(),
            a.view().solve(v.view()).unwrap(),
        );
        let inverse = a.view().inverse().unwrap();
        for row in 0..side {
            let times = |column: &dyn Fn(usize) -> f64| {
                (0..side).map(|k| a.at(&[row, k]) * column(k)).sum()
            };
            assert_close(times(&|k| y[[k]]), *v.at(&[row]));
            for column in 0..columns {
                assert_close(times(&|k| x[[k, column]]), *b.at(&[row, column]));
            }
            for column in 0..side {
                assert_close(times(&|k| inverse[[k, column]]), f64::from(row == column));
            }
        }
    }
}

#[test]
fn determinants_match_the_cofactor_expansion() {
    let rng = &mut Rng::with_seed(2);
    for side in (0..7).cycle().take(100) {
        let a = random(rng, &[side, side]);
        assert_close(
            a.view().determinant(),
            cofactors(&a, &Vec::from_iter(0..side)),
        );
    }
}

/// Static sizes up to 4 try cofactors first, and runtime ones always eliminate.
fn check_closed_form<const N: usize>(rng: &mut Rng) {
    let scale = [1.0, 1e-9, 1e9, 1e-70, 1e70][rng.usize(..5)];
    let mut a = Tensor2::<f64, N, N>::from_fn(|_| (rng.f64() * 2.0 - 1.0) * scale);
    if rng.bool() {
        a = a * 1e-3 + scale;
    }
    let (actual, expected) = (a.inverse().unwrap(), a.into_dyn().inverse().unwrap());
    assert!(
        (actual - &expected).abs().max() <= 1e-13 * expected.abs().max(),
        "{a}"
    );
    assert!(
        (a.determinant() / a.into_dyn().determinant() - 1.0).abs() <= 1e-13,
        "{a}"
    );
}

#[test]
fn closed_forms_are_as_accurate_as_elimination() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..300 {
        check_closed_form::<2>(rng);
        check_closed_form::<3>(rng);
        check_closed_form::<4>(rng);
    }
    assert_eq!(
        tensor![[1.0, 2.0], [3.0, 4.0]].inverse(),
        Ok(tensor![[-2.0, 1.0], [1.5, -0.5]])
    );
}

#[test]
fn cholesky_recovers_a_triangular_root() {
    let rng = &mut Rng::with_seed(3);
    for side in (0..10).cycle().take(100) {
        let (mut root, mut a) = (random(rng, &[side, side]), random(rng, &[side, side]));
        for row in 0..side {
            *root.at_mut(&[row, row]) += 2.0;
            (row + 1..side).for_each(|column| *root.at_mut(&[row, column]) = 0.0);
            for column in 0..=row {
                *a.at_mut(&[row, column]) = (0..side)
                    .map(|k| root.at(&[row, k]) * root.at(&[column, k]))
                    .sum();
                *a.at_mut(&[column, row]) = *a.at(&[row, column]);
            }
        }
        let factor = a.view().cholesky().unwrap();
        for (&actual, expected) in factor.iter().zip(root.values()) {
            assert_close(actual, expected);
        }
    }
}

#[test]
fn a_tiny_leading_element_is_pivoted_away() {
    assert_eq!(
        tensor![[1e-20, 1.0], [1.0, 1.0]].solve(tensor![1.0, 2.0]),
        Ok(tensor![1.0, 1.0])
    );
    let cycle = tensor![[0.0, 1.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]];
    assert_eq!(cycle.inverse().unwrap(), cycle.transpose());
    assert_eq!(
        (cycle.determinant(), cycle.flip(Axis::<0>).determinant()),
        (1.0, -1.0)
    );
}

fn refuses_singular<T: Float>() {
    let counting = Tensor2::<T, 3, 3>::from_fn(|[row, column]| T::cast_from(3 * row + column + 1));
    // Rounding leaves the first two a last pivot that is not quite zero.
    for a in [
        counting,
        counting / T::cast_from(10),
        Tensor::zeros(),
        Tensor::ones(),
    ] {
        assert_eq!(a.inverse().unwrap_err().kind(), ErrorKind::Singular);
        assert_eq!(
            a.solve(Tensor1::<T, 3>::ones()).unwrap_err().to_string(),
            "the matrix of shape [3, 3] is singular"
        );
        assert_eq!(
            a.into_dyn().inverse().unwrap_err(),
            a.inverse().unwrap_err()
        );
        assert!(a.determinant().abs() < T::cast_from(1e-5));
    }
}

#[test]
fn singular_matrices_are_refused() {
    refuses_singular::<f32>();
    refuses_singular::<f64>();
}

#[test]
fn scale_alone_makes_no_matrix_singular() {
    let (tiny, huge) = (2f32.powi(-60), 2f32.powi(60));
    let a = tensor![[tiny, 0.0], [0.0, huge]];
    assert_eq!(a.inverse(), Ok(tensor![[huge, 0.0], [0.0, tiny]]));
    assert_eq!(a.cholesky(), Ok(a.map(|x| x.sqrt())));
    let near = tensor![[1.0, 1.0], [1.0, 1.0 + 2f64.powi(-40)]];
    assert_eq!(near.solve(near.slice(s![.., 1])), Ok(tensor![0.0, 1.0]));
}

#[test]
fn indefinite_matrices_are_refused() {
    let rank_one = tensor![0.1, 0.7].outer(tensor![0.1, 0.7]);
    for a in [
        tensor![[1.0, 2.0], [2.0, 1.0]],
        tensor![[-1.0, 0.0], [0.0, 1.0]],
        Tensor::zeros(),
        rank_one,
    ] {
        assert_eq!(
            a.cholesky().unwrap_err().kind(),
            ErrorKind::NotPositiveDefinite
        );
    }
}

#[test]
fn values_that_are_not_finite_are_refused_anywhere() {
    let identity = Tensor2::<f64, 3, 3>::eye();
    for index in indices(&[3, 3]) {
        for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
            for mut a in [identity, identity + 1.0, Tensor::zeros()] {
                a[[index[0], index[1]]] = bad;
                for result in [
                    a.inverse(),
                    a.cholesky(),
                    a.solve(identity),
                    identity.solve(a),
                ] {
                    assert_eq!(result.unwrap_err().kind(), ErrorKind::NotFinite, "{a}");
                }
                assert!(a.determinant().is_nan() || bad.is_infinite(), "{a}");
            }
        }
    }
    assert_eq!(
        tensor![[1e-30f32]].solve(tensor![1e30]).unwrap_err().kind(),
        ErrorKind::NotFinite
    );
}

#[cfg(feature = "num-complex")]
#[test]
fn complex_quotients_do_not_overflow_or_underflow() -> Result<(), rankwise::Error> {
    use rankwise::{Complex, Triangle};

    for scale in [2e20f32, 2e-25] {
        let make = |re: f32, im: f32| Complex::new(re * scale, im * scale);
        let matrix = tensor![
            [make(1.0, 1.0), make(0.0, 0.0)],
            [make(0.0, 1.0), make(1.0, 0.0)]
        ];
        let right = tensor![make(3.0, 3.0), make(2.0, 3.0)];
        let expected = tensor![Complex::new(3.0, 0.0), Complex::new(2.0, 0.0)];
        for solution in [
            matrix.solve(right)?,
            matrix.into_dyn().solve(right)?,
            matrix.solve_triangular(right, Triangle::Lower)?,
            matrix.inverse()?.matmul(right),
        ] {
            assert!((solution - expected).norm() < 1e-5, "{solution}");
        }
        assert_eq!(matrix.lu()?.l[[1, 0]], Complex::new(0.5, 0.5));
    }
    Ok(())
}
