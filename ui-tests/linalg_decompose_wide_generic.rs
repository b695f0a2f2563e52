//! Generic code decomposes a matrix that has fewer rows than columns.
//! Fix: decompose its transpose, or require `S: MinDim`.
use rankwise::prelude::*;

fn largest<const M: usize, const N: usize>(a: &Tensor2<f32, M, N>) -> f32 {
    a.svdvals().unwrap()[0] //~ [2, 3] | at least as many rows as columns
}

fn main() {
    largest(&Tensor2::<f32, 2, 3>::ones());
}
