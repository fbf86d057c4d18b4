//! Each analysis of the built-in `rank-and-file`, at 20k runs on every core.

use criterion::Criterion;
use musterroll::{Dial, Inquiry, Options, Pick, Presentation, Scenario};
use tempfile::NamedTempFile;

/// Forty made-up games, two in three of them won by the stronger side.
fn played_games() -> NamedTempFile {
    let rows = (0..40).map(|game| {
        let [first, second] = if game % 3 == 0 { ["loss", "win"] } else { ["win", "loss"] };
        format!(
            "{game},austria,{first},{},{}\n{game},russia,{second},50,{}\n",
            52 + game % 7,
            9 + game % 11,
            14 + game % 13
        )
    });
    let file = NamedTempFile::with_suffix(".csv").unwrap();
    std::fs::write(&file, "game,side,result,strength,lost\n".to_owned() + &rows.collect::<String>()).unwrap();
    file
}

pub fn each(criterion: &mut Criterion) {
    let scenario = Scenario::open("rank-and-file").unwrap();
    let variants: Vec<_> = scenario.variants().iter().map(|(name, _)| scenario.with_variant(name).unwrap()).collect();
    let grid: [Dial; 2] =
        ["recovery.loser=30%..70%:2%", "recovery.winner=50%..90%:2%"].map(|dial| dial.parse().unwrap());
    let target = "austria.final_strength=35%".parse().unwrap();
    let options = Options::with_runs(20_000);
    let results = musterroll::run(&scenario, &options).unwrap();
    let games = played_games();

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
    time("trace", &|| drop(musterroll::trace(&scenario, &Pick::Typical, None, &options).unwrap()));
    time("check", &|| drop(musterroll::check(&scenario, &options).unwrap()));
    time("fit", &|| drop(musterroll::fit(&scenario, games.path(), &options).unwrap()));
    time("report", &|| drop(musterroll::report(&scenario, &options).unwrap().files().unwrap()));
    time("policies", &|| drop(musterroll::policies(&scenario, "win_share", &options).unwrap()));
}
