//! Linear algebra on small row-major matrices, with one algorithm per file.
//!
//! - `matrix` has the matrix view and the scratch buffer, and `float` has the floating-point helpers.
//! - `lu`, `determinant`, `adjugate`, `cofactors`, `cholesky` and `triangular` implement solvers, inverses
//!   and determinants. `pivot` detects singular matrices.
//! - `qr`, `eigh` and `svd` use the reflections and rotations in `orthogonal`.
//! - `column_basis` finds the numerical rank. It and `svd` each produce a `pseudo_inverse`.
//! - `symmetry` checks the input of `cholesky` and `eigh`.
//! - `exponential` and `norm` are functions of a matrix.
//! - `sums` passes long sums to the reduction engine.
//! - `batched` has branchless kernels that process one matrix per SIMD lane.
//!
//! Extents are types, so the compiler unrolls small static sizes. Nothing here has a panic path in
//! a release build for a static shape.
#![deny(unsafe_code)]

mod adjugate;
pub(crate) mod batched;
mod cholesky;
mod cofactors;
mod column_basis;
mod determinant;
mod eigh;
mod exponential;
mod float;
mod lu;
#[allow(unsafe_code)]
mod matrix;
pub(crate) mod norm;
mod orthogonal;
mod pivot;
mod pseudo_inverse;
mod qr;
#[allow(unsafe_code)]
mod sums;
mod svd;
mod symmetry;
mod triangular;

pub(crate) use adjugate::{call_cold, should_use_cofactors, try_cofactor_inverse};
pub(crate) use cholesky::cholesky;
pub(crate) use cofactors::cross;
pub(crate) use column_basis::ColumnBasis;
pub(crate) use determinant::{determinant, log_determinant};
pub(crate) use eigh::eigh;
pub(crate) use exponential::exponential;
pub(crate) use lu::{lu, solve};
pub(crate) use matrix::{MatrixMut, Scratch};
pub(crate) use pivot::Failure;
pub(crate) use pseudo_inverse::PseudoInverse;
pub(crate) use qr::qr;
pub(crate) use svd::SvdFactorization;
pub(crate) use triangular::solve_triangular;
