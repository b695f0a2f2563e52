//! `slice_mut`, the shorthand for the most common mutable view.

use rankwise_macros::with_try_variant;

use super::transform::{Transform, Transformed};
use crate::error::{or_panic, require_early};
use crate::layout::check_step;
use crate::layout::slice::{ItemList, Slice};
use crate::layout::sliced_shape::Sliceable;
use crate::marker::Layout;
use crate::shape::Shape;
use crate::storage::{BorrowedMut, Storage, StorageMut, TensorBase};

type SlicedMut<'a, T, S, L, P, Items, const N: usize> = Transformed<
    TensorBase<T, S, L, BorrowedMut<'a, T, P>>,
    <S as Sliceable<Items>>::Sliced,
    Slice<Items, N>,
>;

/// # Mutable slices
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Short for `view_mut().slice(slice)`. The other [transforms](Transform) start from
    /// [`view_mut`](Self::view_mut).
    ///
    /// # Panics
    /// If `slice` is out of bounds. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut a = tensor![[1, 2], [3, 4]];
    /// a.slice_mut(s![.., 0]).fill(0);
    /// assert_eq!(a, tensor![[0, 2], [0, 4]]);
    /// assert!(a.try_slice_mut(s![2]).is_err());
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn slice_mut<Items: ItemList, const N: usize>(
        &mut self,
        slice: Slice<Items, N>,
    ) -> SlicedMut<'_, T, S, L, D::Placement, Items, N>
    where
        S: Sliceable<Items>,
        D: StorageMut<T>,
    {
        const { require_early(check_step::<T, S, L, Slice<Items, N>, S::Sliced>()) };
        or_panic(self.view_mut().try_slice(slice))
    }
}
