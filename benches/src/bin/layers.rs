//! Times single layers for `benches/layers.py`, which times onnxruntime in between.
//!
//! Each line of input is `threads milliseconds` and then `linear rows inputs outputs`, or
//! `conv side inputs outputs size stride groups`. The answer is the least microseconds of the prepared layer,
//! those of the plain method, and a weighted sum of the layer's result.

use std::hint::black_box;
use std::io::stdin;
use std::time::{Duration, Instant};

use rankwise::nn::{Activation, Conv2d, Linear, Padded};
use rankwise::prelude::*;

/// The same numbers as `values` in the script gives.
fn values(count: usize, seed: usize) -> Vec<f32> {
    let value = |index: usize| ((index + seed) * 7919 % 1009) as f32 / 1009.0 - 0.5;
    (0..count).map(value).collect()
}

fn checksum(result: &[f32]) -> f64 {
    let terms = result.iter().zip(values(result.len(), 4));
    terms
        .map(|(&x, weight)| f64::from(x * (weight + 0.5)))
        .sum()
}

fn least_microseconds(budget: Duration, mut call: impl FnMut()) -> f64 {
    let (start, mut least) = (Instant::now(), Duration::MAX);
    while start.elapsed() < budget {
        let before = Instant::now();
        call();
        least = least.min(before.elapsed());
    }
    least.as_secs_f64() * 1e6
}

fn linear<const INPUTS: usize, const OUTPUTS: usize>(rows: usize, budget: Duration) -> [f64; 3] {
    let x = Tensor::<f32, shape![Dyn, INPUTS]>::from_shape_vec(
        [rows, INPUTS],
        values(rows * INPUTS, 1),
    )
    .unwrap();
    let weight =
        HeapTensor::<f32, shape![OUTPUTS, INPUTS]>::from_vec(values(OUTPUTS * INPUTS, 2)).unwrap();
    let bias = Tensor1::<f32, OUTPUTS>::from_vec(values(OUTPUTS, 3)).unwrap();
    let layer = Linear::new(&weight, bias).with_activation(Activation::Relu);
    let mut out = layer.forward(&x);
    let sum = checksum(out.as_slice());
    [
        least_microseconds(budget, || layer.par_forward_into(&x, black_box(&mut out))),
        least_microseconds(budget, || {
            x.par_matmul_into(weight.transpose(), black_box(&mut out))
        }),
        sum,
    ]
}

fn conv([side, inputs, outputs, size, stride, groups]: [usize; 6], budget: Duration) -> [f64; 3] {
    let filled = |dims: [usize; 4], seed| {
        Tensor::<f32, shape![Dyn, Dyn, Dyn, Dyn]>::from_shape_vec(
            dims,
            values(dims.iter().product(), seed),
        )
        .unwrap()
    };
    let (x, kernel) = (
        filled([1, side, side, inputs], 1),
        filled([outputs, size, size, inputs / groups], 2),
    );
    let bias = Tensor::<f32, shape![Dyn]>::from_shape_vec([outputs], values(outputs, 3)).unwrap();
    let window = Padded(size / 2).stride(stride).groups(groups);
    let layer = Conv2d::new(&kernel, &bias, window).with_activation(Activation::Relu);
    let mut out = layer.forward(&x);
    let sum = checksum(out.as_slice());
    [
        least_microseconds(budget, || layer.par_forward_into(&x, black_box(&mut out))),
        least_microseconds(budget, || {
            x.par_conv2d_into(&kernel, window, black_box(&mut out))
        }),
        sum,
    ]
}

fn main() {
    for line in stdin().lines() {
        let line = line.unwrap();
        let numbers: Vec<usize> = line
            .split(' ')
            .filter_map(|word| word.parse().ok())
            .collect();
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(numbers[0])
            .build()
            .unwrap();
        let budget = Duration::from_millis(numbers[1] as u64);
        let [layer, method, sum] = pool.install(|| match numbers[2..] {
            [rows, 384, 384] => linear::<384, 384>(rows, budget),
            [rows, 384, 1536] => linear::<384, 1536>(rows, budget),
            [rows, 1536, 384] => linear::<1536, 384>(rows, budget),
            [rows, 512, 1000] => linear::<512, 1000>(rows, budget),
            ref sizes => conv(sizes.try_into().expect("a known layer"), budget),
        });
        println!("{layer} {method} {sum}");
    }
}
