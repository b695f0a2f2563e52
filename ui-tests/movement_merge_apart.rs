//! Axes that are not neighbours are merged.
//! Fix: bring them together with `permute`, and copy with `to_tensor()`.
use rankwise::prelude::*;

fn main() {
    let x = Tensor3::<f32, 2, 3, 4>::zeros();
    let _ = x.merge_axes(axes![0, 2]); //~ not adjacent axes | permute
}
