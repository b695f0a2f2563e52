//! Empty operands whose other extents are too large to loop over or to allocate for.

use rankwise::{Error, MatrixNorm, Triangle, prelude::*};

const HUGE: usize = usize::MAX / 32;

fn make_zeros(dims: &[usize]) -> DynTensor<f32> {
    DynTensor::from_shape_zeros(dims).unwrap()
}

#[test]
fn matrix_with_one_huge_extent() -> Result<(), Error> {
    for dims @ [row_count, column_count] in [[HUGE, 0], [0, HUGE]] {
        let matrix = Tensor::<f32, shape![Dyn, Dyn]>::from_shape_zeros(dims)?;
        for kind in [
            MatrixNorm::Frobenius,
            MatrixNorm::Nuclear,
            MatrixNorm::One,
            MatrixNorm::MinusOne,
            MatrixNorm::Two,
            MatrixNorm::MinusTwo,
            MatrixNorm::Infinity,
            MatrixNorm::MinusInfinity,
        ] {
            assert_eq!(matrix.matrix_norm(kind)?, 0.0);
        }
        assert_eq!((matrix.matrix_rank()?, matrix.trace()), (0, 0.0));
        assert_eq!(matrix.qr()?.q.dims(), [row_count, 0]);
        assert_eq!(matrix.svd()?.vt.dims(), [0, column_count]);
        assert_eq!(matrix.pinv()?.dims(), [column_count, row_count]);
        assert_eq!(
            matrix.lstsq(make_zeros(&[row_count, 0]))?.dims(),
            [column_count, 0]
        );
        assert!(matrix.svdvals()?.is_empty() && matrix.pinv_with_tolerance(0.1)?.is_empty());
        assert!(matrix.kron(tensor![[1.0]]).is_empty());
    }
    assert_eq!(make_zeros(&[0, HUGE]).lu()?.u.dims(), [0, HUGE]);
    assert_eq!(
        make_zeros(&[0, 0]).solve(make_zeros(&[0, HUGE]))?.dims(),
        [0, HUGE]
    );
    Ok(())
}

#[test]
fn batch_with_huge_extents() -> Result<(), Error> {
    let side = HUGE.isqrt();
    for dims in [
        [HUGE, 0, 0],
        [0, side, side],
        [side, side, 0],
        [side, 0, side],
    ] {
        let batch = make_zeros(&dims);
        assert!(batch.qr()?.q.is_empty() && batch.svd()?.u.is_empty());
        assert!(batch.svdvals()?.is_empty() && batch.pinv()?.is_empty());
        let right = make_zeros(&[dims[0], dims[1], 0]);
        assert!(batch.lstsq(&right)?.is_empty());
        if dims[1] == dims[2] {
            assert!(batch.eigh()?.values.is_empty() && batch.eigvalsh()?.is_empty());
            assert!(batch.lu()?.l.is_empty() && batch.cholesky()?.is_empty());
            assert!(batch.inverse()?.is_empty() && batch.expm()?.is_empty());
            assert!(batch.matrix_power(0).is_empty() && batch.matrix_power(5).is_empty());
            assert!(batch.solve(&right)?.is_empty() && batch.cholesky_solve(&right)?.is_empty());
            assert!(batch.solve_triangular(&right, Triangle::Upper)?.is_empty());
        }
    }
    let batch = make_zeros(&[0, side, side]);
    assert!(batch.matrix_norm(MatrixNorm::Two)?.is_empty() && batch.matrix_rank()?.is_empty());
    assert!(batch.slogdet()?.sign.is_empty());
    assert!(
        make_zeros(&[side, 0, 3])
            .cross(tensor![1.0, 0.0, 0.0])
            .is_empty()
    );
    Ok(())
}

#[test]
fn nonempty_results_match_numpy() -> Result<(), Error> {
    let batch = Tensor::<f32, shape![2, Dyn, Dyn]>::from_shape_zeros([2, 0, 0])?;
    assert_eq!(batch.determinant(), tensor![1.0, 1.0]);
    let slogdet = batch.slogdet()?;
    assert_eq!(
        (slogdet.sign, slogdet.logabsdet),
        (tensor![1.0, 1.0], tensor![0.0, 0.0])
    );
    assert_eq!(
        make_zeros(&[2, 3, 0]).lu()?.permutation,
        tensor![[0, 1, 2], [0, 1, 2]]
    );
    assert_eq!(
        make_zeros(&[0, 2]).lstsq(make_zeros(&[0]))?,
        tensor![0.0, 0.0]
    );
    Ok(())
}
