//! The methods that create views, implemented once for tensors and views.

use core::marker::PhantomData;

use rankwise_macros::with_try_variant;

use crate::error::{Error, or_panic, require, require_early};
use crate::layout::slice::{Item, ItemList, OnAxis, Slice};
use crate::layout::sliced_shape::{Sliceable, SliceableAxis};
use crate::layout::steps::{
    BroadcastTo, BroadcastWith, Diagonal, Erase, Flip, IndexAxis, Insert, Merge, Remove, Reorder,
    Reshape, ReshapeWith, Retype, SplitInto, Swap, Transpose, Window,
};
use crate::layout::{Remapped, Step, check_step};
use crate::marker::{Auto, Layout, OnHeap, Placement, Strided};
use crate::sealed::Sealed;
use crate::shape::checks::{check_not_tall, check_shape_cast, shape_from_coordinates};
use crate::shape::name::{check_same_names, check_supports_names, return_on_name_mismatch};
use crate::shape::{
    AxisArg, AxisList, AxisName, Coordinates, Dim, DynRank, Factors, HasAxis, InsertAxis, Matrix,
    MergeAxes, Named, Permute, Replaced, Shape, SplitAxis, StaticShape, SwapAxes, ToAxisIndex,
    Unit,
};
use crate::storage::{Borrowed, BorrowedMut, Storage, TensorBase, ViewMut, ViewStorage};

/// The view of shape `R` that a [`Transform`] method makes from `V`. The step `X` only names its
/// layout. It is mutable if `V` is a mutable view.
pub type Transformed<V, R, X, D = <V as Transform>::Storage> = TensorBase<
    <V as Transform>::Elem,
    R,
    Remapped<<V as Transform>::Shape, <V as Transform>::Layout, X, R>,
    D,
>;

pub(crate) type ReadOnly<V> =
    <<V as Transform>::Storage as ViewStorage<<V as Transform>::Elem>>::Shared;
type WithPlacement<V, P> =
    <<V as Transform>::Storage as ViewStorage<<V as Transform>::Elem>>::WithPlacement<P>;
type WholeView<V, D> =
    TensorBase<<V as Transform>::Elem, <V as Transform>::Shape, <V as Transform>::Layout, D>;

// These keep each `const` block to the one line that a compile error should quote.
type Sliced<V, Items> = <<V as Transform>::Shape as Sliceable<Items>>::Sliced;
type SlicedOn<V, A, I> = <<V as Transform>::Shape as SliceableAxis<A, I>>::Sliced;
type Permuted<V, P> = <<V as Transform>::Shape as Permute<P>>::Permuted;
type Removed<V, A> = <<V as Transform>::Shape as HasAxis<A>>::Removed;
type Split<V, A, P> = <<V as Transform>::Shape as SplitAxis<A, <P as Factors>::Shape>>::Split;
type Merged<V, P> = <<V as Transform>::Shape as MergeAxes<P>>::Merged;
type WithAxisName<S, A, N> = Replaced<S, A, Named<N, <<S as HasAxis<A>>::Extent as Dim>::Unnamed>>;

/// Checks the step `X` at compile time. The name is short because compile errors quote it.
pub(crate) const fn check_view<V: Transform, X: Step<V::Shape>, R: Shape>() -> Result<(), Error> {
    check_step::<V::Elem, V::Shape, V::Layout, X, R>()
}

/// The methods that make views. None of them copies an element.
///
/// The methods borrow an owned tensor. They consume a view and keep its lifetime, so calls can be chained;
/// start with [`view_mut`](TensorBase::view_mut) for a mutable result.
///
/// Each `try_` form returns the [`Error`] that the panicking form reports at run time or at compile time.
///
/// ```
/// use rankwise::prelude::*;
///
/// let mut a = tensor![[1, 2, 3], [4, 5, 6]];
/// assert_eq!(a.transpose().slice(s![1..]), tensor![[2, 5], [3, 6]]);
/// a.view_mut().flip(Axis::<1>).slice(s![.., 0]).fill(0);
/// assert_eq!(a, tensor![[1, 2, 0], [4, 5, 0]]);
/// ```
pub trait Transform: Sealed + Sized {
    /// The element type.
    type Elem;
    /// The shape.
    type Shape: Shape;
    /// The layout.
    type Layout: Layout;
    /// The storage of the views that it makes.
    type Storage: ViewStorage<Self::Elem>;

