//! Vector instructions. This is the only module that names an instruction set.
//!
//! A kernel is written once, as a [`Routine`] that is generic over an [`InstructionSet`]. [`dispatch`]
//! compiles it for each instruction set of the target, and runs the best one that the CPU supports.
//!
//! A *lane* is one element of a vector. A *segment* is 16 bytes of a register: most instructions that
//! rearrange lanes do so within each segment.

mod bytes;
mod convert;
mod dispatch;
#[allow(
    unused_macros,
    unused_imports,
    dead_code,
    reason = "a target may have no vectors"
)]
mod float;
mod float_vector;
mod instruction_set;
#[cfg(feature = "nn")]
pub(crate) mod int8;
mod lane;
pub(crate) mod math;
mod portable;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod vector;

pub(crate) use bytes::{
    ByteVector, SEGMENT, Shuffle, ZERO_INDEX, perfect_shuffle, transpose_segments,
};
pub(crate) use convert::Saturate;
pub(crate) use dispatch::{
    dispatch, dispatch_within, for_each_interleaved, instruction_set_name, run_vectorized,
    run_vectorized_up_to, shuffle_bytes,
};
pub(crate) use float_vector::{FloatVector, Floats};
pub(crate) use instruction_set::{InstructionSet, Routine};
pub(crate) use lane::Lane;
pub(crate) use portable::{Portable, Scalar};
pub(crate) use sets::Baseline;
#[cfg(test)]
pub(crate) use testing::on_each_instruction_set;
pub(crate) use vector::{Addition, GROUP, Merge, Vector};

/// The size of a cache line in bytes.
pub(crate) const CACHE_LINE: usize = 64;

// Each architecture's `sets` module exports its `Best` instruction set, and the `Baseline` that needs no
// runtime detection.
#[cfg_attr(
    all(target_arch = "x86_64", target_feature = "sse2"),
    path = "x86/mod.rs"
)]
#[cfg_attr(
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    ),
    path = "neon.rs"
)]
#[cfg_attr(
    all(target_arch = "wasm32", target_feature = "simd128"),
    path = "wasm.rs"
)]
mod sets;
