//! A result has another name than its declared type.
//! Fix: reduce the axis that the type leaves out.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn pooled(x: &Tensor<f32, shape![Batch: Dyn, Time: Dyn]>) -> Tensor<f32, shape![Batch: Dyn]> {
    x.mean_axis(Axis::of(Batch)) //~ Batch | Time
}

fn main() {}
