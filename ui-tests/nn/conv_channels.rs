//! The kernel is for another number of channels.
//! Fix: put the channels last in both, with `permute` if they come from PyTorch.
use rankwise::nn::Same;
use rankwise::prelude::*;

fn main() {
    let (image, kernel) = (Tensor3::<f32, 8, 8, 3>::ones(), Tensor4::<f32, 4, 3, 3, 2>::ones());
    let _ = image.conv2d(&kernel, Same); //~ channels
}
