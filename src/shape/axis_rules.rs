//! The result shapes of moving, replacing, inserting or removing an axis.

use super::axis::{InsertPosition, Locate, ToAxisIndex};
use super::axis_list::{Axes, AxisList};
use super::definition::{AxisCons, DynRank, Shape};
use super::extent::Dim;
use crate::sealed::{Sealed, SealedOver};

/// Shapes that have the axis `A`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` has no axis `{A}`",
    label = "a number has to be below the rank, and a name has to be on exactly one axis",
    note = "a shape that is a type parameter has only `Last`, and a `usize` needs a dynamic rank: call `into_dyn()` first"
)]
pub trait HasAxis<A>: Shape + SealedOver<A> {
    /// The extent of that axis.
    type Extent: Dim;
    /// The shape without that axis.
    type Removed: Shape;
    /// The shape with the extent `D` on that axis. If `A` selects the axis by name, the name is preserved.
    type With<D: Dim>: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Shape, A: Locate<S>> HasAxis<A> for S {
    type Extent = A::Extent;
    type Removed = A::Removed;
    type With<D: Dim> = S::UnlessDynRank<A::With<D>>;
}

/// Shapes that can take a new axis at position `A`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot take a new axis at `{A}`",
    label = "the position is `Last`, or goes from `Axis::<0>` up to the rank",
    note = "more than 8 axes, or a position chosen at run time, need a dynamic rank: call `into_dyn()` first"
)]
pub trait InsertAxis<A>: Shape + SealedOver<A> {
    /// The shape with a new axis of extent `D`.
    type Inserted<D: Dim>: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: Shape, A: InsertPosition<S>> InsertAxis<A> for S {
    type Inserted<D: Dim> = S::UnlessDynRank<A::Inserted<D>>;
}

/// Shapes whose axes the list `P` can permute.
#[diagnostic::on_unimplemented(
    message = "`{P}` is not an order for the axes of shape `{Self}`",
    label = "`axes![...]` must name each axis once, counting from 0",
    note = "an order chosen at run time needs a dynamic rank: call `into_dyn()` first"
)]
pub trait Permute<P>: Shape + SealedOver<P> {
    /// The shape with its axes in the new order.
    type Permuted: Shape;
}

rankwise_macros::permute_impls!();

#[diagnostic::do_not_recommend]
impl<P: AxisList> Permute<P> for DynRank {
    type Permuted = Self;
}

/// Gives every static shape a second `Permute` impl. With only one impl, the compiler would infer the
/// argument type from it, and report a type mismatch instead of the trait's message.
pub enum DummyPermutation {}

impl Sealed for DummyPermutation {}

#[doc(hidden)]
#[diagnostic::do_not_recommend]
impl<S: Shape + AxisCons> Permute<DummyPermutation> for S {
    type Permuted = S;
}

/// Shapes that have both of the axes `A` and `B`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` does not have both `{A}` and `{B}`",
    label = "a number has to be below the rank, and a name has to be on exactly one axis",
    note = "a shape that is a type parameter has only `Last`, and a `usize` needs a dynamic rank: call `into_dyn()` first"
)]
pub trait SwapAxes<A, B>: Shape + SealedOver<A> + SealedOver<B> {
    /// The shape with the two extents exchanged.
    type Swapped: Shape;
}

#[diagnostic::do_not_recommend]
impl<S, A, B> SwapAxes<A, B> for S
where
    S: HasAxis<A> + HasAxis<B> + HasAxis<A::Axis>,
    A: ToAxisIndex<S>,
    B: ToAxisIndex<S>,
    FirstReplaced<S, A, B>: HasAxis<B::Axis>,
{
    type Swapped = <FirstReplaced<S, A, B> as HasAxis<B::Axis>>::With<<S as HasAxis<A>>::Extent>;
}
type FirstReplaced<S, A, B> = Replaced<S, A, <S as HasAxis<B>>::Extent>;

/// The shape `S` with exactly the extent `D` on the axis `A`, whose name is dropped.
pub type Replaced<S, A, D> = <S as HasAxis<<A as ToAxisIndex<S>>::Axis>>::With<D>;

/// Shapes that have, or may have, two axes.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not a matrix",
    label = "needs exactly two axes",
    note = "pick a matrix out of it with `index_axis` or `slice`"
)]
pub trait Matrix: Shape {
    /// The shape of the main diagonal.
    type Diagonal: Shape;
    /// The shape of the main diagonal if there are more rows than columns.
    #[doc(hidden)]
    type TallDiagonal: Shape;
}

#[diagnostic::do_not_recommend]
impl<Rows: Dim, Columns: Dim> Matrix for (Rows, Columns) {
    type Diagonal = (Columns::UnlessDyn<Rows>,);
    type TallDiagonal = (Columns,);
}

#[diagnostic::do_not_recommend]
impl Matrix for DynRank {
    type Diagonal = Self;
    type TallDiagonal = Self;
}
