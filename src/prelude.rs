//! What most programs need: `use rankwise::prelude::*;`.
//!
//! [`Error`](crate::Error) is left out, so that it cannot clash with another crate's.

#[doc(no_inline)]
pub use crate::{
    AsView, AsViewMut, Axis, ColMajor, Const, Decompose, Dim, Dyn, DynRank, DynTensor, Float,
    HeapTensor, Keep, Kept, Last, Magnitudes, Named, Number, Padding, Plus, RowMajor, Shape, Slide,
    Split, StaticDim, StaticShape, StridedView, StridedViewMut, Tensor, Tensor0, Tensor1, Tensor2,
    Tensor3, Tensor4, Tensor5, Tensor6, Times, Transform, Unit, View, ViewMut, axes, axis_names,
    block, concat, concat_into, einsum, einsum_into, flatten, flatten_into, fuse, meshgrid,
    overlaps, rearrange, rearrange_into, reduce, reduce_into, repeat, repeat_into, s, shape, stack,
    stack_into, tensor, try_block, try_concat, try_concat_into, try_einsum, try_einsum_into,
    try_flatten, try_flatten_into, try_fuse, try_meshgrid, try_rearrange, try_rearrange_into,
    try_reduce, try_reduce_into, try_repeat, try_repeat_into, try_stack, try_stack_into, try_zip,
    try_zip_flat, zip, zip_flat,
};
#[cfg(feature = "rayon")]
#[doc(no_inline)]
pub use crate::{
    par_concat, par_concat_into, par_flatten, par_flatten_into, par_fuse, try_par_concat,
    try_par_concat_into, try_par_flatten, try_par_flatten_into, try_par_fuse,
};
