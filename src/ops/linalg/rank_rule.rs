//! The two rules by which least squares decides the rank of a matrix.

use crate::error::{Error, bail};
use crate::linalg::{ColumnBasis, Failure, MatrixMut, PseudoInverse, Scratch, SvdFactorization};
use crate::ops::Float;
use crate::shape::{Const, Dim};

/// A rule for the numerical rank. It is a type parameter, so that a program links only the algorithm that it
/// calls.
pub(super) trait RankRule<T>: Copy {
    /// Returns the size of the scratch buffer, as a multiple of the size of one matrix.
    fn scratch_matrix_count(self) -> impl Dim;

    fn compute_rank<M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'_, T>,
    ) -> Result<usize, Failure>;

    fn invert_matrix<'a, M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'a, T>,
    ) -> Result<PseudoInverse<'a, T, M, N>, Failure>;
}

/// The default rule, which [`ColumnBasis`] implements.
#[derive(Clone, Copy)]
pub(super) struct ColumnwiseRounding;

impl<T: Float> RankRule<T> for ColumnwiseRounding {
    #[inline(always)]
    fn scratch_matrix_count(self) -> impl Dim {
        Const::<4>
    }

    #[inline(always)]
    fn compute_rank<M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'_, T>,
    ) -> Result<usize, Failure> {
        Ok(ColumnBasis::new(matrix, scratch)?.rank())
    }

    #[inline(always)]
    fn invert_matrix<'a, M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'a, T>,
    ) -> Result<PseudoInverse<'a, T, M, N>, Failure> {
        Ok(ColumnBasis::new(matrix, scratch)?.into_pseudo_inverse())
    }
}

/// Singular values up to `tolerance` times the largest count as zero.
#[derive(Clone, Copy)]
pub(super) struct SingularValueCutoff<T> {
    tolerance: T,
}

impl<T: Float> SingularValueCutoff<T> {
    /// Returns an error if `tolerance` is negative or NaN.
    #[inline(always)]
    pub fn new(tolerance: T) -> Result<Self, Error> {
        const fn reject_tolerance() -> Result<(), Error> {
            bail!(
                InvalidArgument,
                "expected `tolerance` >= 0, found a negative value or NaN"
            )
        }
        let validity = if tolerance >= T::ZERO {
            Ok(())
        } else {
            const { reject_tolerance() }
        };
        validity.map(|()| Self { tolerance })
    }
}

impl<T: Float> RankRule<T> for SingularValueCutoff<T> {
    #[inline(always)]
    fn scratch_matrix_count(self) -> impl Dim {
        Const::<7>
    }

    #[inline(always)]
    fn compute_rank<M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'_, T>,
    ) -> Result<usize, Failure> {
        Ok(SvdFactorization::<_, _, _, false>::new(matrix, scratch)?.compute_rank(self.tolerance))
    }

    #[inline(always)]
    fn invert_matrix<'a, M: Dim, N: Dim>(
        self,
        matrix: MatrixMut<'_, T, M, N>,
        scratch: Scratch<'a, T>,
    ) -> Result<PseudoInverse<'a, T, M, N>, Failure> {
        Ok(SvdFactorization::<_, _, _, true>::new(matrix, scratch)?
            .into_pseudo_inverse(self.tolerance))
    }
}
