//! Replays what `record.py` had NumPy compute, with each input in random layouts.

use fastrand::Rng;
use rankwise::Cast;
use rankwise::prelude::*;

use crate::support::{Scattered, indices};

/// An array as it is recorded, with its values in row-major order.
#[derive(Debug)]
struct Array {
    dims: Vec<usize>,
    values: Vec<f64>,
}

impl Array {
    fn parse(text: &str) -> Self {
        let (dims, values) = text.split_once(':').unwrap();
        Self {
            dims: dims
                .split_whitespace()
                .map(|word| word.parse().unwrap())
                .collect(),
            values: values
                .split_whitespace()
                .map(|word| word.parse().unwrap())
                .collect(),
        }
    }

    fn agrees_with(&self, expected: &Self) -> bool {
        let close = |(&a, &b): (&f64, &f64)| {
            (a - b).abs() <= 1e-11 * (1.0 + b.abs()) || a.is_nan() && b.is_nan()
        };
        self.dims == expected.dims && self.values.iter().zip(&expected.values).all(close)
    }
}

/// A result, in the recorded form.
fn of<T: Cast, S: Shape>(tensor: impl AsView<T, S>) -> Array {
    let view = tensor.view();
    Array {
        dims: view.dims().as_ref().to_vec(),
        values: view.iter().map(|&x| f64::cast_from(x)).collect(),
    }
}

struct Inputs<'a> {
    arrays: &'a [Array],
    rng: &'a mut Rng,
}

impl Inputs<'_> {
    /// A tensor in a random layout, whose gaps hold `gap`.
    fn scattered<T: Clone>(
        &mut self,
        dims: &[usize],
        gap: T,
        values: impl Iterator<Item = T>,
    ) -> Scattered<T> {
        let mut tensor = Scattered::new(self.rng, dims, |_| gap.clone());
        for (index, value) in indices(dims).iter().zip(values) {
            *tensor.at_mut(index) = value;
        }
        tensor
    }

    fn tensor<T: Number>(&mut self, input: usize) -> Scattered<T> {
        let Array { dims, values } = &self.arrays[input];
        self.scattered(
            dims,
            T::cast_from(99),
            values.iter().map(|&x| T::cast_from(x)),
        )
    }

    fn floats(&mut self, input: usize) -> Scattered<f64> {
        self.tensor(input)
    }

    fn mask(&mut self, input: usize) -> Scattered<bool> {
        let Array { dims, values } = &self.arrays[input];
        self.scattered(dims, true, values.iter().map(|&x| x != 0.0))
    }

    /// A destination for a result like `like`.
    fn room<T: Clone + Default>(&mut self, like: &DynTensor<T>) -> Scattered<T> {
        self.scattered(&like.dims(), T::default(), [].into_iter())
    }

    fn float(&self, input: usize) -> f64 {
        self.arrays[input].values[0]
    }

    fn count(&self, input: usize) -> usize {
        self.float(input) as usize
    }

    fn axes(&self, input: usize) -> Vec<usize> {
        self.arrays[input]
            .values
            .iter()
            .map(|&axis| axis as usize)
            .collect()
    }
}

/// Asserts that two ways to one result agree, and gives it.
#[track_caller]
fn both(first: Array, second: Array) -> Array {
    assert!(second.agrees_with(&first), "{first:?} against {second:?}");
    first
}

/// As [`both`], where the second way is for all the axes.
#[track_caller]
fn or_whole<T: Cast>(along: DynTensor<T>, whole: T) -> Array {
    match along.rank() {
        0 => both(of(&along), of(Tensor0::new(whole))),
        _ => of(&along),
    }
}

