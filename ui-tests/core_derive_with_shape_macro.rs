//! A struct with a type parameter has `shape!` in a field, which `derive` cannot read.
//! Fix: write the tuple `(Dyn, Const<3>)`, or name the shape first with `type Rows = shape![Dyn, 3];`.
use rankwise::prelude::*;

#[derive(Clone)]
struct Cloud<T> {
    points: Tensor<T, shape![Dyn, 3]>, //~ cannot be used on items with type macros
}

fn main() {}
