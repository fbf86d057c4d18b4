//! An `--out` folder holds one result, and its `run.json` repeats that result.

use std::fs;
use std::process::Stdio;

use crate::binary::{Desk, EVEN_ARMIES, assert_says};
use crate::keeping::files;

const SOURCES: [(&str, &str); 7] = [
    ("even.toml", EVEN_ARMIES),
    (
        "my.toml",
        "extends = 'even.toml'\nturns = 3\nsides.blue.roster = 'a.csv'\nvariants.other.sides.blue.roster = 'b.csv'
        policies.keep.disband = false
        assumptions.'recovery.draw' = { why = 'A guess.', range = '50%..70%' }",
    ),
    ("a.csv", "troops;name;count\nline;Jäger;2\n"),
    ("b.csv", "troops,name,hits\nline,Jäger,7\n"),
    ("short.toml", "turns = 2\nsides.red.roster = 'b.csv'"),
    ("whole.toml", "extends = 'starter'"),
    ("games.csv", "game;side;result;strength;lost\n1;blue;win;1.200;12,5%\n1;red;loss;960,5;400\n"),
];

#[test]
fn a_run_json_alone_repeats_each_command_with_all_its_flags() {
    for (command, flags) in [
        ("run", "--precision 5% --variant other"),
        ("compare", "other short.toml whole.toml --margin 20% --set recovery.winner=90% --runs 300"),
        ("compare", "--set sides.blue.units.Jäger.count=4 --set sides.blue.recovery.loser.back_on=4+ --runs 300"),
        ("sweep", "turns=2,3 recovery.loser=30%..40% --measure blue.snowball --precision 5%"),
        ("sweep", "sides.blue.roster=a.csv,b.csv --runs 300"),
        ("sweep", "sides.blue.units=[],[{troops='line'}] --runs 300"),
        ("tune", "turns=2..3 --target battles=3 --precision 5%"),
        ("sensitivity", "turns=2..3 --measure battles --against short.toml --worlds 3 --precision 5%"),
        ("policies", "--measure final_strength --margin 0.001% --precision 5%"),
        ("trace", "--run 7 --against short.toml --seed 5"),
        ("trace", "--worst --side red --against other --runs 300"),
        ("check", "--runs 300"),
    ] {
        let desk = Desk::with(&SOURCES);
        let printed = desk.run(&format!("{command} my.toml {flags} --out first"));
        SOURCES.iter().for_each(|(name, _)| fs::remove_file(desk.path(name)).unwrap());
        assert_eq!(desk.run(&format!("{command} first/run.json --out again")), printed, "{command} {flags}");
        assert!(files(&desk, "first") == files(&desk, "again"), "{command} {flags}");
    }
}

#[test]
fn the_run_json_of_a_fit_holds_its_games() {
    let desk = Desk::with(&SOURCES);
    desk.run("fit my.toml games.csv --runs 300 --out first");
    SOURCES.iter().for_each(|(name, _)| fs::remove_file(desk.path(name)).unwrap());
    desk.run("fit first/run.json --out again");
    let (mut first, again) = (files(&desk, "first"), files(&desk, "again"));
    let overlay = desk.read("first/fitted.toml").replace("../my.toml", "../first/run.json");
    first.insert("fitted.toml".into(), overlay.into());
    assert!(first == again);
}

