//! A tensor of rank 0 is asked for its last axis.
//! Fix: give it an axis with `insert_axis`.
use rankwise::prelude::*;

fn main() {
    let _ = Tensor0::new(1.0).sum_axis(Last); //~ has no last axis
}
