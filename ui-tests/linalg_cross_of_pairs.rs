//! The cross product of vectors that do not have three elements.
//! Fix: pad a vector of the plane with a zero.
use rankwise::prelude::*;

fn main() {
    let v = tensor![1.0, 2.0];
    let _ = v.cross(v); //~ no cross product | [2]
}
