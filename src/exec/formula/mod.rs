//! Evaluates a formula in one loop of the engine.
//!
//! A [`Term`] is an expression tree that computes one element. Its tensors form a flat list, which becomes
//! the engine's operands after operand 0, the output.

mod evaluate;
mod pointers;
mod reduce;
mod tensors;
mod term;
#[cfg(feature = "rayon")]
mod threads;

pub use evaluate::{Schedule, Serial};
pub(crate) use evaluate::{evaluate, write};
pub(crate) use reduce::ComputedTerms;
pub use tensors::Read;
pub use term::{
    Apply, Constant, Current, HasOperandCount, Kind, Map, Pair, Select, Sinusoid, Term, Updates,
};
#[cfg(feature = "rayon")]
pub use threads::Threaded;
