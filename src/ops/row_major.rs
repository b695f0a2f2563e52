//! Access to the elements of a tensor of any layout as a row-major slice.

use crate::engine::scratch::{SliceCallback, with_scratch};
use crate::error::Error;
use crate::marker::{Layout, RowMajor};
use crate::shape::Shape;
use crate::storage::{Storage, StorageMut, TensorBase, ViewMut};

impl<T: Clone, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Calls `body` with a row-major copy of the elements.
    #[inline]
    pub(super) fn with_copy<Output>(
        &self,
        body: SliceCallback<'_, T, Output>,
    ) -> Result<Output, Error> {
        let Some(first) = self.iter().next() else {
            return body(&mut []);
        };
        with_scratch::<S, T, Output>(self.len(), first, &mut |copy| {
            self.copy_to_slice(copy)?;
            body(copy)
        })
    }

    /// Calls `body` with the elements in row-major order. They are copied only if they are not contiguous
    /// in that order.
    #[inline]
    pub(crate) fn with_slice<Output>(
        &self,
        body: &mut dyn FnMut(&[T]) -> Result<Output, Error>,
    ) -> Result<Output, Error> {
        match self.as_row_major_slice() {
            Some(elements) => body(elements),
            None => self.with_copy(&mut |copy| body(copy)),
        }
    }

    /// Clones the elements into `slice` in row-major order. `slice` must have `self.len()` elements.
    #[inline]
    pub(super) fn copy_to_slice(&self, slice: &mut [T]) -> Result<(), Error> {
        ViewMut::<T, S>::from_dense_slice(self.shape(), slice)?.copy_from(self)
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns the elements as a slice if they are contiguous in row-major order.
    #[inline(always)]
    pub(super) fn as_row_major_slice(&self) -> Option<&[T]> {
        self.is_contiguous_in(RowMajor)
            .then(|| self.as_contiguous_slice())?
    }

    /// As [`Self::as_row_major_slice`], for writing.
    #[inline(always)]
    pub(super) fn as_row_major_slice_mut(&mut self) -> Option<&mut [T]>
    where
        D: StorageMut<T>,
    {
        self.is_contiguous_in(RowMajor)
            .then(|| self.as_contiguous_slice_mut())?
    }
}
