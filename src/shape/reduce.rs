//! The axis arguments of a reduction, and its result shape.

use core::fmt;
use core::marker::PhantomData;

use super::axis::{Axis, AxisArg, Last, NamedAxis, ToAxisIndex};
use super::axis_list::{Axes, AxisList};
use super::axis_rules::HasAxis;
use super::checks::{check_axis, is_unknown};
use super::definition::{AxisCons, DynRank, FromAxisCons, Shape};
use super::extent::{Dim, Unit};
use super::lookup::Lookup;
use super::name::{AxisName, Name, check_same_name};
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::limits::{MAX_RANK, MAX_STATIC_RANK};
use crate::marker::Flag;
use crate::sealed::{Sealed, SealedOver};

/// Reduces axis number `I` and keeps it with the extent [`Unit`], so that the result broadcasts
/// against the input. It is NumPy's `keepdims=True`.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = tensor![[1.0, 3.0], [2.0, 6.0]];
/// assert_eq!(x / x.sum_axis(Keep::<1>), tensor![[0.25, 0.75], [0.25, 0.75]]);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Keep<const I: usize>;

impl<const I: usize> fmt::Debug for Keep<I> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Keep<{I}>")
    }
}

// As in `Axis::of`, the impl is for one index so that the compiler infers `I`.
impl Keep<0> {
    /// Reduces the axis `name` and keeps it, including its name. Write it as `Keep::of(Time)`.
    #[must_use]
    pub const fn of<N: AxisName>(name: N) -> Kept<NamedAxis<N>> {
        Kept(Axis::of(name))
    }
}

/// As [`Keep`], for [`Last`], for several axes or for axes chosen at run time.
///
/// ```
/// use rankwise::prelude::*;
///
/// let x = Tensor3::<i32, 2, 3, 4>::ones();
/// assert_eq!(x.sum_axis(Kept(axes![0, 2])).dims(), [1, 3, 1]);
/// assert_eq!(x.into_dyn().sum_axis(Kept(1)).dims(), [2, 1, 4]);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Kept<A>(pub A);

impl<List> Axes<List> {
    /// The same axes, for a reduction that keeps them: short for [`Kept`]`(self)`.
    #[must_use]
    pub const fn keep(self) -> Kept<Self> {
        Kept(self)
    }
}

/// The axes of a reduction.
///
/// | | Dropped | Kept, with extent 1 |
/// |---|---|---|
/// | One axis | `Axis::<1>` | `Keep::<1>` |
/// | The last | `Last` | `Kept(Last)` |
/// | One, by name | `Axis::of(Time)` | `Keep::of(Time)` |
/// | Several | `axes![0, 2]` | `Kept(axes![0, 2])` |
/// | One, chosen at run time | `1` | `Kept(1)` |
/// | Several, chosen at run time | `[0, 2]`, a slice or a `Vec` | `Kept([0, 2])` |
///
/// Axes chosen at run time need a [`DynRank`] tensor, or an `_into` form.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not name the axes of a reduction",
    label = "write `Axis::<1>`, `Keep::<1>`, `Last`, `Axis::of(Name)` or `axes![0, 2]`, or a `usize` for a `DynRank` tensor"
)]
pub trait ReduceAxes: Sealed {
    /// The axes, if the compiler knows them.
    #[doc(hidden)]
    const LOOKUPS: Option<&'static [Lookup]>;
    #[doc(hidden)]
    const KEEP_DIMS: bool = false;
    /// If true, all axes are reduced and `LOOKUPS` is ignored.
    #[doc(hidden)]
    const IS_ALL_AXES: bool = false;
    /// Returns the axis indices if they are runtime values, and an empty slice otherwise.
    #[doc(hidden)]
    #[inline(always)]
    fn runtime_axes(&self) -> &[usize] {
        &[]
    }
    #[doc(hidden)]
    #[inline(always)]
    fn to_selection(&self) -> AxisSelection<'_> {
        match Self::LOOKUPS {
            Some(lookups) => AxisSelection::Static(lookups),
            None => AxisSelection::Runtime(self.runtime_axes()),
        }
    }
}

