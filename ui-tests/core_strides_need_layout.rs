//! `from_shape_strides` is called on `View`, whose layout `L` nothing then decides.
//! Fix: call it on `StridedView` or `StridedViewMut`.
use rankwise::prelude::*;

pub fn evens(v: &[f32]) -> StridedView<'_, f32, shape![2]> {
    View::from_shape_strides([2], [2], v).unwrap() //~ cannot infer | `L`
}

fn main() {}
