//! Two operands of a formula have different element types.
//! Fix: convert one with `cast`.
use rankwise::prelude::*;

fn main() {
    let (a, b) = (tensor![1.0f32, 2.0], tensor![1u8, 2]);
    let _ = fuse!(a * b); //~ not a tensor of `f32`
}
