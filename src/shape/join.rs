//! Type-level result shapes of joining several tensors.

use core::marker::PhantomData;

use super::arithmetic::{Addition, Combine, Compute, Fold, FoldOutput, Multiplication};
use super::axis::ToAxisIndex;
use super::axis_rules::{HasAxis, InsertAxis};
use super::definition::{AxisCons, DynRank, FromAxisCons, Shape};
use super::extent::{Const, Dim, Dyn, MatchDim};
use super::name::Name;
use super::symbolic::Symbolic;
use crate::limits::UNKNOWN;
use crate::marker::{Flag, No, Yes};
use crate::sealed::{Sealed, SealedOver};

/// Returns the extents of `S`, with `UNKNOWN` for runtime extents, or `None` for a dynamic rank.
pub(crate) const fn known_dims<S: Shape>() -> Option<&'static [usize]> {
    match S::RANK {
        Some(_) => Some(S::KNOWN),
        None => None,
    }
}

/// The shapes of the inputs of a join: a tuple of shapes, `[S; N]`, or `[S]` for a runtime input count.
pub trait ShapeList {
    /// [`known_dims`] of each member of a tuple, or of the one shape of an array or a slice.
    const KNOWN: &'static [Option<&'static [usize]>];
    /// The names of the axes, for each entry of `KNOWN`.
    const NAMES: &'static [&'static [Option<Name>]];
    /// The number of parts that each entry of `KNOWN` represents, or `UNKNOWN`.
    const REPEATS: usize;
    /// The number of parts.
    type Count: Dim;
    /// Set if the number of parts, or any extent, is a runtime value.
    type Runtime: Flag;
    /// The entries of `KNOWN`, as the list `(A, (B, ()))`.
    type Members;
    /// The multiplier for an extent of `Members`: a `Dim`, or [`NoRepeat`].
    type Repeats;
}

/// The identity multiplier. It also accepts an extent that is generic or too large to multiply.
pub enum NoRepeat {}

pub trait Repeat<D> {
    type Total: Dim;
}
impl<D: Dim> Repeat<D> for NoRepeat {
    type Total = D;
}
impl<D: Dim + Compute<Multiplication, R>, R: Dim> Repeat<D> for R {
    type Total = D::Resized<<D as Compute<Multiplication, R>>::Output>;
}

impl<S: Shape, const N: usize> ShapeList for [S; N] {
    const KNOWN: &'static [Option<&'static [usize]>] = &[known_dims::<S>()];
    const NAMES: &'static [&'static [Option<Name>]] = &[S::NAMES];
    const REPEATS: usize = N;
    type Count = Const<N>;
    type Runtime = S::Runtime;
    type Members = (S, ());
    type Repeats = Const<N>;
}

impl<S: Shape> ShapeList for [S] {
    const KNOWN: &'static [Option<&'static [usize]>] = &[known_dims::<S>()];
    const NAMES: &'static [&'static [Option<Name>]] = &[S::NAMES];
    const REPEATS: usize = UNKNOWN;
    type Count = Dyn;
    type Runtime = Yes;
    type Members = (S, ());
    type Repeats = Dyn;
}

/// Invokes `$callback` with the length and the members of each supported tuple of parts.
macro_rules! for_each_tuple {
    ($callback:ident) => {
        $crate::shape::join::for_each_tuple! {
            $callback [] 1 P0 0, 2 P1 1, 3 P2 2, 4 P3 3, 5 P4 4, 6 P5 5,
            7 P6 6, 8 P7 7, 9 P8 8, 10 P9 9, 11 P10 10, 12 P11 11,
        }
    };
    ($callback:ident [$($done:tt)*]) => {};
    ($callback:ident [$($done:tt)*] $count:literal $name:ident $position:tt, $($rest:tt)*) => {
        $callback!($count: $($done)* $name $position);
        $crate::shape::join::for_each_tuple!($callback [$($done)* $name $position] $($rest)*);
    };
}
pub(crate) use for_each_tuple;

macro_rules! cons {
    () => { () };
    ($first:ident $($rest:ident)*) => { ($first, cons!($($rest)*)) };
}

macro_rules! any_runtime {
    () => { No };
    ($first:ident $($rest:ident)*) => { <$first::Runtime as Flag>::Or<any_runtime!($($rest)*)> };
}

