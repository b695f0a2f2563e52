//! A quantised network, written by rankwise's `examples/tflite/import.py`.

use rankwise::include_npy;
use rankwise::nn::int8::{Buffer, Conv2d, Linear, MaxPool2d, Quantization, Softmax};
use rankwise::nn::{Valid, Window};
use rankwise::prelude::*;

/// The network's input.
pub type Input = Tensor<i8, shape![1, 8, 8, 1]>;
/// The real numbers that its elements stand for.
#[allow(dead_code)]
pub const INPUT: Quantization = Quantization::new(3.921569e-03, -128);

/// The network's output.
pub type Output = Tensor<i8, shape![1, 10]>;
/// The real numbers that its elements stand for.
#[allow(dead_code)]
pub const OUTPUT: Quantization = Quantization::new(3.90625e-03, -128);

/// Runs the network.
pub fn infer(input: &Input) -> Output {
    let mut buffer0 = Buffer::<288>::new();
    let mut buffer1 = Buffer::<72>::new();
    let x0: ViewMut<'_, i8, shape![1, 6, 6, 8]> = LAYER_0.forward_in(input, &mut buffer0);
    let x1: ViewMut<'_, i8, shape![1, 3, 3, 8]> = LAYER_1.forward_in(&x0, &mut buffer1);
    let x2: ViewMut<'_, i8, shape![1, 10]> = LAYER_2.forward_in(x1.view().reshape::<shape![1, 72]>(), &mut buffer0);
    LAYER_3.forward(&x2)
}

static LAYER_0: Conv2d<8, 3, 3, 1, Valid> = Conv2d::per_channel(
    include_npy!("layer0_weights.npy"),
    include_npy!("layer0_scales.npy"),
    include_npy!("layer0_bias.npy"),
    Valid,
    Quantization::new(3.921569e-03, -128), Quantization::new(2.8294543e-02, -128),
).with_relu();

static LAYER_1: MaxPool2d<Const<2>, Window<Valid, Const<2>>> = MaxPool2d::new(Const::<2>, Valid.stride(Const::<2>), Quantization::new(2.8294543e-02, -128));

static LAYER_2: Linear<72, 10> = Linear::per_tensor(
    include_npy!("layer2_weights.npy"),
    1.6078204e-02,
    include_npy!("layer2_bias.npy"),
    Quantization::new(2.8294543e-02, -128), Quantization::new(2.5e-01, 0),
);

static LAYER_3: Softmax = Softmax::new(Quantization::new(2.5e-01, 0));
