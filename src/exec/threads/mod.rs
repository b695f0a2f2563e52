//! Loops and copies on the caller's thread pool.

mod copy;
mod zip;

pub use zip::{PARALLEL_MIN_BYTES, PARALLEL_MIN_ELEMENTS, ParallelArg};
pub(super) use zip::{par_fill_subdomains, subdomain_len};
