//! What the test binaries share. Each declares `#[path = "../support/mod.rs"] pub mod support;`.

mod layouts;
mod panics;
mod recorded;

pub use layouts::{Scattered, broadcast_index, indices, random_dims};
pub use panics::{Ledger, Tracked, panic_message};
pub use recorded::recorded;
pub mod subprocess;
