//! Functions of a matrix: determinants, norms, powers and the exponential.

use num_traits::One;

use rankwise_macros::with_try_variant;

use super::batch::{
    BatchedScalar, RowMajorOutput, borrow_buffer, check_decomposition_size, try_allocate, zeros,
};
use crate::element::{Field, Semiring};
use crate::error::{Error, or_panic, require};
use crate::linalg::{self, SvdFactorization, batched, norm};
use crate::marker::{Flag, Layout, RowMajor};
use crate::ops::Float;
use crate::shape::matrices::{
    Matrices, MatrixAxes, SingleMatrixFlag, SquareMatrices, make_not_square_error,
    split_matrix_shape, split_square_shape,
};
use crate::shape::{Const, Dim, Shape, Unit};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};

/// A scalar `T` if the shape `S` has two axes or a dynamic rank, and otherwise a tensor with one `T` per
/// matrix.
pub type Determinant<T, S, D> = <<S as MatrixAxes>::MayBeOneMatrix as Flag>::If<
    T,
    RowMajorOutput<T, <S as MatrixAxes>::BatchShape, T, D>,
>;

/// The result of [`slogdet`](TensorBase::slogdet). The determinant is `sign × exp(logabsdet)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Slogdet<X> {
    /// 1, -1, or 0 if elimination encounters a zero pivot.
    pub sign: X,
    /// The natural logarithm of the determinant's absolute value.
    pub logabsdet: X,
}

/// Which [`matrix_norm`](TensorBase::matrix_norm) to take. The names are those of NumPy's `ord`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MatrixNorm {
    /// The square root of the sum of squares.
    #[default]
    Frobenius,
    /// The sum of the singular values.
    Nuclear,
    /// The maximum sum of absolute values in a column.
    One,
    /// The minimum sum of absolute values in a column.
    MinusOne,
    /// The largest singular value.
    #[doc(alias = "Spectral")]
    Two,
    /// The smallest singular value.
    MinusTwo,
    /// The maximum sum of absolute values in a row.
    Infinity,
    /// The minimum sum of absolute values in a row.
    MinusInfinity,
}

