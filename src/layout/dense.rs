//! The strides of the two memory orders.

use super::geometry::scale_stride;
use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::marker::Order;
use crate::shape::checks::contains;

/// Returns the axis at `level` when axes are sorted by stride in `order`. Level 0 varies fastest.
#[inline(always)]
pub(crate) const fn nth_fastest_axis(order: Order, rank: usize, level: usize) -> usize {
    match order {
        Order::RowMajor => rank - 1 - level,
        Order::ColMajor => level,
    }
}

/// Fills `strides` for a contiguous tensor of `dims` in `order`. As in NumPy, a zero extent counts as 1.
#[inline(always)]
pub(crate) const fn fill_dense_strides<const PARTIAL: bool>(
    order: Order,
    dims: &[usize],
    strides: &mut [isize],
) {
    let (mut stride, mut level) = (1, 0);
    while level < dims.len() {
        let axis = nth_fastest_axis(order, dims.len(), level);
        strides[axis] = stride;
        // `UNKNOWN as isize` would be a factor of -1.
        let factor = match dims[axis] {
            UNKNOWN if PARTIAL => UNKNOWN_STRIDE,
            0 => 1,
            extent => extent as isize,
        };
        stride = scale_stride::<PARTIAL>(stride, factor);
        level += 1;
    }
}

/// Returns true if the elements are contiguous in `order`. Strides of axes of extent 1 are ignored.
#[inline]
pub(crate) const fn is_dense(order: Order, dims: &[usize], strides: &[isize]) -> bool {
    let (mut expected, mut level) = (1isize, 0);
    while level < dims.len() {
        let axis = nth_fastest_axis(order, dims.len(), level);
        if dims[axis] != 1 && strides[axis] != expected {
            return contains(dims, 0);
        }
        expected = expected.wrapping_mul(dims[axis] as isize);
        level += 1;
    }
    true
}
