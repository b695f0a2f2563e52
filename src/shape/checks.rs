//! Value-level checks of extents, and their error messages.
//!
//! A check runs at run time or, with `PARTIAL` set, at compile time. With `PARTIAL`, an extent may be
//! `UNKNOWN`, and the check rejects only shapes that are certain to fail.

use super::axis_vec::PerAxis;
use super::coordinates::Coordinates;
use super::definition::{Broadcast, Shape};
use crate::error::Arg::{List, Number, Pattern};
use crate::error::{Error, ErrorKind, bail};
use crate::limits::{MAX_RANK, UNKNOWN};
use crate::marker::Flag;

#[inline(always)]
pub(crate) const fn is_unknown<const PARTIAL: bool>(value: usize) -> bool {
    PARTIAL && value == UNKNOWN
}

#[inline(always)]
pub(crate) const fn contains(values: &[usize], target: usize) -> bool {
    let mut index = 0;
    while index < values.len() {
        if values[index] == target {
            return true;
        }
        index += 1;
    }
    false
}

/// Returns the product of `dims`, which [`checked_count`] must have accepted.
#[inline(always)]
pub(crate) const fn count(dims: &[usize]) -> usize {
    let (mut product, mut axis) = (1usize, 0);
    while axis < dims.len() {
        product = product.wrapping_mul(dims[axis]);
        axis += 1;
    }
    product
}

/// Returns the element count of `dims`, or an error if the count or the size in bytes exceeds `isize::MAX`.
/// The check skips zero extents, so that strides cannot overflow either.
#[inline]
pub(crate) const fn checked_count(dims: &[usize], element_size: usize) -> Result<usize, Error> {
    let mut bytes = if element_size == 0 { 1 } else { element_size };
    let mut axis = 0;
    while axis < dims.len() {
        bytes = match bytes.checked_mul(if dims[axis] == 0 { 1 } else { dims[axis] }) {
            Some(bytes) if bytes <= isize::MAX as usize => bytes,
            _ => bail!(
                Overflow,
                "shape {} is too large: its element count or size in bytes is above isize::MAX",
                List(dims)
            ),
        };
        axis += 1;
    }
    Ok(count(dims))
}

/// Returns [`checked_count`] for a tensor of `T`. It is evaluated at compile time if `S` is static.
#[inline(always)]
pub(crate) fn element_count<T, S: Shape>(shape: &S) -> Result<usize, Error> {
    if const { !S::Runtime::SET && checked_count(S::KNOWN, size_of::<T>()).is_ok() } {
        Ok(const { count(S::KNOWN) })
    } else {
        shape.with_dims(|dims| checked_count(dims, size_of::<T>()))
    }
}

#[inline]
pub(crate) const fn check_rank(rank: usize) -> Result<(), Error> {
    if rank > MAX_RANK {
        bail!(
            RankTooHigh,
            "rank {} is above the limit of {}",
            Number(rank),
            Number(MAX_RANK)
        );
    }
    Ok(())
}

#[inline]
pub(crate) const fn check_axis(dims: &[usize], axis: usize) -> Result<(), Error> {
    if axis >= dims.len() {
        bail!(
            InvalidAxis,
            "shape {} has no axis {}",
            List(dims),
            Number(axis)
        );
    }
    Ok(())
}

#[inline]
pub(crate) const fn check_buffer(dims: &[usize], len: usize) -> Result<(), Error> {
    if count(dims) != len {
        bail!(
            LengthMismatch,
            "shape {} holds {} elements, but the buffer has {}",
            List(dims),
            Number(count(dims)),
            Number(len)
        );
    }
    Ok(())
}

/// Checks that `dims` is compatible with the shape type `S`.
#[inline]
pub(crate) const fn check_shape_type<const PARTIAL: bool, S: Shape>(
    dims: &[usize],
) -> Result<(), Error> {
    let Some(rank) = S::RANK else {
        return check_rank(dims.len());
    };
    let mut is_match = rank == dims.len();
    let mut axis = 0;
    while is_match && axis < rank {
        let is_runtime = S::KNOWN[axis] == UNKNOWN;
        is_match = is_runtime || is_unknown::<PARTIAL>(dims[axis]) || dims[axis] == S::KNOWN[axis];
        axis += 1;
    }
    if is_match {
        Ok(())
    } else {
        Err(make_shape_type_error::<S>(dims))
    }
}

