//! Shape rules of the solvers and decompositions, as trait bounds and as runtime checks.
//!
//! The last two axes are a matrix, and those before them are a batch. The traits' items have long
//! names so that they clash with no other bound's in generic code.

use super::arithmetic::{Compute, Computed, Minimum};
use super::axis_vec::PerAxis;
use super::checks::{get_extent_from_end, shape_from_dims};
use super::definition::{Broadcast, DynRank, Shape};
use super::extent::{Dim, Dyn, MatchDim, Unit};
use super::product::{batch_rank, core_rank};
use crate::error::Arg::List;
use crate::error::{Error, bail};
use crate::marker::{Flag, No, Yes};
use crate::sealed::{Sealed, SealedOver};

/// A type-level flag that selects the result type for a single matrix or for a batch.
pub trait SingleMatrixFlag: Flag {
    type Shape<SingleOutput: Shape, BatchOutput: Shape>: Shape;

    fn select<SingleOutput, BatchOutput>(
        batch_output: BatchOutput,
        unwrap: impl FnOnce(BatchOutput) -> SingleOutput,
    ) -> Self::If<SingleOutput, BatchOutput>;
}

impl SingleMatrixFlag for Yes {
    type Shape<SingleOutput: Shape, BatchOutput: Shape> = SingleOutput;

    #[inline(always)]
    fn select<SingleOutput, BatchOutput>(
        batch_output: BatchOutput,
        unwrap: impl FnOnce(BatchOutput) -> SingleOutput,
    ) -> SingleOutput {
        unwrap(batch_output)
    }
}

impl SingleMatrixFlag for No {
    type Shape<SingleOutput: Shape, BatchOutput: Shape> = BatchOutput;

    #[inline(always)]
    fn select<SingleOutput, BatchOutput>(
        batch_output: BatchOutput,
        _: impl FnOnce(BatchOutput) -> SingleOutput,
    ) -> BatchOutput {
        batch_output
    }
}

/// The batch shape and matrix extents of a shape that implements [`Matrices`].
// Shapes of rank 0 and 1 implement it too. Otherwise a method's return type would be undefined, and the
// compiler would not report the unmet bound.
pub trait MatrixAxes: Shape {
    /// The axes before the last two.
    type BatchShape: Shape;
    /// The extent of the second-to-last axis.
    type MatrixRows: Dim;
    /// The extent of the last axis.
    type MatrixColumns: Dim;
    /// `Yes` if the static rank is 2.
    #[doc(hidden)]
    type IsOneMatrix: SingleMatrixFlag;
    /// `Yes` if the rank is 2 or dynamic.
    #[doc(hidden)]
    type MayBeOneMatrix: SingleMatrixFlag;
}

/// Shapes that are, or may be, a matrix or a batch of matrices.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not a matrix, or a batch of matrices",
    label = "needs at least two axes",
    note = "make a vector a column with `insert_axis(Axis::<1>)`"
)]
pub trait Matrices: MatrixAxes {}

/// Shapes that are, or may be, a square matrix or a batch of them.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` is not a square matrix, or a batch of them",
    label = "the last two axes need one extent",
    note = "for least squares, use `lstsq` or `pinv`"
)]
pub trait SquareMatrices: Matrices {
    /// The number of rows, and of columns.
    type SquareExtent: Dim;
}

/// Matrix shapes whose smaller extent is available as a type: both extents are literals, or one is `Dyn`. For
/// other shapes, use [`Decompose`](crate::Decompose).
#[diagnostic::on_unimplemented(
    message = "the compiler cannot compare the matrix extents of shape `{Self}`",
    label = "needs a matrix whose extents are `Dyn`, or literals up to 4096"
)]
pub trait MinDim: Matrices {
    /// The smaller of the last two extents.
    type MinExtent: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: Matrices<MatrixRows: Compute<Minimum, S::MatrixColumns>>> MinDim for S {
    type MinExtent = Computed<S::MatrixRows, Minimum, S::MatrixColumns>;
}

/// The batch shape of `S`, followed by the extent `Len`.
pub type BatchedVectorShape<S, Len> = <<S as MatrixAxes>::BatchShape as Shape>::Appended<Len>;

/// The batch shape of `S`, followed by the extents `Rows` and `Columns`.
pub type BatchedMatrixShape<S, Rows, Columns> =
    <BatchedVectorShape<S, Rows> as Shape>::Appended<Columns>;

/// Matrix shapes for which [`solve`](crate::TensorBase::solve) and the other solvers accept a right-hand side
/// of shape `R`.
#[diagnostic::on_unimplemented(
    message = "a matrix of shape `{Self}` cannot be solved for a right-hand side of shape `{R}`",
    label = "a matrix `[.., M, N]` needs `[M]` or `[.., M, K]`, and the leading axes must broadcast",
    note = "a batch of vectors is `[.., M, 1]`: add that axis with `insert_axis`"
)]
pub trait Solve<R>: Sealed + SealedOver<R> {
    /// The number of columns on the right-hand side.
    #[doc(hidden)]
    type Columns: Dim;
    /// The leading axes of both sides, broadcast together.
    #[doc(hidden)]
    type SystemBatch: Shape;
    #[doc(hidden)]
    type SolutionShape<Unknowns: Dim>: Shape;
}

