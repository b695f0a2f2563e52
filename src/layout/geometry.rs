//! Extents and strides as slices, and stride arithmetic that propagates `UNKNOWN_STRIDE`.
//!
//! If `PARTIAL` is true, the code runs at compile time and any value may be unknown. The arithmetic wraps:
//! it can overflow only for an unused stride, on an axis of extent 1 or in an empty tensor.

use crate::limits::UNKNOWN_STRIDE;
use crate::shape::checks::is_unknown;
use crate::shape::{Shape, all_axes};

/// The extents and strides of a transform's input view.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub(crate) dims: &'a [usize],
    pub(crate) strides: &'a [isize],
    pub(crate) element_size: usize,
}

/// The extents and strides of a transform's output view. Both slices already have the output's rank.
pub(crate) struct Target<'a> {
    pub(crate) dims: &'a mut [usize],
    pub(crate) strides: &'a mut [isize],
}

impl Target<'_> {
    #[inline(always)]
    pub(crate) const fn set(&mut self, axis: usize, extent: usize, stride: isize) {
        self.dims[axis] = extent;
        self.strides[axis] = stride;
    }

    #[inline(always)]
    pub(crate) const fn copy_axis(&mut self, axis: usize, source: Source<'_>, source_axis: usize) {
        self.set(axis, source.dims[source_axis], source.strides[source_axis]);
    }
}

#[inline(always)]
pub(crate) const fn scale_stride<const PARTIAL: bool>(stride: isize, factor: isize) -> isize {
    if PARTIAL && (stride == UNKNOWN_STRIDE || factor == UNKNOWN_STRIDE) {
        return UNKNOWN_STRIDE;
    }
    stride.wrapping_mul(factor)
}

pub(crate) const fn contains_unknown_stride(strides: &[isize]) -> bool {
    match strides {
        [] => false,
        [first, rest @ ..] => *first == UNKNOWN_STRIDE || contains_unknown_stride(rest),
    }
}

/// Returns `offset + index * stride`, or `UNKNOWN_STRIDE` if `PARTIAL` is true and an argument is unknown.
#[inline(always)]
pub(crate) const fn advance_offset<const PARTIAL: bool>(
    offset: isize,
    index: usize,
    stride: isize,
) -> isize {
    if is_unknown::<PARTIAL>(index)
        || PARTIAL && (offset == UNKNOWN_STRIDE || stride == UNKNOWN_STRIDE)
    {
        return UNKNOWN_STRIDE;
    }
    offset.wrapping_add(stride.wrapping_mul(index as isize))
}

/// Returns the offset of `index`, which must be in bounds.
#[inline(always)]
pub(crate) fn index_to_offset<S: Shape>(index: &[usize], strides: &[isize]) -> isize {
    let mut offset = 0;
    all_axes::<S>(
        index.len().min(strides.len()),
        #[inline(always)]
        |axis| {
            offset = advance_offset::<false>(offset, index[axis], strides[axis]);
            true
        },
    );
    offset
}
