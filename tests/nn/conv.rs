//! Convolution, as a method and as a layer, against index loops on random shapes and layouts.

use fastrand::Rng;
use rankwise::nn::{Activation, Conv2d, Margins, Padded, Same, Valid, Window};
use rankwise::{ErrorKind, prelude::*};

use crate::support::Scattered;

/// Each pair is for the height and the width.
#[derive(Clone, Copy, Debug)]
struct Case {
    input: [usize; 4],
    kernel: [usize; 4],
    stride: [usize; 2],
    dilation: [usize; 2],
    before: [usize; 2],
    after: [usize; 2],
}

type Pair = (usize, usize);

impl Case {
    fn plain(input: [usize; 4], kernel: [usize; 4], padding: usize) -> Self {
        Self {
            input,
            kernel,
            stride: [1; 2],
            dilation: [1; 2],
            before: [padding; 2],
            after: [padding; 2],
        }
    }

    /// Now and then the kernel is as large as the input, or all the extents are equal.
    fn random(rng: &mut Rng) -> Self {
        if rng.u8(..10) == 0 {
            let side = rng.usize(1..=5);
            return Self::plain([side; 4], [side; 4], rng.usize(..2));
        }
        let (groups, outputs, inputs) = match rng.u8(..4) {
            0 => (rng.usize(2..40), 1, 1),
            1 => (rng.usize(2..4), rng.usize(1..10), rng.usize(1..5)),
            2 => (1, rng.usize(1..70), rng.usize(1..5)),
            _ => (1, rng.usize(1..10), rng.usize(1..40)),
        };
        let mut pair = |choices: &[usize]| [0; 2].map(|_| choices[rng.usize(..choices.len())]);
        let (size, stride, dilation) = (
            pair(&[1, 2, 3, 3, 5]),
            pair(&[1, 1, 2, 3]),
            pair(&[1, 1, 1, 2]),
        );
        let (before, after, spare) = (
            pair(&[0, 0, 1, 4]),
            pair(&[0, 0, 1, 3]),
            pair(&[0, 1, 4, 11]),
        );
        let [height, width] = [0, 1].map(|axis| {
            ((size[axis] - 1) * dilation[axis] + 1).saturating_sub(before[axis] + after[axis])
                + spare[axis]
        });
        let input = [rng.usize(1..=2), height, width, inputs * groups];
        Self {
            input,
            kernel: [outputs * groups, size[0], size[1], inputs],
            stride,
            dilation,
            before,
            after,
        }
    }

    fn groups(&self) -> usize {
        self.input[3].checked_div(self.kernel[3]).unwrap_or(1)
    }

    fn window(&self) -> Window<Margins<Pair, Pair>, Pair, Pair, usize> {
        let [before, after, stride, dilation] =
            [self.before, self.after, self.stride, self.dilation].map(Pair::from);
        Margins(before, after)
            .stride(stride)
            .dilation(dilation)
            .groups(self.groups())
    }

    fn output(&self) -> [usize; 4] {
        let [height, width] = [0, 1].map(|axis| {
            let padded = self.before[axis] + self.input[axis + 1] + self.after[axis];
            (padded - (self.kernel[axis + 1] - 1) * self.dilation[axis] - 1) / self.stride[axis] + 1
        });
        [self.input[0], height, width, self.kernel[0]]
    }

    /// The row-major result, from row-major operands.
    fn by_loops(&self, input: &[f32], kernel: &[f32]) -> Vec<f64> {
        let ([batch, rows, columns, outputs], [_, height, width, channels]) =
            (self.output(), self.input);
        let [_, taps_down, taps_across, inputs] = self.kernel;
        let source = |axis: usize, position: usize, tap: usize| {
            (position * self.stride[axis] + tap * self.dilation[axis])
                .wrapping_sub(self.before[axis])
        };
        let element = |index: usize| {
            let (pixel, output) = (index / outputs, index % outputs);
            let first = output / (outputs / self.groups()) * inputs;
            let mut sum = 0.0;
            for tap in 0..taps_down * taps_across {
                let y = source(0, pixel / columns % rows, tap / taps_across);
                let x = source(1, pixel % columns, tap % taps_across);
                if y < height && x < width {
                    let values = &input
                        [((pixel / columns / rows * height + y) * width + x) * channels + first..];
                    let weights = &kernel[(output * taps_down * taps_across + tap) * inputs..];
                    for channel in 0..inputs {
                        sum += f64::from(values[channel]) * f64::from(weights[channel]);
                    }
                }
            }
            sum
        };
        (0..batch * rows * columns * outputs).map(element).collect()
    }