/// The shape of a right-hand side for matrices with the row count `Rows` and the batch shape `Batch`.
pub trait RhsShape<Batch, Rows>: Sealed {
    type Columns: Dim;
    type Batch: Shape;
    type Solution<Unknowns: Dim>: Shape;
}

impl<Batch: Shape, Rows: MatchDim<Len>, Len> RhsShape<Batch, Rows> for (Len,) {
    type Columns = Unit;
    type Batch = Batch;
    type Solution<Unknowns: Dim> = Batch::Appended<Unknowns>;
}

impl<Batch, Rows> RhsShape<Batch, Rows> for DynRank {
    type Columns = Dyn;
    type Batch = Self;
    type Solution<Unknowns: Dim> = Self;
}

macro_rules! impl_matrix_shapes {
    ($($single:ty: [$($axis:ident)*];)+) => {$(
        impl<$($axis: Dim,)* M: Dim, N: Dim> MatrixAxes for ($($axis,)* M, N) {
            type BatchShape = ($($axis,)*);
            type MatrixRows = M;
            type MatrixColumns = N;
            type IsOneMatrix = $single;
            type MayBeOneMatrix = $single;
        }

        #[diagnostic::do_not_recommend]
        impl<$($axis: Dim,)* M: Dim, N: Dim> Matrices for ($($axis,)* M, N) {}

        #[diagnostic::do_not_recommend]
        impl<$($axis: Dim,)* M: Dim + MatchDim<N>, N: Dim> SquareMatrices for ($($axis,)* M, N) {
            type SquareExtent = <M as MatchDim<N>>::Output;
        }

        impl<Batch, Rows: MatchDim<M>, $($axis,)* M, K: Dim> RhsShape<Batch, Rows> for ($($axis,)* M, K)
        where
            Batch: Broadcast<($($axis,)*)>,
        {
            type Columns = K;
            type Batch = Batch::Output;
            type Solution<Unknowns: Dim> = <<Batch::Output as Shape>::Appended<Unknowns> as Shape>::Appended<K>;
        }

        #[diagnostic::do_not_recommend]
        impl<$($axis,)* M, N, R: RhsShape<($($axis,)*), M>> Solve<R> for ($($axis,)* M, N) {
            type Columns = R::Columns;
            type SystemBatch = R::Batch;
            type SolutionShape<Unknowns: Dim> = R::Solution<Unknowns>;
        }
    )+};
}
impl_matrix_shapes! {
    Yes: [];
    No: [A];
    No: [A B];
    No: [A B C];
    No: [A B C D];
    No: [A B C D E];
    No: [A B C D E F];
}

impl MatrixAxes for () {
    type BatchShape = ();
    type MatrixRows = Unit;
    type MatrixColumns = Unit;
    type IsOneMatrix = Yes;
    type MayBeOneMatrix = Yes;
}

impl<N: Dim> MatrixAxes for (N,) {
    type BatchShape = ();
    type MatrixRows = Unit;
    type MatrixColumns = N;
    type IsOneMatrix = Yes;
    type MayBeOneMatrix = Yes;
}

impl MatrixAxes for DynRank {
    type BatchShape = Self;
    type MatrixRows = Dyn;
    type MatrixColumns = Dyn;
    type IsOneMatrix = No;
    type MayBeOneMatrix = Yes;
}

#[diagnostic::do_not_recommend]
impl Matrices for DynRank {}

#[diagnostic::do_not_recommend]
impl SquareMatrices for DynRank {
    type SquareExtent = Dyn;
}

#[diagnostic::do_not_recommend]
impl<R: Shape> Solve<R> for DynRank {
    type Columns = Dyn;
    type SystemBatch = Self;
    type SolutionShape<Unknowns: Dim> = Self;
}

/// Returns the shape that has the extents of `batch`, followed by `last_extents`.
#[inline(always)]
pub(crate) fn append_extents<R: Shape>(
    batch: &impl Shape,
    last_extents: &[usize],
) -> Result<R, Error> {
    if const { !R::Runtime::SET } {
        return Ok(R::default());
    }
    batch.with_dims(|batch| {
        let mut dims = R::Dims::zeroed(batch.len() + last_extents.len());
        for (slot, &extent) in dims
            .as_mut()
            .iter_mut()
            .zip(batch.iter().chain(last_extents))
        {
            *slot = extent;
        }
        Ok(R::from_dims(dims))
    })
}

