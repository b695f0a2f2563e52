//! A vector has no triangle.
//! Fix: make a matrix of it first, such as with `from_diagonal`.
use rankwise::prelude::*;

fn main() {
    let _ = tensor![1, 2].triu(0); //~ shape [2] | two axes
}
