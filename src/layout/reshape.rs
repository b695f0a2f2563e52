//! Computes the strides of a reshaped view, which keeps the elements in row-major order.

use super::dense::{fill_dense_strides, is_dense};
use super::geometry::{Source, Target, contains_unknown_stride};
use crate::error::Arg::{List, Number, Pattern, SignedList};
use crate::error::{Error, bail, const_try};
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::Order;
use crate::shape::checks::{checked_count, contains, count};

/// If `infer` is true, one entry of `new_dims` may be `UNKNOWN`, and is inferred from the element count.
#[inline(always)]
pub(super) const fn apply_reshape<const PARTIAL: bool>(
    new_dims: &[usize],
    infer: bool,
    source: Source<'_>,
    target: &mut Target<'_>,
) -> Result<(), Error> {
    let mut inferred_axis = None;
    let mut axis = 0;
    while axis < new_dims.len() {
        target.set(axis, new_dims[axis], UNKNOWN_STRIDE);
        if infer && new_dims[axis] == UNKNOWN {
            if inferred_axis.is_some() {
                bail!(
                    InvalidArgument,
                    "only one `Dyn` in shape {} can be inferred; pass the extents to `reshape_with`",
                    Pattern(new_dims)
                );
            }
            inferred_axis = Some(axis);
        }
        axis += 1;
    }
    if PARTIAL && (contains(source.dims, UNKNOWN) || !infer && contains(new_dims, UNKNOWN)) {
        return Ok(());
    }

    let len = count(source.dims);
    if let Some(axis) = inferred_axis {
        target.dims[axis] = 1;
        let other_count = const_try!(checked_count(target.dims, source.element_size));
        if other_count == 0 || !len.is_multiple_of(other_count) {
            bail!(
                LengthMismatch,
                "cannot reshape {} to {}: no unique extent for `Dyn` results in {} elements",
                List(source.dims),
                Pattern(new_dims),
                Number(len)
            );
        }
        target.dims[axis] = len / other_count;
    }
    let new_len = const_try!(checked_count(target.dims, source.element_size));
    if new_len != len {
        bail!(
            LengthMismatch,
            "cannot reshape {} ({} elements) to {} ({} elements); the counts must be equal",
            List(source.dims),
            Number(len),
            List(target.dims),
            Number(new_len)
        );
    }

    if PARTIAL && contains_unknown_stride(source.strides) {
        return Ok(());
    }
    if is_dense(Order::RowMajor, source.dims, source.strides) {
        fill_dense_strides::<false>(Order::RowMajor, target.dims, target.strides);
    } else if !compute_strides(source, target) {
        bail!(
            InvalidLayout,
            "cannot reshape {} with strides {} to {} without a copy; call `to_tensor()` first",
            List(source.dims),
            SignedList(source.strides),
            List(target.dims)
        );
    }
    Ok(())
}

/// Fills `target.strides`, or returns false if the reshape requires a copy. Starting from the last axis,
/// each target axis is factored out of a run of evenly spaced elements. A source axis extends the run only
/// if its stride equals `run_stride * run_len`. `source` must not be empty.
#[inline]
const fn compute_strides(source: Source<'_>, target: &mut Target<'_>) -> bool {
    let (mut run_len, mut run_stride) = (1usize, 1isize);
    let (mut source_axis, mut axis) = (source.dims.len(), target.dims.len());
    while axis > 0 {
        axis -= 1;
        let extent = target.dims[axis];
        while !run_len.is_multiple_of(extent) {
            source_axis -= 1;
            let (source_extent, stride) = (source.dims[source_axis], source.strides[source_axis]);
            if run_len == 1 {
                run_stride = stride;
            } else if source_extent != 1 && stride != run_stride.wrapping_mul(run_len as isize) {
                return false;
            }
            run_len *= source_extent;
        }
        target.strides[axis] = run_stride;
        (run_len, run_stride) = (run_len / extent, run_stride.wrapping_mul(extent as isize));
    }
    true
}
