//! Depthwise convolution, which reads its input in place through a table of the taps that are not padding.

use core::ops::Range;
use core::slice;

use crate::shape::window::Geometry;
use crate::simd::int8::{DepthwiseArgs, Filters, Tap, depthwise};

/// # Safety
/// `filters` is valid, and is a kernel `[H, W, geometry.inputs]` for the window of `geometry`. `input`
/// and `output` are row-major tensors of its extents with that many channels, and do not overlap.
#[inline(never)]
pub(crate) unsafe fn convolve_depthwise<const H: usize, const W: usize>(
    geometry: &Geometry,
    filters: &Filters,
    input: *const i8,
    output: *mut i8,
) {
    debug_assert_eq!((geometry.height.size, geometry.width.size), (H, W));
    debug_assert!(geometry.inputs == filters.count && geometry.outputs == filters.count);
    let mut table = [[Tap::default(); W]; H];
    // SAFETY: `table` has an entry for each tap, and the caller guarantees the other preconditions.
    unsafe { convolve_column_ranges(geometry, filters, input, output, table.as_flattened_mut()) }
}

/// Processes adjacent columns with the same valid taps together, so that `table` is rarely rebuilt.
#[inline(never)]
unsafe fn convolve_column_ranges(
    geometry: &Geometry,
    filters: &Filters,
    input: *const i8,
    output: *mut i8,
    table: &mut [Tap],
) {
    let (height, width, channels) = (&geometry.height, &geometry.width, filters.count);
    // SAFETY: a valid layer has a multiplier for each channel.
    let multipliers = unsafe { slice::from_raw_parts(filters.multipliers, channels) };
    let has_left_shift = multipliers.iter().any(|multiplier| multiplier.left() > 0);
    let mut column = 0;
    while column < width.output {
        let columns = width.valid_taps(column);
        let matching_columns =
            (column + 1..width.output).take_while(|&next| width.valid_taps(next) == columns);
        let pixels = 1 + matching_columns.count();
        let (mut cached_rows, mut tap_count) = (0..0, 0);
        for image in 0..geometry.batch {
            for row in 0..height.output {
                let rows = height.valid_taps(row);
                if rows != cached_rows {
                    tap_count = fill_table(table, geometry, &rows, &columns);
                    cached_rows = rows.clone();
                }
                let first_source = match tap_count {
                    0 => 0,
                    _ => {
                        let source_row = image * height.input + height.input_index(row, rows.start);
                        source_row * width.input + width.input_index(column, columns.start)
                    }
                };
                let first_pixel = (image * height.output + row) * width.output + column;
                // SAFETY: the first `tap_count` entries of `table` are the valid taps of each of these
                // pixels, as offsets from the first valid tap.
                unsafe {
                    let args = DepthwiseArgs {
                        taps: table.get_unchecked(..tap_count),
                        input: input.add(first_source * channels),
                        input_step: width.stride.wrapping_mul(channels),
                        output: output.add(first_pixel * channels),
                        pixels,
                        has_left_shift,
                    };
                    depthwise(filters, &args);
                }
            }
        }
        column += pixels;
    }
}

/// Writes the offsets of the taps in `rows` and `columns` to `table`, and returns the number of entries.
#[inline(never)]
fn fill_table(
    table: &mut [Tap],
    geometry: &Geometry,
    rows: &Range<usize>,
    columns: &Range<usize>,
) -> usize {
    let (height, width, channels) = (&geometry.height, &geometry.width, geometry.inputs);
    let mut entry_count = 0;
    for row in rows.clone() {
        let row_offset = (row - rows.start) * height.dilation * width.input;
        for column in columns.clone() {
            if let Some(tap) = table.get_mut(entry_count) {
                tap.input = (row_offset + (column - columns.start) * width.dilation) * channels;
                tap.weight = (row * width.size + column) * channels;
                entry_count += 1;
            }
        }
    }
    entry_count
}
