//! A static extent cannot grow.
//! Fix: give the tensor `Dyn` for its first extent.
use rankwise::prelude::*;

fn main() {
    tensor![[1, 2]].push(tensor![3, 4]); //~ cannot grow
}
