//! Convolution as methods of a tensor.

use rankwise_macros::with_try_variant;

use crate::engine::parallel::Threads;
use crate::error::{or_panic, require, require_early};
use crate::marker::{Layout, RowMajor};
use crate::ops::{CombinedPlacement, Float};
use crate::shape::Shape;
use crate::shape::window::{Conv, Convolve1d, Convolve2d, WindowArg, check_window};
use crate::storage::{OwnedTensor, Storage, TensorBase, fits_inline};
use crate::tensor::{AsViewMut, Operand};

/// The output tensor of a convolution, with the shape `Q`, for an input with the storage `D` and the kernel
/// `K`.
///
/// It is row-major, and has the same placement as a [`BinaryOutput`](crate::bounds::BinaryOutput).
pub type ConvOutput<T, Q, D, K> = OwnedTensor<T, Q, RowMajor, CombinedPlacement<T, D, K>>;

/// # Convolution
///
/// These methods require the `nn` feature. As in neural networks, the kernel is not flipped, and padding is
/// zero. Every operand may have any layout, and only the result is allocated. Rounding may differ between
/// layouts and between processors, as may whether an infinite weight times padding produces NaN.
///
/// A kernel that is used many times is faster as a `Conv2d`, which also adds a bias.
impl<T, S: Shape, L: Layout, D: Storage<T>> TensorBase<T, S, L, D> {
    /// Convolves `[length, channels]`, with an optional leading batch axis, with a `kernel` of shape
    /// `[outputs, length, channels / groups]`.
    ///
    /// # Panics
    /// As [`conv2d`](Self::conv2d) does.
    ///
    /// ```
    /// use rankwise::nn::{Margins, Valid};
    /// # use rankwise::prelude::*;
    ///
    /// let signal = tensor![[1.0], [2.0], [4.0], [8.0]];
    /// let difference = tensor![[[-1.0], [1.0]]];
    /// assert_eq!(signal.conv1d(&difference, Valid), tensor![[1.0], [2.0], [4.0]]);
    ///
    /// let causal = Margins(Const::<1>, Const::<0>);
    /// assert_eq!(signal.conv1d(&difference, causal), tensor![[1.0], [1.0], [2.0], [4.0]]);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn conv1d<K: Operand<T>, W: WindowArg>(
        &self,
        kernel: K,
        window: W,
    ) -> ConvOutput<T, <S as Convolve1d<K::Shape, W>>::Output, D, K>
    where
        T: Float,
        S: Convolve1d<K::Shape, W>,
    {
        const {
            require_early(check_window::<
                Conv<1, K::Shape, W>,
                S,
                <S as Convolve1d<K::Shape, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <S as Convolve1d<K::Shape, W>>::Output,
                CombinedPlacement<T, D, K>,
            >())
        };
        or_panic(TensorBase::from_convolution::<1, _, _, _>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::One,
        ))
    }

    /// As [`conv2d_into`](Self::conv2d_into), for [`conv1d`](Self::conv1d).
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn conv1d_into<K: Operand<T>, W: WindowArg, Q: Shape>(
        &self,
        kernel: K,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_window::<Conv<1, K::Shape, W>, S, Q>()) };
        or_panic(destination.view_mut().set_to_convolution::<1>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::One,
        ));
    }

    /// Convolves `[height, width, channels]`, with an optional leading batch axis, with a `kernel` of shape
    /// `[outputs, height, width, channels / groups]`.
    ///
    /// The [window](crate::nn::Window) specifies the padding, the stride, the dilation and the groups. A
    /// depthwise convolution has one group per channel.
    ///
    /// # Panics
    /// If runtime values make `kernel` larger than the padded input, a stride or a dilation 0, or the
    /// channel count incompatible with `kernel` and the group count.
    ///
    /// ```
    /// use rankwise::nn::{Same, Valid};
    /// # use rankwise::prelude::*;
    ///
    /// let image = Tensor3::<f32, 8, 8, 3>::ones();
    /// let features: Tensor3<f32, 6, 6, 4> = image.conv2d(&Tensor4::<f32, 4, 3, 3, 3>::ones(), Valid);
    /// assert_eq!(features[[0, 0, 0]], 27.0);
    ///
    /// let depthwise = Same.stride(Const::<2>).groups(Const::<3>);
    /// let halved: Tensor3<f32, 4, 4, 3> = image.conv2d(&Tensor4::<f32, 3, 3, 3, 1>::ones(), depthwise);
    /// assert_eq!((halved[[0, 0, 0]], halved[[3, 3, 0]]), (9.0, 4.0));
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn conv2d<K: Operand<T>, W: WindowArg>(
        &self,
        kernel: K,
        window: W,
    ) -> ConvOutput<T, <S as Convolve2d<K::Shape, W>>::Output, D, K>
    where
        T: Float,
        S: Convolve2d<K::Shape, W>,
    {
        const {
            require_early(check_window::<
                Conv<2, K::Shape, W>,
                S,
                <S as Convolve2d<K::Shape, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <S as Convolve2d<K::Shape, W>>::Output,
                CombinedPlacement<T, D, K>,
            >())
        };
        or_panic(TensorBase::from_convolution::<2, _, _, _>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::One,
        ))
    }

    /// As [`conv2d`](Self::conv2d), but overwrites `destination`, which must have the result's shape.
    ///
    /// It has no trait bounds on the shapes, so it supports any size and generic code, and it needs no
    /// allocator. Mismatched static extents are an error in `cargo build`, but not in `cargo check`.
    ///
    /// # Panics
    /// As `conv2d` does, or if `destination` has a different shape. In both cases, no element is written.
    ///
    /// ```
    /// use rankwise::nn::Same;
    /// # use rankwise::prelude::*;
    ///
    /// // PyTorch keeps the channels first, in images and kernels alike.
    /// let planes = Tensor3::<f32, 3, 8, 8>::ones();
    /// let kernel = Tensor4::<f32, 4, 3, 5, 5>::ones();
    /// let mut features = Tensor3::<f32, 4, 8, 8>::zeros();
    /// planes.permute(axes![1, 2, 0]).conv2d_into(
    ///     kernel.permute(axes![0, 2, 3, 1]),
    ///     Same,
    ///     features.view_mut().permute(axes![1, 2, 0]),
    /// );
    /// assert_eq!(features[[3, 0, 0]], 27.0);
    /// ```
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn conv2d_into<K: Operand<T>, W: WindowArg, Q: Shape>(
        &self,
        kernel: K,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_window::<Conv<2, K::Shape, W>, S, Q>()) };
        or_panic(destination.view_mut().set_to_convolution::<2>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::One,
        ));
    }

    /// As [`conv1d`](Self::conv1d), on several [threads](#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_conv1d<K: Operand<T>, W: WindowArg>(
        &self,
        kernel: K,
        window: W,
    ) -> ConvOutput<T, <S as Convolve1d<K::Shape, W>>::Output, D, K>
    where
        T: Float,
        S: Convolve1d<K::Shape, W>,
    {
        const {
            require_early(check_window::<
                Conv<1, K::Shape, W>,
                S,
                <S as Convolve1d<K::Shape, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <S as Convolve1d<K::Shape, W>>::Output,
                CombinedPlacement<T, D, K>,
            >())
        };
        or_panic(TensorBase::from_convolution::<1, _, _, _>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::Pool,
        ))
    }

    /// As [`conv1d_into`](Self::conv1d_into), on several [threads](#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_conv1d_into<K: Operand<T>, W: WindowArg, Q: Shape>(
        &self,
        kernel: K,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_window::<Conv<1, K::Shape, W>, S, Q>()) };
        or_panic(destination.view_mut().set_to_convolution::<1>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::Pool,
        ));
    }

    /// As [`conv2d`](Self::conv2d), on several [threads](#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_conv2d<K: Operand<T>, W: WindowArg>(
        &self,
        kernel: K,
        window: W,
    ) -> ConvOutput<T, <S as Convolve2d<K::Shape, W>>::Output, D, K>
    where
        T: Float,
        S: Convolve2d<K::Shape, W>,
    {
        const {
            require_early(check_window::<
                Conv<2, K::Shape, W>,
                S,
                <S as Convolve2d<K::Shape, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <S as Convolve2d<K::Shape, W>>::Output,
                CombinedPlacement<T, D, K>,
            >())
        };
        or_panic(TensorBase::from_convolution::<2, _, _, _>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::Pool,
        ))
    }

    /// As [`conv2d_into`](Self::conv2d_into), on several [threads](#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_conv2d_into<K: Operand<T>, W: WindowArg, Q: Shape>(
        &self,
        kernel: K,
        window: W,
        mut destination: impl AsViewMut<T, Q>,
    ) where
        T: Float,
    {
        const { require_early(check_window::<Conv<2, K::Shape, W>, S, Q>()) };
        or_panic(destination.view_mut().set_to_convolution::<2>(
            self.view().cast_placement(),
            kernel.operand(),
            window,
            Threads::Pool,
        ));
    }
}
