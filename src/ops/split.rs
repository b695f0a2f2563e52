//! Splits a tensor along one axis, into views or into other tensors.

use rankwise_macros::with_try_variant;

use crate::error::{or_panic, require_early};
use crate::exec::PartsMut;
use crate::layout::join::{ConcatAxis, StackAxis, check_join_types};
use crate::layout::split::SplitBy;
use crate::marker::Layout;
use crate::shape::{AxisArg, Dyn, ExtentArg, HasAxis, Shape, SplitAt, SplitEvenly};
use crate::storage::{PartCount, Piece, Pieces, Sections, Storage, TensorBase, ViewStorage};
use crate::tensor::Transform;

type Elem<V> = <V as Transform>::Elem;
type ShapeOf<V> = <V as Transform>::Shape;
type LayoutOf<V> = <V as Transform>::Layout;
type StorageOf<V> = <V as Transform>::Storage;
type Extent<N> = <N as ExtentArg>::Extent;

/// The view with the extent `E` on the axis `A` that a [`Split`] method makes from `V`.
pub type SplitView<V, A, E> = Piece<Elem<V>, ShapeOf<V>, LayoutOf<V>, StorageOf<V>, A, E>;

/// An iterator over [`SplitView`]s.
pub type SplitViews<V, A, E, D = StorageOf<V>> = Pieces<Elem<V>, ShapeOf<V>, LayoutOf<V>, D, A, E>;

type EqualParts<V, A, N> =
    <N as PartCount>::Collected<SplitViews<V, A, <ShapeOf<V> as SplitEvenly<A, Extent<N>>>::Part>>;
type SplitAtOutput<V, A, N> = (
    SplitView<V, A, Extent<N>>,
    SplitView<V, A, <ShapeOf<V> as SplitAt<A, Extent<N>>>::Rest>,
);
type SizedParts<'sizes, V, A> = Sections<'sizes, Elem<V>, ShapeOf<V>, LayoutOf<V>, StorageOf<V>, A>;
type WithRemainder<V, A, N> = (SplitViews<V, A, Extent<N>>, SplitView<V, A, Dyn>);
type Windows<V, A, N> = SplitViews<V, A, Extent<N>, <StorageOf<V> as ViewStorage<Elem<V>>>::Shared>;

/// The methods that split one axis into several views. None of them copies an element.
///
/// They take their source as [`Transform`]'s do: start with [`view_mut`](TensorBase::view_mut) for
/// mutable views, which can be used at the same time. A size written `Const::<N>` gives static
/// extents, and a `usize` gives `Dyn`. To copy, use [`split_into`](TensorBase::split_into).
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut a = tensor![[1, 2, 3, 4], [5, 6, 7, 8]];
/// let [mut left, right] = a.view_mut().split(Axis::<1>, Const::<2>);
/// left.assign(&right);
/// assert_eq!(a, tensor![[3, 4, 3, 4], [7, 8, 7, 8]]);
/// ```
pub trait Split: Transform {
    /// `count` equal parts: an array for `Const::<N>`, and an iterator for a `usize`.
    ///
    /// # Panics
    /// If there is no such axis, or `count` is 0 or does not divide its extent.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 2, 3, 4, 5, 6];
    /// let [_, middle, _] = v.split(Axis::<0>, Const::<3>);
    /// assert_eq!(middle, tensor![3, 4]);
    /// assert_eq!(v.split(Axis::<0>, 2).last().unwrap(), tensor![4, 5, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn split<A: AxisArg, N: PartCount>(self, axis: A, count: N) -> EqualParts<Self, A, N>
    where
        Self::Shape: SplitEvenly<A, N::Extent>,
    {
        const { require_early(SplitBy::Parts.check_types::<Self::Shape, A, N>()) };
        or_panic(self.into_view().split_equal_parts(axis, count))
    }

    /// The positions before `position`, and the rest. Either may be empty.
    ///
    /// # Panics
    /// If there is no such axis, or `position` is above its extent.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let pose = tensor![[1, 0, 5], [0, 1, 7]];
    /// let (_, translation) = pose.split_at(Axis::<1>, Const::<2>);
    /// assert_eq!(translation, tensor![[5], [7]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn split_at<A: AxisArg, N: ExtentArg>(self, axis: A, position: N) -> SplitAtOutput<Self, A, N>
    where
        Self::Shape: SplitAt<A, N::Extent>,
    {
        or_panic(self.into_view().split_in_two(axis, position))
    }

    /// One part for each of `sizes`.
    ///
    /// # Panics
    /// If there is no such axis, `sizes` is empty, or its sum differs from the extent of `axis`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 2, 3, 4];
    /// let parts: Vec<_> = v.split_sizes(Axis::<0>, &[1, 0, 3]).map(|part| part.to_vec()).collect();
    /// assert_eq!(parts, [vec![1], vec![], vec![2, 3, 4]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    fn split_sizes<A: AxisArg>(self, axis: A, sizes: &[usize]) -> SizedParts<'_, Self, A>
    where
        Self::Shape: HasAxis<A>,
    {
        or_panic(self.into_view().split_sections(axis, sizes))
    }

