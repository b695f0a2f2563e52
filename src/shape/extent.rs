//! The `Dim` trait, its three basic types, and the rules that combine two extents.

use core::fmt;
use core::marker::PhantomData;

use typenum::{B0, B1};

use super::name::{Name, Nameless};
use crate::limits::UNKNOWN;
use crate::marker::{Flag, No, Yes};
use crate::sealed::{Plain, Sealed};

/// An extent of `N`, known at compile time. The type is zero-sized.
///
/// [`shape!`](crate::shape!) writes it for each constant. As a value, `Const::<N>` is a size or a
/// count that keeps a result's extent static, where a `usize` would make it [`Dyn`].
///
/// ```
/// use rankwise::prelude::*;
///
/// let twice: Tensor<i32, (Const<4>,)> = tensor![1, 2].tile(Axis::<0>, Const::<2>);
/// assert_eq!(twice, tensor![1, 2, 1, 2]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Const<const N: usize>;

/// An extent of 1 that broadcasts against any extent, generic ones included.
///
/// [`insert_axis`](crate::Transform::insert_axis) and kept reductions produce it. It otherwise
/// behaves as `Const<1>`, and tensors convert between the two with `into()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Unit;

/// An extent known at run time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Dyn(pub usize);

impl<const N: usize> fmt::Debug for Const<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Const<{N}>")
    }
}

/// The extent of one axis: [`Const<N>`], [`Unit`] or [`Dyn`], a [`Plus`](crate::Plus) or a
/// [`Times`](crate::Times) of static ones, or any of those with a [name](crate::Named).
///
/// ```
/// use rankwise::prelude::*;
///
/// fn shift<L: Dim>(points: &Tensor<f32, (L, Const<2>)>) -> Tensor<f32, (L, Const<2>)> {
///     points + tensor![10.0, 20.0]
/// }
/// assert_eq!(shift(&tensor![[1.0, 2.0]]), tensor![[11.0, 22.0]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an extent",
    label = "needs `Const<N>`, `Unit` or `Dyn`"
)]
pub trait Dim:
    Sealed
    + Plain
    + Default
    + BroadcastDim<Self, Output = Self>
    + BroadcastDim<Unit, Output = Self>
    + BroadcastDim<Dyn, Output = Dyn>
    + AssignDim<Self>
    + AssignDim<Unit>
    + AssignDim<Dyn>
    + MatchDim<Self, Output = Self>
    + MatchDim<Dyn, Output = Self>
{
    /// The extent, if the compiler knows it.
    const SIZE: Option<usize>;
    #[doc(hidden)]
    const KNOWN: usize = match Self::SIZE {
        Some(UNKNOWN) => panic!("an extent of usize::MAX is too large: the limit is isize::MAX"),
        Some(size) => size,
        None => UNKNOWN,
    };
    #[doc(hidden)]
    const NAME: Option<Name> = None;
    #[doc(hidden)]
    type Runtime: Flag;
    /// `Const<1>` for `Unit`, and the extent itself otherwise.
    #[doc(hidden)]
    type Literal: Dim;
    /// `Dyn` for `Dyn`, and `D` otherwise.
    #[doc(hidden)]
    type UnlessDyn<D: Dim>: Dim;
    #[doc(hidden)]
    type Array<T>;
    /// The type-level ID of the name, or `Nameless`.
    #[doc(hidden)]
    type NameId;
    #[doc(hidden)]
    type Unnamed: Dim;
    /// The extent `D` with this extent's name, if it has one.
    #[doc(hidden)]
    type Resized<D: Dim>: Dim;

    /// The extent as a number.
    fn size(self) -> usize;
    /// Creates an extent from `size`. A static extent ignores `size`.
    #[doc(hidden)]
    fn from_size(size: usize) -> Self;
}

/// An extent that the compiler knows: any but [`Dyn`], with a name or without.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an extent that the compiler knows",
    label = "needs `Const<N>` or `Unit`",
    note = "in generic code, require `L: StaticDim`; for a runtime extent, use `from_range` or a constructor that starts with `from_shape_`"
)]
pub trait StaticDim: Dim<Runtime = No> {}

/// A static extent that has no name and is not [`Unit`].
pub trait Fixed: StaticDim {}

impl<const N: usize> Sealed for Const<N> {}
impl<const N: usize> Fixed for Const<N> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> StaticDim for Const<N> {}
impl<const N: usize> Dim for Const<N> {
    const SIZE: Option<usize> = Some(N);
    type Runtime = No;
    type Literal = Self;
    type UnlessDyn<D: Dim> = D;
    type Array<T> = [T; N];
    type NameId = Nameless;
    type Unnamed = Self;
    type Resized<D: Dim> = D;

    #[inline(always)]
    fn size(self) -> usize {
        N
    }
    #[inline(always)]
    fn from_size(_: usize) -> Self {
        Self
    }
}

impl Sealed for Unit {}
#[diagnostic::do_not_recommend]
impl StaticDim for Unit {}
impl Dim for Unit {
    const SIZE: Option<usize> = Some(1);
    type Runtime = No;
    type Literal = Const<1>;
    type UnlessDyn<D: Dim> = D;
    type Array<T> = [T; 1];
    type NameId = Nameless;
    type Unnamed = Self;
    type Resized<D: Dim> = D;

    #[inline(always)]
    fn size(self) -> usize {
        1
    }
    #[inline(always)]
    fn from_size(_: usize) -> Self {
        Self
    }
}

