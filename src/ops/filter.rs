//! Selects the elements where a mask is true. The count is a runtime value, so results are on the heap.
//!
//! Each loop writes every candidate and advances the output index only where the mask is true, which
//! avoids an unpredictable branch. The output buffer therefore needs one extra slot.

use alloc::vec::Vec;

use rankwise_macros::with_try_variant;

use super::Resized;
use super::masks::is_nonzero;
use super::vector::{Vector, vector_len};
use crate::element::Cast;
use crate::error::Arg::{List, Number};
use crate::error::{Error, bail, const_try, or_panic, require_early};
use crate::layout::for_each_index;
use crate::layout::gather::ExtentConstraint;
use crate::marker::{Layout, Order};
use crate::shape::checks::is_unknown;
use crate::shape::name::{check_same_names, return_on_name_mismatch};
use crate::shape::{AxisArg, Dim, Dyn, HasAxis, PerAxis, Shape};
use crate::storage::{HeapBuffer, Storage, TensorBase};
use crate::tensor::{AsView, Tensor};

/// A matrix in which each row is an index into the shape `S`.
type IndexRows<S> = Tensor<usize, (Dyn, <<S as Shape>::Dims as PerAxis<usize>>::Rank)>;

/// # Filtering by a mask
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The index of each element that is true or not zero, one per row, in row-major order.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let places: Tensor<usize, shape![Dyn, 2]> = tensor![[0, 5], [6, 0]].argwhere();
    /// assert_eq!(places, tensor![[0, 1], [1, 0]]);
    /// ```
    #[track_caller]
    pub fn argwhere(&self) -> IndexRows<S>
    where
        T: Cast,
    {
        or_panic(self.argwhere_impl())
    }

    /// The elements where `mask`, which has this shape, is true, in row-major order. It is
    /// NumPy's `x[mask]`.
    ///
    /// # Panics
    /// If the shapes differ. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 8], [9, 2]];
    /// assert_eq!(x.extract(&x.greater(5)), tensor![8, 9]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn extract<M: Shape>(&self, mask: impl AsView<bool, M>) -> Tensor<T, (Dyn,)>
    where
        T: Clone,
    {
        const { require_early(check_static_mask::<S, M>()) };
        or_panic(self.extract_impl(&mask.view()))
    }

    /// A copy of the positions of `axis` where the vector `mask` is true.
    ///
    /// # Panics
    /// If `axis` does not exist, or its extent differs from the length of `mask`. A statically known
    /// violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let points = tensor![[1, 2], [-3, 4], [5, 6]];
    /// let right = points.slice(s![.., 0]).greater(0);
    /// assert_eq!(points.compress(Axis::<0>, &right), tensor![[1, 2], [5, 6]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn compress<A: AxisArg, M: Vector>(
        &self,
        axis: A,
        mask: impl AsView<bool, M>,
    ) -> Resized<T, S, D, A, Dyn>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require_early(check_static_axis_mask::<S, S::Extent, M::Len>()) };
        or_panic(self.compress_impl(axis, &mask.view()))
    }

    fn argwhere_impl(&self) -> Result<IndexRows<S>, Error>
    where
        T: Cast,
    {
        let (count, rank) = (self.count_nonzero(), self.rank());
        let buffer_shape = (Dyn(count + 1), Dyn(rank));
        let mut rows: Vec<usize> = Tensor::<usize, _>::from_elem(buffer_shape, 0)?.into_vec();
        self.with_slice(&mut |elements| {
            let (rows, mut elements, mut next) = (&mut rows[..], elements.iter(), 0);
            for_each_index(&self.shape(), Order::RowMajor, |index| {
                let index: &[usize] = index.as_ref();
                rows[next..][..index.len()].copy_from_slice(index);
                next += index.len() * usize::from(elements.next().is_some_and(|&x| is_nonzero(x)));
            });
            Ok(())
        })?;
        rows.truncate(count * rank);
        Tensor::from_buffer((Dyn(count), Dim::from_size(rank)), HeapBuffer(rows))
    }

    fn extract_impl<M: Shape>(
        &self,
        mask: &TensorBase<bool, M, impl Layout, impl Storage<bool>>,
    ) -> Result<Tensor<T, (Dyn,)>, Error>
    where
        T: Clone,
    {
        return_on_name_mismatch!(check_same_names(S::NAMES, M::NAMES));
        check_mask::<false>(self.dims().as_ref(), mask.dims().as_ref())?;
        let count = mask.count_nonzero();
        let buffer_shape = (Dyn(count + usize::from(count > 0)),);
        let mut output: Tensor<T, (Dyn,)> = self.allocate_output(buffer_shape)?;
        if count > 0 {
            self.with_slice(&mut |elements| {
                mask.with_slice(&mut |mask_values| {
                    let (output, mut next) = (output.as_mut_slice(), 0);
                    for (element, &is_selected) in elements.iter().zip(mask_values) {
                        output[next].clone_from(element);
                        next += usize::from(is_selected);
                    }
                    Ok(())
                })
            })?;
        }
        let mut output: Vec<T> = output.into_vec();
        output.truncate(count);
        Ok(output.into())
    }

    fn compress_impl<A: AxisArg, M: Vector>(
        &self,
        axis: A,
        mask: &TensorBase<bool, M, impl Layout, impl Storage<bool>>,
    ) -> Result<Resized<T, S, D, A, Dyn>, Error>
    where
        T: Clone,
        S: HasAxis<A>,
    {
        return_on_name_mismatch!(check_same_names(&[S::Extent::NAME], M::NAMES));
        let (len, mask_len) = (self.split_dims_at(axis)?.len, vector_len(&mask.shape())?);
        check_axis_mask::<false>(self.dims().as_ref(), len, mask_len)?;
        self.try_take(axis, mask.argwhere_impl()?.as_slice())
    }
}

const fn check_mask<const PARTIAL: bool>(dims: &[usize], mask: &[usize]) -> Result<(), Error> {
    if ExtentConstraint::Equal
        .check::<PARTIAL>(dims, mask)
        .is_err()
    {
        bail!(
            ShapeMismatch,
            "a mask of shape {} must equal shape {}; `compress` selects along one axis",
            List(mask),
            List(dims)
        );
    }
    Ok(())
}

const fn check_static_mask<S: Shape, M: Shape>() -> Result<(), Error> {
    const_try!(check_same_names(S::NAMES, M::NAMES));
    match (S::RANK, M::RANK) {
        (Some(_), Some(_)) => check_mask::<true>(S::KNOWN, M::KNOWN),
        _ => Ok(()),
    }
}

const fn check_axis_mask<const PARTIAL: bool>(
    dims: &[usize],
    len: usize,
    mask_len: usize,
) -> Result<(), Error> {
    if len != mask_len && !is_unknown::<PARTIAL>(len) && !is_unknown::<PARTIAL>(mask_len) {
        bail!(
            ShapeMismatch,
            "a mask of length {} does not match the axis of extent {} in shape {}",
            Number(mask_len),
            Number(len),
            List(dims)
        );
    }
    Ok(())
}

const fn check_static_axis_mask<S: Shape, Len: Dim, MaskLen: Dim>() -> Result<(), Error> {
    const_try!(check_same_names(&[Len::NAME], &[MaskLen::NAME]));
    check_axis_mask::<true>(S::KNOWN, Len::KNOWN, MaskLen::KNOWN)
}
