//! Reads, writes and counts by tensors of indices.

mod count;
mod positions;
mod scatter;
mod scatter_add;
mod take;

pub use positions::{Indices, Integer};
pub use take::{TakeAxis, TakeOutput};
