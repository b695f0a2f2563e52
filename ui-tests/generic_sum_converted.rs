//! A sum of extents is converted to a literal that it does not equal.
//! Fix: correct the literal.
use rankwise::prelude::*;

fn main() {
    let joined = block![tensor![1, 2], tensor![3]];
    let _: Tensor1<i32, 4> = joined.into_shape(); //~ expected shape [4], found [3]
}
