//! Linear systems, inverses and Cholesky factors.

use super::batch::{RowMajorOutput, borrow_buffer, broadcast_copy, try_allocate, zeros};
use crate::element::Field;
#[cfg(doc)]
use crate::error::ErrorKind;
use crate::error::{Error, const_try, require};
use crate::linalg::batched::{self, LaneKernel};
use crate::linalg::{self, Failure, MatrixMut};
use crate::marker::{Layout, RowMajor};
use crate::ops::Float;
use crate::ops::binary::CombinedPlacement;
use crate::shape::Shape;
use crate::shape::matrices::{
    MatrixAxes, SingleMatrixFlag, Solve, SquareMatrices, SystemExtents, check_system_shapes,
    split_square_shape,
};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::Operand;

/// The solution of a system whose matrices have the shape `S` and the storage `D`, for the right-hand side `R`.
///
/// For one matrix or a dynamic rank, it has the shape of `R`. For a batch, the leading axes of both sides are
/// broadcast together. It is row-major, with the placement of a
/// [`BinaryOutput`](crate::bounds::BinaryOutput).
pub type BatchSolution<T, S, D, R> = OwnedTensor<
    T,
    SolutionShape<S, <R as Operand<T>>::Shape>,
    RowMajor,
    CombinedPlacement<T, D, R>,
>;

type SolutionShape<S, R> = <<S as MatrixAxes>::MayBeOneMatrix as SingleMatrixFlag>::Shape<
    R,
    <S as Solve<R>>::SolutionShape<<S as MatrixAxes>::MatrixColumns>,
>;

/// Which half of a matrix to read, along with its diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Triangle {
    /// The elements below the diagonal.
    Lower,
    /// The elements above the diagonal.
    Upper,
}

