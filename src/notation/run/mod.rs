//! The safe interface from index notation to the engine. It checks tensors against a pattern.
//!
//! Checks and planning run at compile time to the extent that the extents and strides are static.

mod call;
mod contract;
mod entry;
mod loops;
mod operation;
mod runner;
mod single;
mod sink;
mod views;

pub(crate) use call::CallSite;
pub use contract::ContractOp;
pub(crate) use entry::{check_call, evaluate};
pub use operation::PatternOp;
pub use single::{CopyOp, PatternReduction, ReduceOp};
pub(crate) use sink::AllocatingSink;
pub use views::{ViewList, Views};
