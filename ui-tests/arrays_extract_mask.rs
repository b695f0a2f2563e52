//! The mask has another shape than the tensor.
//! Fix: to pick rows, use `compress`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![[1, 2], [3, 4]].extract(&tensor![true, false]); //~ mask of shape [2] | `compress`
}
