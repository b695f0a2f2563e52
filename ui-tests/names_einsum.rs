//! One letter stands for axes with different names.
//! Fix: correct the pattern.
use rankwise::prelude::*;

axis_names!(Batch, Time);

pub fn square(x: &Tensor<f32, shape![Batch: Dyn, Time: Dyn]>) {
    let _ = einsum!("ik,kj->ij", x, x); //~ axis `k` | Batch | Time
}

fn main() {}
