//! Computes the shape of a slice at the type level.

use core::marker::PhantomData;

use super::slice::{ConstIndex, ConstRange, RuntimeIndex, RuntimeRange, RuntimeStep};
use crate::sealed::{Sealed, SealedOver};
use crate::shape::arithmetic::{CeilingDivision, Compute, Computed, Subtraction};
use crate::shape::{
    AxisCons, Const, Dim, Dyn, DynRank, Fixed, FromAxisCons, HasAxis, Named, Shape, Unit,
};

/// The extent that results from applying a range to the extent `D`.
pub trait RangeExtent<D> {
    type Extent: Dim;
}

/// A range of `N` indices, independent of the extent of the axis.
#[derive(Clone, Copy, Debug)]
pub struct FixedLength<const N: usize>;
impl<D, const N: usize> RangeExtent<D> for FixedLength<N> {
    type Extent = Const<N>;
}

/// The range of all indices.
#[derive(Clone, Copy, Debug)]
pub struct FullRange;
impl<D: Dim> RangeExtent<D> for FullRange {
    type Extent = D;
}

/// A range `a..-b` with `BOUND_SUM = a + b`. Its extent is `(D - BOUND_SUM) / STEP`, rounded up.
#[derive(Clone, Copy, Debug)]
pub struct StartRelativeStart<const BOUND_SUM: usize, const STEP: usize>;
impl<D: Dim, const BOUND_SUM: usize, const STEP: usize> RangeExtent<D>
    for StartRelativeStart<BOUND_SUM, STEP>
where
    D: Compute<Subtraction, Const<BOUND_SUM>, Output: Compute<CeilingDivision, Const<STEP>>>,
{
    type Extent = D::Resized<
        Computed<Computed<D, Subtraction, Const<BOUND_SUM>>, CeilingDivision, Const<STEP>>,
    >;
}

/// A range `-a..b` with `BOUND_SUM = a + b`. Its extent is `(BOUND_SUM - D) / STEP`, rounded up.
#[derive(Clone, Copy, Debug)]
pub struct EndRelativeStart<const BOUND_SUM: usize, const STEP: usize>;
impl<D: Dim, const BOUND_SUM: usize, const STEP: usize> RangeExtent<D>
    for EndRelativeStart<BOUND_SUM, STEP>
where
    Const<BOUND_SUM>: Compute<Subtraction, D, Output: Compute<CeilingDivision, Const<STEP>>>,
{
    type Extent = D::Resized<
        Computed<Computed<Const<BOUND_SUM>, Subtraction, D>, CeilingDivision, Const<STEP>>,
    >;
}

impl<D, E: RangeExtent<D>, const START: i64, const END: i64, const STEP: isize> RangeExtent<D>
    for ConstRange<E, START, END, STEP>
{
    type Extent = E::Extent;
}
impl<D, const STEP: isize> RangeExtent<D> for RuntimeRange<STEP> {
    type Extent = Dyn;
}
impl<D> RangeExtent<D> for RuntimeStep {
    type Extent = Dyn;
}

/// Applies an item to the extent `D`, and prepends the resulting extent, if any, to the list `Rest`.
pub trait SliceExtent<D, Rest> {
    type Cons;
}
impl<D, Rest, const INDEX: i64> SliceExtent<D, Rest> for ConstIndex<INDEX> {
    type Cons = Rest;
}
impl<D, Rest> SliceExtent<D, Rest> for RuntimeIndex {
    type Cons = Rest;
}
impl<D, Rest, E: RangeExtent<D>, const START: i64, const END: i64, const STEP: isize>
    SliceExtent<D, Rest> for ConstRange<E, START, END, STEP>
{
    type Cons = (E::Extent, Rest);
}
impl<D, Rest, const STEP: isize> SliceExtent<D, Rest> for RuntimeRange<STEP> {
    type Cons = (Dyn, Rest);
}
impl<D, Rest> SliceExtent<D, Rest> for RuntimeStep {
    type Cons = (Dyn, Rest);
}

