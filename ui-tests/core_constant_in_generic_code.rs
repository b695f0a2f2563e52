//! A literal meets a tensor of a generic element type.
//! Fix: write `T::cast_from(0.5)`.
use rankwise::prelude::*;

fn halve<T: Float>(x: &Tensor1<T, 3>) {
    let _ = x * 0.5; //~ not a tensor of `T` | T::cast_from
}

fn main() {}
