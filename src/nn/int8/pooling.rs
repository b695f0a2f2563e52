//! Quantized max and average pooling.

use super::methods::{define_activation_methods, define_forward_methods, imports::*};
use super::quantization::{OutputRange, Quantization};
use crate::exec::int8::pool;
use crate::shape::window::{Pool, Pool2d, SizesArg, WindowArg, WindowOperation, check_window};

macro_rules! define_pooling_layers {
    ($($(#[$doc:meta])* $name:ident, max: $max:literal;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name<Size, Win> {
            size: Size,
            window: Win,
            output: OutputRange,
        }

        impl<Size: SizesArg, Win: WindowArg> $name<Size, Win> {
            /// Creates a layer with the window size `size`, which is one value or `(height, width)`. The
            /// stride is 1 unless the [window](crate::nn::Window) sets it. The input and the output share
            /// `quantization`.
            #[must_use]
            pub const fn new(size: Size, window: Win, quantization: Quantization) -> Self {
                Self { size, window, output: OutputRange::unclamped(quantization) }
            }

            define_activation_methods!();

            define_forward_methods! {
                /// Pools each channel of `[height, width, channels]`, with an optional leading batch axis.
                ///
                /// # Panics
                /// If a runtime size, stride or dilation is 0, or a window is larger than the padded input
                /// or contains only padding.
                where [X::Shape: Pool2d<Size, Win>]
                returns <X::Shape as Pool2d<Size, Win>>::Output
            }

            const fn check_shapes<S: Shape, Q: Shape>() -> Result<(), Error> {
                check_window::<Pool<2, Size, Win>, S, Q>()
            }

            #[inline(always)]
            fn output_shape<Q: Shape>(&self, input: &impl Shape) -> Result<Q, Error> {
                Pool::<2, _, _>(self.size, self.window).output_shape(input)
            }

            #[inline(always)]
            fn apply<D: Destination>(
                &self,
                input: View<'_, i8, impl Shape>,
                destination: D,
            ) -> Result<D::Output, Error> {
                pool::<$max, D>(Pool(self.size, self.window), self.output.limits, input, destination)
            }
        }
    )+};
}

define_pooling_layers! {
    /// The maximum of each window, excluding padding. [The module](super) has an example.
    MaxPool2d, max: true;

    /// The mean of the `i8` values in each window, excluding padding. Ties round away from zero.
    ///
    /// ```
    /// use rankwise::nn::Same;
    /// use rankwise::nn::int8::{AvgPool2d, Quantization};
    /// use rankwise::prelude::*;
    ///
    /// let layer = AvgPool2d::new(Const::<2>, Same.stride(Const::<2>), Quantization::new(0.1, 0));
    /// let image = tensor![[[1], [2], [-3]], [[3], [4], [-4]]];
    /// assert_eq!(layer.forward(&image), tensor![[[3], [-4]]]);
    /// ```
    AvgPool2d, max: false;
}
