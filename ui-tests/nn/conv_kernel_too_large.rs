//! The kernel is larger than the image.
//! Fix: pad with `Same` or `Padded`.
use rankwise::nn::Valid;
use rankwise::prelude::*;

fn main() {
    let (image, kernel) = (Tensor3::<f32, 2, 2, 1>::ones(), Tensor4::<f32, 4, 3, 3, 1>::ones());
    let _ = image.conv2d(&kernel, Valid); //~ kernel
}
