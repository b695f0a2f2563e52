//! The decompositions, by their defining properties, on matrices chosen to be hard.

use fastrand::Rng;
use rankwise::{ErrorKind, Triangle, prelude::*};

pub type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;

/// How many kinds [`hard`] has.
pub const KINDS: usize = 10;

pub fn hard<T: Float>(rng: &mut Rng, kind: usize, dims: [usize; 2]) -> Matrix<T> {
    let epsilon: f64 = T::epsilon().to_f64().unwrap();
    let extreme: f64 = if epsilon > 1e-10 { 1e30 } else { 1e290 };
    let line: Vec<f64> = (0..dims[0] + dims[1])
        .map(|_| f64::from(rng.i8(-3..4)))
        .collect();
    let nearness = epsilon.powf(rng.f64() * 1.5);
    let element = |[i, j]: [usize; 2]| {
        let random = rng.f64() * 2.0 - 1.0;
        T::cast_from(match kind {
            0 => random,
            1 => random * extreme,
            2 => random / extreme,
            3 => 0.0,
            4 => line[i] * line[dims[0] + j],
            5 => f64::from(i == j) + random * nearness,
            6 => f64::from(i == j) * line[i] + random * nearness,
            7 => random * 0.01f64.powi((i + j) as i32),
            8 => (random * 1.3).trunc(),
            _ => random * extreme.powf(rng.f64() * 2.0 - 1.0),
        })
    };
    Tensor::from_shape_fn(dims, element).unwrap()
}

/// `left × diag(weights) × right` by index loops is `expected`, to a few times `n × ε` of its largest element.
#[track_caller]
pub fn assert_product<T: Float>(
    left: &Matrix<T>,
    weights: &[T],
    right: &Matrix<T>,
    expected: &Matrix<T>,
) {
    let wide = |value: T| value.to_f64().unwrap();
    let ([rows, inner], [_, columns]) = (left.dims(), right.dims());
    assert_eq!((expected.dims(), right.dims()[0]), ([rows, columns], inner));
    let size = expected
        .iter()
        .fold(0.0, |most, &element| wide(element).abs().max(most));
    let allowed = 8.0 * rows.max(inner).max(columns) as f64 * wide(T::epsilon()) * size;
    for (i, j) in (0..rows * columns).map(|at| (at / columns, at % columns)) {
        let term = |k| {
            wide(left[[i, k]])
                * weights.get(k).map_or(1.0, |&weight| wide(weight))
                * wide(right[[k, j]])
        };
        let error = ((0..inner).map(term).sum::<f64>() - wide(expected[[i, j]])).abs();
        assert!(
            error <= allowed,
            "{error:e} above {allowed:e} in {expected:e}"
        );
    }
}

#[track_caller]
fn assert_orthonormal<T: Float>(columns: &Matrix<T>) {
    let identity =
        Matrix::from_shape_fn([columns.dims()[1]; 2], |[i, j]| T::cast_from(i == j)).unwrap();
    assert_product(&columns.transpose().to_tensor(), &[], columns, &identity);
}

#[track_caller]
pub fn assert_svd<T: Float>(a: &Matrix<T>, u: &Matrix<T>, s: &[T], vt: &Matrix<T>) {
    assert_eq!(s.len(), a.dims()[0].min(a.dims()[1]));
    assert!(
        s.iter().rev().is_sorted() && s.iter().all(|value| value.is_sign_positive()),
        "{s:?}"
    );
    assert_product(u, s, vt, a);
    assert_orthonormal(u);
    assert_orthonormal(&vt.transpose().to_tensor());
}

#[track_caller]
pub fn assert_eigh<T: Float>(lower: &Matrix<T>, values: &[T], vectors: &Matrix<T>) {
    let a = Matrix::from_shape_fn(lower.dims(), |[i, j]| lower[[i.max(j), i.min(j)]]).unwrap();
    assert!(values.is_sorted(), "{values:?}");
    assert_product(vectors, values, &vectors.transpose().to_tensor(), &a);
    assert_orthonormal(vectors);
}

fn check_runtime<T: Float>(rng: &mut Rng, kind: usize) {
    let (rows, columns) = (rng.usize(..11), rng.usize(..11));
    let a = hard::<T>(rng, kind, [rows, columns]);
    let stored = a.to_order(ColMajor);

    let svd = stored.svd().unwrap();
    assert_svd(&a, &svd.u, svd.s.as_slice(), &svd.vt);
    assert_eq!(a.svdvals().unwrap(), svd.s);

    let qr = stored.qr().unwrap();
    assert_product(&qr.q, &[], &qr.r, &a);
    assert_orthonormal(&qr.q);
    assert_eq!(qr.r.triu(0), qr.r);

    let lu = stored.lu().unwrap();
    assert_product(&lu.l, &[], &lu.u, &a.take(Axis::<0>, &lu.permutation));
    assert_eq!((lu.l.tril(0), lu.u.triu(0)), (lu.l.clone(), lu.u));
    assert!(lu.l.norm_max() <= T::ONE && lu.permutation.sorted(Last).into_iter().eq(0..rows));

    let square = hard::<T>(rng, kind, [rows; 2]).tril(0);
    let eigh = square.eigh().unwrap();
    assert_eigh(&square, eigh.values.as_slice(), &eigh.vectors);
    assert_eq!(square.eigvalsh().unwrap(), eigh.values);
}

