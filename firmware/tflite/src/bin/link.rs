//! Holds the models and nothing else. It does not link if they need panic, formatting or allocator code.
#![no_std]
#![no_main]

use core::hint::black_box;

macro_rules! models {
    ($($name:ident: $path:literal, $input:literal;)+) => {
        $(#[path = $path] mod $name;)+

        #[cortex_m_rt::entry]
        fn main() -> ! {
            $(black_box($name::infer as *const ());)+
            loop {
                cortex_m::asm::wfi();
            }
        }
    };
}
include!(concat!(env!("MODELS"), "/list.rs"));

#[path = "../../../src/never_panics.rs"]
mod never_panics;
