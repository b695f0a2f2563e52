//! The clamp that is applied to a layer's output.

use core::slice;

use crate::simd::int8::{CHANNELS, elementwise_max, elementwise_min};

/// The minimum and the maximum value of a layer's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub(crate) min: i8,
    pub(crate) max: i8,
}

impl Limits {
    pub(crate) const NONE: Self = Self {
        min: i8::MIN,
        max: i8::MAX,
    };

    /// Clamps the `len` elements at `output` to `min..=max`.
    ///
    /// The kernels saturate to `i8`, which takes one instruction. A model converter chooses the output
    /// scale so that saturation also implements the activation, so most layers skip this pass.
    ///
    /// # Safety
    /// `output` has `len` initialized elements, which nothing else borrows.
    #[inline(always)]
    pub(crate) unsafe fn clamp_output(self, output: *mut i8, len: usize) {
        if self != Self::NONE {
            // SAFETY: the caller guarantees exclusive access to `len` initialized elements.
            self.clamp(unsafe { slice::from_raw_parts_mut(output, len) });
        }
    }

    #[inline(never)]
    fn clamp(self, values: &mut [i8]) {
        let (blocks, remainder) = values.as_chunks_mut::<CHANNELS>();
        for block in blocks {
            *block = elementwise_min(elementwise_max(*block, [self.min; _]), [self.max; _]);
        }
        for value in remainder {
            *value = (*value).max(self.min).min(self.max);
        }
    }
}