    /// Returns a view of all the elements, which the other methods transform.
    fn into_view(self) -> WholeView<Self, Self::Storage>;

    /// Reverses the order of the axes.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1, 2, 3]].transpose(), tensor![[1], [2], [3]]);
    /// ```
    #[inline(always)]
    fn transpose(self) -> Transformed<Self, <Self::Shape as Shape>::Reversed, Transpose> {
        or_panic(self.into_view().remap(Transpose))
    }

    /// Takes an index or a range from each leading axis; [`s!`](crate::s) has the notation.
    ///
    /// # Panics
    /// If `slice` is out of bounds. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.slice(s![.., 1..]), tensor![[2, 3], [5, 6]]);
    /// assert_eq!(a.slice(s![-1, ..;-2]), tensor![6, 4]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn slice<Items: ItemList, const N: usize>(
        self,
        slice: Slice<Items, N>,
    ) -> Transformed<Self, <Self::Shape as Sliceable<Items>>::Sliced, Slice<Items, N>>
    where
        Self::Shape: Sliceable<Items>,
    {
        const { require_early(check_view::<Self, Slice<Items, N>, Sliced<Self, Items>>()) };
        or_panic(self.into_view().remap(slice))
    }

    /// Takes one range from `axis`, and all of every other axis.
    ///
    /// # Panics
    /// If `axis` does not exist, or `range` is out of bounds. An error that is detectable at compile time
    /// fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.into_dyn().slice_axis(1, s![..;2]), tensor![[1, 3], [4, 6]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn slice_axis<A: AxisArg, I: Item>(
        self,
        axis: A,
        range: Slice<(I, ()), 1>,
    ) -> Transformed<Self, <Self::Shape as SliceableAxis<A, I>>::Sliced, OnAxis<A, I>>
    where
        Self::Shape: SliceableAxis<A, I>,
    {
        const { require_early(check_view::<Self, OnAxis<A, I>, SlicedOn<Self, A, I>>()) };
        or_panic(self.into_view().remap(OnAxis(axis, range)))
    }

    /// Selects `index` on `axis`, and drops that axis.
    ///
    /// # Panics
    /// If `axis` does not exist, or `index` is out of bounds.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.index_axis(Axis::<1>, 2), tensor![3, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn index_axis<A: AxisArg>(
        self,
        axis: A,
        index: usize,
    ) -> Transformed<Self, <Self::Shape as HasAxis<A>>::Removed, IndexAxis<A>>
    where
        Self::Shape: HasAxis<A>,
    {
        or_panic(self.into_view().remap(IndexAxis::new(axis, index)))
    }

    /// Returns the block of static shape `W` whose first element is at the index `start`.
    ///
    /// # Panics
    /// If the block is out of bounds. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.window::<shape![2, 2]>([0, 1]), tensor![[2, 3], [5, 6]]);
    /// ```
    #[inline(always)]
    #[track_caller]
    fn window<W: StaticShape>(self, start: impl Coordinates<W>) -> Transformed<Self, W, Window<W>> {
        const { require(check_view::<Self, Window<W>, W>()) };
        or_panic(self.try_window(start))
    }

    /// Like [`window`](Self::window), but returns an error instead of panicking.
    #[inline(always)]
    fn try_window<W: StaticShape>(
        self,
        start: impl Coordinates<W>,
    ) -> Result<Transformed<Self, W, Window<W>>, Error> {
        self.into_view()
            .remap(Window::<W>::new(W::default(), start)?)
    }

    /// Like [`window`](Self::window), with the extents of the block passed in `dims`.
    #[inline(always)]
    #[track_caller]
    fn window_with<W: Shape>(
        self,
        dims: impl Coordinates<W>,
        start: impl Coordinates<W>,
    ) -> Transformed<Self, W, Window<W>> {
        const { require(check_view::<Self, Window<W>, W>()) };
        or_panic(self.try_window_with(dims, start))
    }

    /// Like [`window_with`](Self::window_with), but returns an error instead of panicking.
    #[inline(always)]
    fn try_window_with<W: Shape>(
        self,
        dims: impl Coordinates<W>,
        start: impl Coordinates<W>,
    ) -> Result<Transformed<Self, W, Window<W>>, Error> {
        self.into_view()
            .remap(Window::<W>::new(shape_from_coordinates(dims)?, start)?)
    }

    /// Reorders the axes: axis `k` of the result is axis `order[k]` of the source.
    ///
    /// # Panics
    /// If the rank is dynamic and `order` is not a permutation of the axes.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let hwc = Tensor3::<u8, 4, 6, 3>::zeros();
    /// assert_eq!(hwc.permute(axes![2, 0, 1]).dims(), [3, 4, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn permute<P: AxisList>(
        self,
        order: P,
    ) -> Transformed<Self, <Self::Shape as Permute<P>>::Permuted, Reorder<P>>
    where
        Self::Shape: Permute<P>,
    {
        const { require_early(check_view::<Self, Reorder<P>, Permuted<Self, P>>()) };
        or_panic(self.into_view().remap(Reorder(order)))
    }

    /// Exchanges two axes.
    ///
    /// # Panics
    /// If a dynamic rank has no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let batch = Tensor3::<u8, 8, 2, 3>::zeros();
    /// assert_eq!(batch.swap_axes(Axis::<1>, Axis::<2>).dims(), [8, 3, 2]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn swap_axes<A: AxisArg, B: AxisArg>(
        self,
        first: A,
        second: B,
    ) -> Transformed<Self, <Self::Shape as SwapAxes<A, B>>::Swapped, Swap<A, B>>
    where
        Self::Shape: SwapAxes<A, B>,
    {
        or_panic(self.into_view().remap(Swap(first, second)))
    }

    /// Reverses the order of the elements along `axis`.
    ///
    /// # Panics
    /// If a dynamic rank has no such axis.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.flip(Axis::<1>), tensor![[3, 2, 1], [6, 5, 4]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn flip<A: AxisArg>(self, axis: A) -> Transformed<Self, Self::Shape, Flip<A>>
    where
        Self::Shape: HasAxis<A>,
    {
        or_panic(self.into_view().remap(Flip(axis)))
    }

    /// Adds an axis of extent [`Unit`], which becomes `axis`.
    ///
    /// # Panics
    /// If the rank is dynamic, and `axis` exceeds it or it is already at the maximum.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let v = tensor![1, 2];
    /// assert_eq!(v.insert_axis(Axis::<1>) * v, tensor![[1, 2], [2, 4]]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn insert_axis<A: AxisArg>(
        self,
        axis: A,
    ) -> Transformed<Self, <Self::Shape as InsertAxis<A>>::Inserted<Unit>, Insert<A>>
    where
        Self::Shape: InsertAxis<A>,
    {
        or_panic(self.into_view().remap(Insert(axis)))
    }

    /// Drops an axis of extent 1.
    ///
    /// # Panics
    /// If `axis` does not exist, or its extent is not 1. An error that is detectable at compile time fails
    /// the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![[1], [2]].remove_axis(Axis::<1>), tensor![1, 2]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn remove_axis<A: AxisArg>(
        self,
        axis: A,
    ) -> Transformed<Self, <Self::Shape as HasAxis<A>>::Removed, Remove<A>>
    where
        Self::Shape: HasAxis<A>,
    {
        const { require_early(check_view::<Self, Remove<A>, Removed<Self, A>>()) };
        or_panic(self.into_view().remap(Remove(axis)))
    }

    /// The main diagonal of a matrix.
    ///
    /// The extent of a static result is the row count, so for a static matrix with more rows than columns,
    /// write `transpose().diagonal()`.
    ///
    /// # Panics
    /// If a dynamic rank is not 2.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.diagonal(), tensor![1, 5]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn diagonal(self) -> Transformed<Self, <Self::Shape as Matrix>::Diagonal, Diagonal>
    where
        Self::Shape: Matrix,
    {
        const { require_early(check_not_tall::<Self::Shape>()) };
        or_panic(self.into_view().remap(Diagonal))
    }

    /// Returns a view of shape `R` with the same elements in row-major order. One `Dyn` in `R` is inferred.
    ///
    /// The `Dyn` is inferred from the element count, which can hide an error in another extent. To change
    /// only some axes, prefer [`split_axis`](Self::split_axis) and [`merge_axes`](Self::merge_axes).
    ///
    /// # Panics
    /// If the element counts differ, or the strides would require a copy; this method never copies. An
    /// error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.reshape::<shape![3, 2]>(), tensor![[1, 2], [3, 4], [5, 6]]);
    /// assert_eq!(a.reshape::<shape![Dyn]>().dims(), [6]);
    /// assert!(a.transpose().try_reshape::<shape![6]>().is_err());
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn reshape<R: Shape>(self) -> Transformed<Self, R, Reshape<R>> {
        const { require_early(check_view::<Self, Reshape<R>, R>()) };
        or_panic(self.into_view().remap(Reshape::<R>(PhantomData)))
    }

    /// Like [`reshape`](Self::reshape), with the extents passed in `dims`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.reshape_with::<DynRank>([3, 1, 2]).rank(), 3);
    /// ```
    #[inline(always)]
    #[track_caller]
    fn reshape_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> Transformed<Self, R, ReshapeWith<R>> {
        const { require(check_view::<Self, ReshapeWith<R>, R>()) };
        or_panic(self.try_reshape_with(dims))
    }

    /// Like [`reshape_with`](Self::reshape_with), but returns an error instead of panicking.
    #[inline(always)]
    fn try_reshape_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> Result<Transformed<Self, R, ReshapeWith<R>>, Error> {
        self.into_view()
            .remap(ReshapeWith::<R>::new(shape_from_coordinates(dims)?))
    }

    /// Splits `axis` into several axes with the extents `sizes`. The last new axis varies fastest.
    ///
    /// # Panics
    /// If `axis` does not exist, or the product of `sizes` differs from its extent. An error that is
    /// detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let tokens = Tensor::<f32, shape![Dyn, 6]>::from_shape_zeros([5, 6])?;
    /// assert_eq!(tokens.split_axis(Last, (Const::<2>, Const::<3>)).dims(), [5, 2, 3]);
    /// assert!(tokens.try_split_axis(Axis::<0>, (2, 2)).is_err());
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn split_axis<A: AxisArg, P: Factors>(
        self,
        axis: A,
        sizes: P,
    ) -> Transformed<Self, Split<Self, A, P>, SplitInto<A, P::Shape>>
    where
        Self::Shape: SplitAxis<A, P::Shape>,
    {
        const { require_early(check_view::<Self, SplitInto<A, P::Shape>, Split<Self, A, P>>()) };
        or_panic(
            self.into_view()
                .remap(SplitInto::<A, P::Shape>(axis, sizes.shape().dims())),
        )
    }

    /// Merges the adjacent `axes` into one, in row-major order. The merged axis has no name. Its extent is
    /// the [`Times`](crate::Times) of their extents, or `Dyn` if any extent is `Dyn`.
    ///
    /// # Panics
    /// If `axes` are not adjacent and ascending, or their strides would require a copy; this method never
    /// copies. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let a = tensor![[[1, 2], [3, 4]]];
    /// assert_eq!(a.merge_axes(axes![1, 2]), tensor![[1, 2, 3, 4]]);
    /// assert!(a.transpose().try_merge_axes(axes![0, 1]).is_err());
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn merge_axes<P: AxisList>(self, axes: P) -> Transformed<Self, Merged<Self, P>, Merge<P>>
    where
        Self::Shape: MergeAxes<P>,
    {
        const { require_early(check_view::<Self, Merge<P>, Merged<Self, P>>()) };
        or_panic(self.into_view().remap(Merge(axes)))
    }

    /// Sets the name of one axis, replacing any previous name. [`into_shape`](Self::into_shape) adds,
    /// changes and removes all names at once.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// axis_names!(Time);
    /// let a = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(a.name_axis(Last, Time).extent(Axis::of(Time)), 3);
    /// ```
    #[inline(always)]
    fn name_axis<A, N: AxisName>(
        self,
        _axis: A,
        _name: N,
    ) -> Transformed<Self, WithAxisName<Self::Shape, A, N>, Retype<WithAxisName<Self::Shape, A, N>>>
    where
        Self::Shape: HasAxis<A> + HasAxis<A::Axis>,
        A: ToAxisIndex<Self::Shape>,
    {
        const { require(check_supports_names(Self::Shape::RANK)) };
        or_panic(self.try_into_shape())
    }

    /// Broadcasts axes of extent 1, and adds leading axes, to match the shape `R`. A `Dyn` in `R` keeps the
    /// source's extent. The result repeats elements, so it is read-only.
    ///
    /// # Panics
    /// If an extent is neither 1 nor the corresponding extent of `R`. An error that is detectable at
    /// compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1, 2].broadcast_to::<shape![2, 2]>(), tensor![[1, 2], [1, 2]]);
    /// ```
    #[inline(always)]
    #[track_caller]
    fn broadcast_to<R: Shape>(self) -> Transformed<Self, R, BroadcastTo<R>, ReadOnly<Self>> {
        const { require(check_view::<Self, BroadcastTo<R>, R>()) };
        const { require(check_same_names(Self::Shape::NAMES, R::NAMES)) };
        or_panic(self.try_broadcast_to())
    }

    /// Like [`broadcast_to`](Self::broadcast_to), but returns an error instead of panicking.
    #[inline(always)]
    fn try_broadcast_to<R: Shape>(
        self,
    ) -> Result<Transformed<Self, R, BroadcastTo<R>, ReadOnly<Self>>, Error> {
        return_on_name_mismatch!(check_same_names(Self::Shape::NAMES, R::NAMES));
        self.into_view()
            .into_read_only()
            .remap(BroadcastTo::<R>(PhantomData))
    }

    /// Like [`broadcast_to`](Self::broadcast_to), with the extents passed in `dims`.
    #[inline(always)]
    #[track_caller]
    fn broadcast_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> Transformed<Self, R, BroadcastWith<R>, ReadOnly<Self>> {
        const { require(check_view::<Self, BroadcastWith<R>, R>()) };
        const { require(check_same_names(Self::Shape::NAMES, R::NAMES)) };
        or_panic(self.try_broadcast_with(dims))
    }

    /// Like [`broadcast_with`](Self::broadcast_with), but returns an error instead of panicking.
    #[inline(always)]
    fn try_broadcast_with<R: Shape>(
        self,
        dims: impl Coordinates<R>,
    ) -> Result<Transformed<Self, R, BroadcastWith<R>, ReadOnly<Self>>, Error> {
        return_on_name_mismatch!(check_same_names(Self::Shape::NAMES, R::NAMES));
        self.into_view()
            .into_read_only()
            .remap(BroadcastWith::<R>::new(shape_from_coordinates(dims)?))
    }

    /// Converts the view to the shape type `R`, which must be compatible with its extents. The axis names
    /// may differ.
    ///
    /// # Panics
    /// If the extents do not match `R`. An error that is detectable at compile time fails the build.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let any_rank = tensor![[1, 2, 3]].into_dyn();
    /// assert_eq!(any_rank.view().into_shape::<shape![Dyn, 3]>()[[0, 2]], 3);
    /// assert!(any_rank.view().try_into_shape::<shape![3]>().is_err());
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    fn into_shape<R: Shape>(self) -> Transformed<Self, R, Retype<R>> {
        const { require_early(check_shape_cast::<Self::Shape, R>()) };
        or_panic(self.into_view().remap(Retype::<R>(PhantomData)))
    }

    /// The same view with a dynamic rank.
    #[inline(always)]
    fn into_dyn(self) -> Transformed<Self, DynRank, Retype<DynRank>> {
        or_panic(self.try_into_shape())
    }

    /// The same view as a [`StridedView`](crate::StridedView) or a
    /// [`StridedViewMut`](crate::StridedViewMut), whose type does not depend on how it was made.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// fn line(a: &Tensor2<i32, 2, 2>, across: bool) -> StridedView<'_, i32, shape![2]> {
    ///     if across { a.slice(s![0]).into_strided() } else { a.slice(s![.., 0]).into_strided() }
    /// }
    /// assert_eq!(line(&tensor![[1, 2], [3, 4]], false), tensor![1, 3]);
    /// ```
    #[inline(always)]
    fn into_strided(
        self,
    ) -> TensorBase<Self::Elem, Self::Shape, Strided, WithPlacement<Self, Auto>> {
        or_panic(self.inline().remap(Erase))
    }

    /// The same view, read-only.
    #[inline(always)]
    fn into_shared(self) -> WholeView<Self, ReadOnly<Self>> {
        self.into_view().into_read_only()
    }

    /// Returns the same view, marked so that results computed from it are stored on the heap.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let bytes = vec![1; 1 << 20];
    /// let image = View::<u8, shape![1024, 1024]>::from_slice(&bytes)?;
    /// let floats: HeapTensor<f32, shape![1024, 1024]> = image.on_heap().cast();
    /// assert_eq!(floats[[9, 9]], 1.0);
    /// # Ok::<(), rankwise::Error>(())
    /// ```
    #[inline(always)]
    fn on_heap(self) -> WholeView<Self, WithPlacement<Self, OnHeap>> {
        self.into_view().cast_placement()
    }

    /// Returns the same view, marked so that results of static shape computed from it are stored inline.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let large = HeapTensor::<f32, shape![512, 512]>::ones();
    /// let corner: Tensor2<f32, 2, 2> = large.slice(s![..2, ..2]).inline().to_tensor();
    /// assert_eq!(corner, Tensor2::<f32, 2, 2>::ones());
    /// ```
    #[inline(always)]
    fn inline(self) -> WholeView<Self, WithPlacement<Self, Auto>> {
        self.into_view().cast_placement()
    }
}

impl<T, S: Shape, L: Layout, D: ViewStorage<T>> Transform for TensorBase<T, S, L, D> {
    type Elem = T;
    type Shape = S;
    type Layout = L;
    type Storage = D;

    #[inline(always)]
    fn into_view(self) -> Self {
        self
    }
}

impl<'a, T, S: Shape, L: Layout, D: Storage<T>> Transform for &'a TensorBase<T, S, L, D> {
    type Elem = T;
    type Shape = S;
    type Layout = L;
    type Storage = Borrowed<'a, T, D::Placement>;

    #[inline(always)]
    fn into_view(self) -> WholeView<Self, Self::Storage> {
        self.view()
    }
}

/// Reborrows, so that a `&mut ViewMut` parameter makes mutable views as the view itself does.
impl<'a, T, S: Shape, L: Layout, P: Placement> Transform for &'a mut ViewMut<'_, T, S, L, P> {
    type Elem = T;
    type Shape = S;
    type Layout = L;
    type Storage = BorrowedMut<'a, T, P>;

    #[inline(always)]
    fn into_view(self) -> WholeView<Self, Self::Storage> {
        TensorBase::view_mut(self)
    }
}
