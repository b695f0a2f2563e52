//! Runs a closure at each index of a domain.
//!
//! Small static shapes are planned at compile time and inlined into the caller (`inline`). Other shapes are
//! planned at run time (`runtime`), by code that every closure shares.

mod body;
mod entry;
pub(super) mod inline;
mod runtime;
mod strategy;
pub(crate) mod tuning;

pub(crate) use entry::{for_each, for_each_in_order, for_each_kernel};
