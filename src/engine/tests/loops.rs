//! Tests of `for_each` and `for_each_in_order` on runtime layouts.

use std::string::ToString;
use std::vec::Vec;

use fastrand::Rng;

use super::{OwnedDomain, Strides, for_each_configuration, random_extents};
use crate::engine::map::inline::run_compact;
use crate::engine::{for_each, for_each_in_order, for_each_kernel};

/// Accumulates into the destination, so that both a repeated index and a skipped index change the result.
fn check_for_each<A: Copy + Into<u64>>(
    extents: &[usize],
    [dst, left, right]: [&Strides; 3],
    make_element: fn(usize) -> A,
) {
    let left_values: Vec<A> = (0..left.buffer_length).map(make_element).collect();
    let right_values: Vec<u32> = (0..right.buffer_length as u32).collect();
    let mut expected = std::vec![7u64; dst.buffer_length];
    for ((dst, left), right) in dst
        .element_offsets(extents)
        .into_iter()
        .zip(left.element_offsets(extents))
        .zip(right.element_offsets(extents))
    {
        expected[dst] += left_values[left].into() << 32 | u64::from(right_values[right]);
    }
    let domain = OwnedDomain::new(extents, [dst, left, right]);
    // SAFETY: the engine passes pointers to elements.
    let mut body = |(dst, left, right): (*mut u64, *const A, *const u32)| unsafe {
        *dst += (*left).into() << 32 | u64::from(*right)
    };
    let first = |actual: &mut Vec<u64>| {
        (
            actual.as_mut_ptr().wrapping_add(dst.origin),
            left_values.as_ptr().wrapping_add(left.origin),
            right_values.as_ptr().wrapping_add(right.origin),
        )
    };
    for_each_configuration(|configuration| {
        let mut actual = std::vec![7u64; dst.buffer_length];
        // SAFETY: each layout is within its buffer.
        unsafe { for_each(&domain, first(&mut actual), body) };
        assert!(actual == expected, "{domain:?} on {configuration:?}");
    });
    let mut actual = std::vec![7u64; dst.buffer_length];
    run_compact(&domain, first(&mut actual), &mut body);
    assert!(actual == expected, "{domain:?} with no kernels");
}

/// A number that is not on the engine's list of POD types.
#[derive(Clone, Copy)]
struct Opaque(u16);

impl From<Opaque> for u64 {
    fn from(value: Opaque) -> u64 {
        value.0.into()
    }
}

#[test]
fn random_layouts_match_reference() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..500 {
        let extents = random_extents(&mut rng, 6000);
        let layouts =
            [false, true, true].map(|is_source| Strides::random(&mut rng, &extents, is_source));
        check_for_each(&extents, layouts.each_ref(), |offset| (offset % 251) as u8);
        check_for_each(&extents, layouts.each_ref(), |offset| Opaque(offset as u16));
    }
}

#[test]
fn staging_across_several_tiles() {
    for extents in [
        [1500, 3],
        [3, 2100],
        [290, 129],
        [33, 1025],
        [300, 31],
        [2, 4100],
    ] {
        let dense = Strides::row_major(&extents);
        let [row, column] =
            [[0, 1], [1, 0]].map(|strides| Strides::new(&extents, strides.to_vec()));
        let transposed = Strides::dense(&extents, &[1, 0]);
        let reversed = Strides::new(&extents, std::vec![extents[1] as isize, -1]);
        for [left, right] in [
            [&dense, &row],
            [&column, &transposed],
            [&transposed, &transposed],
            [&reversed, &column],
        ] {
            check_for_each(&extents, [&dense, left, right], |offset| offset as u32);
        }
    }
}

#[test]
fn small_blocks_are_visited_in_bands() {
    for extents in [[2, 70, 3, 2], [1, 129, 6, 7]] {
        let dense = Strides::row_major(&extents);
        let cropped = Strides::new(&extents, std::vec![12_000, 90, 9, 1]);
        check_for_each(&extents, [&cropped, &dense, &cropped], |offset| {
            offset as u8
        });
    }
}

#[test]
fn staged_column_may_end_before_cache_line_boundary() {
    for extents in [[8, 1030], [13, 1030]] {
        let dense = Strides::row_major(&extents);
        for shift in (0..64).step_by(16) {
            let mut column = Strides::new(&extents, std::vec![1, 0]);
            column.origin -= shift + 1;
            check_for_each(&extents, [&dense, &column, &dense], |offset| offset as u8);
        }
    }
}

