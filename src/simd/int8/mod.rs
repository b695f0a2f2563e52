//! The inner loops of quantized networks: sums of 8-bit products, scaled back to 8 bits.
//!
//! `portable` implements them as scalar loops, which the compiler vectorizes for each instruction set. `dsp`
//! implements the same items in assembly for the Cortex-M4 and M7. The results are bit-identical. Sums wrap,
//! and outputs saturate to the range of `i8`.

#[cfg(rankwise_dsp)]
mod dsp;
mod multiplier;
#[cfg_attr(
    rankwise_dsp,
    allow(dead_code, reason = "`dsp` uses it only for the smallest layers")
)]
mod portable;

#[cfg(rankwise_dsp)]
use dsp as backend;
#[cfg(not(rankwise_dsp))]
use portable as backend;

pub(crate) use backend::{
    Panel, depthwise, elementwise_max, elementwise_min, multiply_vector, rescale,
};
pub(crate) use multiplier::{Multiplier, rounding_shift};

/// The number of channels per loop iteration: one word on bare metal, and otherwise one vector register.
pub(crate) const CHANNELS: usize = if crate::target::BARE_METAL { 4 } else { 16 };

/// The number of patches in a [`Panel`]. Each weight is loaded once for all of them.
pub(crate) const PANEL_PATCHES: usize = 4;

/// The minimum patch length of a [`Panel`]. Its buffer is sized for the patch length rounded up to a multiple
/// of this value.
pub(crate) const PANEL_STEP: usize = 4;

/// The constants of a layer that has one filter for each output channel.
///
/// It is *valid* if `count` and `len` are nonzero, and its pointers are valid for reads of the weights,
/// biases and multipliers of `count` filters.
#[derive(Clone, Copy)]
pub(crate) struct Filters {
    /// The weights, with shape `[count, len]`, or `[len, count]` for [`depthwise`].
    pub(crate) weights: *const i8,
    pub(crate) bias: *const i32,
    pub(crate) multipliers: *const Multiplier,
    /// The stride of `multipliers`: 1, or 0 if all filters share one. Only [`multiply_vector`] accepts 0.
    pub(crate) multiplier_step: usize,
    pub(crate) count: usize,
    pub(crate) len: usize,
    pub(crate) input_zero: i8,
    pub(crate) output_zero: i8,
}

impl Filters {
    /// Returns the filters `first..first + count`. The weights must have the shape `[count, len]`.
    #[inline(always)]
    pub(crate) fn range(&self, first: usize, count: usize) -> Self {
        debug_assert!(first + count <= self.count);
        Self {
            weights: self.weights.wrapping_add(first * self.len),
            bias: self.bias.wrapping_add(first),
            multipliers: self.multipliers.wrapping_add(first * self.multiplier_step),
            count,
            ..*self
        }
    }
}

/// One position of a depthwise window, as the offsets of its first channel.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Tap {
    pub(crate) input: usize,
    pub(crate) weight: usize,
}

/// A run of adjacent output pixels of a depthwise convolution whose windows have the same taps.
pub(crate) struct DepthwiseArgs<'a> {
    pub(crate) taps: &'a [Tap],
    /// The base address for the tap offsets of the first pixel.
    pub(crate) input: *const i8,
    pub(crate) input_step: usize,
    pub(crate) output: *mut i8,
    /// The number of pixels, which is at least 1.
    pub(crate) pixels: usize,
    /// Whether any multiplier of the layer has a left shift, which is rare.
    #[cfg_attr(not(rankwise_dsp), expect(dead_code))]
    pub(crate) has_left_shift: bool,
}

/// Clamps `value` to the range of `i8`.
#[inline(always)]
pub(crate) fn saturate(value: i32) -> i8 {
    value.clamp(i8::MIN.into(), i8::MAX.into()) as i8
}
