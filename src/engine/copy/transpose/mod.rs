//! Permuted copies, as transpositions.
//!
//! A copy of any rank is treated as a batch of `matrices`. Each matrix is split into cache-sized *patches* by
//! `cached`, or by `streamed` if it exceeds the caches. A patch is covered with `tiles` that are transposed
//! in registers. Source rows that would evict each other are `staged` first.

mod cached;
mod matrices;
mod padded;
mod patch;
mod staged;
mod streamed;
mod tiles;

pub(super) use streamed::{copy, stream_bytes};
pub(crate) use tiles::transpose_inline;