macro_rules! impl_shape_list {
    ($count:literal: $($name:ident $position:tt)+) => {
        impl<$($name: Shape),+> ShapeList for ($($name,)+) {
            const KNOWN: &'static [Option<&'static [usize]>] = &[$(known_dims::<$name>()),+];
            const NAMES: &'static [&'static [Option<Name>]] = &[$($name::NAMES),+];
            const REPEATS: usize = 1;
            type Count = Const<$count>;
            type Runtime = any_runtime!($($name)+);
            type Members = cons!($($name)+);
            type Repeats = NoRepeat;
        }
    };
}
for_each_tuple!(impl_shape_list);

/// Lists of extents that may be equal.
pub trait MatchExtents<R> {
    type Cons;
}
impl MatchExtents<()> for () {
    type Cons = ();
}
impl<A: MatchDim<B>, B, Rest: MatchExtents<OtherRest>, OtherRest> MatchExtents<(B, OtherRest)>
    for (A, Rest)
{
    type Cons = (A::Output, Rest::Cons);
}

/// Shapes that may be equal. `Output` combines the compile-time information of `Self` and `R`.
pub trait MatchShape<R> {
    type Output: Shape;
}
impl<S: AxisCons<Cons: MatchExtents<R::Cons, Cons: FromAxisCons>>, R: AxisCons> MatchShape<R>
    for S
{
    type Output = <<S::Cons as MatchExtents<R::Cons>>::Cons as FromAxisCons>::Shape;
}
impl<S: AxisCons> MatchShape<DynRank> for S {
    type Output = DynRank;
}
impl<R> MatchShape<R> for DynRank {
    type Output = Self;
}

/// A list of shapes that may all be equal.
pub trait MatchAll {
    type Output: Shape;
}
impl<S: Shape> MatchAll for (S, ()) {
    type Output = S;
}
impl<S: MatchShape<<(R, Rest) as MatchAll>::Output>, R, Rest> MatchAll for (S, (R, Rest))
where
    (R, Rest): MatchAll,
{
    type Output = S::Output;
}

/// A list of shapes that all have the axis `A`.
pub trait RemoveAxisFromAll<A> {
    /// Each shape without that axis.
    type RemovedShapes;
    /// Each shape's extent on the axis `A`.
    type Extents;
}
impl<A> RemoveAxisFromAll<A> for () {
    type RemovedShapes = ();
    type Extents = ();
}
impl<A, S: HasAxis<A>, Rest: RemoveAxisFromAll<A>> RemoveAxisFromAll<A> for (S, Rest) {
    type RemovedShapes = (S::Removed, Rest::RemovedShapes);
    type Extents = (S::Extent, Rest::Extents);
}

/// Combines two extents into `Dyn` with their common name. It is not implemented if their names differ.
pub enum CommonName {}
impl<A: Dim<Resized<Dyn>: MatchDim<B::Resized<Dyn>>>, B: Dim> Combine<A, B> for CommonName {
    type Output = <A::Resized<Dyn> as MatchDim<B::Resized<Dyn>>>::Output;
}

/// Applies `Op` and preserves the name of either operand. An unnamed `Dyn` on the left stays unnamed, because
/// generic code may join it with any `L: Dim` and must be able to write the result type.
pub struct PreserveName<Op>(PhantomData<Op>);
impl<Op: Combine<A, B>, A: Dim, B: Dim> Combine<A, B> for PreserveName<Op> {
    type Output = A::Resized<A::UnlessDyn<B::Resized<Op::Output>>>;
}

/// The shape of parts concatenated along `A`. `Op` adds their extents on that axis.
pub trait ConcatShape<A, Op> {
    type Output: Shape;
}
impl<List, A, Op, First, Rest, Number, RemovedShape, Sum> ConcatShape<A, Op> for List
where
    List: ShapeList<Members = (First, Rest), Repeats: Repeat<Sum>> + ?Sized,
    A: ToAxisIndex<First, Axis = Number>,
    (First, Rest): RemoveAxisFromAll<
            Number,
            RemovedShapes: MatchAll<Output = RemovedShape>,
            Extents: Fold<CommonName> + Fold<PreserveName<Op>, Output = Sum>,
        >,
    RemovedShape: InsertAxis<Number>,
{
    type Output = RemovedShape::Inserted<<List::Repeats as Repeat<Sum>>::Total>;
}

