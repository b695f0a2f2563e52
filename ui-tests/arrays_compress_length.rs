//! The mask is shorter than the axis.
//! Fix: give one mark for each position of the axis.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![1, 2, 3].compress(Last, &tensor![true, false]); //~ length 2 | extent 3
}
