//! Max and average pooling.

use rankwise_macros::with_try_variant;

use crate::engine::pool::Pooling;
use crate::engine::reduce::fallback::NoFallback;
use crate::engine::reduce::{Max, Numeric};
use crate::error::{or_panic, require, require_early};
use crate::marker::{Layout, RowMajor};
use crate::ops::{FloatOrComplex, Number};
use crate::shape::Shape;
use crate::shape::window::{Pool, Pool1d, Pool2d, SizesArg, WindowArg, check_window};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::AsViewMut;

enum Maximum {}

impl<T: Number> Pooling<T> for Maximum {
    type Reducer = Numeric<T, Max>;
    type Fallback = NoFallback;
    const IS_EXACT: bool = true;
}

enum Average {}

impl<T: FloatOrComplex> Pooling<T> for Average {
    type Reducer = T::Mean;
    type Fallback = T::MeanFallback;
    const IS_EXACT: bool = false;
}

/// # Pooling
///
/// These methods require the `nn` feature. Each channel is pooled independently. `size` is the window size,
/// as one value or `(height, width)`. The stride is 1 unless the [window](crate::nn::Window) sets it,
/// whereas PyTorch defaults to `size`. Padding is excluded from a maximum and from an average, as in
/// TensorFlow, or in PyTorch with `count_include_pad=False`.
///
/// They panic without writing any element if a size, stride or dilation is 0, or a window is larger than
/// the padded input or contains only padding. A statically known violation is a build error.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Returns the maximum of each window of `[height, width, channels]`, with an optional leading batch
    /// axis. A window that contains NaN produces NaN.
    ///
    /// ```
    /// # use rankwise::{nn::Same, prelude::*};
    /// let image = tensor![[-1, -2, -3], [-4, -5, -6]];
    /// let pooled = image.insert_axis(Axis::<2>).max_pool2d(Const::<2>, Same.stride(Const::<2>));
    /// assert_eq!(pooled, tensor![[[-1], [-3]]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn max_pool2d<Z: SizesArg, W: WindowArg>(
        &self,
        size: Z,
        window: W,
    ) -> OwnedTensor<T, <S as Pool2d<Z, W>>::Output, RowMajor, D::Placement>
    where
        T: Number,
        S: Pool2d<Z, W>,
    {
        const { require_early(check_window::<Pool<2, Z, W>, S, <S as Pool2d<Z, W>>::Output>()) };
        const { require(fits_inline::<T, <S as Pool2d<Z, W>>::Output, D::Placement>()) };
        or_panic(self.pool_to_owned::<Maximum, 2, _, _>(Pool(size, window)))
    }

    /// As [`max_pool2d`](Self::max_pool2d), but overwrites `destination`, which must have the result's shape.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn max_pool2d_into<Z: SizesArg, W: WindowArg, Q: Shape>(
        &self,
        size: Z,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Number,
    {
        const { require_early(check_window::<Pool<2, Z, W>, S, Q>()) };
        or_panic(self.pool_into::<Maximum, 2>(Pool(size, window), destination.view_mut()));
    }

    /// Returns the mean of each window of `[height, width, channels]`, with an optional leading batch axis.
    ///
    /// As in [`mean`](Self::mean), the error does not grow with a long window, large elements do not
    /// overflow, and 16-bit elements are added in a wider type.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn avg_pool2d<Z: SizesArg, W: WindowArg>(
        &self,
        size: Z,
        window: W,
    ) -> OwnedTensor<T, <S as Pool2d<Z, W>>::Output, RowMajor, D::Placement>
    where
        T: FloatOrComplex,
        S: Pool2d<Z, W>,
    {
        const { require_early(check_window::<Pool<2, Z, W>, S, <S as Pool2d<Z, W>>::Output>()) };
        const { require(fits_inline::<T, <S as Pool2d<Z, W>>::Output, D::Placement>()) };
        or_panic(self.pool_to_owned::<Average, 2, _, _>(Pool(size, window)))
    }

    /// As [`avg_pool2d`](Self::avg_pool2d), but overwrites `destination`, which must have the result's shape.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn avg_pool2d_into<Z: SizesArg, W: WindowArg, Q: Shape>(
        &self,
        size: Z,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: FloatOrComplex,
    {
        const { require_early(check_window::<Pool<2, Z, W>, S, Q>()) };
        or_panic(self.pool_into::<Average, 2>(Pool(size, window), destination.view_mut()));
    }

    /// As [`max_pool2d`](Self::max_pool2d), for `[length, channels]` with an optional batch axis.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn max_pool1d<Z: SizesArg, W: WindowArg>(
        &self,
        size: Z,
        window: W,
    ) -> OwnedTensor<T, <S as Pool1d<Z, W>>::Output, RowMajor, D::Placement>
    where
        T: Number,
        S: Pool1d<Z, W>,
    {
        const { require_early(check_window::<Pool<1, Z, W>, S, <S as Pool1d<Z, W>>::Output>()) };
        const { require(fits_inline::<T, <S as Pool1d<Z, W>>::Output, D::Placement>()) };
        or_panic(self.pool_to_owned::<Maximum, 1, _, _>(Pool(size, window)))
    }

    /// As [`max_pool1d`](Self::max_pool1d), but overwrites `destination`, which must have the result's shape.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn max_pool1d_into<Z: SizesArg, W: WindowArg, Q: Shape>(
        &self,
        size: Z,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Number,
    {
        const { require_early(check_window::<Pool<1, Z, W>, S, Q>()) };
        or_panic(self.pool_into::<Maximum, 1>(Pool(size, window), destination.view_mut()));
    }

    /// As [`avg_pool2d`](Self::avg_pool2d), for `[length, channels]` with an optional batch axis.
    ///
    /// ```
    /// # use rankwise::{nn::Same, prelude::*};
    /// let signal = tensor![[2.0], [4.0], [9.0]];
    /// assert_eq!(signal.avg_pool1d(3, Same), tensor![[3.0], [5.0], [6.5]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn avg_pool1d<Z: SizesArg, W: WindowArg>(
        &self,
        size: Z,
        window: W,
    ) -> OwnedTensor<T, <S as Pool1d<Z, W>>::Output, RowMajor, D::Placement>
    where
        T: FloatOrComplex,
        S: Pool1d<Z, W>,
    {
        const { require_early(check_window::<Pool<1, Z, W>, S, <S as Pool1d<Z, W>>::Output>()) };
        const { require(fits_inline::<T, <S as Pool1d<Z, W>>::Output, D::Placement>()) };
        or_panic(self.pool_to_owned::<Average, 1, _, _>(Pool(size, window)))
    }

    /// As [`avg_pool1d`](Self::avg_pool1d), but overwrites `destination`, which must have the result's shape.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn avg_pool1d_into<Z: SizesArg, W: WindowArg, Q: Shape>(
        &self,
        size: Z,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: FloatOrComplex,
    {
        const { require_early(check_window::<Pool<1, Z, W>, S, Q>()) };
        or_panic(self.pool_into::<Average, 1>(Pool(size, window), destination.view_mut()));
    }
}
