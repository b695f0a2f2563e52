//! Runs an algorithm on each matrix of a batch, and reports the index of a matrix that fails.

use crate::element::Field;
use crate::error::Arg::{List, Number};
use crate::error::{Error, ErrorKind, bail, const_try};
use crate::exec::CheckedZip;
use crate::limits::{MAX_INLINE_BYTES, MAX_RANK};
use crate::linalg::batched::{self, LaneKernel};
use crate::linalg::{Failure, MatrixMut, Scratch};
use crate::marker::{Flag, Layout, Placement, RowMajor};
use crate::shape::checks::{count, get_extent_from_end};
use crate::shape::matrices::{BatchedMatrixShape, BatchedVectorShape, Matrices, MatrixAxes};
use crate::shape::{Const, Dim, Shape};
use crate::storage::{Owned, OwnedTensor, Storage, TensorBase, fits_inline};

/// A row-major tensor of `U` with the shape `X` and the placement of the storage `D`.
pub(super) type RowMajorOutput<U, X, T, D> =
    OwnedTensor<U, X, RowMajor, <D as Storage<T>>::Placement>;

/// A vector of `Len` elements for each matrix of a tensor with shape `S` and storage `D`.
pub type BatchedVector<U, T, S, Len, D> = RowMajorOutput<U, BatchedVectorShape<S, Len>, T, D>;

/// A matrix for each matrix of a tensor with shape `S` and storage `D`.
pub type BatchedMatrix<T, S, Rows, Columns, D> =
    RowMajorOutput<T, BatchedMatrixShape<S, Rows, Columns>, T, D>;

/// A scalar `U` if the shape `S` has two axes, and otherwise a tensor with one `U` per matrix.
pub type BatchedScalar<U, T, S, D> = <<S as MatrixAxes>::IsOneMatrix as Flag>::If<
    U,
    RowMajorOutput<U, <S as MatrixAxes>::BatchShape, T, D>,
>;

/// Unwraps the newly allocated tensor in `$result`, or returns its error. An inline tensor cannot fail to
/// allocate, so it bypasses `?`, which would copy it piecewise.
///
/// A large inline tensor is built by `$large` instead, to avoid a `Result` on the stack.
macro_rules! try_allocate {
    ($tensor:ty, $result:expr, $large:expr) => {
        if const { <$tensor>::LARGE } {
            $large
        } else {
            let result: Result<$tensor, $crate::error::Error> = $result;
            if const { <$tensor>::ON_HEAP } {
                result?
            } else {
                $crate::error::or_panic(result)
            }
        }
    };
}
pub(super) use try_allocate;

/// Allocates a zeroed `$tensor` of `$shape`, or returns the error from the enclosing function.
macro_rules! zeros {
    ($tensor:ty, $shape:expr) => {
        $crate::ops::linalg::batch::try_allocate!(
            $tensor,
            <$tensor>::from_elem($shape, num_traits::Zero::zero()),
            <$tensor>::from_elem_large(num_traits::Zero::zero())
        )
    };
}
pub(super) use zeros;

/// Broadcasts `$source` to `$shape` in a new `$tensor`, or returns the error from the enclosing function.
macro_rules! broadcast_copy {
    ($tensor:ty, $shape:expr, $source:expr) => {{
        let elements = $crate::exec::CheckedZip::new($shape, ($source,))?;
        $crate::ops::linalg::batch::try_allocate!(
            $tensor,
            elements.map_outlined(|(&element,)| element),
            elements.map_large(|(&element,)| element)
        )
    }};
}
pub(super) use broadcast_copy;

/// The maximum number of temporary matrices that an algorithm uses, excluding its results.
const MAX_SCRATCH_MATRICES: usize = 8;

/// Returns an error if a decomposition's results or scratch buffers exceed the inline size limit.
pub(super) const fn check_decomposition_size<T, S: Matrices, D: Storage<T>>() -> Result<(), Error> {
    const_try!(fits_inline::<T, S, D::Placement>());
    if fits_inline::<T, (Const<MAX_SCRATCH_MATRICES>, S::MatrixRows, S::MatrixColumns), D::Placement>()
        .is_err()
    {
        bail!(
            OutOfMemory,
            "a matrix of shape {} is too large to decompose on the stack, where the limit is {} bytes; use a `HeapTensor`, or call `on_heap()` first",
            List(&[S::MatrixRows::KNOWN, S::MatrixColumns::KNOWN]),
            Number(MAX_INLINE_BYTES / MAX_SCRATCH_MATRICES)
        );
    }
    Ok(())
}

