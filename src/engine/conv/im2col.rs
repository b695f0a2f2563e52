//! Presents a convolution's operands as matrices. The inner axis is the flattened
//! `[height, width, inputs]`.

use core::ops::Range;

use super::images::{Images, Weights, merge_strides};
use super::tuning::MIN_CHANNELS_BY_TAP;
use crate::element::Primitive;
use crate::engine::gemm::blocked::{Kernels, Matrix, PackSource};
use crate::shape::window::AxisGeometry;

/// Splits `range` at the multiples of `period`. Yields each segment's period index, its range within that
/// period, and its offset from `range.start`.
#[inline(always)]
fn split_by_period(
    range: Range<usize>,
    period: usize,
) -> impl Iterator<Item = (usize, Range<usize>, usize)> {
    let (mut index, mut start, mut consumed) = (range.start / period, range.start % period, 0);
    core::iter::from_fn(move || {
        let length = (period - start).min(range.len() - consumed);
        let segment = (index, start..start + length, consumed);
        (index, start, consumed) = (index + 1, 0, consumed + length);
        (length > 0).then_some(segment)
    })
}

/// Returns the intersection of `range` and `bounds`. Even an empty result is in bounds of `range`.
#[inline(always)]
fn intersect_ranges(range: &Range<usize>, bounds: Range<usize>) -> Range<usize> {
    let start = bounds.start.max(range.start).min(range.end);
    start..bounds.end.min(range.end).max(start)
}

/// Returns the window positions at which `tap` is not padding.
#[inline(always)]
fn find_valid_positions(axis: &AxisGeometry, tap: usize) -> Range<usize> {
    let first_position_from = |edge: usize| {
        edge.saturating_sub(tap * axis.dilation)
            .div_ceil(axis.stride)
    };
    first_position_from(axis.padding_before)..first_position_from(axis.padding_before + axis.input)
}

#[inline(always)]
fn has_padding(axis: &AxisGeometry) -> bool {
    axis.padding_before > 0 || axis.input_index(axis.output - 1, axis.size - 1) >= axis.input
}

/// Returns `destination` advanced to the given `line` and `step`, with the same strides.
#[inline(always)]
fn offset_destination<T>(
    (destination, strides): (*mut T, [isize; 2]),
    line: usize,
    step: usize,
) -> (*mut T, [isize; 2]) {
    let offset = line as isize * strides[0] + step as isize * strides[1];
    (destination.wrapping_offset(offset), strides)
}

/// Each line of the matrix is one output channel.
impl<T: Primitive> PackSource<T> for Weights<T> {
    fn as_matrix(&self) -> Option<Matrix<T>> {
        let step = merge_strides(&[1, 2, 3].map(|axis| (self.extents[axis], self.strides[axis])))?;
        Some(Matrix {
            origin: self.origin,
            strides: [self.strides[0], step],
        })
    }

    unsafe fn copy_block(
        &self,
        kernels: &Kernels<T>,
        lines: Range<usize>,
        steps: Range<usize>,
        destination: (*mut T, [isize; 2]),
    ) {
        let [_, _, width, inputs] = self.extents;
        // SAFETY: each segment of `steps` is in bounds of the block.
        unsafe {
            if let Some(matrix) = self.as_matrix() {
                return matrix.copy_block(kernels, lines, steps, destination);
            }
            for (tap, inputs, step_offset) in split_by_period(steps, inputs) {
                let source =
                    self.element_ptr([lines.start, tap / width, tap % width, inputs.start]);
                let source = (source, [self.strides[0], self.strides[3]]);
                kernels.copy(
                    [lines.len(), inputs.len()],
                    source,
                    offset_destination(destination, 0, step_offset),
                );
            }
        }
    }
}

/// The im2col matrix of one group's input channels, with one line per output pixel.
pub(super) struct Patches<'a, T> {
    images: &'a Images<T>,
    first_channel: usize,
    channels: usize,
    /// The input stride between horizontally adjacent window positions.
    pixel_stride: isize,
    /// The stride between consecutive elements of a patch row, if it is uniform.
    row_stride: Option<isize>,
}

impl<'a, T: Primitive> Patches<'a, T> {
    pub fn new(images: &'a Images<T>, group: usize) -> Self {
        let (width, [_, _, x_stride, channel]) = (&images.geometry.width, images.input.1);
        let channels = images.geometry.inputs / images.geometry.groups;
        let tap_stride = x_stride.wrapping_mul(width.dilation as isize);
        Self {
            images,
            first_channel: group * channels,
            channels,
            pixel_stride: x_stride.wrapping_mul(width.stride as isize),
            row_stride: merge_strides(&[(width.size, tap_stride), (channels, channel)]),
        }
    }

