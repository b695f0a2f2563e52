//! Padding, tiling, rolling and taking, as maps from destination indices to source indices.
//!
//! Unsafe code relies on this invariant: for shapes that pass [`ExtentConstraint::check`] and
//! [`Gather::check`], each [`Segment`] is in bounds for both tensors and has `len >= 1`.

use core::marker::PhantomData;

use crate::error::Arg::{List, Name, Number};
use crate::error::{Arg, Error, ErrorKind, bail, const_try};
use crate::limits::UNKNOWN;
use crate::shape::checks::{check_axis, contains, is_unknown};
use crate::shape::name::check_same_names;
use crate::shape::{AxisArg, Shape};

/// The required relation between each destination extent and the corresponding source extent.
#[derive(Clone, Copy)]
pub(crate) enum ExtentConstraint {
    Equal,
    /// The extents are equal on every axis except the given one.
    EqualExceptAxis(usize),
    Multiple,
    AtLeast,
}

impl ExtentConstraint {
    #[inline]
    pub(crate) const fn check<const PARTIAL: bool>(
        self,
        source: &[usize],
        destination: &[usize],
    ) -> Result<(), Error> {
        let (mut is_valid, mut axis) = (source.len() == destination.len(), 0);
        while is_valid && axis < source.len() {
            let (source_extent, destination_extent) = (source[axis], destination[axis]);
            is_valid = is_unknown::<PARTIAL>(source_extent)
                || is_unknown::<PARTIAL>(destination_extent)
                || match self {
                    Self::Equal => destination_extent == source_extent,
                    Self::EqualExceptAxis(free_axis) => {
                        destination_extent == source_extent || axis == free_axis
                    }
                    Self::Multiple => destination_extent.is_multiple_of(source_extent),
                    Self::AtLeast => destination_extent >= source_extent,
                };
            axis += 1;
        }
        if is_valid {
            return Ok(());
        }
        let template = match self {
            Self::Equal => "a destination of shape {} must equal shape {}",
            Self::EqualExceptAxis(_) => {
                "a destination of shape {} must equal shape {} on the other axes"
            }
            Self::Multiple => {
                "a destination of shape {} must be a multiple of shape {} on each axis"
            }
            Self::AtLeast => "a destination of shape {} must be at least shape {} on each axis",
        };
        let shapes = [List(destination), List(source)];
        Err(Error::new(ErrorKind::ShapeMismatch, template, &shapes))
    }

    /// Checks source shape `S` against destination shape `R`, using only their static extents and names.
    pub(crate) const fn check_types<S: Shape, R: Shape>(self) -> Result<(), Error> {
        const_try!(check_same_names(S::NAMES, R::NAMES));
        match (S::RANK, R::RANK) {
            (Some(_), Some(_)) => self.check::<true>(S::KNOWN, R::KNOWN),
            _ => Ok(()),
        }
    }
}

/// Consecutive indices on one destination axis whose source indices are evenly spaced.
#[derive(Clone, Copy)]
pub(crate) struct Segment {
    /// The source index of the first element, or `None` if every element is the fill value.
    pub start: Option<usize>,
    pub step: isize,
    pub len: usize,
    /// The number of consecutive copies of the segment in the destination.
    pub repeat_count: usize,
}

impl Segment {
    #[inline(always)]
    pub(super) fn new(start: Option<usize>, step: isize, len: usize) -> Self {
        Self {
            start,
            step,
            len,
            repeat_count: 1,
        }
    }

    /// Returns the segment that reads the source indices `start..extent`.
    #[inline(always)]
    fn new_suffix(start: usize, extent: usize) -> Self {
        Self::new(Some(start), 1, extent - start)
    }
}

/// A gather operation on elements of type `T`, with its arguments.
pub(crate) trait Gather<T> {
    /// The compile-time approximation of [`Self::extent_constraint`].
    const EXTENT_CONSTRAINT: ExtentConstraint;

    #[inline(always)]
    fn extent_constraint(&self) -> ExtentConstraint {
        Self::EXTENT_CONSTRAINT
    }

    /// Checks the operation's arguments against shapes that satisfy [`Self::extent_constraint`].
    #[inline(always)]
    fn check(&self, _source: &impl Shape, _destination: &impl Shape) -> Result<(), Error> {
        Ok(())
    }

