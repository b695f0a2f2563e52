//! An open range is taken from a generic extent.
//! Fix: write `s![dyn 1..]` for a `Dyn` extent. For a static one, name the result with `window`.
use rankwise::prelude::*;

fn tail<const N: usize>(a: &Tensor1<f32, N>) {
    let _ = a.slice(s![1..]); //~ Const<N> | generic or above 4096 | s![dyn | window
}

fn main() {
    tail(&tensor![1.0, 2.0]);
}
