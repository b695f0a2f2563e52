//! The public tensor API: constructors, views, iteration and the standard traits.

mod aliases;
mod as_view;
mod compare;
mod construct;
mod convert;
mod format;
mod inspect;
pub mod iter;
mod named_slice;
mod slice_mut;
mod transform;

pub use aliases::{
    DynTensor, HeapTensor, StridedView, StridedViewMut, Tensor, Tensor0, Tensor1, Tensor2, Tensor3,
    Tensor4, Tensor5, Tensor6,
};
pub use as_view::{AsView, AsViewMut, Operand};
pub(crate) use transform::{ReadOnly, check_view};
pub use transform::{Transform, Transformed};
