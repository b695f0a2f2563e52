//! Winograd's convolution for 3×3 kernels, which needs 4 or 2.25 multiplications per output instead of 9.
//!
//! The input is split into overlapping square tiles. After the tiles and the kernel are transformed
//! (`transforms`), each *point* of a tile needs only a matrix product over the channels. A 4×4 tile
//! produces 2×2 outputs, and a 6×6 tile produces 4×4. Points are numbered in column-major order. One more
//! matrix follows those of the points, and estimates the rounding error; `fallback` recomputes the outputs
//! whose estimate is too large.

mod fallback;
mod tiles;
mod transforms;

use core::array;
use core::ops::Range;

use super::images::{Images, Weights};
use super::tuning::{
    MAX_LARGE_TILE_BYTES, MIN_WINOGRAD_CHANNELS, WINOGRAD_BLOCK_BYTES, WINOGRAD_BLOCK_TILES,
};
use crate::element::{Cast, Primitive, cast};
use crate::engine::gemm::blocked::{
    Epilogue, Kernels, MicroKernelArgs, balanced_chunk_len, prefetch_stride, split_range,
};
use crate::engine::parallel::{Threads, parallel_for_ranges};
use crate::engine::scratch::AlignedBuffer;
use crate::error::Error;
use crate::simd::{self, CACHE_LINE};
use fallback::Fallback;
use tiles::{Block, count_tiles};

/// A transformed kernel. `panels` is ordered by panel of output channels, and then by matrix.
#[derive(Clone)]
pub(super) struct Winograd<T> {
    tile_size: usize,
    panels: AlignedBuffer<T>,
    fallback: Fallback<T>,
}

/// Returns the number of matrix products for a tile: one for each point, and one for the error scale.
const fn count_matrices(tile_size: usize) -> usize {
    tile_size * tile_size + 1
}

/// Returns the tile size for a kernel with the given extents, or `None` if Winograd's method does not apply
/// or is slower.
pub(super) fn select_tile_size<T>([outputs, height, width, inputs]: [usize; 4]) -> Option<usize> {
    let fits_large_tiles = (outputs * inputs) <= MAX_LARGE_TILE_BYTES / size_of::<T>() / (6 * 6);
    let is_faster = [height, width] == [3, 3] && outputs.min(inputs) >= MIN_WINOGRAD_CHANNELS;
    is_faster.then_some(if fits_large_tiles { 6 } else { 4 })
}

impl<T: Primitive + Cast> Winograd<T> {
    /// # Safety
    /// `weights` is valid, finite and 3×3, and `tile_size` is 4 or 6.
    pub unsafe fn new(
        kernels: &Kernels<T>,
        weights: &Weights<T>,
        tile_size: usize,
    ) -> Result<Self, Error> {
        let ([outputs, .., inputs], matrix_count) = (weights.extents, count_matrices(tile_size));
        let mut panels =
            AlignedBuffer::<T>::new(&[kernels.pad_to_lanes(outputs), matrix_count, inputs])?;
        let factors: [[f64; 3]; 6] =
            array::from_fn(|point| transforms::compute_weight_factors(tile_size, point));
        let dot = |a: [f64; 3], b: [f64; 3]| a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
        for columns in split_range(0..outputs, kernels.width) {
            let padded = kernels.pad_to_lanes(columns.len());
            let first = panels
                .start_mut()
                .wrapping_add(columns.start * matrix_count * inputs);
            for input in 0..inputs {
                for column in 0..padded {
                    let output = columns.start + column;
                    let tap = |y, x| match output < outputs {
                        // SAFETY: the index is in bounds of `weights`.
                        true => cast(unsafe { *weights.element_ptr([output, y, x, input]) }),
                        false => 0.0,
                    };
                    let taps: [[f64; 3]; 3] = array::from_fn(|y| array::from_fn(|x| tap(y, x)));
                    let offset = (tile_size * tile_size * inputs + input) * padded + column;
                    // SAFETY: `offset` is in bounds of the error scale's panel. Its padding columns remain
                    // 0.
                    unsafe { first.add(offset).write(T::ZERO) };
                    for x in 0..tile_size {
                        let line = taps.map(|row| dot(row, factors[x]));
                        for (y, &factors) in factors[..tile_size].iter().enumerate() {
                            let offset = ((x * tile_size + y) * inputs + input) * padded + column;
                            // SAFETY: `offset` is in bounds of the panel for the point `[y, x]`.
                            unsafe { first.add(offset).write(cast(dot(line, factors))) };
                        }
                    }
                }
            }
        }
        let store_square = |[output, input]: [usize; 2], square: T| {
            let column = output % kernels.width;
            let first = output - column;
            let padded = kernels.pad_to_lanes(kernels.width.min(outputs - first));
            let offset = first * matrix_count * inputs
                + (tile_size * tile_size * inputs + input) * padded
                + column;
            // SAFETY: the offset is in the last matrix of the panel that has `output`.
            unsafe { panels.start_mut().add(offset).write(square) };
        };
        // SAFETY: the caller guarantees that the weights are valid, finite and 3×3.
        let fallback = unsafe { Fallback::new(weights, store_square) }?;
        Ok(Self {
            tile_size,
            panels,
            fallback,
        })
    }

    /// Writes every element of the output, or none on error.
    ///
    /// # Safety
    /// `images` is valid, with contiguous channels, and its geometry matches this kernel with one group and
    /// a stride and dilation of 1. `kernels` is the value passed to `new`, and any bias has an element per
    /// output.
    pub unsafe fn convolve(
        &self,
        kernels: &Kernels<T>,
        images: &Images<T>,
        epilogue: &Epilogue<T>,
        threads: Threads,
    ) -> Result<(), Error> {
        // SAFETY: both calls have the same preconditions as this function.
        unsafe {
            match self.tile_size {
                4 => self.convolve_tiles::<4>(kernels, images, epilogue, threads),
                _ => self.convolve_tiles::<6>(kernels, images, epilogue, threads),
            }
        }
    }

