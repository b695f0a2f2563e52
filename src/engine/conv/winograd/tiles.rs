//! Converts blocks of tiles between the images and the Winograd domain.

use core::ops::Range;
use core::ptr;

use super::fallback::{Fallback, find_rejected_lanes, find_rejected_pixels};
use super::transforms;
use crate::element::type_equality::match_type;
use crate::element::{Cast, Primitive};
use crate::engine::conv::images::Images;
use crate::engine::gemm::blocked::{Epilogue, split_range};
use crate::simd::math::Real;
use crate::simd::{FloatVector, Floats, InstructionSet, Routine, Scalar};

/// A range of channels of a range of tiles, with one matrix per tile point and one for the error scale.
/// Each matrix has a row per tile and a column per channel.
///
/// A block is *valid* if `images` is valid, with contiguous channels, an undilated 3×3 window and a stride
/// of 1. `tiles` and `channels` are in bounds of `images`, and `matrices` and `pixel_masks` have capacity
/// for them. `fallback` belongs to the same kernel.
pub(super) struct Block<'a, T, const TILE_SIZE: usize> {
    pub images: &'a Images<T>,
    pub fallback: &'a Fallback<T>,
    pub tiles: Range<usize>,
    pub channels: Range<usize>,
    pub matrices: *mut T,
    /// The result of [`find_rejected_pixels`] for each tile. It is written along with the transformed inputs.
    pub pixel_masks: *mut u16,
    /// The stride between matrices, and the stride between rows.
    pub strides: [usize; 2],
}

/// Returns the number of tile rows and tile columns that cover one output image.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn count_tiles<T>(images: &Images<T>, tile_size: usize) -> [usize; 2] {
    let geometry = &images.geometry;
    [geometry.height.output, geometry.width.output].map(|extent| extent.div_ceil(tile_size - 2))
}

/// Returns the indices of the bits that are set, lowest first.
#[cfg_attr(not(debug_assertions), inline(always))]
fn iterate_set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let index = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        index
    })
}

