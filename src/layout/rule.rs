//! The arithmetic of each view transform, shared by compile-time and runtime evaluation.
//!
//! Unsafe code relies on this invariant: every index of the new view maps to an element of the source view,
//! and no two indices map to the same element unless [`Rule::may_alias`] returns true.

use super::geometry::{Source, Target, advance_offset, scale_stride};
use super::slice_item::{self, SliceItem};
use super::sliding::Sliding;
use super::{regroup, reshape};
use crate::error::Arg::{List, Number, Pattern};
use crate::error::{Error, bail, const_try};
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::shape::checks::{check_axis, checked_count, contains, is_unknown};

#[derive(Clone, Copy)]
pub enum Rule<'a> {
    Identity,
    Reverse,
    Permute(&'a [usize]),
    Swap(usize, usize),
    Flip(usize),
    Insert(usize),
    /// Drops an axis of extent 1.
    Remove(usize),
    /// Drops an axis of any extent.
    DropAxis(usize),
    /// Drops all axes except the given one.
    KeepAxis(usize),
    Slice {
        first_axis: usize,
        items: &'a [SliceItem],
    },
    /// `start` is empty at compile time.
    Window {
        dims: &'a [usize],
        start: &'a [usize],
    },
    /// If `infer` is true, an `UNKNOWN` extent in `dims` is copied from the source.
    Broadcast {
        dims: &'a [usize],
        infer: bool,
    },
    Reshape {
        dims: &'a [usize],
        infer: bool,
    },
    /// Splits an axis into axes with these extents.
    Split(usize, &'a [usize]),
    Merge(&'a [usize]),
    Diagonal,
    Slide(Sliding<'a>),
    /// A transform that takes its extents from a type was given `DynRank`.
    NoExtents,
}

impl Rule<'_> {
    /// Returns true if two indices of the result can map to the same element.
    pub(crate) const fn may_alias(&self) -> bool {
        matches!(self, Self::Broadcast { .. } | Self::Slide(_))
    }

    /// Returns true if the result is a valid view only together with the complementary rule, because this
    /// rule does not check whether the dropped axes are empty.
    pub(crate) const fn requires_complement(&self) -> bool {
        matches!(self, Self::DropAxis(_) | Self::KeepAxis(_))
    }

    /// Checks that the rule's axes exist in `source`, and returns the rank of the result.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn output_rank(&self, source: &[usize]) -> Result<usize, Error> {
        let rank = source.len();
        Ok(match *self {
            Self::Identity | Self::Reverse => rank,
            Self::Permute(order) => {
                const_try!(check_permutation(source, order));
                rank
            }
            Self::Swap(a, b) => {
                const_try!(check_axis(source, if a > b { a } else { b }));
                rank
            }
            Self::Flip(axis) => {
                const_try!(check_axis(source, axis));
                rank
            }
            Self::Insert(axis) if axis <= rank => rank + 1,
            Self::Insert(axis) => {
                bail!(
                    InvalidAxis,
                    "shape {} cannot take a new axis at {}; expected axis <= rank",
                    List(source),
                    Number(axis)
                )
            }
            Self::Remove(axis) | Self::DropAxis(axis) => {
                const_try!(check_axis(source, axis));
                rank - 1
            }
            Self::KeepAxis(axis) => {
                const_try!(check_axis(source, axis));
                1
            }
            Self::Slice { first_axis, items } => {
                if !items.is_empty() {
                    const_try!(check_axis(
                        source,
                        first_axis.saturating_add(items.len() - 1)
                    ));
                }
                rank - slice_item::count_dropped_axes(items)
            }
            Self::Window { dims, .. } if dims.len() == rank => rank,
            Self::Window { dims, .. } => bail!(
                ShapeMismatch,
                "a window of shape {} must have the same rank as shape {}",
                List(dims),
                List(source)
            ),
            Self::Broadcast { dims, .. } if dims.len() < rank => {
                bail!(
                    ShapeMismatch,
                    "cannot broadcast shape {} to {}, which has fewer axes",
                    List(source),
                    Pattern(dims)
                )
            }
            Self::Broadcast { dims, .. } | Self::Reshape { dims, .. } => dims.len(),
            Self::Slide(sliding) => const_try!(sliding.output_rank(source)),
            Self::Split(axis, extents) => {
                const_try!(check_axis(source, axis));
                rank + extents.len() - 1
            }
            Self::Merge(axes) => {
                const_try!(regroup::check_adjacent_axes(source, axes));
                rank + 1 - axes.len()
            }
            Self::Diagonal if rank == 2 => 1,
            Self::Diagonal => bail!(ShapeMismatch, "shape {} is not a matrix", List(source)),
            Self::NoExtents => bail!(
                InvalidArgument,
                "`DynRank` specifies no target extents for shape {}; pass them to `reshape_with` or `broadcast_with`",
                List(source)
            ),
        })
    }

    /// Fills `target`, which must have the rank from [`Self::output_rank`], and returns its origin offset.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn apply<const PARTIAL: bool>(
        &self,
        source: Source<'_>,
        target: &mut Target<'_>,
    ) -> Result<isize, Error> {
        let mut offset = 0;
        match *self {
            Self::Slice { first_axis, items } => {
                offset = const_try!(slice_item::apply_slice::<PARTIAL>(
                    first_axis, items, source, target
                ))
            }
            Self::Window { dims, start } => {
                offset = const_try!(apply_window::<PARTIAL>(dims, start, source, target))
            }
            Self::Broadcast { dims, infer } => {
                const_try!(apply_broadcast::<PARTIAL>(dims, infer, source, target))
            }
            Self::Reshape { dims, infer } => {
                const_try!(reshape::apply_reshape::<PARTIAL>(
                    dims, infer, source, target
                ))
            }
            Self::Slide(sliding) => const_try!(sliding.apply::<PARTIAL>(source, target)),
            Self::Split(axis, extents) => {
                const_try!(regroup::split_axis::<PARTIAL>(
                    axis, extents, source, target
                ))
            }
            Self::Merge(axes) => const_try!(regroup::merge_axes::<PARTIAL>(axes, source, target)),
            Self::Diagonal => {
                let (rows, columns) = (source.dims[0], source.dims[1]);
                let known = !is_unknown::<PARTIAL>(rows) && !is_unknown::<PARTIAL>(columns);
                let len = if !known {
                    UNKNOWN
                } else if rows < columns {
                    rows
                } else {
                    columns
                };
                target.set(
                    0,
                    len,
                    advance_offset::<PARTIAL>(source.strides[0], 1, source.strides[1]),
                );
            }
            Self::Remove(axis)
                if source.dims[axis] != 1 && !is_unknown::<PARTIAL>(source.dims[axis]) =>
            {
                bail!(
                    ShapeMismatch,
                    "cannot remove axis {} of shape {}: its extent is not 1; select an index with `index_axis`",
                    Number(axis),
                    List(source.dims)
                )
            }
            _ => self.copy_axes(source, target),
        }
        if let Self::Flip(axis) = *self {
            let (extent, stride) = (source.dims[axis], source.strides[axis]);
            let last = if is_unknown::<PARTIAL>(extent) {
                UNKNOWN
            } else {
                extent.saturating_sub(1)
            };
            offset = advance_offset::<PARTIAL>(0, last, stride);
            target.strides[axis] = scale_stride::<PARTIAL>(stride, -1);
        }
        // An empty view gets offset 0, because another offset could move its pointer out of the buffer.
        let nonzero = offset != 0 && !(PARTIAL && offset == UNKNOWN_STRIDE);
        Ok(if nonzero && contains(target.dims, 0) {
            0
        } else {
            offset
        })
    }

    /// Returns the start index of a window or slice on the source `axis` of length `extent`, if it is in
    /// bounds.
    #[inline(always)]
    pub(super) fn start_index(&self, axis: usize, extent: usize) -> Option<usize> {
        match *self {
            Self::Window { dims, start } => {
                (start[axis] <= extent.checked_sub(dims[axis])?).then_some(start[axis])
            }
            Self::Slice { first_axis, items } => match items.get(axis.wrapping_sub(first_axis)) {
                Some(item) => item.first_index(extent),
                None => Some(0),
            },
            _ => None,
        }
    }

    /// Applies the rules that copy entire axes from `source` to `target`.
    #[inline(always)]
    const fn copy_axes(&self, source: Source<'_>, target: &mut Target<'_>) {
        let mut axis = 0;
        while axis < target.dims.len() {
            match *self {
                Self::Reverse => target.copy_axis(axis, source, source.dims.len() - 1 - axis),
                Self::Permute(order) => target.copy_axis(axis, source, order[axis]),
                Self::Swap(a, b) if axis == a => target.copy_axis(axis, source, b),
                Self::Swap(a, b) if axis == b => target.copy_axis(axis, source, a),
                Self::Insert(new_axis) if axis == new_axis => target.set(axis, 1, 0),
                Self::Insert(new_axis) if axis > new_axis => {
                    target.copy_axis(axis, source, axis - 1)
                }
                Self::Remove(removed_axis) | Self::DropAxis(removed_axis)
                    if axis >= removed_axis =>
                {
                    target.copy_axis(axis, source, axis + 1)
                }
                Self::KeepAxis(kept_axis) => target.copy_axis(axis, source, kept_axis),
                _ => target.copy_axis(axis, source, axis),
            }
            axis += 1;
        }
    }
}

