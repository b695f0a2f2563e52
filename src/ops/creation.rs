//! Tensor creation: identity, diagonal, constant-filled, triangular and repeated tensors.

use num_traits::{One, Zero};

use rankwise_macros::with_try_variant;

use super::builder::build_then_update;
use super::lanes::{RowMajorOutput, erase_view_type};
use super::vector::{Vector, vector_len};
use super::{MapOutput, Resized};
use crate::error::Arg::List;
use crate::error::{Error, bail, or_panic, require, require_early};
use crate::layout::gather::ExtentConstraint;
use crate::limits::MAX_RANK;
use crate::marker::{Layout, MemoryOrder, Placement};
use crate::sealed::{Sealed, SealedOver};
use crate::shape::arithmetic::{Compute, Multiplication};
use crate::shape::checks::{shape_from_coordinates, shape_from_dims};
use crate::shape::{AxisArg, Coordinates, Dim, DynRank, ExtentArg, HasAxis, Shape, StaticDim};
use crate::storage::{BuildResult, Owned, Storage, TensorBase, fits_inline};
use crate::tensor::{AsView, AsViewMut, StridedView, StridedViewMut, Transform};

/// # Identity matrices
impl<T, Rows: Dim, Columns: Dim, O: MemoryOrder, P: Placement>
    TensorBase<T, (Rows, Columns), O, Owned<T, (Rows, Columns), P>>
{
    /// Ones on the main diagonal and zeros elsewhere. The matrix need not be square.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor2::<i32, 2, 3>::eye(), tensor![[1, 0, 0], [0, 1, 0]]);
    /// assert_eq!(Tensor::<i32, shape![Dyn, Dyn]>::from_shape_eye([1, 2])?, tensor![[1, 0]]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    #[track_caller]
    pub fn eye() -> Self
    where
        T: Zero + One,
        Rows: StaticDim,
        Columns: StaticDim,
    {
        const { require(fits_inline::<T, (Rows, Columns), P>()) };
        or_panic(Self::from_indices(Default::default(), identity_element))
    }

    /// As [`eye`](Self::eye), with these extents.
    #[inline]
    pub fn from_shape_eye(dims: impl Coordinates<(Rows, Columns)>) -> Result<Self, Error>
    where
        T: Zero + One,
    {
        const { require(fits_inline::<T, (Rows, Columns), P>()) };
        Self::from_indices(shape_from_coordinates(dims)?, identity_element)
    }
}

#[inline(always)]
fn identity_element<T: Zero + One>(&[row, column]: &[usize; 2]) -> T {
    if row == column { T::one() } else { T::zero() }
}

/// # Diagonal matrices
impl<T, S: Shape, O: MemoryOrder, P: Placement> TensorBase<T, S, O, Owned<T, S, P>> {
    /// The square matrix with `diagonal` on its main diagonal, and zeros elsewhere.
    ///
    /// # Panics
    /// If a dynamic rank is not 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(Tensor2::from_diagonal(&tensor![1, 2]), tensor![[1, 0], [0, 2]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn from_diagonal<R: Vector<Square = S>>(diagonal: impl AsView<T, R>) -> Self
    where
        T: Zero + Clone,
    {
        const { require(fits_inline::<T, S, P>()) };
        or_panic(Self::from_diagonal_impl(&diagonal.view()))
    }

    #[inline]
    fn from_diagonal_impl(
        diagonal: &TensorBase<T, impl Vector, impl Layout, impl Storage<T>>,
    ) -> Result<Self, Error>
    where
        T: Zero + Clone,
    {
        let len = vector_len(&diagonal.shape())?;
        build_then_update(
            || Self::from_elem(shape_from_dims(&[len; 2])?, T::zero()),
            |matrix| {
                let diagonal_slots = matrix.as_mut_slice().iter_mut().step_by(len + 1);
                diagonal_slots
                    .zip(diagonal)
                    .for_each(|(slot, x)| slot.clone_from(x));
                Ok(())
            },
        )
    }
}