fn compute(operation: &str, inputs: &mut Inputs<'_>) -> Vec<Array> {
    let source = inputs.floats(0);
    let (x, mut copy) = (source.view(), source.clone());
    match operation {
        "sort" => {
            let axis = inputs.count(1);
            copy.view_mut().sort(axis);
            vec![
                both(of(x.sorted(axis)), of(copy.view())),
                of(x.argsort(axis)),
            ]
        }
        "top_k" => {
            let (values, positions) = x.top_k(inputs.count(1), inputs.count(2));
            vec![of(values), of(positions)]
        }
        "scans" => {
            let axis = inputs.count(1);
            let mut room = inputs.room(&x.diff(axis));
            x.diff_into(axis, room.view_mut());
            let peaks = x.scan_axis(axis, f64::NAN, |peak, &x| peak.max(x));
            vec![
                both(of(x.diff(axis)), of(room.view())),
                of(x.cumprod(axis)),
                of(peaks),
            ]
        }
        "compress" => vec![of(x.compress(inputs.count(1), inputs.mask(2).view()))],
        "repeat" => {
            let repeated = x.repeat(inputs.count(1), inputs.count(2));
            let mut room = inputs.room(&repeated);
            x.repeat_into(room.view_mut());
            vec![both(of(repeated), of(room.view()))]
        }
        "take" => {
            let (axis, at) = (inputs.count(1), inputs.tensor::<i64>(2));
            let taken = x.take(axis, at.view());
            let mut room = inputs.room(&taken);
            x.take_into(axis, at.view(), room.view_mut());
            copy.view_mut()
                .scatter_add(axis, at.view(), inputs.floats(3).view());
            vec![both(of(taken), of(room.view())), of(copy.view())]
        }
        "take_along_axis" => {
            let (axis, at) = (inputs.count(1), inputs.tensor::<i8>(2));
            copy.view_mut()
                .put_along_axis(axis, at.view(), inputs.floats(3).view());
            vec![of(x.take_along_axis(axis, at.view())), of(copy.view())]
        }
        "windows" => vec![of(x.sliding_windows_axis(
            inputs.count(1),
            inputs.count(2),
            inputs.count(3),
        ))],
        "quantiles" => {
            let (axes, fraction) = (inputs.axes(1), inputs.float(2));
            let medians = or_whole(x.median_axis(&axes), x.median());
            let medians = match axes[..] {
                [axis] => both(medians, of(x.map_axis(axis, |lane| lane.median()))),
                _ => medians,
            };
            vec![
                medians,
                or_whole(x.quantile_axis(&axes, fraction), x.quantile(fraction)),
            ]
        }
        "nan_extremes" => {
            let axes = inputs.axes(1);
            vec![
                or_whole(x.nanmin_axis(&axes), x.nanmin()),
                or_whole(x.nanmax_axis(&axes), x.nanmax()),
            ]
        }
        "nan_sums" => {
            let axes = inputs.axes(1);
            vec![
                or_whole(x.nansum_axis(&axes), x.nansum()),
                or_whole(x.nanmean_axis(&axes), x.nanmean()),
                or_whole(x.count_nonzero_axis(&axes), x.count_nonzero()),
            ]
        }
        "pad_axes" => vec![of(x.pad_axes(inputs.axes(1), 2, 1, Padding::Reflect))],
        "unique" => {
            let (values, counts) = x.unique_counts();
            vec![both(of(values), of(x.unique())), of(counts)]
        }
        "search" => {
            let edges = inputs.floats(1);
            let edges = edges.view();
            vec![
                of(edges.searchsorted(x)),
                of(edges.searchsorted_right(x)),
                of(x.isin(edges)),
            ]
        }
        "interp" => vec![of(
            x.interp(inputs.floats(1).view(), inputs.floats(2).view())
        )],
        "masks" => {
            let mask = inputs.mask(1);
            copy.view_mut()
                .assign_where(mask.view(), inputs.floats(2).view());
            vec![
                of(x.argwhere()),
                of(x.extract(mask.view())),
                of(copy.view()),
            ]
        }
        "histogram" => {
            let (bins, low, high) = (inputs.count(1), inputs.float(2), inputs.float(3));
            let narrow = inputs.tensor::<f32>(0);
            vec![
                of(x.histogram(bins, low, high)),
                of(narrow.view().histogram(bins, low, high)),
            ]
        }
        "bincount" => vec![of(inputs.tensor::<u8>(0).view().bincount(inputs.count(1)))],
        "grids" => {
            let (across, down) = meshgrid(x, inputs.floats(1).view());
            vec![of(DynTensor::from_diagonal(x)), of(across), of(down)]
        }
        "triangles" => {
            let offset = inputs.float(1) as isize;
            vec![of(x.triu(offset)), of(x.tril(offset))]
        }
        #[cfg(feature = "fft")]
        _ => fourier::compute(operation, inputs),
        #[cfg(not(feature = "fft"))]
        _ => panic!("{operation} is not known"),
    }
}

