//! Gathers elements along an axis by index.

use rankwise_macros::with_try_variant;

use super::positions::{IndexedPlacement, Indices, check_indices, with_positions};
use crate::error::{Error, const_try, or_panic, require, require_early};
use crate::exec::CheckedGather;
use crate::layout::gather::{ExtentConstraint, Take, check_index_count};
use crate::limits::{MAX_RANK, MAX_STATIC_RANK, UNKNOWN};
use crate::marker::{Flag, Layout, OnHeap, Placement, RowMajor};
use crate::ops::builder::build_then_update;
use crate::ops::lanes::erase_view_type;
use crate::sealed::SealedOver;
use crate::shape::checks::{element_count, shape_from_dims};
use crate::shape::reduce::check_destination;
use crate::shape::{AxisArg, Dim, Dyn, DynRank, HasAxis, Shape, SplitAxis, known_axis};
use crate::storage::{BuildResult, Owned, OwnedTensor, Storage, TensorBase, ViewMut, fits_inline};
use crate::tensor::{AsViewMut, StridedViewMut, Transform};

/// Shapes in which the axis `A` can be replaced by the axes of indices of shape `R`.
#[diagnostic::on_unimplemented(
    message = "shape `{Self}` cannot be indexed along `{A}` by indices of shape `{R}`",
    label = "needs that axis, and a result of at most 8 axes",
    note = "more axes, or an axis chosen at run time, need a dynamic rank: call `into_dyn()` first"
)]
pub trait TakeAxis<A, R>: HasAxis<A> + SealedOver<R> {
    /// The shape of the result.
    type TakeShape: Shape;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A> TakeAxis<A, DynRank> for S {
    type TakeShape = DynRank;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A, Removed = Removed>, A, Removed: Shape> TakeAxis<A, ()> for S {
    type TakeShape = Removed;
}

#[diagnostic::do_not_recommend]
impl<S: HasAxis<A>, A, E: Dim> TakeAxis<A, (E,)> for S {
    type TakeShape = S::With<E>;
}

macro_rules! impl_take_axis {
    ($last:ident) => {};
    ($first:ident $($later:ident)+) => {
        #[diagnostic::do_not_recommend]
        impl<S, A, TakeShape: Shape, $first: Dim, $($later: Dim),+> TakeAxis<A, ($first, $($later),+)> for S
        where
            S: SplitAxis<A, ($first, $($later),+), Split = TakeShape>,
        {
            type TakeShape = TakeShape;
        }
        impl_take_axis!($($later)+);
    };
}
impl_take_axis!(E0 E1 E2 E3 E4 E5 E6 E7);

/// The row-major tensor that [`take`](TensorBase::take) makes from a `TensorBase<T, S, _, D>` with
/// the indices `I` on the axis `A`.
pub type TakeOutput<T, S, D, A, I> = OwnedTensor<
    T,
    <S as TakeAxis<A, <I as Indices>::Shape>>::TakeShape,
    RowMajor,
    IndexedPlacement<T, D, I>,
>;

/// # Taking by indices
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A copy of the positions of `axis` that `indices` name. They may repeat, and the axes of
    /// `indices` replace `axis`.
    ///
    /// The [indices](Indices) are a list of `usize`, or a tensor of any integer type, in which
    /// a negative index counts from the end.
    ///
    /// # Panics
    /// If there is no such axis, or an index is out of bounds.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let bgr = tensor![[1, 2, 3], [4, 5, 6]];
    /// let rgb: Tensor2<i32, 2, 3> = bgr.take(Axis::<1>, [2, 1, 0]);
    /// assert_eq!(rgb, tensor![[3, 2, 1], [6, 5, 4]]);
    /// assert_eq!(bgr.take(Axis::<0>, vec![1; 5]).shape(), (Dyn(5), Const::<3>));
    ///
    /// let greys = tensor![0.0, 0.5, 1.0];
    /// let image = greys.take(Axis::<0>, &tensor![[0, 1], [-1, 1]]);
    /// assert_eq!(image, tensor![[0.0, 0.5], [1.0, 0.5]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn take<A: AxisArg, I: Indices>(&self, axis: A, indices: I) -> TakeOutput<T, S, D, A, I>
    where
        T: Clone,
        S: TakeAxis<A, I::Shape>,
    {
        const { require(fits_inline::<T, S::TakeShape, IndexedPlacement<T, D, I>>()) };
        or_panic(self.take_impl(axis, &indices))
    }

    /// As [`take`](Self::take), into a tensor or mutable view of any size and layout.
    ///
    /// # Panics
    /// If `axis` does not exist, an index is out of bounds, or the shape of `destination` differs
    /// from that of the result. In that case, no element is written. A statically known violation is
    /// a build error.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn take_into<R: Shape, A: AxisArg, I: Indices>(
        &self,
        axis: A,
        indices: I,
        destination: impl AsViewMut<T, R>,
    ) where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require_early(check_static_take::<S, I::Shape, R>(known_axis::<S, A>())) };
        or_panic(self.take_into_impl(axis, &indices, destination));
    }

    /// The shape `R` that has the extents of `indices` in place of `axis`.
    #[inline(always)]
    pub(super) fn compute_take_shape<R: Shape>(
        &self,
        axis: usize,
        indices: &impl Shape,
    ) -> Result<R, Error> {
        if const { !R::Runtime::SET } {
            return Ok(R::default());
        }
        let mut buffer = [0; 2 * MAX_RANK];
        let dims = splice(
            self.dims().as_ref(),
            axis,
            indices.dims().as_ref(),
            &mut buffer,
        );
        let shape = shape_from_dims(dims)?;
        element_count::<T, R>(&shape)?;
        Ok(shape)
    }
}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    #[inline(always)]
    fn take_impl<A: AxisArg, I: Indices, R: Shape, P: Placement>(
        &self,
        axis: A,
        indices: &I,
    ) -> BuildResult<T, R, P>
    where
        S: HasAxis<A>,
    {
        let position = self.checked_axis(axis)?;
        let shape: R = self.compute_take_shape(position, &indices.index_shape())?;
        with_positions(
            indices,
            self.dims().as_ref(),
            position,
            #[inline(always)]
            |indices| {
                let take = Take::new(&self.shape(), axis, indices);
                if const { is_unnamed_vector::<I::Shape>() } {
                    return CheckedGather::new(self, shape, take)?.to_tensor();
                }
                // The result has the same elements as a take with the flattened `indices`.
                let flat_shape = self.shape_with::<A, Dyn>(axis, indices.len());
                let gathering = CheckedGather::new(self, flat_shape, take)?;
                if const { Owned::<T, R, P>::ON_HEAP } {
                    return gathering.to_tensor::<OnHeap>()?.rebuild_with_shape(shape);
                }
                build_then_update(
                    || self.allocate_output(shape),
                    |result| {
                        ViewMut::<T, _, RowMajor>::from_dense_slice(
                            flat_shape,
                            result.as_mut_slice(),
                        )?
                        .gather_from(self, Take::new(&self.shape(), axis, indices))
                    },
                )
            },
        )
    }

    #[inline(always)]
    fn take_into_impl<A: AxisArg, I: Indices, R: Shape>(
        &self,
        axis: A,
        indices: &I,
        mut destination: impl AsViewMut<T, R>,
    ) -> Result<(), Error>
    where
        S: HasAxis<A>,
    {
        let (position, dims) = (self.checked_axis(axis)?, self.dims());
        with_positions(
            indices,
            dims.as_ref(),
            position,
            #[inline(always)]
            |positions| {
                let mut destination = destination.view_mut();
                if const { is_unnamed_vector::<I::Shape>() } {
                    return destination
                        .gather_from(self, Take::new(&self.shape(), axis, positions));
                }
                let shape: DynRank = self.compute_take_shape(position, &indices.index_shape())?;
                check_destination::<false>(
                    dims.as_ref(),
                    &shape.dims(),
                    destination.dims().as_ref(),
                )?;
                check_indices(dims.as_ref(), position, positions)?;
                self.take_recursively(position, positions, erase_view_type(destination))
            },
        )
    }

    /// Fills `destination`, in which `indices` span any number of axes from `axis`. It gathers once if
    /// the strides allow merging those axes, and otherwise recurses over `axis`.
    fn take_recursively(
        &self,
        axis: usize,
        indices: &[usize],
        mut destination: StridedViewMut<'_, T, DynRank>,
    ) -> Result<(), Error> {
        let mut flat_shape = self.dims();
        flat_shape[axis] = indices.len();
        if let Ok(mut flat_destination) = destination
            .view_mut()
            .try_reshape_with::<DynRank>(flat_shape.as_ref())
        {
            return flat_destination.gather_from(self, Take::new(&self.shape(), axis, indices));
        }
        let parts = destination.try_into_axis_iter(axis)?;
        let lists = indices.chunks_exact(indices.len() / parts.len());
        parts
            .zip(lists)
            .try_for_each(|(part, list)| self.take_recursively(axis, list, part))
    }
}

