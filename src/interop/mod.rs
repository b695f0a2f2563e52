//! Conversions to and from other libraries' types, with one file for each library.

#[cfg(any(feature = "approx", feature = "approx05"))]
mod approx;
#[cfg(feature = "bytemuck")]
#[allow(unsafe_code)]
mod bytemuck;
#[cfg(feature = "defmt")]
mod defmt;
#[cfg(feature = "dlpack")]
#[allow(unsafe_code)]
mod dlpack;
#[cfg(feature = "faer")]
#[allow(unsafe_code)]
mod faer;
#[cfg(feature = "fixed")]
mod fixed;
#[cfg(feature = "generic-array")]
mod generic_array;
#[cfg(feature = "image")]
pub(crate) mod image;
#[cfg(feature = "mint")]
mod mint;
#[cfg(feature = "nalgebra")]
#[allow(unsafe_code)]
pub(crate) mod nalgebra;
#[cfg(feature = "ndarray")]
#[allow(unsafe_code)]
pub(crate) mod ndarray;
#[cfg(feature = "num-dual")]
mod num_dual;
#[cfg(feature = "rand")]
mod rand;
#[cfg(feature = "serde")]
mod serde;
mod standard;
