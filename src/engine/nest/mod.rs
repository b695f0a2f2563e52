//! Description, planning and traversal of loop nests. Every kernel family builds on this module.

mod bounds;
mod domain;
mod list;
mod mapped;
pub(crate) mod plan;
mod pointers;
mod shallow;
mod tuning;
pub(crate) mod walk;

pub(crate) use bounds::Bounds;
pub use domain::Domain;
pub(crate) use domain::RuntimeDomain;
pub(crate) use list::List;
pub(crate) use mapped::{
    KnownStrides, MappedDomain, Mappings, broadcast_known_strides, broadcast_layout_strides,
    broadcast_strides_into, make_domain,
};
pub(crate) use plan::Loop;
pub use pointers::{Pointer, Pointers};
pub(crate) use pointers::{default_broadcast_operands, has_zero_strides};
pub(crate) use shallow::ShallowNest;
pub(crate) use walk::{Addresses, Block, Cursor, Positions, Tile};
