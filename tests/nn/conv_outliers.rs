//! Winograd's method on inputs and weights of very different magnitudes, against index loops in `f64`.

use fastrand::Rng;
use rankwise::nn::{Activation, Conv2d, Padded};
use rankwise::prelude::*;

type Image<T> = Tensor<T, shape![Dyn, Dyn, Dyn]>;
type Kernel<T> = Tensor<T, shape![Dyn, Dyn, Dyn, Dyn]>;

const INPUT_COUNT: usize = 17;
const IMAGE_DIMS: [usize; 3] = [6, 7, INPUT_COUNT];
const KERNEL_DIMS: [usize; 4] = [18, 3, 3, INPUT_COUNT];

/// Asserts that each output's error is small beside the magnitudes of its own terms.
#[track_caller]
fn check_layer<T: Float>(image: &Image<T>, kernel: &Kernel<T>, bias: f64) {
    let layer = Conv2d::new(kernel, T::cast_from(bias), Padded(1));
    let actual = layer.forward(image).cast::<f64>();
    let [height, width, input_count] = image.dims();
    let (values, weights) = (image.cast::<f64>().to_vec(), kernel.cast::<f64>().to_vec());
    let output_count = kernel.dims()[0];
    for (index, &actual) in actual.iter().enumerate() {
        let (pixel, output) = (index / output_count, index % output_count);
        let (mut expected, mut magnitude) = (bias, bias.abs());
        for tap in 0..9 {
            let (y, x) = (
                (pixel / width + tap / 3).wrapping_sub(1),
                (pixel % width + tap % 3).wrapping_sub(1),
            );
            for input in 0..if y < height && x < width {
                input_count
            } else {
                0
            } {
                let term = values[(y * width + x) * input_count + input]
                    * weights[(output * 9 + tap) * input_count + input];
                (expected, magnitude) = (expected + term, magnitude + term.abs());
            }
        }
        let tolerance = 800.0 * f64::cast_from(T::epsilon()) * magnitude;
        let is_close = expected.is_finite() && (actual - expected).abs() <= tolerance;
        assert!(
            is_close || actual == expected || actual.is_nan() && expected.is_nan(),
            "pixel {pixel}, output {output}: actual {actual:e}, expected {expected:e}"
        );
    }
}

fn create_kernels(rng: &mut Rng) -> [Kernel<f32>; 4] {
    [
        Kernel::from_shape_ones(KERNEL_DIMS),
        Kernel::from_shape_fn(KERNEL_DIMS, |_| rng.f32() - 0.5),
        Kernel::from_shape_fn(KERNEL_DIMS, |[output, y, x, input]| {
            f32::from([y, x, input] == [1, 1, output])
        }),
        Kernel::from_shape_fn(KERNEL_DIMS, |[.., input]| [1.0, -1.0][input % 2]),
    ]
    .map(Result::unwrap)
}

#[test]
fn outliers_affect_only_the_outputs_that_read_them() {
    let rng = &mut Rng::with_seed(26);
    for kernel in create_kernels(rng) {
        for outlier in [1e3, 1e4, -1e5, 1e6, 1e9, 1e30, f32::INFINITY, f32::NAN] {
            for background in [1.0, 0.0] {
                let mut image = Image::from_shape_elem(IMAGE_DIMS, background).unwrap();
                let (y, x) = (rng.usize(..6), rng.usize(..7));
                for channel in 0..[1, 2, INPUT_COUNT][rng.usize(..3)] {
                    image[[y, x, channel]] = outlier;
                }
                check_layer(&image, &kernel, 0.0);
            }
        }
    }
}

#[test]
fn extreme_scales_match_the_direct_sum() {
    let rng = &mut Rng::with_seed(27);
    let mut image = Image::from_shape_fn(IMAGE_DIMS, |_| rng.f64()).unwrap();
    let kernel = Kernel::from_shape_fn(KERNEL_DIMS, |_| rng.f64() - 0.5).unwrap();
    for outlier in [1.0, 1e8] {
        image[[2, 2, 0]] = outlier;
        for (image_scale, kernel_scale) in [
            (3e38, 1e-3),
            (1e-3, 3e38),
            (1e-30, 1.0),
            (1.0, 1e-25),
            (1e18, 1e-42),
            (1e-32, 1e30),
        ] {
            let image = (&image * (image_scale / outlier)).cast::<f32>();
            let kernel = (&kernel * kernel_scale).cast::<f32>();
            if image_scale * kernel_scale / outlier > 1e-36 {
                check_layer(&image, &kernel, 0.0);
            }
        }
        check_layer(&(&image * 1e-200), &kernel, 0.0);
        check_layer(&(&image * 1e200), &kernel, 0.25);
    }
}

#[test]
fn extreme_weights_match_the_direct_sum() {
    let rng = &mut Rng::with_seed(28);
    let image = Image::from_shape_fn(IMAGE_DIMS, |_| f32::from(rng.bool())).unwrap();
    let mut kernel = Kernel::<f32>::from_shape_ones(KERNEL_DIMS).unwrap();
    for weight in [1e5, 1e9, 3e38, f32::INFINITY, f32::NAN] {
        // The center tap never reads padding, which the oracle skips.
        kernel[[17, 1, 1, 3]] = weight;
        check_layer(&image, &kernel, -2.0);
    }
}

/// The transforms amplify the rounding error most for a pixel in the middle of a tile.
#[test]
fn moderate_outliers_cost_little_accuracy() {
    let layer = Conv2d::new(
        &Kernel::<f32>::from_shape_ones([16, 3, 3, 16]).unwrap(),
        0.0,
        Padded(0),
    );
    for outlier in [33.3, 555.5, 7349.1, 35996.1] {
        for (y, x, channel_count) in [(2, 2, 1), (2, 2, 16), (1, 2, 16), (4, 2, 1), (2, 3, 16)] {
            let mut image = Image::from_shape_ones([6, 6, 16]).unwrap();
            image.slice_mut(s![y, x, ..channel_count]).fill(outlier);
            let actual = layer.forward(&image)[[if y == 4 { 0 } else { 3 }, 3, 0]];
            assert!(
                (actual / 144.0 - 1.0).abs() < 5e-5,
                "{outlier} at [{y}, {x}]: {actual}"
            );
        }
    }
}

/// So many channels take the smaller tiles.
#[test]
fn outliers_in_a_wide_layer() {
    let kernel = Kernel::<f64>::from_shape_ones([150, 3, 3, 150]).unwrap();
    let mut image = Image::from_shape_ones([2, 4, 150]).unwrap();
    image[[0, 2, 0]] = 1e20;
    check_layer(&image, &kernel, 1.0);
}

#[test]
fn recomputed_outputs_get_the_bias_and_the_activation() {
    let kernel = Kernel::<f32>::from_shape_ones([16, 3, 3, 16]).unwrap();
    // The pixels of this view are not contiguous.
    let mut storage = Image::from_shape_ones([8, 8, 20]).unwrap();
    storage[[2, 2, 0]] = f32::NAN;
    let image = storage.slice(s![.., .., ..16]);
    for (activation, bias, expected) in [
        (Activation::Relu6, 0.0, 6.0),
        (Activation::Silu, -144.0, 0.0),
    ] {
        let layer = Conv2d::new(&kernel, bias, Padded(0)).with_activation(activation);
        let output = layer.forward(&image);
        assert!(output[[3, 3, 5]] == expected && output[[2, 2, 5]].is_nan());
    }
}
