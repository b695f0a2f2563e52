//! A matrix that is not square is inverted.
//! Fix: for least squares, use `pinv` or `lstsq`.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::ones();
    let _ = a.inverse(); //~ not a square matrix | (Const<2>, Const<3>)
}
