//! What the product says, on small campaigns whose truth is known.

mod claims;
mod exact;
mod names;
mod play;
mod sentences;
mod spelling;
mod twins;
mod verdicts;

use musterroll::parts::Answer;
use musterroll::{Options, Presentation, Report, Results, Scenario};

/// Five bloodless battles, each the toss of a coin.
const COINS: &str = r#"
turns = 5
troops.line = { arm = "infantry", stands = 100 }
sides.blue.units = [{ troops = "line" }]
sides.red.units = [{ troops = "line" }]
battle.roll = "d1000000"
battle.losses = { winner = 0, draw = 0, loser = 0 }
"#;

/// [`COINS`] with some lines of TOML laid over it.
fn coins_as_toml(changes: &str) -> String {
    fn lay(under: &mut toml::Table, over: toml::Table) {
        for (key, value) in over {
            match (under.get_mut(&key), value) {
                (Some(toml::Value::Table(under)), toml::Value::Table(over)) => lay(under, over),
                (_, value) => _ = under.insert(key, value),
            }
        }
    }
    let mut campaign = COINS.parse().unwrap();
    lay(&mut campaign, changes.parse().unwrap());
    campaign.to_string()
}

#[track_caller]
fn coins(changes: &str) -> Scenario {
    Scenario::from_text("coins.toml", &coins_as_toml(changes)).unwrap()
}

#[track_caller]
fn run(changes: &str) -> Results {
    musterroll::run(&coins(changes), &Options::with_runs(40_000)).unwrap()
}

#[track_caller]
fn report(changes: &str) -> Report {
    musterroll::report(&coins(changes), &Options::with_runs(10_000)).unwrap()
}

#[track_caller]
fn figure(results: &Results, name: &str) -> f64 {
    results.get(name).unwrap_or_else(|| panic!("no {name}")).value
}

/// Fair, snowballs, decided early, armies last.
fn answers(results: &Results) -> [Answer; 4] {
    results.verdicts().map(|ruling| ruling.answer)
}

fn words(result: &impl Presentation) -> String {
    result.answer().join("\n")
}

#[track_caller]
fn assert_never_says(text: &str, unexpected: &str) {
    assert!(!text.contains(unexpected), "did not expect {unexpected:?} in:\n{text}");
}
