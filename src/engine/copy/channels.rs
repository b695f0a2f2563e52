//! Copies between planar and interleaved layouts, such as an image's color channels or audio channels.

#![expect(
    clippy::needless_range_loop,
    reason = "a debug build compiles iterator adapters again for each instance"
)]

use core::array;

use super::tuning::{CONFLICT_STRIDE, CONFLICTING_PLANE_BAND_BYTES, PLANE_BAND_BYTES};
use super::{DST, SRC, strided};
use crate::engine::nest::{Addresses, Block, Bounds, Cursor};
use crate::simd::{
    self, ByteVector, InstructionSet, Routine, SEGMENT, perfect_shuffle, transpose_segments,
};

/// The maximum channel count of an [`UnrolledChannelCopy`].
pub(super) const MAX_UNROLLED_CHANNELS: usize = 4;

/// Copies `block` to packed pixels if `packing`, and from packed pixels otherwise.
///
/// # Safety
/// `block` is a valid copy, and `width` is 1, 2, 4 or 8. If `packing`, `block.run` iterates over the channels
/// and `block.rows` over the pixels, and otherwise the reverse. The pixels and each plane are dense.
pub(super) unsafe fn copy(block: &Block<2>, width: usize, packing: bool) {
    let (pixels, channels, [packed, planar]) = if packing {
        (block.rows, block.run, [DST, SRC])
    } else {
        (block.run, block.rows, [SRC, DST])
    };
    debug_assert!(
        channels.strides[packed] == width as isize && channels.is_fusible_for(packed, &pixels)
    );
    debug_assert!(pixels.strides[planar] == width as isize);
    // For unpacking four channels, compiler-generated shuffles take twice as long as tiles.
    if channels.extent <= MAX_UNROLLED_CHANNELS - usize::from(!packing) {
        let unrolled = UnrolledChannelCopy {
            pixels: block.first[packed],
            planes: array::from_fn(|channel| {
                block.first.add_strides(&channels.strides, channel)[planar]
            }),
            channels: channels.extent,
            count: pixels.extent,
            width,
            packing,
        };
        // SAFETY: `unrolled` describes `block`, which is a valid copy.
        return unsafe { unrolled.copy() };
    }
    let tiled_copy = TiledChannelCopy {
        first: block.first,
        count: pixels.extent,
        channels: channels.extent,
        plane: channels.strides[planar],
        width,
        packing,
        bounds: Bounds::from_run(block.first[packed], pixels.extent * channels.extent * width),
    };
    // SAFETY: `tiled_copy` describes `block`, and `rest` holds the pixels that the tiles do not cover.
    unsafe {
        let copied_pixels = simd::dispatch(&tiled_copy, ());
        let rest = Block {
            first: block.first.add_strides(&pixels.strides, copied_pixels),
            run: channels,
            rows: pixels.with_extent(pixels.extent - copied_pixels),
        };
        strided::copy(&rest, width);
    }
}

/// `count` dense pixels of 2, 3 or 4 channels, and one dense plane per channel, at any address.
///
/// The channel count is a constant in the inner loop, so the compiler generates the shuffles.
pub(super) struct UnrolledChannelCopy {
    pub pixels: *mut u8,
    pub planes: [*mut u8; MAX_UNROLLED_CHANNELS],
    pub channels: usize,
    pub count: usize,
    /// The bytes in an element: 1, 2, 4 or 8.
    pub width: usize,
    /// Whether the pixels are the destination.
    pub packing: bool,
}

