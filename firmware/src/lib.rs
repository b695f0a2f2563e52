//! The work that the firmware programs run, measure and link.
#![no_std]

pub mod baselines;
pub mod classifier;
pub mod digits;
pub mod formulas;
pub mod kalman;
#[rustfmt::skip]
pub mod quantized;
pub mod rearrange;
#[path = "../../examples/unscented/filter.rs"]
pub mod unscented;