#[test]
fn what_is_typed_beats_what_is_stored_and_another_command_takes_only_the_scenario() {
    let desk = Desk::with(&SOURCES);
    desk.run("sweep my.toml turns=2,3 --runs 100 --margin 5% --out first");
    desk.run("sweep first/run.json turns=4,5 --margin 2% --out again");
    let stored: serde_json::Value = serde_json::from_str(&desk.read("again/run.json")).unwrap();
    assert_eq!((stored["margin"].as_f64(), stored["arguments"]["dials"][0].as_str()), (Some(0.02), Some("turns=4,5")));
    assert_eq!(desk.rows("again/sweep.csv")[0]["turns"], "4");
    assert_says(&desk.attempt("tune first/run.json").err, "`tune` needs one setting and its values");
    assert_says(&desk.attempt("tune my.toml turns=2,3").err, "`tune` needs a target");
    assert_says(&desk.attempt("sweep my.toml").err, "`sweep` needs a setting and its values");
    assert_says(&desk.attempt("fit my.toml").err, "`fit` needs a sheet of games");

    desk.run("compare my.toml short.toml --runs 100 --out compared");
    assert_says(
        &desk.attempt("compare compared/run.json --variant other").err,
        "name `short.toml` on the command line",
    );
    let both = desk.attempt("sweep my.toml sides.blue.roster=a.csv,b.csv sides.blue.units.1.count=1,2 --out both");
    assert_says(&both.err, "`run.json` cannot hold `sides.blue.roster` beside another setting of the same units");
}

#[test]
fn another_command_is_refused_before_it_plays_until_the_files_are_gone() {
    let desk = Desk::with(&SOURCES);
    desk.run("compare my.toml --runs 100 --out out");
    let before = files(&desk, "out");
    let refused = desk.attempt("run even.toml --runs 1000M --out out");
    assert_eq!((refused.code, &*refused.out), (2, ""));
    assert_says(&refused.err, "`out` holds the result of `compare`");
    assert!(files(&desk, "out") == before);
    before.keys().for_each(|name| fs::remove_file(desk.path("out").join(name)).unwrap());
    desk.run("trace even.toml --out out");
}

#[test]
fn the_same_command_leaves_no_chart_of_its_earlier_result() {
    let desk = Desk::with(&SOURCES);
    desk.run("run germany-1813 --runs 100 --out out");
    let earlier = files(&desk, "out");
    desk.run("run my.toml --runs 100 --out out");
    desk.run("run my.toml --runs 100 --out fresh");
    let fresh = files(&desk, "fresh");
    assert!(files(&desk, "out") == fresh && earlier.keys().any(|name| !fresh.contains_key(name)));
}

#[test]
fn of_two_commands_at_once_one_is_refused_and_the_other_is_whole() {
    let desk = Desk::with(&SOURCES);
    let commands = ["run my.toml --runs 100", "compare even.toml --runs 100"];
    let start =
        |command| desk.command(&format!("{command} --out both")).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
    let codes = commands.map(start).map(|child| child.unwrap().wait().unwrap().code().unwrap());
    assert!(codes == [0, 2] || codes == [2, 0], "{codes:?}");
    desk.run(&format!("{} --out alone", commands[usize::from(codes[0] != 0)]));
    assert!(files(&desk, "both") == files(&desk, "alone"));
}

/// A folder as the first release left it, whose list does not name the command.
fn folder_of_0_1(names: &[&str]) -> Desk {
    let desk = Desk::with(&SOURCES);
    let mut list =
        "# Files written by musterroll. It replaces only these, and only while they are unchanged.\n".to_owned();
    fs::create_dir(desk.path("out")).unwrap();
    for name in names {
        fs::write(desk.path("out").join(name), "123456789").unwrap();
        list += &format!("cbf43926-9 {name}\n");
    }
    fs::write(desk.path("out/.musterroll"), list).unwrap();
    desk
}

#[test]
fn a_folder_from_the_first_release_is_replaced_only_by_a_result_that_covers_it() {
    let desk = folder_of_0_1(&["run.json", "summary.csv", "dropped.png"]);
    desk.run("run my.toml --runs 100 --out out");
    desk.run("run my.toml --runs 100 --out fresh");
    assert!(files(&desk, "out") == files(&desk, "fresh"));

    let desk = folder_of_0_1(&["run.json", "summary.csv", "report.html"]);
    let before = files(&desk, "out");
    assert_says(&desk.attempt("run my.toml --runs 100 --out out").err, "holds `report.html` from another result");
    assert!(files(&desk, "out") == before);
}
