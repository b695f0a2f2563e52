//! The spectrum is not that of so many samples.
//! Fix: give the length that `rfft` was given.
use rankwise::prelude::*;

fn main() {
    let _ = Tensor1::<f32, 8>::ones().rfft(Last).irfft(Last, Const::<6>); //~ 6 real samples need 4
}
