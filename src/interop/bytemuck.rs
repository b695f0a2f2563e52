//! Inline tensors as plain old data.

use bytemuck::{Pod, Zeroable};

use crate::marker::MemoryOrder;
use crate::shape::StaticShape;
use crate::tensor::Tensor;

// SAFETY: `TensorBase` is `repr(C)`. With a static shape its storage is a transparent wrapper of nested
// arrays of `T`, and its other fields are zero-sized and have an alignment of 1. The storage checks the
// element count before it returns a pointer.
unsafe impl<T: Zeroable, S: StaticShape, O: MemoryOrder> Zeroable for Tensor<T, S, O> {}

/// An inline tensor has the layout of an array of its elements in memory order.
///
/// ```
/// # use rankwise::prelude::*;
/// let floats = [1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0];
/// let points: &[Tensor1<f32, 3>] = bytemuck::cast_slice(&floats);
/// assert_eq!(points[1], tensor![4.0, 5.0, 6.0]);
/// assert_eq!(bytemuck::bytes_of(&tensor![[1u8, 2], [3, 4]].to_order(ColMajor)), [1, 3, 2, 4]);
/// ```
// SAFETY: the tensor contains only nested arrays of `T`, so it has no padding and every bit pattern is valid.
unsafe impl<T: Pod, S: StaticShape, O: MemoryOrder> Pod for Tensor<T, S, O> where Self: Copy {}
