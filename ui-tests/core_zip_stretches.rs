//! A mutable operand of `zip` would stretch.
//! Fix: give it the full shape, or use a reduction.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::zeros();
    let mut row = Tensor1::<f32, 3>::zeros();
    let _ = zip((&mut row, &a)); //~ (Const<2>, Const<3>) | (Const<3>,) | never broadcasts
}
