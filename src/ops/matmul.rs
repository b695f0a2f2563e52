//! Products of matrices and vectors.

use rankwise_macros::with_try_variant;

use super::binary::{CombinedPlacement, combine};
use crate::element::Semiring;
use crate::error::{Error, or_panic, require, require_early};
use crate::layout::steps::Diagonal;
use crate::marker::{Layout, RowMajor};
use crate::shape::checks::check_not_tall;
use crate::shape::product::{
    Dot, MatMul, Outer, check_product_types, check_vectors, product_shape,
};
use crate::shape::reduce::AllAxes;
use crate::shape::{Axis, Matrix, Shape};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::{AsViewMut, Operand, Tensor0, Transform};

type ProductShape<T, S, R> = <S as MatMul<<R as Operand<T>>::Shape>>::Output;
type OuterShape<T, S, R> = (
    <S as Outer<<R as Operand<T>>::Shape>>::Rows,
    <S as Outer<<R as Operand<T>>::Shape>>::Columns,
);

/// The matrix product of a tensor with shape `S` and storage `D`, and the [`Operand`] `R`.
///
/// It is row-major, and has the same placement as the result of an element-wise binary operation.
pub type MatMulOutput<T, S, D, R> =
    OwnedTensor<T, ProductShape<T, S, R>, RowMajor, CombinedPlacement<T, D, R>>;

/// As [`MatMulOutput`], for the outer product of two vectors.
pub type OuterProduct<T, S, D, R> =
    OwnedTensor<T, OuterShape<T, S, R>, RowMajor, CombinedPlacement<T, D, R>>;

/// Checks that an inline product is within the size limit. The name is short because compile errors quote it.
const fn product_fits<T, S, D: Storage<T>, R: Operand<T>>() -> Result<(), Error>
where
    S: MatMul<R::Shape>,
{
    fits_inline::<T, ProductShape<T, S, R>, CombinedPlacement<T, D, R>>()
}

const fn outer_fits<T, S: Outer<R::Shape>, D: Storage<T>, R: Operand<T>>() -> Result<(), Error> {
    fits_inline::<T, OuterShape<T, S, R>, CombinedPlacement<T, D, R>>()
}

