//! The indices have another extent than the tensor on an axis that is not indexed.
//! Fix: give one lane of indices for each lane of the tensor, or use `take`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![[1, 2], [3, 4]].take_along_axis(Axis::<1>, &tensor![[0], [1], [0]]); //~ indices of shape [3, 1] | shape [2, 2]
}
