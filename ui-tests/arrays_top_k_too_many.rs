//! More elements are asked for than the axis has.
//! Fix: ask for at most its extent.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![1, 2].top_k(Last, Const::<3>); //~ top 3 of 2
}
