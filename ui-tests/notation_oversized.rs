//! A pattern divides an extent above 4096.
//! Fix: use `rearrange_into!`, or give every name in the group a size.
use rankwise::prelude::*;

fn main() {
    let a = Tensor1::<u8, 40000>::zeros();
    let _ = rearrange!(&a, "(h w) -> h w", w = 200); //~ axis `h` | `_into`
}
