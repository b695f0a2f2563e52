//! An axis is assigned to one with another name.
//! Fix: put the axes in one order, or rename the source with `name_axis`.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn copy(x: &mut Tensor<f32, shape![Batch: 2]>, y: &Tensor<f32, shape![Time: 2]>) {
    x.assign(y); //~ Batch | Time | names must agree
}

fn main() {}
