//! Matrix products on several threads.

use rankwise_macros::with_try_variant;

use crate::engine::parallel::{Bisection, Threads, bisect, parallel_for};
use crate::error::{Error, or_panic, require, require_early};
use crate::marker::Layout;
use crate::ops::binary::CombinedPlacement;
use crate::ops::{MatMulOutput, Number, Split};
use crate::shape::checks::get_extent_from_end;
use crate::shape::product::{MatMul, check_product, check_product_types, product_shape};
use crate::shape::{DynRank, Shape};
use crate::storage::{Storage, TensorBase, View, ViewMut, fits_inline};
use crate::tensor::{AsViewMut, Operand, StridedView, StridedViewMut, Transform};

/// Split indices are rounded up to a multiple of this, so that vectors and cache lines are not split.
const SPLIT_ALIGNMENT: usize = 16;

/// # Products on threads
///
/// With the `rayon` feature. They partition the result among the [threads](#threads), so a product with
/// few elements in its result, or under about four million multiplications, stays on the calling thread.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// As [`matmul`](Self::matmul), on several threads.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = HeapTensor::<f32, shape![200, 300]>::ones();
    /// assert_eq!(a.par_matmul(a.transpose())[[199, 0]], 300.0);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_matmul<R: Operand<T>>(&self, right: R) -> MatMulOutput<T, S, D, R>
    where
        T: Number,
        S: MatMul<R::Shape>,
    {
        const {
            require(fits_inline::<
                T,
                <S as MatMul<R::Shape>>::Output,
                CombinedPlacement<T, D, R>,
            >())
        };
        or_panic(
            product_shape(self.mapping().shape(), right.operand().mapping().shape()).and_then(
                |shape| {
                    let mut product = MatMulOutput::<T, S, D, R>::from_elem(shape, T::ZERO)?;
                    par_multiply(
                        self.view().cast_placement(),
                        right.operand(),
                        product.view_mut().cast_placement(),
                    )?;
                    Ok(product)
                },
            ),
        )
    }

    /// As [`matmul_into`](Self::matmul_into), on several threads.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_matmul_into<R: Operand<T>, Q: Shape>(
        &self,
        right: R,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Number,
    {
        const { require_early(check_product_types::<S, R::Shape, Q>()) };
        or_panic(par_multiply(
            self.view().cast_placement(),
            right.operand(),
            destination.view_mut(),
        ));
    }
}

fn par_multiply<T: Number>(
    left: View<'_, T, impl Shape, impl Layout>,
    right: View<'_, T, impl Shape, impl Layout>,
    out: ViewMut<'_, T, impl Shape, impl Layout>,
) -> Result<(), Error> {
    let (left_shape, right_shape) = (left.mapping().shape(), right.mapping().shape());
    check_product(left_shape, right_shape, out.mapping().shape())?;
    let inner = left_shape.with_dims(|dims| get_extent_from_end(dims, 0));
    let thread_count = Threads::Pool.thread_count(out.len().saturating_mul(inner));
    let product = ProductTask {
        left: left.into_dyn().into_strided(),
        right: right.into_dyn().into_strided(),
        out: out.into_dyn().into_strided(),
        thread_count,
    };
    if thread_count == 1 {
        run_product(product);
    } else {
        parallel_for(bisect(product, split_product).into_iter(), &run_product);
    }
    Ok(())
}

/// A product with checked shapes, and the number of threads that are assigned to it.
struct ProductTask<'a, T> {
    left: StridedView<'a, T, DynRank>,
    right: StridedView<'a, T, DynRank>,
    out: StridedViewMut<'a, T, DynRank>,
    thread_count: usize,
}

fn run_product<T: Number>(product: ProductTask<'_, T>) {
    product.left.matmul_into(product.right, product.out);
}

/// Splits `product` in two along one axis of its output, unless it has one thread or one output element.
fn split_product<T>(product: ProductTask<'_, T>) -> Bisection<ProductTask<'_, T>> {
    if product.thread_count == 1 || product.out.len() == 1 {
        return Bisection::Leaf(product);
    }
    let ProductTask {
        left,
        right,
        out,
        thread_count,
    } = product;
    let dims = out.dims();
    let (has_rows, has_columns) = (left.rank() > 1, right.rank() > 1);
    let batch_rank = dims.len() - usize::from(has_rows) - usize::from(has_columns);
    // Prefer a batch axis, whose halves are independent. Otherwise the longest axis minimizes the data
    // that both halves read.
    let balanced_axis = (0..batch_rank)
        .find(|&axis| dims[axis].is_multiple_of(thread_count) || dims[axis] >= 4 * thread_count);
    let longest_axis = (0..dims.len()).rev().max_by_key(|&axis| dims[axis]);
    let axis = balanced_axis.or(longest_axis).unwrap_or(0);
    let split_index = match dims[axis].div_ceil(thread_count) * (thread_count / 2) {
        split_index if axis >= batch_rank && split_index > 2 * SPLIT_ALIGNMENT => {
            split_index.next_multiple_of(SPLIT_ALIGNMENT)
        }
        split_index => split_index,
    }
    .min(dims[axis] - 1);

    // An operand that lacks `axis`, or is broadcast along it, is passed unsplit to both halves.
    let filter_split_axis = |operand: StridedView<'_, T, DynRank>,
                             candidate_axis: Option<usize>| {
        candidate_axis.filter(|&operand_axis| operand.dims()[operand_axis] > 1)
    };
    let (left_axis, right_axis) = if axis < batch_rank {
        let map_axis = |rank: usize| (axis + rank).checked_sub(batch_rank + 2);
        (map_axis(left.rank()), map_axis(right.rank()))
    } else if has_rows && axis == batch_rank {
        (Some(left.rank() - 2), None)
    } else {
        (None, Some(right.rank() - 1))
    };
    let left = filter_split_axis(left, left_axis).map_or((left, left), |operand_axis| {
        left.split_at(operand_axis, split_index)
    });
    let right = filter_split_axis(right, right_axis).map_or((right, right), |operand_axis| {
        right.split_at(operand_axis, split_index)
    });
    let out = out.split_at(axis, split_index);
    let make_task = |left, right, out, thread_count| ProductTask {
        left,
        right,
        out,
        thread_count,
    };
    Bisection::Halves(
        make_task(left.0, right.0, out.0, thread_count / 2),
        make_task(left.1, right.1, out.1, thread_count.div_ceil(2)),
    )
}
