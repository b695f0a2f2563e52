//! The result shapes of splitting one axis into several, or merging several axes into one.

use super::arithmetic::{Fold, Multiplication};
use super::axis::{Axis, Last, ToAxisIndex};
use super::axis_list::{Axes, AxisList};
use super::axis_rules::{HasAxis, InsertAxis};
use super::definition::{AxisCons, DynRank, Shape};
use super::extent::{Dim, ExtentArg};
use super::reduce::Reduce;
use super::symbolic::Symbolic;
use crate::sealed::{Sealed, SealedOver};

/// The sizes that [`split_axis`](crate::Transform::split_axis) splits an axis into: a tuple of two
/// to four [`ExtentArg`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of two to four sizes",
    label = "write `(Const::<2>, Const::<3>)`, with a `usize` for a size chosen at run time"
)]
pub trait Factors: Sealed + Copy {
    /// The sizes as extents.
    type Shape: Shape;
    #[doc(hidden)]
    fn shape(self) -> Self::Shape;
}

macro_rules! impl_factors {
    ($(($($size:ident $position:tt),+))+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($size: ExtentArg),+> Factors for ($($size,)+) {
            type Shape = ($($size::Extent,)+);
            #[inline(always)]
            fn shape(self) -> Self::Shape {
                ($(Dim::from_size(self.$position.to_size()),)+)
            }
        }
    )+};
}
impl_factors!((A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3));

/// Shapes whose axis `A` can be replaced by the axes of the shape `P`.
#[diagnostic::on_unimplemented(
    message = "axis `{A}` of shape `{Self}` cannot be split into `{P}`",
    label = "needs that axis, and at most 8 axes in the result",
    note = "more axes, or an axis chosen at run time, need a dynamic rank: call `into_dyn()` first"
)]
pub trait SplitAxis<A, P>: HasAxis<A> + SealedOver<P> {
    /// The shape of the result.
    type Split: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A: ToAxisIndex<S>, P, R: Shape> SplitAxis<A, P> for S
where
    P: Sealed + AxisCons<Cons: InsertEach<S::Removed, A::Axis, Output = R>>,
{
    type Split = R;
}

/// Inserts a list of extents, in order, into the shape `S` at the axis `A`.
pub trait InsertEach<S, A> {
    type Output: Shape;
}
impl<S: Shape, A> InsertEach<S, A> for () {
    type Output = S;
}
impl<S: Shape, D: Dim, Rest: InsertEach<S::Appended<D>, Last>> InsertEach<S, Last> for (D, Rest) {
    type Output = Rest::Output;
}
impl<const I: usize, S, D: Dim, Rest> InsertEach<S, Axis<I>> for (D, Rest)
where
    Rest: InsertEach<S, Axis<I>, Output: InsertAxis<Axis<I>>>,
{
    type Output = <Rest::Output as InsertAxis<Axis<I>>>::Inserted<D>;
}
impl<D, Rest> InsertEach<DynRank, usize> for (D, Rest) {
    type Output = DynRank;
}

/// Shapes whose axes `P` can be merged into one.
#[diagnostic::on_unimplemented(
    message = "the axes `{P}` of shape `{Self}` cannot be merged",
    label = "needs `axes![...]` of adjacent axes, in their order",
    note = "a generic extent has to be a `const N: usize`, and axes chosen at run time need `into_dyn()` first"
)]
pub trait MergeAxes<P>: Shape + SealedOver<P> {
    /// The shape of the result.
    type Merged: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, List, MergedAxes, RemainingShape, Product: Dim> MergeAxes<Axes<List>> for S
where
    S: AxisCons + Reduce<Axes<List>, Output = RemainingShape>,
    List: AxisCons<Cons = MergedAxes>,
    MergedAxes: ExtentsIn<S, Extents: Fold<Symbolic<Multiplication>, Output = Product>>,
    RemainingShape: InsertAxis<MergedAxes::First>,
{
    type Merged = RemainingShape::Inserted<Product>;
}

#[diagnostic::do_not_recommend]
impl<P: AxisList> MergeAxes<P> for DynRank {
    type Merged = Self;
}

/// The extents that the shape `S` has on a list of axes.
pub trait ExtentsIn<S> {
    type Extents;
    /// The index of the first axis in the list.
    type First;
}
impl<S> ExtentsIn<S> for () {
    type Extents = ();
    type First = ();
}
impl<S: HasAxis<A>, A: ToAxisIndex<S>, Rest: ExtentsIn<S>> ExtentsIn<S> for (A, Rest) {
    type Extents = (S::Extent, Rest::Extents);
    type First = A::Axis;
}
