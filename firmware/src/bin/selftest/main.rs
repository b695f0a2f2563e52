//! Checks each family of operations against plain loops, with no allocator. A failure panics, which
//! makes QEMU exit with status 1.
#![no_std]
#![no_main]

mod elementwise;
mod memory;
mod movement;
mod numerics;
mod sizes;
mod support;
mod views;

use cortex_m_semihosting::{debug, hprintln};
use panic_semihosting as _;
use rankwise::Error;

type Test = fn() -> Result<(), Error>;

macro_rules! tests {
    ($($module:ident: $($test:ident),+;)+) => {
        &[$($((concat!(stringify!($module), "::", stringify!($test)), $module::$test)),+),+]
    };
}

const TESTS: &[(&str, Test)] = tests! {
    views: static_transforms, runtime_positions, runtime_extents, runtime_rank, callers_strides;
    elementwise: operators, large_results, assignment, zips, runtime_shapes;
    movement: joins, splits, runtime_joins, gathers;
    memory: aliased_copies, workspaces;
    numerics: reductions, runtime_reductions, products, runtime_products, solvers, networks;
    sizes: counts, strides, positions, workspace_requests, descriptors;
};

#[cortex_m_rt::entry]
fn main() -> ! {
    for (name, test) in TESTS {
        hprintln!("{}", name);
        test().unwrap();
    }
    hprintln!("{} tests passed", TESTS.len());
    debug::exit(debug::EXIT_SUCCESS);
    unreachable!()
}

/// The default handler would spin for ever.
#[cortex_m_rt::exception]
unsafe fn HardFault(frame: &cortex_m_rt::ExceptionFrame) -> ! {
    panic!("hard fault at {:#x}", frame.pc())
}
