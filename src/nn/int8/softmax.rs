//! The quantized softmax.

use super::methods::{define_forward_methods, imports::*};
use super::quantization::Quantization;
use crate::engine::int8::Exponential;
use crate::exec::int8::{check_softmax, softmax};

/// The softmax along the last axis, in fixed point.
///
/// ```
/// use rankwise::nn::int8::{Quantization, Softmax};
/// use rankwise::prelude::*;
///
/// static SOFTMAX: Softmax = Softmax::new(Quantization::new(0.1, 0));
/// let shares = SOFTMAX.forward(&tensor![11, 0]);
/// assert_eq!(shares.dequantize(Softmax::OUTPUT), tensor![0.75, 0.25]);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Softmax(Exponential);

impl Softmax {
    /// The quantization of every result, which represents multiples of 1/256 starting at 0.
    pub const OUTPUT: Quantization = Quantization::new(1.0 / 256.0, -128);

    /// Creates a layer for inputs with the quantization `input`.
    ///
    /// # Panics
    /// If the `input` scale is at most 2⁻²⁶.
    #[must_use]
    #[track_caller]
    pub const fn new(input: Quantization) -> Self {
        Self::with_beta(input, 1.0)
    }

    /// As [`new`](Self::new), for the softmax of `beta` times the input.
    ///
    /// # Panics
    /// Unless `beta` times the `input` scale exceeds 2⁻²⁶.
    #[must_use]
    #[track_caller]
    pub const fn with_beta(input: Quantization, beta: f32) -> Self {
        Self(Exponential::new(beta as f64 * input.scale() as f64))
    }

    define_forward_methods! {
        /// Returns the softmax of each row, with the quantization [`OUTPUT`](Self::OUTPUT).
        where []
        returns X::Shape
    }

    const fn check_shapes<S: Shape, Q: Shape>() -> Result<(), Error> {
        check_softmax::<S, Q>()
    }

    #[inline(always)]
    fn output_shape<S: Shape>(&self, input: &S) -> Result<S, Error> {
        Ok(*input)
    }

    #[inline(always)]
    fn apply<D: Destination>(
        &self,
        input: View<'_, i8, impl Shape>,
        destination: D,
    ) -> Result<D::Output, Error> {
        softmax(&self.0, input, destination)
    }
}