impl UnrolledChannelCopy {
    /// # Safety
    /// `self` describes a valid copy.
    pub unsafe fn copy(&self) {
        debug_assert!(matches!(
            (self.channels, self.width),
            (2..=4, 1 | 2 | 4 | 8)
        ));
        simd::run_vectorized(
            #[inline(always)]
            // SAFETY: each arm passes a word of the elements' width.
            move || unsafe {
                match self.width {
                    1 => self.copy_words::<u8>(),
                    2 => self.copy_words::<u16>(),
                    4 => self.copy_words::<u32>(),
                    _ => self.copy_words::<u64>(),
                }
            },
        );
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn copy_words<Word: Copy + Default>(&self) {
        // SAFETY: each arm passes the number of channels.
        unsafe {
            match self.channels {
                2 => self.copy_pixels::<Word, 2>(),
                3 => self.copy_pixels::<Word, 3>(),
                _ => self.copy_pixels::<Word, 4>(),
            }
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn copy_pixels<Word: Copy + Default, const CHANNELS: usize>(&self) {
        let (pixels, planes, count) = (self.pixels.cast::<Word>(), self.planes, self.count);
        let mut values = [Word::default(); CHANNELS];
        // SAFETY: each plane has `count` words, and the pixels `CHANNELS` times as many.
        unsafe {
            if self.packing {
                for pixel in 0..count {
                    for channel in 0..CHANNELS {
                        values[channel] =
                            planes[channel].cast::<Word>().add(pixel).read_unaligned();
                    }
                    for channel in 0..CHANNELS {
                        pixels
                            .add(pixel * CHANNELS + channel)
                            .write_unaligned(values[channel]);
                    }
                }
            } else {
                for pixel in 0..count {
                    for channel in 0..CHANNELS {
                        values[channel] = pixels.add(pixel * CHANNELS + channel).read_unaligned();
                    }
                    for channel in 0..CHANNELS {
                        planes[channel]
                            .cast::<Word>()
                            .add(pixel)
                            .write_unaligned(values[channel]);
                    }
                }
            }
        }
    }
}

/// `count` dense pixels of 4 or more channels on one side, and dense planes `plane` bytes apart on the other.
///
/// The copy uses the register tiles of a transposition without its row tables, which such short rows would
/// not amortize. A tile is `SIDE` channels of `SIDE` pixels in each segment. A pixel shorter than a segment
/// is read or written as a whole segment. The excess bytes belong to the next pixels, so the caller must copy
/// the last few pixels.
#[derive(Clone, Copy)]
struct TiledChannelCopy {
    first: Addresses<2>,
    count: usize,
    channels: usize,
    plane: isize,
    /// The bytes in an element: 1, 2, 4 or 8.
    width: usize,
    /// Whether the pixels are the destination.
    packing: bool,
    /// The bounds of the packed operand.
    bounds: Bounds,
}

/// `self` must describe a valid copy. Returns the number of pixels copied.
impl Routine for &TiledChannelCopy {
    type Output = usize;

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, (): ()) -> usize {
        if const { !I::HAS_VECTORS } {
            return 0;
        }
        // SAFETY: `I` is supported, and each arm passes the elements' width.
        unsafe {
            match self.width {
                1 => self.copy::<I::Bytes, 1, 16>(),
                2 => self.copy::<I::Bytes, 2, 8>(),
                4 => self.copy::<I::Bytes, 4, 4>(),
                _ => self.copy::<I::Bytes, 8, 2>(),
            }
        }
    }
}

/// Each `unsafe` method requires a processor that supports `V`, and a `pixel` and `channel` from
/// `for_each_tile`.
impl TiledChannelCopy {
    #[inline(always)]
    unsafe fn copy<V: ByteVector, const WIDTH: usize, const SIDE: usize>(self) -> usize {
        let step = SIDE * V::SEGMENTS;
        let end = self
            .count
            .saturating_sub((SEGMENT - 1) / (self.channels * WIDTH));
        if end < step {
            return 0;
        }
        // SAFETY: a segment that starts in a pixel before `end` stays within the dense pixels.
        unsafe {
            if self.packing {
                self.for_each_tile::<WIDTH, SIDE>(
                    end,
                    step,
                    #[inline(always)]
                    |pixel, channel| self.pack::<V, WIDTH, SIDE>(pixel, channel),
                );
            } else if SIDE > 4 && self.channels == 4 {
                self.for_each_tile::<WIDTH, SIDE>(
                    end,
                    step,
                    #[inline(always)]
                    |pixel, _| self.unpack_four::<V, WIDTH, SIDE>(pixel),
                );
            } else {
                self.for_each_tile::<WIDTH, SIDE>(
                    end,
                    step,
                    #[inline(always)]
                    |pixel, channel| self.unpack::<V, WIDTH, SIDE>(pixel, channel),
                );
            }
        }
        end
    }

    /// Calls `tile` with the first pixel and channel of each tile. At an edge, a tile overlaps the previous
    /// one and rewrites some elements.
    #[inline(always)]
    fn for_each_tile<const WIDTH: usize, const SIDE: usize>(
        &self,
        end: usize,
        step: usize,
        mut tile: impl FnMut(usize, usize),
    ) {
        let last_channel = self.channels.saturating_sub(SIDE);
        let band_bytes = if self.plane % CONFLICT_STRIDE == 0 {
            CONFLICTING_PLANE_BAND_BYTES
        } else {
            PLANE_BAND_BYTES
        };
        let mut start = 0;
        while start < end {
            let stop = end.min(start + band_bytes / WIDTH);
            let mut channel = 0;
            while channel < self.channels {
                let mut pixel = start;
                while pixel < stop {
                    tile(pixel.min(end - step), channel.min(last_channel));
                    pixel += step;
                }
                channel += SIDE;
            }
            start = stop;
        }
    }

    /// Returns an element's byte offsets in the packed operand and in the planar operand.
    #[inline(always)]
    fn element_offsets<const WIDTH: usize>(&self, pixel: usize, channel: usize) -> (usize, isize) {
        (
            (pixel * self.channels + channel) * WIDTH,
            channel as isize * self.plane + (pixel * WIDTH) as isize,
        )
    }

    /// Returns true if a tile has a channel for `register`. Pixels of wide elements always fill a segment.
    #[inline(always)]
    fn has_channel<const SIDE: usize>(&self, register: usize) -> bool {
        SIDE <= 4 || register < self.channels
    }

    #[inline(always)]
    unsafe fn pack<V: ByteVector, const WIDTH: usize, const SIDE: usize>(
        &self,
        pixel: usize,
        channel: usize,
    ) {
        let (packed, planar) = self.element_offsets::<WIDTH>(pixel, channel);
        // SAFETY: each plane that is read has the tile's pixels, and each segment starts in one of them.
        unsafe {
            let (mut dst, src) = (self.first[DST].add(packed), self.first[SRC].offset(planar));
            let mut registers = [V::zero(); SIDE];
            for index in 0..SIDE {
                let plane = if self.has_channel::<SIDE>(index) {
                    index as isize * self.plane
                } else {
                    0
                };
                registers[index] = V::load(src.offset(plane));
            }
            let pixels = transpose_segments::<V, WIDTH, SIDE>(registers);
            for segment in 0..V::SEGMENTS {
                for index in 0..SIDE {
                    self.bounds.check(dst, SEGMENT);
                    pixels[index].segment(segment).store(dst);
                    dst = dst.wrapping_add(self.channels * WIDTH);
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn unpack<V: ByteVector, const WIDTH: usize, const SIDE: usize>(
        &self,
        pixel: usize,
        channel: usize,
    ) {
        let (packed, planar) = self.element_offsets::<WIDTH>(pixel, channel);
        let pitch = self.channels * WIDTH;
        // SAFETY: each segment starts in one of the tile's pixels, and each plane that is written contains
        // those pixels.
        unsafe {
            let (mut dst, mut src) = (self.first[DST].offset(planar), self.first[SRC].add(packed));
            self.bounds
                .check(src, (SIDE * V::SEGMENTS - 1) * pitch + SEGMENT);
            let mut registers = [V::zero(); SIDE];
            for index in 0..SIDE {
                registers[index] = V::load_segments(|segment| src.add(segment * SIDE * pitch));
                src = src.wrapping_add(pitch);
            }
            let planes = transpose_segments::<V, WIDTH, SIDE>(registers);
            for index in 0..SIDE {
                if self.has_channel::<SIDE>(index) {
                    planes[index].store(dst);
                }
                dst = dst.wrapping_offset(self.plane);
            }
        }
    }

    /// Four channels of small elements fill whole segments, so they need only four registers.
    #[inline(always)]
    unsafe fn unpack_four<V: ByteVector, const WIDTH: usize, const SIDE: usize>(
        &self,
        pixel: usize,
    ) {
        // SAFETY: the tile's pixels are four dense registers, and each of the four planes has one.
        unsafe {
            let (dst, src) = (
                self.first[DST].add(pixel * WIDTH),
                self.first[SRC].add(pixel * 4 * WIDTH),
            );
            self.bounds.check(src, 4 * size_of::<V>());
            let mut registers = [V::zero(); 4];
            for index in 0..4 {
                registers[index] =
                    V::load_segments(|segment| src.add((4 * segment + index) * SEGMENT));
            }
            let planes = perfect_shuffle::<V, WIDTH, 4>(registers, SIDE.ilog2());
            for channel in 0..4 {
                planes[channel].store(dst.offset(channel as isize * self.plane));
            }
        }
    }
}