    /// Whole numbers make every order of addition exact. The buffers show a stray write too.
    fn check(&self, rng: &mut Rng) {
        let [input, kernel, bias, out] = [
            &self.input[..],
            &self.kernel,
            &self.kernel[..1],
            &self.output(),
        ]
        .map(|dims| {
            let mut values = rng.fork();
            Scattered::new(rng, dims, |_| f32::from(values.i8(-3..=3)))
        });
        let sums = self.by_loops(&input.values(), &kernel.values());
        let sums =
            DynTensor::from_shape_vec(&out.dims[..], sums.iter().map(|&sum| sum as f32).collect())
                .unwrap();
        let (mut expected, mut actual) = (out.clone(), out);

        expected.view_mut().assign(&sums);
        input
            .view()
            .conv2d_into(kernel.view(), self.window(), actual.view_mut());
        assert!(actual == expected, "{self:?}");
        assert!(
            input.view().conv2d(kernel.view(), self.window()) == sums,
            "{self:?}"
        );

        let finished = (sums + bias.view()).map(|sum| sum.clamp(0.0, 6.0));
        let layer = Conv2d::direct(kernel.view(), bias.view(), self.window())
            .with_activation(Activation::Relu6);
        expected.view_mut().assign(&finished);
        layer.forward_into(input.view(), actual.view_mut());
        assert!(actual == expected, "{self:?}");
        assert!(layer.forward(input.view()) == finished, "{self:?}");
    }

    /// Row-major operands, each number between -1 and 1.
    fn noise(&self, rng: &mut Rng) -> [DynTensor<f32>; 2] {
        [self.input, self.kernel].map(|dims| {
            let values = (0..dims.iter().product()).map(|_: usize| rng.f32() * 2.0 - 1.0);
            DynTensor::from_shape_vec(&dims[..], values.collect()).unwrap()
        })
    }
}

#[test]
fn random_windows_and_layouts() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..if cfg!(debug_assertions) { 150 } else { 5000 } {
        Case::random(rng).check(rng);
    }
}

#[test]
fn several_blocks() {
    let rng = &mut Rng::with_seed(2);
    Case::plain([1, 12, 12, 50], [9, 3, 3, 50], 1).check(rng);
    Case::plain([1, 15, 15, 20], [2, 5, 5, 20], 2).check(rng);
    Case::plain([1, 3, 3, 1000], [1000, 3, 3, 1], 1).check(rng);
    Case::plain([1, 1, 610, 2], [2, 1, 600, 1], 0).check(rng);
}

#[test]
fn empty_axes() {
    let rng = &mut Rng::with_seed(3);
    Case::plain([0, 4, 4, 2], [3, 3, 3, 2], 0).check(rng);
    Case::plain([1, 4, 4, 2], [0, 3, 3, 2], 0).check(rng);
    Case::plain([1, 4, 4, 0], [70, 3, 3, 0], 0).check(rng);
    Case::plain([1, 0, 9, 20], [20, 3, 3, 20], 2).check(rng);
}

#[test]
fn same_pads_after_the_input_first() {
    let rng = &mut Rng::with_seed(4);
    let case = Case {
        stride: [2, 3],
        before: [0, 1],
        after: [1, 2],
        ..Case::plain([1, 8, 7, 3], [5, 3, 4, 3], 0)
    };
    let [input, kernel] = case.noise(rng);
    assert_eq!(
        input.conv2d(&kernel, Same.stride((2, 3))),
        input.conv2d(&kernel, case.window())
    );
}

#[test]
fn a_signal_is_an_image_of_one_row() {
    let rng = &mut Rng::with_seed(5);
    let case = Case {
        stride: [1, 2],
        dilation: [1, 3],
        before: [0, 6],
        ..Case::plain([2, 1, 40, 6], [4, 1, 3, 3], 0)
    };
    let [input, kernel] = case.noise(rng);
    let expected = case.by_loops(input.as_slice(), kernel.as_slice());
    let signal = Tensor3::<f32, 2, 40, 6>::from_slice(input.as_slice())
        .unwrap()
        .cast::<f64>();
    let kernel = Tensor3::<f32, 4, 3, 3>::from_slice(kernel.as_slice())
        .unwrap()
        .cast::<f64>();
    let window = Margins(Const::<6>, Const::<0>)
        .stride(Const::<2>)
        .dilation(Const::<3>)
        .groups(Const::<2>);
    let actual: Tensor3<f64, 2, 20, 4> = signal.conv1d(&kernel, window);
    assert!(
        actual
            .iter()
            .zip(expected)
            .all(|(a, b)| (a - b).abs() < 1e-12)
    );
}

