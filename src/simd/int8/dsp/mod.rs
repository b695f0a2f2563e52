//! The inner loops for the Cortex-M4 and M7. Each item has the preconditions of the item with the same name
//! in `portable`.
//!
//! `sxtb16` widens the even or the odd bytes of a word to 16 bits, and `smlad` adds two products of
//! those. The loops need all 14 registers, so each is one block of assembly, which also makes it the
//! same at every `opt-level`. They have this in common:
//!
//! - The accumulators are `r4` to `r7`. Values that do not fit in registers are in a `Frame`, which is pushed
//!   on the stack. `r6` and `r7` cannot be named as operands, so they are pushed too.
//! - The innermost loop is unrolled. If the length is not a multiple of the unroll factor, execution jumps
//!   into the middle of the first iteration.
//! - No load goes past the end of a row. The first word of a row contributes only the *head*: the 1 to 4
//!   elements after which the remainder is whole words. Words may be unaligned, which `ldr` allows.
//! - If the channel count is not a multiple of 4, the last block overlaps the previous one and recomputes
//!   some channels.

use core::arch::asm;

use super::{Multiplier, portable};

/// Scales the register `$sum` by a multiplier's fraction and right shift, and adds `$offset`.
///
/// `adds` subtracts 1 from a negative value, so that the carry of the shift rounds ties away from zero. A
/// shift by 0 preserves the carry of the `adds`, which adds that 1 back.
#[rustfmt::skip]
macro_rules! rescale {
    ($sum:literal, $fraction:literal, $shifts:literal, $offset:literal) => { concat!(
        "smmlar ", $sum, ", ", $sum, ", ", $fraction, ", ", $sum, "\n",
        "adds ", $sum, ", ", $sum, ", ", $sum, ", asr #31\n",
        "asrs ", $sum, ", ", $sum, ", ", $shifts, "\n",
        "adc ", $sum, ", ", $sum, ", ", $offset, "\n",
    ) };
}

/// As `rescale!`, and saturates to 8 bits.
#[rustfmt::skip]
macro_rules! requantize {
    ($sum:literal, $fraction:literal, $shifts:literal, $zero_point:literal) => { concat!(
        rescale!($sum, $fraction, $shifts, $zero_point),
        "ssat ", $sum, ", #8, ", $sum, "\n",
    ) };
}

