//! Transposes elements of 3 or 6 bytes, such as RGB pixels, by padding them to a power of two.

use core::array;
use core::hint::black_box;

use super::patch::{Patch, prefetch_row};
use crate::engine::copy::tuning::PADDED_BAND_ROWS;
use crate::simd::{
    self, CACHE_LINE, InstructionSet, Routine, SEGMENT, Shuffle, transpose_segments,
};

/// The bytes of whole elements in a segment.
const PACKED_BYTES: usize = 12;

/// Returns the number of trailing rows and columns that [`PaddedTiles`] leaves to its caller, or `None` if it
/// does not support `patch`.
///
/// A register is wider than the elements that it holds, and the excess bytes must be within the patch.
#[inline]
pub(super) fn compute_margin(patch: &Patch<'_>) -> Option<usize> {
    if !matches!(patch.width, 3 | 6) {
        return None;
    }
    let margin =
        (simd::shuffle_bytes()? / SEGMENT * (SEGMENT - PACKED_BYTES)).div_ceil(patch.width);
    (patch.src_rows.len().min(patch.dst_rows.len()) >= SEGMENT + margin).then_some(margin)
}

/// Copies the first matrix of a patch except for its margin, part of which it overwrites with unspecified
/// bytes.
pub(super) struct PaddedTiles {
    pub margin: usize,
    pub prefetches: bool,
}

/// `patch` must be valid, and `margin` must be the result of [`compute_margin`] for it.
impl Routine<&Patch<'_>> for PaddedTiles {
    type Output = ();

    #[inline(always)]
    unsafe fn run<I: InstructionSet>(self, patch: &Patch<'_>) {
        assert!(I::SHUFFLES);
        if const { I::SHUFFLES } {
            // SAFETY: `I` is supported, and a segment has `SIDE` elements of this width.
            unsafe {
                match patch.width {
                    3 => self.copy::<I::Shuffler, 4, 4>(*patch),
                    _ => self.copy::<I::Shuffler, 8, 2>(*patch),
                }
            }
        }
    }
}

/// Returns the shuffle indices that change the element stride from `old` to `new` bytes, in each segment.
#[inline]
fn make_restride_indices(old: usize, new: usize) -> [u8; 2 * SEGMENT] {
    array::from_fn(|byte| (byte % SEGMENT / new * old + byte % SEGMENT % new) as u8)
}

impl PaddedTiles {
    /// Copies the rows in order, so that each store's excess bytes are overwritten by the next store.
    ///
    /// # Safety
    /// As for the routine. The processor has `V`, and `SIDE` elements make [`PACKED_BYTES`] bytes.
    #[inline(always)]
    unsafe fn copy<V: Shuffle, const PADDED: usize, const SIDE: usize>(self, patch: Patch<'_>) {
        let (width, height) = (PACKED_BYTES / SIDE, SIDE * V::SEGMENTS);
        let (rows, columns) = (
            patch.src_rows.len() - self.margin,
            patch.dst_rows.len() - self.margin,
        );
        debug_assert!(width == patch.width && size_of::<V>() <= (height + self.margin) * width);
        // If the optimizer knew the indices, it would merge the shuffles into three times as many
        // instructions.
        let shuffle_indices = black_box([
            make_restride_indices(width, PADDED),
            make_restride_indices(PADDED, width),
        ]);
        // SAFETY: each tile ends before the margin, so its rows exist and its excess bytes are within
        // `patch`.
        unsafe {
            let (pad, unpad) = (
                V::load(shuffle_indices[0].as_ptr()),
                V::load(shuffle_indices[1].as_ptr()),
            );
            let compact_indices = V::load([0u32, 1, 2, 4, 5, 6, 7, 7].as_ptr().cast());
            for band in (0..rows).step_by(PADDED_BAND_ROWS) {
                for column in (0..columns).step_by(SIDE) {
                    let column = column.min(columns - SIDE);
                    let src = patch.src.wrapping_add(column * width);
                    let dst_rows: [*mut u8; SIDE] = array::from_fn(|row| {
                        patch.dst.wrapping_offset(patch.dst_rows[column + row])
                    });
                    if self.prefetches {
                        for dst in dst_rows {
                            for line in (0..PADDED_BAND_ROWS * width).step_by(CACHE_LINE) {
                                prefetch_row(dst.wrapping_add(band * width + line));
                            }
                        }
                    }
                    let mut next_row = band;
                    while next_row < rows.min(band + PADDED_BAND_ROWS) {
                        let row = next_row.min(rows - height);
                        let mut registers = [V::zero(); SIDE];
                        for (index, register) in registers.iter_mut().enumerate() {
                            let source = |segment: usize| {
                                src.wrapping_offset(
                                    *patch.src_rows.get_unchecked(row + segment * SIDE + index),
                                )
                            };
                            *register = V::load_segments(source).shuffle(pad);
                        }
                        for (register, dst) in transpose_segments::<V, PADDED, SIDE>(registers)
                            .iter()
                            .zip(dst_rows)
                        {
                            let packed = register.shuffle(unpad);
                            packed
                                .merge_words(packed, compact_indices)
                                .store(dst.add(row * width));
                        }
                        next_row += height;
                    }
                }
            }
        }
    }
}
