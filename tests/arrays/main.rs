//! Sorting, masks, indices, building, scans, windows and Fourier transforms: their types, their
//! errors and their edge cases. `tests/differential` compares their values with NumPy's.
#![allow(
    clippy::needless_borrows_for_generic_args,
    reason = "the calls have to suit tensors that are not `Copy`"
)]

#[path = "../support/mod.rs"]
pub mod support;

mod bad_input;
mod edge_cases;
#[cfg(any(feature = "fft", feature = "microfft"))]
mod fourier;
mod generic;
mod scatter_add;
mod static_shapes;
