//! A scalar of a generic type stands on the left of an operator. Rust lets no library implement that.
//! Fix: write `x * dt`; where the order matters, write `Tensor0::new(dt) - x`.
use rankwise::prelude::*;

pub fn scale<T: Float>(x: &Tensor1<T, 2>, dt: T) {
    let _ = dt * x; //~ expected type parameter `T`
}

fn main() {}
