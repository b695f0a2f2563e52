//! Copies between exactly sized buffers, so that a memory checker detects out-of-bounds reads.
//!
//! Guard elements detect only out-of-bounds writes. Row strides have both signs, so that the memory adjacent
//! to the first row, as well as to the last, is outside the buffer.

use std::boxed::Box;
use std::string::{String, ToString};
use std::vec::Vec;

use fastrand::Rng;

use super::{OwnedDomain, Strides, for_each_configuration, random_extents};
use crate::engine::{assign, assign_kernel};
use crate::simd::shuffle_bytes;

/// Checks one copy, and returns the name of its kernel.
fn check_copy<T: Copy + PartialEq>(
    extents: &[usize],
    dst: &Strides,
    src: &Strides,
    make_element: fn(u64) -> T,
) -> String {
    let (dst, src) = (dst.without_guards(), src.without_guards());
    let source: Box<[T]> = (0..src.buffer_length as u64)
        .map(|offset| make_element(offset.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24))
        .collect();
    let initial: Box<[T]> = std::vec![make_element(0x5A); dst.buffer_length].into();
    let mut expected = initial.clone();
    for (dst, src) in dst
        .element_offsets(extents)
        .into_iter()
        .zip(src.element_offsets(extents))
    {
        expected[dst] = source[src];
    }
    let domain = OwnedDomain::new(extents, [&dst, &src]);
    for_each_configuration(|configuration| {
        let mut actual = initial.clone();
        // SAFETY: each layout is within its buffer.
        unsafe {
            assign(
                &domain,
                actual.as_mut_ptr().add(dst.origin),
                source.as_ptr().add(src.origin),
            )
        };
        assert!(
            actual == expected,
            "{} of {}: {domain:?} on {configuration:?}",
            assign_kernel::<T, _>(&domain),
            std::any::type_name::<T>()
        );
    });
    assign_kernel::<T, _>(&domain).to_string()
}

/// Returns a layout that is dense in `order`, outermost first, except for occasional padding or a reversed
/// axis. If `is_source`, an axis may also be broadcast, or overlap as sliding windows do.
fn make_nearly_dense_layout(
    rng: &mut Rng,
    extents: &[usize],
    order: &[usize],
    is_source: bool,
) -> Strides {
    let mut strides = std::vec![0; extents.len()];
    let mut stride = 1;
    for &axis in order.iter().rev() {
        let extent = extents[axis] as isize;
        (strides[axis], stride) = match rng.u8(..if is_source { 14 } else { 12 }) {
            0 | 1 => (-stride, stride * extent),
            2 => (stride, stride * extent + rng.isize(1..4)),
            12 => (0, stride),
            13 => (stride, stride * rng.isize(1..extent.max(2))),
            _ => (stride, stride * extent),
        };
    }
    Strides::new(extents, strides)
}

/// Checks `iterations` copies, with extents and a source axis order from `make_case`. Each kernel in `names`
/// must run in at least an eighth of them.
fn check_random_copies(
    iterations: usize,
    names: &[&str],
    mut make_case: impl FnMut(&mut Rng) -> (Vec<usize>, Vec<usize>),
) {
    let mut rng = Rng::with_seed(11);
    let mut kernels = Vec::new();
    for _ in 0..iterations {
        let (extents, order) = make_case(&mut rng);
        let row_major: Vec<usize> = (0..extents.len()).collect();
        let dst = make_nearly_dense_layout(&mut rng, &extents, &row_major, false);
        let src = make_nearly_dense_layout(&mut rng, &extents, &order, true);
        kernels.push(match rng.u8(..4) {
            0 => check_copy(&extents, &dst, &src, |bits| bits as u8),
            1 => check_copy(&extents, &dst, &src, |bits| bits as u16),
            2 => check_copy(&extents, &dst, &src, |bits| bits as u32),
            _ => check_copy(&extents, &dst, &src, |bits| bits),
        });
    }
    for name in names {
        let runs = kernels.iter().filter(|kernel| kernel.starts_with(name));
        let (run_count, min_count) = (runs.count(), iterations / 8);
        assert!(
            run_count >= min_count,
            "expected at least {min_count} runs of {name}, found {run_count}"
        );
    }
}

#[test]
fn shuffle_copies_stay_in_bounds() {
    let names = &["byte shuffles"][..usize::from(shuffle_bytes().is_some())];
    check_random_copies(300, names, |rng| {
        let mut extents: Vec<usize> = (0..rng.usize(1..4)).map(|_| rng.usize(2..7)).collect();
        let long_extent = rng.usize(4200..9000) / extents.iter().product::<usize>();
        extents.insert(usize::from(rng.u8(..4) == 0), long_extent);
        let mut order: Vec<usize> = (0..extents.len()).collect();
        let fixed_axis_count = usize::from(rng.u8(..4) > 0);
        rng.shuffle(&mut order[fixed_axis_count..]);
        (extents, order)
    });
}

#[test]
fn shuffle_edge_cases_stay_in_bounds() {
    fn check_strides<T: Copy + PartialEq>(
        extents: &[usize],
        src: &[isize],
        make_element: fn(u64) -> T,
    ) {
        let src = Strides::new(extents, src.to_vec());
        check_copy(extents, &Strides::row_major(extents), &src, make_element);
    }
    // Words that overlap in the source, so that they need byte shuffles.
    check_strides(&[300, 8, 2, 4], &[40, 4, 3, 1], |bits| bits as u8);
    // A loop that the period covers partially, outside a loop that it does not cover.
    check_strides(&[701, 5, 2, 4], &[4, 2804, 14020, -1], |bits| bits as u32);
    // Cases that exceed the fragment capacity, and then the read table's capacity.
    check_strides(&[130, 16, 63], &[1008, 1, 16], |bits| bits as u8);
    check_strides(&[130, 15, 31], &[465, 1, 15], |bits| bits as u16);
}

#[test]
fn channel_copies_stay_in_bounds() {
    check_random_copies(
        800,
        &["channel interleave", "channel deinterleave"],
        |rng| {
            // Pixels that fill a segment use these kernels only in long rows.
            let pixels = [16, 16, 64, 256][rng.usize(..4)] + rng.usize(..56);
            let mut extents = std::vec![rng.usize(2..19), pixels];
            rng.shuffle(&mut extents);
            (extents, std::vec![1, 0])
        },
    );
}

#[test]
fn padded_transpositions_stay_in_bounds() {
    check_random_copies(200, &["blocked transposition"], |rng| {
        let extents = std::vec![rng.usize(1..3), rng.usize(16..44), rng.usize(16..28), 3];
        (extents, std::vec![0, 2, 1, 3])
    });
}

#[test]
fn long_row_transpositions_stay_in_bounds() {
    check_random_copies(60, &["blocked transposition"], |rng| {
        let long_extent = [64, 128, 576, rng.usize(65..700)][rng.usize(..4)];
        (std::vec![rng.usize(9..36), long_extent], std::vec![1, 0])
    });
}

#[test]
fn random_permutations_stay_in_bounds() {
    check_random_copies(300, &[], |rng| {
        let extents = random_extents(rng, 5000);
        let mut order: Vec<usize> = (0..extents.len()).collect();
        rng.shuffle(&mut order);
        (extents, order)
    });
}
