//! Workspaces, threads, and conversions to and from other crates' types.

#[path = "../support/mod.rs"]
pub mod support;

mod auto_traits;
#[cfg(feature = "dlpack")]
#[allow(unsafe_code)]
mod dlpack;
#[cfg(feature = "faer")]
mod faer;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;
#[allow(unsafe_code)]
mod raw_parts;
#[cfg(feature = "serde")]
mod serde;
mod small_crates;
mod standard;
#[cfg(feature = "rayon")]
mod threads;
mod workspace;
