//! The maximum or the average of each window, excluding padding.

use crate::shape::window::Geometry;
use crate::simd::int8::{CHANNELS, elementwise_max};
use crate::target::BARE_METAL;

/// The largest window whose sum always fits an `i32`. Firmware has no memory for a larger one.
const MAX_I32_TAP_COUNT: usize = 1 << 24;

/// The input elements in the window at one position.
struct Taps {
    first: *const i8,
    rows: usize,
    columns: usize,
    row_step: usize,
    column_step: usize,
}

/// # Safety
/// `geometry` describes a pooling. `input` and `output` are row-major tensors with its extents, and do not
/// overlap.
#[inline(never)]
pub(crate) unsafe fn pool<const MAX: bool>(
    geometry: &Geometry,
    input: *const i8,
    mut output: *mut i8,
) {
    let (height, width, channels) = (&geometry.height, &geometry.width, geometry.inputs);
    let blocked_channels = channels - channels % CHANNELS;
    for image in 0..geometry.batch {
        for row in 0..height.output {
            let rows = height.valid_taps(row);
            let source_row = image * height.input + height.input_index(row, rows.start);
            for column in 0..width.output {
                let columns = width.valid_taps(column);
                let source = source_row * width.input + width.input_index(column, columns.start);
                let taps = Taps {
                    first: input.wrapping_add(source * channels),
                    rows: rows.len(),
                    columns: columns.len(),
                    row_step: height.dilation.wrapping_mul(width.input * channels),
                    column_step: width.dilation.wrapping_mul(channels),
                };
                // SAFETY: the taps are not padding, and each block of channels is in bounds of the pixel.
                unsafe {
                    for block in 0..blocked_channels / CHANNELS {
                        let first = block * CHANNELS;
                        *output.add(first).cast() = taps.reduce::<MAX, CHANNELS>(first);
                    }
                    for channel in blocked_channels..channels {
                        *output.add(channel).cast() = taps.reduce::<MAX, 1>(channel);
                    }
                    output = output.add(channels);
                }
            }
        }
    }
}

impl Taps {
    /// # Safety
    /// The window has at least one tap, and `channel` is in bounds of each tap.
    #[cold]
    unsafe fn average_in_i64(&self, channel: usize) -> i8 {
        let mut sum = 0i64;
        for row in 0..self.rows {
            for column in 0..self.columns {
                let offset = row * self.row_step + column * self.column_step + channel;
                // SAFETY: the offset is that of `channel` in one of the taps.
                sum += i64::from(unsafe { *self.first.add(offset) });
            }
        }
        let count = (self.rows * self.columns) as i64;
        ((sum + sum.signum() * (count / 2)) / count) as i8
    }

    /// # Safety
    /// The window has at least one tap, and `channel..channel + N` is in bounds of each tap.
    #[inline(always)]
    unsafe fn reduce<const MAX: bool, const N: usize>(&self, channel: usize) -> [i8; N] {
        debug_assert!(self.rows > 0 && self.columns > 0);
        if !MAX && !BARE_METAL && self.rows * self.columns > MAX_I32_TAP_COUNT {
            // SAFETY: each tap has the `N` channels from `channel` on.
            return core::array::from_fn(|lane| unsafe { self.average_in_i64(channel + lane) });
        }
        let (mut result, mut sums) = ([i8::MIN; N], [0i32; N]);
        let mut row = self.first.wrapping_add(channel);
        for _ in 0..self.rows {
            let mut tap = row;
            for _ in 0..self.columns {
                // SAFETY: `tap` points to `N` channels of a tap that is not padding.
                let values = unsafe { &*tap.cast::<[i8; N]>() };
                if MAX {
                    result = elementwise_max(result, *values);
                } else {
                    for lane in 0..N {
                        sums[lane] = sums[lane].wrapping_add(values[lane].into());
                    }
                }
                tap = tap.wrapping_add(self.column_step);
            }
            row = row.wrapping_add(self.row_step);
        }
        if !MAX {
            let count = ((self.rows * self.columns) as u32).max(1);
            for lane in 0..N {
                // Ties round away from zero.
                let magnitude = (sums[lane].unsigned_abs() + count / 2) / count;
                result[lane] = if sums[lane] < 0 {
                    magnitude.wrapping_neg()
                } else {
                    magnitude
                } as i8;
            }
        }
        result
    }
}
