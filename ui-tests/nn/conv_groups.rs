//! The groups do not divide the outputs.
//! Fix: give each group as many filters.
use rankwise::nn::Same;
use rankwise::prelude::*;

fn main() {
    let (image, kernel) = (Tensor3::<f32, 8, 8, 2>::ones(), Tensor4::<f32, 3, 3, 3, 1>::ones());
    let _ = image.conv2d(&kernel, Same.groups(Const::<2>)); //~ groups
}
