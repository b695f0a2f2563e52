//! The softmax and its logarithm.

use rankwise_macros::with_try_variant;

use super::map::MapOutput;
use super::number::Float;
use crate::error::{or_panic, require, require_early};
use crate::exec::reduce::{Reduction, check_axes};
use crate::marker::Layout;
use crate::shape::reduce::Single;
use crate::shape::{AxisArg, HasAxis, Shape};
use crate::storage::{Storage, TensorBase, fits_inline};

/// # Softmax
///
/// The greatest element along the axis is subtracted first, so nothing overflows. As in PyTorch, the
/// elements along the axis all become NaN if one of them is NaN or infinity, or if all are minus infinity.
/// A dynamic rank that lacks the axis panics.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The exponential of each element, divided by the sum of those along `axis`.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1000.0, 0.0], [7.0, 7.0]];
    /// assert_eq!(x.softmax(Axis::<1>), tensor![[1.0, 0.0], [0.5, 0.5]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn softmax<A: AxisArg>(&self, axis: A) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
        S: HasAxis<A>,
    {
        const { require_early(check_axes::<S, Single<A>>(false)) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        let axes = or_panic(Reduction::new(self, &Single::new(axis))).axes();
        or_panic(self.softmax_impl::<false, _, _>(axes))
    }

    /// The logarithm of [`softmax`](Self::softmax), which stays finite where that is 0, and keeps
    /// its relative accuracy where that rounds to 1.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// assert_eq!(tensor![1000.0, 0.0].log_softmax(Last), tensor![0.0, -1000.0]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn log_softmax<A: AxisArg>(&self, axis: A) -> MapOutput<T, T, S, L, D>
    where
        T: Float,
        S: HasAxis<A>,
    {
        const { require_early(check_axes::<S, Single<A>>(false)) };
        const { require(fits_inline::<T, S, D::Placement>()) };
        let axes = or_panic(Reduction::new(self, &Single::new(axis))).axes();
        or_panic(self.softmax_impl::<true, _, _>(axes))
    }
}
