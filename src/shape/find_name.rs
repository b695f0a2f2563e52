//! Type-level lookup of an axis by name. `lookup` implements the same rule for values.

use super::axis::{Axis, AxisArg, Locate, NamedAxis, ToAxisIndex};
use super::definition::AxisCons;
use super::extent::Dim;
use super::name::{AxisName, SameId};
use super::named::Named;
use crate::marker::{No, Yes};

/// No axis has the name.
pub enum Missing {}

/// Several axes have the name.
pub enum Repeated {}

/// Searches a list of extents for the name `N`. `Found` is an [`Axis`], [`Missing`] or [`Repeated`].
pub trait Search<N> {
    type Found;
}
impl<N> Search<N> for () {
    type Found = Missing;
}
impl<N: AxisName, D: Dim<NameId: SameId<N::Id, Same = IsMatch>>, IsMatch, Rest> Search<N>
    for (D, Rest)
where
    Rest: Search<N, Found: IncrementIndex<IsMatch>>,
{
    type Found = <Rest::Found as IncrementIndex<IsMatch>>::Found;
}

/// Updates a search result when one extent is prepended to the list. `IsMatch` is `Yes` if that extent has
/// the name.
pub trait IncrementIndex<IsMatch> {
    type Found;
}
impl IncrementIndex<No> for Missing {
    type Found = Self;
}
impl IncrementIndex<Yes> for Missing {
    type Found = Axis<0>;
}
impl<const I: usize> IncrementIndex<Yes> for Axis<I> {
    type Found = Repeated;
}
impl<IsMatch> IncrementIndex<IsMatch> for Repeated {
    type Found = Self;
}
macro_rules! impl_increment_index {
    ($($axis:literal)+) => {$(
        impl IncrementIndex<No> for Axis<$axis> {
            type Found = Axis<{ $axis + 1 }>;
        }
    )+};
}
impl_increment_index!(0 1 2 3 4 5 6);

#[diagnostic::do_not_recommend]
impl<S: AxisCons<Cons: Search<N, Found = A>>, N: AxisName, A: AxisArg> ToAxisIndex<S>
    for NamedAxis<N>
{
    type Axis = A;
    type Resized<D: Dim> = Named<N, D::Unnamed>;
}

#[diagnostic::do_not_recommend]
impl<S: AxisCons, N: AxisName, A: Locate<S>> Locate<S> for NamedAxis<N>
where
    Self: ToAxisIndex<S, Axis = A>,
{
    type Extent = A::Extent;
    type Removed = A::Removed;
    type With<D: Dim> = A::With<Named<N, D::Unnamed>>;
}
