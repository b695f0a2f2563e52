//! Operations whose sums have many terms, against closed forms and `f64` loops.

use fastrand::Rng;
use rankwise::{Error, MatrixNorm, prelude::*};

use crate::decompositions::{Matrix, assert_product, assert_svd, hard};

/// A serial `f32` sum of this many equal terms has a relative error above 1e-4.
const TERM_COUNT: usize = 90_000;

#[track_caller]
fn assert_relative(actual: f32, expected: f64) {
    assert!(
        (f64::from(actual) / expected - 1.0).abs() < 2e-6,
        "actual {actual}, expected {expected}"
    );
}

#[test]
fn constant_vector_has_exact_norms() -> Result<(), Error> {
    let column = Matrix::from_shape_elem([TERM_COUNT, 1], 0.1f32)?;
    assert_relative(column.matrix_norm(MatrixNorm::One)?, 9000.0);
    assert_relative(
        column.transpose().matrix_norm(MatrixNorm::MinusInfinity)?,
        9000.0,
    );
    assert_relative(column.matrix_norm(MatrixNorm::Frobenius)?, 30.0);
    assert_relative(column.transpose().matrix_norm(MatrixNorm::Nuclear)?, 30.0);
    assert_relative(column.svdvals()?[0], 30.0);
    assert_relative(column.qr()?.r[[0, 0]], -30.0);
    assert_relative(column.lstsq(&column * 3.0)?[[0, 0]], 3.0);
    assert_relative(
        column.lstsq_with_tolerance(&column * 3.0, 1e-6)?[[0, 0]],
        3.0,
    );
    let static_row = HeapTensor::<f32, shape![1, TERM_COUNT]>::full(0.1);
    assert_relative(static_row.matrix_norm(MatrixNorm::Infinity)?, 9000.0);
    Ok(())
}

#[test]
fn tall_factors_are_orthonormal() -> Result<(), Error> {
    let make_element =
        |[row, column]: [usize; 2]| 1.0 + (row * (column + 1) * 7919 % 10_007) as f32 / 10_007.0;
    let points = Matrix::from_shape_fn([TERM_COUNT, 2], make_element)?;
    for factor in [points.qr()?.q, points.svd()?.u] {
        let factor = factor.cast::<f64>();
        let error = (factor.transpose().matmul(&factor) - Tensor2::<f64, 2, 2>::eye()).norm_max();
        assert!(error < 1e-6, "{error}");
    }
    Ok(())
}

#[test]
fn matrices_of_several_blocks_are_reconstructed() -> Result<(), Error> {
    let rng = &mut Rng::with_seed(8);
    for dims in [[70, 67], [66, 71]] {
        let matrix = hard::<f32>(rng, 0, dims);
        let (qr, svd) = (matrix.qr()?, matrix.svd()?);
        assert_product(&qr.q, &[], &qr.r, &matrix);
        assert_svd(&matrix, &svd.u, svd.s.as_slice(), &svd.vt);
        let magnitudes = matrix.cast::<f64>().abs();
        let (column_sums, row_sums) = (
            magnitudes.sum_axis(Axis::<0>),
            magnitudes.sum_axis(Axis::<1>),
        );
        assert_relative(matrix.matrix_norm(MatrixNorm::One)?, column_sums.max());
        assert_relative(matrix.matrix_norm(MatrixNorm::MinusOne)?, column_sums.min());
        assert_relative(matrix.matrix_norm(MatrixNorm::Infinity)?, row_sums.max());
    }
    Ok(())
}

#[test]
fn qr_does_not_overflow_if_its_factors_fit() -> Result<(), Error> {
    let r = Matrix::from_shape_elem([100, 2], 3.3e37f32)?.qr()?.r;
    assert_relative(r[[0, 1]], -3.3e38);
    assert_relative(
        Tensor2::<f32, 2, 2>::full(2e38).qr()?.r[[0, 1]],
        -2e38 * 2f64.sqrt(),
    );
    Ok(())
}

#[test]
fn trace_is_as_accurate_as_sum() {
    let element = tensor![0.1f32];
    assert_relative(
        element
            .broadcast_with::<shape![Dyn, Dyn]>([40_000, 40_001])
            .trace(),
        4000.0,
    );
    let tall = tensor![[1, 2], [3, 4], [5, 6]];
    assert_eq!(
        [
            tall.trace(),
            tall.transpose().trace(),
            tall.into_dyn().trace()
        ],
        [5; 3]
    );
    assert_eq!(tall.into_shape::<shape![3, Dyn]>().trace(), 5);
    assert_eq!(tall.into_shape::<shape![Dyn, 2]>().trace(), 5);
}

#[cfg(feature = "half")]
#[test]
fn half_precision_trace_accumulates_in_f32() {
    use half::{bf16, f16};

    let (half_one, brain_one) = (tensor![f16::ONE], tensor![bf16::ONE]);
    assert_eq!(
        half_one
            .broadcast_with::<shape![Dyn, Dyn]>([2100; 2])
            .trace()
            .to_f32(),
        2100.0
    );
    assert_eq!(
        brain_one
            .broadcast_with::<DynRank>([1000; 2])
            .trace()
            .to_f32(),
        1000.0
    );
    let tall = Tensor2::<f16, 4, 3>::from_fn(|[row, _]| if row == 2 { f16::MIN } else { f16::MAX });
    assert_eq!(tall.trace(), f16::MAX);
}
