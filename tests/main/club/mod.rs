//! What the product says of leagues and teams whose truth is known.

mod following;
mod organiser;
mod pooling;
mod teams;

use musterroll::{Options, Presentation, Results, Scenario};

/// Bloodless battles, in which the greater skill always wins and equals toss a coin. `ARMY` stands for an army.
const BLOODLESS: &str = r#"
troops.line = { arm = "infantry", stands = 100 }
tracks.side.skill = 0
battle.losses = { winner = 0, draw = 0, loser = 0 }
"#;

fn text(rules: &str) -> String {
    let roll = if rules.contains("battle.roll") { "" } else { "battle.roll = 'd1000000 + 1000000 * side.skill'" };
    format!("{BLOODLESS}{roll}\n{}", rules.replace("ARMY", "units = [{ troops = 'line' }]"))
}

#[track_caller]
fn league(rules: &str) -> Scenario {
    Scenario::from_text("league.toml", &text(rules)).unwrap()
}

#[track_caller]
fn run(rules: &str) -> Results {
    musterroll::run(&league(rules), &Options::with_runs(20_000)).unwrap()
}

fn words(result: &impl Presentation) -> String {
    result.answer().join("\n")
}

/// Within twice its interval, which is four standard errors.
#[track_caller]
fn assert_is(results: &Results, name: &str, truth: f64) {
    let seen = results.get(name).unwrap_or_else(|| panic!("no {name}"));
    assert!((seen.value - truth).abs() <= 2.0 * seen.half_width() + 1e-9, "{name} is {seen:?}, not {truth}");
}

#[track_caller]
fn assert_never_says(text: &str, unexpected: &str) {
    assert!(!text.contains(unexpected), "did not expect {unexpected:?} in:\n{text}");
}
