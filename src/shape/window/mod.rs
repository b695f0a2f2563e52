//! The shape rules of sliding windows, for convolution and pooling.
//!
//! `arguments` has the public argument types, and `inference` computes the result's shape as a type.
//! `filter` implements the same rule on integers, and returns a `geometry`. `operation` applies that rule
//! to shapes, at compile time or at run time.

mod arguments;
mod filter;
mod geometry;
mod inference;
mod operation;

pub use arguments::{Margins, Padded, PaddingArg, Same, SizesArg, Valid, Window, WindowArg};
#[allow(unused_imports)]
pub(crate) use geometry::{AxisGeometry, Geometry};
pub use inference::{Convolve1d, Convolve2d, Pool1d, Pool2d};
#[allow(unused_imports)]
pub(crate) use operation::{Conv, Pool, WindowOperation, check_window, static_geometry};
#[cfg(feature = "nn")]
pub(crate) use {arguments::Grouped, operation::Depthwise};
