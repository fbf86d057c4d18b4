//! Costs, buying, strength by a formula, units that live on at 0, and measures with a condition.

mod buying;
mod conditions;
mod living_on;
mod model;
mod sentences;
mod strength;

use musterroll::campaign::BUILT_IN;
use musterroll::simulate::StoryEntry;
use musterroll::source::Document;
use musterroll::{Error, Options, Pick, Results, Scenario, run, trace};

/// A campaign with no luck in it. Blue wins its one battle, and nobody loses a hit.
const PARADE: &str = r#"
turns = 1
troops.foot = { arm = "infantry", stands = 10, cost = 100 }
troops.horse = { arm = "cavalry", stands = 4, cost = 150 }
sides.blue.units = [{ troops = "foot", count = 2 }, { troops = "horse" }]
sides.red.units = [{ troops = "foot", stands = 1000, cost = 500 }]
battle = { roll = "side.name == blue", losses = { winner = 0, draw = 0, loser = 0 } }
"#;

/// The parade with some keys laid over it.
fn parade(layer: &str) -> Result<Scenario, Error> {
    let read = |name, text| Document::from_text(name, text, BUILT_IN);
    Scenario::new(read("parade.toml", PARADE)?.with_file(&read("layer.toml", layer)?)?, "base")
}

/// The same, where blue alone buys, from its `gold`. `layer` goes on inside its `[buying]`.
fn shop(gold: i64, layer: &str) -> String {
    format!("tracks.side.gold = {gold}\n[sides.blue.buying]\npurse = 'gold'\n{layer}")
}

#[track_caller]
fn loaded(layer: &str) -> Scenario {
    parade(layer).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn played(layer: &str, runs: u64) -> Results {
    run(&loaded(layer), &Options::with_runs(runs)).unwrap_or_else(|error| panic!("{error}\n{layer}"))
}

#[track_caller]
fn refusal(layer: &str) -> String {
    parade(layer).err().unwrap_or_else(|| panic!("this was accepted:\n{layer}")).to_string()
}

#[track_caller]
fn mean(results: &Results, name: &str) -> f64 {
    results.get(name).unwrap_or_else(|| panic!("there is no measure {name}")).value
}

/// Some of blue's figures, in a campaign with no luck in it.
#[track_caller]
fn blues<const N: usize>(layer: &str, names: [&str; N]) -> [f64; N] {
    let results = played(layer, 4);
    names.map(|name| mean(&results, &format!("blue.{name}")))
}

#[track_caller]
fn told(layer: &str) -> String {
    let story = trace(&loaded(layer), &Pick::Run(1), None, &Options::with_runs(1)).unwrap().story;
    let line = |entry| if let StoryEntry::Line { text, .. } = entry { text + "\n" } else { String::new() };
    story.entries.into_iter().map(line).collect()
}
