//! The same scenario, seed and runs give the same results, however they are played.

use musterroll::machine::Processor;
use musterroll::simulate::StoryEntry;
use musterroll::{Options, Pick, Scenario, run, trace};

use crate::binary::{Desk, EVEN_ARMIES, assert_says};

fn sheets(desk: &Desk, folder: &str) -> [String; 4] {
    ["summary", "attrition", "outcomes", "differences"].map(|name| desk.read(&format!("{folder}/{name}.csv")))
}

#[test]
fn csv_bytes_are_the_same_on_any_threads_and_instruction_set() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    desk.run("compare even.toml --runs 20001 --threads 1 --out one");
    for processor in Processor::available() {
        let mut command = desk.command(&format!("compare even.toml --runs 20001 --threads 2 --out {}", processor.name));
        assert!(command.env("MUSTERROLL_SIMD", processor.name).output().unwrap().status.success());
        assert_eq!(sheets(&desk, processor.name), sheets(&desk, "one"), "{}", processor.name);
    }
}

#[test]
fn a_run_json_repeats_its_run() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    desk.run("run even.toml --variant generous --set turns=4 --seed 7 --precision 2% --out first");
    desk.run("run first/run.json --out again");
    for name in ["summary.csv", "attrition.csv", "outcomes.csv", "run.json"] {
        assert_eq!(desk.read(&format!("again/{name}")), desk.read(&format!("first/{name}")), "{name}");
    }
    assert!(desk.rows("again/summary.csv").iter().all(|row| row["variant"] == "generous"));
    assert_says(&desk.run("run first/run.json --seed 8 --runs 1k"), "1,000 campaigns, seed 8");
}

#[test]
fn a_run_json_repeats_a_comparison_in_which_a_setting_beat_a_variant() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    assert_says(
        &desk.run("compare even.toml --set sides.blue.recovery.loser=80% --runs 1k --out first"),
        "plays exactly as",
    );
    desk.run("compare first/run.json --out again");
    assert_eq!(sheets(&desk, "again"), sheets(&desk, "first"));
}

/// The last figure that a trace states for blue's whole army.
fn traced_hits(scenario: &Scenario, pick: Pick, runs: u64) -> i64 {
    let told = trace(scenario, &pick, None, &Options::with_runs(runs)).unwrap();
    let lines = told
        .story
        .entries
        .iter()
        .rev()
        .filter_map(|entry| if let StoryEntry::Line { text, .. } = entry { Some(text) } else { None });
    { lines }.find_map(|text| text.strip_prefix("Blue has ")?.split(' ').next()?.parse().ok()).unwrap()
}

#[test]
fn a_trace_tells_the_very_campaign_that_run_counted() {
    let scenario = Scenario::from_text("even.toml", EVEN_ARMIES).unwrap();
    let total = |runs: u64| -> i64 {
        let results = run(&scenario, &Options::with_runs(runs)).unwrap();
        results.distribution(Some("blue"), "final_hits").unwrap().0.iter().map(|&(hits, runs)| hits * runs as i64).sum()
    };
    assert_eq!(traced_hits(&scenario, Pick::Run(1), 1), total(1));
    for number in [2, 3, 512, 513, 1500, 4097] {
        assert_eq!(traced_hits(&scenario, Pick::Run(number), 1), total(number) - total(number - 1), "run {number}");
    }
}

#[test]
fn the_best_typical_and_worst_campaigns_rank_in_that_order() {
    let scenario = Scenario::from_text("even.toml", EVEN_ARMIES).unwrap().with_settings(&[("turns", "4")]).unwrap();
    let [best, typical, worst] =
        [Pick::Best(None), Pick::Typical, Pick::Worst(None)].map(|pick| traced_hits(&scenario, pick, 5000));
    assert!(best > typical && typical > worst, "{best}, {typical}, {worst}");
}

#[test]
fn a_fault_names_the_lowest_failing_run_on_any_threads() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES)]);
    let risky = "even.toml --set battle.roll=floor(d6/(d100+d1000-2))";
    let [one, two] = [1, 2].map(|threads| desk.attempt(&format!("run {risky} --threads {threads}")));
    assert_eq!((one.code, &one.err), (2, &two.err));
    let digits =
        one.err.split("run ").find_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u64>().ok());
    let number = digits.unwrap_or_else(|| panic!("{}", one.err));
    desk.run(&format!("run {risky} --runs {}", number - 1));
    assert_eq!(desk.attempt(&format!("trace {risky} --run {number}")).code, 2);
}
