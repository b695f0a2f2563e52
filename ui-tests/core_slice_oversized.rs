//! An open range is taken from an extent above 4096.
//! Fix: write `s![dyn 1..]` for a `Dyn` extent. For a static one, give both bounds, or name the result with `window`.
use rankwise::prelude::*;

fn main() {
    let a = Tensor1::<f32, 5000>::zeros();
    let _ = a.slice(s![1..]); //~ Const<5000> | generic or above 4096 | s![dyn | window
}
