//! The definition of a shape: a tuple of extents, or a dynamic rank.
//!
//! `Shape` and its supertraits refer to each other, so they share a file.

use super::axis_vec::{AxisVec, PerAxis};
use super::coordinates::{Coordinates, HasRank};
use super::extent::{Dim, Dyn, StaticDim, Unit};
use super::name::Name;
use crate::limits::MAX_RANK;
use crate::marker::{Flag, No, Yes};
use crate::rank_bound::{AtMost, RankBound};
use crate::sealed::{Plain, Sealed, SealedOver};

/// A tuple of 0 to 8 extents, usually written with [`shape!`](crate::shape!), or [`DynRank`].
///
/// The supertraits say that a shape is plain `Copy` data, and that it broadcasts with itself,
/// with a scalar, and with its own reduction over [`Kept`](crate::Kept)`(`[`Last`](crate::Last)`)`.
/// So `S: Shape` is the only bound that generic code needs. The trait is sealed.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn square<S: Shape>(x: &Tensor<i32, S>) -> Tensor<i32, S> {
///     x * x
/// }
/// assert_eq!(square(&tensor![2, 3]), tensor![4, 9]);
/// assert_eq!(square(&tensor![[4]].into_dyn()), tensor![[16]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shape",
    label = "needs `shape![...]`, a tuple of up to 8 extents, or `DynRank`"
)]
pub trait Shape:
    Sealed
    + Plain
    + Default
    + Broadcast<Self, Output = Self>
    + Broadcast<(), Output = Self>
    + Broadcast<DynRank, Output = DynRank>
    + AssignFrom<Self>
    + AssignFrom<()>
    + AssignFrom<DynRank>
    + KeepLast
    + Broadcast<<Self as KeepLast>::LastKept, Output = Self>
    + AssignFrom<<Self as KeepLast>::LastKept>
{
    /// The number of axes, if the compiler knows it.
    const RANK: Option<usize>;
    /// The extents as numbers, and also an index: `[usize; RANK]` or an [`AxisVec`].
    type Dims: PerAxis<usize> + Coordinates<Self>;
    /// The strides in elements: `[isize; RANK]` or an [`AxisVec`].
    type Strides: PerAxis<isize>;
    /// The shape with its axes in the opposite order.
    type Reversed: Shape<Reversed = Self>;

    /// Each extent or `UNKNOWN`; empty for a dynamic rank.
    #[doc(hidden)]
    const KNOWN: &'static [usize];
    /// Each axis's name; empty for a dynamic rank.
    #[doc(hidden)]
    const NAMES: &'static [Option<Name>];
    #[doc(hidden)]
    type MaxRank: RankBound;
    /// Set if any extent is a runtime value.
    #[doc(hidden)]
    type Runtime: Flag;
    /// Set for `DynRank`.
    #[doc(hidden)]
    type RuntimeRank: Flag;
    /// Nested arrays with these extents. The type is unused if `Runtime` is set.
    #[doc(hidden)]
    type Array<T>;
    /// `DynRank` for `DynRank`, and `R` otherwise.
    #[doc(hidden)]
    type UnlessDynRank<R: Shape>: Shape;
    // The next four types implement the axis `Last` for any shape. Rank 0 defines them too, but using `Last`
    // on it is a build error.
    #[doc(hidden)]
    type LastExtent: Dim;
    #[doc(hidden)]
    type WithoutLast: Shape;
    #[doc(hidden)]
    type WithLast<D: Dim>: Shape;
    /// The shape with a new last axis, or `DynRank` if the rank would exceed `MAX_STATIC_RANK`.
    #[doc(hidden)]
    type Appended<D: Dim>: Shape;

    /// The extents as numbers.
    fn dims(&self) -> Self::Dims;
    /// Calls `body` with a reference to the extents, which avoids a copy for `DynRank`.
    #[doc(hidden)]
    fn with_dims<Output>(&self, body: impl FnOnce(&[usize]) -> Output) -> Output;
    /// Returns the extents of a `DynRank` for in-place writes, and an empty slice for any other shape.
    #[doc(hidden)]
    #[inline(always)]
    fn runtime_rank_dims(&mut self) -> &mut [usize] {
        &mut []
    }
    /// Creates a shape from `dims`. Static extents ignore their entries.
    #[doc(hidden)]
    fn from_dims(dims: Self::Dims) -> Self;
}

