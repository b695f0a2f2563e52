//! A convolutional layer with prepared weights.

use core::fmt;

use rankwise_macros::with_try_variant;

use super::linear::ForwardOutput;
use crate::engine::conv::Activation;
use crate::engine::parallel::Threads;
use crate::error::{Error, const_try, or_panic, require, require_early};
use crate::exec::layers::{CheckedConv, check_bias};
use crate::ops::Float;
use crate::shape::window::{Conv, Convolve2d, WindowArg, check_window};
use crate::shape::{DynRank, Shape};
use crate::storage::{PlacementOf, TensorArg, fits_inline};
use crate::tensor::{AsView, AsViewMut, Operand};

/// A convolutional layer, `activation(conv2d(input, kernel) + bias)`, with a prepacked kernel.
///
/// `K` is the shape of the kernel, and `W` is the type of the [window](super::Window). The layer owns a
/// heap copy of the weights, packed for this processor's matrix kernel.
///
/// ```
/// use rankwise::nn::{Activation, Conv2d, Same, Window};
/// use rankwise::prelude::*;
///
/// let kernel = Tensor4::<f32, 4, 3, 3, 2>::ones();
/// let layer: Conv2d<f32, shape![4, 3, 3, 2], Window<Same, Const<2>>> =
///     Conv2d::new(&kernel, -10.0, Same.stride(Const::<2>)).with_activation(Activation::Relu6);
///
/// let features: Tensor3<f32, 3, 3, 4> = layer.forward(&Tensor3::<f32, 6, 6, 2>::ones());
/// assert_eq!((features[[0, 0, 0]], features[[2, 2, 0]]), (6.0, 0.0));
/// ```
///
/// # Accuracy
///
/// A 3×3 kernel with one group, no stride or dilation, and at least 16 inputs and outputs uses Winograd's
/// method, which needs a half or a quarter of the multiplications and up to five times the memory. On
/// random `f32` data its error stays below 1e-5 of the largest output.
///
/// The method computes a tile of up to 4×4 outputs together, so the layer compares each output with the
/// largest inputs of its tile. An output that is too small relative to those inputs, or is not finite, is
/// recomputed as a direct sum of products. An outlier, an infinity or a NaN therefore affects only the
/// outputs that read it. The method is never used for a kernel with a non-finite weight, or by a layer from
/// [`direct`](Self::direct), which is faster if most outputs need recomputing.
#[derive(Clone)]
pub struct Conv2d<T, K, W>(CheckedConv<T, K, W>);

/// Returns any statically known error for a kernel of shape `K`, a bias of shape `B` and the window `W`.
const fn check_layer<K: Shape, B: Shape, W: WindowArg>() -> Result<(), Error> {
    const_try!(check_window::<Conv<2, K, W>, DynRank, DynRank>());
    check_bias::<true>(K::KNOWN, B::KNOWN)
}

impl<T: Float, K: Shape, W: WindowArg> Conv2d<T, K, W> {
    /// Creates a layer from `kernel` of shape `[outputs, height, width, channels / groups]` and `bias` of
    /// shape `[outputs]`.
    ///
    /// A scalar `bias` is broadcast to every output, so `0.0` means no bias.
    ///
    /// # Panics
    /// If a runtime size, stride or dilation is 0, the output count is incompatible with `bias` or the
    /// group count, or allocation fails.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn new<B: Operand<T>>(kernel: impl AsView<T, K>, bias: B, window: W) -> Self {
        const { require_early(check_layer::<K, B::Shape, W>()) };
        or_panic(CheckedConv::new(kernel.view(), bias.operand(), window, true).map(Self))
    }

    /// As [`new`](Self::new), for a layer that never uses Winograd's method; see [Accuracy](#accuracy).
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn direct<B: Operand<T>>(kernel: impl AsView<T, K>, bias: B, window: W) -> Self {
        const { require_early(check_layer::<K, B::Shape, W>()) };
        or_panic(CheckedConv::new(kernel.view(), bias.operand(), window, false).map(Self))
    }

    /// Returns this layer with its activation set to `activation`. The default is `Activation::Identity`.
    #[must_use]
    pub fn with_activation(mut self, activation: Activation) -> Self {
        self.0.activation = activation;
        self
    }

    /// Maps `input` of shape `[height, width, channels]` to `[height, width, outputs]`. Both may have a
    /// leading batch axis.
    ///
    /// # Panics
    /// If runtime extents make the kernel larger than the padded input, the channel counts differ, or
    /// allocation fails.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward<X: TensorArg<Elem = T>>(
        &self,
        input: X,
    ) -> ForwardOutput<T, <X::Shape as Convolve2d<K, W>>::Output, X>
    where
        X::Shape: Convolve2d<K, W>,
    {
        const {
            require_early(check_window::<
                Conv<2, K, W>,
                X::Shape,
                <X::Shape as Convolve2d<K, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <X::Shape as Convolve2d<K, W>>::Output,
                PlacementOf<X>,
            >())
        };
        or_panic(self.0.forward(input.tensor().operand(), Threads::One))
    }

    /// As [`forward`](Self::forward), but overwrites `destination`, which must have the result's shape. It
    /// has no trait bounds on the shapes.
    ///
    /// It allocates only for Winograd's method, and to copy images whose channels are not contiguous.
    ///
    /// # Panics
    /// As `forward` does, or if `destination` has a different shape. In both cases, no element is written.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward_into<S: Shape, Q: Shape>(
        &self,
        input: impl AsView<T, S>,
        mut destination: impl AsViewMut<T, Q>,
    ) {
        const { require_early(check_window::<Conv<2, K, W>, S, Q>()) };
        or_panic(
            self.0
                .forward_into(input.view(), destination.view_mut(), Threads::One),
        );
    }

    /// As [`forward`](Self::forward), on several [threads](crate::TensorBase#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_forward<X: TensorArg<Elem = T>>(
        &self,
        input: X,
    ) -> ForwardOutput<T, <X::Shape as Convolve2d<K, W>>::Output, X>
    where
        X::Shape: Convolve2d<K, W>,
    {
        const {
            require_early(check_window::<
                Conv<2, K, W>,
                X::Shape,
                <X::Shape as Convolve2d<K, W>>::Output,
            >())
        };
        const {
            require(fits_inline::<
                T,
                <X::Shape as Convolve2d<K, W>>::Output,
                PlacementOf<X>,
            >())
        };
        or_panic(self.0.forward(input.tensor().operand(), Threads::Pool))
    }

    /// As [`forward_into`](Self::forward_into), on several [threads](crate::TensorBase#threads).
    #[cfg(feature = "rayon")]
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn par_forward_into<S: Shape, Q: Shape>(
        &self,
        input: impl AsView<T, S>,
        mut destination: impl AsViewMut<T, Q>,
    ) {
        const { require_early(check_window::<Conv<2, K, W>, S, Q>()) };
        or_panic(
            self.0
                .forward_into(input.view(), destination.view_mut(), Threads::Pool),
        );
    }
}

impl<T, K: Shape, W: fmt::Debug> fmt::Debug for Conv2d<T, K, W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Conv(kernel, window) = self.0.conv();
        formatter
            .debug_struct("Conv2d")
            .field("kernel", &kernel.dims().as_ref())
            .field("window", window)
            .field("activation", &self.0.activation)
            .finish_non_exhaustive()
    }
}
