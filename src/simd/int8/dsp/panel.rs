//! The panel kernel. It multiplies four patches by one filter at a time, in 13 instructions per 16 products.

use core::arch::asm;
use core::mem::offset_of;

use super::{Widening, entry_offset};
use crate::simd::int8::{Filters, Multiplier, PANEL_PATCHES};

const UNROLLED: usize = 8;
const STEP_INSTRUCTIONS: usize = 13;

/// One word of each patch, widened and split into its even and odd elements.
type Step = [[u32; 2]; PANEL_PATCHES];

#[repr(C)]
struct Frame {
    multipliers: *const Multiplier,
    output: *mut i8,
    pixel_step: usize,
    zero_point: i32,
    head: usize,
    buffer: *mut Step,
    bias_end: *const i32,
    entry: usize,
}

pub(crate) struct Panel<'a> {
    filters: &'a Filters,
    widening: Widening,
    frame: Frame,
}

/// Multiplies the weights in `r9` by the next `Step` of the panel, adds `$a` to `$d`, and writes the sums to
/// `r4` to `r7`.
#[rustfmt::skip]
macro_rules! accumulate_products {
    ($a:literal, $b:literal, $c:literal, $d:literal) => { concat!(
        "sxtb16 r8, r9
        sxtb16 r9, r9, ror #8
        ldm r10!, {{r0-r3}}
        smlad r4, r0, r8, ", $a, "
        smlad r4, r1, r9, r4
        smlad r5, r2, r8, ", $b, "
        smlad r5, r3, r9, r5
        ldm r10!, {{r0-r3}}
        smlad r6, r0, r8, ", $c, "
        smlad r6, r1, r9, r6
        smlad r7, r2, r8, ", $d, "
        smlad r7, r3, r9, r7"
    ) };
}

macro_rules! widen_word {
    () => {
        "ldr {even}, [{from}], #4
        sxtab16 {odd}, {offsets}, {even}, ror #8
        sxtab16 {even}, {offsets}, {even}
        strd {even}, {odd}, [{to}, #32]!"
    };
}

impl<'a> Panel<'a> {
    #[inline(always)]
    pub(crate) unsafe fn new(filters: &'a Filters, buffer: *mut i16, pixel_step: usize) -> Self {
        debug_assert!(filters.multiplier_step == 1 && buffer.cast::<Step>().is_aligned());
        let widening = Widening::new(filters.len, filters.input_zero);
        let frame = Frame {
            multipliers: filters.multipliers,
            output: core::ptr::null_mut(),
            pixel_step,
            zero_point: filters.output_zero.into(),
            head: widening.head,
            buffer: buffer.cast(),
            bias_end: filters.bias.wrapping_add(filters.count),
            entry: entry_offset(widening.words, UNROLLED, STEP_INSTRUCTIONS),
        };
        Self {
            filters,
            widening,
            frame,
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn load(&mut self, slot: usize, patch: *const i8) {
        debug_assert!(slot < PANEL_PATCHES);
        // SAFETY: `patch` consists of the head and `words` words, and the buffer has one `Step` for each of
        // them.
        unsafe {
            let to = self.frame.buffer.cast::<[u32; 2]>().add(slot);
            to.write(self.widening.widen_head(patch));
            asm!(
                "lsrs {count}, {count}, #1",
                "bcc 2f",
                widen_word!(),
                "2:",
                "beq 4f",
                "3:",
                widen_word!(),
                widen_word!(),
                "subs {count}, #1",
                "bne 3b",
                "4:",
                count = inout(reg) self.widening.words => _,
                from = inout(reg) patch.add(self.widening.head) => _,
                to = inout(reg) to => _,
                offsets = in(reg) self.widening.offsets,
                even = out(reg) _,
                odd = out(reg) _,
                options(nostack),
            );
        }
    }

    #[inline(always)]
    pub(crate) unsafe fn multiply(&mut self, output: *mut i8) {
        self.frame.output = output;
        // SAFETY: each filter reads its own weights, bias and multiplier and the loaded steps, and writes
        // its channel of the caller's four pixels. `r6`, `r7` and the stack pointer are restored.
        unsafe {
            asm!(
                "push {{r6, r7}}",
                "ldm r0, {{r0-r7}}",
                "push {{r0-r7}}",
                locate_entry!(),
                "ldrd r0, r10, [sp, #{head}]",
                // A filter starts with its head, which is added to the bias.
                "2:",
                "ldr r9, [r11]",
                "add r11, r0",
                "ldr r7, [lr], #4",
                accumulate_products!("r7", "r7", "r7", "r7"),
                "ldr pc, [sp, #{entry}]",
                ".p2align 2",
                "3:",
                ".rept {unrolled}",
                "ldr r9, [r11], #4",
                accumulate_products!("r4", "r5", "r6", "r7"),
                ".endr",
                "cmp r10, r12",
                "bne 3b",
                "ldm sp, {{r0-r3}}",
                "ldrd r8, r9, [r0], #8",
                "lsrs r10, r9, #8",
                "bne 5f",
                "4:",
                requantize!("r4", "r8", "r9", "r3"),
                requantize!("r5", "r8", "r9", "r3"),
                requantize!("r6", "r8", "r9", "r3"),
                requantize!("r7", "r8", "r9", "r3"),
                "strb r5, [r1, r2]",
                "strb r6, [r1, r2, lsl #1]",
                "add r2, r2, r2, lsl #1",
                "strb r7, [r1, r2]",
                "strb r4, [r1], #1",
                "strd r0, r1, [sp]",
                "ldrd r0, r10, [sp, #{head}]",
                "ldr r1, [sp, #{bias_end}]",
                "cmp lr, r1",
                "bne 2b",
                "b 6f",
                // A multiplier of 1 or more is rare.
                "5:",
                "lsl r4, r4, r10",
                "lsl r5, r5, r10",
                "lsl r6, r6, r10",
                "lsl r7, r7, r10",
                "b 4b",
                "6:",
                "add sp, #{frame}",
                "pop {{r6, r7}}",
                unrolled = const UNROLLED,
                head = const offset_of!(Frame, head),
                bias_end = const offset_of!(Frame, bias_end),
                entry = const offset_of!(Frame, entry),
                frame = const size_of::<Frame>(),
                inout("r0") &raw const self.frame => _,
                inout("r11") self.filters.weights => _,
                in("r12") self.frame.buffer.add(self.widening.words + 1),
                inout("lr") self.filters.bias => _,
                out("r1") _, out("r2") _, out("r3") _, out("r4") _, out("r5") _,
                out("r8") _, out("r9") _, out("r10") _,
            );
        }
    }
}
