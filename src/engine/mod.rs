//! The loop engine: kernels over raw pointers, each written once over `simd`.
//!
//! Every kernel family plans its loops, then runs them. Small static shapes are planned at compile time and
//! inlined into the caller. Other shapes call kernels that all shapes share. On bare metal every loop is
//! inline, and there are no kernels or buffers. Each family keeps its thresholds in its `tuning.rs`.
//!
//! Only `scratch`, the task lists of `parallel` and the prepared layers of `conv` allocate.

mod clone;
#[cfg(feature = "nn")]
pub(crate) mod conv;
pub(crate) mod copy;
pub(crate) mod gemm;
#[cfg(feature = "nn")]
pub(crate) mod int8;
mod kernel;
pub(crate) mod map;
pub(crate) mod nest;
#[cfg(any(feature = "nn", feature = "rayon"))]
pub(crate) mod parallel;
#[cfg(feature = "nn")]
pub(crate) mod pool;
pub(crate) mod reduce;
pub(crate) mod scaled;
pub(crate) mod scratch;
#[cfg(feature = "nn")]
pub(crate) mod strided_reduction;
#[cfg(feature = "rayon")]
pub(crate) mod subdomain;
mod take;
#[cfg(test)]
mod tests;

pub(crate) use clone::{assign, assign_kernel, clone_element, copy_overlapping};
pub use kernel::Kernel;
pub(crate) use map::{for_each, for_each_in_order, for_each_kernel};
pub use nest::{Domain, Pointer, Pointers};
pub(crate) use take::take;