/// The axes of a reduction, before they are checked against a shape.
pub enum AxisSelection<'a> {
    Static(&'static [Lookup]),
    Runtime(&'a [usize]),
}

/// Selects all axes, for a reduction to one value.
pub(crate) struct AllAxes;

impl Sealed for AllAxes {}
impl ReduceAxes for AllAxes {
    const LOOKUPS: Option<&'static [Lookup]> = Some(&[]);
    const IS_ALL_AXES: bool = true;
}

/// Selects the single axis given by an argument of type `A`.
pub(crate) struct Single<A>([usize; 1], PhantomData<A>);

impl<A: AxisArg> Single<A> {
    #[inline(always)]
    pub(crate) fn new(axis: A) -> Self {
        Self([axis.get_number()], PhantomData)
    }
}

impl<A> Sealed for Single<A> {}
impl<A: AxisArg> ReduceAxes for Single<A> {
    const LOOKUPS: Option<&'static [Lookup]> = if A::Runtime::SET {
        None
    } else {
        Some(&[A::LOOKUP])
    };
    #[inline(always)]
    fn runtime_axes(&self) -> &[usize] {
        &self.0
    }
}

#[diagnostic::do_not_recommend]
impl<const I: usize> ReduceAxes for Axis<I> {
    const LOOKUPS: Option<&'static [Lookup]> = Some(&[Lookup::Number(I)]);
}

#[diagnostic::do_not_recommend]
impl ReduceAxes for Last {
    const LOOKUPS: Option<&'static [Lookup]> = Some(&[Lookup::Last]);
}

#[diagnostic::do_not_recommend]
impl<N: AxisName> ReduceAxes for NamedAxis<N> {
    const LOOKUPS: Option<&'static [Lookup]> = Some(&[Self::LOOKUP]);
}

impl<const I: usize> Sealed for Keep<I> {}
#[diagnostic::do_not_recommend]
impl<const I: usize> ReduceAxes for Keep<I> {
    const LOOKUPS: Option<&'static [Lookup]> = Some(&[Lookup::Number(I)]);
    const KEEP_DIMS: bool = true;
}

#[diagnostic::do_not_recommend]
impl ReduceAxes for usize {
    const LOOKUPS: Option<&'static [Lookup]> = None;
    #[inline(always)]
    fn runtime_axes(&self) -> &[usize] {
        core::slice::from_ref(self)
    }
}

#[diagnostic::do_not_recommend]
impl<P: AxisList> ReduceAxes for P {
    const LOOKUPS: Option<&'static [Lookup]> = if P::Runtime::SET {
        None
    } else {
        Some(P::LOOKUPS)
    };
    #[inline(always)]
    fn runtime_axes(&self) -> &[usize] {
        self.positions()
    }
}

impl<A> Sealed for Kept<A> {}
#[diagnostic::do_not_recommend]
impl<A: ReduceAxes> ReduceAxes for Kept<A> {
    const LOOKUPS: Option<&'static [Lookup]> = A::LOOKUPS;
    const KEEP_DIMS: bool = true;
    #[inline(always)]
    fn runtime_axes(&self) -> &[usize] {
        self.0.runtime_axes()
    }
}

