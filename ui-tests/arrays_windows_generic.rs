//! The number of windows on a generic extent has no static type.
//! Fix: give the step as a `usize`.
use rankwise::prelude::*;

fn work<const N: usize>(x: &Tensor1<f32, N>) {
    let _ = x.sliding_windows_axis(Last, Const::<2>, Const::<1>); //~ cannot slide | as a `usize`
}

fn main() {
    work(&tensor![1.0, 2.0]);
}
