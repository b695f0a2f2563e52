//! A view is passed where `&Tensor` is wanted. The error spells out its layout, which you never have to write.
//! Fix: let the function take `impl AsView<T, S>`, or pass `&view.to_tensor()`.
use rankwise::prelude::*;

fn wants(_: &Tensor1<f32, 2>) {}

pub fn column(x: &Tensor2<f32, 2, 2>) {
    wants(&x.slice(s![.., 0])); //~ mismatched types
}

fn main() {}
