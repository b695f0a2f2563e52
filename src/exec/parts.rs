//! Lists of tensors as one argument: tuples, arrays, slices and vectors.

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

use crate::layout::Mapping;
use crate::marker::{Auto, Layout, Placement};
use crate::sealed::Sealed;
use crate::shape::Shape;
use crate::shape::join::{ShapeList, for_each_tuple};
use crate::storage::{PlacementOf, StorageMut, TensorArg, TensorBase, ViewMut};

/// A callback that is generic over a part's shape and layout. `Origin` is `*const T` or `*mut T`: a pointer
/// to the part's element at index zero that is valid for reads or writes of the entire part.
pub trait PartVisitor<Origin> {
    fn visit_part<S: Shape, L: Layout>(&mut self, origin: Origin, mapping: &Mapping<S, L>);
}

/// The marker type that seals [`Parts`].
pub enum PartList {}

/// Tensors or views of one element type, by value or by reference: a tuple of 1 to 12 with any
/// shapes and layouts, or an array, a slice or a `Vec` of one type.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of tensors of one element type",
    label = "needs a tuple such as `(&a, &b)`, or an array, a slice or a `Vec` of tensors or views",
    note = "convert elements with `cast`, and pass an `impl AsView` as `x.view()`"
)]
pub trait Parts: Sealed<PartList> {
    /// The element type.
    type Elem;
    /// The parts' shapes: a tuple of them, `[S; N]`, or `[S]` if their number is a runtime value.
    type Shapes: ShapeList + ?Sized;
    /// [`OnHeap`](crate::OnHeap) if that is any part's placement.
    type Placement: Placement;

    #[doc(hidden)]
    fn part_count(&self) -> usize;

    /// Calls `visitor` on each part in order. Every call visits the same parts.
    #[doc(hidden)]
    fn visit(&self, visitor: &mut impl PartVisitor<*const Self::Elem>);
}

/// [`Parts`] to write to: a tuple, an array or a `Vec` of `&mut tensor` or mutable views, or a mutable
/// reference to an array, a slice or a `Vec` of those or of owned tensors.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of tensors that can be written to",
    label = "needs a tuple such as `(&mut a, &mut b)`, or `&mut` an array, a slice or a `Vec`"
)]
pub trait PartsMut: Parts {
    /// Calls `visitor` on the same parts as `visit`, with mutable pointers.
    #[doc(hidden)]
    fn visit_mut(&mut self, visitor: &mut impl PartVisitor<*mut Self::Elem>);
}

/// A list item that is writable when its list is borrowed mutably.
pub trait Writable: TensorArg {
    fn origin_mut(&mut self) -> *mut Self::Elem;
}

/// A list item that is writable when passed by value. Owned tensors are excluded, because the result would be
/// dropped.
pub trait Output: Writable {}

macro_rules! impl_writable {
    ($($form:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<T, S: Shape, L: Layout, D: StorageMut<T>> Writable for $form {
            #[inline(always)]
            fn origin_mut(&mut self) -> *mut T {
                self.as_mut_ptr()
            }
        }
    )+};
}
impl_writable!(TensorBase<T, S, L, D>, &mut TensorBase<T, S, L, D>);

impl<T, S: Shape, L: Layout, D: StorageMut<T>> Output for &mut TensorBase<T, S, L, D> {}
impl<T, S: Shape, L: Layout, P: Placement> Output for ViewMut<'_, T, S, L, P> {}

#[inline(always)]
fn visit_tensor<A: TensorArg>(part: &A, visitor: &mut impl PartVisitor<*const A::Elem>) {
    visitor.visit_part(part.tensor().as_ptr(), part.tensor().mapping());
}

#[inline(always)]
fn visit_tensor_mut<A: Writable>(part: &mut A, visitor: &mut impl PartVisitor<*mut A::Elem>) {
    // Copy the mapping first: borrowing an inline tensor after `origin_mut` would invalidate the pointer for
    // writes.
    let mapping = *part.tensor().mapping();
    visitor.visit_part(part.origin_mut(), &mapping);
}

