//! Two operands of a formula do not broadcast.
//! Fix: make the extents equal or 1, from the last axis.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::zeros();
    let b = Tensor1::<f32, 4>::zeros();
    let _ = fuse!((2.0 * a).exp() + b * b); //~ (Const<2>, Const<3>) | (Const<4>,) | do not broadcast
}
