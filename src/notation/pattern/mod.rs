//! Index notation as arithmetic: the extent of each label, and each tensor's stride along it.
//!
//! A label is one of a pattern's named axes, or one of the axes that its ellipsis matches. `L` is the maximum
//! number of labels, and `N` is the number of operands.

mod extents;
mod indexing;
mod layout;
mod names;

pub(crate) use extents::{Role, check_ellipsis, compute_result_dims, unify_extents, unify_shape};
pub(crate) use indexing::Indexing;
pub use indexing::{ConstPattern, Entry, Notation};
pub(crate) use layout::LabelLayout;
pub(crate) use names::check_names;

use crate::shape::{Shape, all_axes};

/// A set of labels, one bit each.
pub(crate) type Labels = u32;

#[inline(always)]
pub(crate) const fn label_bit(label: usize) -> Labels {
    1 << (label % Labels::BITS as usize)
}

#[inline(always)]
pub(crate) const fn has_label(labels: Labels, label: usize) -> bool {
    labels & label_bit(label) != 0
}

/// Removes and returns the lowest label in `labels`. A loop that calls this on a constant set unrolls.
#[inline(always)]
pub(crate) const fn pop_label(labels: &mut Labels) -> Option<usize> {
    if *labels == 0 {
        return None;
    }
    let label = labels.trailing_zeros() as usize;
    *labels &= *labels - 1;
    Some(label)
}

/// Returns the product of the extents of `labels`. It saturates, so an `UNKNOWN` extent propagates.
#[inline(always)]
pub(crate) const fn extent_product<const L: usize>(
    mut labels: Labels,
    extents: &[usize; L],
) -> usize {
    let mut product = 1usize;
    while let Some(label) = pop_label(&mut labels) {
        product = product.saturating_mul(extents[label]);
    }
    product
}

/// Calls `body` with each axis below `rank`. The loop is unrolled for a static rank, so that the entries of a
/// constant pattern are constant-folded.
#[inline(always)]
pub(crate) fn for_each_axis<S: Shape>(rank: usize, mut body: impl FnMut(usize)) {
    all_axes::<S>(
        rank,
        #[inline(always)]
        move |axis| {
            body(axis);
            true
        },
    );
}

/// Returns `extents`, with 1 for each label outside `labels`.
#[inline(always)]
pub(crate) const fn restrict_extents<const L: usize>(
    labels: Labels,
    extents: &[usize; L],
) -> [usize; L] {
    let (mut kept, mut label) = ([1; L], 0);
    while label < L {
        if has_label(labels, label) {
            kept[label] = extents[label];
        }
        label += 1;
    }
    kept
}
