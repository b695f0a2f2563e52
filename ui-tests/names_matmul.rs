//! A product runs over axes with different names.
//! Fix: transpose an operand, so that the inner axes have one name.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn square(x: &Tensor<f32, shape![Batch: Dyn, Time: Dyn]>) {
    let _ = x.matmul(x); //~ Batch | Time | no matrix product
}

fn main() {}
