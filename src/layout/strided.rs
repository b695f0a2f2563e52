//! Validates user-supplied strides against a buffer.

use super::mapping::Mapping;
use crate::error::Arg::{List, Number, SignedList};
use crate::error::{Error, bail};
use crate::limits::MAX_RANK;
use crate::marker::Strided;
use crate::shape::checks::element_count;
use crate::shape::{PerAxis, Shape};

impl<S: Shape> Mapping<S, Strided> {
    /// Checks that `shape` and `strides` stay within `buffer_len` elements of `T`. Returns the origin's
    /// index in the buffer, and the mapping. The lowest address of the mapping is the start of the buffer.
    pub(crate) fn from_strides<T>(
        shape: S,
        strides: &[isize],
        buffer_len: usize,
    ) -> Result<(usize, Self), Error> {
        element_count::<T, S>(&shape)?;
        let origin = shape.with_dims(|dims| compute_origin(dims, strides, buffer_len))?;
        Ok((origin, Self::new(shape, || PerAxis::copied(strides))))
    }

    /// Returns an error if two indices may map to the same element.
    pub(crate) fn check_distinct(&self) -> Result<(), Error> {
        self.with_axes(check_distinct)
    }
}

pub(crate) fn compute_origin(
    dims: &[usize],
    strides: &[isize],
    buffer_len: usize,
) -> Result<usize, Error> {
    if strides.len() != dims.len() {
        bail!(
            ShapeMismatch,
            "shape {} requires one stride for each axis, found strides {}",
            List(dims),
            SignedList(strides)
        );
    }
    if dims.contains(&0) {
        return Ok(0);
    }
    let (mut origin, mut required_len) = (0usize, 1usize);
    for (&extent, &stride) in dims.iter().zip(strides) {
        let span = (extent - 1).saturating_mul(stride.unsigned_abs());
        required_len = required_len.saturating_add(span);
        origin = origin.saturating_add(if stride < 0 { span } else { 0 });
    }
    if required_len > isize::MAX as usize {
        bail!(
            Overflow,
            "shape {} with strides {} spans more than isize::MAX elements",
            List(dims),
            SignedList(strides)
        );
    }
    if required_len > buffer_len {
        bail!(
            LengthMismatch,
            "shape {} with strides {} spans {} elements, but the buffer has {}",
            List(dims),
            SignedList(strides),
            Number(required_len),
            Number(buffer_len)
        );
    }
    Ok(origin)
}

/// The maximum number of index differences to test before rejecting the strides as possibly aliasing.
/// Strides that come from slicing or permuting a contiguous buffer need one per axis.
const SEARCH_BUDGET: usize = 1 << 16;

/// Returns an error if two indices may alias. `dims` and `strides` must have passed [`compute_origin`].
pub(crate) fn check_distinct(dims: &[usize], strides: &[isize]) -> Result<(), Error> {
    if dims.contains(&0) {
        return Ok(());
    }
    let mut axes = [SearchAxis::default(); MAX_RANK];
    let mut rank = 0;
    for (&extent, &stride) in dims.iter().zip(strides).filter(|&(&extent, _)| extent > 1) {
        axes[rank] = SearchAxis {
            stride: stride.unsigned_abs(),
            max_index: extent - 1,
        };
        // Insertion sort has a much smaller code size than the standard sort, which matters in firmware.
        for position in (0..rank).rev() {
            if axes[position].stride < axes[position + 1].stride {
                axes.swap(position, position + 1);
            }
        }
        rank += 1;
    }
    let axes = &axes[..rank];
    let mut budget = SEARCH_BUDGET;
    if axes.last().is_some_and(|axis| axis.stride == 0)
        || has_collision(axes, 0, false, &mut budget)
    {
        bail!(
            InvalidLayout,
            "shape {} with strides {} may map two indices to one element, which is invalid for a mutable view",
            List(dims),
            SignedList(strides)
        );
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct SearchAxis {
    stride: usize,
    max_index: usize,
}

/// Returns true if index differences on `axes`, sorted by descending stride, can cancel an offset of `gap`
/// elements between two distinct indices, or if `budget` is exhausted. `indices_differ` is true if the
/// indices already differ on an earlier axis.
fn has_collision(
    axes: &[SearchAxis],
    gap: usize,
    indices_differ: bool,
    budget: &mut usize,
) -> bool {
    let Some((axis, rest)) = axes.split_first() else {
        return indices_differ && gap == 0;
    };
    let span: usize = rest.iter().map(|axis| axis.stride * axis.max_index).sum();
    let mut try_steps = |step_count: usize, gap: usize| {
        *budget = budget.saturating_sub(1);
        *budget == 0 || has_collision(rest, gap, indices_differ || step_count > 0, budget)
    };
    // Test only the step counts whose remaining gap is at most `span`, the total span of `rest`.
    let reducing_steps = gap.saturating_sub(span).div_ceil(axis.stride)
        ..=axis.max_index.min((gap + span) / axis.stride);
    let increasing_steps = 1..=axis.max_index.min(span.saturating_sub(gap) / axis.stride);
    reducing_steps
        .into_iter()
        .any(|step_count| try_steps(step_count, gap.abs_diff(step_count * axis.stride)))
        || increasing_steps
            .into_iter()
            .any(|step_count| try_steps(step_count, gap + step_count * axis.stride))
}
