//! Compares each kernel with naive index loops, on every instruction set that the machine supports.

use core::array;
use std::vec::Vec;

use fastrand::Rng;

use super::images::compute_offset;
use super::{Activation, Images, PreparedConv, Weights, convolve};
use crate::engine::parallel::Threads;
use crate::shape::window::{Conv, Geometry, Margins, WindowOperation};
use crate::shape::{Dyn, Shape};
use crate::simd::on_each_instruction_set;

type Shape4 = (Dyn, Dyn, Dyn, Dyn);

/// A rank-4 array whose `buffer` ends at its last element, so that a sanitizer detects out-of-bounds reads.
struct Array {
    buffer: Vec<f32>,
    strides: [isize; 4],
}

impl Array {
    /// Returns a random array that is usually row-major, and sometimes planar or padded.
    fn random(rng: &mut Rng, dims: [usize; 4]) -> Self {
        let axis_order = if rng.u8(..4) == 0 {
            [2, 1, 3, 0]
        } else {
            [3, 2, 1, 0]
        };
        let (mut strides, mut span) = ([0; 4], 1);
        for axis in axis_order {
            strides[axis] = span as isize;
            span = span * dims[axis] + usize::from(rng.u8(..6) == 0);
        }
        let last_offset = compute_offset(strides, dims.map(|extent| extent - 1));
        let buffer = (0..=last_offset).map(|_| rng.i8(-3..=3).into()).collect();
        Self { buffer, strides }
    }

    fn element_offset(&self, index: [usize; 4]) -> usize {
        compute_offset(self.strides, index) as usize
    }
}

/// Returns the expected buffer of `out` after a convolution, with `epilogue` applied to each channel's
/// sums.
fn convolve_naive(
    geometry: &Geometry,
    [input, kernel, out]: [&Array; 3],
    epilogue: impl Fn(usize, f32) -> f32,
) -> Vec<f32> {
    let (height, width) = (geometry.height, geometry.width);
    let (inputs, outputs) = (geometry.inputs / geometry.groups, geometry.outputs);
    let mut expected = out.buffer.clone();
    for index in 0..geometry.batch * height.output * width.output * outputs {
        let (pixel, output) = (index / outputs, index % outputs);
        let (row, column) = (pixel / width.output, pixel % width.output);
        let (image, row) = (row / height.output, row % height.output);
        let first_channel = output / (outputs / geometry.groups) * inputs;
        let mut sum = 0.0;
        for tap in 0..height.size * width.size {
            let (tap_row, tap_column) = (tap / width.size, tap % width.size);
            let y = (row * height.stride + tap_row * height.dilation)
                .wrapping_sub(height.padding_before);
            let x = (column * width.stride + tap_column * width.dilation)
                .wrapping_sub(width.padding_before);
            if y < height.input && x < width.input {
                let value = input.element_offset([image, y, x, first_channel]);
                let weight = kernel.element_offset([output, tap_row, tap_column, 0]);
                for channel in 0..inputs {
                    sum += input.buffer[value + channel * input.strides[3] as usize]
                        * kernel.buffer[weight + channel * kernel.strides[3] as usize];
                }
            }
        }
        expected[out.element_offset([image, row, column, output])] = epilogue(output, sum);
    }
    expected
}

/// Checks one random convolution. If `tile_size` selects Winograd's method, the stride and dilation are 1.
fn check_convolution(
    rng: &mut Rng,
    kernel_dims: [usize; 4],
    groups: usize,
    tile_size: Option<usize>,
) {
    let [outputs, height, width, inputs] = kernel_dims;
    let mut random_step = || {
        if tile_size.is_none() && rng.u8(..3) == 0 {
            2
        } else {
            1
        }
    };
    let (stride, dilation) = (
        (random_step(), random_step()),
        (random_step(), random_step()),
    );
    let [top, left, bottom, right] = array::from_fn(|_| rng.usize(..4).saturating_sub(1));
    let window = Margins((top, left), (bottom, right))
        .stride(stride)
        .dilation(dilation)
        .groups(groups);
    let input_dims = [
        rng.usize(1..=2),
        (height - 1) * dilation.0 + rng.usize(1..=3),
        (width - 1) * dilation.1 + rng.usize(1..=10),
        inputs * groups,
    ];
    let (conv, shape) = (
        Conv::<2, _, _>(Shape4::from_dims(kernel_dims), window),
        Shape4::from_dims(input_dims),
    );
    let out_shape: Shape4 = conv.output_shape(&shape).unwrap();
    let geometry = conv.compute_geometry(&shape, &out_shape).unwrap();
    let [input, kernel, out] =
        [input_dims, kernel_dims, out_shape.dims()].map(|dims| Array::random(rng, dims));
    let bias: Vec<f32> = (0..outputs).map(|_| rng.i8(-3..=3).into()).collect();
    let expected_sums = convolve_naive(&geometry, [&input, &kernel, &out], |_, sum| sum);
    let expected_activations = convolve_naive(&geometry, [&input, &kernel, &out], |output, sum| {
        (sum + bias[output]).max(0.0)
    });
    let weights = Weights {
        origin: kernel.buffer.as_ptr(),
        extents: kernel_dims,
        strides: kernel.strides,
    };
    let make_images = |buffer: &mut Vec<f32>| Images {
        geometry,
        input: (input.buffer.as_ptr(), input.strides),
        out: (buffer.as_mut_ptr(), out.strides),
    };
    let tolerance = if tile_size == Some(6) { 2e-3 } else { 0.0 };
    on_each_instruction_set(|instruction_set| {
        let mut actual = out.buffer.clone();
        // SAFETY: each array is in bounds of its own buffer, and `geometry` was computed from their
        // extents.
        unsafe {
            if tile_size.is_none() {
                convolve(&make_images(&mut actual), &weights, Threads::One);
                assert!(actual == expected_sums, "{instruction_set} {geometry:?}");
            }
            let layer =
                PreparedConv::with_tile_size(&weights, (bias.as_ptr(), 1), groups, tile_size)
                    .unwrap();
            layer
                .convolve(&make_images(&mut actual), Activation::Relu, Threads::One)
                .unwrap();
        }
        let is_close = |(a, b): (&f32, &f32)| (a - b).abs() <= tolerance;
        assert!(
            actual.iter().zip(&expected_activations).all(is_close),
            "{instruction_set} {geometry:?}"
        );
    });
}

#[test]
fn blocked_product_matches_naive_loops() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..40 {
        let [outputs, inputs] = [70, 50].map(|max_count| {
            if rng.u8(..3) == 0 {
                rng.usize(32..max_count)
            } else {
                rng.usize(1..6)
            }
        });
        let groups = rng.usize(1..=2);
        let dims = [outputs * groups, rng.usize(1..=3), rng.usize(1..=4), inputs];
        check_convolution(rng, dims, groups, None);
    }
}

#[test]
fn depthwise_matches_naive_loops() {
    let rng = &mut Rng::with_seed(2);
    for _ in 0..40 {
        let dims = [
            rng.usize(2..40),
            rng.usize(1..=3),
            [2, 3, 3, 5][rng.usize(..4)],
            1,
        ];
        check_convolution(rng, dims, dims[0], None);
    }
}

#[test]
fn winograd_matches_naive_loops() {
    let rng = &mut Rng::with_seed(3);
    for tile_size in [4, 6].repeat(6) {
        let dims = [rng.usize(1..80), 3, 3, rng.usize(1..20)];
        check_convolution(rng, dims, 1, Some(tile_size));
    }
}
