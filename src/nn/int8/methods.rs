//! The methods that are common to all quantized layers.

/// Defines `forward`, `forward_in`, `forward_into` and their `try_` variants for a layer with one input.
///
/// The input has the shape `X::Shape`, which must satisfy `$bounds`. The layer must define three private
/// methods: `check_shapes` for the compile-time checks, `output_shape`, and `apply`, which writes the result
/// to a `Destination`. `$returns` is a token of the invocation, which `without_backtrace!` requires.
macro_rules! define_forward_methods {
    ($(#[$doc:meta])* where [$($bounds:tt)*] $returns:ident $output:ty) => {
        rankwise_macros::without_backtrace! { $returns
            $(#[$doc])*
            #[with_try_variant]
            #[allow(clippy::type_complexity, reason = "the return type shows how the shape is computed")]
            #[inline]
            #[track_caller]
            pub fn forward<X: TensorArg<Elem = i8, Layout = RowMajor>>(
                &self,
                input: X,
            ) -> OwnedTensor<i8, $output, RowMajor, PlacementOf<X>>
            where
                $($bounds)*
            {
                const { require_early(Self::check_shapes::<X::Shape, $output>()) };
                const { require(fits_inline::<i8, $output, PlacementOf<X>>()) };
                or_panic(match self.output_shape(input.tensor().mapping().shape()) {
                    Ok(shape) => self.apply(
                        input.tensor().view().cast_placement(),
                        NewTensor(shape, PhantomData),
                    ),
                    Err(error) => Err(error),
                })
            }

            /// As [`forward`](Self::forward), but stores the result in `buffer`.
            ///
            /// # Panics
            /// As `forward` does, or if the result exceeds `BYTES`. With a static shape, that is a build
            /// error.
            #[with_try_variant]
            #[allow(clippy::type_complexity, reason = "the return type shows how the shape is computed")]
            #[inline]
            #[track_caller]
            pub fn forward_in<'b, X: TensorArg<Elem = i8, Layout = RowMajor>, const BYTES: usize>(
                &self,
                input: X,
                buffer: &'b mut Buffer<BYTES>,
            ) -> ViewMut<'b, i8, $output>
            where
                $($bounds)*
            {
                const { require_early(Self::check_shapes::<X::Shape, $output>()) };
                const { require(check_static_capacity::<$output, BYTES>()) };
                or_panic(match self.output_shape(input.tensor().mapping().shape()) {
                    Ok(shape) => self.apply(
                        input.tensor().view().cast_placement(),
                        BufferDestination(shape, buffer),
                    ),
                    Err(error) => Err(error),
                })
            }

            /// As [`forward`](Self::forward), but overwrites `destination`. It has no trait bounds on the
            /// shapes, so it supports any size and generic code.
            ///
            /// # Panics
            /// As `forward` does, or if `destination` does not have the result's shape. In both cases, no
            /// element is written.
            #[with_try_variant]
            #[inline]
            #[track_caller]
            pub fn forward_into<S: Shape, Q: Shape>(
                &self,
                input: impl AsView<i8, S, Layout = RowMajor>,
                mut destination: impl AsViewMut<i8, Q, Layout = RowMajor>,
            ) {
                const { require_early(Self::check_shapes::<S, Q>()) };
                or_panic(self.apply(input.view(), destination.view_mut()));
            }
        }
    };
}

/// Defines the methods that fuse an activation, for a layer whose field `output` is an `OutputRange`.
macro_rules! define_activation_methods {
    () => {
        /// Returns this layer with its result clamped to the real range `min..=max`. ReLU6 is
        /// `with_clamp(0.0, 6.0)`.
        ///
        /// It replaces any earlier clamp.
        ///
        /// # Panics
        /// If `min` is greater than `max`, or either is NaN.
        #[must_use]
        #[track_caller]
        pub const fn with_clamp(mut self, min: f32, max: f32) -> Self {
            self.output.set_bounds(min, max);
            self
        }

        /// Returns this layer with its result clamped to non-negative real numbers.
        #[must_use]
        pub const fn with_relu(self) -> Self {
            self.with_clamp(0.0, f32::INFINITY)
        }
    };
}

pub(super) use {define_activation_methods, define_forward_methods};

/// The imports that the macro expansions require.
pub(super) mod imports {
    pub(crate) use core::marker::PhantomData;

    pub(crate) use rankwise_macros::with_try_variant;

    pub(crate) use crate::error::{Error, or_panic, require, require_early};
    pub(crate) use crate::exec::int8::{
        Buffer, BufferDestination, Destination, NewTensor, check_static_capacity,
    };
    pub(crate) use crate::marker::RowMajor;
    pub(crate) use crate::shape::Shape;
    pub(crate) use crate::storage::{
        OwnedTensor, PlacementOf, TensorArg, View, ViewMut, fits_inline,
    };
    pub(crate) use crate::tensor::{AsView, AsViewMut};
}
