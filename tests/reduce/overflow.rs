//! Integer sums and products are exact or an error, in every build. The oracle is `i128` arithmetic.

use fastrand::Rng;
use rankwise::prelude::*;
use rankwise::{DynTensor, Error, ErrorKind, Integer};

use crate::support::{Scattered, panic_message};

/// Returns `None` for an overflow error.
#[track_caller]
fn ok_unless_overflow<T>(outcome: Result<T, Error>) -> Option<T> {
    outcome
        .inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Overflow))
        .ok()
}

/// Returns `lane` as one of nine lanes along axis 1, in a random layout. The others hold `filler`.
fn embed_lane<T: Copy>(rng: &mut Rng, lane: &[T], filler: T) -> Scattered<T> {
    let mut tensor = Scattered::new(rng, &[3, lane.len(), 3], |_| filler);
    for (index, &element) in lane.iter().enumerate() {
        *tensor.at_mut(&[2, index, 1]) = element;
    }
    tensor
}

/// Returns elements whose partial sums often leave the range of `T`, and whose total is near a limit.
fn make_terms<T: Integer>(rng: &mut Rng, len: usize) -> Vec<T> {
    let (low, high) = (T::LOWEST.to_i128().unwrap(), T::HIGHEST.to_i128().unwrap());
    let mut remaining = [low, high, high / 3][rng.usize(..3)] + rng.i128(-2..=2);
    let mut terms = Vec::new();
    for index in 1..=len {
        let term = match rng.u8(..4) {
            _ if index + 2 > len => remaining,
            0 if low < 0 => rng.i128(low..=high) / 2 + remaining / 2,
            _ => remaining / len as i128,
        };
        terms.push(T::cast_from(term.clamp(low, high)));
        remaining -= term.clamp(low, high);
    }
    rng.shuffle(&mut terms);
    terms
}

fn check_sums<T: Integer>() {
    let rng = &mut Rng::with_seed(1);
    for len in [1, 2, 3, 4, 9, 70, 300].repeat(8) {
        let lane = make_terms::<T>(rng, len);
        let prefixes = lane.iter().scan(0, |sum, term| {
            *sum += term.to_i128().unwrap();
            Some(*sum)
        });
        let total = prefixes.clone().last().unwrap();
        let (expected, tensor) = (T::from(total), embed_lane(rng, &lane, T::ZERO));
        let (x, mut destination) = (tensor.view(), Scattered::new(rng, &[3, 3], |_| T::ONE));
        let outcomes = [
            x.try_sum(),
            x.try_sum_axis(1).map(|sums| sums[[2, 1]]),
            x.try_sum_axis([0, 1]).map(|sums| sums[[1]]),
            x.try_sum_axis_into(1, destination.view_mut())
                .map(|()| *destination.at(&[2, 1])),
        ];
        assert_eq!(outcomes.map(ok_unless_overflow), [expected; 4], "{lane:?}");
        assert_eq!(x.wrapping_sum(), T::cast_from(total));
        let sums = ok_unless_overflow(x.try_cumsum(1));
        assert_eq!(
            sums.map(|sums| Vec::from_iter((0..len).map(|index| sums[[2, index, 1]]))),
            prefixes.map(T::from).collect::<Option<Vec<T>>>()
        );
    }
}

#[test]
fn sums_are_exact_or_an_error() {
    check_sums::<u8>();
    check_sums::<i8>();
    check_sums::<i16>();
    check_sums::<u32>();
    check_sums::<i32>();
    check_sums::<i64>();
    check_sums::<usize>();
}

fn check_products<T: Integer>() {
    let rng = &mut Rng::with_seed(2);
    for len in [1, 2, 3, 9, 70, 300].repeat(10) {
        let mut lane = vec![T::ONE; len];
        let is_signed = T::LOWEST < T::ZERO;
        for _ in 0..rng.usize(..12) {
            lane[rng.usize(..len)] = match rng.u8(..30) {
                0 => T::ZERO,
                1 => T::HIGHEST,
                2 | 3 if is_signed => T::LOWEST,
                4..20 if is_signed => T::cast_from(-1),
                _ => T::cast_from(rng.u8(2..5)),
            };
        }
        let prefixes = lane.iter().scan(1i128, |product, factor| {
            *product = product.saturating_mul(factor.to_i128().unwrap());
            Some(T::from(*product))
        });
        let (expected, tensor) = (
            prefixes.clone().last().unwrap(),
            embed_lane(rng, &lane, T::ONE),
        );
        let x = tensor.view();
        let outcomes = [
            x.try_product(),
            x.try_product_axis(1).map(|products| products[[2, 1]]),
        ];
        assert_eq!(outcomes.map(ok_unless_overflow), [expected; 2], "{lane:?}");
        let products = ok_unless_overflow(x.try_cumprod(1));
        assert_eq!(
            products.map(|products| Vec::from_iter((0..len).map(|index| products[[2, index, 1]]))),
            prefixes.collect::<Option<Vec<T>>>()
        );
    }
}

