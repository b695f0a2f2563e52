//! A tensor is converted to a nalgebra matrix of another size.
//! Fix: give both the same extents.
use rankwise::prelude::*;

fn main() {
    let ours = Tensor2::<f32, 3, 2>::zeros();
    let _ = nalgebra::Matrix2x3::<f32>::from(ours); //~ is not that of a nalgebra matrix
}
