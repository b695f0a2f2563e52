//! A vector is taken for a matrix.
//! Fix: make it a column with `insert_axis(Axis::<1>)`.
use rankwise::prelude::*;

fn main() {
    let v = tensor![1.0, 2.0];
    let _ = v.pinv(); //~ is not a matrix | insert_axis
}