impl<T: Primitive + Cast + Real, const TILE_SIZE: usize> Block<'_, T, TILE_SIZE> {
    /// Returns the image, first output row and first output column of `tile`, and its row in the first
    /// matrix.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn locate_tile(&self, tile: usize) -> ([usize; 3], *mut T) {
        let [tile_rows, tile_columns] = count_tiles(self.images, TILE_SIZE);
        let (row, column) = (tile / tile_columns % tile_rows, tile % tile_columns);
        let row_offset = (tile - self.tiles.start) * self.strides[1];
        (
            [
                tile / tile_columns / tile_rows,
                row * (TILE_SIZE - 2),
                column * (TILE_SIZE - 2),
            ],
            self.matrices.wrapping_add(row_offset),
        )
    }

    /// # Safety
    /// `self` is valid, and the processor supports `V`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn transform_inputs<V: FloatVector<Element = T>>(&self) {
        let (images, point_stride) = (*self.images, self.strides[0]);
        let (height, width) = (images.geometry.height, images.geometry.width);
        for tile in self.tiles.clone() {
            let ([image, row, column], destination) = self.locate_tile(tile);
            // An index in the leading padding wraps to an out-of-bounds value.
            let (top, left) = (
                row.wrapping_sub(height.padding_before),
                column.wrapping_sub(width.padding_before),
            );
            // SAFETY: the processor supports `V`.
            let mut magnitudes = [[unsafe { V::zero() }; TILE_SIZE]; TILE_SIZE];
            for channels in split_range(self.channels.clone(), V::LANES) {
                let mut source = images.input_ptr([image, top, left, channels.start]);
                // SAFETY: only inputs that are not padding are read, and `matrices` has capacity for the
                // tile.
                unsafe {
                    let mut columns = [[V::zero(); TILE_SIZE]; TILE_SIZE];
                    let mut peak = Floats(V::zero());
                    for y in 0..TILE_SIZE {
                        let mut line = [V::zero(); TILE_SIZE];
                        if top.wrapping_add(y) < height.input {
                            for (x, input) in line.iter_mut().enumerate() {
                                if left.wrapping_add(x) < width.input {
                                    let x_offset = images.input.1[2].wrapping_mul(x as isize);
                                    *input = V::load_up_to(
                                        source.wrapping_offset(x_offset),
                                        channels.len(),
                                    );
                                }
                            }
                            // NaN is ignored here, since it propagates to the outputs.
                            let mut line_peak = Floats(V::zero());
                            for (total, input) in magnitudes[y].iter_mut().zip(line) {
                                let magnitude = Floats(input).abs();
                                line_peak = line_peak.clamp_min(magnitude);
                                *total = total.add(magnitude.0);
                            }
                            peak = peak.clamp_min(line_peak);
                            transforms::apply_input_transform(&mut line);
                        }
                        for (column, &point) in columns.iter_mut().zip(&line) {
                            column[y] = point;
                        }
                        source = source.wrapping_offset(images.input.1[1]);
                    }
                    let mut destination = destination.add(channels.start - self.channels.start);
                    for mut column in columns {
                        transforms::apply_input_transform(&mut column);
                        for point in column {
                            point.store_up_to(destination, channels.len());
                            destination = destination.wrapping_add(point_stride);
                        }
                    }
                    self.fallback
                        .square_input_peak(peak)
                        .store_up_to(destination, channels.len());
                }
            }
            let mask =
                find_rejected_pixels(&magnitudes, [height.output - row, width.output - column]);
            // SAFETY: there is a mask for each tile of the block.
            unsafe { self.pixel_masks.add(tile - self.tiles.start).write(mask) };
        }
    }

    /// # Safety
    /// `self` is valid, `matrices` and `pixel_masks` are initialized, any bias covers `channels`, and the
    /// processor supports `V`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn transform_outputs<V: FloatVector<Element = T>>(&self, epilogue: &Epilogue<T>) {
        let (images, point_stride) = (*self.images, self.strides[0]);
        let [_, row_stride, column_stride, _] = images.out.1;
        for tile in self.tiles.clone() {
            let ([image, row, column], source) = self.locate_tile(tile);
            let rows = (images.geometry.height.output - row).min(TILE_SIZE - 2);
            let columns = (images.geometry.width.output - column).min(TILE_SIZE - 2);
            // SAFETY: the matrices hold the tile, and only its pixels within the output are written.
            unsafe {
                let pixel_mask = u32::from(*self.pixel_masks.add(tile - self.tiles.start));
                for channels in split_range(self.channels.clone(), V::LANES) {
                    let mut source = source.add(channels.start - self.channels.start);
                    let mut lines = [[V::zero(); TILE_SIZE]; TILE_SIZE];
                    for x in 0..TILE_SIZE {
                        let mut column = [V::zero(); TILE_SIZE];
                        for point in &mut column {
                            *point = V::load_up_to(source, channels.len());
                            source = source.wrapping_add(point_stride);
                        }
                        transforms::apply_output_transform(&mut column);
                        for (line, &sum) in lines.iter_mut().zip(&column[..TILE_SIZE - 2]) {
                            line[x] = sum;
                        }
                    }
                    let squared_scale = V::load_up_to(source, channels.len());
                    let threshold = self.fallback.compute_threshold(
                        squared_scale,
                        epilogue,
                        channels.start,
                        channels.len(),
                    );
                    // `rejected_pixels` has a bit per pixel of the tile, and `rejected_lanes` a bit per
                    // channel of each pixel.
                    let (mut rejected_pixels, mut rejected_lanes) = (pixel_mask, [0u32; 16]);
                    let vector_epilogue =
                        epilogue.load_vectors::<V>(channels.start, channels.len());
                    let mut destination = images.output_ptr([image, row, column, channels.start]);
                    for (y, line) in lines[..TILE_SIZE - 2].iter_mut().enumerate() {
                        transforms::apply_output_transform(line);
                        for (x, &sum) in line[..TILE_SIZE - 2].iter().enumerate() {
                            if y < rows && x < columns {
                                let lanes = find_rejected_lanes(sum, threshold);
                                if lanes != 0 {
                                    core::hint::cold_path();
                                    rejected_pixels |= 1 << (y * 4 + x);
                                    rejected_lanes[y * 4 + x] = lanes;
                                }
                                vector_epilogue.apply(sum).store_up_to(
                                    destination.offset(x as isize * column_stride),
                                    channels.len(),
                                );
                            }
                        }
                        destination = destination.wrapping_offset(row_stride);
                    }
                    for pixel in iterate_set_bits(rejected_pixels) {
                        let lanes = match pixel_mask & (1 << pixel) {
                            0 => rejected_lanes[pixel],
                            _ => (1 << channels.len()) - 1,
                        };
                        for lane in iterate_set_bits(lanes) {
                            let index = [
                                image,
                                row + pixel / 4,
                                column + pixel % 4,
                                channels.start + lane,
                            ];
                            // Unused lanes hold 0 and are never rejected.
                            debug_assert!(lane < channels.len());
                            let sum =
                                Scalar(self.fallback.compute_direct_sum::<V>(self.images, index));
                            images
                                .output_ptr(index)
                                .write(epilogue.load_vectors(index[3], 1).apply(sum).0);
                        }
                    }
                }
                if let Some(function) = epilogue.function {
                    for row in row..row + rows {
                        let out = images.output_ptr([image, row, column, self.channels.start]);
                        function(out, column_stride, columns, self.channels.len());
                    }
                }
            }
        }
    }
}

/// Fills the matrices of a valid block from the input.
impl<T: Primitive + Cast, const TILE_SIZE: usize> Routine for &Block<'_, T, TILE_SIZE> {
    type Output = ();
    const MAX_BYTES: usize = 64;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<I: InstructionSet>(self, (): ()) {
        match_type!(
            T,
            [f32, f64] as F,
            // SAFETY: `T` is `F`, the block is valid, and `I` is supported.
            |_| unsafe {
                let block = &*ptr::from_ref(self).cast::<Block<'_, F, TILE_SIZE>>();
                block.transform_inputs::<<F as Primitive>::RegisterOf<I>>()
            },
            unreachable!("the elements of a layer are `f32` or `f64`")
        )
    }
}

/// Writes the output from the matrices of a valid block, which hold its sums.
impl<T: Primitive + Cast, const TILE_SIZE: usize> Routine<&Epilogue<T>>
    for &Block<'_, T, TILE_SIZE>
{
    type Output = ();
    const MAX_BYTES: usize = 64;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn run<I: InstructionSet>(self, epilogue: &Epilogue<T>) {
        match_type!(
            T,
            [f32, f64] as F,
            // SAFETY: `T` is `F`, the block is valid and initialized, and `I` is supported.
            |_| unsafe {
                let block = &*ptr::from_ref(self).cast::<Block<'_, F, TILE_SIZE>>();
                block.transform_outputs::<<F as Primitive>::RegisterOf<I>>(
                    &*ptr::from_ref(epilogue).cast(),
                )
            },
            unreachable!("the elements of a layer are `f32` or `f64`")
        )
    }
}
