//! Leading axes as a batch.

use fastrand::Rng;
use rankwise::{Error, ErrorKind, Triangle, prelude::*};

use crate::decompositions::{KINDS, Matrix, assert_eigh, assert_svd, hard};
use crate::support::{Scattered, broadcast_index, indices};

type Batch<T> = Tensor<T, shape![Dyn, Dyn, Dyn]>;

fn check_hard<T: Float>(rng: &mut Rng, side: usize) {
    let matrices: Vec<Matrix<T>> = (0..150)
        .map(|index| hard(rng, index % KINDS, [side; 2]))
        .collect();
    let batch =
        Batch::from_shape_fn([150, side, side], |[index, i, j]| matrices[index][[i, j]]).unwrap();
    let lower = batch.tril(0);
    let (svd, eigh) = (batch.svd().unwrap(), lower.eigh().unwrap());
    assert_eq!(
        (batch.svdvals().unwrap(), lower.eigvalsh().unwrap()),
        (svd.s.clone(), eigh.values.clone())
    );
    for (index, a) in matrices.iter().enumerate() {
        let of = |batch: &Batch<T>| batch.slice(s![index]).to_tensor();
        assert_svd(
            a,
            &of(&svd.u),
            svd.s.slice(s![index]).as_slice(),
            &of(&svd.vt),
        );
        assert_eigh(
            a,
            eigh.values.slice(s![index]).as_slice(),
            &of(&eigh.vectors),
        );
    }
}

#[test]
fn hard_matrices_share_a_vector_with_easy_ones() {
    let rng = &mut Rng::with_seed(1);
    for side in 0..6 {
        check_hard::<f32>(rng, side);
        check_hard::<f64>(rng, side);
    }
}

#[test]
fn an_error_names_the_first_matrix_that_fails() {
    for spoiled in [0, 17, 69] {
        let with = |matrix: Tensor2<f32, 3, 3>| {
            let element = |[a, b, i, j]: [usize; 4]| match 10 * a + b {
                index if index == spoiled || index == 69 => matrix[[i, j]],
                _ => f32::from(i == j),
            };
            Tensor4::<f32, 7, 10, 3, 3>::from_fn(element)
        };
        let place = format!(
            "in the batch of shape [7, 10, 3, 3], the matrix at {:?}",
            [spoiled / 10, spoiled % 10]
        );
        let flat = with(tensor![
            [5.0, -11.0, 0.0],
            [-11.0, 26.0, 3.0],
            [0.0, 3.0, 5.0]
        ]);
        assert_eq!(
            flat.inverse().unwrap_err().to_string(),
            format!("{place} is singular")
        );
        assert_eq!(
            flat.solve(tensor![1.0, 2.0, 3.0]).unwrap_err().to_string(),
            format!("{place} is singular")
        );
        assert_eq!(
            flat.cholesky().unwrap_err().to_string(),
            format!("{place} is not positive definite")
        );
        let broken = with(tensor![
            [1.0, 0.0, f32::NAN],
            [0.0, 1.0, 0.0],
            [0.0, 0.0, 1.0]
        ]);
        for error in [
            broken.svd().err(),
            broken.eigh().err(),
            broken.inverse().err(),
            broken.cholesky().err(),
        ] {
            let error = error.unwrap();
            assert!(error.kind() == ErrorKind::NotFinite && error.to_string().starts_with(&place));
        }
        assert!(broken.determinant()[[spoiled / 10, spoiled % 10]].is_nan());
    }
}

