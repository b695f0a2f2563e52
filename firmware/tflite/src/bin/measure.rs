//! Prints the instructions and the stack of one inference. QEMU has to run with `-icount shift=0`.
#![no_std]
#![no_main]

#[path = "../../../src/bin/bench/meter.rs"]
mod meter;

use core::hint::black_box;

use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;

macro_rules! models {
    ($($name:ident: $path:literal, $input:literal;)+) => {
        $(#[path = $path] mod $name;)+

        #[cortex_m_rt::entry]
        fn main() -> ! {
            let mut meter = meter::Meter::new(cortex_m::Peripherals::take().unwrap().SYST, 1);
            $({
                static INPUT: $name::Input = rankwise::include_npy!($input);
                let cost = meter.measure(&mut || _ = black_box(&$name::infer(black_box(&INPUT))));
                hprintln!("{} {}", cost.instructions, cost.stack_bytes);
            })+
            debug::exit(debug::EXIT_SUCCESS);
            unreachable!()
        }
    };
}
include!(concat!(env!("MODELS"), "/list.rs"));
