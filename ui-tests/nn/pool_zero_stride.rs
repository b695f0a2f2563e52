//! A window has a stride of zero.
//! Fix: give it at least 1.
use rankwise::nn::Valid;
use rankwise::prelude::*;

fn main() {
    let image = Tensor3::<f32, 8, 8, 2>::ones();
    let _ = image.max_pool2d(Const::<2>, Valid.stride(Const::<0>)); //~ stride
}
