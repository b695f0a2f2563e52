//! Checks the batched kernels on each instruction set, against their definitions and the scalar algorithms.

use fastrand::Rng;

use crate::prelude::*;
use crate::simd::on_each_instruction_set;

fn check_kernels<T: Float>(rng: &mut Rng, order: usize) {
    let mut make_random_batch = |columns| {
        let element = |_| T::cast_from(rng.f64() * 2.0 - 1.0);
        Tensor::<T, shape![Dyn, Dyn, Dyn]>::from_shape_fn([83, order, columns], element).unwrap()
    };
    let (a, b) = (make_random_batch(order), make_random_batch(2));
    let positive_definite = a.matmul(a.permute(axes![0, 2, 1]));
    let (inverses, solutions, factors) = (
        a.inverse().unwrap(),
        a.solve(&b).unwrap(),
        positive_definite.cholesky().unwrap(),
    );
    let (determinants, eigh, svd) = (
        a.determinant(),
        positive_definite.eigh().unwrap(),
        a.svd().unwrap(),
    );
    for index in 0..83 {
        type Matrix<T> = Tensor<T, shape![Dyn, Dyn]>;
        let get_matrix = |batch: &Tensor<T, shape![Dyn, Dyn, Dyn]>| {
            batch.index_axis(Axis::<0>, index).to_tensor()
        };
        let assert_close = |actual: Matrix<T>, expected: &Matrix<T>, scale: T| {
            assert!(
                (&actual - expected).norm() < T::epsilon() * T::cast_from(100) * scale,
                "{actual} {expected}"
            );
        };
        let (a, positive_definite) = (get_matrix(&a), get_matrix(&positive_definite));
        assert_close(
            a.matmul(get_matrix(&inverses)).matmul(&a),
            &a,
            get_matrix(&inverses).norm(),
        );
        assert_close(
            a.matmul(get_matrix(&solutions)),
            &get_matrix(&b),
            get_matrix(&solutions).norm(),
        );
        assert_close(
            get_matrix(&factors).matmul(get_matrix(&factors).transpose()),
            &positive_definite,
            T::ONE,
        );
        let (values, vectors) = (
            eigh.values.index_axis(Axis::<0>, index),
            get_matrix(&eigh.vectors),
        );
        assert_close(
            (&vectors * values).matmul(vectors.transpose()),
            &positive_definite,
            T::ONE,
        );
        assert_close(
            (get_matrix(&svd.u) * svd.s.index_axis(Axis::<0>, index)).matmul(get_matrix(&svd.vt)),
            &a,
            T::ONE,
        );
        assert!((determinants[index] - a.determinant()).abs() < T::epsilon() * T::cast_from(20));
    }
}

#[test]
fn batched_kernels_match_definitions() {
    on_each_instruction_set(|_| {
        let rng = &mut Rng::with_seed(5);
        for order in 2..=4 {
            check_kernels::<f32>(rng, order);
            check_kernels::<f64>(rng, order);
        }
    });
}
