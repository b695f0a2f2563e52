//! `slice` for concrete shapes, which preserves the names of the sliced axes.
//!
//! [`Transform::slice`] guarantees to generic code that `s![a..b]` turns any `L: Dim` into an unnamed
//! `Dyn`, so it must drop the axis name. Method resolution prefers an inherent method to a trait method,
//! and skips it if the bounds of its impl do not hold. These methods therefore handle the calls in which no
//! extent is a type parameter.

use super::transform::{Transform, Transformed};
use crate::error::{Error, or_panic, require};
use crate::layout::check_step;
use crate::layout::slice::{ItemList, Slice};
use crate::layout::sliced_shape::{Concrete, PreserveNames, Sliceable};
use crate::marker::{Layout, Placement};
use crate::shape::{AxisCons, Shape};
use crate::storage::{Borrowed, BorrowedMut, Owned, TensorBase};

type SlicedByName<S, Items> = <S as Sliceable<PreserveNames<Items>>>::Sliced;

macro_rules! impl_named_slice {
    ($($anchor:ident [$($storage:tt)+] $receiver:ty;)+) => {$(
        rankwise_macros::without_backtrace! { $anchor
            #[doc(hidden)]
            #[allow(clippy::needless_arbitrary_self_type, reason = "the receiver differs by storage")]
            impl<T, S: Shape + AxisCons<Cons: Concrete>, L: Layout, P: Placement> TensorBase<T, S, L, $anchor<$($storage)+>> {
                #[inline(always)]
                #[track_caller]
                pub fn slice<Items: ItemList, const N: usize>(
                    self: $receiver,
                    slice: Slice<Items, N>,
                ) -> Transformed<$receiver, SlicedByName<S, Items>, Slice<Items, N>>
                where
                    S: Sliceable<PreserveNames<Items>>,
                {
                    const { require(check_step::<T, S, L, Slice<Items, N>, SlicedByName<S, Items>>()) };
                    or_panic(self.try_slice(slice))
                }

                #[inline(always)]
                pub fn try_slice<Items: ItemList, const N: usize>(
                    self: $receiver,
                    slice: Slice<Items, N>,
                ) -> Result<Transformed<$receiver, SlicedByName<S, Items>, Slice<Items, N>>, Error>
                where
                    S: Sliceable<PreserveNames<Items>>,
                {
                    self.into_view().remap(slice)
                }
            }
        }
    )+};
}
impl_named_slice! {
    Owned [T, S, P] &Self;
    Borrowed ['_, T, P] Self;
    BorrowedMut ['_, T, P] Self;
}
