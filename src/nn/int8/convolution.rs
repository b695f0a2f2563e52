//! Quantized convolutions.

use super::methods::{define_activation_methods, define_forward_methods, imports::*};
use super::quantization::{OutputRange, Quantization};
use crate::exec::int8::LayerWeights;
use crate::shape::window::{
    Conv, Convolve2d, Depthwise, Grouped, WindowArg, WindowOperation, check_window,
};
use crate::shape::{Const, Unit};
use crate::tensor::{Tensor1, Tensor3, Tensor4};

type Kernel<const O: usize, const H: usize, const W: usize, const I: usize> =
    (Const<O>, Const<H>, Const<W>, Const<I>);

/// A convolution with `O` filters of height `H` and width `W`, each over `I` channels.
///
/// `Win` is the type of the [window](crate::nn::Window), which specifies the padding, the stride, the
/// dilation and the groups. Padding represents the real number 0. A call uses `9 × H × W × I` bytes of
/// stack. [The module](super) has an example.
#[derive(Clone, Debug)]
pub struct Conv2d<const O: usize, const H: usize, const W: usize, const I: usize, Win> {
    filters: LayerWeights<Kernel<O, H, W, I>, O, O>,
    window: Win,
    output: OutputRange,
}

impl<const O: usize, const H: usize, const W: usize, const I: usize, Win: WindowArg>
    Conv2d<O, H, W, I, Win>
{
    /// Creates a layer whose `kernel` has one entry of `scales` per filter.
    ///
    /// # Panics
    /// If an entry of `scales` is negative or NaN, or its product with the `input` scale exceeds 2³¹ times
    /// the `output` scale.
    #[must_use]
    #[track_caller]
    pub const fn per_channel(
        kernel: Tensor4<i8, O, H, W, I>,
        scales: Tensor1<f32, O>,
        bias: Tensor1<i32, O>,
        window: Win,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        let factors = input.compute_rescale_factors(scales.as_array(), output);
        Self {
            filters: LayerWeights::new(
                kernel,
                bias,
                factors,
                [input.zero_point(), output.zero_point()],
            ),
            window,
            output: OutputRange::unclamped(output),
        }
    }

    /// As [`per_channel`](Self::per_channel), with one scale for the whole kernel.
    #[must_use]
    #[track_caller]
    pub const fn per_tensor(
        kernel: Tensor4<i8, O, H, W, I>,
        scale: f32,
        bias: Tensor1<i32, O>,
        window: Win,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        Self::per_channel(kernel, Tensor1::splat(scale), bias, window, input, output)
    }

    define_activation_methods!();

    define_forward_methods! {
        /// Maps `[height, width, I × groups]` to `[height, width, O]`, with an optional leading batch axis.
        ///
        /// # Panics
        /// If runtime values make the kernel larger than the padded input, a stride or a dilation 0, or the
        /// channel count incompatible with the kernel and the group count.
        where [X::Shape: Convolve2d<Kernel<O, H, W, I>, Win>]
        returns <X::Shape as Convolve2d<Kernel<O, H, W, I>, Win>>::Output
    }

    const fn check_shapes<S: Shape, Q: Shape>() -> Result<(), Error> {
        check_window::<Conv<2, Kernel<O, H, W, I>, Win>, S, Q>()
    }

    #[inline(always)]
    fn output_shape<Q: Shape>(&self, input: &impl Shape) -> Result<Q, Error> {
        Conv::<2, _, _>(Kernel::<O, H, W, I>::default(), self.window).output_shape(input)
    }

    #[inline(always)]
    fn apply<D: Destination>(
        &self,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        self.filters
            .convolve(self.window, self.output.limits, input, destination)
    }
}

/// A convolution of each of `C` channels independently, with a filter of height `H` and width `W`.
///
/// It is equivalent to a [`Conv2d`] with one group per channel, but much faster. Its
/// [window](crate::nn::Window) need not set the groups. For several filters per channel, use `Conv2d`.
///
/// ```
/// use rankwise::nn::Same;
/// use rankwise::nn::int8::{DepthwiseConv2d, Quantization};
/// use rankwise::prelude::*;
///
/// const WHOLE: Quantization = Quantization::new(1.0, 0);
/// static SUMS: DepthwiseConv2d<3, 3, 2, Same> =
///     DepthwiseConv2d::per_channel(Tensor3::ONE, tensor![1.0, 2.0], Tensor1::ZERO, Same, WHOLE, WHOLE);
///
/// let sums = SUMS.forward(&Tensor3::<i8, 4, 4, 2>::ones());
/// assert_eq!((sums[[0, 0, 0]], sums[[1, 1, 0]], sums[[1, 1, 1]]), (4, 9, 18));
/// ```
#[derive(Clone, Debug)]
pub struct DepthwiseConv2d<const H: usize, const W: usize, const C: usize, Win> {
    filters: LayerWeights<(Const<H>, Const<W>, Const<C>), C, C>,
    window: Win,
    output: OutputRange,
}

impl<const H: usize, const W: usize, const C: usize, Win: WindowArg> DepthwiseConv2d<H, W, C, Win> {
    /// Creates a layer whose `kernel` has one entry of `scales` per channel. The channel axis is last, as
    /// in a `.tflite` file.
    ///
    /// # Panics
    /// As [`Conv2d::per_channel`] does.
    #[must_use]
    #[track_caller]
    pub const fn per_channel(
        kernel: Tensor3<i8, H, W, C>,
        scales: Tensor1<f32, C>,
        bias: Tensor1<i32, C>,
        window: Win,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        let factors = input.compute_rescale_factors(scales.as_array(), output);
        Self {
            filters: LayerWeights::new(
                kernel,
                bias,
                factors,
                [input.zero_point(), output.zero_point()],
            ),
            window,
            output: OutputRange::unclamped(output),
        }
    }

    /// As [`per_channel`](Self::per_channel), with one scale for the whole kernel.
    #[must_use]
    #[track_caller]
    pub const fn per_tensor(
        kernel: Tensor3<i8, H, W, C>,
        scale: f32,
        bias: Tensor1<i32, C>,
        window: Win,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        Self::per_channel(kernel, Tensor1::splat(scale), bias, window, input, output)
    }

    define_activation_methods!();

    define_forward_methods! {
        /// Convolves `[height, width, C]`, with an optional leading batch axis. The result has the same
        /// axes.
        ///
        /// # Panics
        /// As [`Conv2d::forward`] does.
        where [X::Shape: Convolve2d<(Const<C>, Const<H>, Const<W>, Unit), Grouped<Win, C>>]
        returns <X::Shape as Convolve2d<(Const<C>, Const<H>, Const<W>, Unit), Grouped<Win, C>>>::Output
    }

    const fn check_shapes<S: Shape, Q: Shape>() -> Result<(), Error> {
        check_window::<Depthwise<H, W, C, Win>, S, Q>()
    }

    #[inline(always)]
    fn output_shape<Q: Shape>(&self, input: &impl Shape) -> Result<Q, Error> {
        Depthwise::<H, W, C, _>(self.window).output_shape(input)
    }

    #[inline(always)]
    fn apply<D: Destination>(
        &self,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        self.filters
            .convolve_depthwise(self.window, self.output.limits, input, destination)
    }
}
