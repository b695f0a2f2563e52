//! Element storage: `TensorBase` and its invariant, owned and borrowed storage, and the views and iterators
//! that depend only on that invariant. This module contains no operation on element values.
//!
//! Every export of this module is safe to call, unless it is an `unsafe fn`.

mod base;
mod borrowed;
mod build;
mod constants;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
pub(crate) mod direct_read;
mod elements;
#[cfg(feature = "alloc")]
mod erased;
mod heap;
mod into_iter;
mod large;
mod operand;
mod owned;
#[cfg(any(feature = "rand", feature = "serde"))]
mod partial;
mod ranges;
mod raw;
mod subviews;
mod traits;
mod workspace;
#[cfg(feature = "npy")]
mod zeroed;

pub use base::{TensorBase, View, ViewMut};
pub use borrowed::{Borrowed, BorrowedMut, ViewStorage};
pub(crate) use build::{BuildResult, fits_inline};
pub use build::{CastShape, OwnedTensor};
pub use elements::{Elements, IndexedElements};
#[cfg(feature = "alloc")]
pub(crate) use erased::ErasedVec;
pub use heap::HeapBuffer;
pub use into_iter::IntoIter;
pub use operand::{Item, TensorArg};
pub(crate) use operand::{PairPlacement, PlacementOf};
pub(crate) use owned::InitGuard;
pub use owned::Owned;
#[cfg(any(feature = "rand", feature = "serde"))]
pub(crate) use partial::PartialTensor;
pub use ranges::{PartCount, Piece, Pieces, Sections};
pub use subviews::{AxisIter, Lanes, SubViews};
pub use traits::{IntoReference, Storage, StorageMut};
pub use workspace::Workspace;
#[cfg(feature = "npy")]
pub(crate) use zeroed::ZeroedTensor;
