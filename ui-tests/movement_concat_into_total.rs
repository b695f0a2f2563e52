//! The parts do not fill the destination of a join.
//! Fix: make the destination's extent the sum of the parts'.
use rankwise::prelude::*;

fn main() {
    let (v, mut out) = (tensor![1, 2], Tensor1::<i32, 5>::zeros());
    concat_into(&mut out, Axis::<0>, (&v, &v)); //~ sum to 4 | shape [5]
}
