//! One less than a generic extent has no type.
//! Fix: name the result with `diff_into`.
use rankwise::prelude::*;

fn work<const N: usize>(x: &Tensor1<f32, N>) {
    let _ = x.diff(Last); //~ cannot infer the differences | `diff_into`
}

fn main() {
    work(&tensor![1.0, 2.0]);
}
