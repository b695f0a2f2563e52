//! Tensors with shapes, ranks and memory orders in their types.
//!
//! A shape mistake is a compile error, strides are constants, and one loop engine moves data between
//! any layouts. Extents and ranks known only at run time use the same methods.
//!
//! ```
//! use rankwise::prelude::*;
//!
//! let x: Tensor2<f32, 2, 3> = tensor![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]];
//! let centred = &x - x.mean_axis(Keep::<0>);
//! let covariance: Tensor2<f32, 3, 3> = centred.transpose().matmul(&centred) / 2.0;
//! assert_eq!(covariance.diagonal(), tensor![2.25, 2.25, 2.25]);
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | own or borrow elements | [`Tensor`], [`HeapTensor`], [`DynTensor`], [`View`], [`ViewMut`], [`tensor!`], [`shape!`] |
//! | build, index, iterate, compute, reduce, multiply, solve, decompose | [`TensorBase`], of which those types are aliases |
//! | slice, permute, reshape, broadcast or split without a copy | [`Transform`], [`Split`], [`s!`] |
//! | compute a formula in one pass, with vector math | [`fuse!`], [`math`] |
//! | view every window at once | [`Slide`] |
//! | write your own loop | [`zip()`], [`zip_flat`] |
//! | join | [`concat()`], [`stack`], [`flatten`], [`block!`] |
//! | use index notation | [`einsum!`], [`rearrange!`], [`reduce!`], [`repeat!`] |
//! | name axes | [`axis_names!`], [`Axis::of`], [`Named`] |
//! | write generic code | [`AsView`], [`Dim`], [`Shape`], [`Float`], [`Last`], [`Plus`], [`Times`] |
//! | choose the element type at run time | `AnyTensor`, [`DType`], [`ShapeInfo`] |
//! | work without an allocator | [`Workspace`], and the `_into` forms |
//!
//! Whatever can panic on a runtime shape has a `try_` twin that returns an [`Error`]. The manual is
//! in the `docs` folder of the source.
//!
//! # Features
//!
//! All are additive. With none, the crate needs neither `std` nor an allocator.
//!
//! | Feature | Adds |
//! |---|---|
//! | `std`, `alloc` (default) | tensors on the heap; the standard library's float functions |
//! | `npy`, `npz`, `safetensors` | the modules of those names, and `include_npy!` |
//! | `nn` | convolution, pooling and the other operations of neural networks, and the module `nn` |
//! | `rayon` | the `par_` forms |
//! | `fft`, `microfft` | Fourier transforms: of any length, or of powers of two with no allocator |
//! | `half`, `num-complex` | their numbers in means, norms, solvers, `cast`, `AnyTensor` and files |
//! | `fixed`, `num-dual` | their numbers in the solvers |
//! | `ndarray`, `nalgebra`, `faer`, `mint`, `dlpack`, `image`, `generic-array` | conversions both ways |
//! | `serde`, `bytemuck`, `approx`, `approx05`, `rand`, `defmt` | those crates' traits |
//!
//! `safetensors` brings in serde_json, which compares numbers with its `Value`. In any program that
//! links it, `assert_eq!(numbers, [])` has to name the element type.
//!
//! # Stability
//!
//! A program that follows the README, the manual and the examples in this reference keeps working in later
//! versions. A version breaks such a program only where its users gain, and the changelog then has the
//! upgrade step. Each integration follows the latest release of its crate.
//!
//! Everything that those documents do not show may change. That includes the other names in [`bounds`], the
//! text of errors, the order in which `zip` and `map` visit elements, and the last bits of float results.
//!
//! Saved data has no such exception: files and serde data that a release wrote load in every later one.
#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each module imports only from those above it.
mod limits;

mod target;

mod sealed;

mod rank_bound;

mod error;

#[allow(unsafe_code)]
mod simd;

pub mod math;

mod element;

mod marker;

mod shape;

mod layout;

#[allow(unsafe_code)]
mod engine;

#[allow(unsafe_code)]
mod linalg;

#[allow(unsafe_code)]
mod storage;

#[allow(unsafe_code)]
mod exec;

mod tensor;

mod fuse;

mod ops;

mod notation;

#[cfg(feature = "nn")]
pub mod nn;

mod any;

mod interop;

mod io;

mod macros;

pub mod bounds;
pub mod prelude;

#[doc(hidden)]
#[path = "expansion.rs"]
pub mod __private;

#[cfg(doctest)]
mod manual;

#[cfg(feature = "alloc")]
pub use any::AnyTensor;
pub use any::{DType, Element, ShapeInfo};
pub use element::{Cast, Field, Semiring};
pub use engine::Kernel;
pub use error::{Error, ErrorKind};
#[cfg(feature = "rayon")]
pub use exec::{PARALLEL_MIN_BYTES, PARALLEL_MIN_ELEMENTS};
#[cfg(feature = "npy")]
pub use io::npy;
#[cfg(feature = "npz")]
pub use io::npz;
#[cfg(feature = "safetensors")]
pub use io::safetensors;
#[cfg(all(feature = "std", any(feature = "npy", feature = "safetensors")))]
pub use io::{FileError, Load, Save};
pub use layout::gather::Padding;
pub use layout::slice::Slice;
pub use limits::{MAX_INLINE_BYTES, MAX_RANK, MAX_STATIC_RANK};
pub use marker::{
    Auto, ColMajor, Layout, MemoryOrder, OnHeap, Order, Placement, RowMajor, Strided,
};
/// The complex numbers of the `num-complex` crate.
#[cfg(feature = "num-complex")]
pub use num_complex::Complex;
pub use ops::linalg::{Decompose, Eigh, Lu, MatrixNorm, Qr, Slogdet, Svd, Triangle};
pub use ops::{
    Float, Integer, Magnitudes, Number, Slide, Split, Zip, ZipFlat, concat, concat_into, flatten,
    flatten_into, meshgrid, overlaps, stack, stack_into, try_concat, try_concat_into, try_flatten,
    try_flatten_into, try_meshgrid, try_stack, try_stack_into, try_zip, try_zip_flat, zip,
    zip_flat,
};
#[cfg(feature = "rayon")]
pub use ops::{
    ParSubViews, par_concat, par_concat_into, par_flatten, par_flatten_into, try_par_concat,
    try_par_concat_into, try_par_flatten, try_par_flatten_into,
};
pub use shape::{
    Axes, Axis, AxisName, AxisVec, Const, Dim, Dyn, DynRank, Keep, Kept, Last, Named, NamedAxis,
    Plus, Shape, StaticDim, StaticShape, Times, Unit,
};
pub use storage::{
    Borrowed, BorrowedMut, Owned, Storage, StorageMut, TensorBase, View, ViewMut, Workspace,
};
pub use tensor::{
    AsView, AsViewMut, DynTensor, HeapTensor, StridedView, StridedViewMut, Tensor, Tensor0,
    Tensor1, Tensor2, Tensor3, Tensor4, Tensor5, Tensor6, Transform, iter,
};
