//! A shape that is a type parameter is given an axis by its number.
//! Fix: use `Last`, which any shape has, or write the shape as a tuple of extents.
use rankwise::prelude::*;

pub fn total<S: Shape>(x: &Tensor<f32, S>) {
    let _ = x.sum_axis(Axis::<0>); //~ has only `Last`
}

fn main() {}
