//! Reads and writes at indices that differ from lane to lane, and adds at indices that may repeat.

use core::ops::AddAssign;

use rankwise_macros::with_try_variant;

use super::positions::{IndexedPlacement, Indices, check_indices, resolve_index};
use super::scatter_add::Destination;
use super::take::TakeAxis;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try, or_panic, require, require_early};
use crate::layout::check_step;
use crate::layout::steps::BroadcastWith;
use crate::marker::{Layout, Placement, RowMajor};
use crate::ops::builder::build_then_update;
use crate::shape::checks::is_unknown;
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::{AxisArg, Dim, HasAxis, Shape, known_axis};
use crate::storage::{
    BuildResult, OwnedTensor, Storage, StorageMut, TensorBase, View, fits_inline,
};
use crate::tensor::{Operand, Transform};

/// The shape `S`, with its extent on the axis `A` replaced by that of the indices `I`.
type IndexedShape<S, A, I> = <S as HasAxis<A>>::With<<<I as Indices>::Shape as HasAxis<A>>::Extent>;

/// # Indices along an axis, and scattering
///
/// The [indices](Indices) may have any integer type, and a negative one counts from the end.
///
/// Each method panics if `axis` does not exist, an index is out of bounds, or the shapes are incompatible.
/// The tensor is then unchanged. An error that is detectable at compile time is a build error.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns, from each lane along `axis`, the elements at the indices in the same lane of `indices`.
    ///
    /// `indices` must have the rank of `self`. On each other axis it must have the extent of `self`, or 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let scores = tensor![[0.1, 0.9], [0.8, 0.2]];
    /// let labels = tensor![[1u8], [0]];
    /// assert_eq!(scores.take_along_axis(Axis::<1>, &labels), tensor![[0.9], [0.8]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn take_along_axis<A: AxisArg, I: Indices>(
        &self,
        axis: A,
        indices: I,
    ) -> OwnedTensor<T, IndexedShape<S, A, I>, RowMajor, IndexedPlacement<T, D, I>>
    where
        T: Clone,
        S: HasAxis<A>,
        I::Shape: HasAxis<A>,
    {
        const { require_early(check_static_indices::<S, A, I, ()>()) };
        const {
            require(fits_inline::<
                T,
                IndexedShape<S, A, I>,
                IndexedPlacement<T, D, I>,
            >())
        };
        or_panic(self.take_along_axis_impl(axis, &indices))
    }

    /// Writes `values` to the elements that [`take_along_axis`](Self::take_along_axis) would read. `values`
    /// broadcasts to that method's result shape. If an index repeats, the last value is stored.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut one_hot = Tensor2::<u8, 2, 3>::zeros();
    /// one_hot.put_along_axis(Axis::<1>, &tensor![[2], [0]], 1);
    /// assert_eq!(one_hot, tensor![[0, 0, 1], [1, 0, 0]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn put_along_axis<A: AxisArg, I: Indices, R: Operand<T>>(
        &mut self,
        axis: A,
        indices: I,
        values: R,
    ) where
        T: Clone,
        S: HasAxis<A>,
        I::Shape: HasAxis<A>,
        D: StorageMut<T>,
    {
        const { require_early(check_static_indices::<S, A, I, R::Shape>()) };
        or_panic(self.put_along_axis_impl(axis, &indices, &values));
    }

    /// Adds `values` to the elements that [`take`](Self::take) would read. `values` broadcasts to that
    /// method's result shape. A repeated index adds once for each occurrence, as with NumPy's `add.at`.
    ///
    /// Float and complex totals are as accurate as [`sum`](Self::sum), however often an index
    /// repeats, which may take scratch space. An integer total is exact if it fits `T`, even if
    /// partial sums do not.
    ///
    /// # Panics
    /// In every build, if an integer total does not fit `T`. The tensor is then unchanged.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut totals = Tensor2::<i32, 2, 2>::zeros();
    /// totals.scatter_add(Axis::<0>, [1, 0, 1], &tensor![[1, 2], [3, 4], [5, 6]]);
    /// assert_eq!(totals, tensor![[3, 4], [6, 8]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn scatter_add<A: AxisArg, I: Indices, R: Operand<T>>(
        &mut self,
        axis: A,
        indices: I,
        values: R,
    ) where
        T: AddAssign + Clone,
        S: TakeAxis<A, I::Shape>,
        D: StorageMut<T>,
    {
        const { require_early(check_static_values::<R::Shape, S::TakeShape>()) };
        or_panic(self.scatter_add_impl::<A, S::TakeShape, R>(axis, &indices, &values));
    }
}

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns the shape of `self` with the extent of `indices` on `axis`, or an error if another axis
    /// mismatches.
    #[inline]
    fn compute_indexed_shape<A: AxisArg, E: Dim>(
        &self,
        axis: A,
        indices: &impl Shape,
    ) -> Result<S::With<E>, Error>
    where
        S: HasAxis<A>,
    {
        let (axis_index, index_dims) = (self.checked_axis(axis)?, indices.dims());
        check_index_dims::<false>(self.dims().as_ref(), axis_index, index_dims.as_ref())?;
        Ok(self.shape_with::<A, E>(axis, index_dims[axis_index]))
    }

    fn take_along_axis_impl<A: AxisArg, E: Dim, P: Placement>(
        &self,
        axis: A,
        indices: &impl Indices,
    ) -> BuildResult<T, S::With<E>, P>
    where
        S: HasAxis<A>,
    {
        let shape = self.compute_indexed_shape::<A, E>(axis, &indices.index_shape())?;
        let (axis_index, dims, split_dims) = (
            self.checked_axis(axis)?,
            self.dims(),
            self.split_dims_at(axis)?,
        );
        with_broadcast_indices(indices, dims.as_ref(), axis_index, shape, &mut |indices| {
            build_then_update(
                || self.allocate_output(shape),
                |result| {
                    let (outputs, output_dims) = (
                        result.as_mut_slice(),
                        split_dims.with_len(shape.dims()[axis_index]),
                    );
                    for (lane, offsets) in self.try_lanes(axis)?.zip(output_dims.lanes()) {
                        for offset in offsets {
                            outputs[offset]
                                .clone_from(&lane[resolve_index(indices[offset], split_dims.len)]);
                        }
                    }
                    Ok(())
                },
            )
        })
    }

    fn put_along_axis_impl<A: AxisArg, I: Indices, V: Operand<T>>(
        &mut self,
        axis: A,
        indices: &I,
        values: &V,
    ) -> Result<(), Error>
    where
        S: HasAxis<A>,
        I::Shape: HasAxis<A>,
        D: StorageMut<T>,
    {
        return_on_name_mismatch!(check_same_names(
            IndexedShape::<S, A, I>::NAMES,
            V::Shape::NAMES
        ));
        let shape: IndexedShape<S, A, I> =
            self.compute_indexed_shape(axis, &indices.index_shape())?;
        let (axis_index, dims, split_dims) = (
            self.checked_axis(axis)?,
            self.dims(),
            self.split_dims_at(axis)?,
        );
        let values = values
            .operand()
            .try_broadcast_with::<IndexedShape<S, A, I>>(shape.dims())?;
        with_broadcast_indices(indices, dims.as_ref(), axis_index, shape, &mut |indices| {
            values.with_slice(&mut |values| {
                let value_dims = split_dims.with_len(shape.dims()[axis_index]);
                for (mut lane, offsets) in self.try_lanes_mut(axis)?.zip(value_dims.lanes()) {
                    for offset in offsets {
                        lane[resolve_index(indices[offset], split_dims.len)]
                            .clone_from(&values[offset]);
                    }
                }
                Ok(())
            })
        })
    }

    fn scatter_add_impl<A: AxisArg, R: Shape, V: Operand<T>>(
        &mut self,
        axis: A,
        indices: &impl Indices,
        values: &V,
    ) -> Result<(), Error>
    where
        T: AddAssign,
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        let (axis_index, dims, split_dims) = (
            self.checked_axis(axis)?,
            self.dims(),
            self.split_dims_at(axis)?,
        );
        return_on_name_mismatch!(check_same_names(R::NAMES, V::Shape::NAMES));
        let shape: R = self.compute_take_shape(axis_index, &indices.index_shape())?;
        let values = values.operand().try_broadcast_with::<R>(shape.dims())?;
        indices.with_indices(|indices| {
            check_indices(dims.as_ref(), axis_index, indices)?;
            values.with_slice(&mut |values| {
                let mut destination = Destination {
                    tensor: &mut *self,
                    axis,
                    split_dims,
                };
                destination.add_values(indices, values)
            })
        })
    }
}

