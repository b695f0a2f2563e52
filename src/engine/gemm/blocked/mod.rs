//! Cache-blocked float products, for `matmul`, dense layers and convolutions.
//!
//! The right operand is split into *panels*, each a few vectors wide. The microkernel multiplies a range of
//! rows by a panel (`microkernel`). An operand whose layout the microkernel does not support is packed into a
//! stack buffer, one block at a time (`pack`), so it need not be a matrix in memory (`pack_source`). Only
//! those two inner loops are compiled for each instruction set (`kernels`). The loops over blocks are
//! compiled once (`product`).
//!
//! The *outer* axis is the rows of the left operand and the columns of the right operand. The *inner* axis is
//! the one that is summed over, and a block's *depth* is its extent along that axis.

mod epilogue;
mod kernels;
mod microkernel;
mod pack;
mod pack_source;
mod product;

pub(crate) use epilogue::Epilogue;
pub(crate) use kernels::Kernels;
pub(crate) use pack_source::Matrix;
#[cfg(feature = "nn")]
pub(crate) use pack_source::PackSource;
#[cfg(feature = "nn")]
pub(crate) use product::split_range;
pub(crate) use product::{Product, RhsOperand};
#[cfg(all(feature = "nn", feature = "alloc"))]
pub(crate) use {
    microkernel::MicroKernelArgs,
    product::{balanced_chunk_len, prefetch_stride},
};
