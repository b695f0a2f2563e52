//! The outputs of a split do not add up to its source.
//! Fix: make their extents on that axis add up to the source's.
use rankwise::prelude::*;

fn main() {
    let (mut a, mut b) = (Tensor1::<i32, 1>::zeros(), Tensor1::<i32, 1>::zeros());
    tensor![1, 2, 3].split_into(Axis::<0>, (&mut a, &mut b)); //~ sum to 2 | shape [3]
}
