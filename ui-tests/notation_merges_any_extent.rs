//! A pattern multiplies an extent that may or may not be `Dyn`.
//! Fix: take the extent as `const N: usize`, or use `rearrange_into!`.
use rankwise::prelude::*;

pub fn flat<L: Dim>(x: &Tensor<f32, (L, Const<2>)>) {
    let _ = rearrange!(x, "n two -> (n two)"); //~ cannot infer the extent | `_into`
}

fn main() {}
