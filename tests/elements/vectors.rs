//! Cross and Kronecker products, and vector norms.

use fastrand::Rng;
use rankwise::{ErrorKind, prelude::*};

use crate::oracle::{matrix, random_view};

#[test]
fn cross_products_broadcast() {
    let rng = &mut Rng::with_seed(2);
    let buffer: Vec<i32> = (0..100).map(|_| rng.i32(-9..9)).collect();
    for [m, n] in [[5, 5], [1, 4], [4, 1], [0, 1], [1, 0]].repeat(6) {
        let (a, b) = (
            random_view(rng, &buffer, [m, 3]),
            random_view(rng, &buffer[9..], [n, 3]),
        );
        let expected = matrix([if m == 1 { n } else { m }, 3], |[i, j]| {
            let term = |j, k| a[[i % m, j % 3]] * b[[i % n, k % 3]];
            term(j + 1, j + 2) - term(j + 2, j + 1)
        });
        assert_eq!(a.cross(b), expected);
    }
    let mut refusal = |left, right| {
        let left = random_view(rng, &buffer, left);
        left.try_cross(random_view(rng, &buffer, right))
            .unwrap_err()
            .to_string()
    };
    assert!(refusal([2, 3], [2, 1]).contains("[2, 3] and [2, 1] have no cross product"));
    assert!(refusal([2, 3], [4, 3]).contains("[2, 3] and [4, 3]"));
}

#[test]
fn kronecker_products() {
    let rng = &mut Rng::with_seed(3);
    let buffer: Vec<i32> = (0..100).map(|_| rng.i32(-9..9)).collect();
    for _ in 0..60 {
        let [m, n, p, q] = [(); 4].map(|()| rng.usize(0..5));
        let (a, b) = (
            random_view(rng, &buffer, [m, n]),
            random_view(rng, &buffer[9..], [p, q]),
        );
        let expected = matrix([m * p, n * q], |[i, j]| {
            a[[i / p, j / q]] * b[[i % p, j % q]]
        });
        assert_eq!(a.kron(b), expected);
        let mut turned = matrix([n * q, m * p], |_| 77);
        a.kron_into(b, turned.view_mut().transpose());
        assert_eq!(turned.transpose(), expected);
    }
    let (row, column) = (tensor![1, 2], tensor![[1], [10]]);
    let long: Tensor1<i32, 4> = row.kron(row);
    assert_eq!(long, tensor![1, 2, 2, 4]);
    assert_eq!(row.into_dyn().kron(column), tensor![[1, 2], [10, 20]]);
    let cube = tensor![[[1]]].into_dyn();
    assert_eq!(
        cube.try_kron(column).unwrap_err().kind(),
        ErrorKind::ShapeMismatch
    );
    let error = row.try_kron_into(row, &mut tensor![0, 0, 0]).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("has shape [4], but the destination has [3]")
    );
}

#[test]
fn vector_norms_along_axes() {
    let rng = &mut Rng::with_seed(4);
    let buffer: Vec<f64> = (0..2000).map(|_| f64::from(rng.i32(-40..40))).collect();
    for dims in [[3, 150], [150, 3], [9, 9]].repeat(5) {
        let x = random_view(rng, &buffer, dims);
        let (l1, max) = (x.norm_l1_axis(Axis::<1>), x.norm_max_axis(Axis::<1>));
        for i in 0..dims[0] {
            let sizes = (0..dims[1]).map(|j| x[[i, j]].abs());
            assert_eq!(
                (l1[[i]], max[[i]]),
                (sizes.clone().sum(), sizes.fold(0.0, f64::max))
            );
        }
        for order in [3.0, 0.5, -1.0] {
            for (i, norm) in x.norm_lp_axis(Axis::<1>, order).into_iter().enumerate() {
                let powers: f64 = (0..dims[1]).map(|j| x[[i, j]].abs().powf(order)).sum();
                assert!((norm - powers.powf(1.0 / order)).abs() <= 1e-13 * norm);
            }
        }
    }
}

#[test]
fn vector_norms_at_the_edges() {
    let x = tensor![3e30f32, -4e30, 0.0];
    let norms = [0.0, f32::INFINITY, f32::NEG_INFINITY, -2.0].map(|order| x.norm_lp(order));
    assert_eq!(norms, [2.0, 4e30, 0.0, 0.0]);
    assert!((x.norm_lp(2.0) / 5e30 - 1.0).abs() < 1e-6);
    let x = tensor![1.0, f32::NAN, f32::INFINITY];
    assert!(
        [x.norm_max(), x.norm_l1(), x.norm_lp(-1.0)]
            .iter()
            .all(|norm| norm.is_nan())
    );
    let empty = matrix([0, 2], |_| 1.0);
    assert_eq!(empty.norm_max_axis(Axis::<1>).len(), 0);
    assert_eq!(empty.norm_max_axis(Axis::<0>), tensor![0.0, 0.0]);
}
