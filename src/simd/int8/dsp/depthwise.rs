//! The depthwise kernel. It computes four channels of one pixel at a time, in 11 instructions per tap.

use core::arch::asm;
use core::mem::offset_of;

use super::{WORD, entry_offset, for_each_channel_range, pack_offsets};
use crate::simd::int8::{DepthwiseArgs, Filters, Multiplier, Tap, portable};

/// The unroll factor, which is the number of taps in a 3×3 window.
const UNROLLED: usize = 9;
const STEP_INSTRUCTIONS: usize = 11;

#[repr(C)]
struct Frame {
    multipliers: *const Multiplier,
    output: *mut i8,
    zero_point: i32,
    /// Nonzero if any multiplier has a left shift.
    has_left_shift: u32,
    taps: *const Tap,
    bias_end: *const i32,
    pixels: usize,
    channels: usize,
    /// The distance from the end of one pixel's channels to the start of the next pixel's.
    input_gap: usize,
    output_gap: usize,
    entry: usize,
}

#[rustfmt::skip]
macro_rules! store_output {
    ($sum:literal) => { concat!(
        "ldrd r3, r10, [r0], #8\n",
        requantize!($sum, "r3", "r10", "r2"),
        "strb ", $sum, ", [r1], #1"
    ) };
}

#[inline(always)]
pub(crate) unsafe fn depthwise(filters: &Filters, args: &DepthwiseArgs<'_>) {
    debug_assert!(filters.multiplier_step == 1 && args.pixels > 0);
    if filters.count < WORD {
        for channel in 0..filters.count {
            // SAFETY: `depthwise_block` has the same preconditions, and `channel < filters.count`.
            unsafe { portable::depthwise_block::<1>(filters, args, channel) };
        }
        return;
    }
    // SAFETY: each block accesses four channels below `filters.count`, at the taps and pixels of `args`.
    // `r6`, `r7` and the stack pointer are restored.
    for_each_channel_range(filters.count, |first, channels| unsafe {
        let taps = args.taps.as_ptr_range();
        let frame = Frame {
            multipliers: filters.multipliers.add(first),
            output: args.output.add(first),
            zero_point: filters.output_zero.into(),
            has_left_shift: args.has_left_shift.into(),
            taps: taps.start,
            bias_end: filters.bias.add(first + channels),
            pixels: args.pixels,
            channels,
            input_gap: args.input_step.wrapping_sub(channels),
            output_gap: filters.count - channels,
            entry: entry_offset(args.taps.len(), UNROLLED, STEP_INSTRUCTIONS),
        };
        asm!(
            "push {{r6, r7}}",
            "add r1, r0, #32",
            "ldm r1, {{r1-r3}}",
            "push {{r1-r3}}",
            "ldm r0, {{r0-r7}}",
            "push {{r0-r7}}",
            locate_entry!(),
            "ldr r10, [sp, #{taps}]",
            "2:",
            "ldm r8!, {{r4-r7}}",
            "ldr pc, [sp, #{entry}]",
            ".p2align 2",
            "3:",
            ".rept {unrolled}",
            "ldrd r0, r1, [r10], #8",
            "ldr r0, [r11, r0]",
            "ldr r1, [r12, r1]",
            "sxtab16 r2, r9, r0",
            "sxtab16 r0, r9, r0, ror #8",
            "sxtb16 r3, r1",
            "sxtb16 r1, r1, ror #8",
            "smlabb r4, r2, r3, r4",
            "smlabb r5, r0, r1, r5",
            "smlatt r6, r2, r3, r6",
            "smlatt r7, r0, r1, r7",
            ".endr",
            "cmp r10, lr",
            "bne 3b",
            "ldm sp, {{r0-r3}}",
            "cbz r3, 4f",
            "ldrb r3, [r0, #5]",
            "lsls r4, r3",
            "ldrb r3, [r0, #13]",
            "lsls r5, r3",
            "ldrb r3, [r0, #21]",
            "lsls r6, r3",
            "ldrb r3, [r0, #29]",
            "lsls r7, r3",
            "4:",
            store_output!("r4"),
            store_output!("r5"),
            store_output!("r6"),
            store_output!("r7"),
            "strd r0, r1, [sp]",
            "add r11, r11, #4",
            "add r12, r12, #4",
            "ldrd r10, r2, [sp, #{taps}]",
            "cmp r8, r2",
            "bne 2b",
            // The next pixel starts again at the first channel.
            "ldrd r2, r3, [sp, #{pixels}]",
            "ldrd r4, r5, [sp, #{input_gap}]",
            "sub r0, r0, r3, lsl #3",
            "sub r8, r8, r3, lsl #2",
            "sub r12, r12, r3",
            "add r11, r4",
            "add r1, r5",
            "strd r0, r1, [sp]",
            "subs r2, #1",
            "str r2, [sp, #{pixels}]",
            "bne 2b",
            "add sp, #{frame}",
            "pop {{r6, r7}}",
            unrolled = const UNROLLED,
            taps = const offset_of!(Frame, taps),
            pixels = const offset_of!(Frame, pixels),
            input_gap = const offset_of!(Frame, input_gap),
            entry = const offset_of!(Frame, entry),
            frame = const size_of::<Frame>(),
            inout("r0") &raw const frame => _,
            inout("r8") filters.bias.add(first) => _,
            in("r9") pack_offsets(filters.input_zero),
            inout("r11") args.input.wrapping_add(first) => _,
            inout("r12") filters.weights.add(first) => _,
            in("lr") taps.end,
            out("r1") _, out("r2") _, out("r3") _, out("r4") _, out("r5") _, out("r10") _,
        );
    });
}
