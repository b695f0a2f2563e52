//! Axes with different names are joined.
//! Fix: rename one with `name_axis`.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn join(x: &Tensor<f32, shape![Batch: Dyn]>, y: &Tensor<f32, shape![Time: Dyn]>) {
    let _ = concat(Axis::<0>, (x, y)); //~ Batch | Time | names must agree
}

fn main() {}
