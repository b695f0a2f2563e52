//! A primitive number behaves under an open bound as it does under `Number`.

use rankwise::{Semiring, prelude::*};

use crate::oracle::{Matrix, matrix, sums_and_products};

fn total<T: Semiring>(x: &Matrix<T>) -> T {
    x.sum()
}

#[test]
fn signed_integers_take_the_unsigned_kernels() {
    sums_and_products(|rng| rng.i32(-1000..1000));
}

#[test]
fn a_float_sum_is_still_compensated() {
    let sum = total(&matrix([1000, 1000], |_| 0.1f32));
    assert!((sum - 1e5).abs() < 0.1, "{sum}");
    assert!(total(&matrix([3, 3], |_| -0.0f32)).is_sign_positive());
}

#[test]
fn an_integer_sum_may_overflow_on_the_way() {
    let signs = [i32::MAX, i32::MAX, -i32::MAX, -i32::MAX];
    assert_eq!(total(&matrix([30, 4], |[_, j]| signs[j])), 0);
}

#[test]
fn a_literal_takes_its_type_from_its_norm() {
    let norm: f32 = tensor![3.0, 4.0].norm();
    let sizes: Tensor1<i8, 2> = tensor![-3, 4].abs();
    assert_eq!((norm, sizes), (5.0, tensor![3, 4]));
}

#[test]
fn a_cast_takes_its_type_from_a_norm_or_an_absolute_value() {
    let x = tensor![[3u8, 4], [0, 12]];
    let norm: f32 = x.cast().norm();
    let norms: Tensor1<f64, 2> = x.cast().norm_axis(Last);
    let sizes: Tensor2<i16, 2, 2> = x.cast().abs();
    assert_eq!(
        (norm, norms, sizes),
        (13.0, tensor![5.0, 12.0], tensor![[3, 4], [0, 12]])
    );
}
