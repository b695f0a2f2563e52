//! Operations for running neural networks.
//!
//! Images have the axes `[batch, height, width, channels]` and signals `[batch, length, channels]`, in any
//! layout. The batch axis is optional. Kernels have the axes `[outputs, height, width, inputs]`.

pub mod int8;
pub(crate) mod norm;
mod pool;

pub(crate) mod conv;
#[cfg(feature = "alloc")]
mod conv2d;
#[cfg(feature = "alloc")]
pub(crate) mod linear;

#[cfg(feature = "alloc")]
pub use crate::engine::conv::Activation;
pub use crate::shape::window::{Margins, Padded, Same, Valid, Window};
#[cfg(feature = "alloc")]
pub use {conv2d::Conv2d, linear::Linear};