#[inline(always)]
pub(super) fn borrow_buffer<T, S: Shape>(
    tensor: &mut TensorBase<T, S, RowMajor, Owned<T, S, impl Placement>>,
) -> Scratch<'_, T> {
    Scratch(tensor.as_contiguous_slice_mut().unwrap_or(&mut []))
}

impl<T: Field, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Calls `algorithm` for each index of `batch`, to which the leading axes of `self` broadcast. The
    /// arguments are a copy of the matrix, the batch index, and the chunk of each of `outputs` for that
    /// index.
    ///
    /// `batched_kernel` computes the same results for several matrices at once, and `algorithm` is the
    /// fallback for its invalid lanes. If `self` is empty, neither is called and `outputs` are unchanged.
    #[inline(always)]
    pub(super) fn for_each_matrix<B: Shape, M: Dim, N: Dim, const OUTPUTS: usize>(
        &self,
        (batch, rows, columns): (B, M, N),
        batched_kernel: impl LaneKernel<OUTPUTS>,
        mut outputs: [Scratch<'_, T>; OUTPUTS],
        mut algorithm: impl FnMut(
            MatrixMut<'_, T, M, N>,
            usize,
            [Scratch<'_, T>; OUTPUTS],
        ) -> Result<(), Failure>,
    ) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        let shape = self.mapping().shape();
        if const { matches!(B::RANK, Some(0)) } {
            let mut copy = try_allocate!(
                RowMajorOutput<T, S, T, D>,
                self.clone_to_owned(),
                CheckedZip::single(self).map_large(|(&element,)| element)
            );
            let matrix = borrow_buffer(&mut copy).take_matrix(rows, columns);
            if batched::run_single(batched_kernel, &matrix, &mut outputs) {
                return Ok(());
            }
            return algorithm(matrix, 0, outputs)
                .map_err(|failure| make_matrix_error(shape, 0, failure));
        }
        let (mut matrix_count, are_outputs_empty) = (
            batch.with_dims(count),
            outputs.iter().all(|output| output.0.is_empty()),
        );
        if matrix_count == 0 {
            return Ok(());
        }
        let copy: RowMajorOutput<T, S, T, D>;
        let elements = match self.as_row_major_slice() {
            Some(elements) => elements,
            None => {
                copy = self.clone_to_owned()?;
                copy.as_contiguous_slice().unwrap_or(&[])
            }
        };
        let mut matrix_buffer = zeros!(RowMajorOutput<T, (M, N), T, D>, (rows, columns));
        let len = matrix_buffer.len();
        if are_outputs_empty && len > 0 {
            // Each matrix is checked once, even if an empty right-hand side broadcasts the batch.
            matrix_count = elements.len() / len;
        }
        let is_broadcast = matrix_count.checked_mul(len) != Some(elements.len());
        let mut valid_bits = 0;
        for index in 0..matrix_count {
            if index % batched::MAX_BATCH_LEN == 0 && !is_broadcast {
                valid_bits = batched::run_batched(
                    batched_kernel,
                    (rows, columns),
                    elements,
                    &mut outputs,
                    index..matrix_count,
                );
            }
            if valid_bits >> (index % batched::MAX_BATCH_LEN) & 1 == 1 {
                continue;
            }
            let source_index = if is_broadcast {
                get_source_index(&batch, shape, index)
            } else {
                index
            };
            let mut matrix = borrow_buffer(&mut matrix_buffer).take_matrix(rows, columns);
            let source = elements.get(source_index * len..).unwrap_or(&[]);
            matrix
                .elements_mut()
                .iter_mut()
                .zip(source)
                .for_each(|(destination, &element)| *destination = element);
            algorithm(
                matrix,
                index,
                Scratch::borrow_chunks(&mut outputs, index..index + 1, matrix_count),
            )
            .map_err(|failure| make_matrix_error(shape, source_index, failure))?;
        }
        Ok(())
    }

    /// As [`Self::for_each_matrix`], and also passes `algorithm` a scratch buffer of `scratch_shape`.
    /// If `self` is empty, no buffer is allocated, since its other extents may be huge.
    #[inline(always)]
    pub(super) fn for_each_matrix_with_scratch<
        B: Shape,
        M: Dim,
        N: Dim,
        X: Shape,
        const OUTPUTS: usize,
    >(
        &self,
        extents: (B, M, N),
        scratch_shape: X,
        batched_kernel: impl LaneKernel<OUTPUTS>,
        outputs: [Scratch<'_, T>; OUTPUTS],
        mut algorithm: impl FnMut(
            MatrixMut<'_, T, M, N>,
            usize,
            Scratch<'_, T>,
            [Scratch<'_, T>; OUTPUTS],
        ) -> Result<(), Failure>,
    ) -> Result<(), Error> {
        if self.is_empty() {
            return Ok(());
        }
        let mut scratch = zeros!(RowMajorOutput<T, X, T, D>, scratch_shape);
        self.for_each_matrix(
            extents,
            batched_kernel,
            outputs,
            #[inline(always)]
            |matrix, index, outputs| algorithm(matrix, index, borrow_buffer(&mut scratch), outputs),
        )
    }
}

/// Maps the flat `index` in the broadcast shape `batch` to the flat index of a matrix in a tensor of `shape`.
#[inline]
fn get_source_index(batch: &impl Shape, shape: &impl Shape, mut index: usize) -> usize {
    let (mut source_index, mut stride) = (0, 1);
    batch.with_dims(|batch| {
        for (axis_from_end, &extent) in batch.iter().rev().enumerate() {
            let source_extent = shape
                .with_dims(|dims| get_extent_from_end(dims, axis_from_end + 2))
                .max(1);
            source_index += index % source_extent * stride;
            (index, stride) = (index / extent.max(1), stride * source_extent);
        }
    });
    source_index
}

/// Returns the error for the matrix at `index`. For a single static matrix, the error is a compile-time
/// constant, so firmware does not link `describe_failure`.
#[inline(always)]
fn make_matrix_error<S: Shape>(shape: &S, index: usize, failure: Failure) -> Error {
    if const { S::Runtime::SET || S::KNOWN.len() > 2 } {
        return shape.with_dims(|dims| describe_failure(dims, index, failure));
    }
    match failure {
        Failure::Singular => const { describe_failure(S::KNOWN, 0, Failure::Singular) },
        Failure::NotPositiveDefinite => {
            const { describe_failure(S::KNOWN, 0, Failure::NotPositiveDefinite) }
        }
        Failure::NotSymmetric => const { describe_failure(S::KNOWN, 0, Failure::NotSymmetric) },
        Failure::NotFinite => const { describe_failure(S::KNOWN, 0, Failure::NotFinite) },
        Failure::NoConvergence => const { describe_failure(S::KNOWN, 0, Failure::NoConvergence) },
    }
}

#[cold]
const fn describe_failure(dims: &[usize], mut index: usize, failure: Failure) -> Error {
    let (kind, single_message, batch_message) = match failure {
        Failure::Singular => (
            ErrorKind::Singular,
            "the matrix of shape {} is singular",
            "in the batch of shape {}, the matrix at {} is singular",
        ),
        Failure::NotPositiveDefinite => (
            ErrorKind::NotPositiveDefinite,
            "the matrix of shape {} is not positive definite",
            "in the batch of shape {}, the matrix at {} is not positive definite",
        ),
        Failure::NotSymmetric => (
            ErrorKind::NotSymmetric,
            "the matrix of shape {} is not symmetric",
            "in the batch of shape {}, the matrix at {} is not symmetric",
        ),
        Failure::NotFinite => (
            ErrorKind::NotFinite,
            "NaN, infinity or overflow in a system of shape {}",
            "in the batch of shape {}, the matrix at {} leads to NaN, infinity or overflow",
        ),
        Failure::NoConvergence => (
            ErrorKind::NoConvergence,
            "the iteration on the matrix of shape {} did not converge",
            "in the batch of shape {}, the iteration on the matrix at {} did not converge",
        ),
    };
    let mut coordinates = [0; MAX_RANK];
    match (
        dims,
        coordinates.split_at_mut_checked(dims.len().saturating_sub(2)),
    ) {
        ([leading @ .., _, _], Some((position, _))) if !leading.is_empty() => {
            let (mut leading, mut unfilled) = (leading, &mut *position);
            while let ([outer_extents @ .., extent @ 1..=usize::MAX], [rest @ .., coordinate]) =
                (leading, unfilled)
            {
                (*coordinate, index) = (index % *extent, index / *extent);
                (leading, unfilled) = (outer_extents, rest);
            }
            Error::new(kind, batch_message, &[List(dims), List(position)])
        }
        _ => Error::new(kind, single_message, &[List(dims)]),
    }
}
