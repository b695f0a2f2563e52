//! The tensor has no such axis.
//! Fix: count axes from 0.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![1, 2].take(Axis::<1>, [0]); //~ cannot be indexed along
}
