//! Type aliases of [`TensorBase`].

use crate::marker::{Flag, RowMajor, Strided};
use crate::shape::{Const, DynRank, Shape};
use crate::storage::{Owned, TensorBase, View, ViewMut};

/// An owned tensor: inline if every extent is static, and on the heap otherwise.
///
/// An inline tensor stores only its elements, and is `Copy` if `T` is. Its methods are on [`TensorBase`]
/// and [`Transform`](crate::Transform).
///
/// ```
/// use rankwise::prelude::*;
///
/// let fixed = Tensor::<f32, shape![2, 3], ColMajor>::zeros();
/// assert_eq!(size_of_val(&fixed), 24);
///
/// let points = Tensor::<f32, shape![Dyn, 3]>::from_shape_elem([100, 3], 0.0)?;
/// assert_eq!(points.dims(), [100, 3]);
/// # Ok::<(), rankwise::Error>(())
/// ```
pub type Tensor<T, S, O = RowMajor> = TensorBase<T, S, O, Owned<T, S>>;

/// An owned tensor on the heap, for static shapes too large for the stack. Results computed from it are on
/// the heap too. If `S` has a runtime extent, this is the same type as [`Tensor`].
///
/// ```
/// use rankwise::prelude::*;
///
/// let frame = HeapTensor::<u8, shape![1080, 1920]>::ones();
/// let scaled: HeapTensor<f32, shape![1080, 1920]> = frame.cast::<f32>() / 2.0;
/// assert_eq!(scaled[[1079, 1919]], 0.5);
/// ```
pub type HeapTensor<T, S, O = RowMajor> =
    TensorBase<T, S, O, Owned<T, S, <<S as Shape>::Runtime as Flag>::Heap>>;

/// An owned, row-major tensor whose rank is known at run time.
pub type DynTensor<T> = Tensor<T, DynRank>;

/// An inline tensor with no axes, which holds one element.
pub type Tensor0<T> = Tensor<T, ()>;
/// An inline vector.
pub type Tensor1<T, const A: usize> = Tensor<T, (Const<A>,)>;
/// An inline, row-major matrix.
pub type Tensor2<T, const A: usize, const B: usize> = Tensor<T, (Const<A>, Const<B>)>;
/// An inline, row-major tensor with three axes.
pub type Tensor3<T, const A: usize, const B: usize, const C: usize> =
    Tensor<T, (Const<A>, Const<B>, Const<C>)>;
/// An inline, row-major tensor with four axes.
pub type Tensor4<T, const A: usize, const B: usize, const C: usize, const D: usize> =
    Tensor<T, (Const<A>, Const<B>, Const<C>, Const<D>)>;
/// An inline, row-major tensor with five axes.
pub type Tensor5<
    T,
    const A: usize,
    const B: usize,
    const C: usize,
    const D: usize,
    const E: usize,
> = Tensor<T, (Const<A>, Const<B>, Const<C>, Const<D>, Const<E>)>;
/// An inline, row-major tensor with six axes.
pub type Tensor6<
    T,
    const A: usize,
    const B: usize,
    const C: usize,
    const D: usize,
    const E: usize,
    const F: usize,
> = Tensor<T, (Const<A>, Const<B>, Const<C>, Const<D>, Const<E>, Const<F>)>;

/// A view with runtime strides: the one type for any view of shape `S`, for fields and return types.
/// [`into_strided`](crate::Transform::into_strided) makes one.
pub type StridedView<'a, T, S> = View<'a, T, S, Strided>;

/// A mutable [`StridedView`].
pub type StridedViewMut<'a, T, S> = ViewMut<'a, T, S, Strided>;

static_assertions::assert_eq_size!(Tensor2<i32, 2, 3>, [i32; 6]);
static_assertions::assert_eq_size!(Option<View<'_, u8, (Const<1080>, Const<1920>)>>, usize);
static_assertions::assert_impl_all!(Tensor2<i32, 2, 3>: Copy, Send, Sync, Unpin);
static_assertions::assert_impl_all!(StridedView<'_, i32, DynRank>: Copy, Send, Sync);
static_assertions::assert_impl_all!(ViewMut<'_, core::cell::Cell<i32>, ()>: Send);
static_assertions::assert_not_impl_any!(ViewMut<'_, core::cell::Cell<i32>, ()>: Sync, Clone);
static_assertions::assert_not_impl_any!(View<'_, core::cell::Cell<i32>, ()>: Send, Sync);
static_assertions::assert_not_impl_any!(Tensor0<*const u8>: Send, Sync);
static_assertions::assert_not_impl_any!(HeapTensor<i32, ()>: Copy);
// The methods of `Ord` and `Iterator` would shadow the tensor's `max` and `sum`.
static_assertions::assert_not_impl_any!(Tensor0<i32>: Ord, Iterator);
