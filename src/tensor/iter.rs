//! Iterators over a tensor's elements, and over views of it.

use rankwise_macros::with_try_variant;

use crate::error::or_panic;
use crate::marker::{Layout, Placement};
use crate::shape::{AxisArg, HasAxis, Shape};
pub use crate::storage::{AxisIter, Elements, IndexedElements, IntoIter, Lanes, SubViews};
use crate::storage::{
    Borrowed, BorrowedMut, Storage, StorageMut, TensorBase, View, ViewMut, ViewStorage,
};
pub use crate::storage::{Pieces, Sections};

/// The iterator of [`TensorBase::iter`].
pub type Iter<'a, T, S> = Elements<T, S, Borrowed<'a, T>>;
/// The iterator of [`TensorBase::iter_mut`].
pub type IterMut<'a, T, S> = Elements<T, S, BorrowedMut<'a, T>>;
/// The iterator of [`TensorBase::indexed_iter`].
pub type IndexedIter<'a, T, S> = IndexedElements<T, S, Borrowed<'a, T>>;
/// The iterator of [`TensorBase::indexed_iter_mut`].
pub type IndexedIterMut<'a, T, S> = IndexedElements<T, S, BorrowedMut<'a, T>>;

type Shared<'a, T, D> = Borrowed<'a, T, <D as Storage<T>>::Placement>;
type Mutable<'a, T, D> = BorrowedMut<'a, T, <D as Storage<T>>::Placement>;

/// # Iteration
///
/// Iterators use row-major order for any layout. If the order does not matter, [`zip`](crate::zip) and
/// [`map`](Self::map) are faster.
///
/// `nth`, `nth_back`, `last` and `count` take constant time on every iterator, with two exceptions.
/// [`IntoIter`] drops the elements that it skips, if they need dropping. On [`Sections`], `nth` and
/// `nth_back` sum the sizes between the requested view and the nearer end.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Iterates over references to the elements.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4]];
    /// assert!(a.transpose().iter().eq(&[1, 3, 2, 4]));
    /// ```
    #[inline(always)]
    pub fn iter(&self) -> Iter<'_, T, S> {
        Elements::new(self.view().cast_placement())
    }

    /// Iterates over mutable references to the elements.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> IterMut<'_, T, S>
    where
        D: StorageMut<T>,
    {
        Elements::new(self.view_mut().cast_placement())
    }

    /// Iterates over pairs of an index and a reference to its element.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[0, 0], [7, 0]];
    /// assert_eq!(a.indexed_iter().find(|&(_, &x)| x != 0), Some(([1, 0], &7)));
    /// ```
    #[inline(always)]
    pub fn indexed_iter(&self) -> IndexedIter<'_, T, S> {
        IndexedElements::new(self.view().cast_placement())
    }

    /// Iterates over pairs of an index and a mutable reference to its element.
    #[inline(always)]
    pub fn indexed_iter_mut(&mut self) -> IndexedIterMut<'_, T, S>
    where
        D: StorageMut<T>,
    {
        IndexedElements::new(self.view_mut().cast_placement())
    }

    /// Iterates over the view at each index of `axis`, without that axis: for axis 0 of a matrix, its rows.
    ///
    /// # Panics
    /// If a dynamic rank has no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4], [5, 6]];
    /// assert_eq!(a.axis_iter(Axis::<0>).last().unwrap(), tensor![5, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn axis_iter<A: AxisArg>(&self, axis: A) -> AxisIter<T, S, L, Shared<'_, T, D>, A>
    where
        S: HasAxis<A>,
    {
        or_panic(self.view().make_axis_iter(axis))
    }

    /// Like [`axis_iter`](Self::axis_iter), with mutable access.
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn axis_iter_mut<A: AxisArg>(&mut self, axis: A) -> AxisIter<T, S, L, Mutable<'_, T, D>, A>
    where
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        or_panic(self.view_mut().make_axis_iter(axis))
    }

    /// Iterates over the rank-1 views along `axis`: for axis 0 of a matrix, its columns.
    ///
    /// # Panics
    /// If a dynamic rank has no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2], [3, 4], [5, 6]];
    /// assert_eq!(a.lanes(Axis::<0>).last().unwrap(), tensor![2, 4, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn lanes<A: AxisArg>(&self, axis: A) -> Lanes<T, S, L, Shared<'_, T, D>, A>
    where
        S: HasAxis<A>,
    {
        or_panic(self.view().make_lane_iter(axis))
    }

    /// Like [`lanes`](Self::lanes), with mutable access.
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn lanes_mut<A: AxisArg>(&mut self, axis: A) -> Lanes<T, S, L, Mutable<'_, T, D>, A>
    where
        S: HasAxis<A>,
        D: StorageMut<T>,
    {
        or_panic(self.view_mut().make_lane_iter(axis))
    }
}

/// # Iteration that outlives a view
///
/// These methods consume the view and keep its lifetime, as `into_iter` does, so they can end a chain of
/// transforms.
///
/// ```
/// # use rankwise::prelude::*;
/// let a = tensor![[1, 2], [3, 4], [5, 6]];
/// let mut rows = a.slice(s![1..]).into_axis_iter(Axis::<0>);
/// assert_eq!(rows.next().unwrap(), tensor![3, 4]);
/// ```
impl<T, S: Shape, L: Layout, D: ViewStorage<T>> TensorBase<T, S, L, D> {
    /// Like [`axis_iter`](Self::axis_iter), or its `_mut` form for a mutable view.
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn into_axis_iter<A: AxisArg>(self, axis: A) -> AxisIter<T, S, L, D, A>
    where
        S: HasAxis<A>,
    {
        or_panic(self.make_axis_iter(axis))
    }

    /// Like [`lanes`](Self::lanes), or its `_mut` form for a mutable view.
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn into_lanes<A: AxisArg>(self, axis: A) -> Lanes<T, S, L, D, A>
    where
        S: HasAxis<A>,
    {
        or_panic(self.make_lane_iter(axis))
    }
}

/// Iterates over the elements, with the lifetime `'a` of the view's borrow.
impl<'a, T, S: Shape, L: Layout, P: Placement> IntoIterator for View<'a, T, S, L, P> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T, S>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        Elements::new(self.cast_placement())
    }
}

/// Iterates over the elements, with the lifetime `'a` of the view's borrow.
impl<'a, T, S: Shape, L: Layout, P: Placement> IntoIterator for ViewMut<'a, T, S, L, P> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T, S>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        Elements::new(self.cast_placement())
    }
}

impl<'a, T, S: Shape, L: Layout, D: Storage<T>> IntoIterator for &'a TensorBase<T, S, L, D> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T, S>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, S: Shape, L: Layout, D: StorageMut<T>> IntoIterator for &'a mut TensorBase<T, S, L, D> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T, S>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}
