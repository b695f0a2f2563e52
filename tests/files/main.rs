//! The file formats, against files that NumPy and the safetensors package wrote.
#![cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]

mod common;
#[cfg(feature = "npy")]
mod embedding;
#[cfg(all(feature = "npz", feature = "safetensors"))]
mod for_python;
#[cfg(feature = "npy")]
mod npy_damage;
#[cfg(feature = "npy")]
mod npy_reading;
#[cfg(feature = "npy")]
mod npy_writing;
#[cfg(feature = "npz")]
mod npz;
#[cfg(all(
    feature = "npz",
    feature = "safetensors",
    feature = "serde",
    feature = "num-complex"
))]
mod released;
#[cfg(feature = "safetensors")]
mod safetensors;
#[cfg(all(target_os = "linux", feature = "npz", feature = "safetensors"))]
mod saving;
#[cfg(all(target_os = "linux", feature = "npz", feature = "safetensors"))]
#[path = "../support/subprocess.rs"]
pub mod subprocess;