/// Checks that `indices` are in bounds for `axis` of `dims`, and passes them to `body`, broadcast to `shape`.
fn with_broadcast_indices<I: Indices, R: Shape, Output>(
    indices: &I,
    dims: &[usize],
    axis: usize,
    shape: R,
    body: &mut dyn FnMut(&[I::Index]) -> Result<Output, Error>,
) -> Result<Output, Error> {
    return_on_name_mismatch!(check_same_names(R::NAMES, I::Shape::NAMES));
    indices.with_indices(|list| {
        check_indices(dims, axis, list)?;
        let index_view = View::<I::Index, _>::from_dense_slice(indices.index_shape(), list)?;
        index_view
            .try_broadcast_with::<R>(shape.dims())?
            .with_slice(body)
    })
}

const fn check_index_dims<const PARTIAL: bool>(
    dims: &[usize],
    axis: usize,
    indices: &[usize],
) -> Result<(), Error> {
    let (mut is_compatible, mut other_axis) = (dims.len() == indices.len(), 0);
    while is_compatible && other_axis < dims.len() {
        let (extent, index_extent) = (dims[other_axis], indices[other_axis]);
        let unknown = is_unknown::<PARTIAL>(extent) || is_unknown::<PARTIAL>(index_extent);
        is_compatible =
            other_axis == axis || index_extent == extent || index_extent == 1 || unknown;
        other_axis += 1;
    }
    if !is_compatible {
        bail!(
            ShapeMismatch,
            "indices of shape {} do not fit shape {} along axis {}: they need its rank, and on each other axis its extent or 1",
            List(indices),
            List(dims),
            Number(axis)
        );
    }
    Ok(())
}

/// Checks at compile time the indices `I`, and values of shape `V`, against the axis `A` of `S`.
const fn check_static_indices<
    S: HasAxis<A>,
    A: AxisArg,
    I: Indices<Shape: HasAxis<A>>,
    V: Shape,
>() -> Result<(), Error> {
    if S::RANK.is_some() && I::Shape::RANK.is_some() {
        const_try!(check_index_dims::<true>(
            S::KNOWN,
            known_axis::<S, A>(),
            I::Shape::KNOWN
        ));
    }
    const_try!(check_same_names(
        IndexedShape::<S, A, I>::NAMES,
        I::Shape::NAMES
    ));
    check_static_values::<V, IndexedShape<S, A, I>>()
}

/// Checks at compile time that values of shape `V` broadcast to the shape `R`.
const fn check_static_values<V: Shape, R: Shape>() -> Result<(), Error> {
    const_try!(check_same_names(R::NAMES, V::NAMES));
    check_step::<(), V, RowMajor, BroadcastWith<R>, R>()
}
