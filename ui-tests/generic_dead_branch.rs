//! `into_shape` stands in a branch that these sizes never take. The compiler builds every branch.
//! Fix: call `try_into_shape`, which is checked only when it runs.
use rankwise::prelude::*;

fn height<const N: usize>(v: Tensor1<f32, N>) -> f32 {
    if N == 3 {
        return v.into_shape::<shape![3]>()[2]; //~ never runs | try_into_shape
    }
    0.0
}

fn main() {
    height(tensor![1.0, 2.0]);
}
