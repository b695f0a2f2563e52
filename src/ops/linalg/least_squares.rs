//! Least squares, the pseudo-inverse and the rank of a matrix of any shape and rank.

use super::batch::{
    BatchedMatrix, BatchedScalar, RowMajorOutput, borrow_buffer, broadcast_copy,
    check_decomposition_size, zeros,
};
use super::functions::into_scalar;
use super::rank_rule::{ColumnwiseRounding, RankRule, SingularValueCutoff};
use crate::error::{Error, const_try, require};
use crate::linalg::batched;
use crate::marker::{Layout, RowMajor};
use crate::ops::Float;
use crate::ops::binary::CombinedPlacement;
use crate::shape::matrices::{
    Matrices, MatrixAxes, SingleMatrixFlag, Solve, SystemExtents, append_extents,
    check_system_shapes, split_matrix_shape,
};
use crate::shape::{Dim, Shape};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::Operand;

/// A copy of the right-hand side `R`, or the solution, for matrices of shape `S`. Its row count is `Rows`.
type SystemOperand<T, S, Rows, D, R> = OwnedTensor<
    T,
    <S as Solve<<R as Operand<T>>::Shape>>::SolutionShape<Rows>,
    RowMajor,
    CombinedPlacement<T, D, R>,
>;

/// The least-squares solution for matrices of shape `S` and storage `D`, and the right-hand side `R`.
///
/// It has one row per column of the matrix, and the placement of a
/// [`BinaryOutput`](crate::bounds::BinaryOutput).
pub type LstsqOutput<T, S, D, R> = SystemOperand<T, S, <S as MatrixAxes>::MatrixColumns, D, R>;

/// The pseudo-inverse of matrices of shape `S` and storage `D`.
type Pseudoinverse<T, S, D> =
    BatchedMatrix<T, S, <S as MatrixAxes>::MatrixColumns, <S as MatrixAxes>::MatrixRows, D>;

