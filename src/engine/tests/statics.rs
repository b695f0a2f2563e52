//! Tests of the loops that are planned at compile time.

use std::vec::Vec;

use super::Strides;
use crate::engine::copy::transpose_inline;
use crate::engine::map::inline::StaticNest;
use crate::engine::nest::plan::Loop;
use crate::engine::{Domain, assign, for_each, for_each_in_order};
use crate::limits::{MAX_STATIC_RANK, UNKNOWN_STRIDE};
use crate::rank_bound::AtMost;

const fn pad_to_max_rank<T: Copy>(values: &[T], fill_value: T) -> [T; MAX_STATIC_RANK] {
    let mut all = [fill_value; MAX_STATIC_RANK];
    all.split_at_mut(values.len()).0.copy_from_slice(values);
    all
}

/// Creates a value of a new domain type. With `runtime`, the source's strides are unknown at compile time.
macro_rules! domain {
    ($extents:expr, $dst:expr, runtime $src:expr) => {
        domain!($extents, $dst, $src, [UNKNOWN_STRIDE; MAX_STATIC_RANK])
    };
    ($extents:expr, $dst:expr, $src:expr) => {
        domain!($extents, $dst, $src, pad_to_max_rank(&$src, 0))
    };
    ($extents:expr, $dst:expr, $src:expr, $known:expr) => {{
        struct Static;
        impl Domain<2> for Static {
            type MaxRank = AtMost<8>;
            const RANK: Option<usize> = Some(<[usize]>::len(&$extents));
            const EXTENTS: [usize; MAX_STATIC_RANK] = pad_to_max_rank(&$extents, 0);
            const STRIDES: [[isize; MAX_STATIC_RANK]; 2] = [pad_to_max_rank(&$dst, 0), $known];
            fn extents(&self) -> &[usize] {
                &$extents
            }
            fn strides(&self) -> [&[isize]; 2] {
                [&$dst, &$src]
            }
        }
        Static
    }};
}

type PointerPair = (*const usize, *const usize);

/// Returns the offset pairs that `traverse` visits, and the expected pairs in the first operand's order.
fn collect_visits<D: Domain<2>>(
    domain: &D,
    traverse: impl FnOnce(PointerPair, &mut dyn FnMut(PointerPair)),
) -> [Vec<(usize, usize)>; 2] {
    let extents = domain.extents();
    let [dst, src] = domain
        .strides()
        .map(|strides| Strides::new(extents, strides.to_vec()));
    let buffer: Vec<usize> = (0..dst.buffer_length.max(src.buffer_length)).collect();
    let mut expected: Vec<(usize, usize)> = dst
        .element_offsets(extents)
        .into_iter()
        .zip(src.element_offsets(extents))
        .collect();
    expected.sort_unstable();
    let mut visited = Vec::new();
    let first = (
        buffer.as_ptr().wrapping_add(dst.origin),
        buffer.as_ptr().wrapping_add(src.origin),
    );
    traverse(first, &mut |(dst, src)| {
        // SAFETY: each layout is within the buffer.
        visited.push(unsafe { (*dst, *src) })
    });
    [visited, expected]
}

fn check_any_order<D: Domain<2>>(domain: &D) {
    // SAFETY: `collect_visits` passes the origins of the domain's operands.
    let [mut visited, expected] = collect_visits(domain, |first, body| unsafe {
        for_each(domain, first, body)
    });
    visited.sort_unstable();
    assert_eq!(visited, expected);
}

fn check_both_orders<D: Domain<2>>(domain: D) {
    check_any_order(&domain);
    // SAFETY: `collect_visits` passes the origins of the domain's operands.
    let [visited, expected] = collect_visits(&domain, |first, body| unsafe {
        for_each_in_order(&domain, first, body)
    });
    assert_eq!(visited, expected);
}

/// Debug builds never select the unrolled route, so this calls `run_unrolled` directly.
fn check_unrolled<D: Domain<2>>(domain: D) {
    let [visited, expected] = collect_visits(&domain, |first, mut body| {
        StaticNest::<2, D, false>::run_unrolled(&domain, first, &mut body)
    });
    assert_eq!(visited, expected);
}