/// Whether indices of this shape change only the extent of the axis, and neither rank nor name.
const fn is_unnamed_vector<I: Shape>() -> bool {
    matches!(I::NAMES, [None])
}

/// The extents `dims` with `inserted` in place of `axis`, written to `buffer`.
#[inline]
const fn splice<'a>(
    dims: &[usize],
    axis: usize,
    inserted: &[usize],
    buffer: &'a mut [usize],
) -> &'a [usize] {
    let spliced = buffer.split_at_mut(dims.len() + inserted.len() - 1).0;
    let (before, rest) = spliced.split_at_mut(axis);
    let (middle, after) = rest.split_at_mut(inserted.len());
    before.copy_from_slice(dims.split_at(axis).0);
    middle.copy_from_slice(inserted);
    after.copy_from_slice(dims.split_at(axis + 1).1);
    spliced
}

/// The compile-time checks for a take from shape `S`, by indices of shape `I`, into shape `R`.
const fn check_static_take<S: Shape, I: Shape, R: Shape>(axis: usize) -> Result<(), Error> {
    match (S::RANK, I::KNOWN, R::RANK) {
        (_, &[count], _) if is_unnamed_vector::<I>() => {
            const_try!(ExtentConstraint::EqualExceptAxis(axis).check_types::<S, R>());
            if axis < R::KNOWN.len() && R::KNOWN[axis] != UNKNOWN && count != UNKNOWN {
                return check_index_count(R::KNOWN, axis, count);
            }
            Ok(())
        }
        (Some(rank), _, Some(_)) if axis < rank && I::RANK.is_some() => {
            let mut buffer = [0; 2 * MAX_STATIC_RANK];
            check_destination::<true>(
                S::KNOWN,
                splice(S::KNOWN, axis, I::KNOWN, &mut buffer),
                R::KNOWN,
            )
        }
        _ => Ok(()),
    }
}
