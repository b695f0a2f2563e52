//! The destination's index has a call, which may give the operand another element.
//! Fix: compute the index first.
use rankwise::prelude::*;

fn main() {
    let (mut all, mut at) = (vec![tensor![1, 1], tensor![2, 2]], 0..2);
    fuse!(all[at.next().unwrap()] = all[at.next().unwrap()] + 1); //~ E0502
}
