//! What 40 points of a sweep cost, as a multiple of one `run`. Both are whole commands, at 512 runs.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use criterion::Criterion;

const SWEEPS: [(&str, &str); 4] = [
    ("italy-1809", "recovery.loser=31%..70%:1%"),
    ("italy-1809", "sides.austria.recovery.winner=61%..100%:1%"),
    ("sudan", "sides.column.recovery.loser=31%..70%:1%"),
    ("tricorne-wars", "recovery.loser=31%..70%:1%"),
];

fn time(arguments: &[&str]) -> Duration {
    let (mut command, began) = (Command::new(env!("CARGO_BIN_EXE_musterroll")), Instant::now());
    assert!(command.args(arguments).args(["--runs", "512"]).stdout(Stdio::null()).status().unwrap().success());
    began.elapsed()
}

pub fn against_one_run(criterion: &mut Criterion) {
    for (name, dial) in SWEEPS {
        let (mut sweeping, mut running) = (Duration::ZERO, Duration::ZERO);
        criterion.bench_function(&format!("sweeps/{name} {dial}"), |bencher| {
            bencher.iter_custom(|times| {
                let before = sweeping;
                for _ in 0..times {
                    running += time(&["run", name]);
                    sweeping += time(&["sweep", name, dial]);
                }
                sweeping - before
            });
        });
        if !running.is_zero() {
            println!("That is {:.1} times one run.\n", sweeping.div_duration_f64(running));
        }
    }
}
