//! The order in which to contract three or more operands, two at a time.

use crate::notation::pattern::{Labels, extent_product};

/// The maximum operand count for an exhaustive search. Above it, pairs are first selected greedily.
const MAX_EXHAUSTIVE_OPERANDS: usize = 4;

/// The indices of two factors, in ascending order. Their product replaces the first factor, and the second
/// factor is removed from the list.
pub(crate) type FactorPair = [usize; 2];

/// The labels of the operands and products that are still to be multiplied.
#[derive(Clone, Copy)]
pub(super) struct RemainingFactors<const N: usize> {
    factors: [Labels; N],
    len: usize,
    result: Labels,
}

impl<const N: usize> RemainingFactors<N> {
    #[inline(always)]
    pub(super) const fn new(factors: [Labels; N], result: Labels) -> Self {
        Self {
            factors,
            len: N,
            result,
        }
    }

    /// Returns the labels of the result and of all factors outside `pair`.
    #[inline(always)]
    pub(super) const fn live_labels_after(&self, pair: FactorPair) -> Labels {
        let (mut live_labels, mut index) = (self.result, 0);
        while index < N {
            if index < self.len && index != pair[0] && index != pair[1] {
                live_labels |= self.factors[index];
            }
            index += 1;
        }
        live_labels
    }

    #[inline(always)]
    pub(super) const fn contract_pair(mut self, pair: FactorPair) -> Self {
        self.factors[pair[0]] =
            (self.factors[pair[0]] | self.factors[pair[1]]) & self.live_labels_after(pair);
        shift_remove(&mut self.factors, pair[1]);
        self.len -= 1;
        self
    }

    /// Returns the multiplication count for `pair`. A label that only one factor has is summed beforehand.
    #[inline(always)]
    const fn compute_cost<const L: usize>(&self, pair: FactorPair, extents: &[usize; L]) -> usize {
        let (left, right) = (self.factors[pair[0]], self.factors[pair[1]]);
        extent_product(
            left & right | (left | right) & self.live_labels_after(pair),
            extents,
        )
    }

    /// Returns the multiplication count for three factors, if `pair` is contracted first.
    #[inline(always)]
    const fn compute_three_factor_cost<const L: usize>(
        &self,
        pair: FactorPair,
        extents: &[usize; L],
    ) -> usize {
        let last = self.contract_pair(pair).compute_cost([0, 1], extents);
        self.compute_cost(pair, extents).saturating_add(last)
    }

    /// Returns the next pair of the order with the fewest multiplications, and that order's total count.
    const fn find_optimal_pair<const L: usize>(&self, extents: &[usize; L]) -> (FactorPair, usize) {
        let (mut best, mut pair) = (([0, 1], usize::MAX), [0, 1]);
        while pair[1] < self.len {
            let mut cost = self.compute_cost(pair, extents);
            if self.len > 2 && cost < best.1 {
                cost = cost.saturating_add(self.contract_pair(pair).find_optimal_pair(extents).1);
            }
            if cost < best.1 {
                best = (pair, cost);
            }
            pair = next_pair(pair);
        }
        best
    }

    /// Returns the pair whose product reduces the element count most. Outer products have the lowest
    /// priority.
    const fn find_greedy_pair<const L: usize>(&self, extents: &[usize; L]) -> FactorPair {
        let (mut best, mut pair) = (([0, 1], i128::MAX), [0, 1]);
        while pair[1] < self.len {
            let (left, right) = (self.factors[pair[0]], self.factors[pair[1]]);
            let product = (left | right) & self.live_labels_after(pair);
            let is_outer = left & right & !self.result == 0;
            let growth = ((is_outer as i128) << 100) + extent_product(product, extents) as i128
                - extent_product(left, extents) as i128
                - extent_product(right, extents) as i128;
            if growth < best.1 {
                best = (pair, growth);
            }
            pair = next_pair(pair);
        }
        best.0
    }
}

const fn next_pair([first, second]: FactorPair) -> FactorPair {
    if first + 1 < second {
        [first + 1, second]
    } else {
        [0, second + 1]
    }
}

/// Removes the item at `removed_index` by shifting the later `items` down by one.
#[inline(always)]
pub(super) const fn shift_remove<X: Copy, const N: usize>(
    items: &mut [X; N],
    removed_index: usize,
) {
    let mut index = 1;
    while index < N {
        if index > removed_index {
            items[index - 1] = items[index];
        }
        index += 1;
    }
}

/// Returns the first pair of [`choose_order`] for three operands. It is constant-folded for constant labels.
#[inline(always)]
pub(crate) const fn choose_first_pair<const L: usize, const N: usize>(
    operands: [Labels; N],
    result: Labels,
    extents: &[usize; L],
) -> FactorPair {
    let remaining = RemainingFactors::new(operands, result);
    let left = remaining.compute_three_factor_cost([0, 1], extents);
    let outer_pair = remaining.compute_three_factor_cost([0, 2], extents);
    let right = remaining.compute_three_factor_cost([1, 2], extents);
    if left <= outer_pair && left <= right {
        [0, 1]
    } else if outer_pair <= right {
        [0, 2]
    } else {
        [1, 2]
    }
}

/// Returns the pairs to multiply, in the first `N - 1` entries. Ties are resolved from left to right.
#[inline]
pub(crate) const fn choose_order<const L: usize, const N: usize>(
    operands: [Labels; N],
    result: Labels,
    extents: &[usize; L],
) -> [FactorPair; N] {
    let (mut pairs, mut remaining) = ([[0, 1]; N], RemainingFactors::new(operands, result));
    while remaining.len > 2 {
        let pair = if remaining.len <= MAX_EXHAUSTIVE_OPERANDS {
            remaining.find_optimal_pair(extents).0
        } else {
            remaining.find_greedy_pair(extents)
        };
        pairs[N - remaining.len] = pair;
        remaining = remaining.contract_pair(pair);
    }
    pairs
}

#[cfg(test)]
mod tests {
    use super::choose_order;

    /// Returns the order for a chain of matrices, in which matrix `k` has labels `k` and `k + 1`.
    fn choose_chain_order<const L: usize, const N: usize>(extents: [usize; L]) -> [[usize; 2]; N] {
        choose_order(core::array::from_fn(|k| 3 << k), 1 | 1 << N, &extents)
    }

    #[test]
    fn chain_order_starts_at_smallest_extent() {
        assert_eq!(choose_chain_order::<4, 3>([1, 50, 50, 50])[0], [0, 1]);
        assert_eq!(choose_chain_order::<4, 3>([50, 50, 50, 1])[0], [1, 2]);
        assert_eq!(choose_chain_order::<4, 3>([9, 9, 9, 9])[0], [0, 1]);
    }

    #[test]
    fn order_of_four_matrices_is_optimal() {
        // (A (B C)) D takes 26,000 multiplications, and the next best 36,000.
        let pairs = choose_chain_order::<5, 4>([40, 20, 30, 10, 30]);
        assert_eq!(pairs[..3], [[1, 2], [0, 1], [0, 1]]);
    }

    #[test]
    fn greedy_order_avoids_outer_products() {
        let pairs = choose_chain_order::<8, 7>([2, 90, 3, 80, 70, 2, 60, 50]);
        assert!(pairs.iter().all(|pair| pair[1] == pair[0] + 1), "{pairs:?}");
    }
}
