//! A tensor as an argument, whose type determines whether a loop may write to it.

use super::base::TensorBase;
use super::traits::{IntoReference, Storage, StorageMut};
use crate::engine::Pointer;
use crate::marker::{Layout, Placement};
use crate::sealed::Sealed;
use crate::shape::Shape;

/// A tensor or a view, by value or by reference, as one of several arguments in a tuple.
///
/// `&mut tensor` and a mutable view are written to. Every other form is only read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor, a view or a reference to one",
    note = "pass an `impl AsView` as `x.view()`, and let the closure capture a scalar"
)]
pub trait TensorArg: Sealed {
    /// The element type.
    type Elem;
    /// The shape.
    type Shape: Shape;
    /// The layout.
    type Layout: Layout;
    /// The storage.
    type Storage: Storage<Self::Elem>;
    #[doc(hidden)]
    type Pointer: Pointer<Elem = Self::Elem> + for<'e> IntoReference<'e>;

    /// Returns a reference to the tensor.
    fn tensor(&self) -> &TensorBase<Self::Elem, Self::Shape, Self::Layout, Self::Storage>;

    /// Returns a pointer to the element at index zero.
    #[doc(hidden)]
    fn origin(&mut self) -> Self::Pointer;
}

/// The closure parameter type for the argument `A`: `&mut Elem` if `A` is writable, and `&Elem` otherwise.
pub type Item<'e, A> = <<A as TensorArg>::Pointer as IntoReference<'e>>::Item;

/// The placement of a result that is computed from the argument `A`.
pub(crate) type PlacementOf<A> =
    <<A as TensorArg>::Storage as Storage<<A as TensorArg>::Elem>>::Placement;

/// The placement of a result that is computed from `A` and `B`: the heap if either requires it.
pub(crate) type PairPlacement<A, B> = <PlacementOf<A> as Placement>::Or<PlacementOf<B>>;

impl<T, S: Shape, L: Layout, D> Sealed for TensorBase<T, S, L, D> {}
impl<T, S: Shape, L: Layout, D> Sealed for &mut TensorBase<T, S, L, D> {}

macro_rules! tensor_args {
    ($($storage:ident, $form:ty, $pointer:ty, |$tensor:ident| $origin:expr;)+) => {$(
        impl<T, S: Shape, L: Layout, D: $storage<T>> TensorArg for $form {
            type Elem = T;
            type Shape = S;
            type Layout = L;
            type Storage = D;
            type Pointer = $pointer;

            #[inline(always)]
            fn tensor(&self) -> &TensorBase<T, S, L, D> {
                self
            }

            #[inline(always)]
            fn origin(&mut self) -> $pointer {
                let $tensor = self;
                $origin
            }
        }
    )+};
}
tensor_args! {
    // A mutable view's pointer keeps its write permission, even when it is obtained through `as_ptr`.
    Storage, TensorBase<T, S, L, D>, D::Pointer, |tensor| Pointer::from_raw(tensor.as_ptr().cast_mut());
    Storage, &TensorBase<T, S, L, D>, *const T, |tensor| tensor.as_ptr();
    StorageMut, &mut TensorBase<T, S, L, D>, *mut T, |tensor| tensor.as_mut_ptr();
}
