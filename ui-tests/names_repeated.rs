//! Two axes have the name that is looked up.
//! Fix: give the axis by its number, or rename one with `name_axis`.
use rankwise::prelude::*;

axis_names!(Time);

pub fn reverse(x: &Tensor<f32, shape![Time: Dyn, Time: Dyn]>) {
    let _ = x.flip(Axis::of(Time)); //~ Named<Time, Dyn> | exactly one axis
}

fn main() {}
