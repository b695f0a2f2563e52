//! The modes of splitting one axis into ranges, and the mapping of such a range.

use core::marker::PhantomData;

use super::join::{JoinMode, check_not_empty};
use super::mapping::Mapping;
use super::remap::{Remapped, Step};
use super::rule::Rule;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try};
use crate::marker::{Flag, Layout};
use crate::shape::checks::{check_axis, is_unknown};
use crate::shape::{AxisArg, Dim, ExtentArg, HasAxis, PerAxis, Shape, known_axis};

/// The meaning of the `number` argument of a split.
#[derive(Clone, Copy)]
pub(crate) enum SplitBy {
    /// `number` is the count of equal parts.
    Parts,
    /// `number` is the index at which the second of two parts starts.
    Position,
    /// `number` is the size of each chunk or window.
    Size,
}

impl SplitBy {
    #[inline]
    const fn check<const PARTIAL: bool>(
        self,
        dims: &[usize],
        axis: usize,
        number: usize,
    ) -> Result<(), Error> {
        const_try!(check_axis(dims, axis));
        let known = !is_unknown::<PARTIAL>(dims[axis]) && !is_unknown::<PARTIAL>(number);
        match self {
            Self::Parts if number == 0 => bail!(
                InvalidArgument,
                "cannot split axis {} of shape {} into 0 parts",
                Number(axis),
                List(dims)
            ),
            Self::Parts if known && !dims[axis].is_multiple_of(number) => bail!(
                LengthMismatch,
                "cannot split axis {} of shape {} into {} equal parts; `chunks` allows a remainder",
                Number(axis),
                List(dims),
                Number(number)
            ),
            Self::Position if known && number > dims[axis] => bail!(
                OutOfBounds,
                "cannot split axis {} of shape {} at {}; expected position <= extent",
                Number(axis),
                List(dims),
                Number(number)
            ),
            Self::Size if number == 0 => bail!(
                InvalidArgument,
                "cannot take chunks or windows of size 0 along axis {} of shape {}",
                Number(axis),
                List(dims)
            ),
            _ => Ok(()),
        }
    }

    /// Checks the split using only the compile-time values of `S`, `A` and `N`.
    pub(crate) const fn check_types<S: Shape, A: AxisArg, N: ExtentArg>(self) -> Result<(), Error> {
        match S::RANK {
            Some(_) => self.check::<true>(S::KNOWN, known_axis::<S, A>(), N::Extent::KNOWN),
            None => Ok(()),
        }
    }

    /// Returns true if the types alone prove that [`Self::check_arguments`] succeeds.
    pub(crate) const fn is_statically_valid<S: Shape, A: AxisArg, N: ExtentArg>(self) -> bool {
        !S::Runtime::SET && N::Extent::SIZE.is_some() && self.check_types::<S, A, N>().is_ok()
    }

    #[inline(always)]
    pub(crate) fn check_arguments(
        self,
        shape: &impl Shape,
        axis: impl AxisArg,
        number: impl ExtentArg,
    ) -> Result<(), Error> {
        let axis = axis.position_in(shape);
        shape.with_dims(|dims| self.check::<false>(dims, axis, number.to_size()))
    }
}

/// Checks that `axis` exists, and that `sizes` is not empty and sums to `dims[axis]`.
pub(crate) fn check_sizes(dims: &[usize], axis: usize, sizes: &[usize]) -> Result<(), Error> {
    check_axis(dims, axis)?;
    check_not_empty(sizes.len())?;
    let total = sizes.iter().copied().fold(0, usize::saturating_add);
    JoinMode::ConcatAxis(axis).check_total(dims, total)
}

/// Names the layout of a range of the axis `A`, whose strides are those of its source.
pub struct Narrow<A>(PhantomData<A>);
impl<S: Shape, A: AxisArg> Step<S> for Narrow<A> {
    const RULE: Rule<'static> = Rule::Identity;
    type Runtime = A::Runtime;
    type Layout<L: Layout, Derived: Layout> = Derived;
}

/// The shape `S` with the extent `E` on the axis `A`.
pub type Narrowed<S, A, E> = <S as HasAxis<A>>::With<E>;

/// The layout of a view of shape [`Narrowed`].
pub type NarrowedLayout<S, L, A, E> = Remapped<S, L, Narrow<A>, Narrowed<S, A, E>>;

type NarrowedMapping<S, L, A, E> = Mapping<Narrowed<S, A, E>, NarrowedLayout<S, L, A, E>>;

/// Returns `shape` with `extent` on `axis`. `extent` must be a valid value of `E`.
#[inline(always)]
pub(crate) fn with_extent<S: HasAxis<A>, A: AxisArg, E: Dim>(
    shape: &S,
    axis: A,
    extent: usize,
) -> Narrowed<S, A, E> {
    let mut dims = shape.with_dims(PerAxis::copied);
    if let Some(slot) = AsMut::<[usize]>::as_mut(&mut dims).get_mut(axis.position_in(shape)) {
        *slot = extent;
    }
    Shape::from_dims(dims)
}

impl<S: Shape, L: Layout> Mapping<S, L> {
    /// Returns the mapping of `len` indices of `axis`. `len` must be at most the extent of `axis`, and a
    /// valid value of `E`.
    #[inline(always)]
    pub(crate) fn narrow_axis<A: AxisArg, E: Dim>(
        &self,
        axis: A,
        len: usize,
    ) -> NarrowedMapping<S, L, A, E>
    where
        S: HasAxis<A>,
    {
        Mapping::new(with_extent::<S, A, E>(self.shape(), axis, len), || {
            self.with_axes(|_, strides| PerAxis::copied(strides))
        })
    }
}
