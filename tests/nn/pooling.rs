use fastrand::Rng;
use rankwise::nn::{Margins, Padded, Same, Valid, Window};
use rankwise::prelude::*;
use rankwise::{Error, ErrorKind};

use crate::support::{Scattered, indices};

/// One axis of a random case.
#[derive(Clone, Copy, Debug)]
struct Along {
    input: usize,
    size: usize,
    stride: usize,
    dilation: usize,
    /// `None` is `Same`.
    margins: Option<(usize, usize)>,
}

impl Along {
    fn random(rng: &mut Rng, is_same: bool) -> Self {
        Self {
            input: rng.usize(1..8),
            size: rng.usize(1..4),
            stride: rng.usize(1..4),
            dilation: 1 + rng.usize(0..5) / 2,
            margins: (!is_same).then(|| (rng.usize(0..5) / 2, rng.usize(0..5) / 2)),
        }
    }

    /// The input positions in each window, if there is a window and none is empty.
    fn windows(self) -> Option<Vec<Vec<usize>>> {
        let reach = (self.size - 1) * self.dilation + 1;
        let (before, after) = self.margins.unwrap_or_else(|| {
            let needed = (self.input.div_ceil(self.stride) - 1) * self.stride + reach;
            let total = needed.saturating_sub(self.input);
            (total / 2, total.div_ceil(2))
        });
        let padded: Vec<Option<usize>> = (0..before + self.input + after)
            .map(|at| at.checked_sub(before).filter(|&at| at < self.input))
            .collect();
        let windows: Vec<Vec<usize>> = padded
            .windows(reach)
            .step_by(self.stride)
            .map(|span| {
                span.iter()
                    .step_by(self.dilation)
                    .flatten()
                    .copied()
                    .collect()
            })
            .collect();
        (!windows.is_empty() && windows.iter().all(|window| !window.is_empty())).then_some(windows)
    }
}

#[test]
fn random_windows_match_index_loops() {
    let (mut rng, mut accepted) = (Rng::with_seed(19), 0);
    for case in 0..400 {
        let (y, x) = (
            Along::random(&mut rng, case % 2 == 0),
            Along::random(&mut rng, false),
        );
        let (batch, channels) = (rng.usize(1..3), [1, 3, 6, 21, 85][rng.usize(..5)]);
        let mut values = rng.fork();
        // All are negative, so that padding with zeros would win.
        let dims = [batch, y.input, x.input, channels];
        let input = Scattered::new(&mut rng, &dims, |_| f64::from(values.i8(..0)));
        let dense = input.view().to_owned();

        let (left, right) = x.margins.unwrap();
        let (size, stride, dilation) = (
            (y.size, x.size),
            (y.stride, x.stride),
            (y.dilation, x.dilation),
        );
        macro_rules! pooled {
            ($method:ident($source:expr $(, $destination:expr)?)) => {
                if let Some((top, bottom)) = y.margins {
                    let window = Margins((top, left), (bottom, right));
                    $source.$method(size, window.stride(stride).dilation(dilation) $(, $destination)?)
                } else {
                    let window = Window::new((Same, Margins(left, right)));
                    $source.$method(size, window.stride(stride).dilation(dilation) $(, $destination)?)
                }
            };
        }
        let (Some(rows), Some(columns)) = (y.windows(), x.windows()) else {
            assert!(pooled!(try_max_pool2d(dense)).is_err(), "{y:?} {x:?}");
            continue;
        };
        accepted += 1;

        let dims = [batch, rows.len(), columns.len(), channels];
        let mut greatest = Scattered::new(&mut rng, &dims, |_| f64::NAN);
        let mut mean = Scattered::new(&mut rng, &dims, |_| f64::NAN);
        pooled!(try_max_pool2d_into(input.view(), greatest.view_mut())).unwrap();
        pooled!(try_avg_pool2d_into(input.view(), mean.view_mut())).unwrap();
        assert_eq!(pooled!(try_max_pool2d(dense)).unwrap(), greatest.view());
        assert_eq!(pooled!(try_avg_pool2d(dense)).unwrap(), mean.view());
        for index in indices(&dims) {
            let mut window: Vec<f64> = vec![];
            for &row in &rows[index[1]] {
                for &column in &columns[index[2]] {
                    window.push(*input.at(&[index[0], row, column, index[3]]));
                }
            }
            let sum: f64 = window.iter().sum();
            assert_eq!(*mean.at(&index), sum / window.len() as f64, "{y:?} {x:?}");
            assert_eq!(
                *greatest.at(&index),
                window.into_iter().fold(f64::MIN, f64::max)
            );
        }
    }
    assert!((100..350).contains(&accepted), "{accepted}");
}