/// # Building from another tensor
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A tensor of zeros with this one's shape and element type.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[4, 5, 6]];
    /// assert_eq!((x.zeros_like(), x.ones_like()), (tensor![[0, 0, 0]], tensor![[1, 1, 1]]));
    /// assert_eq!(x.full_like(true), tensor![[true, true, true]]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn zeros_like(&self) -> MapOutput<T, T, S, L, D>
    where
        T: Zero + Clone,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(TensorBase::from_elem(self.shape(), T::zero()))
    }

    /// A tensor of ones with this one's shape and element type.
    #[inline]
    #[track_caller]
    pub fn ones_like(&self) -> MapOutput<T, T, S, L, D>
    where
        T: One + Clone,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(TensorBase::from_elem(self.shape(), T::one()))
    }

    /// A tensor with this one's shape, of clones of `value`, which may have any type.
    #[inline]
    #[track_caller]
    pub fn full_like<U: Clone>(&self, value: U) -> MapOutput<U, T, S, L, D> {
        const { require(fits_inline::<U, S, D::Placement>()) };
        or_panic(TensorBase::from_elem(self.shape(), value))
    }

    /// A copy with zeros below a diagonal of each matrix on the last two axes. `offset` is 0
    /// for the main diagonal, and positive for one above it.
    ///
    /// # Panics
    /// If there are fewer than two axes. For a static rank, that is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 2], [3, 4]];
    /// assert_eq!((x.triu(0), x.tril(-1)), (tensor![[1, 2], [0, 4]], tensor![[0, 0], [3, 0]]));
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn triu(&self, offset: isize) -> RowMajorOutput<T, S, T, D>
    where
        T: Zero + Clone,
    {
        const { require_early(check_static_matrices::<S>()) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.copy_triangle(offset, |row, diagonal| &mut row[..diagonal]))
    }

    /// As [`triu`](Self::triu), with zeros above the diagonal.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn tril(&self, offset: isize) -> RowMajorOutput<T, S, T, D>
    where
        T: Zero + Clone,
    {
        const { require_early(check_static_matrices::<S>()) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(self.copy_triangle(offset.saturating_add(1), |row, above| &mut row[above..]))
    }

    /// A copy with each position of `axis` `count` times in a row. [`tile`](Self::tile) repeats
    /// the whole axis instead.
    ///
    /// # Panics
    /// If there is no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2].repeat(Axis::<0>, Const::<2>), tensor![1, 1, 2, 2]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn repeat<A: AxisArg, N: ExtentArg>(
        &self,
        axis: A,
        count: N,
    ) -> Resized<T, S, D, A, S::RepeatedExtent>
    where
        T: Clone,
        S: RepeatAxis<A, N::Extent>,
    {
        const { require(fits_inline::<T, S::With<S::RepeatedExtent>, D::Placement>()) };
        or_panic(self.repeat_impl(axis, count.to_size()))
    }

    /// Fills `destination`, of the same rank, by repeating each position of every axis equally
    /// often. For an image, this is upscaling by integer factors.
    ///
    /// # Panics
    /// If an extent of `destination` is not a multiple of that of `self`. In that case, no element is
    /// written. A statically known violation is a build error.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn repeat_into<R: Shape>(&self, mut destination: impl AsViewMut<T, R>)
    where
        T: Clone,
    {
        const { require_early(ExtentConstraint::Multiple.check_types::<S, R>()) };
        or_panic(write_repeats(
            erase_view_type(self.view()),
            erase_view_type(destination.view_mut()),
        ));
    }

    /// Returns a copy with zeros in the subslice of each row that `select_zeroed` returns. Its second
    /// argument is the column where the row intersects the diagonal `offset`, clamped to the row.
    fn copy_triangle<P: Placement>(
        &self,
        offset: isize,
        select_zeroed: impl Fn(&mut [T], usize) -> &mut [T],
    ) -> BuildResult<T, S, P>
    where
        T: Zero + Clone,
    {
        let [rows, columns] = get_matrix_dims(self.dims().as_ref())?;
        build_then_update(
            || self.clone_to_owned(),
            |copy| {
                let all_rows = copy.as_mut_slice().chunks_exact_mut(columns.max(1));
                for (elements, row) in all_rows.zip((0..rows).cycle()) {
                    select_zeroed(elements, row.saturating_add_signed(offset).min(columns))
                        .fill(T::zero());
                }
                Ok(())
            },
        )
    }

    #[inline]
    fn repeat_impl<A: AxisArg, E: Dim, P: Placement>(
        &self,
        axis: A,
        count: usize,
    ) -> BuildResult<T, S::With<E>, P>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        let len = self.split_dims_at(axis)?.len.saturating_mul(count);
        build_then_update(
            || self.allocate_output(self.shape_with::<A, E>(axis, len)),
            |result| {
                write_repeats(
                    erase_view_type(self.view()),
                    erase_view_type(result.view_mut()),
                )
            },
        )
    }
}

/// Shapes in which each position of the axis `A` can be repeated `Count` times.
#[diagnostic::on_unimplemented(
    message = "cannot infer how shape `{Self}` is repeated `{Count}` times along `{A}`",
    label = "needs that axis, with extents that are not generic or above 4096",
    note = "name the result with `repeat_into`"
)]
pub trait RepeatAxis<A, Count>: HasAxis<A> + SealedOver<Count> {
    /// The result's extent on that axis.
    type RepeatedExtent: Dim;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, Count: Sealed, Total: Dim> RepeatAxis<A, Count> for S
where
    S::Extent: Compute<Multiplication, Count, Output = Total>,
{
    type RepeatedExtent = <S::Extent as Dim>::Resized<Total>;
}

/// Splits each axis of `destination` into the source's positions and their repeats, and broadcasts.
fn write_repeats<T: Clone>(
    source: StridedView<'_, T, DynRank>,
    destination: StridedViewMut<'_, T, DynRank>,
) -> Result<(), Error> {
    ExtentConstraint::Multiple.check::<false>(&source.dims(), &destination.dims())?;
    if destination.is_empty() {
        return Ok(());
    }
    let (mut source_dims, mut destination_dims, mut rank) =
        ([1; 2 * MAX_RANK], [1; 2 * MAX_RANK], 0);
    for (len, destination_len) in source.dims().into_iter().zip(destination.dims()) {
        for (source_extent, extent) in [(len, len), (1, destination_len / len)] {
            // Axes of extent 1 are omitted to minimize `rank`.
            (source_dims[rank], destination_dims[rank]) = (source_extent, extent);
            rank += usize::from(extent > 1);
        }
    }
    let source = source.try_reshape_with::<DynRank>(&source_dims[..rank])?;
    destination
        .try_reshape_with::<DynRank>(&destination_dims[..rank])?
        .copy_from(&source)
}

const fn get_matrix_dims(dims: &[usize]) -> Result<[usize; 2], Error> {
    match *dims {
        [.., rows, columns] => Ok([rows, columns]),
        _ => bail!(
            ShapeMismatch,
            "expected at least two axes, found shape {}",
            List(dims)
        ),
    }
}

const fn check_static_matrices<S: Shape>() -> Result<(), Error> {
    match get_matrix_dims(S::KNOWN) {
        Err(error) if S::RANK.is_some() => Err(error),
        _ => Ok(()),
    }
}
