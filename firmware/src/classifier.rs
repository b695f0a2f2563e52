//! A small convolutional network for 8x8 images of digits.

use rankwise::prelude::*;

pub struct Network {
    pub kernels: Tensor3<f32, 8, 3, 3>,
    pub kernel_bias: Tensor1<f32, 8>,
    pub dense: Tensor2<f32, 10, 72>,
    pub dense_bias: Tensor1<f32, 10>,
}

/// A 3x3 convolution, ReLU, 2x2 max pooling and a dense layer. Pixels run from 0 to 16.
#[expect(clippy::op_ref, reason = "a tensor passed by value is copied")]
pub fn classify(network: &Network, image: &Tensor2<u8, 8, 8>) -> usize {
    let pixels = image.map(|&count| f32::from(count) / 16.0);
    let mut pooled = Tensor3::<f32, 8, 3, 3>::zeros();
    // Pooling each map as it is made keeps all but one off the stack.
    for filter in 0..8 {
        let kernel = network.kernels.index_axis(Axis::<0>, filter);
        let map = Tensor2::<f32, 6, 6>::from_fn(|corner| {
            let patch = pixels.window::<shape![3, 3]>(corner);
            let mut sum = network.kernel_bias[filter];
            zip((patch, kernel)).for_each(|pixel, weight| sum += pixel * weight);
            sum.max(0.0)
        });
        for row in 0..3 {
            for column in 0..3 {
                let block = map.window::<shape![2, 2]>([2 * row, 2 * column]);
                pooled[[filter, row, column]] = block.max();
            }
        }
    }
    let scores = network.dense.matmul(pooled.reshape::<shape![72]>()) + &network.dense_bias;
    scores.argmax()
}
