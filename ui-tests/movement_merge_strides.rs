//! Axes are merged whose elements are not evenly spaced.
//! Fix: copy with `to_tensor()` first.
use rankwise::prelude::*;

fn main() {
    let x = Tensor2::<f32, 2, 3>::zeros();
    let _ = x.transpose().merge_axes(axes![0, 1]); //~ without a copy | to_tensor
}
