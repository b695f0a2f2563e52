//! Lists with one entry per axis.

use core::hash::{Hash, Hasher};
use core::ops::{Deref, DerefMut, Index, IndexMut};
use core::slice::SliceIndex;
use core::{array, fmt, iter, slice};

use super::extent::{Const, Dim, Dyn};
use crate::limits::MAX_RANK;
use crate::sealed::{Plain, Sealed};

/// One value per axis: an array for a static rank, an [`AxisVec`] for a dynamic one.
pub trait PerAxis<X>:
    Sealed<[X]> + Plain + AsRef<[X]> + AsMut<[X]> + IndexMut<usize, Output = X> + IntoIterator<Item = X>
{
    /// The number of axes, as an extent: `Const<N>` for an array, and `Dyn` for an `AxisVec`.
    type Rank: Dim;

    /// Returns a list of `rank` zeros. An array ignores `rank`, and an `AxisVec` clamps it to `MAX_RANK`.
    #[doc(hidden)]
    fn zeroed(rank: usize) -> Self;

    /// Extends an empty `AxisVec` in place to `rank` zeros. For an array, this does nothing.
    #[doc(hidden)]
    #[inline(always)]
    fn grow(&mut self, _rank: usize) {}

    /// Returns `zeroed(values.len())` with the entries of `values` copied into it.
    #[doc(hidden)]
    #[inline(always)]
    fn copied(values: &[X]) -> Self
    where
        X: Copy,
    {
        let mut list = Self::zeroed(values.len());
        for (slot, &value) in list.as_mut().iter_mut().zip(values) {
            *slot = value;
        }
        list
    }
}

impl<X, const N: usize> Sealed for [X; N] {}
impl<X: Default, const N: usize> Sealed<[X]> for [X; N] {}
impl<X: Plain + Default, const N: usize> PerAxis<X> for [X; N] {
    type Rank = Const<N>;

    #[inline(always)]
    fn zeroed(_: usize) -> Self {
        [X::default(); N]
    }

    // This has no loop and no call, so constants still propagate when optimizing for size.
    #[inline(always)]
    fn copied(values: &[X]) -> Self {
        match values.first_chunk() {
            Some(&entries) => entries,
            None => array::from_fn(|axis| values.get(axis).copied().unwrap_or_default()),
        }
    }
}

/// The extents, the strides or an index of a [`DynRank`](crate::DynRank) tensor.
///
/// It holds up to [`MAX_RANK`] values without allocating, and dereferences to a slice.
///
/// ```
/// use rankwise::prelude::*;
///
/// let dims = tensor![[1, 2, 3]].into_dyn().dims();
/// assert_eq!(dims, [1, 3]);
/// assert_eq!(dims.last(), Some(&3));
/// ```
#[derive(Clone, Copy)]
pub struct AxisVec<X> {
    len: usize,
    values: [X; MAX_RANK],
}

impl<X> Sealed for AxisVec<X> {}
impl<X: Default> Sealed<[X]> for AxisVec<X> {}
impl<X: Plain + Default> PerAxis<X> for AxisVec<X> {
    type Rank = Dyn;

    #[inline(always)]
    fn zeroed(rank: usize) -> Self {
        Self {
            len: rank.min(MAX_RANK),
            values: [X::default(); MAX_RANK],
        }
    }

    #[inline(always)]
    fn grow(&mut self, rank: usize) {
        self.len = rank.min(MAX_RANK);
    }
}

impl<X> Deref for AxisVec<X> {
    type Target = [X];
    #[inline(always)]
    fn deref(&self) -> &[X] {
        // `len` never exceeds `MAX_RANK`. The `min` only eliminates the bounds check.
        &self.values[..self.len.min(MAX_RANK)]
    }
}

impl<X> DerefMut for AxisVec<X> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [X] {
        &mut self.values[..self.len.min(MAX_RANK)]
    }
}

impl<X> AsRef<[X]> for AxisVec<X> {
    #[inline(always)]
    fn as_ref(&self) -> &[X] {
        self
    }
}

impl<X> AsMut<[X]> for AxisVec<X> {
    #[inline(always)]
    fn as_mut(&mut self) -> &mut [X] {
        self
    }
}

impl<X, I: SliceIndex<[X]>> Index<I> for AxisVec<X> {
    type Output = I::Output;
    #[inline(always)]
    #[track_caller]
    fn index(&self, index: I) -> &I::Output {
        &(**self)[index]
    }
}

impl<X, I: SliceIndex<[X]>> IndexMut<I> for AxisVec<X> {
    #[inline(always)]
    #[track_caller]
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        &mut (**self)[index]
    }
}

impl<X> IntoIterator for AxisVec<X> {
    type Item = X;
    type IntoIter = iter::Take<array::IntoIter<X, MAX_RANK>>;
    fn into_iter(self) -> Self::IntoIter {
        self.values.into_iter().take(self.len)
    }
}

impl<'a, X> IntoIterator for &'a AxisVec<X> {
    type Item = &'a X;
    type IntoIter = slice::Iter<'a, X>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<X: fmt::Debug> fmt::Debug for AxisVec<X> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(formatter)
    }
}

impl<X: Hash> Hash for AxisVec<X> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (**self).hash(state);
    }
}

impl<X: Eq> Eq for AxisVec<X> {}

impl<X: PartialEq, R: AsRef<[X]> + ?Sized> PartialEq<R> for AxisVec<X> {
    #[inline]
    fn eq(&self, other: &R) -> bool {
        **self == *other.as_ref()
    }
}

impl<X: PartialEq, const N: usize> PartialEq<AxisVec<X>> for [X; N] {
    fn eq(&self, other: &AxisVec<X>) -> bool {
        other == self
    }
}
