//! Arguments that select one axis: by index, as the last axis, or by name.

use core::fmt;
use core::marker::PhantomData;

use super::definition::{DynRank, Shape};
use super::extent::{Dim, Dyn};
use super::lookup::Lookup;
use super::name::{AxisName, Name};
use super::named::Named;
use crate::error::{Error, const_try, require};
use crate::limits::UNKNOWN;
use crate::marker::{Flag, No, Yes};
use crate::sealed::{Plain, Sealed};

/// Axis number `I`, counted from 0. As a value it is written `Axis::<1>`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Axis<const I: usize>;

impl<const I: usize> fmt::Debug for Axis<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Axis<{I}>")
    }
}

// Only `Axis<0>` has this impl, so the compiler infers `I` in `Axis::of`.
impl Axis<0> {
    /// Selects the axis with the name `N`, at any index. Write it as `Axis::of(Time)`, with no number.
    ///
    /// ```
    /// use rankwise::prelude::*;
    ///
    /// axis_names!(Time, Width);
    /// let x = Tensor::<i32, shape![Time: 3, Width: 2]>::ones();
    /// assert_eq!(x.sum_axis(Axis::of(Width)), tensor![2, 2, 2]);
    /// assert_eq!(x.transpose().sum_axis(Axis::of(Width)), tensor![2, 2, 2]);
    /// ```
    #[must_use]
    pub const fn of<N: AxisName>(_name: N) -> NamedAxis<N> {
        NamedAxis(PhantomData)
    }
}

/// The one axis that has the name `N`, made by [`Axis::of`].
// The type is invariant in `N`, because a subtype may be another name, and a checked axis must not change.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct NamedAxis<N>(PhantomData<fn(N) -> N>);

impl<N: AxisName> fmt::Debug for NamedAxis<N> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Axis::of({})", N::NAME)
    }
}

/// The last axis of any shape, even one that is a type parameter. It is NumPy's `axis=-1`.
///
/// A shape with no axes has no last one: that is a build error for `()`, and an [`Error`] for a
/// [`DynRank`] tensor.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn softmax<T: Float, S: Shape>(x: &Tensor<T, S>) -> Tensor<T, S> {
///     let e = (x - x.max_axis(Kept(Last))).exp();
///     &e / e.sum_axis(Kept(Last))
/// }
/// assert_eq!(softmax(&tensor![[7.0, 7.0]]), tensor![[0.5, 0.5]]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Last;

/// Selects one axis: [`Axis<I>`], [`Last`], [`Axis::of`] a name, or a `usize` for a [`DynRank`] tensor.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name an axis",
    label = "write `Axis::<1>`, `Last` or `Axis::of(Name)`, or a `usize` for a `DynRank` tensor"
)]
pub trait AxisArg:
    Sealed
    + Plain
    + Locate<DynRank, Extent = Dyn, Removed = DynRank>
    + InsertPosition<DynRank>
    + ToAxisIndex<DynRank>
{
    #[doc(hidden)]
    const LOOKUP: Lookup;
    /// The axis index, or `UNKNOWN` if it is a runtime value or depends on the shape; see `known_axis`.
    #[doc(hidden)]
    const KNOWN: usize = match Self::LOOKUP {
        Lookup::Number(number) => number,
        Lookup::Last | Lookup::Name(_) => UNKNOWN,
    };
    #[doc(hidden)]
    type Runtime: Flag;

    /// Returns the axis index if the argument is a number, and `UNKNOWN` otherwise.
    #[doc(hidden)]
    #[inline(always)]
    fn get_number(self) -> usize {
        Self::KNOWN
    }

    /// Returns the index of this axis in `shape`. The index is not checked against the rank.
    ///
    /// ```
    /// use rankwise::{bounds::AxisArg, prelude::*};
    ///
    /// assert_eq!(Last.position_in(&tensor![[1, 2, 3]].shape()), 1);
    /// ```
    #[inline(always)]
    fn position_in<S: Shape>(self, shape: &S) -> usize {
        resolve_axis_index::<S, Self>(self, shape.with_dims(<[usize]>::len))
    }
}

/// Returns an error if `lookup` is a name that `S` does not have exactly once, or is `Last` and `S` has
/// static rank 0.
pub(crate) const fn check_lookup<S: Shape>(lookup: Lookup) -> Result<(), Error> {
    match (lookup, S::RANK) {
        (Lookup::Name(_), None) => {
            const_try!(lookup.find(&[UNKNOWN], &[]));
        }
        (_, None) => {}
        (_, Some(_)) => {
            const_try!(lookup.find(S::KNOWN, S::NAMES));
        }
    }
    Ok(())
}

/// Returns the axis index that `lookup` selects in every shape of type `S`, or `UNKNOWN`.
pub(crate) const fn get_static_position<S: Shape>(lookup: Lookup) -> usize {
    match lookup.find(S::KNOWN, S::NAMES) {
        Ok(number) => number,
        Err(_) => UNKNOWN,
    }
}

