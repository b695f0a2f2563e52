//! Branchless kernels that process one square matrix of 2 to 4 rows per SIMD lane.
//!
//! A kernel returns a mask of the lanes with valid results instead of an error. The other matrices fall back
//! to the scalar algorithms. `columns` instead vectorizes the cofactors of a single matrix.
#![expect(
    clippy::needless_range_loop,
    reason = "the indices are those of the formulas"
)]

mod columns;
mod elimination;
#[allow(unsafe_code)]
mod entry;
#[allow(unsafe_code)]
mod group;
mod jacobi;
#[cfg(all(test, feature = "alloc"))]
mod tests;

pub(super) use columns::compute_cofactors_4x4;
pub(crate) use elimination::{Cholesky, Determinant, Inverse, Solve};
pub(crate) use entry::{MAX_BATCH_LEN, run_batched, run_single};
pub(crate) use group::{LaneKernel, NoBatchedKernel};
pub(crate) use jacobi::{Eigh, Svd};
