//! Tracks a pendulum from its sideways position alone: `cargo run --example unscented`.
//!
//! `filter.rs` has the filter, and `reference.py` has the same one in NumPy.

mod filter;

use filter::Unscented;
use rankwise::{Error, prelude::*};

const SECONDS_PER_STEP: f64 = 0.1;

/// The state is the angle and its rate. The noise is a stray acceleration.
fn swing(state: Tensor1<f64, 2>, noise: Tensor1<f64, 1>) -> Tensor1<f64, 2> {
    let rate = state[1] + (noise[0] - 9.81 * state[0].sin()) * SECONDS_PER_STEP;
    tensor![state[0] + rate * SECONDS_PER_STEP, rate]
}

fn main() -> Result<(), Error> {
    let mut filter = Unscented {
        x: tensor![0.3, 0.0],
        p: Tensor2::<f64, 2, 2>::IDENTITY * 0.1,
    };
    for position in [0.45, 0.35, 0.25, 0.09, -0.05, -0.22] {
        filter.predict(&tensor![[0.01]], swing)?;
        filter.update(&tensor![position], &tensor![[0.0004]], |state, noise| {
            noise + state[0].sin()
        })?;
        println!("angle and rate {:.2}", filter.x);
    }
    Ok(())
}