#[test]
fn written_operand_is_never_staged() {
    let extents = [40, 70];
    let (rows, columns) = (
        Strides::row_major(&extents),
        Strides::dense(&extents, &[1, 0]),
    );
    let mut left: Vec<usize> = (0..rows.buffer_length).collect();
    let mut right = std::vec![0usize; columns.buffer_length];
    let domain = OwnedDomain::new(&extents, [&rows, &columns]);
    // SAFETY: each layout is within its buffer.
    unsafe {
        let first = (
            left.as_mut_ptr().add(rows.origin),
            right.as_mut_ptr().add(columns.origin),
        );
        for_each(&domain, first, |(left, right)| core::ptr::swap(left, right));
    }
    for (row_offset, column_offset) in rows
        .element_offsets(&extents)
        .into_iter()
        .zip(columns.element_offsets(&extents))
    {
        assert_eq!((left[row_offset], right[column_offset]), (0, row_offset));
    }
}

#[test]
fn in_order_visits_first_operand_by_increasing_address() {
    let mut rng = Rng::with_seed(4);
    for _ in 0..200 {
        let extents = random_extents(&mut rng, 3000);
        let mut order: Vec<usize> = (0..extents.len()).collect();
        rng.shuffle(&mut order);
        let (dst, src) = (
            Strides::dense(&extents, &order),
            Strides::random(&mut rng, &extents, true),
        );
        let buffer: Vec<usize> = (0..dst.buffer_length.max(src.buffer_length)).collect();
        let mut expected: Vec<(usize, usize)> = dst
            .element_offsets(&extents)
            .into_iter()
            .zip(src.element_offsets(&extents))
            .collect();
        expected.sort_unstable();
        let mut visited = Vec::new();
        // SAFETY: each layout is within the buffer, which is only read.
        unsafe {
            let first = (
                buffer.as_ptr().add(dst.origin),
                buffer.as_ptr().add(src.origin),
            );
            for_each_in_order(
                &OwnedDomain::new(&extents, [&dst, &src]),
                first,
                |(dst, src)| visited.push((*dst, *src)),
            );
        }
        assert!(visited == expected, "{extents:?} {dst:?} {src:?}");
    }
}

#[test]
fn zero_sized_elements_are_each_visited() {
    let extents = [30, 40];
    let domain = OwnedDomain::new(
        &extents,
        [
            &Strides::row_major(&extents),
            &Strides::dense(&extents, &[1, 0]),
        ],
    );
    let mut visit_count = 0;
    // SAFETY: any aligned address is valid for a zero-sized element.
    unsafe {
        for_each(
            &domain,
            (core::ptr::dangling_mut::<()>(), core::ptr::dangling::<()>()),
            |_| visit_count += 1,
        )
    };
    assert_eq!(visit_count, 1200);
}

#[test]
fn packed_pixels_are_staged_through_the_channel_kernel() {
    let extents = [3, 40, 50];
    let domain = OwnedDomain::new(
        &extents,
        [
            &Strides::row_major(&extents),
            &Strides::dense(&extents, &[1, 2, 0]),
        ],
    );
    let name = for_each_kernel::<2, _, (*mut f32, *const u8)>(&domain).to_string();
    assert!(
        name.starts_with("channel deinterleave into contiguous runs"),
        "{name}"
    );
}

#[test]
fn broadcast_tile_is_refilled_for_shorter_last_tile() {
    for extents in [[70, 1030], [1100, 40], [150, 150]] {
        let dense = Strides::row_major(&extents);
        let repeated = [[0, 0], [0, 2]].map(|strides| Strides::new(&extents, strides.to_vec()));
        for (repeated, shift) in repeated
            .iter()
            .flat_map(|layout| [(layout, 1), (layout, 6)])
        {
            for column_stride in [0, extents[0] as isize] {
                let mut shifted = Strides::new(&extents, std::vec![1, column_stride]);
                shifted.origin -= shift;
                check_for_each(&extents, [&dense, &shifted, repeated], |offset| {
                    offset as u32
                });
                check_for_each(&extents, [&dense, repeated, &shifted], |offset| {
                    offset as u32
                });
            }
        }
    }
}
