//! The affine mapping between `i8` values and real numbers.

use crate::engine::int8::Limits;
use crate::error::{Error, bail, require};
use crate::marker::Layout;
use crate::ops::MapOutput;
use crate::shape::Shape;
use crate::storage::{Storage, TensorBase, fits_inline};

/// Maps the `i8` value `q` to the real number `scale × (q − zero_point)`.
///
/// ```
/// use rankwise::nn::int8::Quantization;
///
/// const HALVES: Quantization = Quantization::new(0.5, 10);
/// assert_eq!(HALVES.quantize(-1.25), 7);
/// assert_eq!(HALVES.dequantize(7), -1.5);
/// assert_eq!(HALVES.quantize(1e9), 127);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantization {
    scale: f32,
    zero_point: i8,
}

impl Quantization {
    /// # Panics
    /// If `scale` is not finite and positive. In a `const` or a `static`, that is a build error.
    #[inline]
    #[track_caller]
    #[must_use]
    pub const fn new(scale: f32, zero_point: i8) -> Self {
        assert!(is_valid_scale(scale), "expected a finite `scale` > 0");
        Self { scale, zero_point }
    }

    /// As [`new`](Self::new), but returns an error instead of panicking.
    #[inline]
    pub const fn try_new(scale: f32, zero_point: i8) -> Result<Self, Error> {
        if !is_valid_scale(scale) {
            bail!(InvalidArgument, "expected a finite `scale` > 0");
        }
        Ok(Self { scale, zero_point })
    }

    /// Returns the real difference between consecutive `i8` values.
    #[inline]
    #[must_use]
    pub const fn scale(self) -> f32 {
        self.scale
    }

    /// Returns the `i8` value that represents 0.
    #[inline]
    #[must_use]
    pub const fn zero_point(self) -> i8 {
        self.zero_point
    }

    /// Returns the `i8` value nearest to `real`. Ties round away from zero, and NaN maps to the zero point.
    #[inline]
    #[must_use]
    pub const fn quantize(self, real: f32) -> i8 {
        // `round` requires `std`. Truncating twice the quotient preserves the bit that determines the
        // rounding.
        let half_steps = (real / self.scale * 2.0) as i16 as i32;
        match (half_steps + half_steps.signum()) / 2 + self.zero_point as i32 {
            ..-128 => i8::MIN,
            128.. => i8::MAX,
            value => value as i8,
        }
    }

    /// Returns the real number that `value` represents.
    #[inline]
    #[must_use]
    pub const fn dequantize(self, value: i8) -> f32 {
        self.scale * (value as i32 - self.zero_point as i32) as f32
    }

    /// Returns the factor that converts each filter's accumulator to the scale of `output`. `self` is the
    /// input's quantization, and `scales` has the weight scale of each filter.
    pub(super) const fn compute_rescale_factors<const N: usize>(
        self,
        scales: &[f32; N],
        output: Self,
    ) -> [f64; N] {
        let (mut factors, mut filter) = ([0.0; N], 0);
        while filter < N {
            factors[filter] = self.scale as f64 * scales[filter] as f64 / output.scale as f64;
            filter += 1;
        }
        factors
    }
}

const fn is_valid_scale(scale: f32) -> bool {
    scale > 0.0 && scale.is_finite()
}

/// The quantization and the clamp bounds of a layer's output.
#[derive(Clone, Copy, Debug)]
pub(super) struct OutputRange {
    pub(super) quantization: Quantization,
    pub(super) limits: Limits,
}

impl OutputRange {
    pub(super) const fn unclamped(quantization: Quantization) -> Self {
        Self {
            quantization,
            limits: Limits::NONE,
        }
    }

    #[track_caller]
    pub(super) const fn set_bounds(&mut self, min: f32, max: f32) {
        assert!(
            min <= max,
            "with_clamp: expected `min <= max`, and neither to be NaN"
        );
        self.limits = Limits {
            min: self.quantization.quantize(min),
            max: self.quantization.quantize(max),
        };
    }
}

/// # Quantising
///
/// These methods require the `nn` feature. To avoid creating a tensor, call the methods of [`Quantization`]
/// in a [`zip`](crate::zip()).
///
/// ```
/// # use rankwise::{nn::int8::Quantization, prelude::*};
/// let quarters = Quantization::new(0.25, -128);
/// let values = tensor![-1.0, 0.3, 100.0].quantize(quarters);
/// assert_eq!(values, tensor![-128, -127, 127]);
/// assert_eq!(values.dequantize(quarters), tensor![0.0, 0.25, 63.75]);
/// ```
impl<S: Shape, L: Layout, D: Storage<f32>> TensorBase<f32, S, L, D> {
    /// Converts each element to [the nearest `i8`](Quantization::quantize).
    #[inline]
    #[track_caller]
    pub fn quantize(&self, quantization: Quantization) -> MapOutput<i8, f32, S, L, D> {
        const { require(fits_inline::<i8, S, D::Placement>()) };
        self.map_impl(move |&real| quantization.quantize(real))
    }
}

impl<S: Shape, L: Layout, D: Storage<i8>> TensorBase<i8, S, L, D> {
    /// Converts each element to the real number that it represents. It is the inverse of
    /// [`quantize`](Self::quantize).
    #[inline]
    #[track_caller]
    pub fn dequantize(&self, quantization: Quantization) -> MapOutput<f32, i8, S, L, D> {
        const { require(fits_inline::<f32, S, D::Placement>()) };
        self.map_impl(move |&value| quantization.dequantize(value))
    }
}