#[test]
fn literal_extents_are_inferred() {
    axis_names!(Height, Colour);
    let (one, two, three) = (Const::<1>, Const::<2>, Const::<3>);
    let image = Tensor::<u8, shape![Height: 9, 8, Colour: 3]>::ones();
    let _: Tensor<u8, shape![Height: 7, 7, Colour: 3]> = image.max_pool2d((three, two), Valid);
    let _: Tensor<u8, shape![Height: 5, 4, Colour: 3]> = image.max_pool2d(3, Same.stride(two));
    let _: Tensor<u8, shape![Height: 3, 3, Colour: 3]> =
        image.max_pool2d(two, Padded(one).dilation(two).stride(three));
    let mixed: Tensor<u8, shape![Height: 9, Dyn, Colour: 3]> =
        image.max_pool2d(two, Margins(one, Const::<0>).stride((one, 3)));
    assert_eq!(mixed.dims(), [9, 3, 3]);

    fn smoothed<const N: usize>(x: &Tensor3<f32, 2, N, 1>) -> Tensor3<f32, 2, N, 1> {
        x.avg_pool1d(2, Same)
    }
    let signals = tensor![[[1.0], [3.0]], [[10.0], [30.0]]];
    assert_eq!(
        smoothed(&signals),
        tensor![[[2.0], [3.0]], [[20.0], [30.0]]]
    );
}

#[test]
fn nan_wins_and_empty_inputs_pass() {
    let mut x = Tensor3::<f32, 1, 3, 85>::ones();
    x.slice_mut(s![0, 1, ..]).fill(f32::NAN);
    assert!(x.max_pool2d((1, 2), Valid).iter().all(|x| x.is_nan()));

    for (dims, pooled) in [
        ([0, 4, 2], [0, 2, 2]),
        ([3, 0, 2], [3, 0, 2]),
        ([1 << 20, 1 << 8, 0], [1 << 20, 1 << 7, 0]),
    ] {
        let empty = DynTensor::<f32>::from_shape_ones(&dims[..]).unwrap();
        assert_eq!(empty.max_pool1d(3, Same.stride(2)).dims(), pooled);
    }
}

#[test]
fn mistakes_are_named_and_write_nothing() {
    let x = DynTensor::<f32>::from_shape_ones(&[4, 5, 2][..]).unwrap();
    let mut result = Tensor3::<f32, 3, 3, 2>::zeros();
    let refused = |outcome: Result<(), Error>, kind: ErrorKind, text: &str| {
        let error = outcome.unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().contains(text),
            "{error:?}"
        );
    };
    let mut pool = |size: usize, margin: usize, stride: usize, dilation: usize, groups: usize| {
        let window = Padded(margin)
            .stride(stride)
            .dilation(dilation)
            .groups(groups);
        x.try_max_pool2d_into(size, window, &mut result)
    };
    use ErrorKind::{InvalidArgument, Overflow, ShapeMismatch};
    refused(
        pool(2, 0, 1, 1, 1),
        ShapeMismatch,
        "to have shape [3, 4, 2], found [3, 3, 2]",
    );
    refused(
        pool(3, 0, 1, 2, 1),
        ShapeMismatch,
        "spans 5 positions, but axis 0 of shape [4, 5, 2] has 4",
    );
    refused(pool(0, 0, 1, 1, 1), InvalidArgument, "size [0, 0]");
    refused(pool(2, 0, 0, 1, 1), InvalidArgument, "stride [0, 0]");
    refused(pool(2, 0, 1, 0, 1), InvalidArgument, "dilation [0, 0]");
    refused(
        pool(2, 0, 1, 1, 2),
        InvalidArgument,
        "expected `groups` = 1, found 2",
    );
    refused(pool(2, 2, 1, 1, 1), InvalidArgument, "only padding");
    refused(pool(2, usize::MAX, 1, 1, 1), Overflow, "once it is padded");
    refused(pool(3, 0, 1, usize::MAX, 1), ShapeMismatch, "spans");
    refused(
        x.try_max_pool1d_into((2, 2), Valid, &mut result),
        InvalidArgument,
        "found a pair",
    );
    refused(
        tensor![1.0].try_max_pool2d_into(1, Valid, &mut result),
        ShapeMismatch,
        "[height, width, channels]",
    );
    assert_eq!(result.max(), 0.0);
    assert_eq!(x.max_pool2d(2, Valid.stride(usize::MAX)).dims(), [1, 1, 2]);
}

#[test]
fn padding_only_windows_are_rejected_for_every_dilation() {
    let mut rng = Rng::with_seed(26);
    for _ in 0..4000 {
        let (input, size, dilation) = (rng.usize(1..12), rng.usize(2..6), rng.usize(1..14));
        let mut margin = || rng.usize(..=(size - 1) * dilation);
        let (before, after) = (margin(), margin());
        let (stride, margins) = (rng.usize(1..16), Some((before, after)));
        let axis = Along {
            input,
            size,
            stride,
            dilation,
            margins,
        };
        let signal = Tensor::<f32, shape![Dyn, 0]>::from_shape_ones([input, 0]).unwrap();
        let outcome = signal.try_max_pool1d(
            size,
            Margins(before, after).stride(stride).dilation(dilation),
        );
        assert_eq!(outcome.is_ok(), axis.windows().is_some(), "{axis:?}");
    }
}