    unsafe fn convolve_tiles<const TILE_SIZE: usize>(
        &self,
        kernels: &Kernels<T>,
        images: &Images<T>,
        epilogue: &Epilogue<T>,
        threads: Threads,
    ) -> Result<(), Error> {
        let (inputs, outputs, matrix_count) = (
            images.geometry.inputs,
            images.geometry.outputs,
            count_matrices(TILE_SIZE),
        );
        let [tile_rows, tile_columns] = count_tiles(images, TILE_SIZE);
        let tile_count = images.geometry.batch * tile_rows * tile_columns;
        let (depth, width) = (
            kernels.pad_to_lanes(inputs),
            kernels.pad_to_lanes(outputs).min(kernels.width),
        );
        let max_block_tiles =
            WINOGRAD_BLOCK_BYTES / size_of::<T>() / matrix_count / (depth + width);
        let max_block_tiles = max_block_tiles.max(WINOGRAD_BLOCK_TILES).min(tile_count);
        // An odd number of cache lines between the points of a tile avoids cache set conflicts.
        let line_len = CACHE_LINE / size_of::<T>();
        let point_strides = [depth, width]
            .map(|columns| ((max_block_tiles * columns).div_ceil(line_len) | 1) * line_len);
        let scratch_length = matrix_count * (point_strides[0] + point_strides[1]);
        let thread_count = threads.thread_count(images.multiplication_count() / 2);
        let mut scratch = AlignedBuffer::<T>::new(&[thread_count, scratch_length])?;
        let scratch = scratch.start_mut();
        let mut pixel_masks = AlignedBuffer::<u16>::new(&[thread_count, max_block_tiles])?;
        let pixel_masks = pixel_masks.start_mut();

        let compute_tiles = |thread_index: usize, tiles: Range<usize>, columns: Range<usize>| {
            let scratch = scratch.wrapping_add(thread_index * scratch_length);
            let pixel_masks = pixel_masks.wrapping_add(thread_index * max_block_tiles);
            for tiles in split_range(
                tiles.clone(),
                balanced_chunk_len(tiles.len(), max_block_tiles, 2),
            ) {
                let transformed = Block::<T, TILE_SIZE> {
                    images,
                    fallback: &self.fallback,
                    tiles: tiles.clone(),
                    channels: 0..inputs,
                    matrices: scratch,
                    pixel_masks,
                    strides: [point_strides[0], depth],
                };
                // SAFETY: `tiles` is in bounds of `images`, and this thread's `scratch` has capacity for
                // both blocks.
                unsafe {
                    simd::dispatch(&transformed, ());
                    for channels in split_range(columns.clone(), kernels.width) {
                        let sums = Block::<T, TILE_SIZE> {
                            images,
                            fallback: &self.fallback,
                            tiles: tiles.clone(),
                            channels,
                            matrices: scratch.add(matrix_count * point_strides[0]),
                            pixel_masks,
                            strides: [point_strides[1], width],
                        };
                        self.multiply(kernels, &transformed, &sums);
                        simd::dispatch(&sums, epilogue);
                    }
                }
            }
        };
        // SAFETY: each thread has its own scratch, and its own tiles or channels of the output.
        unsafe {
            // Splitting by tile makes each thread read all the weights. Splitting by channel makes each
            // thread transform the whole input.
            if outputs >= thread_count * kernels.width && outputs > 4 * tile_count {
                parallel_for_ranges(
                    thread_count,
                    outputs,
                    kernels.width,
                    &|thread_index, columns| compute_tiles(thread_index, 0..tile_count, columns),
                );
            } else {
                parallel_for_ranges(thread_count, tile_count, 1, &|thread_index, tiles| {
                    compute_tiles(thread_index, tiles, 0..outputs)
                });
            }
        }
        Ok(())
    }

    /// Fills `sums` from the transformed inputs of the same tiles.
    ///
    /// # Safety
    /// Both blocks are valid, `inputs` is initialized, and the channels of `sums` are one of the panels.
    unsafe fn multiply<const TILE_SIZE: usize>(
        &self,
        kernels: &Kernels<T>,
        inputs: &Block<'_, T, TILE_SIZE>,
        sums: &Block<'_, T, TILE_SIZE>,
    ) {
        let (rows, depth, columns) = (sums.tiles.len(), inputs.channels.len(), sums.channels.len());
        let padded = kernels.pad_to_lanes(columns);
        // SAFETY: each point and the error scale have a panel, and a matrix in each block.
        unsafe {
            let mut panel = self
                .panels
                .start()
                .add(sums.channels.start * count_matrices(TILE_SIZE) * depth);
            for point in 0..count_matrices(TILE_SIZE) {
                let next_panel = panel.add(depth * padded);
                kernels.multiply(&MicroKernelArgs {
                    rows,
                    depth,
                    columns,
                    left: (
                        inputs.matrices.add(point * inputs.strides[0]),
                        [inputs.strides[1] as isize, 1],
                    ),
                    panel: (panel, padded as isize),
                    out: (
                        sums.matrices.add(point * sums.strides[0]),
                        sums.strides[1] as isize,
                    ),
                    addend: None,
                    bounds: None,
                    prefetch: (next_panel, prefetch_stride::<T>(rows, padded)),
                });
                panel = next_panel;
            }
        }
    }
}
