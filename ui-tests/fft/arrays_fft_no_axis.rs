//! The tensor has no such axis.
//! Fix: count axes from 0.
use rankwise::prelude::*;

fn main() {
    let _ = Tensor1::<rankwise::Complex<f32>, 8>::ones().fft(Axis::<1>); //~ does not have the axes
}
