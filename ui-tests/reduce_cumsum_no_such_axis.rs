//! A running sum names an axis that does not exist.
//! Fix: count axes from 0, or use `Last`.
use rankwise::prelude::*;

pub fn running(x: &Tensor2<f32, 2, 3>) {
    let _ = x.cumsum(Axis::<2>); //~ has no axis | Axis<2>
}

fn main() {}
