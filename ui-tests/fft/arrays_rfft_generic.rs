//! The number of frequencies of a generic extent has no type.
//! Fix: name the result with `rfft_into`.
use rankwise::prelude::*;

fn work<const N: usize>(x: &Tensor1<f32, N>) {
    let _ = x.rfft(Last); //~ cannot infer the frequencies | `rfft_into`
}

fn main() {
    work(&tensor![1.0, 2.0]);
}