#[test]
fn planned_nests_visit_every_index() {
    check_both_orders(domain!([], [], []));
    check_both_orders(domain!([3, 0], [0, 1], [1, 3]));
    check_both_orders(domain!([3, 1, 3], [3, 99, 1], [0, 99, 1]));
    check_both_orders(domain!([4, 2, 3], [6, 3, 1], [1, 12, 4]));
    check_both_orders(domain!([5, 7], [1, 5], [-7, 1]));
    check_both_orders(domain!(
        [2; 8],
        [128, 64, 32, 16, 8, 4, 2, 1],
        [1, 2, 4, 8, 16, 32, 64, 128]
    ));
    check_both_orders(domain!([513, 2], [2, 1], [1, 513]));
    check_both_orders(domain!([40, 70], [70, 1], [0, 1]));
    check_both_orders(domain!([100, 16], [16, 1], [1, 0]));
    check_both_orders(domain!([200, 3, 3], [9, 3, 1], [9, 1, 3]));
    check_any_order(&domain!([5, 7], [-14, 2], [7, 1]));
}

#[test]
fn runtime_stride_nests_visit_every_index() {
    check_both_orders(domain!([9], [1], runtime[-2]));
    check_both_orders(domain!([3, 4], [4, 1], runtime[50, 2]));
    check_both_orders(domain!([3, 4], [1, 3], runtime[50, 2]));
    check_both_orders(domain!([2, 3, 4], [1, 8, 2], runtime[1, 0, 9]));
    check_both_orders(domain!([2, 3, 4], [3, 1, 6], runtime[1, 0, 9]));
}

#[test]
fn unrolled_nests_visit_every_index() {
    check_unrolled(domain!([], [], []));
    check_unrolled(domain!([4, 4], [4, 1], [1, 4]));
    check_unrolled(domain!([2, 3, 2], [-1, 2, 6], [0, -2, 1]));
}

/// Checks that `run` copies the domain's elements and writes nothing else.
fn check_copy<T: Copy + PartialEq + From<u8>>(
    domain: &impl Domain<2>,
    run: impl FnOnce(*mut T, *const T),
) {
    let extents = domain.extents();
    let [dst, src] = domain
        .strides()
        .map(|strides| Strides::new(extents, strides.to_vec()));
    let source: Vec<T> = (0..src.buffer_length)
        .map(|offset| T::from((offset % 251) as u8))
        .collect();
    let mut actual = std::vec![T::from(255); dst.buffer_length];
    let mut expected = actual.clone();
    for (dst, src) in dst
        .element_offsets(extents)
        .into_iter()
        .zip(src.element_offsets(extents))
    {
        expected[dst] = source[src];
    }
    run(
        actual.as_mut_ptr().wrapping_add(dst.origin),
        source.as_ptr().wrapping_add(src.origin),
    );
    assert!(
        actual == expected,
        "{extents:?} of {}",
        std::any::type_name::<T>()
    );
}

/// Debug builds never select inline tiles, so this also calls `transpose_inline` directly.
fn check_transposition<T: Copy + PartialEq + From<u8>>(domain: &impl Domain<2>) {
    let [column_loop, row_loop] = [0, 1].map(|axis| Loop {
        extent: domain.extents()[axis],
        strides: domain.strides().map(|strides| strides[axis]),
    });
    // SAFETY: `check_copy` passes the origins of the domain's operands, and both loops fill a segment.
    unsafe {
        check_copy::<T>(domain, |dst, src| assign(domain, dst, src));
        check_copy::<T>(domain, |dst, src| {
            transpose_inline([row_loop, column_loop], dst, src)
        });
    }
}

#[test]
fn small_transpositions_match_reference() {
    check_transposition::<u8>(&domain!([16, 19], [20, 1], [1, 16]));
    check_transposition::<u16>(&domain!([17, 8], [8, 1], [1, -20]));
    check_transposition::<f32>(&domain!([4, 4], [4, 1], [1, 4]));
    check_transposition::<f32>(&domain!([21, 30], [30, 1], [1, 21]));
    check_transposition::<f64>(&domain!([3, 5], [5, 1], [1, 3]));
}

#[test]
fn small_dense_run_copies_match_reference() {
    fn check_runs(domain: &impl Domain<2>) {
        // SAFETY: `check_copy` passes the origins of the domain's operands.
        check_copy::<u16>(domain, |dst, src| unsafe { assign(domain, dst, src) });
    }
    check_runs(&domain!([37], [1], [1]));
    check_runs(&domain!([4, 16, 8], [128, 8, 1], [8, 32, 1]));
    check_runs(&domain!([9, 3], [-5, 1], [3, 1]));
}
