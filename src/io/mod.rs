//! Tensors in files: one module for each format, over the parts that they share.
//!
//! Each module repeats its full `cfg` condition, because rustdoc would print a condition on this module in
//! every badge.

#[cfg(feature = "npz")]
mod abortable;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod chunks;
#[cfg(any(feature = "npy", feature = "safetensors"))]
mod encoding;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod error;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod load;
#[cfg(feature = "npy")]
pub mod npy;
#[cfg(feature = "npz")]
pub mod npz;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod output;
#[cfg(feature = "safetensors")]
pub mod safetensors;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod save;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
mod source;

#[cfg(feature = "npy")]
pub use npy::embed::embed;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
pub use {error::FileError, load::Load, save::Save};
