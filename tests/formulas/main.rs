//! The vector math, and formulas in one pass.
#![cfg(feature = "alloc")]

mod accuracy;
mod destinations;
mod expressions;
mod layouts;
mod reductions;
mod softmax;
#[cfg(feature = "rayon")]
mod threads;

use rankwise::prelude::*;

type Vector = Tensor<f32, shape![Dyn]>;
type Matrix = Tensor<f32, shape![Dyn, Dyn]>;

/// Seeded multiples of 1/16 from -4 to 4, whose sums and products are mostly exact.
fn make_matrix(dims: [usize; 2], seed: u64) -> Matrix {
    let mut random = fastrand::Rng::with_seed(seed);
    Matrix::from_shape_fn(dims, |_| f32::from(random.i8(-64..=64)) / 16.0).unwrap()
}

/// Compiles only if both have one type.
#[track_caller]
fn assert_same<X: PartialEq + std::fmt::Debug>(fused: X, ordinary: X) {
    assert_eq!(fused, ordinary);
}
