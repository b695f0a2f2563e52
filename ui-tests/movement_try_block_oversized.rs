//! Blocks add up to more than fits inline.
//! Fix: call `on_heap()` on one of them.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f32, 256, 256>::zeros();
    let _ = try_block![&a, &a]; //~ at most 262144 go inline
}
