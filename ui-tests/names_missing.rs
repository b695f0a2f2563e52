//! No axis has the name.
//! Fix: use one of the names that the error shows, or put the name on with `into_shape` or `name_axis`.
use rankwise::prelude::*;

axis_names!(Batch, Time, Width);

pub fn mean(x: &Tensor<f32, shape![Batch: Dyn, Time: Dyn]>) {
    let _ = x.mean_axis(Axis::of(Width)); //~ Batch | Time | Width
}

fn main() {}