/// Converts the offset in the frame's `{entry}` to an address in the loop at label 3.
macro_rules! locate_entry {
    () => {
        "adr.w r0, 3f
        ldr r1, [sp, #{entry}]
        add r0, r1
        orr r0, r0, #1
        str r0, [sp, #{entry}]"
    };
}

mod depthwise;
mod panel;
mod vector;

pub(crate) use depthwise::depthwise;
pub(crate) use panel::Panel;
pub(crate) use vector::multiply_vector;

/// The size of a word in bytes, which is also the number of channels in a block.
const WORD: usize = 4;

/// Returns the byte offset at which to enter an unrolled loop so that it executes `steps` steps. The loop
/// body has `unrolled` steps, each of `instructions` 32-bit instructions.
#[inline(always)]
fn entry_offset(steps: usize, unrolled: usize, instructions: usize) -> usize {
    let first_iteration_steps = steps.checked_sub(1).map_or(0, |rest| rest % unrolled + 1);
    (unrolled - first_iteration_steps) * instructions * WORD
}

/// Calls `body(first, channels)` for ranges that cover `0..count`. `count` is at least 4, and `channels` is a
/// multiple of 4.
#[inline(always)]
fn for_each_channel_range(count: usize, mut body: impl FnMut(usize, usize)) {
    let (mut first, mut channels) = (0, count - count % WORD);
    loop {
        body(first, channels);
        if first + channels == count {
            return;
        }
        (first, channels) = (count - WORD, WORD);
    }
}

/// Splits rows of one length into a head and whole words, and widens their elements.
#[derive(Clone, Copy)]
struct Widening {
    head: usize,
    words: usize,
    /// The negated zero point, in both halfwords.
    offsets: u32,
    /// The bytes of the first word that belong to the head.
    head_mask: u32,
    /// The zero point in the other bytes.
    padding: u32,
}

impl Widening {
    #[inline(always)]
    fn new(len: usize, zero_point: i8) -> Self {
        let words = len.saturating_sub(1) / WORD;
        let head = len - words * WORD;
        let head_mask = u32::MAX >> (8 * (WORD - head));
        Self {
            head,
            words,
            offsets: pack_offsets(zero_point),
            head_mask,
            padding: (u32::from(zero_point as u8) * 0x0101_0101) & !head_mask,
        }
    }

    /// Returns the widened even and odd elements of the head of `row`, padded with zeros.
    ///
    /// # Safety
    /// `row` has at least 4 elements.
    #[inline(always)]
    unsafe fn widen_head(&self, row: *const i8) -> [u32; 2] {
        let (even, odd);
        // SAFETY: `row` has at least 4 elements, and the instructions access only their operands.
        unsafe {
            let word = row.cast::<u32>().read_unaligned() & self.head_mask | self.padding;
            asm!(
                "sxtab16 {odd}, {offsets}, {word}, ror #8",
                "sxtab16 {word}, {offsets}, {word}",
                word = inout(reg) word => even,
                odd = out(reg) odd,
                offsets = in(reg) self.offsets,
                options(pure, nomem, nostack, preserves_flags),
            );
        }
        [even, odd]
    }
}

/// Returns the negated `zero_point` in both halves of a word.
#[inline(always)]
fn pack_offsets(zero_point: i8) -> u32 {
    u32::from(-i16::from(zero_point) as u16) * 0x0001_0001
}

#[inline(always)]
pub(crate) fn rescale(mut value: i32, multiplier: Multiplier, offset: i32) -> i32 {
    // SAFETY: the instructions touch only their operands and the flags.
    unsafe {
        asm!(
            "lsl {value}, {value}, {left}",
            rescale!("{value}", "{fraction}", "{shifts}", "{offset}"),
            value = inout(reg) value,
            left = in(reg) multiplier.left(),
            fraction = in(reg) multiplier.fraction,
            shifts = in(reg) multiplier.shifts,
            offset = in(reg) offset,
            options(pure, nomem, nostack),
        );
    }
    value
}

/// Selects each byte from `first` where `a >= b`, and from `second` otherwise.
#[inline(always)]
fn select<const N: usize>([a, b]: [[i8; N]; 2], [first, second]: [[i8; N]; 2]) -> [i8; N] {
    let word = |bytes: [i8; N]| {
        // SAFETY: the callers have checked that `N == WORD`.
        unsafe { core::mem::transmute_copy::<[i8; N], u32>(&bytes) }
    };
    let picked: u32;
    // SAFETY: the instructions access only their operands and the flags, and `N == WORD`.
    unsafe {
        asm!(
            "ssub8 {picked}, {a}, {b}",
            "sel {picked}, {first}, {second}",
            picked = out(reg) picked,
            a = in(reg) word(a),
            b = in(reg) word(b),
            first = in(reg) word(first),
            second = in(reg) word(second),
            options(pure, nomem, nostack),
        );
        core::mem::transmute_copy(&picked)
    }
}

#[inline(always)]
pub(crate) fn elementwise_max<const N: usize>(a: [i8; N], b: [i8; N]) -> [i8; N] {
    match N {
        WORD => select([a, b], [a, b]),
        _ => portable::elementwise_max(a, b),
    }
}

#[inline(always)]
pub(crate) fn elementwise_min<const N: usize>(a: [i8; N], b: [i8; N]) -> [i8; N] {
    match N {
        WORD => select([a, b], [b, a]),
        _ => portable::elementwise_min(a, b),
    }
}