/// Lists of shapes that [`concat`](crate::concat()) can join along the axis `A`.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` cannot be joined along `{A}`",
    label = "each needs that axis, all other extents must be equal, and names must agree",
    note = "to join extents that are generic or above 4096, use `block!`, or name the result with `concat_into`",
    note = "an axis chosen at run time needs a dynamic rank: call `into_dyn()` first"
)]
pub trait Concat<A>: ShapeList + SealedOver<A> {
    /// The shape of the result.
    type Output: Shape;
}

#[diagnostic::do_not_recommend]
impl<List: ShapeList + ?Sized, A: Sealed, ResultShape: Shape> Concat<A> for List
where
    List: ConcatShape<A, Addition, Output = ResultShape>,
{
    type Output = ResultShape;
}

/// Lists of shapes that [`block!`](crate::block) can join along the axis `A`.
#[diagnostic::on_unimplemented(
    message = "blocks of shapes `{Self}` do not match along `{A}`",
    label = "the blocks of a row need one height, the rows need one width, and names must agree",
    note = "sums are compared as they are written, so `Plus<N, M>` is not `Plus<M, N>`; `into_shape` converts"
)]
pub trait Blocks<A>: ShapeList + SealedOver<A> {
    /// The shape of the result.
    type Output: Shape;
}

#[diagnostic::do_not_recommend]
impl<List: ShapeList + ?Sized, A: Sealed, ResultShape: Shape> Blocks<A> for List
where
    List: ConcatShape<A, Symbolic<Addition>, Output = ResultShape>,
{
    type Output = ResultShape;
}

/// Lists of shapes that [`stack`](crate::stack) can join along a new axis `A`.
#[diagnostic::on_unimplemented(
    message = "shapes `{Self}` cannot be stacked along a new `{A}`",
    label = "the shapes must be equal, and the axis at most their rank",
    note = "more than 8 axes, or an axis chosen at run time, need a dynamic rank: call `into_dyn()` first"
)]
pub trait Stack<A>: ShapeList + SealedOver<A> {
    /// The shape of the result.
    type Output: Shape;
}

#[diagnostic::do_not_recommend]
impl<List: ShapeList + ?Sized, A: Sealed, PartShape: InsertAxis<A>> Stack<A> for List
where
    List::Members: MatchAll<Output = PartShape>,
{
    type Output = PartShape::Inserted<List::Count>;
}

/// The element count of each of a list of static shapes.
pub trait CountAll {
    type Counts;
}
impl CountAll for () {
    type Counts = ();
}
impl<S: AxisCons, Rest: CountAll> CountAll for (S, Rest)
where
    (Const<1>, S::Cons): Fold<Multiplication>,
{
    type Counts = (
        FoldOutput<Multiplication, (Const<1>, S::Cons)>,
        Rest::Counts,
    );
}

/// The total element count of `List`. `Self` is `Yes` if the count is a runtime value, in which case the
/// static extents in `List` may have any size.
pub trait TotalLength<List: ?Sized> {
    type Length: Dim;
}
impl<List: ?Sized> TotalLength<List> for Yes {
    type Length = Dyn;
}
impl<List: ShapeList + ?Sized, Sum> TotalLength<List> for No
where
    List::Members: CountAll<Counts: Fold<Addition, Output = Sum>>,
    List::Repeats: Repeat<Sum>,
{
    type Length = <List::Repeats as Repeat<Sum>>::Total;
}

/// Lists of shapes whose total element count [`flatten`](crate::flatten) can infer.
#[diagnostic::on_unimplemented(
    message = "the total length of shapes `{Self}` cannot be inferred",
    label = "an extent is generic, or the length is above 4096",
    note = "name the result with `flatten_into`"
)]
pub trait Flatten: ShapeList {
    /// The extent of the result.
    type Length: Dim;
}

#[diagnostic::do_not_recommend]
impl<List: ShapeList + ?Sized, Length: Dim> Flatten for List
where
    List::Runtime: TotalLength<List, Length = Length>,
{
    type Length = Length;
}