/// Shapes that can be reduced over the axes `A`; see [`ReduceAxes`].
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be reduced over `{A}`",
    label = "a number has to be below the rank, a name has to be on exactly one axis, and no axis is listed twice",
    note = "a shape that is a type parameter has only `Last`, and a `usize` needs a dynamic rank (call `into_dyn()` first) or an `_into` form"
)]
pub trait Reduce<A>: Shape + SealedOver<A> {
    /// The shape of the result.
    type Output: Shape;
    /// The shape of the result if the reduced axes are kept.
    #[doc(hidden)]
    type Kept: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<Axis<I>>, const I: usize> Reduce<Axis<I>> for S {
    type Output = S::Removed;
    type Kept = S::With<Unit>;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<Axis<I>>, const I: usize> Reduce<Keep<I>> for S {
    type Output = S::With<Unit>;
    type Kept = S::With<Unit>;
}

#[diagnostic::do_not_recommend]
impl<S: Shape> Reduce<Last> for S {
    type Output = S::WithoutLast;
    type Kept = S::LastKept;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<NamedAxis<N>>, N> Reduce<NamedAxis<N>> for S {
    type Output = S::Removed;
    type Kept = S::With<Unit>;
}

#[diagnostic::do_not_recommend]
impl<S: Reduce<A>, A> Reduce<Kept<A>> for S {
    type Output = S::Kept;
    type Kept = S::Kept;
}

#[diagnostic::do_not_recommend]
impl Reduce<usize> for DynRank {
    type Output = Self;
    type Kept = Self;
}

#[diagnostic::do_not_recommend]
impl<P: AxisList> Reduce<P> for DynRank {
    type Output = Self;
    type Kept = Self;
}

#[diagnostic::do_not_recommend]
impl<S, List: AxisCons, Marked> Reduce<Axes<List>> for S
where
    S: Shape + AxisCons<Cons: MarkEach<S, List::Cons, Marked = Marked>>,
    Marked: ResolveMarks<Dropped: FromAxisCons, Kept: FromAxisCons>,
{
    type Output = <Marked::Dropped as FromAxisCons>::Shape;
    type Kept = <Marked::Kept as FromAxisCons>::Shape;
}

/// A placeholder for a reduced extent, so that the axes may be listed in any order. `K` is the result extent
/// if the axis is kept.
pub struct ReducedAxis<K>(PhantomData<K>);

/// Replaces the extent at axis `A` of a list with [`ReducedAxis`].
pub trait Mark<A, K> {
    type Marked;
}
impl<Head: Dim, Rest, K> Mark<Axis<0>, K> for (Head, Rest) {
    type Marked = (ReducedAxis<K>, Rest);
}
impl<Head: Dim, K> Mark<Last, K> for (Head, ()) {
    type Marked = (ReducedAxis<K>, ());
}
impl<Head, Next, Rest, K> Mark<Last, K> for (Head, (Next, Rest))
where
    (Next, Rest): Mark<Last, K>,
{
    type Marked = (Head, <(Next, Rest) as Mark<Last, K>>::Marked);
}
macro_rules! impl_mark_axis {
    ($($axis:literal)+) => {$(
        impl<Head, Rest: Mark<Axis<{ $axis - 1 }>, K>, K> Mark<Axis<$axis>, K> for (Head, Rest) {
            type Marked = (Head, Rest::Marked);
        }
    )+};
}
impl_mark_axis!(1 2 3 4 5 6 7);

/// Applies [`Mark`] for each axis in `List`, which is resolved against the shape `S`.
pub trait MarkEach<S, List> {
    type Marked;
}
impl<Extents, S> MarkEach<S, ()> for Extents {
    type Marked = Self;
}
impl<Extents, S, A: ToAxisIndex<S>, Rest, FirstMarked: MarkEach<S, Rest>> MarkEach<S, (A, Rest)>
    for Extents
where
    Extents: Mark<A::Axis, A::Resized<Unit>, Marked = FirstMarked>,
{
    type Marked = FirstMarked::Marked;
}

/// Removes each [`ReducedAxis`] from a list (`Dropped`), or replaces it with its kept extent (`Kept`).
pub trait ResolveMarks {
    type Dropped;
    type Kept;
}
impl ResolveMarks for () {
    type Dropped = ();
    type Kept = ();
}
impl<K, Rest: ResolveMarks> ResolveMarks for (ReducedAxis<K>, Rest) {
    type Dropped = Rest::Dropped;
    type Kept = (K, Rest::Kept);
}
impl<Head: Dim, Rest: ResolveMarks> ResolveMarks for (Head, Rest) {
    type Dropped = (Head, Rest::Dropped);
    type Kept = (Head, Rest::Kept);
}

/// A set of axis indices, as a bit mask.
#[derive(Clone, Copy)]
pub struct AxisSet(pub(crate) u32);

static_assertions::const_assert!(MAX_RANK <= u32::BITS as usize);

impl AxisSet {
    /// Returns the axes that `A` selects in every shape of type `S`, or `None` if they depend on runtime
    /// values.
    pub(crate) const fn resolve_static<S: Shape, A: ReduceAxes>() -> Option<Result<Self, Error>> {
        match (A::LOOKUPS, S::RANK) {
            _ if A::IS_ALL_AXES => Some(Ok(Self(u32::MAX))),
            (Some(lookups), Some(_)) => Some(Self::from_lookups(S::KNOWN, S::NAMES, lookups)),
            _ => None,
        }
    }

    /// Resolves `axes` against `dims`. A named axis reaches this function only if [`Self::resolve_static`]
    /// did not find it.
    #[inline(always)]
    pub(crate) fn resolve(dims: &[usize], axes: AxisSelection<'_>) -> Result<Self, Error> {
        match axes {
            AxisSelection::Static(lookups) => Self::from_lookups(dims, &[], lookups),
            AxisSelection::Runtime(numbers) => Self::from_indices(dims, numbers),
        }
    }

    #[inline]
    const fn from_lookups(
        dims: &[usize],
        names: &[Option<Name>],
        lookups: &[Lookup],
    ) -> Result<Self, Error> {
        let (mut axes, mut index) = ([0; MAX_STATIC_RANK], 0);
        while index < lookups.len() {
            axes[index] = const_try!(lookups[index].find(dims, names));
            index += 1;
        }
        Self::from_indices(dims, axes.split_at(lookups.len()).0)
    }

    #[inline]
    const fn from_indices(dims: &[usize], axes: &[usize]) -> Result<Self, Error> {
        let (mut set, mut index) = (Self(0), 0);
        while index < axes.len() {
            const_try!(check_axis(dims, axes[index]));
            if set.contains(axes[index]) {
                bail!(
                    InvalidAxis,
                    "axis {} of shape {} is named twice",
                    Number(axes[index]),
                    List(dims)
                );
            }
            set.0 |= 1u32.wrapping_shl(axes[index] as u32);
            index += 1;
        }
        Ok(set)
    }

    #[inline(always)]
    pub(crate) const fn contains(self, axis: usize) -> bool {
        self.0.wrapping_shr(axis as u32) & 1 == 1
    }

    /// Writes the result extents of reducing `dims` to `output`, truncated to `output.len()`, and returns the
    /// result rank.
    #[inline]
    pub(crate) const fn write_output_dims(
        self,
        dims: &[usize],
        keep_dims: bool,
        output: &mut [usize],
    ) -> usize {
        let (mut axis, mut rank) = (0, 0);
        while axis < dims.len() {
            if keep_dims || !self.contains(axis) {
                if rank < output.len() {
                    output[rank] = if self.contains(axis) { 1 } else { dims[axis] };
                }
                rank += 1;
            }
            axis += 1;
        }
        rank
    }

    /// Returns an error if the names in `destination` differ from those that remain after reducing `source`.
    pub(crate) const fn check_names(
        self,
        source: &[Option<Name>],
        keep_dims: bool,
        destination: &[Option<Name>],
    ) -> Result<(), Error> {
        let (mut axis, mut destination_axis) = (0, 0);
        while axis < source.len() && destination_axis < destination.len() {
            if keep_dims || !self.contains(axis) {
                const_try!(check_same_name(
                    source[axis],
                    destination[destination_axis],
                    axis
                ));
                destination_axis += 1;
            }
            axis += 1;
        }
        Ok(())
    }

    /// Returns an error if a reduced axis of `dims` is empty, for reductions that have no identity element.
    #[inline]
    pub(crate) const fn check_not_empty(self, dims: &[usize]) -> Result<(), Error> {
        let mut axis = 0;
        while axis < dims.len() {
            if dims[axis] == 0 && self.contains(axis) {
                bail!(
                    Empty,
                    "axis {} of shape {} is empty, so it has no minimum, maximum or integer mean",
                    Number(axis),
                    List(dims)
                );
            }
            axis += 1;
        }
        Ok(())
    }
}

/// Checks that `destination` equals `result`. `source` is the input shape, for the message.
#[inline]
pub(crate) const fn check_destination<const PARTIAL: bool>(
    source: &[usize],
    result: &[usize],
    destination: &[usize],
) -> Result<(), Error> {
    let mut is_match = result.len() == destination.len();
    let mut axis = 0;
    while is_match && axis < result.len() {
        is_match = result[axis] == destination[axis]
            || is_unknown::<PARTIAL>(result[axis])
            || is_unknown::<PARTIAL>(destination[axis]);
        axis += 1;
    }
    if !is_match {
        bail!(
            ShapeMismatch,
            "shape {} gives a result of shape {}, but the destination has shape {}",
            List(source),
            List(result),
            List(destination)
        );
    }
    Ok(())
}
