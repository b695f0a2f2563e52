//! An assignment would stretch its destination.
//! Fix: assign to a tensor of the larger shape, or reduce the source first.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 2, 3>::zeros();
    let mut row = Tensor2::<f32, 1, 3>::zeros();
    row.assign(&a); //~ (Const<2>, Const<3>) | (Const<1>, Const<3>) | never broadcasts
}
