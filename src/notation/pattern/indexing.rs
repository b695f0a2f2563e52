//! A pattern as the macros emit it (`Notation`), and with its ellipsis expanded to labels (`Indexing`).

use super::{Labels, has_label, label_bit, pop_label};
use crate::limits::{MAX_RANK, MAX_STATIC_RANK};

/// The pattern entry for one axis of a tensor, or for all its unnamed axes.
#[derive(Clone, Copy)]
pub enum Entry {
    /// The indices of the names that share the axis, outermost first. A unit axis has none.
    Group(&'static [usize]),
    /// `...`, outside a group.
    Ellipsis,
}

/// A parsed pattern with `N` operands.
pub struct Notation<const N: usize> {
    /// The source text of the pattern, for error messages.
    pub text: &'static str,
    /// The distinct axis names.
    pub names: &'static [&'static str],
    /// The position of `...` among the names.
    pub ellipsis: Option<usize>,
    /// The axes of each operand.
    pub operands: [&'static [Entry]; N],
    /// The axes of the result.
    pub result: &'static [Entry],
    /// The indices of the names that have specified sizes, in argument order.
    pub sized: &'static [usize],
}

/// A type that provides a constant pattern of at most `L` labels.
pub trait ConstPattern<const L: usize, const N: usize> {
    /// The pattern.
    const NOTATION: Notation<N>;
}

/// The labels of one of a tensor's axes.
#[derive(Clone, Copy)]
pub(super) struct AxisLabels {
    pub(super) labels: Labels,
    /// The label in `labels`, if any, whose extent is not determined by a size or an earlier axis.
    pub(super) inferred: Labels,
    /// Whether the axis may have extent 1, regardless of the extent of its single label.
    pub(super) broadcasts: bool,
}

/// The labels of one tensor.
#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) rank: usize,
    pub(crate) labels: Labels,
    pub(super) axes: [AxisLabels; MAX_RANK],
    /// For each label, the labels that follow it in its group.
    pub(super) inner_labels: [Labels; MAX_RANK],
    /// The labels that appear more than once, and therefore select a diagonal.
    repeated: Labels,
    /// The labels that share an axis with another.
    grouped: Labels,
}

impl Term {
    const EMPTY: Self = Self {
        rank: 0,
        labels: 0,
        axes: [AxisLabels {
            labels: 0,
            inferred: 0,
            broadcasts: false,
        }; MAX_RANK],
        inner_labels: [0; MAX_RANK],
        repeated: 0,
        grouped: 0,
    };

    /// Adds `label` to the current axis.
    const fn push_label(&mut self, label: usize) {
        // A greater `label` would wrap around in `Labels`, and alias another label.
        assert!(label < MAX_RANK);
        let mut outer_labels = self.axes[self.rank].labels;
        while let Some(earlier) = pop_label(&mut outer_labels) {
            self.inner_labels[earlier] |= label_bit(label);
            self.grouped |= label_bit(earlier) | label_bit(label);
        }
        self.axes[self.rank].labels |= label_bit(label);
        self.repeated |= self.labels & label_bit(label);
        self.labels |= label_bit(label);
    }

    /// Completes the current axis, and adds its labels to `bound_labels`, the labels with known extents.
    const fn finish_axis(&mut self, bound_labels: &mut Labels, broadcasts: bool) {
        let axis = &mut self.axes[self.rank];
        (axis.inferred, axis.broadcasts) = (axis.labels & !*bound_labels, broadcasts);
        assert!(axis.inferred.count_ones() <= 1);
        *bound_labels |= axis.labels;
        self.rank += 1;
    }
}

/// A pattern whose operands have known ranks.
// Invariant: every label is below `count`. Neither the result nor any group repeats a label.
pub struct Indexing<const N: usize> {
    pub(crate) notation: Notation<N>,
    /// The number of labels.
    pub(crate) count: usize,
    /// The number of labels that the ellipsis matches.
    ellipsis_rank: usize,
    /// Whether an operand of dynamic rank has the ellipsis, which is an error.
    pub(super) has_dynamic_ellipsis: bool,
    pub(crate) operands: [Term; N],
    pub(crate) result: Term,
}