/// Returns [`get_static_position`] for the axis type `A`.
pub(crate) const fn known_axis<S: Shape, A: AxisArg>() -> usize {
    get_static_position::<S>(A::LOOKUP)
}

/// Returns [`AxisArg::position_in`] for `axis` in a shape of type `S` with `rank` axes.
#[inline(always)]
pub(crate) fn resolve_axis_index<S: Shape, A: AxisArg>(axis: A, rank: usize) -> usize {
    // For a static rank, callers rely on `HasAxis`, but `()` also implements `HasAxis<Last>`.
    const { require(check_lookup::<S>(A::LOOKUP)) };
    if const { A::Runtime::SET } {
        axis.get_number()
    } else if const { S::RANK.is_none() && matches!(A::LOOKUP, Lookup::Last) } {
        rank.saturating_sub(1)
    } else {
        const { known_axis::<S, A>() }
    }
}

/// [`HasAxis`](crate::bounds::HasAxis) with `Self` and the parameter exchanged, so that the impls for any
/// axis of `DynRank` and for `Last` of any shape `S` do not overlap.
#[diagnostic::on_unimplemented(
    message = "shape `{S}` has no axis `{Self}`",
    label = "a number has to be below the rank, and a name has to be on exactly one axis",
    note = "`into_shape` and `name_axis` add names; beside an extent that is a type parameter `L`, write `Named<Name, L>`"
)]
pub trait Locate<S>: Sealed {
    type Extent: Dim;
    type Removed: Shape;
    type With<D: Dim>: Shape;
}

/// As [`Locate`], for [`InsertAxis`](crate::bounds::InsertAxis).
pub trait InsertPosition<S>: Sealed {
    type Inserted<D: Dim>: Shape;
}

/// Converts this axis of the shape `S` to an axis argument that has no name.
#[diagnostic::on_unimplemented(
    message = "shape `{S}` has no axis `{Self}`",
    label = "a name has to be on exactly one axis"
)]
pub trait ToAxisIndex<S> {
    type Axis: AxisArg;
    /// The extent `D`, with the name that selected the axis, if any.
    type Resized<D: Dim>: Dim;
}

impl<const I: usize> Sealed for Axis<I> {}
#[diagnostic::do_not_recommend]
impl<const I: usize> AxisArg for Axis<I> {
    const LOOKUP: Lookup = Lookup::Number(I);
    type Runtime = No;
}

#[diagnostic::do_not_recommend]
impl AxisArg for usize {
    const LOOKUP: Lookup = Lookup::Number(UNKNOWN);
    type Runtime = Yes;
    #[inline(always)]
    fn get_number(self) -> usize {
        self
    }
}

impl Sealed for Last {}
#[diagnostic::do_not_recommend]
impl AxisArg for Last {
    const LOOKUP: Lookup = Lookup::Last;
    type Runtime = No;
}

impl<N> Sealed for NamedAxis<N> {}
#[diagnostic::do_not_recommend]
impl<N: AxisName> AxisArg for NamedAxis<N> {
    const LOOKUP: Lookup = Lookup::Name(Name::of::<N>());
    type Runtime = No;
}

#[diagnostic::do_not_recommend]
impl<S: Shape> Locate<S> for Last {
    type Extent = S::LastExtent;
    type Removed = S::WithoutLast;
    type With<D: Dim> = S::WithLast<D>;
}

#[diagnostic::do_not_recommend]
impl<S: Shape> InsertPosition<S> for Last {
    type Inserted<D: Dim> = S::Appended<D>;
}

macro_rules! impl_dyn_rank_axes {
    ($([$($generics:tt)*] $axis:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Locate<DynRank> for $axis {
            type Extent = Dyn;
            type Removed = DynRank;
            type With<D: Dim> = DynRank;
        }
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> InsertPosition<DynRank> for $axis {
            type Inserted<D: Dim> = DynRank;
        }
    )+};
}
impl_dyn_rank_axes!([const I: usize] Axis<I>, [] usize, [N] NamedAxis<N>);

macro_rules! impl_unnamed_axes {
    ($([$($generics:tt)*] $axis:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<S, $($generics)*> ToAxisIndex<S> for $axis {
            type Axis = Self;
            type Resized<D: Dim> = D;
        }
    )+};
}
impl_unnamed_axes!([const I: usize] Axis<I>, [] usize, [] Last);

// `AxisArg` requires this impl of every axis type. `DynRank` has no names, so `check_lookup` rejects its use.
#[diagnostic::do_not_recommend]
impl<N: AxisName> ToAxisIndex<DynRank> for NamedAxis<N> {
    type Axis = Self;
    type Resized<D: Dim> = Named<N, D::Unnamed>;
}

rankwise_macros::axis_impls!();
