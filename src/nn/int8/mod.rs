//! Quantized networks: layers on `i8` tensors that need no allocator, and are bit-exact with TensorFlow
//! Lite Micro on every target.
//!
//! A [`Quantization`] maps each `i8` to a real number. A layer is constructed from its weights and the
//! quantizations of its input and output. The constructors are `const fn`s, so a layer in a `static` is
//! prepared at compile time and stored in flash. `examples/tflite/import.py` generates such code from a
//! `.tflite` file.
//!
//! Every layer has three methods, each with a `try_` variant. All accept row-major tensors and views.
//!
//! | Method | The result |
//! |---|---|
//! | `forward(input)` | is a new tensor |
//! | `forward_in(input, &mut buffer)` | is a view of a [`Buffer`], which a later layer can reuse |
//! | `forward_into(input, destination)` | overwrites a tensor or view of the result's shape |
//!
//! ```
//! use rankwise::nn::Valid;
//! use rankwise::nn::int8::{Buffer, Conv2d, Linear, MaxPool2d, Quantization};
//! use rankwise::prelude::*;
//!
//! const PIXELS: Quantization = Quantization::new(1.0 / 255.0, -128);
//! const EDGES: Quantization = Quantization::new(1.0 / 100.0, -128);
//! const SCORES: Quantization = Quantization::new(1.0 / 50.0, 0);
//!
//! // One filter answers where a row gets brighter, and the other where it gets darker.
//! const KERNEL: Tensor4<i8, 2, 1, 2, 1> = tensor![[[[-100], [100]]], [[[100], [-100]]]];
//! static FIND: Conv2d<2, 1, 2, 1, Valid> =
//!     Conv2d::per_tensor(KERNEL, 0.01, Tensor1::ZERO, Valid, PIXELS, EDGES).with_relu();
//! static STRONGEST: MaxPool2d<Const<2>, Valid> = MaxPool2d::new(Const::<2>, Valid, EDGES);
//! static SCORE: Linear<2, 1> = Linear::per_tensor(tensor![[100, -100]], 0.01, tensor![0], EDGES, SCORES);
//!
//! let image = tensor![[[0.0], [0.2], [1.0]], [[0.4], [0.2], [0.2]]].quantize(PIXELS);
//! let (mut a, mut b) = (Buffer::<8>::new(), Buffer::<2>::new());
//! let edges = FIND.forward_in(&image, &mut a);
//! let strongest = STRONGEST.forward_in(&edges, &mut b);
//! let score = SCORE.forward(&strongest).dequantize(SCORES);
//! assert!((score[[0, 0, 0]] - (0.8 - 0.2)).abs() < 0.01);
//! ```
//!
//! Weights and biases have the zero point 0. The scale of a bias is the input scale times its filter's
//! scale. Sums accumulate in `i32`, and wrap on overflow, before or after scaling. Results saturate to the
//! range of `i8`.

mod addition;
mod convolution;
mod linear;
mod methods;
mod pooling;
mod quantization;
mod softmax;

pub use crate::exec::int8::Buffer;
pub use addition::Addition;
pub use convolution::{Conv2d, DepthwiseConv2d};
pub use linear::Linear;
pub use pooling::{AvgPool2d, MaxPool2d};
pub use quantization::Quantization;
pub use softmax::Softmax;