    /// Copies the elements `steps` of one row of the patches at the window positions `pixels`.
    ///
    /// # Safety
    /// `image` and `row` are in bounds of the input, `pixels` and `steps` are in bounds of the window, and
    /// `destination` has capacity for them.
    #[inline(always)]
    unsafe fn copy_row(
        &self,
        kernels: &Kernels<T>,
        [image, row]: [usize; 2],
        pixels: Range<usize>,
        steps: Range<usize>,
        destination: (*mut T, [isize; 2]),
    ) {
        let width = &self.images.geometry.width;
        let copy = |lines: Range<usize>, tap, channel, length, stride, step_offset| {
            if !lines.is_empty() && length > 0 {
                let index = [
                    image,
                    row,
                    width.input_index(lines.start, tap),
                    self.first_channel + channel,
                ];
                let source = (self.images.input_ptr(index), [self.pixel_stride, stride]);
                let destination =
                    offset_destination(destination, lines.start - pixels.start, step_offset);
                // SAFETY: each call below passes only taps that are not padding and are in bounds of the
                // block.
                unsafe { kernels.copy([lines.len(), length], source, destination) };
            }
        };
        let clear = |lines: Range<usize>, length, step_offset| {
            // SAFETY: each call below passes a range that is in bounds of the block.
            unsafe {
                kernels.clear(
                    [lines.len(), length],
                    offset_destination(destination, lines.start - pixels.start, step_offset),
                )
            };
        };
        match self.row_stride {
            Some(stride) if self.channels < MIN_CHANNELS_BY_TAP => {
                let copy = |lines, valid_steps: Range<usize>| {
                    let (tap, channel) = (
                        valid_steps.start / self.channels,
                        valid_steps.start % self.channels,
                    );
                    copy(
                        lines,
                        tap,
                        channel,
                        valid_steps.len(),
                        stride,
                        valid_steps.start - steps.start,
                    );
                };
                let interior = find_valid_positions(width, 0).start
                    ..find_valid_positions(width, width.size - 1).end;
                let interior = intersect_ranges(&pixels, interior);
                copy(interior.clone(), steps.clone());
                for edge in [pixels.start..interior.start, interior.end..pixels.end] {
                    clear(edge.clone(), steps.len(), 0);
                    for pixel in edge {
                        let taps = width.valid_taps(pixel);
                        let valid_steps = taps.start * self.channels..taps.end * self.channels;
                        copy(pixel..pixel + 1, intersect_ranges(&steps, valid_steps));
                    }
                }
            }
            _ => {
                let stride = self.images.input.1[3];
                for (tap, channels, step_offset) in split_by_period(steps, self.channels) {
                    let valid_pixels = intersect_ranges(&pixels, find_valid_positions(width, tap));
                    clear(
                        pixels.start..valid_pixels.start,
                        channels.len(),
                        step_offset,
                    );
                    clear(valid_pixels.end..pixels.end, channels.len(), step_offset);
                    copy(
                        valid_pixels,
                        tap,
                        channels.start,
                        channels.len(),
                        stride,
                        step_offset,
                    );
                }
            }
        }
    }
}

impl<T: Primitive> PackSource<T> for Patches<'_, T> {
    fn as_matrix(&self) -> Option<Matrix<T>> {
        let (geometry, [image_stride, y_stride, ..]) = (&self.images.geometry, self.images.input.1);
        let (height, width) = (&geometry.height, &geometry.width);
        if has_padding(height) || has_padding(width) {
            return None;
        }
        let line = merge_strides(&[
            (geometry.batch, image_stride),
            (height.output, y_stride.wrapping_mul(height.stride as isize)),
            (width.output, self.pixel_stride),
        ])?;
        let step = merge_strides(&[
            (height.size, y_stride.wrapping_mul(height.dilation as isize)),
            (width.size * self.channels, self.row_stride?),
        ])?;
        Some(Matrix {
            origin: self.images.input_ptr([0, 0, 0, self.first_channel]),
            strides: [line, step],
        })
    }

    unsafe fn copy_block(
        &self,
        kernels: &Kernels<T>,
        lines: Range<usize>,
        steps: Range<usize>,
        destination: (*mut T, [isize; 2]),
    ) {
        let (height, width) = (&self.images.geometry.height, &self.images.geometry.width);
        for (row, pixels, line) in split_by_period(lines, width.output) {
            let (image, row) = (row / height.output, row % height.output);
            let valid_taps = height.valid_taps(row);
            for (tap, steps, step) in split_by_period(steps.clone(), width.size * self.channels) {
                let destination = offset_destination(destination, line, step);
                // SAFETY: the segment is in bounds of the block, and a tap in `valid_taps` is a row of the
                // input.
                unsafe {
                    if valid_taps.contains(&tap) {
                        let row = [image, height.input_index(row, tap)];
                        self.copy_row(kernels, row, pixels.clone(), steps, destination);
                    } else {
                        kernels.clear([pixels.len(), steps.len()], destination);
                    }
                }
            }
        }
    }
}
