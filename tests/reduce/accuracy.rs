//! `logsumexp`, `log_softmax`, `cumsum` and the reductions that skip NaN keep their small terms.

use fastrand::Rng;
use rankwise::prelude::*;

use crate::support::Scattered;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

#[track_caller]
fn assert_close<T: Float>(actual: T, expected: f64) {
    let tolerance = 16.0 * f64::cast_from(T::epsilon()) * expected.abs();
    let actual = f64::cast_from(actual);
    assert!(
        actual == expected
            || actual.is_nan() && expected.is_nan()
            || expected.is_finite() && (actual - expected).abs() <= tolerance,
        "actual {actual:e}, expected {expected:e}"
    );
}

/// Calls `check` with tensors in random layouts. Each of their lanes along axis 1 is a shuffle of
/// `elements` and of `padding_len` copies of `padding`, and `check` also receives `padding_len`.
fn for_each_layout<T: Float>(
    elements: &[f64],
    padding: f64,
    mut check: impl FnMut(&Scattered<T>, usize),
) {
    let rng = &mut Rng::with_seed(3);
    for padding_len in [0, 1, 2, 7, 40, 700] {
        let mut lane = [elements, &vec![padding; padding_len]].concat();
        for [outer, inner] in [[1, 1], [5, 1], [1, 9], [2, 3]] {
            rng.shuffle(&mut lane);
            let mut tensor = Scattered::new(rng, &[outer, lane.len(), inner], |_| T::ZERO);
            for index in crate::support::indices(&tensor.dims.clone()) {
                *tensor.at_mut(&index) = T::cast_from(lane[index[1]]);
            }
            check(&tensor, padding_len);
        }
    }
}

fn check_logsumexp<T: Float>() {
    // The expected values are SciPy's.
    let cases: [(&[f64], f64); 9] = [
        (&[0.0, -20.0], 2.061153620314381e-9),
        (&[0.0, -60.0, -60.0], 1.751302152539304e-26),
        (&[0.0, 0.0, 0.0, -1.0], 1.2142833003627604),
        (&[-INFINITY], -INFINITY),
        (&[INFINITY, 0.0], INFINITY),
        (&[INFINITY, INFINITY], INFINITY),
        (&[INFINITY, NAN], NAN),
        (&[NAN], NAN),
        (&[-7.0], -7.0),
    ];
    for (elements, expected) in cases {
        for_each_layout::<T>(elements, -INFINITY, |tensor, _| {
            let x = tensor.view();
            let (plain, fused) = (x.logsumexp_axis(1), fuse!((x * T::ONE).logsumexp_axis(1)));
            for &actual in plain.iter().chain(fused.iter()) {
                assert_close(actual, expected);
            }
        });
    }
    for_each_layout::<T>(&[0.0], 0.0, |tensor, _| {
        assert_close(tensor.view().logsumexp(), (tensor.view().len() as f64).ln());
    });
    for padding in [0.0, 20.0] {
        for_each_layout::<T>(&[20.0, 0.0], padding, |tensor, padding_len| {
            let rest = (-20f64).exp() + padding_len as f64 * (padding - 20.0).exp();
            for (&actual, &element) in tensor
                .view()
                .log_softmax(1)
                .iter()
                .zip(tensor.view().iter())
            {
                assert_close(actual, f64::cast_from(element) - 20.0 - rest.ln_1p());
            }
        });
    }
}

#[test]
fn logsumexp_and_log_softmax_match_scipy() {
    check_logsumexp::<f32>();
    check_logsumexp::<f64>();
    assert_close(tensor![0.0f32, -20.0].logsumexp(), 2.061153620314381e-9);
    assert_close(
        tensor![20.0f32, 0.0].log_softmax(Last)[0],
        -2.061153620314381e-9,
    );
    assert_close(Tensor1::<f32, 0>::zeros().logsumexp(), -INFINITY);
}

fn check_nan_skipping<T: Float>() {
    let large = f64::cast_from(T::max_value());
    // Each case has the elements, then their sum, mean, minimum and maximum.
    let cases: [(&[f64], [f64; 4]); 7] = [
        (&[1.0, -4.0, 9.0], [6.0, 2.0, -4.0, 9.0]),
        (&[NAN], [0.0, NAN, NAN, NAN]),
        (&[large, large], [INFINITY, large, large, large]),
        (&[large, large, -large], [large, large / 3.0, -large, large]),
        (&[-INFINITY], [-INFINITY; 4]),
        (
            &[large, large, -INFINITY],
            [-INFINITY, -INFINITY, -INFINITY, large],
        ),
        (&[INFINITY, -INFINITY], [NAN, NAN, -INFINITY, INFINITY]),
    ];
    for (elements, expected) in cases {
        for_each_layout::<T>(elements, NAN, |tensor, _| {
            let x = tensor.view();
            let results = [
                x.nansum_axis(1),
                x.nanmean_axis(1),
                x.nanmin_axis(1),
                x.nanmax_axis(1),
            ];
            for (result, expected) in results.iter().zip(expected) {
                result
                    .iter()
                    .for_each(|&actual| assert_close(actual, expected));
            }
            assert_close(x.nanmean(), expected[1]);
            assert_close(x.nanmax(), expected[3]);
        });
    }
}

#[test]
fn nan_is_skipped_without_overflow() {
    check_nan_skipping::<f32>();
    check_nan_skipping::<f64>();
    let empty = Tensor::<f32, shape![Dyn]>::from(vec![]);
    assert!(empty.nansum() == 0.0 && empty.nanmean().is_nan() && empty.nanmin().is_nan());
}

#[test]
fn long_sums_keep_small_terms() {
    let mut x = Tensor::<f64, shape![Dyn, 2]>::from_shape_elem([50_000, 2], 1e-16).unwrap();
    x[[0, 0]] = 1.0;
    assert_close(x.cumsum(Axis::<0>)[[49_999, 0]], 1.0 + 49_999e-16);
    assert_close(x.slice(s![.., 0]).cumsum(Last)[49_999], 1.0 + 49_999e-16);
    x[[9, 0]] = NAN;
    assert_close(x.nansum_axis(Axis::<0>)[0], 1.0 + 49_998e-16);
    assert_close(x.nanmean_axis(Axis::<0>)[0], (1.0 + 49_998e-16) / 49_999.0);
    assert_close(x.nansum(), 1.0 + 99_998e-16);

    let sums = tensor![-0.0, 1.0, INFINITY, 1.0, -INFINITY]
        .into_dyn()
        .cumsum(0);
    assert_eq!(format!("{:?}", sums.to_vec()), "[-0.0, 1.0, inf, inf, NaN]");
}