/// # Functions of a matrix
///
/// Leading axes are a batch, as they are for [`solve`](Self::solve).
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The determinant of a square matrix.
    ///
    /// As in NumPy, the result is zero to within rounding for a singular matrix, NaN for a matrix that
    /// contains NaN, and 1 for an empty matrix. A representable determinant is correct even if a partial
    /// product of the pivots overflows or underflows. For elements other than `f32` and `f64`, the ratio of
    /// any two rows must also be representable. For a singular matrix of dual numbers, only first derivatives
    /// are correct.
    ///
    /// For a batch, it returns a tensor of determinants. A tensor of dynamic rank must have exactly two axes.
    ///
    /// # Panics
    /// If a runtime shape is not square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1.0, 3.0], [2.0, 4.0]].determinant(), -2.0);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    #[must_use]
    #[doc(alias = "det")]
    pub fn determinant(&self) -> Determinant<T, S, D>
    where
        T: Field,
        S: SquareMatrices,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.compute_determinant())
    }

    #[inline(always)]
    fn compute_determinant(&self) -> Result<Determinant<T, S, D>, Error>
    where
        T: Field,
        S: SquareMatrices,
    {
        if const { S::RANK.is_none() } && self.rank() != 2 {
            return Err(self.mapping().shape().with_dims(make_not_square_error));
        }
        let extents = split_square_shape(self.mapping().shape())?;
        let mut results = zeros!(RowMajorOutput<T, S::BatchShape, T, D>, extents.0);
        if self.is_empty() {
            borrow_buffer(&mut results).0.fill(T::one());
        }
        self.for_each_matrix(
            extents,
            batched::Determinant,
            [borrow_buffer(&mut results)],
            #[inline(always)]
            |matrix, _, [mut result]| {
                result
                    .take_vector(Unit)
                    .set_element(0, linalg::determinant(matrix));
                Ok(())
            },
        )?;
        Ok(S::MayBeOneMatrix::select(results, into_scalar))
    }

    /// The sign of the determinant and the logarithm of its absolute value. Both are representable even if
    /// the determinant overflows or underflows.
    ///
    /// # Errors
    /// If the matrix contains NaN or an infinity, or a runtime shape is not square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let huge = (Tensor2::<f32, 3, 3>::eye() * -1e30).slogdet()?;
    /// assert_eq!((huge.sign, huge.logabsdet.round()), (-1.0, 207.0));
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn slogdet(&self) -> Result<Slogdet<BatchedScalar<T, T, S, D>>, Error>
    where
        T: Float,
        S: SquareMatrices,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        let extents = split_square_shape(self.mapping().shape())?;
        let mut signs = zeros!(RowMajorOutput<T, S::BatchShape, T, D>, extents.0);
        let mut logarithms = zeros!(RowMajorOutput<T, S::BatchShape, T, D>, extents.0);
        if self.is_empty() {
            borrow_buffer(&mut signs).0.fill(T::ONE);
        }
        let outputs = [borrow_buffer(&mut signs), borrow_buffer(&mut logarithms)];
        self.for_each_matrix(
            extents,
            batched::NoBatchedKernel,
            outputs,
            #[inline(always)]
            |matrix, _, [mut sign, mut logarithm]| {
                let parts = linalg::log_determinant(matrix)?;
                sign.take_vector(Unit).set_element(0, parts.0);
                logarithm.take_vector(Unit).set_element(0, parts.1);
                Ok(())
            },
        )?;
        Ok(Slogdet {
            sign: S::IsOneMatrix::select(signs, into_scalar),
            logabsdet: S::IsOneMatrix::select(logarithms, into_scalar),
        })
    }

    /// A norm of the matrix in the last two axes. For two other axes, [`permute`](crate::Transform::permute) first.
    /// The norm of an empty matrix is 0.
    ///
    /// # Errors
    /// If the matrix contains NaN or an infinity, or the norm overflows.
    ///
    /// ```
    /// use rankwise::{MatrixNorm, prelude::*};
    ///
    /// let a = tensor![[1.0, -2.0], [0.0, 4.0]];
    /// assert_eq!(a.matrix_norm(MatrixNorm::One)?, 6.0);
    /// assert_eq!(a.matrix_norm(MatrixNorm::Infinity)?, 4.0);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    pub fn matrix_norm(&self, kind: MatrixNorm) -> Result<BatchedScalar<T, T, S, D>, Error>
    where
        T: Float,
        S: Matrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        let extents @ (batch, rows, columns) = split_matrix_shape(self.mapping().shape())?;
        let mut norms = zeros!(RowMajorOutput<T, S::BatchShape, T, D>, batch);
        self.for_each_matrix_with_scratch(
            extents,
            (Const::<7>, rows, columns),
            batched::NoBatchedKernel,
            [borrow_buffer(&mut norms)],
            #[inline(always)]
            |matrix, _, scratch, [mut result]| {
                matrix.check_finite()?;
                let norm = match kind {
                    MatrixNorm::Frobenius => Some(norm::compute_frobenius_norm(matrix)?),
                    MatrixNorm::One => norm::reduce_magnitude_sums(&matrix, false, T::max),
                    MatrixNorm::MinusOne => norm::reduce_magnitude_sums(&matrix, false, T::min),
                    MatrixNorm::Infinity => norm::reduce_magnitude_sums(&matrix, true, T::max),
                    MatrixNorm::MinusInfinity => norm::reduce_magnitude_sums(&matrix, true, T::min),
                    MatrixNorm::Nuclear | MatrixNorm::Two | MatrixNorm::MinusTwo => {
                        let svd = SvdFactorization::<_, _, _, false>::new(matrix, scratch)?;
                        match kind {
                            MatrixNorm::Two => svd.values().reduce(T::max),
                            MatrixNorm::MinusTwo => svd.values().reduce(T::min),
                            _ => svd.sum_values(),
                        }
                    }
                };
                let mut result = result.take_vector(Unit);
                result.set_element(0, norm.unwrap_or(T::ZERO));
                result.check_finite()
            },
        )?;
        Ok(S::IsOneMatrix::select(norms, into_scalar))
    }

    /// The matrix exponential, by a Padé approximant with scaling and squaring.
    ///
    /// A stiff diagonal or triangular matrix, such as that of a decay chain, keeps its slow components.
    ///
    /// # Errors
    /// If the matrix contains NaN or an infinity, the result overflows, or a runtime shape is not square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let half_turn = (tensor![[0.0, -1.0], [1.0, 0.0]] * core::f64::consts::PI).expm()?;
    /// assert!((half_turn + Tensor2::<f64, 2, 2>::eye()).norm() < 1e-14);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    #[doc(alias = "matrix_exp")]
    pub fn expm(&self) -> Result<OwnedTensor<T, S, RowMajor, D::Placement>, Error>
    where
        T: Float,
        S: SquareMatrices,
    {
        const { require(check_decomposition_size::<T, S, D>()) };
        let extents @ (_, order, _) = split_square_shape(self.mapping().shape())?;
        let mut result = zeros!(RowMajorOutput<T, S, T, D>, self.shape());
        self.for_each_matrix_with_scratch(
            extents,
            (Const::<6>, order, order),
            batched::NoBatchedKernel,
            [borrow_buffer(&mut result)],
            #[inline(always)]
            |matrix, _, scratch, [mut result]| {
                linalg::exponential(matrix, scratch, result.take_matrix(order, order))
            },
        )?;
        Ok(result)
    }

    /// The product of `exponent` copies of the matrix, by repeated squaring. For 0 it is the identity.
    /// For a negative power, take the [`inverse`](Self::inverse) first.
    ///
    /// # Panics
    /// If a runtime shape is not square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1, 1], [1, 0]].matrix_power(10), tensor![[89, 55], [55, 34]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn matrix_power(&self, exponent: u32) -> OwnedTensor<T, S, RowMajor, D::Placement>
    where
        T: Semiring + One,
        S: SquareMatrices,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.compute_matrix_power(exponent))
    }

    #[inline(always)]
    fn compute_matrix_power(&self, exponent: u32) -> Result<RowMajorOutput<T, S, T, D>, Error>
    where
        T: Semiring + One,
        S: SquareMatrices,
    {
        let order = split_square_shape(self.mapping().shape())?.1.size().max(1);
        let Some(highest_bit) = exponent.checked_ilog2() else {
            let is_on_diagonal = |index: usize| index / order % order == index % order;
            return TensorBase::from_positions(self.shape(), |index| {
                if is_on_diagonal(index) {
                    T::one()
                } else {
                    T::zero()
                }
            });
        };
        let mut power = try_allocate!(
            RowMajorOutput<T, S, T, D>,
            self.clone_to_owned(), self.clone_to_owned()?
        );
        let mut square = zeros!(RowMajorOutput<T, S, T, D>, self.shape());
        for bit in (0..highest_bit).rev() {
            power.try_matmul_into(&power, &mut square)?;
            if exponent >> bit & 1 == 1 {
                square.try_matmul_into(self, &mut power)?;
            } else {
                core::mem::swap(&mut power, &mut square);
            }
        }
        Ok(power)
    }
}

/// Returns the element of a `tensor` of length 1.
#[inline(always)]
pub(super) fn into_scalar<U: Copy, X: Shape>(
    tensor: TensorBase<U, X, RowMajor, impl Storage<U>>,
) -> U {
    tensor.as_contiguous_slice().unwrap_or(&[])[0]
}
