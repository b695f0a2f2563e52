//! Fuses labels into one axis.

use crate::limits::{UNKNOWN, UNKNOWN_STRIDE};
use crate::notation::pattern::{LabelLayout, Labels, extent_product, has_label, label_bit};

/// Labels that form one constant-stride axis in a product's left operand, right operand and output.
#[derive(Clone, Copy)]
pub(crate) struct FusedAxis {
    pub labels: Labels,
    pub extent: usize,
    pub strides: [isize; 3],
}

impl FusedAxis {
    pub(super) const UNKNOWN: Self = Self {
        labels: 0,
        extent: UNKNOWN,
        strides: [UNKNOWN_STRIDE; 3],
    };

    #[inline(always)]
    const fn from_label<const L: usize>(
        label: usize,
        extents: &[usize; L],
        tensors: [&LabelLayout<L>; 3],
    ) -> Self {
        Self {
            labels: label_bit(label),
            extent: extents[label],
            strides: [
                tensors[0].strides[label],
                tensors[1].strides[label],
                tensors[2].strides[label],
            ],
        }
    }

    #[inline(always)]
    const fn is_contiguous_with(&self, next: &Self) -> bool {
        let extent = self.extent as isize;
        next.strides[0] == self.strides[0].wrapping_mul(extent)
            && next.strides[1] == self.strides[1].wrapping_mul(extent)
            && next.strides[2] == self.strides[2].wrapping_mul(extent)
    }

    /// Returns the longest fused axis among `labels`. With `PARTIAL`, each known field equals its runtime
    /// value.
    #[inline(always)]
    pub(super) const fn find_longest<const PARTIAL: bool, const L: usize>(
        labels: Labels,
        extents: &[usize; L],
        tensors: [&LabelLayout<L>; 3],
    ) -> Self {
        if labels.is_power_of_two() {
            return Self::from_label(labels.trailing_zeros() as usize % L, extents, tensors);
        }
        if PARTIAL && !are_known(labels, extents, tensors) {
            return Self::UNKNOWN;
        }
        let mut longest = Self {
            labels: 0,
            extent: 1,
            strides: [0; 3],
        };
        if labels != 0 {
            // `search` borrows copies, so that the plan's address does not escape and it stays in registers.
            let copies = [*tensors[0], *tensors[1], *tensors[2]];
            longest.search(labels, &{ *extents }, [&copies[0], &copies[1], &copies[2]]);
        }
        longest
    }

    #[inline]
    const fn search<const L: usize>(
        &mut self,
        labels: Labels,
        extents: &[usize; L],
        tensors: [&LabelLayout<L>; 3],
    ) {
        let (mut unit_labels, mut start) = (0, L);
        while start > 0 {
            start -= 1;
            if !has_label(labels, start) || has_label(self.labels, start) {
                continue;
            }
            if extents[start] == 1 {
                unit_labels |= label_bit(start);
                continue;
            }
            let (mut candidate, mut label) = (Self::from_label(start, extents, tensors), 0);
            while label < L {
                let next = Self::from_label(label, extents, tensors);
                label += 1;
                if labels & !candidate.labels & next.labels != 0
                    && candidate.is_contiguous_with(&next)
                {
                    candidate.labels |= next.labels;
                    candidate.extent = candidate.extent.saturating_mul(next.extent);
                    label = 0;
                }
            }
            if candidate.extent > self.extent {
                *self = candidate;
            }
        }
        self.labels |= unit_labels;
    }
}

/// Returns whether the extent and the strides of each of `labels` are known at compile time.
pub(super) const fn are_known<const L: usize>(
    labels: Labels,
    extents: &[usize; L],
    tensors: [&LabelLayout<L>; 3],
) -> bool {
    let (mut known, mut index) = (true, 0);
    while index < 3 * L {
        let label = index / 3;
        known &= !has_label(labels, label)
            || extents[label] != UNKNOWN && tensors[index % 3].strides[label] != UNKNOWN_STRIDE;
        index += 1;
    }
    known && extent_product(labels, extents) != UNKNOWN
}
