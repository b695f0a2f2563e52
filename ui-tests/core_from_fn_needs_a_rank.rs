//! The closure of `from_fn` takes its index apart before the compiler knows the rank.
//! Fix: name the type on the constructor, as in `Tensor1::from_fn` or `Tensor::<f32, shape![3]>::from_fn`.
use rankwise::prelude::*;

fn main() {
    let _: Tensor1<f32, 3> = Tensor::from_fn(|[i]| i as f32); //~ type annotations needed
}