macro_rules! impl_parts_for_lists {
    ($([$($generics:tt)*] $list:ty => $shapes:ty),+) => {$(
        impl<A, $($generics)*> Sealed<PartList> for $list {}
        #[diagnostic::do_not_recommend]
        impl<A: TensorArg, $($generics)*> Parts for $list {
            type Elem = A::Elem;
            type Shapes = $shapes;
            type Placement = PlacementOf<A>;

            #[inline(always)]
            fn part_count(&self) -> usize {
                self.len()
            }

            #[inline(always)]
            fn visit(&self, visitor: &mut impl PartVisitor<*const A::Elem>) {
                for part in self.iter() {
                    visit_tensor(part, visitor);
                }
            }
        }
    )+};
}

macro_rules! impl_parts_mut_for_lists {
    ($([$($generics:tt)*] $list:ty: $member:ident),+) => {$(
        #[diagnostic::do_not_recommend]
        impl<A: $member, $($generics)*> PartsMut for $list {
            #[inline(always)]
            fn visit_mut(&mut self, visitor: &mut impl PartVisitor<*mut A::Elem>) {
                for part in self.iter_mut() {
                    visit_tensor_mut(part, visitor);
                }
            }
        }
    )+};
}

impl_parts_for_lists! {
    [const N: usize] [A; N] => [A::Shape; N],
    [const N: usize] &[A; N] => [A::Shape; N],
    [const N: usize] &mut [A; N] => [A::Shape; N],
    [] &[A] => [A::Shape],
    [] &mut [A] => [A::Shape]
}
impl_parts_mut_for_lists! {
    [const N: usize] [A; N]: Output,
    [const N: usize] &mut [A; N]: Writable,
    [] &mut [A]: Writable
}
#[cfg(feature = "alloc")]
impl_parts_for_lists!([] Vec<A> => [A::Shape], [] &Vec<A> => [A::Shape], [] &mut Vec<A> => [A::Shape]);
#[cfg(feature = "alloc")]
impl_parts_mut_for_lists!([] Vec<A>: Output, [] &mut Vec<A>: Writable);

macro_rules! combined_placement {
    () => { Auto };
    ($first:ident $($rest:ident)*) => { <combined_placement!($($rest)*) as Placement>::Or<PlacementOf<$first>> };
}

macro_rules! impl_parts_for_tuple {
    ($count:literal: $($name:ident $position:tt)+) => {
        impl<$($name),+> Sealed<PartList> for ($($name,)+) {}
        #[diagnostic::do_not_recommend]
        impl<T, $($name: TensorArg<Elem = T>),+> Parts for ($($name,)+) {
            type Elem = T;
            type Shapes = ($($name::Shape,)+);
            type Placement = combined_placement!($($name)+);

            #[inline(always)]
            fn part_count(&self) -> usize {
                $count
            }

            #[inline(always)]
            fn visit(&self, visitor: &mut impl PartVisitor<*const T>) {
                $(visit_tensor(&self.$position, visitor);)+
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T, $($name: Output<Elem = T>),+> PartsMut for ($($name,)+) {
            #[inline(always)]
            fn visit_mut(&mut self, visitor: &mut impl PartVisitor<*mut T>) {
                $(visit_tensor_mut(&mut self.$position, visitor);)+
            }
        }
    };
}
for_each_tuple!(impl_parts_for_tuple);

/// Calls `body` with the position and the extents of each part, and returns the first error.
#[inline(always)]
pub(crate) fn try_each_dims<E>(
    parts: &impl Parts,
    body: impl FnMut(usize, &[usize]) -> Result<(), E>,
) -> Result<(), E> {
    struct DimsVisitor<F, E> {
        body: F,
        position: usize,
        result: Result<(), E>,
    }
    impl<Origin, E, F: FnMut(usize, &[usize]) -> Result<(), E>> PartVisitor<Origin>
        for DimsVisitor<F, E>
    {
        #[inline(always)]
        fn visit_part<S: Shape, L: Layout>(&mut self, _: Origin, mapping: &Mapping<S, L>) {
            if self.result.is_ok()
                && let Err(error) = mapping
                    .shape()
                    .with_dims(|dims| (self.body)(self.position, dims))
            {
                self.result = Err(error);
            }
            self.position += 1;
        }
    }
    let mut visitor = DimsVisitor {
        body,
        position: 0,
        result: Ok(()),
    };
    parts.visit(&mut visitor);
    visitor.result
}
