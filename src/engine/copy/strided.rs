//! Copies a block with any strides, with vector loops for the most common source strides.

use core::ptr::copy_nonoverlapping;

use super::tuning::{LONG_ELEMENT_BYTES, LONG_ROW_BYTES, MIN_VECTOR_RUN};
use super::{DST, SRC};
use crate::engine::nest::{Block, Cursor};
use crate::simd::{self, SEGMENT};

/// The value of `MOVE` in [`move_element`] for an element that needs more than two moves.
pub(super) const MULTIPLE_MOVES: usize = 0;

/// Calls a function that is generic over the constants of [`move_element`].
macro_rules! dispatch_by_width {
    ($width:expr, $function:ident($($argument:expr),*)) => {
        match $width {
            1 => $function::<1, true>($($argument),*),
            2 => $function::<2, true>($($argument),*),
            3 => $function::<2, false>($($argument),*),
            4 => $function::<4, true>($($argument),*),
            5..8 => $function::<4, false>($($argument),*),
            8 => $function::<8, true>($($argument),*),
            9..16 => $function::<8, false>($($argument),*),
            16 => $function::<16, true>($($argument),*),
            17..=32 => $function::<16, false>($($argument),*),
            33..=64 => $function::<32, false>($($argument),*),
            _ => $function::<MULTIPLE_MOVES, false>($($argument),*),
        }
    };
}
pub(super) use dispatch_by_width;

/// Copies `width` bytes with one move of `MOVE` bytes if `EXACT`, or else with two that may overlap.
///
/// # Safety
/// As for [`copy_nonoverlapping`]. The constants are those that `dispatch_by_width!` picks for `width`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn move_element<const MOVE: usize, const EXACT: bool>(
    src: *const u8,
    dst: *mut u8,
    width: usize,
) {
    const STEP: usize = 64;
    debug_assert!(if MOVE == MULTIPLE_MOVES {
        width == 0 || width > STEP
    } else {
        MOVE <= width && width <= 2 * MOVE
    });
    // SAFETY: no move is longer than `width`, and the last ends where the element does.
    unsafe {
        if MOVE != MULTIPLE_MOVES {
            copy_nonoverlapping(src, dst, MOVE);
            if !EXACT {
                copy_nonoverlapping(src.add(width - MOVE), dst.add(width - MOVE), MOVE);
            }
        } else if width >= LONG_ELEMENT_BYTES {
            copy_nonoverlapping(src, dst, width);
        } else {
            let mut copied = 0;
            while copied < width {
                // Clamping also prevents the optimizer from replacing the loop with a `memcpy` call.
                let offset = copied.min(width - STEP);
                copy_nonoverlapping(src.add(offset), dst.add(offset), STEP);
                copied += STEP;
            }
        }
    }
}

/// Returns true if there is a vector loop for a source `stride`, in bytes, and a dense destination.
pub(crate) fn has_vector_loop(stride: isize, width: usize) -> bool {
    matches!(width, 1 | 2 | 4 | 8)
        && [0, -1, 2, 3, 4]
            .iter()
            .any(|step| step * width as isize == stride)
}

/// Copies a block of elements of `width` bytes.
///
/// # Safety
/// The block is a valid copy.
pub(super) unsafe fn copy(block: &Block<2>, width: usize) {
    let Block { run, .. } = block;
    let is_fill = run.strides[SRC] == 0 && run.extent * width >= SEGMENT / 2;
    let has_loop = (is_fill || run.extent >= MIN_VECTOR_RUN)
        && run.strides[DST] == width as isize
        && has_vector_loop(run.strides[SRC], width);
    simd::run_vectorized(
        #[inline(always)]
        // SAFETY: `block` is a valid copy, and `has_loop` implies the stride preconditions of `copy_words`.
        move || unsafe {
            match (has_loop, width) {
                (true, 1) => copy_words::<u8>(*block),
                (true, 2) => copy_words::<u16>(*block),
                (true, 4) => copy_words::<u32>(*block),
                (true, _) => copy_words::<u64>(*block),
                (false, _) => copy_elements(block, width),
            }
        },
    );
}

