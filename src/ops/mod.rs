//! Operations on whole tensors, with one file per family.

// Shared helpers.
mod binary;
pub(crate) mod builder;
mod element_traits;
mod lanes;
mod number;
mod row_major;
mod vector;

// The API reference lists the methods in the order of these groups. Building:
mod creation;
mod grid;
#[cfg(feature = "alloc")]
mod grow;
mod ranges;

// Copying and rearranging.
mod aliased;
mod assign;
mod flatten;
mod gather;
pub(crate) mod join;
mod pad_axes;
mod split;
mod windows;

// Elementwise operations.
pub(crate) mod elementwise;
mod map;
mod operators;
mod select;
mod zip;
mod zip_flat;

// Reductions, and operations along an axis.
mod magnitudes;
pub(crate) mod reduce;
mod scan;
mod softmax;

// Linear algebra.
pub(crate) mod linalg;
mod matmul;

// Masks, indices and order.
#[cfg(feature = "alloc")]
mod filter;
mod indices;
mod masks;
mod order;

// Optional features.
#[cfg(any(feature = "fft", feature = "microfft"))]
mod fourier;
#[cfg(feature = "rayon")]
mod parallel;

pub use aliased::overlaps;
pub use binary::BinaryOutput;
#[cfg(feature = "nn")]
pub(crate) use binary::CombinedPlacement;
pub use creation::RepeatAxis;
pub use element_traits::{BuiltinScalar, FloatOrComplex};
pub use flatten::{flatten, flatten_into, try_flatten, try_flatten_into};
#[cfg(any(feature = "fft", feature = "microfft"))]
pub use fourier::{HasAxes, RfftAxis};
pub use gather::Resized;
pub use grid::{meshgrid, try_meshgrid};
#[cfg(feature = "alloc")]
pub use grow::Growable;
pub use indices::{Indices, Integer, TakeAxis, TakeOutput};
pub use join::{
    ConcatOutput, concat, concat_into, stack, stack_into, try_concat, try_concat_into, try_stack,
    try_stack_into,
};
pub use linalg::{CrossProduct, KroneckerProduct};
pub use magnitudes::Magnitudes;
pub use map::MapOutput;
pub use matmul::{MatMulOutput, OuterProduct};
pub use number::{Float, Number};
pub use pad_axes::PadAxes;
#[cfg(feature = "rayon")]
pub use parallel::{
    ParSubViews, par_concat, par_concat_into, par_flatten, par_flatten_into, try_par_concat,
    try_par_concat_into, try_par_flatten, try_par_flatten_into,
};
pub use reduce::ReduceOutput;
pub use scan::DiffAxis;
pub use select::{Choice, SelectOutput};
pub use split::{Split, SplitView, SplitViews};
pub use vector::Vector;
pub use windows::{Slide, SlideAxis, SlideWindow};
pub use zip::{Zip, ZipOperands, try_zip, zip};
pub use zip_flat::{FlatOperands, ZipFlat, try_zip_flat, zip_flat};
