//! The window is larger than the tensor.
//! Fix: use a smaller window, or pad the tensor with `pad_axes`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![[1, 2], [3, 4]].sliding_windows::<shape![3, 1]>(); //~ cannot slide over
}
