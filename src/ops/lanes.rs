//! Helpers for operations along an axis. A lane is the set of elements whose indices differ only on that
//! axis.

use core::ops::Range;

use super::Split;
use crate::engine::scratch::with_scratch;
use crate::error::{Error, const_try};
use crate::layout::split::with_extent;
use crate::limits::MAX_STATIC_RANK;
use crate::marker::{Auto, Layout, RowMajor, Strided};
use crate::shape::checks::{check_axis, count};
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::reduce::{AxisSet, check_destination};
use crate::shape::{AxisArg, Dim, DynRank, HasAxis, ReduceAxes, Shape, known_axis};
use crate::storage::{OwnedTensor, Storage, StorageMut, TensorBase, ViewStorage};
use crate::tensor::Transform;

/// The row-major tensor of `U` with the shape `R`, computed from a tensor of `T` with storage `D`.
pub(super) type RowMajorOutput<U, R, T, D> =
    OwnedTensor<U, R, RowMajor, <D as Storage<T>>::Placement>;

/// A view with dynamic rank and runtime strides, so that code that uses it is compiled once.
pub(super) type ErasedView<T, D> = TensorBase<T, DynRank, Strided, D>;

/// The extents of a row-major block, collapsed to `[outer, len, inner]`, where `len` is that of one axis.
#[derive(Clone, Copy)]
pub(super) struct OuterAxisInner {
    pub(super) outer: usize,
    pub(super) len: usize,
    pub(super) inner: usize,
}

impl OuterAxisInner {
    /// Returns a copy with the axis extent `len`.
    #[inline(always)]
    pub(super) fn with_len(self, len: usize) -> Self {
        Self { len, ..self }
    }

    /// Yields the element offsets of each lane, in the order of [`TensorBase::lanes`]. An empty block
    /// yields no lanes, because empty lanes use no memory and may be too many to iterate over.
    #[inline(always)]
    pub(super) fn lanes(self) -> impl Iterator<Item = impl Iterator<Item = usize>> {
        let Self { outer, len, inner } = self;
        let (mut outer_offset, mut column) = (0, 0);
        (0..if len == 0 { 0 } else { outer * inner }).map(move |_| {
            let start = outer_offset + column;
            column += 1;
            if column == inner {
                (outer_offset, column) = (outer_offset + len * inner, 0);
            }
            (0..len).map(move |position| start + position * inner)
        })
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns the index of `axis`, or an error if it does not exist.
    #[inline(always)]
    pub(super) fn checked_axis<A: AxisArg>(&self, axis: A) -> Result<usize, Error>
    where
        S: HasAxis<A>,
    {
        let shape = self.mapping().shape();
        if const { S::RANK.is_none() } {
            shape.with_dims(|dims| check_axis(dims, axis.position_in(shape)))?;
        }
        Ok(axis.position_in(shape))
    }

    /// Returns the element count before `axis`, its extent and the element count after it, or an error if
    /// `axis` does not exist.
    #[inline(always)]
    pub(super) fn split_dims_at<A: AxisArg>(&self, axis: A) -> Result<OuterAxisInner, Error>
    where
        S: HasAxis<A>,
    {
        let axis = self.checked_axis(axis)?;
        Ok(self.mapping().shape().with_dims(|dims| OuterAxisInner {
            outer: count(&dims[..axis]),
            len: dims[axis],
            inner: count(&dims[axis + 1..]),
        }))
    }

    /// Returns the shape of `self` with `extent` on `axis`. `extent` must be a valid value of `E`.
    #[inline(always)]
    pub(super) fn shape_with<A: AxisArg, E: Dim>(&self, axis: A, extent: usize) -> S::With<E>
    where
        S: HasAxis<A>,
    {
        with_extent::<S, A, E>(self.mapping().shape(), axis, extent)
    }

    /// Checks that `destination` equals the shape of `self` with `extent` on `axis`.
    #[inline(always)]
    pub(super) fn check_resized<A: AxisArg, R: Shape>(
        &self,
        axis: A,
        extent: usize,
        destination: &R,
    ) -> Result<(), Error>
    where
        S: HasAxis<A>,
    {
        return_on_name_mismatch!(check_same_names(S::NAMES, R::NAMES));
        let (dims, mut result) = (self.dims(), self.dims());
        result[self.checked_axis(axis)?] = extent;
        destination.with_dims(|destination_dims| {
            check_destination::<false>(dims.as_ref(), result.as_ref(), destination_dims)
        })
    }

    /// Resolves `axes` to a set. Returns an error if an axis does not exist or is duplicated.
    #[inline(always)]
    pub(super) fn checked_axes<A: ReduceAxes>(&self, axes: &A) -> Result<AxisSet, Error> {
        if let Some(known) = const { AxisSet::resolve_static::<S, A>() } {
            return known;
        }
        self.mapping()
            .shape()
            .with_dims(|dims| AxisSet::resolve(dims, axes.to_selection()))
    }

    /// Calls `body` with each lane along `axis` as a mutable slice. A non-contiguous lane is copied to
    /// scratch space and written back.
    pub(crate) fn update_lanes<A: AxisArg>(
        &mut self,
        axis: A,
        mut body: impl FnMut(&mut [T]),
    ) -> Result<(), Error>
    where
        T: Clone,
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        let (len, stride) = self.mapping().extent_and_stride(self.checked_axis(axis)?);
        let Some(first) = self.iter().next().cloned() else {
            return Ok(());
        };
        if stride == 1 || len == 1 {
            for mut lane in self.try_lanes_mut(axis)? {
                body(lane.try_as_mut_slice()?);
            }
            return Ok(());
        }
        with_scratch::<(S::Extent,), T, ()>(len, &first, &mut |copy| {
            for mut lane in self.try_lanes_mut(axis)? {
                (0..len).for_each(|index| copy[index].clone_from(&lane[index]));
                body(copy);
                (0..len).for_each(|index| lane[index].clone_from(&copy[index]));
            }
            Ok(())
        })
    }
}

