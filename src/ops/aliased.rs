//! Copies between views that may share elements.

use core::cell::Cell;
use core::marker::PhantomData;

use rankwise_macros::with_try_variant;

use super::binary::CombinedPlacement;
use crate::error::{Error, or_panic, require};
use crate::exec::PlacementScratch;
use crate::marker::Layout;
use crate::shape::{AssignFrom, Shape};
use crate::storage::{Storage, StorageMut, TensorArg, TensorBase, View, Workspace, fits_inline};
use crate::tensor::Operand;

/// Returns true if `first` and `second`, tensors or views of any element types, may share memory.
///
/// There are no false negatives. Disjoint halves, rows and alternating indices of one tensor return
/// false, but disjoint views with very irregular interleaving may return true.
///
/// ```
/// use rankwise::prelude::*;
///
/// let a = tensor![[1, 2, 3], [4, 5, 6]];
/// assert!(overlaps(a.slice(s![0]), a.slice(s![.., 1])));
/// assert!(!overlaps(a.slice(s![.., 0]), a.slice(s![.., 1..])));
/// ```
#[inline]
#[must_use]
pub fn overlaps(first: impl TensorArg, second: impl TensorArg) -> bool {
    first.tensor().shares_memory(second.tensor())
}

/// # Aliased copies
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// A view of the elements as [`Cell`]s. Every copy and transform of the view is writable, with
    /// [`Cell::set`] or [`assign_aliased`](Self::assign_aliased).
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut m = tensor![[1, 2], [3, 4]];
    /// let cells = m.cells();
    /// cells.assign_aliased(cells.transpose());
    /// assert_eq!(m, tensor![[1, 3], [2, 4]]);
    /// ```
    #[inline(always)]
    pub fn cells(&mut self) -> View<'_, Cell<T>, S, L, D::Placement>
    where
        D: StorageMut<T>,
    {
        self.view_mut().into_cells()
    }
}

impl<T, S: Shape, L: Layout, D: Storage<Cell<T>>> TensorBase<Cell<T>, S, L, D> {
    /// As [`assign`](Self::assign), for a `source` of [`cells`](Self::cells) that may alias `self`. The
    /// result is as if all of `source` had been read first.
    ///
    /// Views that are disjoint, or that differ only by an offset, need no temporary. Otherwise `source`
    /// is copied to a temporary with the placement of a result of its shape: inline, or on the heap.
    ///
    /// # Panics
    /// If the runtime extents of `source` do not broadcast to `self`, or `self` is a broadcast view. In
    /// that case, no element is written.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut v = tensor![1, 2, 3, 4];
    /// let cells = v.cells();
    /// cells.slice(s![1..]).assign_aliased(cells.slice(s![..3]));
    /// assert_eq!(v, tensor![1, 1, 2, 3]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn assign_aliased<R: Operand<Cell<T>>>(&self, source: R)
    where
        T: Copy,
        S: AssignFrom<R::Shape>,
    {
        const { require(fits_inline::<T, R::Shape, TemporaryPlacement<T, D, R>>()) };
        or_panic(self.copy_aliased(
            source.operand(),
            PlacementScratch::<TemporaryPlacement<T, D, R>>(PhantomData),
        ));
    }

    /// As [`assign_aliased`](Self::assign_aliased), borrowing any temporary from `workspace` for the
    /// duration of the call. It works at any size, and with no allocator.
    ///
    /// # Errors
    /// If the runtime extents of `source` do not broadcast to `self`, `self` is a broadcast view, or a
    /// required temporary exceeds the free capacity of `workspace`. In that case, no element is written.
    ///
    /// ```
    /// use core::mem::MaybeUninit;
    /// use rankwise::{Workspace, prelude::*};
    ///
    /// let mut memory = [MaybeUninit::uninit(); 64];
    /// let workspace = Workspace::new(&mut memory);
    /// let mut v = tensor![1, 2, 3, 4];
    /// let cells = v.cells();
    /// cells.assign_aliased_in(cells.flip(Axis::<0>), &workspace)?;
    /// assert_eq!(v, tensor![4, 3, 2, 1]);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline]
    pub fn assign_aliased_in<R: Operand<Cell<T>>>(
        &self,
        source: R,
        workspace: &Workspace<'_>,
    ) -> Result<(), Error>
    where
        T: Copy,
        S: AssignFrom<R::Shape>,
    {
        self.copy_aliased(source.operand(), workspace)
    }
}

type TemporaryPlacement<T, D, R> = CombinedPlacement<Cell<T>, D, R>;
