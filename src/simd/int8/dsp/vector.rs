//! The matrix-vector kernel. It multiplies one patch by four filters at a time, in 23 instructions per 16
//! products, and needs no buffer.

use core::arch::asm;
use core::mem::offset_of;

use super::{WORD, Widening, entry_offset, for_each_channel_range};
use crate::simd::int8::{Filters, Multiplier, portable};

const UNROLLED: usize = 8;
const STEP_INSTRUCTIONS: usize = 23;

#[repr(C)]
struct Frame {
    multipliers: *const Multiplier,
    output: *mut i8,
    zero_point: i32,
    multiplier_bytes: usize,
    bias: *const i32,
    bias_end: *const i32,
    widened_head: [u32; 2],
    /// The number of bytes of the first word that are not part of the head.
    overshoot: usize,
    after_head: *const i8,
    entry: usize,
}

/// Multiplies the elements in `r0` and `r1` by the weights that `$load` loads, and adds the products to
/// `$sum`.
#[rustfmt::skip]
macro_rules! accumulate_products {
    ($sum:literal, $load:literal) => { concat!(
        $load, "
        sxtb16 r3, r2
        sxtb16 r2, r2, ror #8
        smlad ", $sum, ", r0, r3, ", $sum, "
        smlad ", $sum, ", r1, r2, ", $sum, "\n"
    ) };
}

/// `r11` points into the first filter and `r12` into the third. `r9` is the filter length.
macro_rules! accumulate_four_filters {
    () => {
        concat!(
            accumulate_products!("r5", "ldr r2, [r11, r9]"),
            accumulate_products!("r4", "ldr r2, [r11], #4"),
            accumulate_products!("r7", "ldr r2, [r12, r9]"),
            accumulate_products!("r6", "ldr r2, [r12], #4"),
        )
    };
}

#[rustfmt::skip]
macro_rules! store_output {
    ($sum:literal) => { concat!(
        "ldrb r10, [r0, #5]
        lsl ", $sum, ", ", $sum, ", r10
        ldrd r10, r12, [r0]
        add r0, r3\n",
        requantize!($sum, "r10", "r12", "r2"),
        "strb ", $sum, ", [r1], #1"
    ) };
}

#[inline(never)]
pub(crate) unsafe fn multiply_vector(filters: &Filters, patch: *const i8, output: *mut i8) {
    if filters.count < WORD || filters.len < WORD {
        // SAFETY: `portable::multiply_vector` has the same preconditions.
        return unsafe { portable::multiply_vector(filters, patch, output) };
    }
    let widening = Widening::new(filters.len, filters.input_zero);
    // SAFETY: `patch` has at least 4 elements. Each block reads `patch` and the weights, biases and
    // multipliers of four filters below `filters.count`, and writes their outputs. `r6`, `r7` and the stack
    // pointer are restored.
    for_each_channel_range(filters.count, |first, count| unsafe {
        let filters = filters.range(first, count);
        let frame = Frame {
            multipliers: filters.multipliers,
            output: output.add(first),
            zero_point: filters.output_zero.into(),
            multiplier_bytes: filters.multiplier_step * size_of::<Multiplier>(),
            bias: filters.bias,
            bias_end: filters.bias.add(count),
            widened_head: widening.widen_head(patch),
            overshoot: WORD - widening.head,
            after_head: patch.add(widening.head),
            entry: entry_offset(widening.words, UNROLLED, STEP_INSTRUCTIONS),
        };
        asm!(
            "push {{r6, r7}}",
            "add r1, r0, #32",
            "ldm r1, {{r1-r3}}",
            "push {{r1-r3}}",
            "ldm r0, {{r0-r7}}",
            "push {{r0-r7}}",
            locate_entry!(),
            "ldr r0, [sp, #{bias}]",
            // A block starts with its heads.
            "2:",
            "ldm r0!, {{r4-r7}}",
            "str r0, [sp, #{bias}]",
            "add r12, r11, r9, lsl #1",
            "ldrd r0, r1, [sp, #{widened_head}]",
            accumulate_four_filters!(),
            "ldrd r0, r10, [sp, #{overshoot}]",
            "sub r11, r11, r0",
            "sub r12, r12, r0",
            "ldr pc, [sp, #{entry}]",
            ".p2align 2",
            "3:",
            ".rept {unrolled}",
            "ldr r1, [r10], #4",
            "sxtab16 r0, r8, r1",
            "sxtab16 r1, r8, r1, ror #8",
            accumulate_four_filters!(),
            ".endr",
            "cmp r10, lr",
            "bne 3b",
            "add r11, r12, r9",
            "ldm sp, {{r0-r3}}",
            store_output!("r4"),
            store_output!("r5"),
            store_output!("r6"),
            store_output!("r7"),
            "strd r0, r1, [sp]",
            "ldrd r0, r1, [sp, #{bias}]",
            "cmp r0, r1",
            "bne 2b",
            "add sp, #{frame}",
            "pop {{r6, r7}}",
            unrolled = const UNROLLED,
            bias = const offset_of!(Frame, bias),
            widened_head = const offset_of!(Frame, widened_head),
            overshoot = const offset_of!(Frame, overshoot),
            entry = const offset_of!(Frame, entry),
            frame = const size_of::<Frame>(),
            inout("r0") &raw const frame => _,
            in("r8") widening.offsets,
            in("r9") filters.len,
            inout("r11") filters.weights => _,
            in("lr") patch.add(filters.len),
            out("r1") _, out("r2") _, out("r3") _, out("r4") _, out("r5") _,
            out("r10") _, out("r12") _,
        );
    });
}
