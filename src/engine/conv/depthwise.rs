//! Convolves each channel independently, vectorized along the channels.

use core::ops::Range;

use super::images::{Images, Weights};
use super::tuning::{DEPTHWISE_BUFFER_BYTES, DEPTHWISE_COST, DEPTHWISE_PIXELS as PIXELS};
use crate::element::Primitive;
use crate::engine::gemm::blocked::{Epilogue, Kernels, PackSource, split_range};
use crate::engine::parallel::{Threads, parallel_for_ranges};
use crate::engine::scratch::StackBuffer;
use crate::simd::{self, InstructionSet, Routine, Vector};

/// Runs `$body` for each `$position` below the constant `$count`. LLVM does not unroll a loop this long,
/// which would spill the accumulators from the registers.
macro_rules! for_each_position {
    ($count:expr, |$position:ident| $body:block) => {
        const { assert!($count <= 17) };
        for_each_position!(@ $count, $position, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16)
    };
    (@ $count:expr, $position:ident, $body:block, $($value:literal)+) => {$(
        if const { $value < $count } {
            let $position: usize = $value;
            $body
        }
    )+};
}

/// A range of channels of a depthwise convolution.
///
/// It is *valid* if `images` is valid and has contiguous channels that include `channels`, and `weights` is
/// the panel that [`PackSource::pack`] writes for `channels` with `kernels`.
pub(super) struct Depthwise<'a, T> {
    pub kernels: &'a Kernels<T>,
    pub images: &'a Images<T>,
    pub channels: Range<usize>,
    pub weights: *const T,
    pub epilogue: Epilogue<T>,
}

/// Returns true if [`convolve_unpacked`] supports `images` and `weights`.
pub(super) fn is_supported<T: Primitive>(
    kernels: &Kernels<T>,
    images: &Images<T>,
    weights: &Weights<T>,
) -> bool {
    weights.is_depthwise(images.geometry.groups)
        && images.input.1[3] == 1
        && images.out.1[3] == 1
        && images.inner_len() <= DEPTHWISE_BUFFER_BYTES / size_of::<T>() / kernels.lanes
}

/// # Safety
/// `images` and `weights` are valid, and [`is_supported`] returns true for them.
#[inline(never)]
pub(super) unsafe fn convolve_unpacked<T: Primitive>(
    kernels: &Kernels<T>,
    images: &Images<T>,
    weights: &Weights<T>,
    threads: Threads,
) {
    let mut buffer = StackBuffer::<DEPTHWISE_BUFFER_BYTES>::EMPTY;
    let (panel, taps) = (buffer.as_mut_ptr::<T>(), images.inner_len());
    let vector_count = DEPTHWISE_BUFFER_BYTES / size_of::<T>() / kernels.lanes / taps;
    for channels in split_range(0..images.geometry.outputs, vector_count * kernels.lanes) {
        // SAFETY: `buffer` has capacity for the taps of `channels`, and `part` is valid once they are
        // packed.
        unsafe {
            weights.pack(kernels, channels.clone(), 0..taps, panel);
            let part = Depthwise {
                kernels,
                images,
                channels,
                weights: panel,
                epilogue: Epilogue::NONE,
            };
            part.run_on(threads);
        }
    }
}

