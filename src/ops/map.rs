//! Elementwise functions of one tensor.

use crate::element::{Cast, cast};
use crate::engine::map::tuning::MAX_SCALAR_MAP;
use crate::error::{or_panic, require};
use crate::exec::CheckedZip;
use crate::marker::{Flag, Layout, MemoryOrder};
use crate::shape::Shape;
use crate::storage::{OwnedTensor, Storage, StorageMut, TensorBase, fits_inline};
use crate::target::BARE_METAL;

/// The tensor of `U` computed from each element of a `TensorBase<T, S, L, D>`. It has an owned
/// tensor's order, and is row-major for a view.
pub type MapOutput<U, T, S, L, D> =
    OwnedTensor<U, S, <D as Storage<T>>::ResultOrder<L>, <D as Storage<T>>::Placement>;

/// # Elementwise loops
///
/// They visit elements in any order. For several tensors at once, see [`zip`](crate::zip).
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A tensor of `function` applied to each element.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 5].map(|&x| x > 3), tensor![false, true]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn map<U>(&self, function: impl FnMut(&T) -> U) -> MapOutput<U, T, S, L, D> {
        const { require(fits_inline::<U, S, D::Placement>()) };
        self.map_impl(function)
    }

    /// As `map`, for callers that have already checked `fits_inline`.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn map_impl<U>(
        &self,
        mut function: impl FnMut(&T) -> U,
    ) -> MapOutput<U, T, S, L, D> {
        if const { S::Runtime::SET && !L::Stored::SET && !BARE_METAL }
            && self.mapping().is_dense(D::ResultOrder::<L>::ORDER)
            && let Some(elements) = self.as_contiguous_slice()
            && elements.len() <= MAX_SCALAR_MAP
        {
            return or_panic(TensorBase::from_positions(self.shape(), |index| {
                function(&elements[index])
            }));
        }
        or_panic(CheckedZip::single(self).map(move |(element,)| function(element)))
    }

    /// Calls `function` on each element, to change it in place.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut a = tensor![-1, 2];
    /// a.map_inplace(|x| *x = (*x).max(0));
    /// assert_eq!(a, tensor![0, 2]);
    /// ```
    #[inline]
    pub fn map_inplace(&mut self, mut function: impl FnMut(&mut T))
    where
        D: StorageMut<T>,
    {
        CheckedZip::single(self).for_each(move |(element,)| function(element));
    }

    /// Converts each element as `as` does; see [`Cast`].
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![-1.5, 2.9, 300.0].cast::<u8>(), tensor![0, 2, 255]);
    /// ```
    #[inline]
    #[track_caller]
    pub fn cast<U: Cast>(&self) -> MapOutput<U, T, S, L, D>
    where
        T: Cast,
    {
        const { require(fits_inline::<U, S, D::Placement>()) };
        self.map_impl(|&element| cast(element))
    }
}
