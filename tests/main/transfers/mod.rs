//! Things that pass between sides: the campaign's tracks, changes to the enemy's, takes, and units that change sides.

mod amounts;
mod model;
mod refusals;
mod turncoats;
mod whole_campaign;

use musterroll::campaign::BUILT_IN;
use musterroll::simulate::StoryEntry;
use musterroll::source::Document;
use musterroll::{Error, Options, Pick, Results, Scenario, check, run, trace};

/// One turn with no luck in it, in which Blue beats Red and nobody is hurt.
const RAID: &str = r#"
turns = 1
troops.line = { arm = "infantry", stands = 2, hits_per_stand = 3 }
troops.horse = { arm = "cavalry", stands = 4 }
sides.blue.units = [{ troops = "line", count = 3 }]
sides.red.units = [{ troops = "line", name = "guard" }, { troops = "horse", name = "saxons", hits = 3 }]
battle = { roll = "side.name == blue", losses = { winner = 0, draw = 0, loser = 0 } }
tracks = { side.gold = { start = 10, min = 0 }, campaign.pot = 0 }
measures.wealth = "side.gold + campaign.pot"
"#;

/// A third side, which has a bye in the first turn.
const WITH_A_BYE: &str = "schedule = [['blue', 'red'], ['blue', 'green']]\nsides.green.units = [{ troops = 'line' }]";

/// Three rounds in which nobody is hurt.
const BY_ROUNDS: &str = "battle = { model = 'rounds', rounds = 3, attack = 0 }";

/// The raid with some layers laid over it.
fn raid(layers: &[&str]) -> Result<Scenario, Error> {
    let read = |text| Document::from_text("raid.toml", text, BUILT_IN);
    Scenario::new(layers.iter().try_fold(read(RAID)?, |under, layer| under.with_file(&read(layer)?))?, "base")
}

#[track_caller]
fn played(scenario: Result<Scenario, Error>, runs: u64) -> Results {
    let results = scenario.and_then(|scenario| run(&scenario, &Options::with_runs(runs)));
    results.unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn means<const N: usize>(results: &Results, names: [&str; N]) -> [f64; N] {
    names.map(|name| results.get(name).unwrap_or_else(|| panic!("there is no measure {name}")).value)
}

/// Some measures of a raid that has no luck in it.
#[track_caller]
fn outcome<const N: usize>(layers: &[&str], names: [&str; N]) -> [f64; N] {
    means(&played(raid(layers), 10), names)
}

/// Within about four standard errors.
#[track_caller]
fn assert_about(results: &Results, name: &str, truth: f64) {
    let estimate = results.get(name).unwrap_or_else(|| panic!("there is no measure {name}"));
    assert!((estimate.value - truth).abs() <= 2.0 * estimate.half_width() + 1e-9, "{name}: {estimate:?}, not {truth}");
}

#[track_caller]
fn assert_tells(layers: &[&str], expected: &[&str]) {
    let story = trace(&raid(layers).unwrap(), &Pick::Run(1), None, &Options::with_runs(1)).unwrap().story;
    let line = |entry| if let StoryEntry::Line { text, .. } = entry { Some(text) } else { None };
    let lines: Vec<_> = story.entries.into_iter().filter_map(line).collect();
    assert!(lines.windows(expected.len()).any(|lines| lines == expected), "{lines:#?}");
}

/// What is wrong with each worked example.
fn failures(layers: &[&str]) -> Vec<String> {
    let checkup = check(&raid(layers).unwrap(), &Options::with_runs(10)).unwrap_or_else(|error| panic!("{error}"));
    assert!(!checkup.examples.is_empty());
    if checkup.passed() { Vec::new() } else { vec![format!("{:?}", checkup.examples)] }
}
