//! Sorts many short lanes at once, with a sorting network.
//!
//! A network is a fixed sequence of compare-exchange steps on pairs of indices. Lanes become the columns
//! of a tile, so each step is a branchless, vectorized minimum and maximum of two rows.

use core::array;
use core::sync::atomic::{Ordering, compiler_fence};

use super::nan_last::{has_nan, precedes};
use crate::element::pod::is_pod;
use crate::marker::Flag;
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::simd::run_vectorized_up_to;
use crate::target::BARE_METAL;

/// The maximum size of a tile, which must fit in the L1 cache.
const TILE_BYTES: usize = 16 * 1024;
/// The maximum lane size. Above it, the extra comparisons of a network outweigh the gain from SIMD.
const MAX_LANE_BYTES: usize = 256;
/// The minimum lane count that amortizes the copy into a tile. It is a multiple of the vector width.
const MIN_LANES: usize = 16;

/// Returns true if a tensor of shape `S` can have enough lanes for a network. Otherwise no network is
/// compiled for `S`.
pub(super) const fn may_use_network<S: Shape>() -> bool {
    let has_multiple_axes = !matches!(S::RANK, Some(0 | 1));
    !BARE_METAL && has_multiple_axes && (S::Runtime::SET || count(S::KNOWN) >= 4 * MIN_LANES)
}

/// Returns the number of lanes per tile for `lane_count` lanes of `len` elements, or `None` if a network
/// would be slower than sorting each lane.
#[inline]
pub(super) fn tile_width<T>(len: usize, lane_count: usize) -> Option<usize> {
    let bytes = len * size_of::<T>();
    (is_pod::<T>() && (1..=MAX_LANE_BYTES).contains(&bytes) && lane_count >= MIN_LANES)
        .then(|| lane_count.min(TILE_BYTES / bytes / MIN_LANES * MIN_LANES))
}

/// Sorts each column of a row-major tile that has `len` rows.
pub(super) fn sort_columns<T: PartialOrd + Clone>(tile: &mut [T], len: usize) {
    // Stores limit a network's speed, and the widest registers halve their number.
    run_vectorized_up_to::<64, ()>(
        #[inline(always)]
        || {
            if has_nan(tile) {
                merge_exchange(tile, len, precedes);
            } else {
                merge_exchange(tile, len, T::lt);
            }
        },
    );
}

/// Batcher's merge exchange, which gives a network for any number of rows.
#[inline(always)]
fn merge_exchange<T: Clone>(tile: &mut [T], len: usize, is_less: impl Fn(&T, &T) -> bool) {
    let (width, max_stride) = (tile.len() / len, len.next_power_of_two() / 2);
    let mut stride = max_stride;
    // After each round, rows that are `stride` apart are in order.
    while stride > 0 {
        let (mut span, mut parity, mut distance) = (max_stride, 0, stride);
        while span >= stride {
            for row in (0..len - distance).filter(|row| row & stride == parity) {
                let (low, high) = tile[row * width..].split_at_mut(distance * width);
                compare_exchange_rows(&mut low[..width], &mut high[..width], &is_less);
            }
            (distance, span, parity) = (span - stride, span / 2, stride);
        }
        stride /= 2;
    }
}

#[inline(always)]
fn compare_exchange_rows<T: Clone>(
    low: &mut [T],
    high: &mut [T],
    is_less: impl Fn(&T, &T) -> bool,
) {
    let ((lows, low), (highs, high)) = (low.as_chunks_mut::<MIN_LANES>(), high.as_chunks_mut());
    for (low, high) in lows.iter_mut().zip(highs) {
        compare_exchange_chunk(low, high, &is_less);
    }
    for (low, high) in low.iter_mut().zip(high) {
        compare_exchange_chunk(array::from_mut(low), array::from_mut(high), &is_less);
    }
}

#[inline(always)]
fn compare_exchange_chunk<T: Clone, const N: usize>(
    low: &mut [T; N],
    high: &mut [T; N],
    is_less: impl Fn(&T, &T) -> bool,
) {
    let (lows, highs) = (low.clone(), high.clone());
    // The fence emits no instruction. Without it the optimizer uses masked stores, which are slow on some
    // processors.
    compiler_fence(Ordering::SeqCst);
    for index in 0..N {
        let (a, b) = (lows[index].clone(), highs[index].clone());
        low[index] = if is_less(&b, &a) {
            b.clone()
        } else {
            a.clone()
        };
        high[index] = if is_less(&b, &a) { a } else { b };
    }
}

#[cfg(test)]
mod tests {
    use std::vec::Vec;

    use super::*;

    /// By the zero-one principle, a network that sorts all binary sequences sorts all sequences.
    #[test]
    fn network_sorts_all_binary_sequences() {
        for len in 1..=12 {
            let width = 1usize << len;
            let mut tile: Vec<bool> = (0..len * width)
                .map(|index| (index % width) >> (index / width) & 1 == 1)
                .collect();
            sort_columns(&mut tile, len);
            for (index, &bit) in tile.iter().enumerate() {
                let ones = (index % width).count_ones() as usize;
                assert_eq!(
                    bit,
                    index / width >= len - ones,
                    "{len} rows, element {index}"
                );
            }
        }
    }
}