/// # Linear systems
///
/// The last two axes are a matrix, and any leading axes are a batch. An error reports the index of the matrix
/// that failed. Static shapes need no allocator. The algorithms are designed for up to a few dozen rows: for
/// larger matrices, faer is faster.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The `x` for which `self.matmul(x)` is `right`, a vector or a matrix.
    ///
    /// It uses Gaussian elimination with partial pivoting. As in NumPy, `right` is a vector only if it has
    /// one axis. Otherwise its leading axes broadcast with the batch.
    ///
    /// # Errors
    /// - [`Singular`](ErrorKind::Singular) if a pivot is zero, or no larger than an estimate of
    ///   the rounding error that the elimination has left in it. See below.
    /// - [`NotFinite`](ErrorKind::NotFinite) if either side contains NaN or an infinity, or the
    ///   solution overflows.
    /// - [`ShapeMismatch`](ErrorKind::ShapeMismatch) if runtime extents do not agree.
    ///
    /// # Singular matrices
    /// Rounding hides whether a matrix is exactly singular, so the test is an estimate.
    ///
    /// - Of exactly singular matrices of small integers, at least 99 in 100 are rejected. Rejection
    ///   is not guaranteed, so `Ok` does not prove full rank.
    /// - A nonsingular matrix is rejected if a pivot has almost no correct digits. That requires a
    ///   condition number near `1 / T::EPSILON` or above. An accepted matrix may still be ill-conditioned.
    /// - The estimate scales with each row and column as the pivot does, so scaling alone never makes a
    ///   matrix singular. Rows are not rescaled, so the ratio of any two rows must be representable in `T`.
    ///
    /// ```
    /// use rankwise::{ErrorKind, prelude::*};
    ///
    /// let a = tensor![[0.0, 2.0], [4.0, 1.0]];
    /// assert_eq!(a.solve(tensor![6.0, 11.0])?, tensor![2.0, 3.0]);
    ///
    /// let flat = tensor![[1.0, 2.0], [2.0, 4.0]];
    /// assert_eq!(flat.solve(&a).unwrap_err().kind(), ErrorKind::Singular);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn solve<R: Operand<T>>(&self, right: R) -> Result<BatchSolution<T, S, D, R>, Error>
    where
        T: Field,
        S: SquareMatrices + Solve<R::Shape>,
    {
        const { require(check_system_size::<T, S, D, R>()) };
        self.solve_each_system(
            right,
            batched::Solve,
            #[inline(always)]
            |matrix, right| linalg::solve(matrix, right),
        )
    }

    /// As [`solve`](Self::solve), for a triangular matrix. Elements outside `triangle` are not read.
    ///
    /// # Errors
    /// [`Singular`](ErrorKind::Singular) for a zero on the diagonal, and otherwise as for [`solve`](Self::solve).
    ///
    /// ```
    /// use rankwise::{Triangle, prelude::*};
    ///
    /// let upper = tensor![[1.0, 2.0], [0.0, 4.0]];
    /// assert_eq!(upper.solve_triangular(tensor![5.0, 8.0], Triangle::Upper)?, tensor![1.0, 2.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn solve_triangular<R: Operand<T>>(
        &self,
        right: R,
        triangle: Triangle,
    ) -> Result<BatchSolution<T, S, D, R>, Error>
    where
        T: Field,
        S: SquareMatrices + Solve<R::Shape>,
    {
        const { require(check_system_size::<T, S, D, R>()) };
        self.solve_each_system(
            right,
            batched::NoBatchedKernel,
            #[inline(always)]
            |matrix, mut right| {
                linalg::solve_triangular(
                    |row, column| matrix.get(row, column),
                    triangle == Triangle::Lower,
                    &mut right,
                )
            },
        )
    }

    /// Solves `a.matmul(x) == right` for `x`, where `self` is the [`cholesky`](Self::cholesky) factor of `a`.
    ///
    /// # Errors
    /// As for [`solve_triangular`](Self::solve_triangular).
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let factor = tensor![[4.0, 2.0], [2.0, 10.0]].cholesky()?;
    /// assert_eq!(factor.cholesky_solve(tensor![8.0, 22.0])?, tensor![1.0, 2.0]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn cholesky_solve<R: Operand<T>>(
        &self,
        right: R,
    ) -> Result<BatchSolution<T, S, D, R>, Error>
    where
        T: Float,
        S: SquareMatrices + Solve<R::Shape>,
    {
        const { require(check_system_size::<T, S, D, R>()) };
        self.solve_each_system(
            right,
            batched::NoBatchedKernel,
            #[inline(always)]
            |factor, mut right| {
                linalg::solve_triangular(|row, column| factor.get(row, column), true, &mut right)?;
                linalg::solve_triangular(|row, column| factor.get(column, row), false, &mut right)
            },
        )
    }

    /// Copies each right-hand side, and calls `algorithm` to overwrite the copy with the solution.
    #[inline(always)]
    fn solve_each_system<R: Operand<T>>(
        &self,
        right: R,
        batched_kernel: impl LaneKernel<1>,
        algorithm: impl Fn(
            MatrixMut<'_, T, S::SquareExtent, S::SquareExtent>,
            MatrixMut<'_, T, S::SquareExtent, S::Columns>,
        ) -> Result<(), Failure>,
    ) -> Result<BatchSolution<T, S, D, R>, Error>
    where
        T: Field,
        S: SquareMatrices + Solve<R::Shape>,
    {
        let (shape, right) = (self.mapping().shape(), right.operand());
        let (_, order, _) = split_square_shape(shape)?;
        let SystemExtents {
            batch,
            columns,
            solution,
        } = check_system_shapes(shape, right.mapping().shape())?;
        let mut solution = broadcast_copy!(BatchSolution<T, S, D, R>, solution, right);
        self.for_each_matrix(
            (batch, order, order),
            batched_kernel,
            [borrow_buffer(&mut solution)],
            #[inline(always)]
            |matrix, _, [mut right]| algorithm(matrix, right.take_matrix(order, columns)),
        )?;
        Ok(solution)
    }

    /// The inverse of a square matrix. To multiply by it, [`solve`](Self::solve) is more accurate.
    ///
    /// # Errors
    /// As for [`solve`](Self::solve).
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[2.0, 1.0], [0.0, 4.0]].inverse()?, tensor![[0.5, -0.125], [0.0, 0.25]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn inverse(&self) -> Result<OwnedTensor<T, S, RowMajor, D::Placement>, Error>
    where
        T: Field,
        S: SquareMatrices,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        if const { !linalg::should_use_cofactors::<T>(S::KNOWN) } {
            return self.invert_by_elimination();
        }
        let copy = try_allocate!(RowMajorOutput<T, S, T, D>, self.clone_to_owned(), unreachable!());
        match linalg::try_cofactor_inverse(copy.as_contiguous_slice().unwrap_or(&[])) {
            Some(inverse) => TensorBase::from_positions(
                self.shape(),
                #[inline(always)]
                move |index| inverse[index],
            ),
            None => linalg::call_cold(|| self.invert_by_elimination()),
        }
    }

    #[inline(always)]
    fn invert_by_elimination(&self) -> Result<RowMajorOutput<T, S, T, D>, Error>
    where
        T: Field,
        S: SquareMatrices,
    {
        let extents @ (_, order, _) = split_square_shape(self.mapping().shape())?;
        let mut inverse = zeros!(RowMajorOutput<T, S, T, D>, self.shape());
        self.for_each_matrix(
            extents,
            batched::Inverse,
            [borrow_buffer(&mut inverse)],
            #[inline(always)]
            |matrix, _, [mut inverse]| {
                let mut inverse = inverse.take_matrix(order, order);
                inverse.set_identity();
                linalg::solve(matrix, inverse)
            },
        )?;
        Ok(inverse)
    }

    /// The lower triangular `l` for which `l.matmul(l.transpose())` is this matrix.
    ///
    /// It is computed from the lower triangle.
    ///
    /// # Errors
    /// - [`NotSymmetric`](ErrorKind::NotSymmetric) if the upper triangle is neither zero nor the transpose of
    ///   the lower one. Elements `[i, j]` and `[j, i]` may differ by 10% in `f32` and 1e-5 in `f64`, relative to
    ///   the geometric mean of `[i, i]` and `[j, j]`. That admits the rounding drift of a Kalman filter's covariance.
    /// - [`NotPositiveDefinite`](ErrorKind::NotPositiveDefinite) if the matrix is indefinite, or
    ///   semidefinite to within rounding. The guarantees of [`solve`](Self::solve) for singular matrices
    ///   apply to semidefinite matrices here.
    /// - [`NotFinite`](ErrorKind::NotFinite) if it contains NaN or an infinity, in either triangle.
    /// - [`ShapeMismatch`](ErrorKind::ShapeMismatch) if a runtime shape is not square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[4.0, 2.0], [2.0, 10.0]].cholesky()?, tensor![[2.0, 0.0], [1.0, 3.0]]);
    /// assert!(tensor![[1.0, 2.0], [2.0, 1.0]].cholesky().is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn cholesky(&self) -> Result<OwnedTensor<T, S, RowMajor, D::Placement>, Error>
    where
        T: Float,
        S: SquareMatrices,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        let extents @ (_, order, _) = split_square_shape(self.mapping().shape())?;
        let mut factor = zeros!(RowMajorOutput<T, S, T, D>, self.shape());
        self.for_each_matrix(
            extents,
            batched::Cholesky,
            [borrow_buffer(&mut factor)],
            #[inline(always)]
            |matrix, _, [mut factor]| linalg::cholesky(matrix, factor.take_matrix(order, order)),
        )?;
        Ok(factor)
    }
}

/// Returns an error if the copy of the matrix or the solution exceeds the inline size limit.
const fn check_system_size<T, S, D: Storage<T>, R: Operand<T>>() -> Result<(), Error>
where
    S: SquareMatrices + Solve<R::Shape>,
{
    const_try!(fits_inline::<T, S, D::Placement>());
    fits_inline::<T, SolutionShape<S, R::Shape>, CombinedPlacement<T, D, R>>()
}
