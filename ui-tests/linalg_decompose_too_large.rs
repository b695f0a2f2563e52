//! An inline matrix is too large to decompose on the stack.
//! Fix: call `on_heap()` first.
use rankwise::prelude::*;

fn main() {
    let a = Tensor2::<f64, 100, 100>::eye();
    let _ = a.eigh(); //~ too large to decompose | on_heap
}
