//! Runs an attention layer over sequences of several lengths: `cargo run --example attention`.

mod layer;

use layer::{Attention, Tokens};
use rankwise::prelude::*;

fn main() -> Result<(), rankwise::Error> {
    let weights = |seed: usize| {
        Tensor2::<f32, 8, 8>::from_fn(|[i, j]| ((seed + 3 * i + j * j) as f32).sin() / 3.0)
    };
    let layer = Attention::<f32, 8, 2, 4> {
        gain: Tensor::ones(),
        bias: Tensor::zeros(),
        query: weights(1).into_shape(),
        key: weights(2).into_shape(),
        value: weights(3).into_shape(),
        output: weights(4).into_shape(),
    };
    for length in [1, 4] {
        let tokens = Tokens::<f32, 8>::from_shape_fn([length, 8], |[i, j]| {
            ((i + 1) as f32 * j as f32).cos()
        })?;
        println!("{:.3}\n", layer.forward(&tokens));
    }
    Ok(())
}
