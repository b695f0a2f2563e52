//! Compares every kernel with naive index loops, on every instruction set that the processor supports.

mod bounds;
mod copies;
mod loops;
mod statics;

use core::cell::RefCell;
use std::vec::Vec;

use fastrand::Rng;

use super::Domain;
use super::copy::tuning::FORCE_STREAMING;
use crate::limits::{MAX_RANK, MAX_STATIC_RANK};
use crate::rank_bound::AtMost;
use crate::shape::checks::checked_count;
use crate::simd::{Baseline, InstructionSet, on_each_instruction_set};

/// The number of guard elements before and after every operand. No kernel may write them.
const GUARD: usize = 80;

/// A domain of dynamic rank.
#[derive(Debug)]
struct OwnedDomain<const N: usize> {
    extents: Vec<usize>,
    strides: [Vec<isize>; N],
}

impl<const N: usize> OwnedDomain<N> {
    fn new(extents: &[usize], layouts: [&Strides; N]) -> Self {
        Self {
            extents: extents.to_vec(),
            strides: layouts.map(|layout| layout.strides.clone()),
        }
    }
}

impl<const N: usize> Domain<N> for OwnedDomain<N> {
    type MaxRank = AtMost<MAX_RANK>;
    const RANK: Option<usize> = None;
    const EXTENTS: [usize; MAX_STATIC_RANK] = [0; MAX_STATIC_RANK];
    const STRIDES: [[isize; MAX_STATIC_RANK]; N] = [[0; MAX_STATIC_RANK]; N];

    fn extents(&self) -> &[usize] {
        &self.extents
    }

    fn strides(&self) -> [&[isize]; N] {
        self.strides.each_ref().map(Vec::as_slice)
    }
}

/// The layout of an operand's elements in its buffer.
#[derive(Clone, Debug)]
struct Strides {
    strides: Vec<isize>,
    origin: usize,
    buffer_length: usize,
}

impl Strides {
    fn new(extents: &[usize], strides: Vec<isize>) -> Self {
        let spans = extents
            .iter()
            .zip(&strides)
            .map(|(&extent, &stride)| extent.saturating_sub(1) as isize * stride);
        let negative_span: usize = spans.clone().map(|span| span.min(0).unsigned_abs()).sum();
        let length = spans.map(isize::unsigned_abs).sum::<usize>() + 1;
        Self {
            strides,
            origin: GUARD + negative_span,
            buffer_length: length + 2 * GUARD,
        }
    }

    /// Dense, with the axes in `order`, outermost first.
    fn dense(extents: &[usize], order: &[usize]) -> Self {
        let mut strides = std::vec![0; extents.len()];
        let mut stride = 1;
        for &axis in order.iter().rev() {
            strides[axis] = stride;
            stride *= extents[axis] as isize;
        }
        Self::new(extents, strides)
    }

    fn row_major(extents: &[usize]) -> Self {
        Self::dense(extents, &(0..extents.len()).collect::<Vec<_>>())
    }

    /// Returns a layout with a random axis order, and occasionally a step, padding, a reversed axis or, if
    /// `is_source`, a broadcast axis.
    fn random(rng: &mut Rng, extents: &[usize], is_source: bool) -> Self {
        let mut order: Vec<usize> = (0..extents.len()).rev().collect();
        if rng.bool() {
            rng.shuffle(&mut order);
        }
        let mut strides = std::vec![0; extents.len()];
        let mut stride = if rng.u8(..6) == 0 { rng.isize(2..6) } else { 1 };
        for axis in order {
            if !is_source || rng.u8(..7) > 0 {
                strides[axis] = if rng.u8(..7) == 0 { -stride } else { stride };
                stride *= extents[axis] as isize + isize::from(rng.u8(..7) == 0);
            }
        }
        Self::new(extents, strides)
    }

    /// Returns the same layout in a buffer with no guard elements.
    fn without_guards(&self) -> Self {
        Self {
            strides: self.strides.clone(),
            origin: self.origin - GUARD,
            buffer_length: self.buffer_length - 2 * GUARD,
        }
    }

    /// Returns the buffer offset of each element, in logical order.
    fn element_offsets(&self, extents: &[usize]) -> Vec<usize> {
        let mut element_offsets = std::vec![self.origin];
        for (&extent, &stride) in extents.iter().zip(&self.strides) {
            let mut expanded = Vec::with_capacity(element_offsets.len() * extent);
            for offset in element_offsets {
                for index in 0..extent {
                    expanded.push(offset.wrapping_add_signed(index as isize * stride));
                }
            }
            element_offsets = expanded;
        }
        element_offsets
    }
}

/// Returns extents near the tile sizes and thresholds, with at most `limit` elements in total.
fn random_extents(rng: &mut Rng, limit: usize) -> Vec<usize> {
    const SIZES: [usize; 24] = [
        1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9, 15, 16, 17, 31, 32, 33, 48, 64, 65, 128, 257, 700,
    ];
    loop {
        let extents: Vec<usize> = (0..rng.usize(..6))
            .map(|_| SIZES[rng.usize(..SIZES.len())])
            .collect();
        if checked_count(&extents, 1).is_ok_and(|count| count <= limit) {
            return extents;
        }
    }
}

std::thread_local! {
    /// The addresses of the tiles' non-temporal stores since the last fence.
    static STREAMED: RefCell<Vec<usize>> = const { RefCell::new(Vec::new()) };
}

pub(super) fn record_streamed_store(dst: *mut u8) {
    STREAMED.with_borrow_mut(|streamed| streamed.push(dst.addr()));
}

/// Asserts that no address was streamed twice since the previous fence.
pub(super) fn record_fence() {
    let mut streamed = STREAMED.take();
    streamed.sort_unstable();
    assert!(
        streamed.is_sorted_by(|a, b| a < b),
        "an address was streamed twice before a fence"
    );
}

/// Calls `check` with the name of each instruction set and a flag for non-temporal stores, with those stores
/// disabled and enabled.
#[track_caller]
fn for_each_configuration(mut check: impl FnMut((&str, bool))) {
    on_each_instruction_set(|name| {
        for streams in [false].into_iter().chain(Baseline::STREAMS.then_some(true)) {
            FORCE_STREAMING.set(streams);
            check((name, streams));
        }
        FORCE_STREAMING.set(false);
    });
}

/// A stack overflow aborts the tests. `LIMIT` is the limit that `docs/performance.md` states.
#[test]
#[cfg_attr(target_family = "wasm", ignore = "there are no threads")]
fn stack_usage_is_within_documented_limit() {
    const LIMIT: usize = if cfg!(debug_assertions) {
        256 << 10
    } else {
        128 << 10
    };
    let run_kernels = || {
        let extents = [150, 301];
        let (dst, src) = (
            Strides::row_major(&extents),
            Strides::dense(&extents, &[1, 0]),
        );
        let domain = OwnedDomain::new(&extents, [&dst, &src]);
        let source = std::vec![1u32; src.buffer_length];
        for_each_configuration(|_| {
            let mut sums = std::vec![0u32; dst.buffer_length];
            // SAFETY: each layout is within its buffer.
            unsafe {
                let first = (
                    sums.as_mut_ptr().add(dst.origin),
                    source.as_ptr().add(src.origin),
                );
                super::assign(&domain, first.0, first.1);
                super::for_each(&domain, first, |(dst, src)| *dst += *src);
            }
            assert_eq!(sums.iter().sum::<u32>(), 2 * 150 * 301);
        });
    };
    std::thread::Builder::new()
        .stack_size(LIMIT)
        .spawn(run_kernels)
        .unwrap()
        .join()
        .unwrap();
}
