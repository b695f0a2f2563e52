//! A formula is larger than its destination.
//! Fix: write to a tensor of the larger shape.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::zeros();
    let mut out = Tensor1::<f32, 3>::zeros();
    fuse!(out += 2.0 * a); //~ (Const<2>, Const<3>) | (Const<3>,) | does not fit
}
