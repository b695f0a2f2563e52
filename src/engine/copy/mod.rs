//! Byte copies of POD elements. Nothing here is generic over an element type or a shape, so all types and
//! shapes share one instantiation.
//!
//! A run that is dense in both operands is treated as one wide element, so `width` can be any number of
//! bytes.
//!
//! | Kernel | For |
//! |---|---|
//! | `transpose` | any permutation with long rows on both sides |
//! | `channels` | planes to or from packed pixels |
//! | `shuffles` | a small block that repeats: small matrices, reversed channels |
//! | `strided` | everything else |
//! | `join` | several parts to or from the short rows of their concatenation |
//!
//! The unsafe functions here require *a valid copy*: the loops have strides in bytes, and from `first` they
//! address only writable elements of operand [`DST`] and initialized elements of operand [`SRC`]. No
//! destination element overlaps another destination element or a source element.

mod channels;
mod entry;
pub(crate) mod join;
mod period;
mod shuffles;
mod strategy;
mod strided;
mod transpose;
pub(crate) mod tuning;

pub(super) use entry::{copy_bytes, copy_loops, describe_kernel};
pub(super) use strategy::CopyPlan;
pub(super) use strided::has_vector_loop;
pub(super) use transpose::transpose_inline;

/// The operand index of the destination.
const DST: usize = 0;
/// The operand index of the source.
const SRC: usize = 1;
