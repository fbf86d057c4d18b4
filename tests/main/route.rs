//! The route, depots and rest, as "germany-1813" plays them.
//!
//! France starts in square 8 and advances upward, and Prussia in 9. The towns are Uetze (3), Meinersen (6),
//! Gifhorn (9), Weyhausen (12) and Cremlingen (15).

mod campaigns;
mod depots;
mod marches;
mod rest;

use musterroll::Scenario;
use musterroll::simulate::play_examples;

/// Players who stand still unless a test says otherwise, and no dice after a battle.
const STAGE: &str = r#"
extends = "germany-1813"
examples.gifhorn.enabled = false
examples.pursuit.enabled = false
policies.french = { order = "halt", pursue = false }
policies.prussian = { order = "halt", pursue = false }
sides = { france.policy = "french", prussia.policy = "prussian" }
rest.morale.enabled = false
"#;

const FRANCE_WINS: &str = r#"result = { france = "winner", prussia = "loser" }"#;
const FRANCE_ATTACKS: &str = r#"policies.french.order = "if turn == 1 then advance else halt""#;

fn starts(france: i64, prussia: i64) -> String {
    format!("sides.france.route.start = {france}\nsides.prussia.route.start = {prussia}")
}

/// Corps that start apart, in the squares of Meinersen and Gifhorn.
fn apart() -> String {
    starts(6, 9)
}

/// Plays a worked example with these changes to the scenario, and a script for each day. A battle whose result is
/// not given fails it, for want of dice.
#[track_caller]
fn play(given: &[&str], days: &[&str]) {
    let (given, days) = (given.join("\n"), days.join("\n[[examples.test.then]]\n"));
    let text = format!("{STAGE}[examples.test.given]\n{given}\n[examples.test]\n{days}");
    let outcomes = Scenario::from_text("test.toml", &text).and_then(|scenario| play_examples(&scenario));
    let outcomes = outcomes.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(outcomes.len(), 1);
    assert!(outcomes[0].failures.is_empty(), "{}", outcomes[0].failures.join("\n"));
}

/// A day on which France wins a battle, with more of the script.
fn french_victory(more: &str) -> String {
    format!("{FRANCE_WINS}\n{more}")
}

/// A day at whose end the corps stand in these squares.
fn squares(france: i64, prussia: i64) -> String {
    format!("expect.france.side.square = {france}\nexpect.prussia.side.square = {prussia}\n")
}
