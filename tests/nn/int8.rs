//! The quantised layers against real arithmetic. `firmware/tflite/` compares their bits with TensorFlow Lite Micro's.

use fastrand::Rng;
use rankwise::nn::int8::{
    Addition, Buffer, Conv2d, DepthwiseConv2d, Linear, MaxPool2d, Quantization, Softmax,
};
use rankwise::nn::{Padded, Same};
use rankwise::{ErrorKind, prelude::*};

const INPUT: Quantization = Quantization::new(0.05, -20);
const OUTPUT: Quantization = Quantization::new(0.3, 7);
const WEIGHTS: Quantization = Quantization::new(0.01, 0);

type Image<const CHANNELS: usize> = Tensor<i8, shape![Dyn, Dyn, CHANNELS]>;

#[track_caller]
fn assert_within_a_step<S: Shape>(
    actual: Tensor<i8, S>,
    real: Tensor<f32, S>,
    quantization: Quantization,
) {
    let expected = real.quantize(quantization);
    assert!(
        actual.shape() == expected.shape()
            && actual
                .iter()
                .zip(&expected)
                .all(|(a, &b)| a.abs_diff(b) <= 1),
        "{actual} {expected}"
    );
}

#[test]
fn each_layer_follows_its_float_form_on_runtime_shapes() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..20 {
        let dims = [rng.usize(1..8), rng.usize(1..8), 18];
        let image = Image::<18>::from_shape_fn(dims, |_| rng.i8(..)).unwrap();
        let (real, window) = (
            image.dequantize(INPUT),
            Padded(rng.usize(1..4)).stride(rng.usize(1..3)),
        );

        let kernel = Tensor4::<i8, 6, 3, 2, 9>::from_fn(|_| rng.i8(..));
        let layer = Conv2d::per_tensor(
            kernel,
            0.01,
            Tensor1::splat(2000),
            window.groups(2),
            INPUT,
            OUTPUT,
        )
        .with_relu();
        let expected = (real.conv2d(kernel.dequantize(WEIGHTS), window.groups(2)) + 1.0).relu();
        assert_within_a_step(layer.forward(&image), expected, OUTPUT);

        let kernel = Tensor3::<i8, 3, 3, 18>::from_fn(|_| rng.i8(..));
        let layer = DepthwiseConv2d::per_tensor(kernel, 0.01, Tensor1::ZERO, window, INPUT, OUTPUT);
        let filters = Tensor4::<f32, 18, 3, 3, 1>::from_fn(|[channel, y, x, _]| {
            WEIGHTS.dequantize(kernel[[y, x, channel]])
        });
        assert_within_a_step(
            layer.forward(&image),
            real.conv2d(filters, window.groups(18)),
            OUTPUT,
        );

        let weight = Tensor2::<i8, 5, 18>::from_fn(|_| rng.i8(..));
        let layer = Linear::per_tensor(weight, 0.01, Tensor1::ZERO, INPUT, OUTPUT);
        assert_within_a_step(
            layer.forward(&image),
            real.matmul(weight.dequantize(WEIGHTS).transpose()),
            OUTPUT,
        );

        let row = Tensor1::<i8, 18>::from_fn(|_| rng.i8(..));
        let sum = Addition::new(INPUT, WEIGHTS, INPUT).forward(&image, row);
        assert_within_a_step(
            sum.into_dyn(),
            (&real + row.dequantize(WEIGHTS)).into_dyn(),
            INPUT,
        );
        assert_within_a_step(
            Softmax::new(INPUT).forward(&image),
            real.softmax(Last),
            Softmax::OUTPUT,
        );
        assert_eq!(
            MaxPool2d::new(3, Same, INPUT).forward(&image),
            image.max_pool2d(3, Same)
        );
    }
}

#[test]
fn a_result_that_does_not_fit_is_refused_with_nothing_written() {
    let (layer, image) = (
        MaxPool2d::new(2, Same, INPUT),
        Image::<1>::from_shape_ones([3, 3, 1]).unwrap(),
    );
    assert_eq!(
        layer
            .try_forward_in(&image, &mut Buffer::<8>::new())
            .unwrap_err()
            .kind(),
        ErrorKind::OutOfMemory
    );
    let mut small = Image::<1>::from_shape_zeros([3, 2, 1]).unwrap();
    assert_eq!(
        layer
            .try_forward_into(&image, &mut small)
            .unwrap_err()
            .kind(),
        ErrorKind::ShapeMismatch
    );
    assert_eq!(small.count_nonzero(), 0);
}

#[test]
fn an_addition_saturates_at_every_scale_that_it_takes() {
    let one = Quantization::new(1.0, -128);
    let layer = |ratio: f32| Addition::new(one, one, Quantization::new(ratio.recip(), 0));
    let ends = tensor![127, -128, -127];
    assert_eq!(layer(4_194_303.0).forward(ends, ends), tensor![127, 0, 127]);
    assert!(std::panic::catch_unwind(|| layer(4_194_304.0)).is_err());
}

#[test]
fn an_empty_result_takes_no_time() {
    let image =
        Tensor::<i8, shape![Dyn, Dyn, Dyn]>::from_shape_ones([1 << 30, 1 << 30, 0]).unwrap();
    assert_eq!(
        MaxPool2d::new(1, Same, INPUT).forward(&image).dims(),
        image.dims()
    );
}

/// The expected values are those of TensorFlow Lite Micro. With the product of the scales in `f32`, each is off by 1.
#[test]
fn scales_multiply_in_f64() {
    let (input, output) = (Quantization::new(0.07, 0), Quantization::new(9.0, 0));
    let bias = tensor![-5_164_285, -4_864_285, 4_864_285, 5_164_285];
    let (weight, expected) = (Tensor2::<i8, 4, 1>::ZERO, tensor![-121, -114, 114, 121]);
    let per_tensor = Linear::per_tensor(weight, 0.003, bias, input, output);
    assert_eq!(per_tensor.forward(&tensor![0]), expected);
    let per_channel = Linear::per_channel(weight, Tensor1::splat(0.003), bias, input, output);
    assert_eq!(per_channel.forward(&tensor![0]), expected);
}

#[test]
fn average_of_a_huge_window_does_not_overflow() {
    let side = 4097;
    let image = Image::<1>::from_shape_vec([side, side, 1], vec![-128; side * side]).unwrap();
    let layer = rankwise::nn::int8::AvgPool2d::new(side, rankwise::nn::Valid, INPUT);
    assert_eq!(layer.forward(&image).to_vec(), [-128]);
}
