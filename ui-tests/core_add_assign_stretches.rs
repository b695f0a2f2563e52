//! An assigning operator would stretch its left side.
//! Fix: write `&row + &a`, which makes a new tensor of the larger shape.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::zeros();
    let mut row = Tensor1::<f32, 3>::zeros();
    row += &a; //~ (Const<2>, Const<3>) | (Const<3>,) | never broadcasts
}
