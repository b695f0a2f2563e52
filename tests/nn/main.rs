//! The operations of neural networks, against index loops.
#![cfg(all(feature = "nn", feature = "std"))]

#[path = "../support/mod.rs"]
pub mod support;

mod activations;
mod conv;
mod conv_outliers;
mod int8;
mod linear;
mod norms;
mod pooling;
