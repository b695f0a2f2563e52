//! Least squares on badly scaled and rank-deficient matrices, against coefficients known in closed form.

use fastrand::Rng;
use rankwise::{Error, prelude::*};

use crate::decompositions::Matrix;

/// Fits the rows that `make_row` returns, rounded to `T`, to the targets that `expected` generates.
/// `expected` has to be the minimum-norm solution.
#[track_caller]
fn check_fit<T: Float, const N: usize>(
    row_count: usize,
    make_row: impl Fn(f64) -> [f64; N],
    expected: [f64; N],
    expected_rank: usize,
) {
    let rows: Vec<[f64; N]> = (0..row_count).map(|row| make_row(row as f64)).collect();
    let design =
        Matrix::<T>::from_shape_fn([row_count, N], |[i, j]| T::cast_from(rows[i][j])).unwrap();
    let compute_target = |row: &[f64; N]| row.iter().zip(expected).map(|(a, x)| a * x).sum::<f64>();
    let targets: Tensor<T, shape![Dyn]> =
        Vec::from_iter(rows.iter().map(|row| T::cast_from(compute_target(row)))).into();
    assert_eq!(design.matrix_rank(), Ok(expected_rank));
    for solution in [
        design.lstsq(&targets).unwrap(),
        design.to_order(ColMajor).pinv().unwrap().matmul(&targets),
        design
            .transpose()
            .pinv()
            .unwrap()
            .transpose()
            .matmul(&targets),
    ] {
        for (&actual, expected) in solution.iter().zip(expected) {
            let error = (f64::cast_from(actual) - expected).abs();
            assert!(
                error <= 1e-3 * expected.abs(),
                "{solution} has no element {expected}"
            );
        }
    }
}

#[test]
fn columns_of_different_scales_are_independent() {
    check_fit::<f32, 2>(30, |x| [1.0, 1995.0 + x], [-3980.0, 2.0], 2);
    check_fit::<f32, 2>(3000, |x| [1.0, x], [500.0, 2.0], 2);
    check_fit::<f32, 4>(
        100,
        |x| [1.0, x, x * x, x * x * x],
        [100.0, 0.5, 0.01, 0.001],
        4,
    );
    check_fit::<f32, 4>(
        1000,
        |x| [1.0, x, x * x, x * x * x],
        [100.0, 0.5, 1e-3, 1e-6],
        4,
    );
    check_fit::<f32, 4>(
        20,
        |x| [0, 1, 2, 3].map(|power| (x * 1e-6).powi(power)),
        [1.0, 1e5, 1e10, 1e15],
        4,
    );
    check_fit::<f64, 2>(30, |x| [1.0, 1.7e18 + x * 1e12], [-1690.0, 1e-15], 2);
}

#[test]
fn dependent_columns_have_the_minimum_norm_solution() {
    for row_count in [30, 64, 3000] {
        check_fit::<f32, 3>(
            row_count,
            |x| [1.0, 1995.0 + x, 1995.0 + x],
            [-3980.0, 1.0, 1.0],
            2,
        );
        check_fit::<f32, 3>(
            row_count,
            |x| [1.0, 1995.0 + x, 199.5 + 0.1 * x],
            [-3980.0, 2.0, 0.2],
            2,
        );
        check_fit::<f32, 2>(row_count, |_| [0.1, 0.3], [1.0, 3.0], 1);
        check_fit::<f32, 3>(
            row_count,
            |x| [x.sin(), x.cos(), x.sin() + x.cos()],
            [1.0, 2.0, 3.0],
            2,
        );
        check_fit::<f32, 3>(
            row_count,
            |x| [x.sin(), 1e5 / 3.0 * x.sin(), x.cos()],
            [3e-10, 1e-5, 2.0],
            2,
        );
        check_fit::<f64, 3>(
            row_count,
            |x| [1.0, 2e9 + 1e6 * x, 2e9 + 1e6 * x],
            [-3980.0, 1e-6, 1e-6],
            2,
        );
    }
}

#[test]
fn static_shapes_and_batches_use_the_same_rank() -> Result<(), Error> {
    let batch = Tensor3::<f32, 2, 30, 2>::from_fn(|[index, row, column]| match (index, column) {
        (0, 0) => 1.0,
        _ => 1995.0 + row as f32,
    });
    let expected = tensor![[[-3980.0], [2.0]], [[1.0], [1.0]]];
    assert_eq!(batch.matrix_rank()?, tensor![2, 1]);
    assert!((batch.lstsq(batch.matmul(expected))? / expected - 1.0).norm_max() < 1e-4);
    Ok(())
}

#[test]
fn column_of_rounding_noise_counts_as_zero() -> Result<(), Error> {
    let design = Tensor2::<f64, 3, 2>::from_fn(|[row, column]| match column {
        0 => 2.0,
        _ => (std::f64::consts::PI * row as f64).sin(),
    });
    assert_eq!(design.matrix_rank()?, 1);
    assert!((design.lstsq(tensor![1.0, 2.0, 3.0])? - tensor![1.0, 0.0]).norm() < 1e-14);
    assert_eq!(
        Tensor2::<f32, 3, 2>::zeros().pinv()?,
        Tensor2::<f32, 2, 3>::zeros()
    );
    Ok(())
}

#[test]
fn rounded_products_satisfy_the_penrose_conditions() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(7);
    for _ in 0..100 {
        let (row_count, column_count) = (rng.usize(1..12), rng.usize(1..12));
        let rank = rng.usize(1..=row_count.min(column_count));
        let mut make_random = |dims| Matrix::<f32>::from_shape_fn(dims, |_| rng.f32() - 0.5);
        let matrix = make_random([row_count, rank])?.matmul(make_random([rank, column_count])?);
        assert_eq!(matrix.matrix_rank()?, rank);
        let identity = Matrix::from_shape_fn([row_count; 2], |[i, j]| f32::from(i == j))?;
        for inverse in [matrix.pinv()?, matrix.lstsq(&identity)?] {
            let (a, x) = (matrix.cast::<f64>(), inverse.cast::<f64>());
            let (ax, xa, tolerance) = (a.matmul(&x), x.matmul(&a), 2e-6 * a.norm() * x.norm());
            assert!((ax.matmul(&a) - &a).norm() < tolerance * a.norm());
            assert!((xa.matmul(&x) - &x).norm() < tolerance * x.norm());
            assert!((&ax - ax.transpose()).norm() + (&xa - xa.transpose()).norm() < tolerance);
        }
    }
    Ok(())
}

#[test]
fn extreme_magnitudes_do_not_overflow() -> Result<(), Error> {
    for (element, target) in [(3e38f32, 3e38), (2.0, 3e38), (1e-42, 1e-10), (1e30, 1e-5)] {
        let column = Matrix::from_shape_elem([100, 1], element)?;
        let solution = column.lstsq(Matrix::from_shape_elem([100, 1], target)?)?;
        assert!(
            (solution[[0, 0]] / (target / element) - 1.0).abs() < 1e-5,
            "{solution}"
        );
    }
    Ok(())
}
