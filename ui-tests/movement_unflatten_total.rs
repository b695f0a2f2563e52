//! A vector is scattered to outputs with another number of elements.
//! Fix: make the lengths add up.
use rankwise::prelude::*;

fn main() {
    let mut out = Tensor2::<i32, 2, 2>::zeros();
    tensor![1, 2, 3].unflatten_into(RowMajor, [&mut out]); //~ sum to 4 | shape [3]
}
