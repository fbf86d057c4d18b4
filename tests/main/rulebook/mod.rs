//! The rules that every campaign plays by, against exact odds and figures worked out on paper.

mod club_recipes;
mod cookbook;
mod dice;
mod docs;
mod exact;
mod examples;
mod formulas;
mod house_rules;
mod laws;
mod layers;
mod odds;
mod turns;
mod umpire;

use musterroll::campaign::BUILT_IN;
use musterroll::simulate::StoryEntry;
use musterroll::source::Document;
use musterroll::{Error, Options, Pick, Results, Scenario, run, trace};

/// A campaign with no luck in it. Blue always wins and loses 2 hits a unit; red loses 4. Nothing is recovered.
const SKIRMISH: &str = r#"
turns = 1
troops.line = { arm = "infantry", stands = 6, hits_per_stand = 3, morale = 2 }
troops.horse = { arm = "cavalry", stands = 4, hits_per_stand = 3 }
sides.blue.units = [{ troops = "line", name = "a" }, { troops = "line", name = "b" }, { troops = "horse", name = "c" }]
sides.red.units = [{ troops = "line", stands = 30 }]
battle = { roll = "side.name == blue", losses = { winner = 2, draw = 3, loser = 4 } }

[measures]
a = "sum(if unit.name == 'a' then unit.hits else 0)"
b = "sum(if unit.name == 'b' then unit.hits else 0)"
c = "sum(if unit.name == 'c' then unit.hits else 0)"
"#;

/// The skirmish with some keys laid over it.
fn skirmish(layer: &str) -> Result<Scenario, Error> {
    let read = |name, text| Document::from_text(name, text, BUILT_IN);
    Scenario::new(read("skirmish.toml", SKIRMISH)?.with_file(&read("layer.toml", layer)?)?, "base")
}

const RUNS: u64 = 20_000;

#[track_caller]
fn played(scenario: Result<Scenario, Error>, runs: u64) -> Results {
    let results = scenario.and_then(|scenario| run(&scenario, &Options::with_runs(runs)));
    results.unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn play(layer: &str) -> Results {
    played(skirmish(layer), RUNS)
}

/// What is said of a skirmish that cannot be loaded.
#[track_caller]
fn refusal(layer: &str) -> String {
    skirmish(layer).err().unwrap_or_else(|| panic!("this was accepted:\n{layer}")).to_string()
}

#[track_caller]
fn mean(results: &Results, name: &str) -> f64 {
    results.get(name).unwrap_or_else(|| panic!("there is no measure {name}")).value
}

/// What blue's three units are left with.
#[track_caller]
fn hits(layer: &str) -> [f64; 3] {
    let results = play(layer);
    ["blue.a", "blue.b", "blue.c"].map(|name| mean(&results, name))
}

/// A measure's mean at the start and after each turn.
#[track_caller]
fn by_turn(results: &Results, side: Option<&str>, name: &str) -> Vec<f64> {
    let course = results.course(side, name).unwrap_or_else(|| panic!("there is no curve {name}"));
    course.points.iter().map(|point| point.mean.value).collect()
}

/// Within about four standard errors.
#[track_caller]
fn assert_about(results: &Results, name: &str, truth: f64) {
    let estimate = results.get(name).unwrap_or_else(|| panic!("there is no measure {name}"));
    assert!((estimate.value - truth).abs() <= 2.0 * estimate.half_width() + 1e-9, "{name}: {estimate:?}, not {truth}");
}

/// The headings and lines of one campaign's trace.
fn told(scenario: &Scenario, number: u64) -> Vec<String> {
    let story = trace(scenario, &Pick::Run(number), None, &Options::with_runs(1)).unwrap().story;
    let shown = |entry| match entry {
        StoryEntry::Heading { text, .. } | StoryEntry::Line { text, .. } => Some(text),
        StoryEntry::Mark(_) => None,
    };
    story.entries.into_iter().filter_map(shown).collect()
}
