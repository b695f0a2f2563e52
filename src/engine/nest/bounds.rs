//! The range of addresses that an operand covers, against which debug builds check a kernel's accesses.
//!
//! A memory checker cannot detect an overrun within a larger object, such as an overrun of an inline tensor.

use super::plan::Loop;

/// An operand's address range. In release builds and in firmware, it is zero-sized and checks nothing.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    #[cfg(all(debug_assertions, not(target_os = "none")))]
    range: (usize, usize),
}

#[allow(unused, reason = "only some builds check")]
impl Bounds {
    /// Returns the bounds of `bytes` bytes from `start`.
    #[inline(always)]
    pub fn from_run<T>(start: *const T, bytes: usize) -> Self {
        Self {
            #[cfg(all(debug_assertions, not(target_os = "none")))]
            range: (start.addr(), start.addr().wrapping_add(bytes)),
        }
    }

    /// Extends the bounds to every address that `loops` visit in `operand`, whose strides count `unit` bytes.
    #[inline]
    pub fn extend_over_loops<const N: usize>(
        mut self,
        loops: &[Loop<N>],
        operand: usize,
        unit: usize,
    ) -> Self {
        #[cfg(all(debug_assertions, not(target_os = "none")))]
        for axis_loop in loops {
            let steps = axis_loop.extent.saturating_sub(1).wrapping_mul(unit);
            let span = axis_loop.strides[operand].wrapping_mul(steps as isize);
            self.range.0 = self.range.0.wrapping_add_signed(span.min(0));
            self.range.1 = self.range.1.wrapping_add_signed(span.max(0));
        }
        self
    }

    /// Returns the bounds of both operands of a copy of `width`-byte elements, with strides in bytes.
    #[inline]
    pub fn from_copy(loops: &[Loop<2>], first: [*mut u8; 2], width: usize) -> [Self; 2] {
        let operand_bounds = |operand: usize| {
            Self::from_run(first[operand], width).extend_over_loops(loops, operand, 1)
        };
        [operand_bounds(0), operand_bounds(1)]
    }

    /// Asserts that `bytes` bytes from `start` are within the bounds.
    #[inline]
    #[track_caller]
    pub fn check<T>(&self, start: *const T, bytes: usize) {
        #[cfg(all(debug_assertions, not(target_os = "none")))]
        assert!(
            self.range.0 <= start as usize && start as usize + bytes <= self.range.1,
            "kernel access out of bounds: expected addresses in {:#x}..{:#x}, found {bytes} bytes at {start:p}",
            self.range.0,
            self.range.1
        );
    }
}
