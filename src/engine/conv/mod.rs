//! Convolutions, and layers with prepacked weights.
//!
//! A convolution is the matrix product of an image's patches and its kernel (`products`). Neither is
//! materialized as a matrix, since the blocked product packs one block at a time (`im2col`). The inner axis
//! of a depthwise convolution is too short for that, so it has a separate kernel (`depthwise`). A layer
//! (`prepared`) stores its weights as packed panels, and may use Winograd's method, which replaces
//! multiplications by additions (`winograd`). Only layers allocate.
//!
//! The unsafe functions in this module require *valid images*: see [`Images`].

#[cfg(feature = "alloc")]
mod activation;
mod depthwise;
mod entry;
mod im2col;
mod images;
#[cfg(feature = "alloc")]
mod prepared;
mod products;
#[cfg(all(test, feature = "alloc"))]
mod tests;
mod tuning;
#[cfg(feature = "alloc")]
mod winograd;

#[cfg(feature = "alloc")]
pub use activation::Activation;
pub(crate) use entry::convolve;
pub(crate) use images::{Images, Weights};
#[cfg(feature = "alloc")]
pub(crate) use prepared::{Bias, PreparedConv, PreparedLinear};