/// This trait is separate from [`Shape`], so that the supertraits of `Shape` can refer to `LastKept`.
pub trait KeepLast: Sized {
    /// The shape with [`Unit`] on its last axis.
    type LastKept: Shape + Broadcast<Self, Output = Self>;
}

/// Shapes that broadcast together by NumPy's rule.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` and `{R}` do not broadcast",
    label = "matched from the last axis, extents must be equal or one of them 1, and names must agree"
)]
pub trait Broadcast<R>: Sealed + SealedOver<R> {
    /// The shape of the result.
    type Output: Shape;
}

/// Destination shapes to which a source of shape `R` can be assigned.
///
/// The source broadcasts, and may have extra leading axes of extent 1. The destination is never broadcast.
#[diagnostic::on_unimplemented(
    message = "shape `{R}` does not fit a destination of shape `{Self}`",
    label = "matched from the last axis, each extent must equal the destination's or be 1, and names must agree",
    note = "a destination never broadcasts; a source reaches an extent that is generic or above 4096 only from `Unit` or `broadcast_to`"
)]
pub trait AssignFrom<R>: Sealed + SealedOver<R> {}

/// A shape whose extents are all known at compile time.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` has extents that are known only at run time",
    label = "needs a static shape",
    note = "give the extents as values: constructors have `from_shape_` forms, and views `_with` forms",
    note = "in generic code, require `S: StaticShape` or `L: StaticDim`"
)]
pub trait StaticShape: Shape<Runtime = No> {}

/// A shape as the list `(A, (B, ()))`, for rules that recurse over axes.
pub trait AxisCons {
    type Cons;
}

/// The inverse of [`AxisCons`].
pub trait FromAxisCons {
    type Shape: Shape;
}

rankwise_macros::shape_impls!();

/// The shape whose rank, up to [`MAX_RANK`], and extents are all known at run time.
///
/// [`into_dyn`](crate::Transform::into_dyn) converts any shape to it, and
/// [`try_into_shape`](crate::Transform::try_into_shape) converts back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DynRank(AxisVec<usize>);

/// One axis of extent 0, so that a default tensor is empty.
impl Default for DynRank {
    fn default() -> Self {
        Self(AxisVec::zeroed(1))
    }
}

impl Sealed for DynRank {}
impl KeepLast for DynRank {
    type LastKept = Self;
}
impl Shape for DynRank {
    const RANK: Option<usize> = None;
    type Dims = AxisVec<usize>;
    type Strides = AxisVec<isize>;
    type Reversed = Self;

    const KNOWN: &'static [usize] = &[];
    const NAMES: &'static [Option<Name>] = &[];
    type MaxRank = AtMost<MAX_RANK>;
    type Runtime = Yes;
    type RuntimeRank = Yes;
    type Array<T> = [T; 0];
    type UnlessDynRank<R: Shape> = Self;
    type LastExtent = Dyn;
    type WithoutLast = Self;
    type WithLast<D: Dim> = Self;
    type Appended<D: Dim> = Self;

    #[inline(always)]
    fn dims(&self) -> AxisVec<usize> {
        self.0
    }
    #[inline(always)]
    fn with_dims<Output>(&self, body: impl FnOnce(&[usize]) -> Output) -> Output {
        body(&self.0)
    }
    #[inline(always)]
    fn runtime_rank_dims(&mut self) -> &mut [usize] {
        &mut self.0
    }
    #[inline(always)]
    fn from_dims(dims: AxisVec<usize>) -> Self {
        Self(dims)
    }
}

impl<const N: usize> HasRank<N> for DynRank {}
