//! `zip` is given more than 12 operands.
//! Fix: write the loop with `fuse!`, or in two passes.
use rankwise::prelude::*;

fn main() {
    let a = &tensor![1, 2];
    let _ = zip((a, a, a, a, a, a, a, a, a, a, a, a, a)); //~ 1 to 12 tensors
}