#[test]
fn products_are_exact_or_an_error() {
    check_products::<u8>();
    check_products::<i8>();
    check_products::<i32>();
    check_products::<usize>();
}

#[test]
fn long_runs_and_128_bit_elements_are_checked() {
    let mut terms = vec![i32::MAX; 40_000];
    terms.extend(vec![-i32::MAX; 39_999]);
    let terms = Tensor::<i32, shape![Dyn]>::from(terms);
    assert_eq!(terms.try_sum(), Ok(i32::MAX));
    assert!(terms.slice(s![..-1]).try_sum().is_err());
    // Only the carries of the lower halves take this sum out of range.
    let halves = |len| Tensor::<i32, shape![Dyn]>::from(vec![0xffff; len]).try_sum();
    assert_eq!(halves(32_768), Ok(32_768 * 0xffff));
    assert!(halves(32_769).is_err());
    assert_eq!(
        tensor![i128::MAX, 5, -6].into_dyn().try_sum(),
        Ok(i128::MAX - 1)
    );
    assert!(tensor![u128::MAX, 1].into_dyn().try_sum().is_err());
}

#[test]
fn static_shapes_formulas_and_patterns_are_checked() {
    let small = tensor![[100i8, 100, -100], [100, 20, 7]];
    assert_eq!(small.sum_axis(Axis::<1>), tensor![100, 127]);
    assert_eq!(fuse!((small + 0).sum_axis(Axis::<1>)), tensor![100, 127]);
    assert_eq!(einsum!("ij->i", &small), tensor![100, 127]);
    assert_eq!(tensor![-128i8, -1, -1].product(), -128);

    let image = Tensor::<u8, shape![Dyn, Dyn]>::from_shape_elem([30, 200], 200).unwrap();
    assert_eq!(fuse!(image.cast::<u32>().sum()), 1_200_000);
    let mut destination = Tensor1::<u8, 200>::zeros();
    let outcomes = [
        small.try_sum().map(drop),
        small.try_product().map(drop),
        small.try_sum_axis(Axis::<0>).map(drop),
        small.try_cumsum(Last).map(drop),
        small.try_cumsum_into(Last, &mut small.zeros_like()),
        try_fuse!((small + 0).sum()).map(drop),
        try_fuse!((image / 2).sum()).map(drop),
        try_fuse!((image / 2).product_axis(Axis::<1>)).map(drop),
        try_fuse!(destination = (image / 2).sum_axis(Axis::<0>)),
        try_einsum!("ij->", &image).map(drop),
        try_einsum!("ii", tensor![[200u8, 0], [0, 200]]).map(drop),
        try_reduce!(&image, "h (w 2) -> h w", sum).map(drop),
        try_reduce_into!(&image, "h w -> w", product, &mut destination),
    ];
    assert_eq!(outcomes.map(ok_unless_overflow), [None; 13]);
}

#[cfg(feature = "rayon")]
#[test]
fn threads_report_overflow() {
    let mut x = Tensor::<u8, shape![Dyn, Dyn]>::from_shape_elem([4096, 255], 1).unwrap();
    x[[4000, 7]] = 2;
    assert!(try_par_fuse!((x + 0).sum_axis(Axis::<1>)).is_err());
}

#[test]
fn the_panic_names_the_remedy() {
    let image = DynTensor::from_shape_elem([300], 200u8).unwrap();
    let message = panic_message(|| image.sum());
    assert_eq!(message, image.try_sum().unwrap_err().to_string());
    assert!(message.contains("`u8`") && message.contains("fuse!(x.cast::<i64>().sum())"));
    assert!(panic_message(|| image.product()).contains("cast::<i64>().product()"));
}
