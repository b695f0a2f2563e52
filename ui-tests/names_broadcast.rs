//! Axes with different names are added.
//! Fix: put the axes in one order, with `permute(axes![of Batch, Time])`.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn add(x: &Tensor<f32, shape![Batch: Dyn, Time: Dyn]>) {
    let _ = x + x.transpose(); //~ Batch | Time | names must agree
}

fn main() {}
