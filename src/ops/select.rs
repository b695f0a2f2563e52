//! Selection by a mask.

use rankwise_macros::with_try_variant;

use super::binary::CombinedShape;
use crate::error::{or_panic, require};
use crate::exec::CheckedZip;
use crate::marker::{Layout, Placement, RowMajor};
use crate::shape::checks::broadcast;
use crate::shape::{Broadcast, Shape};
use crate::storage::{BuildResult, OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::Operand;

/// An operand of [`select`](TensorBase::select): a tensor or a view, by value or by reference, or a
/// number or a `bool`.
///
/// It determines the element type of an [`Operand`], which cannot be inferred from the mask.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tensor, a view, a number or a `bool`",
    note = "wrap a scalar of another type in `Tensor0::new`, and pass an `impl AsView` as `x.view()`"
)]
pub trait Choice: SealedChoice {
    /// The element type.
    type Elem;
}

/// `Sized` rules out trait objects, which would be sealed and local to another crate.
pub trait SealedChoice: Sized {}
#[diagnostic::do_not_recommend]
impl<T: crate::element::Cast> SealedChoice for T {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T>> SealedChoice for TensorBase<T, S, L, D> {}
#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T>> SealedChoice for &TensorBase<T, S, L, D> {}

#[diagnostic::do_not_recommend]
impl<T: crate::element::Cast> Choice for T {
    type Elem = T;
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T>> Choice for TensorBase<T, S, L, D> {
    type Elem = T;
}

#[diagnostic::do_not_recommend]
impl<T, S: Shape, L: Layout, D: Storage<T>> Choice for &TensorBase<T, S, L, D> {
    type Elem = T;
}

/// The shape that a mask of shape `S` and the operands `A` and `B` broadcast to.
type SelectShape<T, S, A, B> = CombinedShape<T, CombinedShape<T, S, A>, B>;

/// The tensor that a mask, with shape `S` and storage `D`, selects from the operands `A` and `B`.
pub type SelectOutput<T, S, D, A, B> =
    OwnedTensor<T, SelectShape<T, S, A, B>, RowMajor, <D as Storage<bool>>::Placement>;

/// # Selection
impl<S: Shape, L: Layout, D: Storage<bool>> TensorBase<bool, S, L, D> {
    /// The element of `if_true` where this mask is true, and that of `if_false` elsewhere. It is
    /// NumPy's `where`: each is a scalar or a tensor, and all three broadcast.
    ///
    /// # Panics
    /// If runtime extents do not broadcast.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![-2.0, 3.0];
    /// assert_eq!(x.greater(0.0).select(&x, x * 0.5), tensor![-1.0, 3.0]);
    /// assert_eq!(x.less(0.0).select(0.0, &x), tensor![0.0, 3.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn select<T: Clone, A, B>(&self, if_true: A, if_false: B) -> SelectOutput<T, S, D, A, B>
    where
        A: Choice<Elem = T> + Operand<T>,
        B: Operand<T>,
        S: Broadcast<A::Shape, Output: Broadcast<B::Shape>>,
    {
        const { require(fits_inline::<T, SelectShape<T, S, A, B>, D::Placement>()) };
        or_panic(self.select_impl(&if_true, &if_false))
    }

    #[inline(always)]
    fn select_impl<T: Clone, A: Operand<T>, B: Operand<T>, P: Placement>(
        &self,
        if_true: &A,
        if_false: &B,
    ) -> BuildResult<T, SelectShape<T, S, A, B>, P>
    where
        S: Broadcast<A::Shape, Output: Broadcast<B::Shape>>,
    {
        let (if_true, if_false) = (if_true.operand(), if_false.operand());
        let shape = broadcast(
            &broadcast(&self.shape(), &if_true.shape())?,
            &if_false.shape(),
        )?;
        CheckedZip::new(shape, (self, if_true, if_false))?
            .map(|(&condition, a, b)| if condition { a.clone() } else { b.clone() })
    }
}
