//! Matrix products and linear algebra, against plain loops and NumPy.

#[path = "../support/mod.rs"]
pub mod support;

mod bad_input;
mod batches;
mod decompositions;
mod empty;
mod exponential;
mod generic;
mod kalman;
mod least_squares;
mod long_sums;
mod memory;
mod numpy;
mod products;
mod singular;
mod solvers;
mod static_products;
mod symmetry;
