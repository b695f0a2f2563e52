//! The traits that let functions and operators accept any tensor or view.

use crate::marker::{Auto, Layout, Placement, RowMajor};
use crate::shape::Shape;
use crate::storage::{HeapBuffer, Storage, StorageMut, TensorArg, TensorBase, View, ViewMut};

pub trait SealedOperand<T> {}

/// Seals [`AsView`]. [`Operand`] cannot seal it, because every type `T` implements `Operand<T>`.
pub trait SealedAsView {}

/// Seals [`AsViewMut`], which another crate could otherwise implement for any [`AsView`] of a local element
/// type.
pub trait SealedAsViewMut {}

/// The right-hand side of an operator or an assignment: a scalar `T`, or a tensor or view of `T`,
/// by value or by reference.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor of `{T}`, or a scalar of that type",
    label = "both sides need the same element type",
    note = "convert elements with `cast::<{T}>()`, and pass a reference to an `impl AsView` as `x.view()`",
    note = "in generic code, write a constant as `T::cast_from(2)`"
)]
pub trait Operand<T>: SealedOperand<T> + Sized {
    /// The shape; `()` for a scalar.
    type Shape: Shape;
    /// The layout.
    type Layout: Layout;
    /// [`OnHeap`](crate::OnHeap) for a [`HeapTensor`](crate::HeapTensor) passed by value.
    type Placement: Placement;
    #[doc(hidden)]
    const OWNS_HEAP: bool = false;

    #[doc(hidden)]
    fn operand(&self) -> View<'_, T, Self::Shape, Self::Layout>;

    /// Like `operand`, but does not copy the extents and strides.
    #[doc(hidden)]
    fn as_tensor_arg(
        &self,
    ) -> impl TensorArg<Elem = T, Shape = Self::Shape, Layout = Self::Layout, Pointer = *const T>;

    /// Returns the heap buffer, which is `Some` if and only if `OWNS_HEAP` is true.
    #[doc(hidden)]
    #[inline(always)]
    fn into_heap(self) -> Option<HeapBuffer<T>> {
        None
    }
}

impl<T> SealedOperand<T> for T {}
#[diagnostic::do_not_recommend]
impl<T> Operand<T> for T {
    type Shape = ();
    type Layout = RowMajor;
    type Placement = Auto;

    #[inline(always)]
    fn operand(&self) -> View<'_, T, ()> {
        View::from_scalar_ref(self)
    }

    #[inline(always)]
    fn as_tensor_arg(
        &self,
    ) -> impl TensorArg<Elem = T, Shape = (), Layout = RowMajor, Pointer = *const T> {
        self.operand()
    }
}

impl<T, S: Shape, L: Layout, D: Storage<T>> SealedOperand<T> for TensorBase<T, S, L, D> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T>> Operand<T> for TensorBase<T, S, L, D> {
    type Shape = S;
    type Layout = L;
    type Placement = D::OperandPlacement;
    const OWNS_HEAP: bool = D::OWNS_HEAP;

    #[inline(always)]
    fn operand(&self) -> View<'_, T, S, L> {
        TensorBase::view(self).cast_placement()
    }

    #[inline(always)]
    fn as_tensor_arg(&self) -> impl TensorArg<Elem = T, Shape = S, Layout = L, Pointer = *const T> {
        self
    }

    #[inline(always)]
    fn into_heap(self) -> Option<HeapBuffer<T>> {
        self.into_parts().0.into_heap()
    }
}

/// Anything that can be read as a tensor of `T` with shape `S`: `&tensor`, a view or `&view`, in
/// any layout and on the heap or not.
///
/// Results computed from it are inline if their shape is static, so generic code can name them.
/// It has no methods of a tensor itself: call [`view`](Self::view) first.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn doubled<const N: usize>(x: impl AsView<i32, shape![N]>) -> Tensor1<i32, N> {
///     x.view() * 2
/// }
/// let a = tensor![[1, 2], [3, 4]];
/// assert_eq!(doubled(a.slice(s![.., 0])), tensor![2, 6]);
/// assert_eq!(doubled(&tensor![5]), tensor![10]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor or view of `{T}` with shape `{S}`",
    label = "needs `&tensor`, a view or `&view` of that element type and shape"
)]
pub trait AsView<T, S: Shape>: Operand<T, Shape = S, Placement = Auto> + SealedAsView {
    /// A read-only view of all the elements.
    #[inline(always)]
    fn view(&self) -> View<'_, T, S, Self::Layout> {
        self.operand()
    }
}

/// Anything that can be written as a tensor of `T` with shape `S`: `&mut tensor`, a mutable view or
/// `&mut view`.
///
/// ```
/// use rankwise::prelude::*;
///
/// fn clear<S: Shape>(mut x: impl AsViewMut<i32, S>) {
///     x.view_mut().fill(0);
/// }
/// let mut a = tensor![[1, 2], [3, 4]];
/// clear(a.slice_mut(s![0]));
/// assert_eq!(a, tensor![[0, 0], [3, 4]]);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a mutable tensor or view of `{T}` with shape `{S}`",
    label = "needs `&mut tensor` or a mutable view of that element type and shape"
)]
pub trait AsViewMut<T, S: Shape>: AsView<T, S> + SealedAsViewMut {
    /// A mutable view of all the elements.
    fn view_mut(&mut self) -> ViewMut<'_, T, S, Self::Layout>;
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D> SealedAsView for TensorBase<T, S, L, D> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T, OperandPlacement = Auto>> AsView<T, S>
    for TensorBase<T, S, L, D>
{
}

macro_rules! impl_for_references {
    ($($reference:ty),+) => {$(
        impl<T, S: Shape, L: Layout, D: Storage<T>> SealedOperand<T> for $reference {}
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape, L: Layout, D: Storage<T>> Operand<T> for $reference {
            type Shape = S;
            type Layout = L;
            type Placement = Auto;

            #[inline(always)]
            fn operand(&self) -> View<'_, T, S, L> {
                TensorBase::view(self).cast_placement()
            }

            #[inline(always)]
            fn as_tensor_arg(&self) -> impl TensorArg<Elem = T, Shape = S, Layout = L, Pointer = *const T> {
                &**self
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, S: Shape, L: Layout, D> SealedAsView for $reference {}
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape, L: Layout, D: Storage<T>> AsView<T, S> for $reference {}
    )+};
}
impl_for_references!(&TensorBase<T, S, L, D>, &mut TensorBase<T, S, L, D>);

#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, P> SealedAsViewMut for ViewMut<'_, T, S, L, P> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, P: Placement> AsViewMut<T, S> for ViewMut<'_, T, S, L, P> {
    #[inline(always)]
    fn view_mut(&mut self) -> ViewMut<'_, T, S, L> {
        TensorBase::view_mut(self).cast_placement()
    }
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: StorageMut<T>> SealedAsViewMut for &mut TensorBase<T, S, L, D> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: StorageMut<T>> AsViewMut<T, S> for &mut TensorBase<T, S, L, D> {
    #[inline(always)]
    fn view_mut(&mut self) -> ViewMut<'_, T, S, L> {
        TensorBase::view_mut(self).cast_placement()
    }
}
