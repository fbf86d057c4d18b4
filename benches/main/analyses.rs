//! Each analysis of the built-in `rank-and-file`, at 20k runs on every core.

use criterion::Criterion;
use musterroll::{Dial, Inquiry, Options, Presentation, Scenario};

pub fn each(criterion: &mut Criterion) {
    let scenario = Scenario::open("rank-and-file").unwrap();
    let variants: Vec<_> = scenario.variants().iter().map(|(name, _)| scenario.with_variant(name).unwrap()).collect();
    let grid: [Dial; 2] =
        ["recovery.loser=30%..70%:2%", "recovery.winner=50%..90%:2%"].map(|dial| dial.parse().unwrap());
    let target = "austria.final_strength=35%".parse().unwrap();
    let options = Options::with_runs(20_000);
    let results = musterroll::run(&scenario, &options).unwrap();

    let mut group = criterion.benchmark_group("analyses");
    let mut time = |name: &str, work: &dyn Fn()| {
        group.bench_function(name, |bencher| bencher.iter(work));
    };
    time("run", &|| drop(musterroll::run(&scenario, &options).unwrap()));
    time("files of a run", &|| drop(results.files().unwrap()));
    time("compare", &|| drop(musterroll::compare(&scenario, &variants, &options).unwrap()));
    time("sweep 21 by 21", &|| drop(musterroll::sweep(&scenario, &grid, &[], &options).unwrap()));
    time("tune", &|| drop(musterroll::tune(&scenario, &grid[0], &target, &options).unwrap()));
    time("sensitivity", &|| drop(musterroll::sensitivity(&scenario, &Inquiry::default(), &options).unwrap()));
    time("policies", &|| drop(musterroll::policies(&scenario, "win_share", &options).unwrap()));
}