#[inline(always)]
const fn check_permutation(dims: &[usize], order: &[usize]) -> Result<(), Error> {
    let (mut seen_mask, mut position) = (0u64, 0);
    while position < order.len() && order[position] < dims.len() {
        seen_mask |= 1 << order[position];
        position += 1;
    }
    if order.len() != dims.len() || seen_mask != (1 << dims.len()) - 1 {
        bail!(
            InvalidAxis,
            "{} is not a permutation of the axes of shape {}; name each axis once, counting from 0",
            List(order),
            List(dims)
        );
    }
    Ok(())
}

#[inline(always)]
const fn apply_window<const PARTIAL: bool>(
    dims: &[usize],
    start: &[usize],
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<isize, Error> {
    let mut in_bounds = true;
    let (mut offset, mut axis) = (0, 0);
    while in_bounds && axis < dims.len() {
        let (extent, start_index) = (source.dims[axis], if PARTIAL { 0 } else { start[axis] });
        in_bounds = is_unknown::<PARTIAL>(dims[axis])
            || dims[axis] <= extent && start_index <= extent - dims[axis];
        offset = advance_offset::<PARTIAL>(offset, start_index, source.strides[axis]);
        target.set(axis, dims[axis], source.strides[axis]);
        axis += 1;
    }
    match (in_bounds, PARTIAL) {
        (true, true) => Ok(UNKNOWN_STRIDE),
        (true, false) => Ok(offset),
        (false, true) => bail!(
            OutOfBounds,
            "a window of shape {} is larger than shape {}",
            List(dims),
            List(source.dims)
        ),
        (false, false) => {
            bail!(
                OutOfBounds,
                "a window of shape {} at {} is out of bounds for shape {}",
                List(dims),
                List(start),
                List(source.dims)
            )
        }
    }
}

#[inline(always)]
const fn apply_broadcast<const PARTIAL: bool>(
    dims: &[usize],
    infer: bool,
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<(), Error> {
    let new_axis_count = dims.len() - source.dims.len();
    let mut axis = 0;
    while axis < dims.len() {
        let extent = if axis < new_axis_count {
            1
        } else {
            source.dims[axis - new_axis_count]
        };
        let inferred = infer && dims[axis] == UNKNOWN;
        if inferred && axis < new_axis_count {
            bail!(
                InvalidArgument,
                "shape {} has no extent for the leading `Dyn` of {}; pass the extents to `broadcast_with`",
                List(source.dims),
                Pattern(dims)
            );
        }
        let target_extent = if inferred { extent } else { dims[axis] };
        if extent != 1
            && extent != target_extent
            && !is_unknown::<PARTIAL>(extent)
            && !is_unknown::<PARTIAL>(target_extent)
        {
            bail!(
                ShapeMismatch,
                "cannot broadcast shape {} to {}; matched from the last axis, each extent must be equal or 1",
                List(source.dims),
                if infer { Pattern(dims) } else { List(dims) }
            );
        }
        target.dims[axis] = target_extent;
        axis += 1;
    }
    if !(PARTIAL && contains(target.dims, UNKNOWN)) {
        const_try!(checked_count(target.dims, source.element_size));
    }
    fill_broadcast_strides::<PARTIAL>(source.dims, source.strides, target.strides);
    Ok(())
}

/// Fills `target_strides` for a broadcast of `dims` and `strides`, aligned at the last axis.
#[inline(always)]
pub(crate) const fn fill_broadcast_strides<const PARTIAL: bool>(
    dims: &[usize],
    strides: &[isize],
    target_strides: &mut [isize],
) {
    let mut get_extent_from_end = 1;
    while get_extent_from_end <= target_strides.len() {
        target_strides[target_strides.len() - get_extent_from_end] =
            if get_extent_from_end > dims.len() || dims[dims.len() - get_extent_from_end] == 1 {
                0
            } else if is_unknown::<PARTIAL>(dims[dims.len() - get_extent_from_end]) {
                UNKNOWN_STRIDE
            } else {
                strides[dims.len() - get_extent_from_end]
            };
        get_extent_from_end += 1;
    }
}
