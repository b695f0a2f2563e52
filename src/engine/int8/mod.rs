//! Kernels for quantized networks, over row-major `i8` tensors.
//!
//! No kernel is generic over a shape, so a network has one copy of each regardless of its layer count. No
//! kernel can panic. Each file iterates over one operation's pixels, and calls the inner loops of
//! `simd::int8`.

mod addition;
mod convolution;
mod depthwise;
mod limits;
mod pooling;
mod softmax;

pub(crate) use addition::Addition;
pub(crate) use convolution::{convolve, fully_connected};
pub(crate) use depthwise::convolve_depthwise;
pub(crate) use limits::Limits;
pub(crate) use pooling::pool;
pub(crate) use softmax::Exponential;
