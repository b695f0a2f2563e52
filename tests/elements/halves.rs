use half::{bf16, f16};
use rankwise::prelude::*;

use crate::oracle::{matrix, sums_and_products};

#[test]
fn sums_and_matrix_products() {
    sums_and_products(|rng| f16::from(rng.i8(-2..=2)));
}

/// In `f16` a count would stall at 2048, and in `bf16` at 256.
#[test]
fn sums_accumulate_in_f32() {
    let (ones, count) = (matrix([5000, 8], |_| f16::ONE), f16::from_f32(5000.0));
    assert_eq!(ones.sum_axis(Axis::<0>), Tensor1::<_, 8>::full(count));
    assert_eq!(
        ones.transpose().matmul(&ones),
        Tensor2::<_, 8, 8>::full(count)
    );
    assert_eq!(
        einsum!("ij,ij->j", &ones, &ones),
        Tensor1::<_, 8>::full(count)
    );

    let swamped = tensor![256.0, 1.0, 1.0].cast::<bf16>();
    assert_eq!(swamped.sum().to_f32(), 258.0);
    assert_eq!(swamped.dot(swamped.ones_like()).to_f32(), 258.0);
}

#[test]
fn statistics_do_not_overflow_on_the_way() {
    let x = matrix([20, 20], |_| f16::from_f32(-1000.0));
    assert_eq!((x.mean().to_f32(), x.norm().to_f32()), (-1000.0, 20000.0));
    assert_eq!(x.norm_max().to_f32(), 1000.0);
    let factors = tensor![1024.0, 1024.0, 1.0 / 4096.0].cast::<f16>();
    assert_eq!(factors.product().to_f32(), 256.0);
    assert_eq!(tensor![bf16::MAX, bf16::MAX].mean(), bf16::MAX);
}

/// Repeated multiplication in `f16` would give 0 for the first result, and be several percent off for the second.
#[test]
fn integer_powers_round_once() {
    let x = tensor![2.0, 1.001, -300.0].cast::<f16>();
    for exponent in [-20, -2, 3, 1000] {
        let expected = x.map(|base| f16::from_f64(libm::pow(base.to_f64(), exponent.into())));
        assert_eq!(
            (x.powi(exponent), fuse!(x.powi(exponent))),
            (expected, expected)
        );
    }
    let two = tensor![2.0].cast::<bf16>();
    assert_eq!(
        fuse!(two.powi(-130))[[0]].to_f32(),
        f32::MIN_POSITIVE / 16.0
    );
    assert_eq!(two.recip()[[0]].to_f32(), 0.5);
}