impl<const N: usize> Indexing<N> {
    /// Expands `notation` for operands of `ranks`. A rank mismatch is reported later, by
    /// [`unify_extents`](super::unify_extents).
    ///
    /// # Panics
    /// If `notation` violates an invariant that the macros guarantee. Unsafe code relies on this check.
    pub(crate) const fn new(notation: Notation<N>, ranks: [Option<usize>; N]) -> Self {
        let mut indexing = Self {
            count: notation.names.len(),
            notation,
            ellipsis_rank: 0,
            has_dynamic_ellipsis: false,
            operands: [Term::EMPTY; N],
            result: Term::EMPTY,
        };
        let (mut widths, mut operand) = ([0; N], 0);
        while operand < N {
            let entries = indexing.notation.operands[operand];
            match (has_ellipsis(entries), ranks[operand]) {
                (true, Some(rank)) => widths[operand] = (rank + 1).saturating_sub(entries.len()),
                (true, None) => indexing.has_dynamic_ellipsis = true,
                (false, _) => {}
            }
            if widths[operand] > indexing.ellipsis_rank {
                indexing.ellipsis_rank = widths[operand];
            }
            operand += 1;
        }
        if indexing.notation.ellipsis.is_some() {
            indexing.count = indexing.count - 1 + indexing.ellipsis_rank;
        }
        assert!(indexing.count <= MAX_RANK && indexing.ellipsis_rank <= MAX_STATIC_RANK);
        let (mut bound_labels, mut position) = (0, 0);
        while position < indexing.notation.sized.len() {
            bound_labels |= label_bit(indexing.sized_label(position));
            position += 1;
        }
        // A group or a size must not depend on an extent that broadcasting can still change.
        assert!(N == 1 || bound_labels == 0);
        operand = 0;
        while operand < N {
            let entries = indexing.notation.operands[operand];
            indexing.operands[operand] =
                indexing.build_term(entries, widths[operand], N > 1, &mut bound_labels);
            assert!(N == 1 || indexing.operands[operand].grouped == 0);
            operand += 1;
        }
        let bound_by_operands = bound_labels;
        indexing.result = indexing.build_term(
            indexing.notation.result,
            indexing.ellipsis_rank,
            false,
            &mut bound_labels,
        );
        assert!(indexing.result.repeated == 0 && bound_labels == bound_by_operands);
        indexing
    }

    /// Builds the term for `entries`, in which the ellipsis matches the last `width` unnamed labels.
    const fn build_term(
        &self,
        entries: &[Entry],
        width: usize,
        broadcasts: bool,
        bound_labels: &mut Labels,
    ) -> Term {
        let (mut term, mut index) = (Term::EMPTY, 0);
        while index < entries.len() {
            match entries[index] {
                Entry::Ellipsis => {
                    let end = self.notation.ellipsis.unwrap() + self.ellipsis_rank;
                    let mut label = end - width;
                    while label < end {
                        term.push_label(label);
                        term.finish_axis(bound_labels, broadcasts);
                        label += 1;
                    }
                }
                Entry::Group(mut names) => {
                    while let [name, rest @ ..] = names {
                        assert!(
                            !broadcasts
                                || !matches!(self.notation.ellipsis, Some(ellipsis) if ellipsis == *name)
                        );
                        let mut label = self.label(*name);
                        while label < self.label(*name + 1) {
                            term.push_label(label);
                            label += 1;
                        }
                        names = rest;
                    }
                    term.finish_axis(bound_labels, false);
                }
            }
            index += 1;
        }
        assert!(term.grouped & term.repeated == 0 && term.labels as u64 >> self.count == 0);
        term
    }

    /// Returns the label of the size argument at `position`.
    #[inline(always)]
    pub(crate) const fn sized_label(&self, position: usize) -> usize {
        self.label(self.notation.sized[position])
    }

    /// Returns the first label of the name at `position`.
    #[inline(always)]
    const fn label(&self, position: usize) -> usize {
        match self.notation.ellipsis {
            Some(ellipsis) if position > ellipsis => position - 1 + self.ellipsis_rank,
            _ => position,
        }
    }

    pub(crate) const fn name(&self, label: usize) -> &'static str {
        let mut position = self.notation.names.len() - 1;
        while self.label(position) > label {
            position -= 1;
        }
        self.notation.names[position]
    }

    /// Returns the union of the operands' labels.
    pub(crate) const fn operand_labels(&self) -> Labels {
        let (mut labels, mut operand) = (0, 0);
        while operand < N {
            labels |= self.operands[operand].labels;
            operand += 1;
        }
        labels
    }

    /// Whether the result lacks `label`.
    #[inline(always)]
    pub(crate) const fn is_reduced(&self, label: usize) -> bool {
        !has_label(self.result.labels, label)
    }
}

const fn has_ellipsis(entries: &[Entry]) -> bool {
    match entries {
        [] => false,
        [Entry::Ellipsis, ..] => true,
        [_, rest @ ..] => has_ellipsis(rest),
    }
}

#[cfg(test)]
mod tests {
    use super::{Entry, Indexing, Notation};

    /// Name 32 would share a bit with the ellipsis, whose extent may grow after it is unified.
    #[test]
    #[should_panic(expected = "label < MAX_RANK")]
    fn out_of_range_name_index_panics() {
        let notation = Notation {
            text: "",
            names: &["..."],
            ellipsis: Some(0),
            operands: [&[Entry::Group(&[32])], &[Entry::Ellipsis]],
            result: &[Entry::Ellipsis],
            sized: &[],
        };
        Indexing::new(notation, [Some(1), Some(1)]);
    }
}
