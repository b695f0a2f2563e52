//! Running sums.

use rankwise_macros::with_try_variant;

use crate::error::{or_panic, require, require_early};
use crate::exec::reduce::{Reduction, check_scan};
use crate::marker::{Layout, RowMajor};
use crate::ops::Number;
use crate::shape::reduce::Single;
use crate::shape::{AxisArg, HasAxis, Shape};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

/// # Running sums
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// The sum of each element and all those before it along `axis`.
    ///
    /// The rounding error of a float sum does not grow with the extent of `axis`: an `f32` sum is
    /// carried in `f64`, and an `f64` sum is compensated. A small static shape uses plain additions.
    ///
    /// # Panics
    /// In every build, if an integer result does not fit `T`. [`cast`](Self::cast) to a wider type first.
    ///
    /// ```
    /// # use rankwise::prelude::*;
    /// let x = tensor![[1, 2, 3], [4, 5, 6]];
    /// assert_eq!(x.cumsum(Axis::<1>), tensor![[1, 3, 6], [4, 9, 15]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn cumsum<A: AxisArg>(&self, axis: A) -> OwnedTensor<T, S, RowMajor, D::Placement>
    where
        T: Number,
        S: HasAxis<A>,
    {
        const { require(fits_inline::<T, S, D::Placement>()) };
        or_panic(or_panic(Reduction::new(self, &Single::new(axis))).build_running_sums())
    }

    /// As [`cumsum`](Self::cumsum), into a destination with the same extents. After an integer
    /// overflow, the values in `destination` are unspecified.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn cumsum_into<A: AxisArg, R: Shape>(&self, axis: A, mut destination: impl AsViewMut<T, R>)
    where
        T: Number,
    {
        const { require_early(check_scan::<S, A, R>()) };
        let reduction = or_panic(Reduction::new(self, &Single::new(axis)));
        or_panic(reduction.write_running_sums(&mut destination.view_mut()));
    }
}
