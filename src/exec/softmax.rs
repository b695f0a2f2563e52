//! The safe entry point to the softmax kernel.

use num_traits::Float;

use crate::element::Primitive;
use crate::engine::nest::make_domain;
use crate::engine::{self, reduce};
use crate::layout::Mapping;
use crate::marker::{Layout, MemoryOrder, Order, Placement};
use crate::shape::Shape;
use crate::shape::checks::count;
use crate::shape::reduce::AxisSet;
use crate::simd::math::Elementary;
use crate::storage::{BuildResult, Storage, TensorBase};

impl<T: Primitive + Elementary + Float, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The softmax, or with `LOG` its logarithm, along the one axis in `axes`.
    #[inline(always)]
    pub(crate) fn softmax_impl<const LOG: bool, O: MemoryOrder, P: Placement>(
        &self,
        axes: AxisSet,
    ) -> BuildResult<T, S, P, O> {
        let shape = *self.mapping().shape();
        let [before, len, after] = shape.with_dims(|dims| {
            let axis = axes.0.trailing_zeros() as usize;
            match dims.split_at_checked(axis) {
                Some((before, [len, after @ ..])) => [count(before), *len, count(after)],
                _ => [count(dims), 1, 1],
            }
        });
        let dims = match O::ORDER {
            Order::RowMajor => [before, len, after],
            Order::ColMajor => [after, len, before],
        };
        // SAFETY: `dims` are those of the new block, all of which the kernel writes. Its source is a
        // block in the same order, or else a copy in the new one.
        unsafe {
            TensorBase::build(shape, |result, mapping: &Mapping<S, O>| {
                if dims.contains(&0) {
                    return;
                }
                let mut source = self.as_ptr();
                if !self.mapping().is_dense(O::ORDER) {
                    engine::assign(
                        &make_domain(&shape, (mapping, self.mapping())),
                        result,
                        source,
                    );
                    source = result;
                }
                reduce::softmax::<T, LOG>(source, result, dims);
            })
        }
    }
}
