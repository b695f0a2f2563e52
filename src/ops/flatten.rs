//! Flattens tensors of any shapes into one vector, and unflattens such a vector.

use rankwise_macros::with_try_variant;

use super::join::{ConcatOutput, join};
use crate::error::{or_panic, require, require_early};
use crate::exec::{Parts, PartsMut};
use crate::layout::join::{Flat, OrderArg, check_join_types, check_not_empty};
use crate::marker::Layout;
use crate::shape::join::ShapeList;
use crate::shape::{Flatten, Shape};
use crate::storage::{Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

pub(super) type FlatShape<P> = (<<P as Parts>::Shapes as Flatten>::Length,);

/// A vector of the elements of [`Parts`] of any ranks and layouts, one part after another.
///
/// `order` selects which axis of a part varies fastest, whatever the part's layout. The compiler
/// infers a static length up to 4096; [`flatten_into`] works at any size, and in generic code.
///
/// # Panics
/// If there are no parts.
///
/// ```
/// use rankwise::prelude::*;
///
/// let (weights, bias) = (tensor![[1, 2], [3, 4]], tensor![5, 6]);
/// assert_eq!(flatten(RowMajor, (&weights, &bias)), tensor![1, 2, 3, 4, 5, 6]);
/// assert_eq!(flatten(ColMajor, (&weights, &bias)), tensor![1, 3, 2, 4, 5, 6]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn flatten<P>(order: impl OrderArg, parts: P) -> ConcatOutput<P, FlatShape<P>>
where
    P: Parts<Elem: Clone, Shapes: Flatten>,
{
    const { require_early(check_not_empty(P::Shapes::REPEATS)) };
    const { require(fits_inline::<P::Elem, FlatShape<P>, P::Placement>()) };
    or_panic(join(Flat(order), parts))
}

/// As [`flatten`], into a vector of any length and stride.
/// [`unflatten_into`](TensorBase::unflatten_into) is its inverse.
///
/// # Panics
/// If the total element count of `parts` differs from the length of `destination`. In that case, no
/// element is written. A statically known violation is a build error.
///
/// ```
/// use rankwise::{Order, prelude::*};
///
/// let mut flat = Tensor1::<i32, 4>::zeros();
/// flatten_into(&mut flat, Order::ColMajor, [tensor![[1, 2], [3, 4]]]);
/// assert_eq!(flat, tensor![1, 3, 2, 4]);
/// ```
#[with_try_variant]
#[inline(always)]
#[track_caller]
pub fn flatten_into<S: Shape, O: OrderArg, P: Parts<Elem: Clone>>(
    mut destination: impl AsViewMut<P::Elem, S>,
    order: O,
    parts: P,
) {
    const { require_early(check_join_types::<S, Flat<O>, P::Shapes>()) };
    or_panic(destination.view_mut().join_from(Flat(order), parts));
}

/// # Scattering a vector
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Clones a vector's elements into `outputs` of any ranks and layouts: the inverse of [`flatten`].
    ///
    /// # Panics
    /// If `self` is not a vector, or its length differs from the total element count of `outputs`. In
    /// that case, no element is written. A statically known violation is a build error.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let (mut weights, mut bias) = (Tensor2::<i32, 2, 2>::zeros(), Tensor1::<i32, 2>::zeros());
    /// tensor![1, 2, 3, 4, 5, 6].unflatten_into(ColMajor, (&mut weights, &mut bias));
    /// assert_eq!(weights, tensor![[1, 3], [2, 4]]);
    /// assert_eq!(bias, tensor![5, 6]);
    /// ```
    #[with_try_variant]
    #[inline(always)]
    #[track_caller]
    pub fn unflatten_into<O: OrderArg, P: PartsMut<Elem = T>>(&self, order: O, outputs: P)
    where
        T: Clone,
    {
        const { require_early(check_join_types::<S, Flat<O>, P::Shapes>()) };
        or_panic(self.split_to(Flat(order), outputs));
    }
}
