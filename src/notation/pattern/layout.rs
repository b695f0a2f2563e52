//! A tensor's stride along each label.

use super::indexing::Term;
use super::{Labels, extent_product, for_each_axis, label_bit, pop_label};
use crate::layout::Mapping;
use crate::layout::geometry::{advance_offset, contains_unknown_stride, scale_stride};
use crate::limits::UNKNOWN_STRIDE;
use crate::marker::Layout;
use crate::shape::Shape;
use crate::shape::checks::is_unknown;

/// A tensor's labels and strides. The stride is 0 along a label that the tensor lacks.
#[derive(Clone, Copy)]
pub struct LabelLayout<const L: usize> {
    pub(crate) labels: Labels,
    pub(crate) strides: [isize; L],
}

/// Converts `extent` to a stride multiplier. An unknown extent becomes `UNKNOWN_STRIDE`.
#[inline(always)]
const fn to_stride_factor<const PARTIAL: bool>(extent: usize) -> isize {
    if is_unknown::<PARTIAL>(extent) {
        UNKNOWN_STRIDE
    } else {
        extent as isize
    }
}

impl<const L: usize> LabelLayout<L> {
    pub(crate) const SCALAR: Self = Self {
        labels: 0,
        strides: [0; L],
    };

    /// Returns the compile-time layout of a tensor with `labels` and unknown strides.
    pub(crate) const fn unknown(labels: Labels) -> Self {
        Self {
            labels,
            strides: [UNKNOWN_STRIDE; L],
        }
    }

    pub(crate) const fn is_known(&self) -> bool {
        !contains_unknown_stride(&self.strides)
    }

    /// Splits `axis` into its labels, which is valid for any layout. The stride of a repeated label is the
    /// sum of its strides on all its axes.
    #[inline(always)]
    const fn add_axis<const PARTIAL: bool>(
        &mut self,
        term: &Term,
        axis: usize,
        (extent, stride): (usize, isize),
        extents: &[usize; L],
    ) {
        let mut group = term.axes[axis];
        let stride = match group.broadcasts {
            true if extent == 1 => 0,
            true if is_unknown::<PARTIAL>(extent) => UNKNOWN_STRIDE,
            _ => stride,
        };
        self.labels |= group.labels;
        while let Some(label) = pop_label(&mut group.labels) {
            let step = scale_stride::<PARTIAL>(
                stride,
                to_stride_factor::<PARTIAL>(extent_product(term.inner_labels[label], extents)),
            );
            self.strides[label] = advance_offset::<PARTIAL>(self.strides[label], 1, step);
        }
    }

    /// Returns the compile-time layout of a tensor whose `dims` have been unified with `extents`.
    pub(crate) const fn from_static(
        term: &Term,
        extents: &[usize; L],
        dims: &[usize],
        strides: &[isize],
    ) -> Self {
        let (mut layout, mut axis) = (Self::SCALAR, 0);
        while axis < term.rank {
            layout.add_axis::<true>(term, axis, (dims[axis], strides[axis]), extents);
            axis += 1;
        }
        layout
    }

    /// As [`Self::from_static`], at run time.
    #[inline(always)]
    pub(crate) fn from_mapping<S: Shape>(
        term: &Term,
        extents: &[usize; L],
        mapping: &Mapping<S, impl Layout>,
    ) -> Self {
        let (dims, strides) = (mapping.shape().dims(), mapping.strides());
        let mut layout = Self::SCALAR;
        for_each_axis::<S>(
            term.rank,
            #[inline(always)]
            |axis| layout.add_axis::<false>(term, axis, (dims[axis], strides[axis]), extents),
        );
        layout.labels = term.labels;
        layout
    }

    /// Extends a dense layout with `labels` as its outermost axes. They are ordered by their strides in
    /// `reference`. For equal strides, the later label is the inner one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) const fn append_outer_labels<const PARTIAL: bool>(
        &mut self,
        mut labels: Labels,
        reference: &Self,
        extents: &[usize; L],
    ) {
        let mut iterations = labels;
        while pop_label(&mut iterations).is_some() {
            let (mut innermost, mut min_stride, mut candidates) = (0, usize::MAX, labels);
            while let Some(label) = pop_label(&mut candidates) {
                if reference.strides[label].unsigned_abs() <= min_stride {
                    (innermost, min_stride) = (label, reference.strides[label].unsigned_abs());
                }
            }
            self.strides[innermost] =
                to_stride_factor::<PARTIAL>(extent_product(self.labels, extents));
            self.labels |= label_bit(innermost);
            labels &= !label_bit(innermost);
        }
    }
}