/// The second kernel is large enough for the smaller tiles.
#[test]
fn winograd_stays_within_its_stated_error() {
    let rng = &mut Rng::with_seed(6);
    for case in [
        Case::plain([2, 17, 18, 17], [18, 3, 3, 17], 1),
        Case::plain([1, 3, 5, 220], [220, 3, 3, 220], 0),
    ] {
        let [input, kernel] = case.noise(rng);
        let expected = case.by_loops(input.as_slice(), kernel.as_slice());
        let largest = expected.iter().fold(0.0, |largest, x| x.abs().max(largest));
        let actual = Conv2d::new(&kernel, 0.0, case.window()).forward(&input);
        assert_eq!(actual.dims()[..], case.output());
        assert!(
            actual
                .iter()
                .zip(expected)
                .all(|(&a, b)| (f64::from(a) - b).abs() < 1e-5 * largest)
        );
    }
}

#[test]
fn each_kernel_applies_a_smooth_activation() {
    let rng = &mut Rng::with_seed(7);
    for kernel in [[17, 3, 3, 17], [17, 3, 3, 1], [5, 2, 2, 17]] {
        let case = Case::plain([1, 5, 6, 17], kernel, 1);
        let [input, kernel] = case.noise(rng);
        let layer = Conv2d::new(&kernel, 0.25, case.window());
        let expected = layer.forward(&input).map(|&x| x / (1.0 + (-x).exp()));
        let actual = layer.with_activation(Activation::Silu).forward(&input);
        assert!((actual - expected).abs().max() < 1e-5);
    }
}

#[test]
fn the_methods_allocate_nothing() {
    let (image, kernel) = (
        Tensor3::<f32, 9, 9, 4>::ones(),
        Tensor4::<f32, 8, 3, 3, 4>::ones(),
    );
    let usage = allocation_counter::measure(|| assert_eq!(image.conv2d(&kernel, Same).max(), 36.0));
    assert_eq!(usage.count_total, 0);
}

#[test]
fn bad_input_is_refused_before_anything_is_written() {
    let ones = |dims: &[usize]| DynTensor::<f32>::from_shape_ones(dims).unwrap();
    let (image, kernel, mut out) = (ones(&[4, 4, 6]), ones(&[2, 3, 3, 6]), ones(&[2, 2, 2]));
    let mut kind = |kernel: &DynTensor<f32>, stride: usize, groups: usize| {
        let window = Valid.stride(stride).groups(groups);
        let method = image.try_conv2d_into(kernel, window, &mut out).unwrap_err();
        let layer = Conv2d::try_new(kernel, 0.0, window)
            .and_then(|layer| layer.try_forward_into(&image, &mut out));
        assert_eq!(layer, Err(method.clone()));
        method.kind()
    };
    assert_eq!(kind(&ones(&[2, 5, 3, 6]), 1, 1), ErrorKind::ShapeMismatch);
    assert_eq!(kind(&ones(&[2, 3, 3, 3]), 1, 1), ErrorKind::ShapeMismatch);
    assert_eq!(kind(&ones(&[2, 3, 6]), 1, 1), ErrorKind::ShapeMismatch);
    assert_eq!(kind(&kernel, 2, 1), ErrorKind::ShapeMismatch);
    assert_eq!(kind(&kernel, 0, 1), ErrorKind::InvalidArgument);
    assert_eq!(kind(&ones(&[2, 3, 3, 2]), 1, 3), ErrorKind::InvalidArgument);
    assert_eq!(out, ones(&[2, 2, 2]));

    assert_eq!(
        Conv2d::try_new(&kernel, &ones(&[3]), Padded(1))
            .unwrap_err()
            .to_string(),
        "expected `bias` to be a scalar or to match the first axis of weights of shape [2, 3, 3, 6], found shape [3]"
    );
}

/// The cases are cut by pixels, by outputs, by groups, by rows, by tiles and by panels of Winograd's weights.
#[cfg(feature = "rayon")]
#[test]
fn threads_agree_with_one() {
    let rng = &mut Rng::with_seed(8);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    for (input, kernel) in [
        ([1, 33, 33, 15], [33, 3, 3, 15]),
        ([1, 7, 7, 128], [200, 2, 2, 128]),
        ([1, 20, 20, 32], [80, 3, 3, 16]),
        ([2, 30, 30, 70], [70, 3, 3, 1]),
        ([1, 31, 31, 32], [32, 3, 3, 32]),
        ([1, 12, 12, 48], [140, 3, 3, 48]),
    ] {
        let case = Case::plain(input, kernel, 1);
        let [input, kernel] = case.noise(rng);
        let layer = Conv2d::new(&kernel, 0.0, case.window());
        let expected = layer.forward(&input);
        pool.install(|| {
            assert!(layer.par_forward(&input) == expected, "{case:?}");
            assert!(
                (input.par_conv2d(&kernel, case.window()) - &expected)
                    .abs()
                    .max()
                    < 1e-3,
                "{case:?}"
            );
        });
    }
}
