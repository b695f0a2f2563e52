//! An elementwise formula, and a reduction of one.

use rankwise::prelude::*;

pub fn blend<const R: usize, const C: usize>(
    result: &mut Tensor2<f32, R, C>,
    x: &Tensor2<f32, R, C>,
    y: &Tensor2<f32, R, C>,
) {
    fuse!(result = 1.5 * x + x * y);
}

/// The sum of squared differences.
pub fn distance<const R: usize, const C: usize>(
    x: &Tensor2<f32, R, C>,
    y: &Tensor2<f32, R, C>,
) -> f32 {
    fuse!((x - y).powi(2).sum())
}
