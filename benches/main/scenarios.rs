//! Loading, compiling and playing: each built-in, each rule, and larger campaigns.

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, Throughput};
use musterroll::campaign::{Plan, whole_scenarios};
use musterroll::{Options, Scenario};

fn open(file: &str) -> Scenario {
    Scenario::open(&format!("{}/benches/{file}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn play(group: &mut BenchmarkGroup<WallTime>, name: &str, scenario: &Scenario, runs: u64) {
    group.throughput(Throughput::Elements(runs)).bench_function(name, |bencher| {
        bencher.iter(|| musterroll::run(scenario, &Options::with_runs(runs)).unwrap());
    });
}

pub fn built_ins(criterion: &mut Criterion) {
    for name in whole_scenarios() {
        let mut group = criterion.benchmark_group(format!("built-ins/{name}"));
        let scenario = Scenario::open(name).unwrap();
        group.bench_function("load", |bencher| bencher.iter(|| Scenario::open(name).unwrap()));
        group.bench_function("compile", |bencher| bencher.iter(|| scenario.compile(Plan::default()).unwrap()));
        play(&mut group, "1k runs", &scenario, 1_000);
        play(&mut group, "100k runs", &scenario, 100_000);
    }
}

/// Each variant of `rules.toml` adds one rule to a bare campaign.
pub fn rules(criterion: &mut Criterion) {
    let (mut group, bare) = (criterion.benchmark_group("rules"), open("rules"));
    play(&mut group, "none", &bare, 200_000);
    for (rule, _) in bare.variants() {
        play(&mut group, &rule, &bare.with_variant(&rule).unwrap(), 200_000);
    }
}

pub fn scaling(criterion: &mut Criterion) {
    let units = r#"[{ troops = "line", count = 60 }, { troops = "line", stands = 4, count = 20 }]"#;
    for (file, runs) in [("quick", 1_000_000), ("rounds", 100_000)] {
        let (mut group, scenario) = (criterion.benchmark_group(format!("scaling/{file}")), open(file));
        play(&mut group, "as it is", &scenario, runs);
        let larger = scenario.with_settings(&[("sides.blue.units", units), ("sides.red.units", units)]).unwrap();
        play(&mut group, "ten times the units", &larger, runs);
        // With all losses recovered no campaign ends early, so every turn is played.
        for turns in ["10", "100"] {
            let settings = ["recovery.winner", "recovery.draw", "recovery.loser"].map(|key| (key, "99%"));
            let lasting = [&settings[..], &[("recovery.rounding", "up"), ("turns", turns)]].concat();
            play(&mut group, &format!("{turns} whole turns"), &scenario.with_settings(&lasting).unwrap(), runs);
        }
    }
}

/// Battles by rounds in which each unit aims at the weakest enemy, among more and more sides.
pub fn sides(criterion: &mut Criterion) {
    let (mut group, two) = (criterion.benchmark_group("sides"), open("rounds"));
    let army = two.document().get("sides.blue").unwrap().to_toml();
    for sides in [2, 4, 8] {
        let more = (2..sides).map(|side| (format!("sides.side_{side}"), army.clone()));
        let settings: Vec<_> = more.chain([("policies.merge_early.target".into(), "-target.hits".into())]).collect();
        play(&mut group, &sides.to_string(), &two.with_settings(&settings).unwrap(), 100_000);
    }
}

/// The same turns and armies among 4 players and among 32.
pub fn leagues(criterion: &mut Criterion) {
    for (file, schedule) in itertools::iproduct!(["quick", "rounds"], ["random", "swiss"]) {
        let mut group = criterion.benchmark_group(format!("leagues/{file}/{schedule}"));
        for players in [4, 32] {
            let half = (players / 2).to_string();
            let settings = [("schedule", schedule), ("sides.blue.players", &half), ("sides.red.players", &half)];
            play(&mut group, &players.to_string(), &open(file).with_settings(&settings).unwrap(), 20_000);
        }
    }
}