/// As [`copy`], one element at a time.
///
/// # Safety
/// The block is a valid copy.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn copy_elements(block: &Block<2>, width: usize) {
    // SAFETY: `dispatch_by_width!` picks the constants for `width`.
    unsafe { dispatch_by_width!(width, move_elements(*block, width)) }
}

/// # Safety
/// `block` is a valid copy, and `MOVE` and `EXACT` are those that `dispatch_by_width!` selects for `width`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn move_elements<const MOVE: usize, const EXACT: bool>(block: Block<2>, width: usize) {
    for row in 0..block.rows.extent {
        let mut cursor = block.first.add_strides(&block.rows.strides, row);
        for _ in 0..block.run.extent {
            // SAFETY: both pointers address elements of `block`.
            unsafe { move_element::<MOVE, EXACT>(cursor[SRC], cursor[DST], width) };
            cursor = cursor.add_strides(&block.run.strides, 1);
        }
    }
}

/// # Safety
/// The block is a valid copy of words, with a dense destination run. [`has_vector_loop`] holds.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy_words<Word: Copy>(block: Block<2>) {
    let row_bytes = block.run.extent * size_of::<Word>();
    // SAFETY: each arm passes the source stride, which is one of these five, or a store size that fits in a
    // row.
    unsafe {
        match block.run.strides[SRC] / size_of::<Word>() as isize {
            0 => match row_bytes {
                8..16 => fill_short_rows::<Word, 8>(block),
                16..32 => fill_short_rows::<Word, 16>(block),
                32..64 => fill_short_rows::<Word, 32>(block),
                64..LONG_ROW_BYTES => fill_short_rows::<Word, 64>(block),
                LONG_ROW_BYTES..256 => fill_short_rows::<Word, LONG_ROW_BYTES>(block),
                _ => copy_with_step::<Word, 0>(block),
            },
            -1 => copy_with_step::<Word, -1>(block),
            2 => copy_with_step::<Word, 2>(block),
            3 => copy_with_step::<Word, 3>(block),
            _ => copy_with_step::<Word, 4>(block),
        }
    }
}

/// Fills each row with two stores of `BYTES`, which may overlap. A vector loop would have a scalar remainder.
///
/// # Safety
/// As for [`copy_with_step`] with a step of 0. A row has from `BYTES` to twice as many bytes.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn fill_short_rows<Word: Copy, const BYTES: usize>(block: Block<2>) {
    let lanes = BYTES / size_of::<Word>();
    debug_assert!((lanes..=2 * lanes).contains(&block.run.extent));
    let last = block.run.extent - lanes;
    for row in 0..block.rows.extent {
        let [dst, src] = block.first.add_strides(&block.rows.strides, row);
        let dst = dst.cast::<Word>();
        // SAFETY: the first store starts the row, and the second ends it.
        unsafe {
            let value = src.cast::<Word>().read_unaligned();
            (0..lanes).for_each(|lane| dst.add(lane).write_unaligned(value));
            if last > 0 {
                (0..lanes).for_each(|lane| dst.add(last + lane).write_unaligned(value));
            }
        }
    }
}

/// # Safety
/// The block is a valid copy of words. Along its run the destination is dense, and the source moves by `STEP`.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn copy_with_step<Word: Copy, const STEP: isize>(block: Block<2>) {
    debug_assert!(
        block.run.strides
            == [
                size_of::<Word>() as isize,
                STEP * size_of::<Word>() as isize
            ]
    );
    for row in 0..block.rows.extent {
        let [dst, src] = block.first.add_strides(&block.rows.strides, row);
        let (dst, src) = (dst.cast::<Word>(), src.cast::<Word>());
        // SAFETY: each index is within the run, which is not empty.
        unsafe {
            let first = src.read_unaligned();
            for index in 0..block.run.extent {
                let value = if STEP == 0 {
                    first
                } else {
                    src.offset(index as isize * STEP).read_unaligned()
                };
                dst.add(index).write_unaligned(value);
            }
        }
    }
}