/// The extents that result from applying a list of items to the list `Extents`.
pub trait SliceExtents<Extents> {
    type Cons;
}
impl<Extents> SliceExtents<Extents> for () {
    type Cons = Extents;
}
impl<First: SliceExtent<D, Rest::Cons>, Rest: SliceExtents<RestExtents>, D, RestExtents>
    SliceExtents<(D, RestExtents)> for (First, Rest)
{
    type Cons = First::Cons;
}

/// Wraps `Items` so that each sliced axis keeps its name.
pub struct PreserveNames<Items>(PhantomData<Items>);
impl<Items> Sealed for PreserveNames<Items> {}

impl<Items: SliceNamedExtents<Extents>, Extents> SliceExtents<Extents> for PreserveNames<Items> {
    type Cons = Items::Cons;
}

/// Like [`SliceExtents`], but each resulting extent keeps the name of its axis.
pub trait SliceNamedExtents<Extents> {
    type Cons;
}
impl<Extents> SliceNamedExtents<Extents> for () {
    type Cons = Extents;
}
impl<First, Rest: SliceNamedExtents<RestExtents>, D, RestExtents>
    SliceNamedExtents<(D, RestExtents)> for (First, Rest)
where
    First: SliceExtent<D, (), Cons: PrependNamed<D, Rest::Cons>>,
{
    type Cons = <First::Cons as PrependNamed<D, Rest::Cons>>::Cons;
}

/// Applies the name of `D` to a list of zero or one extents, and prepends that list to `Rest`.
pub trait PrependNamed<D, Rest> {
    type Cons;
}
impl<D, Rest> PrependNamed<D, Rest> for () {
    type Cons = Rest;
}
impl<D: Dim, Rest, E: Dim> PrependNamed<D, Rest> for (E, ()) {
    type Cons = (D::Resized<E>, Rest);
}

/// An extent, or a list of extents, that the compiler knows to be named or unnamed. A type parameter does
/// not implement this trait.
pub trait Concrete {}
impl<F: Fixed> Concrete for F {}
impl Concrete for Dyn {}
impl Concrete for Unit {}
impl<N, D> Concrete for Named<N, D> {}
impl Concrete for () {}
impl<D: Concrete, Rest: Concrete> Concrete for (D, Rest) {}

/// Shapes that a [`Slice`](crate::Slice) with these items applies to.
#[diagnostic::on_unimplemented(
    message = "this slice does not apply to shape `{Self}`",
    label = "needs at most one item for each axis, with bounds inside its extent",
    note = "a range such as `2..` or `..;2` cannot be inferred on an extent that is generic or above 4096: write `s![dyn 2..]`, give both bounds, or name the result with `window::<shape![...]>(start)`"
)]
pub trait Sliceable<Items>: Shape + SealedOver<Items> {
    /// The shape of the slice.
    type Sliced: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Shape + AxisCons, Items: Sealed + SliceExtents<S::Cons, Cons: FromAxisCons>>
    Sliceable<Items> for S
{
    type Sliced = <Items::Cons as FromAxisCons>::Shape;
}

#[diagnostic::do_not_recommend]
impl<Items: Sealed> Sliceable<Items> for DynRank {
    type Sliced = Self;
}

/// Shapes whose axis `A` the range `I` applies to.
#[diagnostic::on_unimplemented(
    message = "this slice does not apply to axis `{A}` of shape `{Self}`",
    label = "needs an axis that exists, and one range with bounds inside its extent",
    note = "a range such as `2..` or `..;2` cannot be inferred on an extent that is generic or above 4096: write `s![dyn 2..]`, give both bounds, or name the result with `window::<shape![...]>(start)`"
)]
pub trait SliceableAxis<A, I>: Shape + SealedOver<A> + SealedOver<I> {
    /// The shape of the slice.
    type Sliced: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, I: Sealed + RangeExtent<S::Extent>> SliceableAxis<A, I> for S {
    type Sliced = S::With<I::Extent>;
}
