//! The traits and aliases in the library's signatures: which shapes an operation accepts, and what
//! it returns. Only code that is generic over an operation's shapes has to name them.
//!
//! They are bounds, and not for other crates to implement: the methods take only the library's own
//! shapes, axes and operands. A later version may add items to any of them.

#[cfg(feature = "rayon")]
pub use crate::exec::ParallelArg;
pub use crate::exec::{Parts, PartsMut};
#[cfg(feature = "image")]
pub use crate::interop::image::HasChannels;
#[cfg(feature = "nalgebra")]
pub use crate::interop::nalgebra::NalgebraShape;
#[cfg(feature = "ndarray")]
pub use crate::interop::ndarray::NdarrayShape;
pub use crate::layout::join::OrderArg;
pub use crate::layout::sliced_shape::{Sliceable, SliceableAxis};
#[cfg(feature = "nn")]
pub use crate::nn::conv::ConvOutput;
#[cfg(all(feature = "nn", feature = "alloc"))]
pub use crate::nn::linear::ForwardOutput;
#[cfg(feature = "nn")]
pub use crate::nn::norm::Normalize;
#[cfg(feature = "alloc")]
pub use crate::ops::Growable;
pub use crate::ops::linalg::{
    BatchSolution, BatchedMatrix, BatchedScalar, BatchedVector, Determinant, EighOf, LstsqOutput,
    LuOf, QrOf, SvdOf,
};
pub use crate::ops::{
    BinaryOutput, BuiltinScalar, Choice, ConcatOutput, CrossProduct, DiffAxis, FlatOperands,
    FloatOrComplex, Indices, KroneckerProduct, MapOutput, MatMulOutput, OuterProduct, PadAxes,
    ReduceOutput, RepeatAxis, Resized, SelectOutput, SlideAxis, SlideWindow, SplitView, SplitViews,
    TakeAxis, TakeOutput, Vector, ZipOperands,
};
#[cfg(any(feature = "fft", feature = "microfft"))]
pub use crate::ops::{HasAxes, RfftAxis};
pub use crate::shape::kronecker::{Kron, VectorOrMatrix};
pub use crate::shape::matrices::{Matrices, MatrixAxes, MinDim, Solve, SquareMatrices};
pub use crate::shape::product::{Dot, MatMul, Outer};
#[cfg(feature = "nn")]
pub use crate::shape::window::{
    Convolve1d, Convolve2d, PaddingArg, Pool1d, Pool2d, SizesArg, WindowArg,
};
pub use crate::shape::{
    AssignFrom, AxisArg, AxisList, Blocks, Broadcast, Concat, Coordinates, ExtentArg, Factors,
    Flatten, HasAxis, InsertAxis, Matrix, MergeAxes, PadAxis, PerAxis, Permute, Reduce, ReduceAxes,
    SplitAt, SplitAxis, SplitEvenly, Stack, SwapAxes, TileAxis,
};
pub use crate::storage::{Item, TensorArg};
pub use crate::storage::{OwnedTensor, PartCount, ViewStorage};
pub use crate::tensor::{Operand, Transformed};