/// The compile-time part of [`TensorBase::check_resized`]. `extent` may be `UNKNOWN`.
pub(super) const fn check_static_resized<S: Shape, A: AxisArg, R: Shape>(
    extent: usize,
) -> Result<(), Error> {
    let (Some(rank), Some(_)) = (S::RANK, R::RANK) else {
        return Ok(());
    };
    const_try!(check_same_names(S::NAMES, R::NAMES));
    let mut buffer = [0; MAX_STATIC_RANK];
    let result = buffer.split_at_mut(rank).0;
    result.copy_from_slice(S::KNOWN);
    if known_axis::<S, A>() < rank {
        result[known_axis::<S, A>()] = extent;
    }
    check_destination::<true>(S::KNOWN, result, R::KNOWN)
}

/// Splits `view` on the adjacent `axes` into blocks with at most `max_len` indices on those axes, and
/// calls `body` with each block in row-major order. `max_len` is at least 1.
pub(super) fn for_each_block<T, D: ViewStorage<T>>(
    view: ErasedView<T, D>,
    axes: Range<usize>,
    max_len: usize,
    body: &mut dyn FnMut(ErasedView<T, D>) -> Result<(), Error>,
) -> Result<(), Error> {
    let dims = view.dims();
    if count(&dims[axes.clone()]) <= max_len {
        return body(view);
    }
    let inner_axes = axes.start + 1..axes.end;
    let chunk_len = (max_len / count(&dims[inner_axes.clone()])).max(1);
    view.try_chunks(axes.start, chunk_len)?
        .try_for_each(|chunk| for_each_block(chunk, inner_axes.clone(), max_len, body))
}

/// Converts `view` to an [`ErasedView`].
#[inline(always)]
pub(super) fn erase_view_type<T, S: Shape, L: Layout, D: ViewStorage<T>>(
    view: TensorBase<T, S, L, D>,
) -> ErasedView<T, D::WithPlacement<Auto>> {
    view.into_dyn().into_strided()
}
