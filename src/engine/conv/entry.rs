//! The entry point for a convolution whose weights are not prepacked.

use super::images::{Images, Weights};
use super::tuning::MAX_NAIVE_MULTIPLICATIONS;
use super::{depthwise, products};
use crate::element::Primitive;
use crate::engine::gemm::blocked::Kernels;
use crate::engine::parallel::Threads;
use crate::target::BARE_METAL;

/// Writes every element of the output. It does not allocate, except in the thread pool.
///
/// # Safety
/// `images` and `weights` are valid, and `images.geometry` matches the extents of `weights`.
#[inline(always)]
pub(crate) unsafe fn convolve<T: Primitive>(
    images: &Images<T>,
    weights: &Weights<T>,
    threads: Threads,
) {
    let kernel: unsafe fn(&Images<T>, &Weights<T>, Threads) = const {
        if BARE_METAL {
            convolve_naive
        } else {
            select_and_run_kernel
        }
    };
    // SAFETY: both kernels have the same preconditions as this function.
    unsafe { kernel(images, weights, threads) }
}

/// # Safety
/// As for [`convolve`].
#[inline(never)]
unsafe fn select_and_run_kernel<T: Primitive>(
    images: &Images<T>,
    weights: &Weights<T>,
    threads: Threads,
) {
    let groups = images.geometry.groups;
    // SAFETY: the operands are valid, and `is_supported` checks the depthwise kernel's other preconditions.
    unsafe {
        if images.multiplication_count() <= MAX_NAIVE_MULTIPLICATIONS {
            return convolve_naive(images, weights, threads);
        }
        let kernels = Kernels::detect();
        if depthwise::is_supported(kernels, images, weights) {
            return depthwise::convolve_unpacked(kernels, images, weights, threads);
        }
        products::for_each_part(images, threads, &|part| {
            part.multiply_unpacked(kernels, &weights.select_group(part.group, groups));
        });
    }
}

/// Computes the convolution with nested scalar loops.
///
/// # Safety
/// As for [`convolve`].
#[inline(always)]
unsafe fn convolve_naive<T: Primitive>(images: &Images<T>, weights: &Weights<T>, _: Threads) {
    let (geometry, inputs) = (&images.geometry, weights.extents[3]);
    let (height, width) = (&geometry.height, &geometry.width);
    for pixel in 0..images.pixel_count() {
        let [image, row, column] = images.unravel_pixel(pixel);
        for output in 0..geometry.outputs {
            let first_channel = output / (geometry.outputs / geometry.groups) * inputs;
            let mut sum = T::ZERO;
            // If `inputs` is 0, skip the taps, whose count may be very large.
            for tap_row in if inputs == 0 {
                0..0
            } else {
                height.valid_taps(row)
            } {
                for tap_column in width.valid_taps(column) {
                    let (y, x) = (
                        height.input_index(row, tap_row),
                        width.input_index(column, tap_column),
                    );
                    for input in 0..inputs {
                        // SAFETY: the tap is not padding, and channel `input` is in bounds of the group.
                        sum += unsafe {
                            *images.input_ptr([image, y, x, first_channel + input])
                                * *weights.element_ptr([output, tap_row, tap_column, input])
                        };
                    }
                }
            }
            // SAFETY: the loops visit only indices of the output.
            unsafe { images.output_ptr([image, row, column, output]).write(sum) };
        }
    }
}
