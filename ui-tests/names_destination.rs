//! A destination has other names than the result.
//! Fix: put its axes in the order of the result.
use rankwise::prelude::*;

axis_names!(Batch, Time);

fn main() {
    let x = Tensor::<f32, shape![Batch: 2, Time: 2]>::zeros();
    let mut out = x;
    x.matmul_into(x.transpose(), &mut out); //~ `Time` | `Batch`
}