/// # Products
///
/// These methods accept any layouts. Float results may differ in their last bits between layouts and between
/// processors, because the summation order differs. As in NumPy, a sum of negative zeros is `0.0`, except on
/// bare metal, where a product keeps the sign.
///
/// An integer result is exact if its running total fits in `T`. An overflow panics with debug assertions, and
/// wraps otherwise.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The matrix product, as NumPy's `@`.
    ///
    /// | Left | Right | Result |
    /// |---|---|---|
    /// | `[M, K]` | `[K, N]` | `[M, N]` |
    /// | `[M, K]` | `[K]` | `[M]` |
    /// | `[K]` | `[K, N]` | `[N]` |
    /// | `[K]` | `[K]` | `[]` |
    ///
    /// Additional leading axes are batch axes, and are broadcast. If `K` is 0 the result is all zeros.
    ///
    /// # Panics
    /// If the runtime extents of `self` and `right` are incompatible.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.matmul(a.transpose()), tensor![[14, 32], [32, 77]]);
    /// assert_eq!(a.matmul(tensor![1, 0, -1]), tensor![-2, -2]);
    ///
    /// let batch = Tensor3::<i32, 10, 4, 2>::ones();
    /// assert_eq!(batch.matmul(&a).dims(), [10, 4, 3]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn matmul<R: Operand<T>>(&self, right: R) -> MatMulOutput<T, S, D, R>
    where
        T: Semiring,
        S: MatMul<R::Shape>,
    {
        const { require(product_fits::<T, S, D, R>()) };
        or_panic(self.matmul_impl(&right))
    }

    #[inline(always)]
    fn matmul_impl<R: Operand<T>>(&self, right: &R) -> Result<MatMulOutput<T, S, D, R>, Error>
    where
        T: Semiring,
        S: MatMul<R::Shape>,
    {
        let right = right.operand();
        let shape = product_shape(self.mapping().shape(), right.mapping().shape())?;
        TensorBase::from_product(shape, self.view().cast_placement(), right)
    }

    /// Overwrites `destination`, which has exactly the product's shape, with
    /// [`matmul`](Self::matmul).
    ///
    /// It has no trait bound on the shapes, so it works for any size and in generic code. Mismatched static
    /// extents fail `cargo build`, but not `cargo check`.
    ///
    /// # Panics
    /// If the runtime extents of `self`, `right` and `destination` are incompatible. `destination` is then
    /// unchanged.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// let mut table = Tensor2::<i32, 2, 3>::zeros();
    /// a.matmul_into(&a, table.slice_mut(s![.., 1..3]));
    /// assert_eq!(table, tensor![[0, 7, 10], [0, 15, 22]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn matmul_into<R: Operand<T>, Q: Shape>(
        &self,
        right: R,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Semiring,
    {
        const { require_early(check_product_types::<S, R::Shape, Q>()) };
        or_panic(
            destination
                .view_mut()
                .set_to_product(self.view().cast_placement(), right.operand()),
        );
    }

    /// The dot product of two vectors. For matrices, use [`matmul`](Self::matmul).
    ///
    /// # Panics
    /// If runtime lengths differ, or a dynamic rank is not 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2, 3].dot(tensor![4, 5, 6]), 32);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn dot<R: Operand<T>>(&self, right: R) -> T
    where
        T: Semiring,
        S: Dot<R::Shape>,
    {
        or_panic(self.try_dot(right))
    }

    /// Like [`dot`](Self::dot), but returns an error instead of panicking.
    #[inline(always)]
    pub fn try_dot<R: Operand<T>>(&self, right: R) -> Result<T, Error>
    where
        T: Semiring,
        S: Dot<R::Shape>,
    {
        let right = right.operand();
        check_vectors(self.mapping().shape(), right.mapping().shape(), "dot")?;
        Ok(Tensor0::from_product((), self.view().cast_placement(), right)?.into_array())
    }

    /// The outer product of two vectors: element `[i, j]` is `self[i] * right[j]`.
    ///
    /// # Panics
    /// If a dynamic rank is not 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2].outer(tensor![3, 4, 5]), tensor![[3, 4, 5], [6, 8, 10]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn outer<R: Operand<T>>(&self, right: R) -> OuterProduct<T, S, D, R>
    where
        T: Semiring,
        S: Outer<R::Shape>,
    {
        const { require(outer_fits::<T, S, D, R>()) };
        or_panic(self.outer_impl(&right))
    }

    #[inline(always)]
    fn outer_impl<R: Operand<T>>(&self, right: &R) -> Result<OuterProduct<T, S, D, R>, Error>
    where
        T: Semiring,
        S: Outer<R::Shape>,
    {
        let right = right.operand();
        check_vectors(self.mapping().shape(), right.mapping().shape(), "outer")?;
        let column = self
            .view()
            .try_into_shape::<(S::Rows,)>()?
            .insert_axis(Axis::<1>);
        let row = right.try_into_shape::<(S::Columns,)>()?;
        combine(&column, &row, |&a: &T, &b: &T| a * b)
    }

    /// The sum of a matrix's main diagonal, with the accuracy and the overflow behavior of [`sum`](Self::sum).
    ///
    /// # Panics
    /// If a dynamic rank is not 2.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1, 2], [3, 4], [5, 6]].trace(), 5);
    /// ```
    #[inline(always)]
    #[track_caller]
    #[must_use]
    pub fn trace(&self) -> T
    where
        T: Semiring,
        S: Matrix,
    {
        or_panic(self.try_trace())
    }

    /// Like [`trace`](Self::trace), but returns an error instead of panicking.
    #[inline(always)]
    pub fn try_trace(&self) -> Result<T, Error>
    where
        T: Semiring,
        S: Matrix,
    {
        let mut sum = Tensor0::new(T::zero());
        if const { check_not_tall::<S>().is_ok() } {
            self.try_diagonal()?.try_sum_axis_into(AllAxes, &mut sum)?;
        } else {
            let diagonal = self.view().remap::<S::TallDiagonal, _>(Diagonal)?;
            diagonal.try_sum_axis_into(AllAxes, &mut sum)?;
        }
        Ok(sum.into_array())
    }
}