/// Splits `shape` into its batch shape, row count and column count.
#[inline(always)]
pub(crate) fn split_matrix_shape<S: Matrices>(
    shape: &S,
) -> Result<(S::BatchShape, S::MatrixRows, S::MatrixColumns), Error> {
    if const { !S::Runtime::SET } {
        return Ok(Default::default());
    }
    shape.with_dims(|dims| match *dims {
        [ref batch @ .., rows, columns] => Ok((
            Shape::from_dims(PerAxis::copied(batch)),
            Dim::from_size(rows),
            Dim::from_size(columns),
        )),
        _ => bail!(ShapeMismatch, "shape {} is not a matrix", List(dims)),
    })
}

/// As [`split_matrix_shape`], but returns an error if the matrices are not square.
#[inline(always)]
pub(crate) fn split_square_shape<S: SquareMatrices>(
    shape: &S,
) -> Result<(S::BatchShape, S::SquareExtent, S::SquareExtent), Error> {
    if const { !S::Runtime::SET } {
        return Ok(Default::default());
    }
    shape.with_dims(|dims| match *dims {
        [ref batch @ .., rows, columns] if rows == columns => {
            let order = Dim::from_size(rows);
            Ok((Shape::from_dims(PerAxis::copied(batch)), order, order))
        }
        _ => Err(make_not_square_error(dims)),
    })
}

pub(crate) const fn make_not_square_error(dims: &[usize]) -> Error {
    let kind = crate::error::ErrorKind::ShapeMismatch;
    Error::new(kind, "shape {} is not a square matrix", &[List(dims)])
}

/// Returns an error if `rows < columns`, since generic decompositions use `columns` as the smaller extent.
pub(crate) const fn check_not_wide(rows: usize, columns: usize) -> Result<(), Error> {
    if rows < columns && columns != crate::limits::UNKNOWN {
        bail!(
            ShapeMismatch,
            "with generic extents, a matrix of shape {} needs at least as many rows as columns; decompose its transpose, or require `S: MinDim`",
            List(&[rows, columns])
        );
    }
    Ok(())
}

/// The extents of a batch of systems, whose solution has the shape `X`.
pub(crate) struct SystemExtents<Batch, Columns, X> {
    pub batch: Batch,
    /// The column count of the right-hand side.
    pub columns: Columns,
    pub solution: X,
}

/// Checks that the matrix shape `left` is compatible with the right-hand side shape `right`, and returns the
/// extents of the system.
#[inline(always)]
pub(crate) fn check_system_shapes<S: Shape + Solve<R>, R: Shape, X: Shape>(
    left: &S,
    right: &R,
) -> Result<SystemExtents<S::SystemBatch, S::Columns, X>, Error> {
    if const { !S::Runtime::SET && !R::Runtime::SET } {
        let (batch, columns, solution) = Default::default();
        return Ok(SystemExtents {
            batch,
            columns,
            solution,
        });
    }
    left.with_dims(|left| {
        right.with_dims(|right| {
            let mut batch =
                <S::SystemBatch as Shape>::Dims::zeroed(batch_rank(left.len(), right.len()));
            if !broadcast_system(left, right, batch.as_mut()) {
                bail!(
                    ShapeMismatch,
                    "a matrix of shape {} cannot be solved for a right-hand side of shape {}",
                    List(left),
                    List(right)
                );
            }
            let columns = if right.len() > 1 {
                get_extent_from_end(right, 0)
            } else {
                1
            };
            let (batch, last_extents) = (
                S::SystemBatch::from_dims(batch),
                [get_extent_from_end(left, 0), columns],
            );
            let last_extents = last_extents.get(..core_rank(right.len())).unwrap_or(&[]);
            let solution = if const { S::RANK.is_none() && X::RANK.is_some() } {
                append_extents::<DynRank>(&batch, last_extents)?.with_dims(shape_from_dims)?
            } else {
                append_extents(&batch, last_extents)?
            };
            Ok(SystemExtents {
                batch,
                columns: Dim::from_size(columns),
                solution,
            })
        })
    })
}

/// Writes the broadcast leading extents of `left` and `right` to `batch`. Returns true if they broadcast and
/// the row counts are equal.
#[inline]
fn broadcast_system(left: &[usize], right: &[usize], batch: &mut [usize]) -> bool {
    let mut is_compatible = !right.is_empty()
        && get_extent_from_end(left, 1) == get_extent_from_end(right, core_rank(right.len()) - 1);
    for (axis_from_end, extent) in batch.iter_mut().rev().enumerate() {
        let (a, b) = (
            get_extent_from_end(left, axis_from_end + 2),
            get_extent_from_end(right, axis_from_end + 2),
        );
        is_compatible &= a == b || a == 1 || b == 1;
        *extent = if a == 1 { b } else { a };
    }
    is_compatible
}