/// # Least squares
///
/// By default a column is dependent if it is a combination of the others to within their rounding errors,
/// a few times `T::EPSILON` of each column's own norm. The units of a column and the number of rows thus do not
/// change the rank. The exception is columns of rounding noise, which count as zero: their elements are below about
/// 1e-5 in `f32` or 1e-10 in `f64`, and also below `T::EPSILON` times the scale of every other column. For a wide
/// matrix the same holds of rows.
///
/// The `_with_tolerance` forms apply NumPy's rule instead: singular values up to `tolerance` times the largest
/// count as zero. Leading axes are a batch.
///
/// It is an error if a matrix or its right-hand side contains NaN or an infinity, if the result overflows, if
/// runtime extents do not match, or if `tolerance` is negative or NaN.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The `x` that minimizes the norm of `self.matmul(x) - right`. If the minimizer is not unique, it
    /// returns the one of minimum norm.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let design = tensor![[1.0, 0.0], [1.0, 1.0], [1.0, 2.0]];
    /// let line = design.lstsq(tensor![0.0, 3.0, 3.0])?;
    /// assert!((line - tensor![0.5, 1.5]).norm() < 1e-14);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn lstsq<R: Operand<T>>(&self, right: R) -> Result<LstsqOutput<T, S, D, R>, Error>
    where
        T: Float,
        S: Matrices + Solve<R::Shape>,
    {
        const { require(check_lstsq_size::<T, S, D, R>()) };
        self.solve_least_squares(right, ColumnwiseRounding)
    }

    /// As [`lstsq`](Self::lstsq), with NumPy's `rcond`.
    #[inline(always)]
    pub fn lstsq_with_tolerance<R: Operand<T>>(
        &self,
        right: R,
        tolerance: T,
    ) -> Result<LstsqOutput<T, S, D, R>, Error>
    where
        T: Float,
        S: Matrices + Solve<R::Shape>,
    {
        const { require(check_lstsq_size::<T, S, D, R>()) };
        self.solve_least_squares(right, SingularValueCutoff::new(tolerance)?)
    }

    #[inline(always)]
    fn solve_least_squares<R: Operand<T>>(
        &self,
        right: R,
        rule: impl RankRule<T>,
    ) -> Result<LstsqOutput<T, S, D, R>, Error>
    where
        T: Float,
        S: Matrices + Solve<R::Shape>,
    {
        let (shape, right) = (self.mapping().shape(), right.operand());
        let (_, rows, unknowns) = split_matrix_shape(shape)?;
        let SystemExtents {
            batch,
            columns,
            solution,
        } = check_system_shapes(shape, right.mapping().shape())?;
        let mut solution = zeros!(LstsqOutput<T, S, D, R>, solution);
        if self.is_empty() {
            return Ok(solution);
        }
        let last_extents = [rows.size(), columns.size()];
        let last_extents = if right.rank() == 1 {
            &last_extents[..1]
        } else {
            &last_extents
        };
        let mut rhs_copy = broadcast_copy!(
            SystemOperand<T, S, S::MatrixRows, D, R>,
            append_extents(&batch, last_extents)?, right
        );
        let outputs = [borrow_buffer(&mut rhs_copy), borrow_buffer(&mut solution)];
        self.for_each_matrix_with_scratch(
            (batch, rows, unknowns),
            (rule.scratch_matrix_count(), rows, unknowns),
            batched::NoBatchedKernel,
            outputs,
            #[inline(always)]
            |matrix, _, scratch, [mut right, mut solution]| {
                let right = right.take_matrix(rows, columns);
                right.check_finite()?;
                rule.invert_matrix(matrix, scratch)?
                    .write_product(right, solution.take_matrix(unknowns, columns))
            },
        )?;
        Ok(solution)
    }

    /// The Moore–Penrose pseudo-inverse. To multiply by it, [`lstsq`](Self::lstsq) is faster.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[2.0, 0.0, 0.0], [0.0, 0.0, 0.0]].pinv()?, tensor![[0.5, 0.0], [0.0, 0.0], [0.0, 0.0]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "pseudo_inverse")]
    pub fn pinv(&self) -> Result<Pseudoinverse<T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        self.compute_pseudo_inverse(ColumnwiseRounding)
    }

    /// As [`pinv`](Self::pinv), with NumPy's `rtol`.
    #[inline(always)]
    pub fn pinv_with_tolerance(&self, tolerance: T) -> Result<Pseudoinverse<T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        self.compute_pseudo_inverse(SingularValueCutoff::new(tolerance)?)
    }

    #[inline(always)]
    fn compute_pseudo_inverse(
        &self,
        rule: impl RankRule<T>,
    ) -> Result<Pseudoinverse<T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        let extents @ (batch, rows, columns) = split_matrix_shape(self.mapping().shape())?;
        let mut inverse =
            zeros!(Pseudoinverse<T, S, D>, append_extents(&batch, &[columns.size(), rows.size()])?);
        self.for_each_matrix_with_scratch(
            extents,
            (rule.scratch_matrix_count(), rows, columns),
            batched::NoBatchedKernel,
            [borrow_buffer(&mut inverse)],
            #[inline(always)]
            |matrix, _, scratch, [mut inverse]| {
                rule.invert_matrix(matrix, scratch)?
                    .write_matrix(inverse.take_matrix(columns, rows))
            },
        )?;
        Ok(inverse)
    }

    /// The number of independent columns, as [`lstsq`](Self::lstsq) and [`pinv`](Self::pinv) determine it.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1.0, 2.0, 3.0], [2.0, 4.0, 6.0]].matrix_rank()?, 1);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn matrix_rank(&self) -> Result<BatchedScalar<usize, T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        self.compute_rank(ColumnwiseRounding)
    }

    /// As [`matrix_rank`](Self::matrix_rank), with NumPy's `rtol`.
    #[inline(always)]
    pub fn matrix_rank_with_tolerance(
        &self,
        tolerance: T,
    ) -> Result<BatchedScalar<usize, T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        self.compute_rank(SingularValueCutoff::new(tolerance)?)
    }

    #[inline(always)]
    fn compute_rank(&self, rule: impl RankRule<T>) -> Result<BatchedScalar<usize, T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        let extents @ (batch, rows, columns) = split_matrix_shape(self.mapping().shape())?;
        let mut ranks = zeros!(RowMajorOutput<usize, S::BatchShape, T, D>, batch);
        self.for_each_matrix_with_scratch(
            extents,
            (rule.scratch_matrix_count(), rows, columns),
            batched::NoBatchedKernel,
            [],
            #[inline(always)]
            |matrix, index, scratch, []| {
                let matrix_rank = rule.compute_rank(matrix, scratch)?;
                if let Some(rank) = borrow_buffer(&mut ranks).0.get_mut(index) {
                    *rank = matrix_rank;
                }
                Ok(())
            },
        )?;
        Ok(S::IsOneMatrix::select(ranks, into_scalar))
    }
}

const fn check_lstsq_size<T, S: Matrices + Solve<R::Shape>, D: Storage<T>, R: Operand<T>>()
-> Result<(), Error> {
    const_try!(check_decomposition_size::<T, S, D>());
    const_try!(fits_inline::<
        T,
        S::SolutionShape<S::MatrixRows>,
        CombinedPlacement<T, D, R>,
    >());
    fits_inline::<T, S::SolutionShape<S::MatrixColumns>, CombinedPlacement<T, D, R>>()
}
