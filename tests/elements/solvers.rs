//! Systems of numbers that are not primitive.

use rankwise::{ErrorKind, Field, prelude::*};

/// `is_near` compares two numbers. The first matrix needs its rows exchanged.
fn solves<T: Field + core::fmt::Debug>(number: impl Fn(i8) -> T, is_near: impl Fn(T, T) -> bool) {
    let a = tensor![[0, 2, 1], [4, 1, -1], [2, -3, 3]].map(|&whole| number(whole));
    let x = tensor![1, -2, 3].map(|&whole| number(whole));
    let near = |actual: Tensor1<T, 3>| {
        assert!(
            actual.iter().zip(&x).all(|(&a, &b)| is_near(a, b)),
            "{actual:?}"
        )
    };
    let right = a.matmul(x);
    near(a.solve(right).unwrap());
    near(a.inverse().unwrap().matmul(right));
    near(
        stack(Axis::<0>, (a, a, a, a, a))
            .solve(right)
            .unwrap()
            .slice(s![4])
            .to_tensor(),
    );
    let [[p, q, r], rest @ ..] = a.into_array();
    let minor = |i: usize, j: usize| rest[0][i] * rest[1][j] - rest[0][j] * rest[1][i];
    assert!(is_near(
        a.determinant() / (p * minor(1, 2) - q * minor(0, 2) + r * minor(0, 1)),
        T::one()
    ));
    let flat = a.take(Axis::<0>, [0, 1, 1]);
    assert_eq!(flat.solve(right).unwrap_err().kind(), ErrorKind::Singular);
}

#[test]
fn floats_under_the_open_bound() {
    solves(f32::from, |a, b| (a - b).abs() < 1e-5);
}

#[cfg(feature = "num-complex")]
#[test]
fn complex_numbers() {
    let number = |whole| rankwise::Complex::new(f32::from(whole), f32::from(whole * whole % 3));
    solves(number, |a, b| (a - b).norm_sqr() < 1e-10);
}

#[cfg(feature = "half")]
#[test]
fn halves() {
    solves(half::f16::from, |a, b| (a - b).to_f32().abs() < 0.02);
}

#[cfg(feature = "fixed")]
#[test]
fn fixed_point_numbers() {
    solves(fixed::types::I16F16::from_num, |a, b| (a - b).abs() < 0.001);
}

#[cfg(feature = "num-dual")]
#[test]
fn dual_numbers() {
    let number = |whole| num_dual::Dual64::new(f64::from(whole), f64::from(whole % 3));
    solves(number, |a, b| {
        (a.re - b.re).abs() + (a.eps - b.eps).abs() < 1e-13
    });
}

#[cfg(feature = "num-dual")]
#[test]
fn a_singular_determinant_keeps_its_derivative() {
    let singular = [
        tensor![[1, 2, 3], [2, 4, 6], [0, 1, 1]],
        tensor![[0, 2, 1], [0, 4, 4], [0, 1, 8]],
        tensor![[1, 2, 4], [2, 4, 0], [4, 8, 1]],
        tensor![[0, 0, 1], [0, 0, 2], [0, 0, 4]],
    ];
    for values in singular.map(|whole| whole.cast::<f64>()) {
        for (index, _) in values.indexed_iter() {
            let mut duals = values.map(|&value| num_dual::Dual64::from(value));
            duals[index].eps = 1.0;
            // A determinant is linear in each element.
            let mut moved = values;
            moved[index] += 1.0;
            let determinant = duals.determinant();
            assert_eq!(determinant.re, 0.0);
            assert!(
                (determinant.eps - moved.determinant()).abs() < 1e-12,
                "{values} at {index:?}"
            );
        }
    }
}
