//! An `_into` form looks up a name that two axes have.
//! Fix: give the axis by its number.
use rankwise::prelude::*;

axis_names!(Time);

fn main() {
    let x = Tensor::<f32, shape![Time: 2, Time: 2]>::zeros();
    x.sum_axis_into(Axis::of(Time), &mut tensor![0.0, 0.0]); //~ two axes named `Time`
}
