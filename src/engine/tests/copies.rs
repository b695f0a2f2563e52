//! Tests of `copy`, for POD elements of every width and for other types.

use std::string::{String, ToString};
use std::vec::Vec;

use fastrand::Rng;

use super::{OwnedDomain, Strides, for_each_configuration, random_extents};
use crate::element::pod::is_pod;
use crate::engine::{assign, assign_kernel};
use crate::simd::{CACHE_LINE, shuffle_bytes};

/// Checks one copy, with the destination's origin `shift` elements past a cache line.
fn check_copy<T: Clone + PartialEq>(
    extents: &[usize],
    dst: &Strides,
    src: &Strides,
    shift: usize,
    make_element: fn(u64) -> T,
) {
    let source: Vec<T> = (0..src.buffer_length as u64)
        .map(|offset| make_element(offset.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 24))
        .collect();
    let initial = std::vec![make_element(0x5A); dst.buffer_length + 2 * CACHE_LINE];
    let mut actual = initial.clone();
    let start_offset = actual[dst.origin..].as_ptr().align_offset(CACHE_LINE) % CACHE_LINE + shift;
    let mut expected = initial.clone();
    for (dst, src) in dst
        .element_offsets(extents)
        .into_iter()
        .zip(src.element_offsets(extents))
    {
        expected[start_offset + dst] = source[src].clone();
    }
    let domain = OwnedDomain::new(extents, [dst, src]);
    for_each_configuration(|configuration| {
        actual.clone_from_slice(&initial);
        // SAFETY: each layout is within its buffer.
        unsafe {
            assign(
                &domain,
                actual.as_mut_ptr().add(start_offset + dst.origin),
                source.as_ptr().add(src.origin),
            )
        };
        assert!(
            actual == expected,
            "{} of {}, shift {shift}: {domain:?} on {configuration:?}",
            assign_kernel::<T, _>(&domain),
            std::any::type_name::<T>()
        );
    });
}

fn check_words(extents: &[usize], dst: &Strides, src: &Strides, shift: usize) {
    check_copy(extents, dst, src, shift, |bits| bits as u8);
    check_copy(extents, dst, src, shift, |bits| bits as u16);
    check_copy(extents, dst, src, shift, |bits| bits as u32);
    check_copy(extents, dst, src, shift, |bits| bits);
}

fn check_permutation(extents: &[usize], source_order: &[usize], shift: usize) {
    check_words(
        extents,
        &Strides::row_major(extents),
        &Strides::dense(extents, source_order),
        shift,
    );
}

#[test]
fn transpositions_at_tile_boundaries() {
    const SIDES: [usize; 14] = [2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 65];
    for rows in SIDES {
        for columns in SIDES {
            check_permutation(&[rows, columns], &[1, 0], rows % 3);
        }
    }
}

#[test]
fn transpositions_at_patch_boundaries() {
    for long_extent in [127, 192, 193, 256, 384, 385, 513, 768, 769, 1536, 1537] {
        check_permutation(&[17, long_extent], &[1, 0], 5);
        check_permutation(&[long_extent, 17], &[1, 0], 0);
    }
    check_permutation(&[800, 64], &[1, 0], 3);
}

#[test]
fn cache_conflicting_source_rows_are_staged() {
    for (rows, columns, pitch) in [
        (80, 144, 2048),
        (81, 145, -2048),
        (33, 300, 4096),
        (150, 70, 2048),
    ] {
        let extents = [columns, rows];
        let src = Strides::new(&extents, std::vec![1, pitch]);
        check_words(&extents, &Strides::row_major(&extents), &src, rows % 7);
    }
}

#[test]
fn channels_interleave_and_deinterleave() {
    for channels in (2..=17).chain([31, 33, 64, 65]) {
        for pixels in [15, 16, 33, 34, 35, 67, 259] {
            check_permutation(&[2, channels, pixels], &[0, 2, 1], 1);
            check_permutation(&[2, pixels, channels], &[0, 2, 1], 1);
        }
    }
}

#[test]
fn cache_conflicting_planes_use_long_bands() {
    for channels in [4, 6] {
        check_permutation(&[channels, 2048], &[1, 0], 1);
        check_permutation(&[2048, channels], &[1, 0], 1);
    }
}

#[test]
fn three_channel_pixels_use_padded_tiles() {
    for [rows, columns] in [[17, 17], [18, 19], [19, 19], [20, 37], [36, 21], [70, 23]] {
        let extents = [2, rows, columns, 3];
        check_permutation(&extents, &[0, 2, 1, 3], 1);
        let mut flipped_strides = Strides::dense(&extents, &[0, 2, 1, 3]).strides;
        flipped_strides[1] *= -1;
        check_words(
            &extents,
            &Strides::row_major(&extents),
            &Strides::new(&extents, flipped_strides),
            0,
        );
    }
}

/// Short axes in any order and direction, next to one long axis, as the shuffle kernel requires.
#[test]
fn random_periodic_layouts_use_shuffles() {
    let mut rng = Rng::with_seed(5);
    let mut shuffle_count = 0;
    for _ in 0..80 {
        let mut extents: Vec<usize> = (0..rng.usize(1..4)).map(|_| rng.usize(2..7)).collect();
        let long_extent = rng.usize(11000..14000) / extents.iter().product::<usize>();
        extents.insert(rng.usize(..2), long_extent);
        let mut order: Vec<usize> = (0..extents.len()).collect();
        rng.shuffle(&mut order[usize::from(rng.clone().bool())..]);
        let mut strides = Strides::dense(&extents, &order).strides;
        for stride in &mut strides {
            *stride *= [-1, -1, 0, 1, 1, 1, 1, 1][rng.usize(..8)];
        }
        let (dst, src) = (
            Strides::row_major(&extents),
            Strides::new(&extents, strides),
        );
        check_words(&extents, &dst, &src, rng.usize(..CACHE_LINE));
        let kernel = assign_kernel::<u32, _>(&OwnedDomain::new(&extents, [&dst, &src]));
        shuffle_count += usize::from(kernel.to_string().starts_with("byte shuffles"));
    }
    assert_eq!(
        shuffle_count >= 15,
        shuffle_bytes().is_some(),
        "expected at least 15 shuffle copies exactly when shuffles are supported, found {shuffle_count}"
    );
}

