//! Reductions of terms that a closure computes from any number of operands.
//!
//! The pointer of operand 0 is a placeholder with zero-sized elements. Its strides, which are 0 on the reduced
//! axes, are those of the output. These kernels are compiled for each closure, so there are few of them.

mod entry;
mod kernels;

pub(crate) use entry::{apply_fallback_computed, reduce_computed};
