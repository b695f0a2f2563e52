//! Computes the strides for splitting one axis into several, and for merging several axes into one.
//!
//! Unlike a reshape, neither operation depends on the other axes, so both are checked at compile time even
//! if another axis is `Dyn`.

use super::geometry::{Source, Target, scale_stride};
use crate::error::Arg::{List, Number, SignedList};
use crate::error::{Error, bail, const_try};
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::shape::checks::{checked_count, contains, count, is_unknown};

/// Copies the axes before `first` and the last `trailing_count` axes from `source` to `target`.
#[inline(always)]
const fn copy_other_axes(
    first: usize,
    trailing_count: usize,
    source: Source<'_>,
    target: &mut Target<'_>,
) {
    let mut axis = 0;
    while axis < first {
        target.copy_axis(axis, source, axis);
        axis += 1;
    }
    let mut get_extent_from_end = 1;
    while get_extent_from_end <= trailing_count {
        target.copy_axis(
            target.dims.len() - get_extent_from_end,
            source,
            source.dims.len() - get_extent_from_end,
        );
        get_extent_from_end += 1;
    }
}

#[inline(always)]
pub(super) const fn split_axis<const PARTIAL: bool>(
    axis: usize,
    extents: &[usize],
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<(), Error> {
    if !(PARTIAL && contains(extents, UNKNOWN)) {
        let (product, extent) = (const_try!(checked_count(extents, 1)), source.dims[axis]);
        if product != extent && !is_unknown::<PARTIAL>(extent) {
            bail!(
                LengthMismatch,
                "cannot split axis {} of shape {} into {}: the sizes multiply to {}, expected the extent of the axis",
                Number(axis),
                List(source.dims),
                List(extents),
                Number(product)
            );
        }
    }
    copy_other_axes(axis, source.dims.len() - axis - 1, source, target);
    let (mut stride, mut factor_index) = (source.strides[axis], extents.len());
    while factor_index > 0 {
        factor_index -= 1;
        target.set(axis + factor_index, extents[factor_index], stride);
        stride = if is_unknown::<PARTIAL>(extents[factor_index]) {
            UNKNOWN_STRIDE
        } else {
            scale_stride::<PARTIAL>(stride, extents[factor_index] as isize)
        };
    }
    // An empty axis splits into 0 and arbitrary extents, whose product with the other extents may overflow.
    if contains(extents, 0) && !(PARTIAL && contains(target.dims, UNKNOWN)) {
        const_try!(checked_count(target.dims, source.element_size));
    }
    Ok(())
}

/// Checks that `axes` lists one or more adjacent axes of `dims` in ascending order.
#[inline]
pub(super) const fn check_adjacent_axes(dims: &[usize], axes: &[usize]) -> Result<(), Error> {
    let (mut is_adjacent, mut position) = (!axes.is_empty(), 0);
    while is_adjacent && position < axes.len() {
        is_adjacent = axes[position] < dims.len() && axes[position] == axes[0] + position;
        position += 1;
    }
    if !is_adjacent {
        bail!(
            InvalidAxis,
            "{} are not adjacent axes of shape {} in ascending order; reorder the axes with `permute`",
            List(axes),
            List(dims)
        );
    }
    Ok(())
}

/// Merges `axes` into one axis. `axes` must have passed [`check_adjacent_axes`].
#[inline(always)]
pub(super) const fn merge_axes<const PARTIAL: bool>(
    axes: &[usize],
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<(), Error> {
    let (first, end) = (axes[0], axes[0] + axes.len());
    copy_other_axes(first, source.dims.len() - end, source, target);
    let extents = source.dims.split_at(end).0.split_at(first).1;
    if PARTIAL && contains(extents, UNKNOWN) {
        target.set(first, UNKNOWN, UNKNOWN_STRIDE);
        return Ok(());
    }
    // `len` and `stride` describe the axes merged so far. An axis of extent 1 does not affect `stride`.
    let (mut len, mut stride, mut axis) = (1usize, source.strides[end - 1], end);
    while axis > first {
        axis -= 1;
        let (extent, axis_stride) = (source.dims[axis], source.strides[axis]);
        let expected_stride = scale_stride::<PARTIAL>(stride, len as isize);
        let known = !PARTIAL || axis_stride != UNKNOWN_STRIDE && expected_stride != UNKNOWN_STRIDE;
        if len == 1 {
            stride = axis_stride;
        } else if extent != 1
            && known
            && axis_stride != expected_stride
            && !contains(source.dims, 0)
        {
            bail!(
                InvalidLayout,
                "cannot merge axes {} of shape {} without a copy, as their strides are {}; call `to_tensor()` first",
                List(axes),
                List(source.dims),
                SignedList(source.strides.split_at(end).0.split_at(first).1)
            );
        }
        len = len.wrapping_mul(extent);
    }
    target.set(first, count(extents), stride);
    Ok(())
}
