//! Descriptors, runtime element types, and the half and complex types.
#![cfg(feature = "alloc")]

mod any_tensor;
#[cfg(feature = "num-complex")]
mod complex;
mod float8;
#[cfg(feature = "half")]
mod halves;
mod info;
