//! Checked entry points to each family of the engine's kernels.
//!
//! The engine does not validate its pointers. Each entry point here first checks its operands against each
//! other, so it is safe to call, and the public operations that call it need no `unsafe`.

mod aliased;
#[cfg(feature = "nn")]
mod conv;
mod copy;
pub(crate) mod formula;
mod gather;
#[cfg(feature = "nn")]
pub(crate) mod int8;
mod join;
#[cfg(all(feature = "nn", feature = "alloc"))]
pub(crate) mod layers;
mod matmul;
mod operands;
mod parts;
#[cfg(feature = "nn")]
pub(crate) mod pool;
pub(crate) mod reduce;
mod softmax;
#[cfg(feature = "rayon")]
mod threads;
mod zip;
mod zip_flat;

pub(crate) use aliased::PlacementScratch;
pub(crate) use gather::CheckedGather;
pub(crate) use join::CheckedParts;
pub use operands::OperandList;
pub(crate) use parts::try_each_dims;
#[cfg(feature = "alloc")]
pub(crate) use parts::{PartList, PartVisitor};
pub use parts::{Parts, PartsMut};
#[cfg(feature = "rayon")]
pub use threads::{PARALLEL_MIN_BYTES, PARALLEL_MIN_ELEMENTS, ParallelArg};
pub(crate) use zip::CheckedZip;
pub(crate) use zip_flat::{CheckedFlatZip, check_static_lengths};
