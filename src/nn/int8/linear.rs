//! The quantized fully connected layer.

use super::methods::{define_activation_methods, define_forward_methods, imports::*};
use super::quantization::{OutputRange, Quantization};
use crate::exec::int8::LayerWeights;
use crate::shape::Const;
use crate::shape::product::{MatMul, check_product_types, product_shape};
use crate::tensor::{Tensor1, Tensor2};

/// A fully connected layer, `input × weightᵀ + bias`.
///
/// `SCALES` is the number of weight scales: 1, or `OUTPUTS` for [`per_channel`](Self::per_channel).
///
/// ```
/// use rankwise::nn::int8::{Linear, Quantization};
/// use rankwise::prelude::*;
///
/// const WHOLE: Quantization = Quantization::new(1.0, 0);
/// static LAYER: Linear<3, 2, 2> =
///     Linear::per_channel(tensor![[1, 2, 3], [4, 5, 6]], tensor![1.0, 0.5], tensor![100, 1], WHOLE, WHOLE);
/// assert_eq!(LAYER.forward(&tensor![[1, 1, 1], [9, 9, 9]]), tensor![[106, 8], [127, 68]]);
/// ```
#[derive(Clone, Debug)]
pub struct Linear<const INPUTS: usize, const OUTPUTS: usize, const SCALES: usize = 1> {
    filters: LayerWeights<(Const<OUTPUTS>, Const<INPUTS>), OUTPUTS, SCALES>,
    output: OutputRange,
}

impl<const INPUTS: usize, const OUTPUTS: usize> Linear<INPUTS, OUTPUTS> {
    /// Creates a layer with one `scale` for all of `weight`.
    ///
    /// # Panics
    /// If `scale` is negative or NaN, or its product with the `input` scale exceeds 2³¹ times the `output`
    /// scale.
    #[must_use]
    #[track_caller]
    pub const fn per_tensor(
        weight: Tensor2<i8, OUTPUTS, INPUTS>,
        scale: f32,
        bias: Tensor1<i32, OUTPUTS>,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        Self {
            filters: LayerWeights::new(
                weight,
                bias,
                input.compute_rescale_factors(&[scale], output),
                [input.zero_point(), output.zero_point()],
            ),
            output: OutputRange::unclamped(output),
        }
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize> Linear<INPUTS, OUTPUTS, OUTPUTS> {
    /// As [`per_tensor`](Linear::per_tensor), with a scale for each row of the weights.
    #[must_use]
    #[track_caller]
    pub const fn per_channel(
        weight: Tensor2<i8, OUTPUTS, INPUTS>,
        scales: Tensor1<f32, OUTPUTS>,
        bias: Tensor1<i32, OUTPUTS>,
        input: Quantization,
        output: Quantization,
    ) -> Self {
        let factors = input.compute_rescale_factors(scales.as_array(), output);
        Self {
            filters: LayerWeights::new(
                weight,
                bias,
                factors,
                [input.zero_point(), output.zero_point()],
            ),
            output: OutputRange::unclamped(output),
        }
    }
}

impl<const INPUTS: usize, const OUTPUTS: usize, const SCALES: usize>
    Linear<INPUTS, OUTPUTS, SCALES>
{
    define_activation_methods!();

    define_forward_methods! {
        /// Maps shape `[.., INPUTS]` to `[.., OUTPUTS]`.
        ///
        /// # Panics
        /// If a runtime extent of the last axis is not `INPUTS`.
        where [X::Shape: MatMul<(Const<INPUTS>, Const<OUTPUTS>)>]
        returns <X::Shape as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output
    }

    const fn check_shapes<S: Shape, Q: Shape>() -> Result<(), Error> {
        check_product_types::<S, (Const<INPUTS>, Const<OUTPUTS>), Q>()
    }

    #[inline(always)]
    fn output_shape<S: Shape + MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>(
        &self,
        input: &S,
    ) -> Result<<S as MatMul<(Const<INPUTS>, Const<OUTPUTS>)>>::Output, Error> {
        product_shape(input, &(Const::<INPUTS>, Const::<OUTPUTS>))
    }

    #[inline(always)]
    fn apply<D: Destination>(
        &self,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        self.filters
            .multiply(self.output.limits, input, destination)
    }
}
