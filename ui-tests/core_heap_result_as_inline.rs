//! A result computed from a `HeapTensor` is returned as an inline tensor. `OnHeap` against `Auto` means that.
//! Fix: call `inline()` on the operand, as in `x.inline().sum_axis(..)`, or return a `HeapTensor`.
use rankwise::prelude::*;

pub fn totals(x: &HeapTensor<f32, shape![512, 4]>) -> Tensor1<f32, 4> {
    x.sum_axis(Axis::<0>) //~ OnHeap
}

fn main() {}
