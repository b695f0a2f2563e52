//! Counts the instructions and the stack that one call takes under QEMU.

use core::arch::asm;
use core::hint::black_box;

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

/// How many words below the stack pointer are watched.
const WATCHED: usize = 128 * 1024;
/// The nanoseconds in a tick of the timer.
const TICK: u32 = 40;
const PAINT: u32 = 0xA5C3_5A3C;

#[derive(Clone, Copy)]
pub struct Cost {
    pub instructions: u32,
    pub stack_bytes: usize,
}

pub struct Meter {
    timer: SYST,
    nanoseconds: u32,
    /// The instructions of a call that does nothing.
    overhead: u32,
}

impl Meter {
    /// An instruction takes so many `nanoseconds`: 2 to the power of QEMU's `-icount shift`.
    pub fn new(mut timer: SYST, nanoseconds: u32) -> Self {
        timer.set_clock_source(SystClkSource::Core);
        timer.set_reload(0xFF_FFFF);
        timer.enable_counter();
        let mut meter = Self {
            timer,
            nanoseconds,
            overhead: 0,
        };
        meter.overhead = meter.measure(&mut || ()).instructions;

        // SAFETY: the instructions do nothing.
        let known = meter.measure(&mut || unsafe { asm!(".rept 1000", "nop", ".endr") });
        assert!(
            known.instructions.abs_diff(1000) <= 2 + 2 * TICK / nanoseconds,
            "the clock does not count instructions"
        );
        let known = meter.measure(&mut || _ = black_box(&mut [0u32; 250]));
        assert!(
            (1000..1100).contains(&known.stack_bytes),
            "the stack is mismeasured"
        );
        meter
    }

    #[inline(never)]
    pub fn measure(&mut self, work: &mut dyn FnMut()) -> Cost {
        let work = black_box(work);
        let top = cortex_m::register::msp::read() as *mut u32;
        for depth in 1..=WATCHED {
            // SAFETY: this is free stack, and no interrupt is enabled.
            unsafe { top.sub(depth).write_volatile(PAINT) };
        }
        self.timer.clear_current();
        while SYST::get_current() == 0 {}
        let start = SYST::get_current();
        work();
        let ticks = start - SYST::get_current();
        let mut depth = WATCHED;
        // SAFETY: as above.
        while depth > 0 && unsafe { top.sub(depth).read_volatile() } == PAINT {
            depth -= 1;
        }
        assert!(
            depth < WATCHED && !self.timer.has_wrapped(),
            "the work is too large to measure"
        );
        Cost {
            instructions: (ticks * TICK + self.nanoseconds / 2) / self.nanoseconds - self.overhead,
            stack_bytes: depth * size_of::<u32>(),
        }
    }
}
