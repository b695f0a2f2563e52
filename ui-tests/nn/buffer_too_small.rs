//! The result of a quantised layer does not fit its buffer.
//! Fix: give the buffer a byte for each element.
use rankwise::nn::int8::{Buffer, Quantization, Softmax};
use rankwise::prelude::*;

fn main() {
    let layer = Softmax::new(Quantization::new(0.1, 0));
    let _ = layer.forward_in(tensor![1, 2, 3], &mut Buffer::<2>::new()); //~ takes 3 bytes | buffer has 2
}
