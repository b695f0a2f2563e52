//! A convolution as blocked products: one for each group, and for each run of evenly spaced pixels.

use core::ops::Range;

use super::im2col::Patches;
use super::images::{Images, Weights, merge_strides};
use crate::element::Primitive;
use crate::engine::gemm::blocked::{Epilogue, Kernels, Product, RhsOperand};
use crate::engine::parallel::{Threads, parallel_for_ranges};

/// One of the matrix products that form a convolution.
pub(super) struct Part<'a, T> {
    pub group: usize,
    patches: Patches<'a, T>,
    pixels: Range<usize>,
    inner: usize,
    /// The output channel count of the group.
    pub outputs: usize,
    /// The output origin, with its pixel stride and channel stride.
    out: (*mut T, [isize; 2]),
    threads: Threads,
}

/// Calls `multiply` with parts that partition the output.
///
/// # Safety
/// `images` is valid, and `multiply` may be called concurrently if there are several threads.
pub(super) unsafe fn for_each_part<T: Primitive>(
    images: &Images<T>,
    threads: Threads,
    multiply: &dyn Fn(&Part<'_, T>),
) {
    let (geometry, [image_stride, row_stride, column_stride, channel_stride]) =
        (&images.geometry, images.out.1);
    let axes = [
        (geometry.batch, image_stride),
        (geometry.height.output, row_stride),
        (geometry.width.output, column_stride),
    ];
    let (run_len, stride) = match (merge_strides(&axes), merge_strides(&axes[1..])) {
        (Some(stride), _) => (images.pixel_count(), stride),
        (_, Some(stride)) => (axes[1].0 * axes[2].0, stride),
        _ => (axes[2].0, column_stride),
    };
    let (groups, outputs) = (geometry.groups, geometry.outputs / geometry.groups);
    let product_count = images.pixel_count() / run_len * groups;
    // Parallelize across products if there is one per thread, and otherwise within each product.
    let (thread_count, threads) = match threads.thread_count(images.multiplication_count()) {
        thread_count if thread_count <= product_count => (thread_count, Threads::One),
        _ => (1, threads),
    };
    let body = |_, range: Range<usize>| {
        for index in range {
            let (first_pixel, group) = (index / groups * run_len, index % groups);
            let [image, row, column] = images.unravel_pixel(first_pixel);
            multiply(&Part {
                group,
                patches: Patches::new(images, group),
                pixels: first_pixel..first_pixel + run_len,
                inner: images.inner_len(),
                outputs,
                out: (
                    images.output_ptr([image, row, column, group * outputs]),
                    [stride, channel_stride],
                ),
                threads,
            });
        }
    };
    // SAFETY: the parts write distinct elements.
    unsafe { parallel_for_ranges(thread_count, product_count, 1, &body) }
}

impl<T: Primitive> Part<'_, T> {
    /// Computes this product, vectorized along the output channels.
    ///
    /// # Safety
    /// `weights` and the bias of `epilogue` belong to this part's group, and are compatible with `kernels`.
    pub unsafe fn multiply(
        &self,
        kernels: &Kernels<T>,
        weights: RhsOperand<'_, T>,
        epilogue: Epilogue<T>,
    ) {
        let product = Product {
            kernels,
            rows: self.pixels.clone(),
            inner: self.inner,
            columns: 0..self.outputs,
            left: &self.patches,
            right: weights,
            out: self.out,
            epilogue,
        };
        // SAFETY: the part's images are valid, and the caller guarantees that `weights` belongs to its
        // group.
        unsafe { product.run_on(self.threads) }
    }

    /// Computes this product, vectorized along the pixels if the output is planar or has too few channels
    /// to fill a vector, and otherwise along the channels.
    ///
    /// # Safety
    /// `weights` is valid, and belongs to this part's group.
    pub unsafe fn multiply_unpacked(&self, kernels: &Kernels<T>, weights: &Weights<T>) {
        let (out, [pixel_stride, channel_stride]) = self.out;
        let is_planar = pixel_stride == 1 && channel_stride != 1;
        if self.pixels.len() < kernels.lanes || !is_planar && 2 * self.outputs >= kernels.lanes {
            // SAFETY: the caller guarantees that `weights` belongs to the group.
            return unsafe {
                self.multiply(kernels, RhsOperand::Unpacked(weights), Epilogue::NONE)
            };
        }
        let product = Product {
            kernels,
            rows: 0..self.outputs,
            inner: self.inner,
            columns: self.pixels.clone(),
            left: weights,
            right: RhsOperand::Unpacked(&self.patches),
            out: (out, [channel_stride, pixel_stride]),
            epilogue: Epilogue::NONE,
        };
        // SAFETY: `product` is the transpose of the valid product that `multiply` computes.
        unsafe { product.run_on(self.threads) }
    }
}
