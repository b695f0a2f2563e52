//! `scatter_add` with repeated indices neither stalls nor wraps.

use fastrand::Rng;
use rankwise::ErrorKind;
use rankwise::prelude::*;

use crate::support::{Scattered, indices};

/// Returns `index_count` indices below `len`, of which most are 1 or -1.
fn make_indices(rng: &mut Rng, len: usize, index_count: usize) -> Tensor<i32, shape![Dyn]> {
    let make_index = |_| [1, -1, 1, rng.i32(..).rem_euclid(len as i32)][rng.usize(..4)];
    Vec::from_iter((0..index_count).map(make_index)).into()
}

/// Adds `term` at random indices of tensors of `start`, in several shapes and layouts. Calls `check` with
/// each total and its number of terms.
fn check_totals<T: Copy + core::ops::AddAssign>(start: T, term: T, check: impl Fn(T, f64)) {
    let rng = &mut Rng::with_seed(1);
    let shapes = [
        ([1, 3, 1], 5000),
        ([2, 5, 9], 700),
        ([1, 9000, 1], 900),
        ([3, 300, 6], 700),
        ([2, 4, 2], 3),
    ];
    for (dims, index_count) in shapes.repeat(2) {
        let (list, mut totals) = (
            make_indices(rng, dims[1], index_count),
            Scattered::new(rng, &dims, |_| start),
        );
        totals.view_mut().scatter_add(1, &list, Tensor0::new(term));
        let mut counts = vec![0.0; dims[1]];
        list.iter()
            .for_each(|index| counts[index.rem_euclid(dims[1] as i32) as usize] += 1.0);
        for index in indices(&dims) {
            check(*totals.at(&index), counts[index[1]]);
        }
    }
}

#[test]
fn float_totals_are_rounded_once() {
    check_totals(1.0f32, 0.1, |total, count| {
        assert!((f64::from(total) / (1.0 + count * f64::from(0.1f32)) - 1.0).abs() < 4e-7);
    });
    check_totals(1.0f64, 1e-16, |total, count| {
        assert!((total - 1.0 - count * 1e-16).abs() < 2e-15)
    });
}

#[cfg(feature = "half")]
#[test]
fn half_totals_do_not_stall() {
    use half::{bf16, f16};
    check_totals(bf16::from_f32(256.0), bf16::ONE, |total, count| {
        assert_eq!(total, bf16::from_f64(256.0 + count));
    });
    check_totals(f16::ZERO, f16::ONE, |total, count| {
        assert_eq!(total, f16::from_f64(count))
    });
}

#[cfg(feature = "num-complex")]
#[test]
fn complex_totals_do_not_stall() {
    use rankwise::Complex;
    check_totals(
        Complex::new(1.0f32, 0.0),
        Complex::new(1e-8, 1.0),
        |total, count| {
            assert!((f64::from(total.re) - 1.0 - count * 1e-8).abs() < 3e-7);
            assert_eq!(f64::from(total.im), count);
        },
    );
}

#[test]
fn integer_totals_are_exact_or_an_error() {
    check_totals(-7i32, 3, |total, count| {
        assert_eq!(f64::from(total), 3.0 * count - 7.0)
    });
    for len in [2, 1000] {
        let mut totals = Tensor::<i8, shape![Dyn]>::from(vec![100; len]);
        totals.scatter_add(Last, [1, 0, 1, 1], &tensor![100, 27, -70, -128]);
        assert_eq!((totals[0], totals[1]), (127, 2));
        let before = totals.clone();
        let error = totals
            .try_scatter_add(Last, [1, 1, 0], &tensor![5, 5, 1])
            .unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Overflow);
        assert_eq!(totals, before);
    }
    let mut counts = Tensor2::<u8, 2, 3>::zeros();
    assert!(counts.try_scatter_add(Axis::<0>, [1; 256], 1).is_err());
    counts.scatter_add(Axis::<0>, [1; 255], 1);
    assert_eq!(counts, tensor![[0, 0, 0], [255, 255, 255]]);
}
