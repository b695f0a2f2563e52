//! The types and functions that `fuse!` expands to.
//!
//! The macro cannot distinguish a tensor from a scalar, so the compiler does. Each operand becomes a
//! `Formula` or a `Scalar` (`leaves`). Both have the operators, but a `Scalar` computes eagerly, while a
//! `Formula` builds a term, and infers the type that the same expression has outside the macro.

#![allow(missing_docs, reason = "none of this is part of the API")]

mod formula;
mod leaves;
mod macros;
mod methods;
mod reducible;
mod scalar;

pub(crate) use formula::{Argument, BinaryFormula, Formula, UnaryFormula};
pub use formula::{DestinationMarker, or_panic, update, write};
pub(crate) use leaves::ReductionResult;
pub use leaves::{Leaf, MethodOutput, fallbacks};
pub(crate) use reducible::Reducible;
pub(crate) use scalar::Scalar;
