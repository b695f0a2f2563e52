//! Gathers indexed positions of one axis, where the slice at each position is too small for a separate copy.

use core::mem::MaybeUninit;
use core::ptr;

use super::clone::clone_element;
use super::copy::tuning::{MIN_INNER_INDEX_COUNT, MIN_TAKE_SLICE_LEN, TAKE_BAND_ROWS};
use super::nest::plan::{self, Plan};
use super::nest::{Loop, Pointers, Positions, RuntimeDomain};
use crate::element::pod::is_pod;
use crate::limits::MAX_RANK;

/// Clones position `indices[k]` of `src` into position `k` of `dst`, on an axis with the given `strides`.
/// `other_axes` holds the remaining axes. Returns false without copying if a separate copy for each position
/// would be faster.
///
/// # Safety
/// As for [`assign`](super::assign), at each of those positions.
pub(crate) unsafe fn take<T: Clone>(
    other_axes: &RuntimeDomain<'_, 2>,
    strides: [isize; 2],
    indices: &[usize],
    dst: *mut T,
    src: *const T,
) -> bool {
    let mut scratch = [MaybeUninit::uninit(); MAX_RANK];
    let Some(Plan { loops, origin }) =
        plan::plan(other_axes.extents, other_axes.strides, 0, &mut scratch)
    else {
        return true;
    };
    let (run, outer) = match loops {
        [run, outer @ ..] if run.strides == [1; 2] => (run.extent, outer),
        _ => (1, loops),
    };
    let is_inner =
        |axis_loop: &&Loop<2>| axis_loop.strides[0].unsigned_abs() < strides[0].unsigned_abs();
    let inner_extents = outer
        .iter()
        .filter(is_inner)
        .map(|axis_loop| axis_loop.extent);
    if inner_extents.product::<usize>() >= MIN_TAKE_SLICE_LEN {
        return false;
    }
    let (rows, outer) = plan::split_innermost(outer);
    let selection = Selection {
        rows,
        strides,
        indices,
    };
    for offsets in Positions::new(outer, origin) {
        let first = (dst, src).offset_by(offsets);
        // SAFETY: `first` points to an index of the outer axes, and `run` and `rows` cover the remaining
        // axes.
        unsafe {
            // A constant length avoids a loop for short runs, such as points and pixels.
            match run {
                1 => selection.copy(first, 1),
                2 => selection.copy(first, 2),
                3 => selection.copy(first, 3),
                4 => selection.copy(first, 4),
                _ => selection.copy(first, run),
            }
        }
    }
    true
}

/// The positions `indices` in each of `rows`. Strides count elements.
#[derive(Clone, Copy)]
struct Selection<'a> {
    rows: Loop<2>,
    strides: [isize; 2],
    indices: &'a [usize],
}

impl Selection<'_> {
    /// # Safety
    /// As for [`take`], with `run` dense elements at each position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn copy<T: Clone>(self, first: (*mut T, *const T), run: usize) {
        let Self {
            rows,
            strides: [dst_stride, src_stride],
            indices,
        } = self;
        let get_pointers = move |row: usize, position: usize| {
            let row = first.offset_by(rows.strides.map(|stride| stride.wrapping_mul(row as isize)));
            row.offset_by([
                dst_stride.wrapping_mul(position as isize),
                src_stride.wrapping_mul(indices[position] as isize),
            ])
        };
        // SAFETY: `get_pointers` returns the start of `run` elements of each operand, which do not overlap.
        let copy = move |(dst, src): (*mut T, *const T)| unsafe {
            if is_pod::<T>() {
                ptr::copy_nonoverlapping(src, dst, run);
            } else {
                (0..run).for_each(|step| clone_element(dst.add(step), src.add(step)));
            }
        };
        if run == 1 && indices.len() < MIN_INNER_INDEX_COUNT {
            // Make the longer loop the inner one, over a band of rows that stays in the cache.
            for band in (0..rows.extent).step_by(TAKE_BAND_ROWS) {
                for position in 0..indices.len() {
                    let end = rows.extent.min(band + TAKE_BAND_ROWS);
                    (band..end).for_each(|row| copy(get_pointers(row, position)));
                }
            }
        } else {
            for row in 0..rows.extent {
                (0..indices.len()).for_each(|position| copy(get_pointers(row, position)));
            }
        }
    }
}
