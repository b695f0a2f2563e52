//! Reductions, running sums and elementwise mathematics.

#[path = "../support/mod.rs"]
pub mod support;

mod accuracy;
mod attention;
mod bad_input;
mod edge_cases;
mod extremes;
mod generic;
mod layouts;
mod maths;
mod overflow;
mod positions;
mod static_shapes;
