//! Parallel concatenation, flattening and splitting.

use rankwise_macros::with_try_variant;

use crate::error::{Error, or_panic, require, require_early};
use crate::exec::{Parts, PartsMut};
use crate::layout::join::{ConcatAxis, Flat, Join, OrderArg, check_join_types, check_not_empty};
use crate::marker::Layout;
use crate::ops::flatten::FlatShape;
use crate::ops::join::{ConcatOutput, ConcatShape, compute_joined_shape, make_concat_axis};
use crate::shape::join::ShapeList;
use crate::shape::{AxisArg, Concat, Flatten, HasAxis, Shape};
use crate::storage::{Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

#[inline]
fn par_join<S: Shape, P: Parts<Elem: Clone + Send + Sync>>(
    join: impl Join,
    parts: P,
) -> Result<ConcatOutput<P, S>, Error> {
    TensorBase::par_from_parts(compute_joined_shape(join.mode(), &parts)?, join, parts)
}

/// As [`concat`](crate::concat()), on several threads; see [Threads](TensorBase#threads).
///
/// ```
/// use rankwise::prelude::*;
///
/// let frames = vec![HeapTensor::<f32, shape![256, 256]>::ones(); 16];
/// assert_eq!(par_concat(Axis::<0>, &frames).dims(), [4096, 256]);
/// ```
#[with_try_variant]
#[inline]
#[track_caller]
pub fn par_concat<A: AxisArg, P>(axis: A, parts: P) -> ConcatOutput<P, ConcatShape<P, A>>
where
    P: Parts<Elem: Clone + Send + Sync, Shapes: Concat<A>>,
{
    const { require_early(check_not_empty(P::Shapes::REPEATS)) };
    const { require(fits_inline::<P::Elem, ConcatShape<P, A>, P::Placement>()) };
    or_panic(par_join(
        make_concat_axis::<ConcatShape<P, A>, A>(axis, &parts),
        parts,
    ))
}

/// As [`concat_into`](crate::concat_into), on several threads.
#[with_try_variant]
#[inline]
#[track_caller]
pub fn par_concat_into<S: HasAxis<A>, A: AxisArg, P: Parts<Elem: Clone + Send + Sync>>(
    mut destination: impl AsViewMut<P::Elem, S>,
    axis: A,
    parts: P,
) {
    const { require_early(check_join_types::<S, ConcatAxis<S, A>, P::Shapes>()) };
    let mut output = destination.view_mut();
    or_panic(output.par_join_from(ConcatAxis::<S, A>::new(axis, || output.rank()), parts));
}

/// As [`flatten`](crate::flatten), on several threads.
#[with_try_variant]
#[inline]
#[track_caller]
pub fn par_flatten<P>(order: impl OrderArg, parts: P) -> ConcatOutput<P, FlatShape<P>>
where
    P: Parts<Elem: Clone + Send + Sync, Shapes: Flatten>,
{
    const { require_early(check_not_empty(P::Shapes::REPEATS)) };
    const { require(fits_inline::<P::Elem, FlatShape<P>, P::Placement>()) };
    or_panic(par_join(Flat(order), parts))
}

/// As [`flatten_into`](crate::flatten_into), on several threads.
#[with_try_variant]
#[inline]
#[track_caller]
pub fn par_flatten_into<S: Shape, O: OrderArg, P: Parts<Elem: Clone + Send + Sync>>(
    mut destination: impl AsViewMut<P::Elem, S>,
    order: O,
    parts: P,
) {
    const { require_early(check_join_types::<S, Flat<O>, P::Shapes>()) };
    or_panic(destination.view_mut().par_join_from(Flat(order), parts));
}

/// # Splitting on threads
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// As [`split_into`](Self::split_into), on several threads; see [Threads](TensorBase#threads).
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let pixels = HeapTensor::<u8, shape![600, 800, 4]>::from_fn(|[_, _, channel]| channel as u8);
    /// let mut color = HeapTensor::<u8, shape![600, 800, 3]>::zeros();
    /// let mut alpha = HeapTensor::<u8, shape![600, 800, 1]>::zeros();
    /// pixels.par_split_into(Axis::<2>, (&mut color, &mut alpha));
    /// assert_eq!((color[[599, 0, 2]], alpha[[599, 0, 0]]), (2, 3));
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_split_into<A: AxisArg, P: PartsMut<Elem = T>>(&self, axis: A, outputs: P)
    where
        T: Clone + Send + Sync,
        S: HasAxis<A>,
    {
        const { require_early(check_join_types::<S, ConcatAxis<S, A>, P::Shapes>()) };
        or_panic(self.par_split_to(ConcatAxis::<S, A>::new(axis, || self.rank()), outputs));
    }
}
