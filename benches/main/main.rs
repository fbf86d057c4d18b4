//! `cargo bench` runs them all, and `cargo bench -- rules/` one group.

mod analyses;
mod instructions;
mod scenarios;
mod sweeps;

use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = instructions::each, scenarios::built_ins, scenarios::rules, scenarios::scaling, scenarios::sides,
        scenarios::leagues, analyses::each, sweeps::against_one_run
}
criterion_main!(benches);
