//! Seeded random chains of operations, compared with plain index loops, and results recorded from NumPy.
//!
//! `RANKWISE_CHAINS` sets how many run, and `RANKWISE_FIRST_SEED` where they start:
//! `RANKWISE_CHAINS=1000000 cargo test --release --test differential`.

#[path = "../support/mod.rs"]
pub mod support;

mod arrays;
mod dynamic;
mod formulas;
mod indexing;
mod model;
#[cfg(feature = "nn")]
mod networks;
mod numpy;
mod order;
mod products;
mod typed;

use std::panic::catch_unwind;

use fastrand::Rng;

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| {
        text.parse()
            .unwrap_or_else(|_| panic!("{name} must be a number"))
    })
}

/// Runs one chain for each seed, taking `chains` in turn.
fn run(count: u64, chains: &[fn(&mut Rng)]) {
    let first = setting("RANKWISE_FIRST_SEED", 0);
    for seed in first..first + count {
        let chain = chains[seed as usize % chains.len()];
        let outcome = catch_unwind(|| chain(&mut Rng::with_seed(seed)));
        assert!(
            outcome.is_ok(),
            "repeat this failure with RANKWISE_FIRST_SEED={seed}"
        );
    }
}

fn chains() -> u64 {
    setting("RANKWISE_CHAINS", 2000)
}

#[test]
fn chains_on_dynamic_ranks() {
    use dynamic::chain;
    // Each step is compiled for each type that has it, so only `f32` has them all.
    let with_every_step = |rng: &mut Rng| {
        chain::<f32>(
            rng,
            &[
                &order::steps(),
                &indexing::steps(),
                &arrays::steps(),
                formulas::STEPS,
                products::STEPS,
                #[cfg(feature = "nn")]
                networks::STEPS,
            ],
        );
    };
    run(
        chains(),
        &[
            |rng| chain::<u8>(rng, &[&order::steps()]),
            |rng| chain::<u16>(rng, &[]),
            |rng| {
                chain::<f64>(
                    rng,
                    &[&order::steps(), &indexing::steps(), &arrays::steps()],
                )
            },
            with_every_step,
            with_every_step,
        ],
    );
}

#[test]
fn chains_on_static_ranks() {
    run(chains().div_ceil(4), &typed::CHAINS);
}

#[test]
fn sorts_and_selections() {
    use order::long_lanes;
    run(
        chains().div_ceil(40),
        &[long_lanes::<u8>, long_lanes::<f32>, long_lanes::<f64>],
    );
}
