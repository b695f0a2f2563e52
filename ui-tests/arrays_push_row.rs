//! The row is longer than the others.
//! Fix: push a row with the extents after the first.
use rankwise::prelude::*;

fn main() {
    Tensor::<i32, shape![Dyn, 2]>::default().push(tensor![1, 2, 3]); //~ shape [3] is not a row | [Dyn, 2]
}
