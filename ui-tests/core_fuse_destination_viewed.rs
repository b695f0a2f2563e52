//! A formula reads its destination at other positions than the one that it writes.
//! Fix: copy that operand first, with `to_tensor()`.
use rankwise::prelude::*;

fn main() {
    let mut a = Tensor2::<f32, 3, 3>::zeros();
    fuse!(a = a + a.transpose()); //~ cannot borrow `a` as mutable
}
