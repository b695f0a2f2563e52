//! Applies each item of a slice to its axis.

use super::geometry::{Source, Target, advance_offset, scale_stride};
use crate::error::Arg::{self, List, Number, Signed};
use crate::error::{Error, bail};
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::shape::checks::is_unknown;

/// An index or a range bound, relative to the start or the end of an axis.
#[derive(Clone, Copy, Debug)]
pub enum SliceBound {
    FromStart(usize),
    FromEnd(usize),
}

/// Converts `distance` to `usize`, saturating at `usize::MAX`, which exceeds every extent.
#[inline(always)]
pub(super) const fn saturate_to_usize(distance: u128) -> usize {
    if distance > usize::MAX as u128 {
        usize::MAX
    } else {
        distance as usize
    }
}

impl SliceBound {
    pub(crate) const UNKNOWN: Self = Self::FromStart(UNKNOWN);

    /// A negative `position` counts from the end.
    #[inline(always)]
    pub(super) const fn from_signed(position: i128) -> Self {
        let distance = saturate_to_usize(position.unsigned_abs());
        if position < 0 {
            Self::FromEnd(distance)
        } else {
            Self::FromStart(distance)
        }
    }

    /// Returns the index from the start of the axis, or `None` if it is not in `0..=extent`.
    #[inline(always)]
    const fn resolve<const PARTIAL: bool>(self, extent: usize) -> Option<usize> {
        match self {
            Self::FromStart(distance) if distance <= extent || is_unknown::<PARTIAL>(distance) => {
                Some(distance)
            }
            Self::FromStart(_) => None,
            Self::FromEnd(_) if is_unknown::<PARTIAL>(extent) => Some(UNKNOWN),
            Self::FromEnd(distance) => extent.checked_sub(distance),
        }
    }

    const fn to_error_arg(self) -> Arg<'static> {
        match self {
            Self::FromStart(distance) => Number(distance),
            Self::FromEnd(0) => Arg::Name(""),
            Self::FromEnd(distance) => Signed((distance as isize).wrapping_neg()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum SliceItem {
    /// Selects one index and drops the axis.
    Index(SliceBound),
    /// Selects every `step`th index of `start..end`. A negative `step` starts from the end of the range.
    Range {
        start: SliceBound,
        end: SliceBound,
        step: isize,
    },
}

impl SliceItem {
    /// Returns the first index that this item selects on an axis of length `extent`, if it is in bounds.
    #[inline(always)]
    pub(super) fn first_index(self, extent: usize) -> Option<usize> {
        let position = match self {
            Self::Range { end, step: ..0, .. } => end.resolve::<false>(extent)?.checked_sub(1)?,
            Self::Index(start) | Self::Range { start, .. } => start.resolve::<false>(extent)?,
        };
        (position < extent).then_some(position)
    }
}

#[inline(always)]
pub(super) const fn count_dropped_axes(items: &[SliceItem]) -> usize {
    let (mut dropped, mut item_index) = (0, 0);
    while item_index < items.len() {
        dropped += matches!(items[item_index], SliceItem::Index(_)) as usize;
        item_index += 1;
    }
    dropped
}

/// Applies `items` to the axes of `source` starting at `first_axis`, fills `target`, and returns the offset
/// of its origin.
#[inline(always)]
pub(super) const fn apply_slice<const PARTIAL: bool>(
    first_axis: usize,
    items: &[SliceItem],
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<isize, Error> {
    let (mut offset, mut axis, mut target_axis) = (0, 0, 0);
    while axis < source.dims.len() {
        let (extent, stride) = (source.dims[axis], source.strides[axis]);
        if axis < first_axis || axis - first_axis >= items.len() {
            target.set(target_axis, extent, stride);
            (axis, target_axis) = (axis + 1, target_axis + 1);
            continue;
        }
        match items[axis - first_axis] {
            SliceItem::Index(bound) => match bound.resolve::<PARTIAL>(extent) {
                Some(index) if index < extent || is_unknown::<PARTIAL>(index) => {
                    offset = advance_offset::<PARTIAL>(offset, index, stride);
                }
                _ => bail!(
                    OutOfBounds,
                    "index {} is out of bounds for axis {} of shape {}; it must be less than the extent",
                    bound.to_error_arg(),
                    Number(axis),
                    List(source.dims)
                ),
            },
            SliceItem::Range { step: 0, .. } => {
                bail!(
                    InvalidArgument,
                    "invalid step for axis {} of shape {}: expected a nonzero step, found 0",
                    Number(axis),
                    List(source.dims)
                )
            }
            SliceItem::Range { start, end, step } => {
                let (first_index, len) = match (
                    start.resolve::<PARTIAL>(extent),
                    end.resolve::<PARTIAL>(extent),
                ) {
                    (Some(low), Some(high))
                        if PARTIAL
                            && (low == UNKNOWN || high == UNKNOWN || step == UNKNOWN_STRIDE) =>
                    {
                        (UNKNOWN, UNKNOWN)
                    }
                    (Some(low), Some(high)) if low <= high => {
                        let first_index = if step < 0 {
                            high.saturating_sub(1)
                        } else {
                            low
                        };
                        (first_index, (high - low).div_ceil(step.unsigned_abs()))
                    }
                    _ => bail!(
                        OutOfBounds,
                        "range {}..{} is out of bounds for axis {} of shape {}; expected start <= end <= extent",
                        start.to_error_arg(),
                        end.to_error_arg(),
                        Number(axis),
                        List(source.dims)
                    ),
                };
                offset = advance_offset::<PARTIAL>(offset, first_index, stride);
                target.set(target_axis, len, scale_stride::<PARTIAL>(stride, step));
                target_axis += 1;
            }
        }
        axis += 1;
    }
    Ok(offset)
}
