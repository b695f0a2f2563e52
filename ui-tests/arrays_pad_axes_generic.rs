//! The compiler cannot add to a generic extent.
//! Fix: give the widths as `usize`, or name the result with `pad_into`.
use rankwise::prelude::*;

fn work<const N: usize>(x: &Tensor1<f32, N>) {
    let _ = x.pad_axes(axes![0], Const::<1>, Const::<1>, Padding::Edge); //~ cannot infer | `pad_into`
}

fn main() {
    work(&tensor![1.0, 2.0]);
}
