//! The sum of two tensors with independent scales.

use crate::simd::int8::{Multiplier, rescale, saturate};
use crate::simd::run_vectorized;

/// The number of fraction bits appended to each operand, which limits the rounding error of rescaling.
const GUARD_BITS: u32 = 20;

/// Rescales both operands to twice the coarser scale, adds them, and rescales the sum to the output scale.
///
/// The operand with the coarser scale is only halved, which is exact and needs no multiplier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Addition {
    left_is_coarser: bool,
    coarse_zero: i8,
    fine_zero: i8,
    output_zero: i8,
    fine: Multiplier,
    output: Multiplier,
}

impl Addition {
    /// Each argument is a scale and a zero point.
    #[track_caller]
    pub(crate) const fn new(left: (f32, i8), right: (f32, i8), output: (f32, i8)) -> Self {
        let left_is_coarser = left.0 >= right.0;
        let (coarse, fine) = if left_is_coarser {
            (left, right)
        } else {
            (right, left)
        };
        let common_scale = 2.0 * coarse.0 as f64;
        let output_multiplier =
            Multiplier::new(common_scale / ((1 << GUARD_BITS) as f64 * output.0 as f64));
        // A sum is below 2²⁸, so a longer shift would wrap.
        assert!(
            output_multiplier.left() <= 3,
            "expected the scales of `left` and `right` to be less than 2²² times the `output` scale"
        );
        Self {
            left_is_coarser,
            coarse_zero: coarse.1,
            fine_zero: fine.1,
            output_zero: output.1,
            fine: Multiplier::new(fine.0 as f64 / common_scale),
            output: output_multiplier,
        }
    }

    #[inline(always)]
    fn order_by_scale<T>(&self, left: T, right: T) -> (T, T) {
        if self.left_is_coarser {
            (left, right)
        } else {
            (right, left)
        }
    }

    #[inline(always)]
    fn add_ordered(&self, coarse: i8, fine: i8) -> i8 {
        let coarse = (i32::from(coarse) - i32::from(self.coarse_zero)) << (GUARD_BITS - 1);
        let fine = (i32::from(fine) - i32::from(self.fine_zero)) << GUARD_BITS;
        let sum = rescale(fine, self.fine, coarse);
        saturate(rescale(sum, self.output, self.output_zero.into()))
    }

    /// Returns one element of the result. It is never inlined, since each broadcast pattern instantiates a
    /// loop.
    #[inline(never)]
    pub(crate) fn add_scalars(&self, left: i8, right: i8) -> i8 {
        let (coarse, fine) = self.order_by_scale(left, right);
        self.add_ordered(coarse, fine)
    }

    /// # Safety
    /// `left`, `right` and `output` each have `len` elements.
    #[inline(never)]
    pub(crate) unsafe fn add_contiguous(
        &self,
        len: usize,
        left: *const i8,
        right: *const i8,
        output: *mut i8,
    ) {
        let (addition, (coarse, fine)) = (*self, self.order_by_scale(left, right));
        run_vectorized(
            #[inline(always)]
            move || {
                for index in 0..len {
                    // SAFETY: `index` is less than `len`.
                    unsafe {
                        *output.add(index) =
                            addition.add_ordered(*coarse.add(index), *fine.add(index))
                    };
                }
            },
        );
    }
}
