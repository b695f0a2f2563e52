//! The values do not have the shape that `take` would give.
//! Fix: give one row of values for each index.
use rankwise::prelude::*;

fn main() {
    tensor![[0, 0]].scatter_add(Axis::<0>, [0, 0, 0], &tensor![[1, 2], [3, 4]]); //~ [2, 2] | [3, 2]
}