#[cfg(feature = "fft")]
mod fourier {
    use rankwise::Complex;

    use super::*;

    /// A complex array is recorded with a last axis for its two parts.
    fn complex(inputs: &mut Inputs<'_>, input: usize) -> Scattered<Complex<f64>> {
        let Array { dims, values } = &inputs.arrays[input];
        let values = values
            .chunks(2)
            .map(|parts| Complex::new(parts[0], parts[1]));
        inputs.scattered(&dims[..dims.len() - 1], Complex::new(99.0, 99.0), values)
    }

    fn parts(tensor: impl AsView<Complex<f64>, DynRank>) -> Array {
        let view = tensor.view();
        Array {
            dims: [&view.dims()[..], &[2]].concat(),
            values: view.iter().flat_map(|z| [z.re, z.im]).collect(),
        }
    }

    pub fn compute(operation: &str, inputs: &mut Inputs<'_>) -> Vec<Array> {
        match operation {
            "fft" => {
                let (z, axes) = (complex(inputs, 0), inputs.axes(1));
                let (mut forward, mut inverse) = (z.clone(), z.clone());
                forward.view_mut().fft_inplace(&axes);
                inverse.view_mut().ifft_inplace(&axes);
                vec![
                    both(parts(z.view().fft(&axes)), parts(forward.view())),
                    both(parts(z.view().ifft(&axes)), parts(inverse.view())),
                ]
            }
            "rfft" => {
                let (x, axis, other) = (inputs.floats(0), inputs.count(1), complex(inputs, 2));
                let (bins, samples) = (x.view().rfft(axis), other.view().irfft(axis, x.dims[axis]));
                let (mut bin_room, mut sample_room) = (inputs.room(&bins), inputs.room(&samples));
                x.view().rfft_into(axis, bin_room.view_mut());
                other.view().irfft_into(axis, sample_room.view_mut());
                vec![
                    both(parts(bins), parts(bin_room.view())),
                    both(of(samples), of(sample_room.view())),
                ]
            }
            "fftshift" => {
                let (x, axes) = (inputs.floats(0), inputs.axes(1));
                vec![of(x.view().fftshift(&axes)), of(x.view().ifftshift(&axes))]
            }
            "fftfreq" => {
                let (len, spacing) = (inputs.count(0), inputs.float(1));
                vec![
                    of(Tensor::fftfreq(len, spacing)),
                    of(Tensor::rfftfreq(len, spacing)),
                ]
            }
            _ => panic!("{operation} is not known"),
        }
    }
}

#[test]
fn recorded_results_in_random_layouts() {
    let mut rng = Rng::with_seed(0);
    for line in include_str!("numpy.txt").lines() {
        let (operation, arrays) = line.split_once(" | ").unwrap();
        if operation.contains("fft") && !cfg!(feature = "fft") {
            continue;
        }
        let (arrays, expected) = arrays.split_once(" => ").unwrap();
        let [arrays, expected]: [Vec<Array>; 2] =
            [arrays, expected].map(|list| list.split('|').map(Array::parse).collect());
        for _ in 0..6 {
            let actual = compute(
                operation,
                &mut Inputs {
                    arrays: &arrays,
                    rng: &mut rng,
                },
            );
            assert_eq!(actual.len(), expected.len(), "{line}");
            for (actual, expected) in actual.iter().zip(&expected) {
                assert!(actual.agrees_with(expected), "{line}\ngave {actual:?}");
            }
        }
    }
}
