//! A nalgebra matrix is converted to a tensor of another size.
//! Fix: give both the same extents; static ones stay static, and `Dyn` stays `Dyn`.
use rankwise::prelude::*;

fn main() {
    let theirs = nalgebra::Matrix2x3::<f32>::zeros();
    let _ = Tensor2::<f32, 3, 2>::from(theirs); //~ (Const<3>, Const<2>) | ArrayStorage<f32, 2, 3>
}
