//! Matrix products.
//!
//! The smallest static shapes are unrolled at the call site (`naive`). Small static float shapes get a
//! specialized kernel that is planned at compile time (`small`). All others share one kernel per element type
//! (`runtime`). Floats use cache blocking (`blocked`), unless the product is small or has a short extent. The
//! other kernels use register tiles (`panels`) or dot products (`dot_product`). On bare metal every product
//! is a naive triple loop.
//!
//! `entry` dispatches on the element type, and `select` on the static geometry. Elements that are not primitive
//! use `generic`.
//!
//! The unsafe functions here require *a valid product*: each index of the [`Geometry`] is in bounds of its
//! matrix, and the operands are initialized. The output is not empty, need not be initialized, and overlaps
//! neither the operands nor itself.

pub(crate) mod blocked;
mod dot_product;
mod entry;
mod generic;
mod geometry;
mod naive;
mod panels;
mod plan;
mod runtime;
mod select;
mod small;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use entry::{multiply, supports_row_folding};
pub(crate) use geometry::{Geometry, KnownGeometry, Origins};
#[cfg(feature = "rayon")]
pub(super) use tuning::MIN_THREAD_VOLUME;