/// Each case has 2³⁹ positions or more, so a loop over them would not end.
#[cfg(target_pointer_width = "64")]
#[test]
fn huge_empty_results_are_not_iterated() {
    let signal = Tensor::<f32, shape![Dyn, 0]>::from_shape_ones([4, 0]).unwrap();
    let (size, window) = ((1usize << 39) + 1, Padded(1usize << 42).dilation(8));
    assert_eq!(signal.avg_pool1d(size, window.stride(8)).dims(), [size, 0]);
    let error = signal.try_max_pool1d(size, window.stride(4)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidArgument);

    let create = |dims: [usize; 4]| {
        Tensor::<f32, shape![Dyn, Dyn, Dyn, Dyn]>::from_shape_ones(dims).unwrap()
    };
    let huge = 1usize << 40;
    for dims in [
        [0, huge, 2, 2],
        [huge, 0, 2, 2],
        [2, huge, 0, 2],
        [huge, 2, 2, 0],
    ] {
        let (image, kernel) = (create(dims), create([dims[3], 1, 1, dims[3]]));
        if let Ok(pooled) = image.try_avg_pool2d(1, Same) {
            assert_eq!(pooled.dims(), dims);
        }
        if let Ok(convolved) = image.try_conv2d(&kernel, Same) {
            assert_eq!(convolved.dims(), dims);
        }
        assert_eq!(image.layer_norm(1.0, 0.0, 1e-5).dims(), dims);
    }
    let (image, kernel) = (create([1, huge, 1, 0]), create([1, huge, 1, 0]));
    assert_eq!(image.conv2d(&kernel, Valid).to_vec(), [0.0]);
    let layer = rankwise::nn::Conv2d::new(&kernel, 2.0, Valid);
    assert_eq!(layer.forward(&image).to_vec(), [2.0]);
}

#[test]
fn long_windows_match_index_loops() {
    let mut rng = Rng::with_seed(27);
    for channel_count in [1, 3, 17].repeat(3) {
        let [y, x] = [(); 2].map(|()| Along {
            input: rng.usize(19..23),
            size: rng.usize(9..11),
            stride: rng.usize(2..5),
            dilation: rng.usize(1..3),
            margins: Some((3, 2)),
        });
        let (rows, columns) = (y.windows().unwrap(), x.windows().unwrap());
        let mut values = rng.fork();
        let input = Scattered::new(&mut rng, &[2, y.input, x.input, channel_count], |_| {
            f64::from(values.i8(..))
        });
        let dims = [2, rows.len(), columns.len(), channel_count];
        let mut means = Scattered::new(&mut rng, &dims, |_| f64::NAN);
        let window = Margins(3, 2)
            .stride((y.stride, x.stride))
            .dilation((y.dilation, x.dilation));
        input
            .view()
            .avg_pool2d_into((y.size, x.size), window, means.view_mut());
        for index in indices(&dims) {
            let (rows, columns, mut sum) = (&rows[index[1]], &columns[index[2]], 0.0);
            for &row in rows {
                for &column in columns {
                    sum += input.at(&[index[0], row, column, index[3]]);
                }
            }
            assert_eq!(
                *means.at(&index),
                sum / (rows.len() * columns.len()) as f64,
                "{y:?} {x:?}"
            );
        }
    }
}

#[test]
fn averages_are_accurate_and_do_not_overflow() {
    for (side, channel_count) in [(2, 1), (2, 85), (8, 5), (9, 5), (300, 2), (1000, 1)] {
        for value in [0.1f32, -3e38]
            .into_iter()
            .take(if side < 300 { 2 } else { 1 })
        {
            let dims = [side, side, channel_count];
            let image = Tensor::<f32, shape![Dyn, Dyn, Dyn]>::from_shape_elem(dims, value).unwrap();
            let error = (image.avg_pool2d(side, Valid) / value - 1.0).abs().max();
            assert!(error < 1e-6, "side {side}, value {value}: error {error:e}");
        }
    }
    let (max, infinity) = (f64::MAX, f64::INFINITY);
    let signal = tensor![[max, 1.0], [max, 3.0], [-max, infinity]];
    let mut transposed = Tensor2::<f64, 2, 2>::zeros();
    signal.avg_pool1d_into(Const::<2>, Valid, transposed.view_mut().transpose());
    assert_eq!(transposed, tensor![[max, 0.0], [2.0, infinity]]);
}

#[cfg(feature = "half")]
#[test]
fn averages_of_16_bit_elements_use_a_wider_type() {
    use half::{bf16, f16};
    for size in [3, 64, 3000] {
        let signal = Tensor::<f32, shape![Dyn, 2]>::from_shape_elem([size, 2], 60000.0).unwrap();
        assert_eq!(
            signal.cast::<f16>().avg_pool1d(size, Valid)[[0, 1]],
            f16::from_f32(60000.0)
        );
        assert_eq!(
            signal.cast::<bf16>().avg_pool1d(size, Valid)[[0, 1]],
            bf16::from_f32(60000.0)
        );
    }
}