#[test]
fn large_transposition_prefetches() {
    let extents = [1030, 510];
    check_copy(
        &extents,
        &Strides::row_major(&extents),
        &Strides::dense(&extents, &[1, 0]),
        3,
        |bits| bits,
    );
}

#[test]
fn cache_line_multiple_rows_copy_at_any_alignment() {
    for shift in [0, 1, 4, 7, 15, 63] {
        check_permutation(&[19, 64], &[1, 0], shift);
        check_permutation(&[3, 6, 128], &[2, 0, 1], shift);
        check_permutation(&[18, 2, 128], &[2, 1, 0], shift);
        check_permutation(&[2, 5, 2, 3, 64], &[2, 4, 0, 3, 1], shift);
        let padded = Strides::new(&[20, 128], std::vec![192, 1]);
        check_words(
            &[20, 128],
            &padded,
            &Strides::dense(&[20, 128], &[1, 0]),
            shift,
        );
    }
}

#[test]
fn runs_of_every_width_are_copied_as_elements() {
    for width in (1..=70).chain([127, 128, 129, 1023, 1024, 1025, 2047, 2048]) {
        let extents = [3, if width < 20 { 530 / width + 17 } else { 35 }, width];
        check_copy(
            &extents,
            &Strides::row_major(&extents),
            &Strides::dense(&extents, &[1, 0, 2]),
            width % 5,
            |bits| bits as u8,
        );
    }
}

#[test]
fn random_layouts_of_pod_types() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..400 {
        let extents = random_extents(&mut rng, 5000);
        let (dst, src) = (
            Strides::random(&mut rng, &extents, false),
            Strides::random(&mut rng, &extents, true),
        );
        let shift = rng.usize(..CACHE_LINE);
        check_words(&extents, &dst, &src, shift);
        check_copy(&extents, &dst, &src, shift, |bits| {
            [bits as u8, (bits >> 8) as u8, (bits >> 16) as u8]
        });
    }
}

#[test]
fn random_layouts_of_non_pod_types() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..60 {
        let extents = random_extents(&mut rng, 2000);
        let (dst, src) = (
            Strides::random(&mut rng, &extents, false),
            Strides::random(&mut rng, &extents, true),
        );
        check_copy(&extents, &dst, &src, 0, |bits| bits.to_string());
        check_copy(&extents, &dst, &src, 0, |bits| (bits as u8, bits as u32));
    }
}

#[test]
fn empty_copy_ignores_strides() {
    let domain = OwnedDomain {
        extents: std::vec![5, 0, 3],
        strides: [std::vec![isize::MAX; 3], std::vec![isize::MIN; 3]],
    };
    let mut destination = [1u8];
    // SAFETY: there are no elements.
    unsafe { assign(&domain, destination.as_mut_ptr(), [2u8].as_ptr()) };
    assert_eq!(destination, [1]);
}

#[test]
fn only_listed_types_are_pod() {
    assert!(is_pod::<f32>() && is_pod::<[u8; 3]>() && is_pod::<bool>());
    assert!(!is_pod::<&u8>() && !is_pod::<(u8, u32)>() && !is_pod::<String>() && !is_pod::<()>());
}

#[test]
fn each_layout_selects_expected_kernel() {
    let cases: [(&[usize], &[usize], &str); 6] = [
        (&[9, 16, 16], &[0, 2, 1], "blocked transposition"),
        (&[40, 50], &[0, 1], "contiguous run"),
        (&[40, 50], &[1, 0], "blocked transposition"),
        (&[3, 40, 50], &[1, 2, 0], "channel deinterleave"),
        (&[40, 50, 3], &[2, 0, 1], "channel interleave"),
        (&[4, 5, 2000], &[1, 0, 2], "repeated runs"),
    ];
    for (extents, order, name) in cases {
        let domain = OwnedDomain::new(
            extents,
            [
                &Strides::row_major(extents),
                &Strides::dense(extents, order),
            ],
        );
        for_each_configuration(|configuration| {
            assert_eq!(
                assign_kernel::<f32, _>(&domain).to_string(),
                std::format!("{name} ({})", configuration.0)
            );
        });
    }
}

#[test]
fn small_blocks_are_copied_in_bands() {
    for extents in [[2, 70, 3, 2], [1, 129, 6, 7]] {
        let strided = Strides::new(&extents, std::vec![24_000, 180, 18, 2]);
        check_words(&extents, &Strides::row_major(&extents), &strided, 0);
        check_words(
            &extents,
            &strided,
            &Strides::new(&extents, std::vec![0; 4]),
            0,
        );
    }
}

#[test]
fn batched_small_transpositions_match_reference() {
    for [rows, columns] in [[2, 2], [3, 3], [3, 7], [8, 3]] {
        for batch in [15, 16, 300, 1100] {
            check_permutation(&[batch, rows, columns], &[0, 2, 1], 0);
        }
    }
}