#[inline]
pub(crate) const fn make_shape_type_error<S: Shape>(dims: &[usize]) -> Error {
    Error::new(
        ErrorKind::ShapeMismatch,
        "expected shape {}, found {}",
        &[Pattern(S::KNOWN), List(dims)],
    )
}

/// Checks that the static extents of `S` are compatible with the shape type `R`.
pub(crate) const fn check_shape_cast<S: Shape, R: Shape>() -> Result<(), Error> {
    if S::RANK.is_some() && check_shape_type::<true, R>(S::KNOWN).is_err() {
        bail!(
            ShapeMismatch,
            "expected shape {}, found {}; this is checked even in a branch that never runs, so there use `try_into_shape`",
            Pattern(R::KNOWN),
            List(S::KNOWN)
        );
    }
    Ok(())
}

/// Converts `dims` to a shape of type `S`, or returns an error if they are incompatible.
#[inline(always)]
pub(crate) fn shape_from_dims<S: Shape>(dims: &[usize]) -> Result<S, Error> {
    check_shape_type::<false, S>(dims)?;
    Ok(S::from_dims(S::Dims::copied(dims)))
}

/// Calls [`shape_from_dims`] with a user-supplied `dims` argument.
#[inline(always)]
pub(crate) fn shape_from_coordinates<S: Shape>(dims: impl Coordinates<S>) -> Result<S, Error> {
    shape_from_dims(dims.coordinates())
}

/// Rejects a static matrix shape with more rows than columns, because the extent of a static diagonal is the
/// row count.
pub(crate) const fn check_not_tall<S: Shape>() -> Result<(), Error> {
    match *S::KNOWN {
        [rows, columns] if rows != UNKNOWN && rows > columns => bail!(
            ShapeMismatch,
            "shape {} has more rows than columns; `transpose().diagonal()` returns its diagonal",
            List(S::KNOWN)
        ),
        _ => Ok(()),
    }
}

/// Returns the extent at `reverse_index`, where 0 is the last axis, or 1 if `dims` has no such axis.
#[inline(always)]
pub(crate) const fn get_extent_from_end(dims: &[usize], reverse_index: usize) -> usize {
    if reverse_index < dims.len() {
        dims[dims.len() - 1 - reverse_index]
    } else {
        1
    }
}

/// Checks that the shape `source` broadcasts to the shape `destination`.
#[inline]
pub(crate) const fn check_assignable(destination: &[usize], source: &[usize]) -> Result<(), Error> {
    let mut reverse_index = 0;
    while reverse_index < source.len() {
        let extent = get_extent_from_end(source, reverse_index);
        if extent != 1 && extent != get_extent_from_end(destination, reverse_index) {
            bail!(
                ShapeMismatch,
                "shape {} does not fit a destination of shape {}",
                List(source),
                List(destination)
            );
        }
        reverse_index += 1;
    }
    Ok(())
}

/// Returns the shape that `left` and `right` broadcast to.
#[inline(always)]
pub(crate) fn broadcast<A, B>(left: &A, right: &B) -> Result<<A as Broadcast<B>>::Output, Error>
where
    A: Shape + Broadcast<B>,
    B: Shape,
{
    if const { !A::Runtime::SET && !B::Runtime::SET } {
        return Ok(Default::default());
    }
    let mut dims = PerAxis::zeroed(
        left.with_dims(<[usize]>::len)
            .max(right.with_dims(<[usize]>::len)),
    );
    left.with_dims(|left| {
        right.with_dims(|right| broadcast_dims(left, right, AsMut::as_mut(&mut dims)))
    })?;
    Ok(Shape::from_dims(dims))
}

/// Writes the broadcast of `left` and `right` to `result`, whose length is the higher of their ranks.
#[inline]
pub(crate) const fn broadcast_dims(
    left: &[usize],
    right: &[usize],
    result: &mut [usize],
) -> Result<(), Error> {
    let mut reverse_index = 0;
    while reverse_index < result.len() {
        let (a, b) = (
            get_extent_from_end(left, reverse_index),
            get_extent_from_end(right, reverse_index),
        );
        if a != b && a != 1 && b != 1 {
            bail!(
                ShapeMismatch,
                "shapes {} and {} do not broadcast",
                List(left),
                List(right)
            );
        }
        result[result.len() - 1 - reverse_index] = if a == 1 { b } else { a };
        reverse_index += 1;
    }
    Ok(())
}
