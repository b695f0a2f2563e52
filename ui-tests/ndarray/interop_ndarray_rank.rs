//! A tensor is converted to an ndarray array of another rank.
//! Fix: use the array type of the same rank, or `ArrayD`.
use rankwise::prelude::*;

fn main() {
    let ours = Tensor2::<f32, 2, 3>::zeros();
    let _ = ndarray::Array3::<f32>::from(ours); //~ does not have the rank of ndarray's
}
