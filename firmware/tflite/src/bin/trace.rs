//! Prints a hash of each layer's output, for each model and input.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
use {cortex_m_semihosting::hprintln as println, panic_semihosting as _};

/// Prints the FNV-1a hash.
#[inline(never)]
fn observe(elements: &[i8]) {
    let mix = |hash: u32, &element: &i8| (hash ^ u32::from(element as u8)).wrapping_mul(16_777_619);
    println!("{}", elements.iter().fold(2_166_136_261, mix));
}

include!(concat!(env!("MODELS"), "/trace.rs"));

#[cfg(not(target_os = "none"))]
fn main() {
    trace_all();
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    trace_all();
    cortex_m_semihosting::debug::exit(Ok(()));
    unreachable!()
}
