//! The number of indices is not the destination's extent.
//! Fix: give one index for each position of the destination's axis.
use rankwise::prelude::*;

fn main() {
    let mut out = Tensor1::<i32, 3>::zeros();
    tensor![1, 2].take_into(Axis::<0>, [1, 0], &mut out); //~ index count 2 | shape [3]
}
