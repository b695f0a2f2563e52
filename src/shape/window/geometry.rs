//! The checked extents, strides and padding that the convolution and pooling kernels use.

use core::ops::Range;

use crate::error::Arg::List;
use crate::error::{Error, bail};
use crate::shape::product::are_extents_unequal;

/// The geometry of a sliding window along one axis.
///
/// The window at `position` reads `position * stride + tap * dilation - padding_before` for each `tap`
/// below `size`. That sum is at most `isize::MAX`, and an index outside `0..input` is padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct AxisGeometry {
    pub(crate) input: usize,
    pub(crate) output: usize,
    /// The number of taps. `size`, `stride` and `dilation` are at least 1.
    pub(crate) size: usize,
    /// Normalized to 1 if `output` is at most 1.
    pub(crate) stride: usize,
    /// Normalized to 1 if `size` is 1.
    pub(crate) dilation: usize,
    pub(crate) padding_before: usize,
}

/// A checked convolution or pooling, normalized to the axes `[batch, height, width, channels]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Geometry {
    /// The batch size, which is 1 if the input has no batch axis.
    pub(crate) batch: usize,
    pub(crate) height: AxisGeometry,
    pub(crate) width: AxisGeometry,
    /// The channel count. Both `inputs` and `outputs` are totals over all groups.
    pub(crate) inputs: usize,
    pub(crate) outputs: usize,
    /// The group count, which is at least 1 and divides `inputs` and `outputs`.
    pub(crate) groups: usize,
    pub(super) axes: usize,
    pub(super) has_batch_axis: bool,
}

impl AxisGeometry {
    /// The height axis of a one-dimensional operation.
    pub(super) const UNIT: Self = Self {
        input: 1,
        output: 1,
        size: 1,
        stride: 1,
        dilation: 1,
        padding_before: 0,
    };

    /// Returns the taps of the window at `position` that are not padding.
    #[inline(always)]
    pub(crate) const fn valid_taps(&self, position: usize) -> Range<usize> {
        let start = position * self.stride;
        let first = self.count_taps_within(self.padding_before.saturating_sub(start));
        first..self.count_taps_within((self.padding_before + self.input).saturating_sub(start))
    }

    /// Returns the number of taps whose offset from the first tap is less than `distance`.
    #[inline(always)]
    const fn count_taps_within(&self, distance: usize) -> usize {
        let taps = if self.dilation > 1 {
            distance.div_ceil(self.dilation)
        } else {
            distance
        };
        if taps < self.size { taps } else { self.size }
    }

    /// Returns the input index of `tap` at `position`. An index in the leading padding wraps to an
    /// out-of-bounds value.
    #[inline(always)]
    pub(crate) const fn input_index(&self, position: usize, tap: usize) -> usize {
        (position * self.stride + tap * self.dilation).wrapping_sub(self.padding_before)
    }

    /// Returns true if any window contains only padding. The time is logarithmic in `dilation`.
    pub(super) const fn has_padding_only_window(&self) -> bool {
        let Some(last) = self.output.checked_sub(1) else {
            return false;
        };
        let (first_taps, last_taps) = (self.valid_taps(0), self.valid_taps(last));
        if first_taps.start == first_taps.end || last_taps.start == last_taps.end {
            return true;
        }
        // Every window now spans part of the input, so it has no valid tap only if the input fits between
        // two taps.
        if self.dilation <= self.input {
            return false;
        }
        // A window has no valid tap if `(position * stride - padding_before) mod dilation >= input`, which
        // is exactly when adding `dilation - input` to the dividend increments the quotient.
        let offset = self.dilation - self.padding_before % self.dilation;
        let shifted_offset = offset + (self.dilation - self.input);
        sum_quotients(last, self.stride, shifted_offset, self.dilation)
            != sum_quotients(last, self.stride, offset, self.dilation)
    }
}

/// Returns the wrapping sum of `(index * step + offset) / divisor` over `0..count`, by Euclid's algorithm.
///
/// `count * step` and `divisor` are at most `isize::MAX`.
const fn sum_quotients(
    mut count: usize,
    mut step: usize,
    mut offset: usize,
    mut divisor: usize,
) -> usize {
    let mut sum = 0usize;
    while count > 0 && divisor > 0 {
        let index_sum = (count / 2).wrapping_mul((count - 1) | 1);
        sum = sum.wrapping_add(index_sum.wrapping_mul(step / divisor));
        sum = sum.wrapping_add(count.wrapping_mul(offset / divisor));
        // The remainder counts the lattice points under a line of slope below 1. Transpose that line.
        let end = count * (step % divisor) + offset % divisor;
        (count, offset, step, divisor) = (end / divisor, end % divisor, divisor, step % divisor);
    }
    sum
}

impl Geometry {
    /// Writes the result's extents to `buffer`, and returns them as a slice.
    pub(super) const fn output_dims<'a>(&self, buffer: &'a mut [usize; 4]) -> &'a [usize] {
        *buffer = [
            self.batch,
            self.height.output,
            self.width.output,
            self.outputs,
        ];
        if self.axes == 1 {
            buffer[1] = self.batch;
        }
        take_last(buffer, self.axes + 1 + self.has_batch_axis as usize)
    }

    pub(super) const fn check_destination<const PARTIAL: bool>(
        &self,
        input: &[usize],
        destination: &[usize],
    ) -> Result<(), Error> {
        let mut buffer = [0; 4];
        let result = self.output_dims(&mut buffer);
        let (mut is_match, mut axis) = (result.len() == destination.len(), 0);
        while is_match && axis < result.len() {
            is_match = !are_extents_unequal::<PARTIAL>(result[axis], destination[axis]);
            axis += 1;
        }
        if !is_match {
            bail!(
                ShapeMismatch,
                "for an input of shape {}, expected `destination` to have shape {}, found {}",
                List(input),
                List(result),
                List(destination)
            );
        }
        Ok(())
    }

    /// Expands the `strides` of the input, the kernel or the result to four axes, with 0 for each missing
    /// axis.
    #[inline(always)]
    pub(crate) const fn expand_strides(&self, strides: &[isize]) -> [isize; 4] {
        match *strides {
            [first, height, width, channel] => [first, height, width, channel],
            [first, width, channel] if self.axes == 1 => [first, 0, width, channel],
            [height, width, channel] => [0, height, width, channel],
            [width, channel] => [0, 0, width, channel],
            _ => [0; 4],
        }
    }
}

pub(super) const fn take_last(values: &[usize], count: usize) -> &[usize] {
    values.split_at(values.len().saturating_sub(count)).1
}
