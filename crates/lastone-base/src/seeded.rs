//! The same cases on every run. `LASTONE_SEED` picks others, and `LASTONE_EFFORT` multiplies their number.

use proptest::test_runner::{Config, RngSeed};

fn setting(name: &str) -> u32 {
    std::env::var(name).map_or(1, |value| value.parse().unwrap())
}

pub fn seed() -> u64 {
    setting("LASTONE_SEED").into()
}

/// The `quick` size of a test, times the effort.
pub fn scaled(quick: usize) -> usize {
    quick * setting("LASTONE_EFFORT") as usize
}

/// Every third of a list of slow cases, and from an effort of 3 on all of them.
pub fn sampled<T>(cases: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
    let step = 3usize.div_ceil(scaled(1));
    cases.into_iter().skip(seed() as usize % step).step_by(step)
}

pub fn seeded(cases: usize) -> Config {
    Config {
        cases: scaled(cases) as u32,
        rng_seed: RngSeed::Fixed(seed()),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
