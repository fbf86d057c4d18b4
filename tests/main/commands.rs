//! What the commands print and write.

use std::process::Stdio;

use itertools::Itertools;

use crate::binary::{Desk, EVEN_ARMIES, assert_says};
use crate::duel::DUEL;

fn desk() -> Desk {
    Desk::with(&[("even.toml", EVEN_ARMIES), ("duel.toml", DUEL)])
}

#[test]
fn each_file_starts_with_its_fixed_columns() {
    let desk = desk();
    desk.run("compare duel.toml --runs 1k --out out");
    desk.run("sweep duel.toml recovery.loser=50%..60%:5% turns=2,3 --runs 1k --out swept");
    for (name, columns) in [
        ("summary", "variant,side,metric,estimate,low,high\nbase,blue,"),
        (
            "attrition",
            "variant,side,turn,mean,low,high,p05,p25,p50,p75,p95,still_fighting\nbase,blue,0,20,20,20,20,20,20,20,20,1\n",
        ),
        ("outcomes", "variant,side,metric,value,runs\n"),
        ("differences", "variant,side,metric,difference,low,high,"),
        ("sweep", "recovery.loser,turns,side,metric,estimate,low,high\n50%,2,blue,"),
    ] {
        let text = desk.read(&format!("{}/{name}.csv", if name == "sweep" { "swept" } else { "out" }));
        assert!(text.starts_with(columns), "{name}: {}", &text[..200]);
    }
    assert!(desk.path("out/attrition.png").exists() && desk.path("out/differences.svg").exists());
}

#[test]
fn every_distribution_counts_every_run() {
    let desk = desk();
    desk.run("run even.toml --runs 1234 --out out");
    let rows = desk.rows("out/outcomes.csv");
    let runs = rows.iter().map(|row| ((&row["side"], &row["metric"]), row["runs"].parse::<u64>().unwrap()));
    let totals = runs.into_grouping_map().sum();
    assert!(totals.len() >= 4 && totals.values().all(|&runs| runs == 1234), "{totals:?}");
}

#[test]
fn nothing_is_written_without_out() {
    let desk = desk();
    assert!(desk.run("run even.toml --runs 1k").starts_with("Is it fair?"));
    assert_eq!(std::fs::read_dir(desk.path("")).unwrap().count(), 2);
}

#[test]
fn every_command_copes_with_a_single_run() {
    for command in ["run", "compare", "sensitivity", "policies", "check", "trace --typical"] {
        assert!(!desk().run(&format!("{command} even.toml --runs 1 --out out")).contains("NaN"), "{command}");
    }
}

#[test]
fn a_whole_file_stands_alone_and_a_part_is_laid_on() {
    let desk = Desk::with(&[("even.toml", EVEN_ARMIES), ("duel.toml", DUEL), ("short.toml", "turns = 2")]);
    desk.run("compare even.toml short.toml duel.toml --runs 1k --out out");
    let rows = desk.rows("out/attrition.csv");
    let blues = rows.iter().filter(|row| row["side"] == "blue").into_group_map_by(|row| &*row["variant"]);
    let shape = |variant: &str| (&*blues[variant][0]["mean"], blues[variant].len() - 1);
    assert_eq!(["base", "short", "duel"].map(shape), [("132", 10), ("132", 2), ("20", 3)]);
    assert!(!desk.rows("out/summary.csv").iter().any(|row| row["variant"] == "duel" && row["metric"].contains("merg")));
}

#[test]
fn a_trace_shows_where_two_rule_sets_part_or_that_they_never_do() {
    let desk = desk();
    // Blue's worst campaign starts with a defeat, and its best has none.
    let parted = desk.run("trace duel.toml --worst --against kind --runs 1k");
    assert_says(parted.lines().nth(1).unwrap(), "first part at: Turn 1");
    assert_says(&parted, "=== From there, under `kind` ===");
    assert_says(&desk.run("trace duel.toml --best --against kind --runs 1k"), "never part");
}

#[test]
fn a_target_out_of_reach_exits_with_1() {
    let finished = desk().attempt("tune duel.toml recovery.loser=0%..100%:50% --target blue.win_share=90% --runs 1k");
    assert_eq!(finished.code, 1);
    assert_says(&finished.out, "Nothing reaches the target");
}

#[test]
fn new_never_overwrites() {
    let desk = desk();
    assert_eq!(desk.attempt("new duel.toml").code, 2);
    assert_eq!(desk.read("duel.toml"), DUEL);
}

#[test]
fn every_listed_scenario_can_be_copied_and_checked() {
    let desk = desk();
    let listed = desk.run("list");
    let names =
        listed.lines().filter(|line| line.starts_with(char::is_lowercase)).filter_map(|line| line.split(' ').next());
    for (number, name) in names.enumerate() {
        desk.run(&format!("new {number}.toml --from {name}"));
        desk.run(&format!("check {number}.toml --runs 100"));
    }
    assert_says(&listed, "starter");
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let desk = desk();
    let mut command =
        desk.command("trace even.toml --set turns=500 --set recovery.loser=100% --set recovery.winner=100%");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(0), ""));
}

#[test]
fn completions_know_the_flags() {
    assert_says(&desk().run("completions bash"), "--precision");
}

#[test]
fn a_sweep_warns_once_when_its_key_misses_a_side() {
    let desk = Desk::with(&[("own.toml", &format!("sides.red.recovery.loser = '50%'\n{DUEL}"))]);
    let finished = desk.attempt("sweep own.toml recovery.loser=30%..70% --runs 100");
    assert_eq!((finished.code, finished.err.matches("warning:").count()), (0, 1), "{}", finished.err);
    assert_says(&finished.err, "red");
}
