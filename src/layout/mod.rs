//! Strides, and how each view transform changes them. This module does only arithmetic and has no pointers.

pub(crate) mod dense;
pub(crate) mod gather;
pub(crate) mod geometry;
pub(crate) mod join;
mod mapping;
mod offsets;
pub(crate) mod overlap;
pub(crate) mod patches;
mod regroup;
mod remap;
mod reshape;
mod rule;
mod runs;
pub(crate) mod slice;
mod slice_item;
pub(crate) mod sliced_shape;
pub(crate) mod sliding;
pub(crate) mod split;
pub(crate) mod steps;
pub(crate) mod strided;

pub use mapping::Mapping;
pub(crate) use offsets::{Offsets, for_each_index};
pub(crate) use remap::check_step;
pub use remap::{Remapped, Step};
pub(crate) use rule::fill_broadcast_strides;
pub(crate) use runs::Runs;
