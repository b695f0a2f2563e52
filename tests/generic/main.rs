//! Named axes, `Last`, symbolic extents and constants. Most of what is checked is a result's type,
//! so each is written out.
#![cfg(feature = "std")]

#[path = "../support/mod.rs"]
pub mod support;

mod last;
mod names;
mod regroup;
mod symbolic;
mod unscented;
