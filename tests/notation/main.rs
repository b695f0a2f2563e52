//! `einsum!`, `rearrange!`, `reduce!` and `repeat!`.

#[path = "../support/mod.rs"]
pub mod support;

mod bad_input;
mod generic;
mod memory;
mod oracle;
mod recorded;
