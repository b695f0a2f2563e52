//! The compiler cannot multiply a generic extent.
//! Fix: name the result with `repeat_into`.
use rankwise::prelude::*;

fn work<const N: usize>(x: &Tensor1<f32, N>) {
    let _ = x.repeat(Last, Const::<2>); //~ cannot infer | `repeat_into`
}

fn main() {
    work(&tensor![1.0, 2.0]);
}
