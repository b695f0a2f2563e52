//! Only a vector can be searched.
//! Fix: pick a row with `index_axis`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![[1, 2]].searchsorted(1); //~ is not a vector
}