    /// Parts of `size` positions, and a shorter last one for any remainder.
    ///
    /// # Panics
    /// If there is no such axis, or `size` is 0.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let samples = Tensor2::<f32, 5, 3>::zeros();
    /// let batches: Vec<_> = samples.chunks(Axis::<0>, 2).map(|batch| batch.dims()).collect();
    /// assert_eq!(batches, [[2, 3], [2, 3], [1, 3]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn chunks<A: AxisArg, N: ExtentArg>(self, axis: A, size: N) -> SplitViews<Self, A, Dyn>
    where
        Self::Shape: HasAxis<A>,
    {
        const { require_early(SplitBy::Size.check_types::<Self::Shape, A, N>()) };
        or_panic(self.into_view().split_chunks(axis, size))
    }

    /// Parts of exactly `size` positions, and the remainder, which may be empty.
    ///
    /// # Panics
    /// If there is no such axis, or `size` is 0.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 2, 3, 4, 5];
    /// let (pairs, remainder) = v.chunks_exact(Axis::<0>, Const::<2>);
    /// let pairs: Vec<Tensor1<i32, 2>> = pairs.map(|pair| pair.to_tensor()).collect();
    /// assert_eq!(pairs, [tensor![1, 2], tensor![3, 4]]);
    /// assert_eq!(remainder, tensor![5]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn chunks_exact<A: AxisArg, N: ExtentArg>(self, axis: A, size: N) -> WithRemainder<Self, A, N>
    where
        Self::Shape: HasAxis<A>,
    {
        const { require_early(SplitBy::Size.check_types::<Self::Shape, A, N>()) };
        or_panic(self.into_view().split_chunks_exact(axis, size))
    }

    /// Every window of `size` consecutive positions, or none if `axis` is shorter than `size`. The
    /// windows overlap, so they are read-only. [`step_by`](Iterator::step_by) skips windows at no cost.
    ///
    /// # Panics
    /// If there is no such axis, or `size` is 0.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 4, 9, 16];
    /// let steps: Vec<_> = v.windows(Axis::<0>, Const::<2>).map(|pair| pair[1] - pair[0]).collect();
    /// assert_eq!(steps, [3, 5, 7]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn windows<A: AxisArg, N: ExtentArg>(self, axis: A, size: N) -> Windows<Self, A, N>
    where
        Self::Shape: HasAxis<A>,
    {
        const { require_early(SplitBy::Size.check_types::<Self::Shape, A, N>()) };
        or_panic(self.into_view().split_windows(axis, size))
    }
}

impl<V: Transform> Split for V {}

/// # Splitting into other tensors
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Clones ranges of `axis` into `outputs` of any sizes and layouts: the inverse of
    /// [`concat`](crate::concat()).
    ///
    /// # Panics
    /// If the extents of `outputs` on `axis` do not sum to that of `self`, or their other extents differ
    /// from those of `self`. In that case, no element is written. A statically known violation is a build
    /// error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let (mut inputs, mut labels) = (Tensor2::<i32, 2, 2>::zeros(), Tensor2::<i32, 2, 1>::zeros());
    /// tensor![[1, 2, 3], [4, 5, 6]].split_into(Axis::<1>, (&mut inputs, &mut labels));
    /// assert_eq!(labels, tensor![[3], [6]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn split_into<A: AxisArg, P: PartsMut<Elem = T>>(&self, axis: A, outputs: P)
    where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require_early(check_join_types::<S, ConcatAxis<S, A>, P::Shapes>()) };
        or_panic(self.split_to(ConcatAxis::<S, A>::new(axis, || self.rank()), outputs));
    }

    /// Clones each position of `axis` into one of `outputs`, which lack that axis: the inverse of
    /// [`stack`](crate::stack).
    ///
    /// # Panics
    /// If there is not one output of matching shape for each position. In that case, no element is
    /// written. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let mut channels = [Tensor1::<i16, 3>::zeros(); 2];
    /// tensor![[1, -1], [2, -2], [3, -3]].unstack_into(Axis::<1>, &mut channels);
    /// assert_eq!(channels, [tensor![1, 2, 3], tensor![-1, -2, -3]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn unstack_into<A: AxisArg, P: PartsMut<Elem = T>>(&self, axis: A, outputs: P)
    where
        T: Clone,
        S: HasAxis<A>,
    {
        const { require_early(check_join_types::<S, StackAxis<S, A>, P::Shapes>()) };
        or_panic(self.split_to(StackAxis::<S, A>::new(axis, || self.rank()), outputs));
    }
}
