use fastrand::Rng;
use rankwise::ErrorKind;
use rankwise::prelude::*;

use crate::support::{Scattered, indices, random_dims};

#[test]
fn random_layouts_match_index_loops() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..150 {
        let mut dims = random_dims(&mut rng, 2, 3);
        let len = rng.usize(0..100);
        dims.push(len);
        let mut values = rng.fork();
        let mut random =
            |dims: &[usize]| Scattered::new(&mut rng, dims, |_| values.f64() * 8.0 - 3.0);
        let (x, gain, bias) = (random(&dims), random(&[len]), random(&[len]));
        let (mut layer_into, mut rms_into) = (random(&dims), random(&dims));

        let layer = x.view().layer_norm(gain.view(), bias.view(), 1e-3);
        let rms = x.view().rms_norm(gain.view(), 1e-3);
        x.view()
            .layer_norm_into(gain.view(), bias.view(), 1e-3, layer_into.view_mut());
        x.view()
            .rms_norm_into(gain.view(), 1e-3, rms_into.view_mut());
        assert_eq!(layer, layer_into.view());
        assert_eq!(rms, rms_into.view());

        for index in indices(&dims) {
            let (row, column) = index.split_at(dims.len() - 1);
            let mean_of = |term: &dyn Fn(f64) -> f64| {
                let terms = (0..len).map(|at| term(*x.at(&[row, &[at]].concat())));
                terms.sum::<f64>() / len as f64
            };
            let mean = mean_of(&|x| x);
            let deviation = (mean_of(&|x| (x - mean).powi(2)) + 1e-3).sqrt();
            let expected = (x.at(&index) - mean) / deviation * gain.at(column) + bias.at(column);
            assert!((layer_into.at(&index) - expected).abs() < 1e-12);
            let expected = x.at(&index) / (mean_of(&|x| x * x) + 1e-3).sqrt() * gain.at(column);
            assert!((rms_into.at(&index) - expected).abs() < 1e-12);
        }
    }
}

#[test]
fn extreme_rows_keep_their_meaning() {
    let x: Tensor2<f32, 4, 2> = tensor![
        [-3e38, 3e38],
        [-1e-30, 1e-30],
        [1e7, 1e7 + 2.0],
        [1.0, f32::INFINITY]
    ];
    let layer = x.layer_norm(1.0, 0.0, 0.0);
    assert_eq!(layer.as_slice()[..6], [-1.0, 1.0, -1.0, 1.0, -1.0, 1.0]);
    let rms = x.rms_norm(1.0, 0.0);
    assert_eq!(rms.as_slice()[..4], [-1.0, 1.0, -1.0, 1.0]);
    assert!(layer[[3, 0]].is_nan() && layer[[3, 1]].is_nan());
    assert!(rms[[3, 0]] == 0.0 && rms[[3, 1]].is_nan());

    let constant = Tensor1::<f32, 383>::ones() * 0.1;
    assert_eq!(constant.layer_norm(1.0, 0.0, 1e-12).abs().max(), 0.0);
}

#[test]
fn generic_code_needs_no_bounds_and_no_heap() {
    fn softmax_impl<T: Float, L: Dim, const N: usize>(
        x: &Tensor<T, (L, Const<N>)>,
        gain: &Tensor1<T, N>,
    ) -> Tensor<T, (L, Const<N>)> {
        x.layer_norm(gain, T::ONE, T::ZERO)
    }
    let heap = allocation_counter::measure(|| {
        let result = softmax_impl(&tensor![[1.0f32, 3.0]], &tensor![2.0, 3.0]);
        assert_eq!(result, tensor![[-1.0, 4.0]]);
    });
    assert_eq!(heap.count_total, 0);
}

#[test]
fn mistakes_write_nothing() {
    let ones = |dims: &[usize]| DynTensor::<f64>::from_shape_ones(dims).unwrap();
    let (x, mut result) = (ones(&[2, 3]), ones(&[2, 3]) * 7.0);
    for wrong in [&[4][..], &[1], &[1, 3]] {
        let error = x
            .try_layer_norm_into(1.0, ones(wrong), 0.0, &mut result)
            .unwrap_err();
        let text = format!("`bias` of shape {wrong:?} is incompatible with shape [2, 3]");
        assert!(error.to_string().starts_with(&text), "{error}");
    }
    let error = ones(&[3])
        .try_rms_norm_into(1.0, 0.0, &mut result)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ShapeMismatch);
    assert_eq!(result.min(), 7.0);
    let error = ones(&[]).try_rms_norm(1.0, 0.0).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidAxis);
}

/// The oracle works on the integer offsets, which the mean and the scale do not affect.
#[test]
fn layer_norm_is_accurate_for_a_large_mean() {
    let mut rng = Rng::with_seed(26);
    for length in [3, 7, 100, 5000] {
        let mut offsets: Vec<f64> = (0..length).map(|_| f64::from(rng.u8(..2))).collect();
        offsets[..3].copy_from_slice(&[0.0, 1.0, 1.0]);
        let mean = offsets.iter().sum::<f64>() / length as f64;
        let deviation = (mean * (1.0 - mean)).sqrt();
        let expected = DynTensor::from_shape_fn(&[length][..], |index| {
            (offsets[index[0]] - mean) / deviation
        })
        .unwrap();
        let offsets = Tensor::<f64, shape![Dyn]>::from(offsets);
        for scale in [1.0, 2f64.powi(100), 2f64.powi(-120)] {
            for base in [3.0, 1e3, 1e7, -1e7] {
                let row = ((&offsets + base) * scale).cast::<f32>();
                let error = (row.layer_norm(1.0, 0.0, 0.0).cast::<f64>() - &expected)
                    .abs()
                    .max();
                assert!(
                    error < 3e-6,
                    "length {length}, base {base}, scale {scale:e}: error {error:e}"
                );
            }
            let row = (&offsets + 4e15) * scale.powi(8);
            assert!((row.layer_norm(1.0, 0.0, 0.0) - &expected).abs().max() < 1e-14);
        }
    }
}

#[test]
fn constant_rows_normalize_to_the_bias() {
    for value in [0.0, 1e-42, 0.1, 1e7, 1e25, f32::MAX] {
        let row = Tensor1::<f32, 77>::full(value);
        assert_eq!(
            row.layer_norm(1.0, 0.5, 1e-5),
            Tensor1::<f32, 77>::full(0.5),
            "{value}"
        );
    }
}

#[test]
fn long_rows_are_accurate() {
    let row = Tensor::<f32, shape![Dyn]>::from(vec![0.1; 300_000]);
    assert!((row.rms_norm(1.0, 0.0)[[0]] - 1.0).abs() < 1e-6);
}
