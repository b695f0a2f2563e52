//! A dense layer with prepared weights.

use core::fmt;

use rankwise_macros::with_try_variant;

use crate::engine::conv::Activation;
use crate::engine::parallel::Threads;
use crate::error::{or_panic, require, require_early};
use crate::exec::layers::{CheckedLinear, check_bias};
use crate::marker::RowMajor;
use crate::ops::Float;
use crate::shape::product::{MatMul, check_product_types, product_shape};
use crate::shape::{Const, Shape};
use crate::storage::{OwnedTensor, PlacementOf, TensorArg, fits_inline};
use crate::tensor::{AsView, AsViewMut, Operand};

/// The output tensor of a layer, with the shape `Q`, for an input of type `X`.
///
/// It is row-major. If `Q` is static, it is stored on the heap if the input is a
/// [`HeapTensor`](crate::HeapTensor) or a view of one.
pub type ForwardOutput<T, Q, X> = OwnedTensor<T, Q, RowMajor, PlacementOf<X>>;

/// A dense layer, `activation(input × weightᵀ + bias)`, with prepacked weights.
///
/// The layer owns a heap copy of the weights, packed for this processor's matrix kernel.
///
/// ```
/// use rankwise::nn::{Activation, Linear};
/// use rankwise::prelude::*;
///
/// let weight = tensor![[1.0, 2.0, 3.0], [-1.0, -1.0, -1.0]];
/// let layer: Linear<f32, 3, 2> = Linear::new(&weight, &tensor![0.5, 0.5]);
/// assert_eq!(layer.forward(&tensor![1.0, 1.0, 1.0]), tensor![6.5, -2.5]);
///
/// let layer = layer.with_activation(Activation::Relu);
/// let rows = Tensor2::<f32, 5, 3>::ones();
/// assert_eq!(layer.forward(&rows).index_axis(Axis::<0>, 4), tensor![6.5, 0.0]);
/// ```
#[derive(Clone)]
pub struct Linear<T, const INPUTS: usize, const OUTPUTS: usize>(CheckedLinear<T, INPUTS, OUTPUTS>);

impl<T: Float, const INPUTS: usize, const OUTPUTS: usize> Linear<T, INPUTS, OUTPUTS> {
    /// Creates a layer from `weight` of shape `[OUTPUTS, INPUTS]`, as in PyTorch, and `bias` of shape
    /// `[OUTPUTS]`.
    ///
    /// A scalar `bias` is broadcast to every output, so `0.0` means no bias.
    ///
    /// # Panics
    /// If `bias` has a different runtime shape, or allocation fails.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn new<B: Operand<T>>(
        weight: impl AsView<T, (Const<OUTPUTS>, Const<INPUTS>)>,
        bias: B,
    ) -> Self {
        const { require_early(check_bias::<true>(&[OUTPUTS, INPUTS], B::Shape::KNOWN)) };
        or_panic(CheckedLinear::new(weight.view(), bias.operand()).map(Self))
    }

    /// Returns this layer with its activation set to `activation`. The default is `Activation::Identity`.
    #[must_use]
    pub fn with_activation(mut self, activation: Activation) -> Self {
        self.0.activation = activation;
        self
    }

    /// Maps `input` of shape `[.., INPUTS]`, in any layout, to shape `[.., OUTPUTS]`.
    ///
    /// # Panics
    /// If the runtime extent of the last axis of `input` is not `INPUTS`.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward<X: TensorArg<Elem = T>>(
        &self,
        input: X,
    ) -> ForwardOutput<T, <X::Shape as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output, X>
    where
        X::Shape: MatMul<(Const<INPUTS>, Const<OUTPUTS>)>,
    {
        const {
            require(fits_inline::<
                T,
                <X::Shape as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output,
                PlacementOf<X>,
            >())
        };
        or_panic(
            product_shape(
                input.tensor().mapping().shape(),
                &(Const::<INPUTS>, Const::<OUTPUTS>),
            )
            .and_then(|shape| {
                self.0
                    .forward(shape, input.tensor().operand(), Threads::One)
            }),
        )
    }

    /// As [`forward`](Self::forward), but overwrites `destination`, which must have the result's shape. It
    /// does not allocate, and has no trait bounds on the shapes.
    ///
    /// # Panics
    /// If the runtime extents of `input` or `destination` mismatch. In that case, no element is written.
    #[with_try_variant]
    #[inline]
    #[track_caller]
    pub fn forward_into<S: Shape, Q: Shape>(
        &self,
        input: impl AsView<T, S>,
        mut destination: impl AsViewMut<T, Q>,
    ) {
        const { require_early(check_product_types::<S, (Const<INPUTS>, Const<OUTPUTS>), Q>()) };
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
    ) -> ForwardOutput<T, <X::Shape as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output, X>
    where
        X::Shape: MatMul<(Const<INPUTS>, Const<OUTPUTS>)>,
    {
        const {
            require(fits_inline::<
                T,
                <X::Shape as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output,
                PlacementOf<X>,
            >())
        };
        or_panic(
            product_shape(
                input.tensor().mapping().shape(),
                &(Const::<INPUTS>, Const::<OUTPUTS>),
            )
            .and_then(|shape| {
                self.0
                    .forward(shape, input.tensor().operand(), Threads::Pool)
            }),
        )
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
        const { require_early(check_product_types::<S, (Const<INPUTS>, Const<OUTPUTS>), Q>()) };
        or_panic(
            self.0
                .forward_into(input.view(), destination.view_mut(), Threads::Pool),
        );
    }
}

impl<T, const INPUTS: usize, const OUTPUTS: usize> fmt::Debug for Linear<T, INPUTS, OUTPUTS> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Linear")
            .field("inputs", &INPUTS)
            .field("outputs", &OUTPUTS)
            .field("activation", &self.0.activation)
            .finish_non_exhaustive()
    }
}
