//! Links the one case that `CASE` names at build time, or none. The difference in size is its flash.
#![no_std]
#![no_main]

use core::hint::black_box;

use rankwise_firmware::baselines::{loops, nalgebra as peer};
use rankwise_firmware::{classifier, formulas, kalman, rearrange};

/// Rows of `work: rankwise, loops, nalgebra`, named as `bench` prints them.
macro_rules! cases {
    ($($work:literal: $ours:expr, $loops:expr, $peer:expr;)+) => {
        &[$(
            (concat!($work, " rankwise"), $ours as *const ()),
            (concat!($work, " loops"), $loops as *const ()),
            (concat!($work, " nalgebra"), $peer as *const ()),
        )+]
    };
}

const CASES: &[(&str, *const ())] = cases! {
    "classify": classifier::classify, loops::classify, peer::classify;
    "kalman-4x2": kalman::step::<4, 2>, loops::step::<4, 2>, peer::step::<4, 2>;
    "kalman-9x6": kalman::step::<9, 6>, loops::step::<9, 6>, peer::step::<9, 6>;
    "permute-16x16x3": rearrange::permute::<16, 16, 3>, loops::permute::<16, 16, 3>, peer::permute::<256, 3>;
    "permute-6x10x20": rearrange::permute::<6, 10, 20>, loops::permute::<6, 10, 20>, peer::permute::<60, 20>;
    "add-16x24": rearrange::broadcast_add::<16, 24>, loops::broadcast_add::<16, 24>, peer::broadcast_add::<16, 24>;
    "add-100x3": rearrange::broadcast_add::<100, 3>, loops::broadcast_add::<100, 3>, peer::broadcast_add::<100, 3>;
    "blend-3": formulas::blend::<1, 3>, loops::blend::<1, 3>, peer::blend::<1, 3>;
    "distance-3": formulas::distance::<1, 3>, loops::distance::<1, 3>, peer::distance::<1, 3>;
    "blend-8x8": formulas::blend::<8, 8>, loops::blend::<8, 8>, peer::blend::<8, 8>;
    "distance-8x8": formulas::distance::<8, 8>, loops::distance::<8, 8>, peer::distance::<8, 8>;
};

const CHOSEN: *const () = match option_env!("CASE") {
    None => core::ptr::null(),
    Some(name) => {
        let mut position = 0;
        while !CASES[position].0.eq_ignore_ascii_case(name) {
            position += 1;
        }
        CASES[position].1
    }
};

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        black_box(CHOSEN);
    }
}

/// The smallest handler, so that a case with panic paths pays as little as it can for them.
#[panic_handler]
fn halt(_: &core::panic::PanicInfo<'_>) -> ! {
    cortex_m::asm::udf()
}