impl Sealed for Dyn {}
impl Dim for Dyn {
    const SIZE: Option<usize> = None;
    type Runtime = Yes;
    type Literal = Self;
    type UnlessDyn<D: Dim> = Self;
    type Array<T> = [T; 0];
    type NameId = Nameless;
    type Unnamed = Self;
    type Resized<D: Dim> = D;

    #[inline(always)]
    fn size(self) -> usize {
        self.0
    }
    #[inline(always)]
    fn from_size(size: usize) -> Self {
        Self(size)
    }
}

/// A size or a count: `Const::<N>`, which supports compile-time arithmetic, or a `usize`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size",
    label = "write `Const::<3>`, or a `usize` for a size chosen at run time"
)]
pub trait ExtentArg: Sealed + Copy {
    /// The size as an extent: [`Dyn`] for a `usize`.
    type Extent: Dim;
    /// The size as a number.
    fn to_size(self) -> usize;
}

#[diagnostic::do_not_recommend]
impl<D: Dim> ExtentArg for D {
    type Extent = D;
    #[inline(always)]
    fn to_size(self) -> usize {
        self.size()
    }
}

#[diagnostic::do_not_recommend]
impl ExtentArg for usize {
    type Extent = Dyn;
    #[inline(always)]
    fn to_size(self) -> usize {
        self
    }
}

/// The lookup table for binary arithmetic on a literal extent `N` up to 4096. The compiler searches all impls
/// for each associated type of each row, so there is one table with one associated type, and other results
/// are derived recursively. `N` is a parameter instead of the `Self` type, which makes each search step
/// cheaper.
pub trait TableEntry<const N: usize> {
    /// [`Zero`], [`One`] or [`AtLeastTwo`].
    type Row;
}
pub enum Table {}
pub enum Zero {}
pub enum One {}
/// The row of an extent of at least 2. `EVEN` is twice the extent, and `ODD` is `EVEN + 1`.
pub struct AtLeastTwo<const HALF: usize, LowBit, const EVEN: usize, const ODD: usize>(
    PhantomData<LowBit>,
);
rankwise_macros::extent_table!(4096);

/// Marks the rows of extents other than 1, because a generic impl cannot express `N != 1`.
pub trait NotOne {}
impl NotOne for Zero {}
impl<const HALF: usize, LowBit, const EVEN: usize, const ODD: usize> NotOne
    for AtLeastTwo<HALF, LowBit, EVEN, ODD>
{
}

/// The extent that `Self` and `R` broadcast to. `Dyn` with `Const<N>` is `Dyn`, as `N` may be 1.
#[diagnostic::on_unimplemented(
    message = "cannot infer how the extents `{Self}` and `{R}` broadcast",
    label = "extents must be equal or one of them 1",
    note = "to broadcast `Const<1>` to an extent that is generic or above 4096, use `broadcast_to::<shape![...]>()`"
)]
pub trait BroadcastDim<R> {
    type Output: Dim;
}
#[diagnostic::do_not_recommend]
impl<R: Dim> BroadcastDim<R> for Unit {
    type Output = R;
}
#[diagnostic::do_not_recommend]
impl<R: Dim> BroadcastDim<R> for Dyn {
    type Output = Dyn;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> BroadcastDim<Const<N>> for Const<N> {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> BroadcastDim<Unit> for Const<N> {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> BroadcastDim<Dyn> for Const<N> {
    type Output = Dyn;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> BroadcastDim<Const<1>> for Const<N>
where
    Table: TableEntry<N, Row: NotOne>,
{
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> BroadcastDim<Const<N>> for Const<1>
where
    Table: TableEntry<N, Row: NotOne>,
{
    type Output = Const<N>;
}

/// Implemented if a source of extent `R` may broadcast to a destination of extent `Self`.
pub trait AssignDim<R> {}
#[diagnostic::do_not_recommend]
impl<R: Dim> AssignDim<R> for Dyn {}
#[diagnostic::do_not_recommend]
impl AssignDim<Unit> for Unit {}
#[diagnostic::do_not_recommend]
impl AssignDim<Dyn> for Unit {}
#[diagnostic::do_not_recommend]
impl AssignDim<Const<1>> for Unit {}
#[diagnostic::do_not_recommend]
impl<const N: usize> AssignDim<Const<N>> for Const<N> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> AssignDim<Unit> for Const<N> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> AssignDim<Dyn> for Const<N> {}
#[diagnostic::do_not_recommend]
impl<const N: usize> AssignDim<Const<1>> for Const<N> where Table: TableEntry<N, Row: NotOne> {}

/// Implemented if `Self` and `R` may be equal. `Output` is the one with more compile-time information.
pub trait MatchDim<R> {
    /// The extent that both have.
    type Output: Dim;
}
#[diagnostic::do_not_recommend]
impl<R: Dim> MatchDim<R> for Dyn {
    type Output = R;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> MatchDim<Const<N>> for Const<N> {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl<const N: usize> MatchDim<Dyn> for Const<N> {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl MatchDim<Unit> for Const<1> {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl MatchDim<Const<1>> for Unit {
    type Output = Const<1>;
}
#[diagnostic::do_not_recommend]
impl MatchDim<Unit> for Unit {
    type Output = Self;
}
#[diagnostic::do_not_recommend]
impl MatchDim<Dyn> for Unit {
    type Output = Self;
}