#[test]
fn both_sides_broadcast() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..40 {
        let (batch, side, columns) = (
            [rng.usize(..4), rng.usize(1..20)],
            rng.usize(1..6),
            rng.usize(..3),
        );
        let mut operand = |last| {
            let [first, second] = batch.map(|extent| if rng.bool() { extent } else { 1 });
            let mut values = rng.fork();
            Scattered::new(rng, &[first, second, side, last], |_| values.f64() - 0.5)
        };
        let (a, b) = (operand(side), operand(columns));
        let (left, right) = (
            a.view().into_shape::<shape![Dyn, Dyn, Dyn, Dyn]>(),
            b.view(),
        );
        for x in [left.solve(right).unwrap(), left.lstsq(right).unwrap()] {
            assert_eq!(x.dims()[2..], [side, columns]);
            for index in indices(&x.dims()) {
                let [p, q, i, j] = index[..] else {
                    unreachable!()
                };
                let term = |k| a.at(&broadcast_index(&[p, q, i, k], &a.dims)) * x[[p, q, k, j]];
                let error =
                    (0..side).map(term).sum::<f64>() - b.at(&broadcast_index(&index, &b.dims));
                assert!(error.abs() < 1e-10);
            }
        }
    }
}

#[test]
fn dynamic_rank_matrix_accepts_a_batch_of_right_hand_sides() -> Result<(), Error> {
    let matrix = tensor![[2.0, 0.0], [1.0, 4.0]].into_dyn();
    let expected = Tensor3::<f64, 5, 2, 3>::from_fn(|[index, i, j]| (6 * index + 3 * i + j) as f64);
    let right = tensor![[2.0, 0.0], [1.0, 4.0]].matmul(expected);
    let gram_right = tensor![[4.0, 2.0], [2.0, 17.0]].matmul(expected);
    let static_solution: Tensor3<f64, 5, 2, 3> = matrix.solve(right)?;
    assert_eq!(static_solution, expected);
    assert_eq!(matrix.solve(right.into_dyn())?, expected);
    assert_eq!(matrix.solve_triangular(right, Triangle::Lower)?, expected);
    assert_eq!(matrix.cholesky_solve(gram_right.into_dyn())?, expected);
    assert!((matrix.lstsq(right)? - expected).norm_max() < 1e-13);
    Ok(())
}

#[test]
fn result_types() {
    let batch = Tensor3::<f64, 5, 2, 2>::from_fn(|[index, i, j]| {
        ((index + 1) * usize::from(i == j)) as f64
    });
    let determinants: Tensor1<f64, 5> = batch.determinant();
    let ranks: Tensor1<usize, 5> = batch.matrix_rank().unwrap();
    let solutions: Tensor2<f64, 5, 2> = batch.solve(tensor![60.0, 120.0]).unwrap();
    let lu = batch.slice(s![.., ..1]).lu().unwrap();
    let (l, u): (Tensor3<f64, 5, 1, 1>, Tensor3<f64, 5, 1, 2>) = (lu.l, lu.u);
    assert_eq!(
        (determinants, ranks),
        (
            tensor![1.0, 4.0, 9.0, 16.0, 25.0],
            Tensor1::<usize, 5>::full(2)
        )
    );
    assert_eq!(solutions.slice(s![3]), tensor![15.0, 30.0]);
    assert_eq!(l.matmul(u), batch.slice(s![.., ..1]));
    assert_eq!(batch.into_dyn().matrix_power(2), batch * batch);
    assert_eq!(batch.matrix_power(0), batch.sign());
    assert!(
        Batch::<f64>::from_shape_zeros([1 << 30, 0, 0])
            .unwrap()
            .inverse()
            .is_ok()
    );
}

#[test]
fn empty_results_take_no_time_or_memory() {
    let zeros = |dims| Batch::<f64>::from_shape_zeros(dims).unwrap();
    assert!(zeros([0, 1 << 24, 1 << 24]).determinant().is_empty());
    let rights = zeros([1 << 53, 64, 0]);
    let identity = zeros([1, 64, 64]) + Tensor2::<f64, 64, 64>::eye();
    assert_eq!(identity.solve(&rights).unwrap().dims(), rights.dims());
    assert_eq!(
        zeros([1, 64, 64]).solve(&rights).unwrap_err().kind(),
        ErrorKind::Singular
    );
}
