//! Dense layers against index loops.

use fastrand::Rng;
use rankwise::nn::{Activation, Conv2d, Linear, Same};
use rankwise::{ErrorKind, prelude::*};

use crate::support::{Scattered, random_dims};

fn scattered(rng: &mut Rng, dims: &[usize]) -> Scattered<f32> {
    let mut values = rng.fork();
    Scattered::new(rng, dims, |_| f32::from(values.i8(-3..=3)))
}

/// Whole numbers make every order of addition exact. The buffers show a stray write too.
fn check<const INPUTS: usize, const OUTPUTS: usize>(rng: &mut Rng, leading: &[usize]) {
    let (weight, bias) = (
        scattered(rng, &[OUTPUTS, INPUTS]),
        scattered(rng, &[OUTPUTS]),
    );
    let layer: Linear<f32, INPUTS, OUTPUTS> =
        Linear::new(weight.view().try_into_shape().unwrap(), bias.view());
    let layer = layer.with_activation(Activation::Relu);
    let input = scattered(rng, &[leading, &[INPUTS]].concat());
    let mut actual = scattered(rng, &[leading, &[OUTPUTS]].concat());

    let (rows, weights, biases) = (input.values(), weight.values(), bias.values());
    let results = (0..actual.dims.iter().product()).map(|index: usize| {
        let (row, output) = (
            index.checked_div(OUTPUTS).unwrap(),
            index.checked_rem(OUTPUTS).unwrap(),
        );
        let terms =
            (0..INPUTS).map(|step| rows[row * INPUTS + step] * weights[output * INPUTS + step]);
        (terms.sum::<f32>() + biases[output]).max(0.0)
    });
    let results = DynTensor::from_shape_vec(&actual.dims[..], results.collect()).unwrap();
    let mut expected = actual.clone();
    expected.view_mut().assign(&results);

    layer.forward_into(input.view(), actual.view_mut());
    assert!(actual == expected, "{:?} {:?}", input.dims, actual.strides);
    assert!(layer.clone().forward(input.view()) == results);
    #[cfg(feature = "rayon")]
    assert!(layer.par_forward(input.view()) == results);
}

#[test]
fn any_rank_and_layout() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..40 {
        let leading = random_dims(rng, 3, 5);
        check::<7, 83>(rng, &leading);
    }
    check::<0, 83>(rng, &[3]);
}

#[test]
fn several_blocks() {
    let rng = &mut Rng::with_seed(2);
    for rows in [1, 13, 270] {
        check::<801, 21>(rng, &[rows]);
    }
}

#[test]
fn activations_follow_their_definitions() {
    let x = tensor![[-7.0f64], [-0.5], [2.0], [9.0], [f64::NAN]];
    let layer = Linear::new(tensor![[1.0]], 0.0);
    let definitions: [(Activation, fn(f64) -> f64); 5] = [
        (Activation::Identity, |x| x),
        (Activation::Relu, |x| x.clamp(0.0, f64::INFINITY)),
        (Activation::Relu6, |x| x.clamp(0.0, 6.0)),
        (Activation::Gelu, |x| {
            x / 2.0 * (1.0 + libm::erf(x / 2f64.sqrt()))
        }),
        (Activation::Silu, |x| x / (1.0 + (-x).exp())),
    ];
    for (activation, definition) in definitions {
        let actual = layer.clone().with_activation(activation).forward(&x);
        for (actual, expected) in actual.iter().zip(x.iter().map(|&x| definition(x))) {
            assert!(
                (actual - expected).abs() < 1e-14 || actual.is_nan() && expected.is_nan(),
                "{activation:?}"
            );
        }
    }
}

#[test]
fn forward_into_allocates_nothing() {
    let layer = Linear::new(Tensor2::<f32, 70, 30>::ones(), 1.0);
    let (input, mut out) = (
        Tensor2::<f32, 9, 30>::ones(),
        Tensor2::<f32, 9, 70>::zeros(),
    );
    let usage = allocation_counter::measure(|| layer.forward_into(input, &mut out));
    assert_eq!((usage.count_total, out.min()), (0, 31.0));
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let ones = |dims: &[usize]| DynTensor::<f32>::from_shape_ones(dims).unwrap();
    let weight = Tensor2::<f32, 70, 30>::ones();
    let (layer, mut out) = (Linear::new(weight, 1.0), ones(&[2, 70]));
    for input in [ones(&[2, 31]), ones(&[3, 30]), ones(&[30]), ones(&[])] {
        assert_eq!(
            layer.try_forward_into(&input, &mut out).unwrap_err().kind(),
            ErrorKind::ShapeMismatch
        );
    }
    assert_eq!(out, ones(&[2, 70]));
    assert!(layer.try_forward(&ones(&[2, 31])).is_err());
    assert!(Linear::try_new(weight, ones(&[30])).is_err());
}

#[test]
fn layers_can_be_shared() {
    fn shareable<Layer: Send + Sync + Clone + std::fmt::Debug + std::panic::RefUnwindSafe>() {}
    shareable::<Linear<f32, 2, 3>>();
    shareable::<Conv2d<f64, DynRank, Same>>();
}
