//! The indices are floats.
//! Fix: convert them with `cast::<usize>()`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![1, 2].take(Axis::<0>, &tensor![0.5f32]); //~ is not a tensor of integers
}