    /// Returns the segment that starts at the destination index `position` on `axis`.
    fn segment(
        &self,
        axis: usize,
        position: usize,
        source_extent: usize,
        destination_extent: usize,
    ) -> Segment;

    /// Returns the fill value. It is `Some` if any segment has no `start`.
    #[inline(always)]
    fn fill_value(&self) -> Option<&T> {
        None
    }

    /// Returns the axis and its source indices, if the operation has an explicit index list.
    #[inline(always)]
    fn index_list(&self) -> Option<(usize, &[usize])> {
        None
    }
}

/// The padding mode of [`pad`](crate::TensorBase::pad). The examples add two elements to each end of
/// `1 2 3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Padding<T> {
    /// A given value: `0 0 1 2 3 0 0`.
    Constant(T),
    /// The nearest element: `1 1 1 2 3 3 3`.
    Edge,
    /// The reflection about the edge element, repeated as needed: `3 2 1 2 3 2 1`.
    Reflect,
    /// The elements from the opposite end, repeated as needed: `2 3 1 2 3 1 2`.
    Wrap,
}

/// Copies the source to index `before(axis)` on each axis, and fills the border according to `padding`.
pub(crate) struct Pad<T, F> {
    pub before: F,
    pub padding: Padding<T>,
}

impl<T, F: Fn(usize) -> usize> Gather<T> for Pad<T, F> {
    const EXTENT_CONSTRAINT: ExtentConstraint = ExtentConstraint::AtLeast;

    #[inline(always)]
    fn check(&self, source: &impl Shape, destination: &impl Shape) -> Result<(), Error> {
        match self.padding {
            Padding::Constant(_) => Ok(()),
            Padding::Edge => check_padding_source("Edge", source, destination),
            Padding::Reflect => check_padding_source("Reflect", source, destination),
            Padding::Wrap => check_padding_source("Wrap", source, destination),
        }
    }

    #[inline(always)]
    fn fill_value(&self) -> Option<&T> {
        match &self.padding {
            Padding::Constant(value) => Some(value),
            _ => None,
        }
    }

    #[inline(always)]
    fn segment(
        &self,
        axis: usize,
        position: usize,
        source_extent: usize,
        destination_extent: usize,
    ) -> Segment {
        let before = (self.before)(axis);
        let in_leading_padding = position < before;
        let distance = position.abs_diff(before);
        let max_len = if in_leading_padding {
            before.min(destination_extent)
        } else {
            destination_extent
        } - position;
        let segment = match self.padding {
            _ if !in_leading_padding && distance < source_extent => {
                Segment::new_suffix(distance, source_extent)
            }
            Padding::Constant(_) => Segment::new(None, 0, max_len),
            Padding::Reflect if source_extent > 1 => {
                let (last, period) = (source_extent - 1, 2 * (source_extent - 1));
                let phase = distance % period.max(1);
                let phase = if in_leading_padding && phase > 0 {
                    period - phase
                } else {
                    phase
                };
                if phase < last {
                    Segment::new(Some(phase), 1, last - phase)
                } else {
                    Segment::new(Some(period - phase), -1, period - phase)
                }
            }
            Padding::Wrap if source_extent > 1 => {
                let phase = distance % source_extent.max(1);
                let phase = if in_leading_padding && phase > 0 {
                    source_extent - phase
                } else {
                    phase
                };
                Segment::new_suffix(phase, source_extent)
            }
            _ => Segment::new(
                Some(if in_leading_padding {
                    0
                } else {
                    source_extent - 1
                }),
                0,
                max_len,
            ),
        };
        Segment {
            len: segment.len.min(max_len),
            ..segment
        }
    }
}

#[inline(always)]
fn check_padding_source<S: Shape>(
    padding: &str,
    source: &S,
    destination: &impl Shape,
) -> Result<(), Error> {
    if const { is_never_empty::<S>() } {
        return Ok(());
    }
    let (source, destination) = (source.dims(), destination.dims());
    let mut axes = source.as_ref().iter().zip(destination.as_ref());
    if let Some(axis) = axes.position(|(&source_extent, &destination_extent)| {
        source_extent == 0 && destination_extent > 0
    }) {
        bail!(
            InvalidArgument,
            "axis {} of shape {} is empty, but `Padding::{}` requires an extent of at least 1",
            Number(axis),
            List(source.as_ref()),
            Name(padding)
        );
    }
    Ok(())
}