#[test]
fn hard_matrices_are_reconstructed() {
    let rng = &mut Rng::with_seed(1);
    for kind in (0..KINDS).cycle().take(400) {
        check_runtime::<f32>(rng, kind);
        check_runtime::<f64>(rng, kind);
    }
}

/// This is generic code, so it also shows that no `where` clause is needed.
fn check_static<T: Float, const M: usize, const N: usize>(rng: &mut Rng, kind: usize) {
    fn runtime<T: Float, A: Dim, B: Dim>(matrix: Tensor<T, (A, B)>) -> Matrix<T> {
        Matrix::from_shape_fn(matrix.dims(), |index| matrix[index]).unwrap()
    }
    let given = hard::<T>(rng, kind, [M, N]);
    let a = Tensor2::<T, M, N>::from_fn(|index| given[index]);
    let (svd, qr, lu) = (a.svd().unwrap(), a.qr().unwrap(), a.lu().unwrap());
    assert_svd(&given, &runtime(svd.u), svd.s.as_slice(), &runtime(svd.vt));
    assert_product(&runtime(qr.q), &[], &runtime(qr.r), &given);
    assert_product(
        &runtime(lu.l),
        &[],
        &runtime(lu.u),
        &given.take(Axis::<0>, lu.permutation.as_slice()),
    );
    let square = Tensor2::<T, N, N>::from_fn(|[i, j]| given[[i.max(j), i.min(j)]]);
    let eigh = square.eigh().unwrap();
    assert_eigh(
        &runtime(square),
        eigh.values.as_slice(),
        &runtime(eigh.vectors),
    );
}

#[test]
fn static_shapes_are_as_accurate() {
    let rng = &mut Rng::with_seed(2);
    for kind in (0..KINDS).cycle().take(200) {
        check_static::<f32, 1, 1>(rng, kind);
        check_static::<f32, 2, 2>(rng, kind);
        check_static::<f64, 2, 2>(rng, kind);
        check_static::<f32, 3, 3>(rng, kind);
        check_static::<f64, 7, 6>(rng, kind);
    }
}

#[test]
fn nan_and_infinity_are_errors_wherever_they_are() {
    for bad in [f32::NAN, f32::INFINITY] {
        for at in 0..9 {
            let a = Tensor2::<f32, 3, 3>::from_fn(|[i, j]| {
                if 3 * i + j == at {
                    bad
                } else {
                    f32::from(i == j)
                }
            });
            let errors = [
                a.qr().err(),
                a.lu().err(),
                a.svd().err(),
                a.eigh().err(),
                a.pinv().err(),
                a.expm().err(),
                a.slogdet().err(),
                a.matrix_rank().err(),
                a.matrix_norm(Default::default()).err(),
                Tensor2::<f32, 3, 3>::eye().lstsq(a).err(),
            ];
            assert_eq!(
                errors.map(|error| error.unwrap().kind()),
                [ErrorKind::NotFinite; 10]
            );
        }
    }
}

#[test]
fn a_triangular_system_reads_one_half() {
    let a = tensor![[2.0, f64::NAN], [1.0, 4.0]];
    assert_eq!(
        a.solve_triangular(tensor![2.0, 9.0], Triangle::Lower),
        Ok(tensor![1.0, 2.0])
    );
    assert_eq!(
        a.transpose()
            .solve_triangular(tensor![[4.0], [8.0]], Triangle::Upper),
        Ok(tensor![[1.0], [2.0]])
    );
    let flat = tensor![[1.0, 0.0], [1.0, 0.0]].solve_triangular(tensor![1.0, 1.0], Triangle::Lower);
    assert_eq!(flat.unwrap_err().kind(), ErrorKind::Singular);
}

#[test]
fn a_tolerance_decides_the_rank() {
    let a = tensor![[4.0, 0.0], [0.0, 1e-3]];
    assert_eq!(
        (a.matrix_rank(), a.matrix_rank_with_tolerance(1e-3)),
        (Ok(2), Ok(1))
    );
    assert_eq!(
        a.pinv_with_tolerance(1e-3),
        Ok(tensor![[0.25, 0.0], [0.0, 0.0]])
    );
    assert_eq!(
        a.lstsq_with_tolerance(tensor![8.0, 1.0], 1e-3),
        Ok(tensor![2.0, 0.0])
    );
    assert_eq!(
        a.pinv_with_tolerance(f64::NAN).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn generic_code_refuses_a_wide_matrix() {
    fn values<L: Dim>(a: &Tensor<f64, (L, Const<3>)>) -> Result<Tensor1<f64, 3>, rankwise::Error> {
        a.svdvals()
    }
    let wide = Tensor::<f64, shape![Dyn, 3]>::from_shape_ones([2, 3]).unwrap();
    assert!(
        values(&wide)
            .unwrap_err()
            .to_string()
            .contains("[2, 3] needs at least as many rows")
    );
    assert_eq!(wide.svdvals().unwrap().dims(), [2]);
}
