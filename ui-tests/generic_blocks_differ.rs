//! The blocks of a row differ in height.
//! Fix: check the order of the blocks, and whether one needs a `transpose()`.
use rankwise::prelude::*;

pub fn wide<const N: usize, const M: usize>(b: &Tensor2<f32, N, M>) {
    let _ = block![[b, b.transpose()]]; //~ do not match | one height
}

fn main() {}
