//! The points have more positions than values.
//! Fix: give one value for each position.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![0.5].interp(&tensor![0.0, 1.0], &tensor![2.0]); //~ shape [2] | found [1]
}