const fn is_never_empty<S: Shape>() -> bool {
    S::RANK.is_some() && !contains(S::KNOWN, 0) && !contains(S::KNOWN, UNKNOWN)
}

/// Repeats the source until it fills the destination.
pub(crate) struct Tile;

impl<T> Gather<T> for Tile {
    const EXTENT_CONSTRAINT: ExtentConstraint = ExtentConstraint::Multiple;

    #[inline(always)]
    fn segment(
        &self,
        _: usize,
        position: usize,
        source_extent: usize,
        destination_extent: usize,
    ) -> Segment {
        let (source_extent, start) = (source_extent.max(1), position % source_extent.max(1));
        Segment {
            repeat_count: if start == 0 {
                (destination_extent - position) / source_extent
            } else {
                1
            },
            ..Segment::new_suffix(start, source_extent)
        }
    }
}

/// Shifts each axis cyclically by `shift(axis)`.
pub(crate) struct Roll<F> {
    pub shift: F,
}

impl<T, F: Fn(usize) -> isize> Gather<T> for Roll<F> {
    const EXTENT_CONSTRAINT: ExtentConstraint = ExtentConstraint::Equal;

    #[inline(always)]
    fn segment(&self, axis: usize, position: usize, source_extent: usize, _: usize) -> Segment {
        let shift = (self.shift)(axis)
            .checked_rem_euclid(source_extent as isize)
            .unwrap_or(0) as usize;
        if position < shift {
            Segment::new_suffix(source_extent - shift + position, source_extent)
        } else {
            Segment::new(Some(position - shift), 1, source_extent - position)
        }
    }
}

/// Selects `indices` along `axis`.
pub(crate) struct Take<'a, A> {
    axis: usize,
    indices: &'a [usize],
    axis_type: PhantomData<A>,
}

impl<'a, A: AxisArg> Take<'a, A> {
    #[inline(always)]
    pub(crate) fn new(source: &impl Shape, axis: A, indices: &'a [usize]) -> Self {
        Self {
            axis: axis.position_in(source),
            indices,
            axis_type: PhantomData,
        }
    }
}

impl<T, A: AxisArg> Gather<T> for Take<'_, A> {
    const EXTENT_CONSTRAINT: ExtentConstraint = ExtentConstraint::EqualExceptAxis(A::KNOWN);

    #[inline(always)]
    fn extent_constraint(&self) -> ExtentConstraint {
        ExtentConstraint::EqualExceptAxis(self.axis)
    }

    #[inline]
    fn check(&self, source: &impl Shape, destination: &impl Shape) -> Result<(), Error> {
        let axis = self.axis;
        source.with_dims(|source| {
            destination
                .with_dims(|destination| check_indices(source, destination, axis, self.indices))
        })
    }

    #[inline(always)]
    fn segment(&self, axis: usize, position: usize, source_extent: usize, _: usize) -> Segment {
        match self.indices.get(position) {
            Some(&index) if axis == self.axis => Segment::new(Some(index), 0, 1),
            _ => Segment::new_suffix(position, source_extent),
        }
    }

    #[inline(always)]
    fn index_list(&self) -> Option<(usize, &[usize])> {
        Some((self.axis, self.indices))
    }
}

/// Checks that `destination[axis]` equals `count`, the number of indices.
pub(crate) const fn check_index_count(
    destination: &[usize],
    axis: usize,
    count: usize,
) -> Result<(), Error> {
    if destination[axis] != count {
        bail!(
            LengthMismatch,
            "the index count {} must equal the extent of axis {} of a destination of shape {}",
            Number(count),
            Number(axis),
            List(destination)
        );
    }
    Ok(())
}

fn check_indices(
    source: &[usize],
    destination: &[usize],
    axis: usize,
    indices: &[usize],
) -> Result<(), Error> {
    check_axis(source, axis)?;
    check_index_count(destination, axis, indices.len())?;
    let extent = source[axis];
    match indices.iter().position(|&index| index >= extent) {
        Some(entry) => Err(make_index_error(
            Number(indices[entry]),
            entry,
            axis,
            source,
        )),
        None => Ok(()),
    }
}

pub(crate) fn make_index_error(index: Arg<'_>, entry: usize, axis: usize, dims: &[usize]) -> Error {
    Error::new(
        ErrorKind::OutOfBounds,
        "index {} (entry {} of the list) is out of bounds for axis {} of shape {}",
        &[index, Number(entry), Number(axis), List(dims)],
    )
}
