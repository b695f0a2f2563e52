//! Index notation: `einsum!`, `rearrange!`, `reduce!` and `repeat!`.
//!
//! A call passes through these modules in turn:
//!
//! 1. `macros` hands the pattern to the proc-macro crate, which parses it into a constant.
//! 2. `inference` works out the result's shape as a type.
//! 3. `evaluate` is the function that the macro expands to.
//! 4. `pattern` checks each tensor against the pattern, and finds its stride along each label.
//! 5. `plan` turns a contraction of several operands into a series of matrix products.
//! 6. `run` calls the engine.

pub(crate) mod evaluate;
pub(crate) mod inference;
mod macros;
pub(crate) mod pattern;
mod plan;
pub(crate) mod products;
#[allow(unsafe_code)]
pub(crate) mod run;