impl<T: Primitive> Depthwise<'_, T> {
    /// # Safety
    /// `self` is valid.
    pub unsafe fn run_on(&self, threads: Threads) {
        let geometry = &self.images.geometry;
        let thread_count = threads.thread_count(
            self.images
                .multiplication_count()
                .saturating_mul(DEPTHWISE_COST),
        );
        // SAFETY: `self` is valid, and the threads write distinct rows.
        unsafe {
            parallel_for_ranges(
                thread_count,
                geometry.batch * geometry.height.output,
                1,
                &|_, rows| {
                    simd::dispatch(self, rows);
                },
            );
        }
    }

    /// Computes up to [`PIXELS`] pixels of a row, `lanes` channels at a time.
    ///
    /// Adjacent pixels share the input loads of `TAPS` adjacent taps, if the window's stride is `STRIDE`.
    /// If `TAPS` is 1, any window is supported.
    ///
    /// # Safety
    /// `self` is valid, and `[image, row, column]` is in bounds of the output. The processor supports `V`,
    /// and `channels` is a whole number of vectors, or one partial vector of `lanes`. If `TAPS` > 1, it is
    /// the window's width, `STRIDE` is its stride, and its dilation is 1. If `IS_INTERIOR`, all `PIXELS`
    /// pixels are in bounds, and their windows have no left or right padding.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn compute_tile<
        V: Vector<Element = T>,
        const TAPS: usize,
        const STRIDE: usize,
        const IS_INTERIOR: bool,
    >(
        &self,
        [image, row, column]: [usize; 3],
        valid_rows: Range<usize>,
        (channels, lanes): (Range<usize>, usize),
    ) {
        // Local copies stay in registers, because stores to the output cannot alias them.
        let (images, epilogue) = (*self.images, self.epilogue);
        let (height, width) = (images.geometry.height, images.geometry.width);
        let [_, row_stride, column_stride, _] = images.input.1;
        let tap_stride = self.kernels.pad_to_lanes(self.channels.len());
        let step = if TAPS > 1 { 1 } else { width.stride };
        let pixel_stride = column_stride.wrapping_mul(step as isize);
        let tap_row_stride = row_stride.wrapping_mul(height.dilation as isize);
        let left = width.input_index(column, 0);
        let window_origin =
            images.input_ptr([image, height.input_index(row, valid_rows.start), left, 0]);
        let first_tap = valid_rows.start * width.size * tap_stride;
        let first_taps = self
            .weights
            .wrapping_add(first_tap)
            .wrapping_sub(self.channels.start);
        let out = images.output_ptr([image, row, column, 0]);
        for Range { start: channel, .. } in split_range(channels, V::LANES) {
            let (mut line, mut taps) = (
                window_origin.wrapping_add(channel),
                first_taps.wrapping_add(channel),
            );
            // SAFETY: an input is read only if it is not padding, and only `lanes` channels are touched.
            unsafe {
                let mut sums = [V::zero(); PIXELS];
                for _ in valid_rows.clone() {
                    for tap_column in 0..if TAPS > 1 { 1 } else { width.size } {
                        let mut weights = [V::zero(); TAPS];
                        for weight in &mut weights {
                            *weight = V::load_up_to(taps, lanes);
                            taps = taps.wrapping_add(tap_stride);
                        }
                        let shift = tap_column * width.dilation;
                        let x = left.wrapping_add(shift);
                        let first =
                            line.wrapping_offset(column_stride.wrapping_mul(shift as isize));
                        for_each_position!((PIXELS - 1) * STRIDE + TAPS, |position| {
                            let input = if IS_INTERIOR
                                || x.wrapping_add(position.wrapping_mul(step)) < width.input
                            {
                                V::load_up_to(
                                    first.wrapping_offset(
                                        pixel_stride.wrapping_mul(position as isize),
                                    ),
                                    lanes,
                                )
                            } else {
                                V::zero()
                            };
                            for (tap, &weight) in weights.iter().enumerate() {
                                let start = position.wrapping_sub(tap);
                                if start % STRIDE == 0 && start / STRIDE < PIXELS {
                                    sums[start / STRIDE] =
                                        input.mul_add(weight, sums[start / STRIDE]);
                                }
                            }
                        });
                    }
                    line = line.wrapping_offset(tap_row_stride);
                }
                let (mut destination, epilogue) =
                    (out.add(channel), epilogue.load_vectors::<V>(channel, lanes));
                for (pixel, &sum) in sums.iter().enumerate() {
                    if IS_INTERIOR || column + pixel < width.output {
                        epilogue.apply(sum).store_up_to(destination, lanes);
                    }
                    destination = destination.wrapping_offset(images.out.1[2]);
                }
            }
        }
    }

    /// # Safety
    /// As for [`Self::compute_tile`], with `[image, row]` in bounds of the output.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn compute_row<V: Vector<Element = T>, const TAPS: usize, const STRIDE: usize>(
        &self,
        [image, row]: [usize; 2],
        channels: Range<usize>,
        lanes: usize,
    ) {
        let (valid_rows, width) = (
            self.images.geometry.height.valid_taps(row),
            &self.images.geometry.width,
        );
        for pixels in split_range(0..width.output, PIXELS) {
            let (index, channels) = ([image, row, pixels.start], (channels.clone(), lanes));
            let is_interior = pixels.len() == PIXELS
                && width.input_index(pixels.start, 0) < width.input
                && width.input_index(pixels.end - 1, width.size - 1) < width.input;
            // SAFETY: `index` is in bounds, and `is_interior` has checked the first and last taps.
            unsafe {
                if TAPS > 1 && is_interior {
                    self.compute_tile::<V, TAPS, STRIDE, true>(index, valid_rows.clone(), channels);
                } else {
                    self.compute_tile::<V, TAPS, STRIDE, false>(
                        index,
                        valid_rows.clone(),
                        channels,
                    );
                }
            }
        }
    }
}

/// Computes the output rows `rows`, indexed across the whole batch. The `Depthwise` must be valid.
impl<T: Primitive> Routine<Range<usize>> for &Depthwise<'_, T> {
    type Output = ();
    const MAX_BYTES: usize = 64;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<I: InstructionSet>(self, rows: Range<usize>) {
        let (height, width) = (&self.images.geometry.height, &self.images.geometry.width);
        let (lanes, Range { start, end }) = (T::RegisterOf::<I>::LANES, self.channels.clone());
        let remainder = (end - start) % lanes;
        for row in rows {
            let (row, vector_channels) = (
                [row / height.output, row % height.output],
                start..end - remainder,
            );
            // SAFETY: `I` is supported, and each arm matches the window's size, stride and dilation.
            unsafe {
                match (width.size, width.stride, width.dilation) {
                    (3, 1, 1) => {
                        self.compute_row::<T::RegisterOf<I>, 3, 1>(row, vector_channels, lanes)
                    }
                    (3, 2, 1) => {
                        self.compute_row::<T::RegisterOf<I>, 3, 2>(row, vector_channels, lanes)
                    }
                    (5, 2, 1) => {
                        self.compute_row::<T::RegisterOf<I>, 5, 2>(row, vector_channels, lanes)
                    }
                    (5, 1, 1) => {
                        self.compute_row::<T::RegisterOf<I>, 5, 1>(row, vector_channels, lanes)
                    }
                    _ => self.compute_row::<T::RegisterOf<I>, 1, 1>(row, vector_channels, lanes),
                }
                if remainder > 0 {
                    self.compute_row::<T::RegisterOf<I>, 1, 1>(
                        row,
                        end - remainder..end,
                        remainder,
                    );
                }
                if let Some(function) = self.epilogue.function {
                    let out = self.images.output_ptr([row[0], row[1], 0, start]);
                    function(out, self.images.out.1[2], width.output, end - start);
                }
            }
        }
    }
}
