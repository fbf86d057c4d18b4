//! Standards and mends in words.

use crate::analysis::{Concern, Mend, Reading, Remedy, Standard, Standing};
use crate::campaign::Scenario;
use crate::report::wording::{Cast, listed, percent};

/// The store that a standard of supply is about.
pub fn store(standard: &Standard) -> String {
    standard.metric.name.trim_start_matches("need_met.").replace('_', " ")
}

/// What it means for a measure to lie where it does, as a sentence with no full stop.
pub fn claim(cast: &Cast, standard: &Standard, standing: Standing) -> String {
    let side = cast.title(standard.metric.side.as_deref());
    match (standard.concern, standing) {
        (Concern::Fairness, Standing::Above) => format!("{side} wins more than its share"),
        (Concern::Fairness, Standing::Below) => format!("{side} wins less than its share"),
        (Concern::Fairness, Standing::Within) => format!("{side} wins about its share"),
        (Concern::Difficulty, Standing::Above) => format!("{side} can hardly lose"),
        (Concern::Difficulty, Standing::Below) => format!("{side} can hardly win"),
        (Concern::Difficulty, Standing::Within) => format!("{side} faces a fair challenge"),
        (Concern::Survival, Standing::Within) => format!("{side} is seldom wiped out"),
        (Concern::Survival, _) => format!("{side} is often wiped out"),
        (Concern::Supply, Standing::Within) => format!("{side} has enough {}", store(standard)),
        (Concern::Supply, _) => format!("{side} runs short of {}", store(standard)),
        (Concern::Suspense, Standing::Within) => "The campaign is still open at halfway".into(),
        (Concern::Suspense, _) => "The campaign is decided by halfway".into(),
        (Concern::Snowball, Standing::Within) => format!("The first battle hardly snowballs for {side}"),
        (Concern::Snowball, _) => format!("The first battle snowballs for {side}"),
        (Concern::Strength, Standing::Within) => format!("{side} still has an army at the end"),
        (Concern::Strength, _) => format!("{side} is worn to a remnant"),
        (Concern::Draws, Standing::Within) => "Few campaigns are drawn".into(),
        (Concern::Draws, _) => "Many campaigns are drawn".into(),
        (Concern::Recovery, Standing::Within) => "Recovery is as printed".into(),
        (Concern::Recovery, _) => format!("A printed {} is not what armies regain", printed(standard)),
    }
}

/// The printed share that a standard of recovery is about.
pub fn printed(standard: &Standard) -> String {
    percent(standard.low.midpoint(standard.high))
}

/// A figure of a standard's measure: `41%`, or for the snowball `12 pts`.
pub fn figure(standard: &Standard, value: f64) -> String {
    if standard.concern == Concern::Snowball { points(value) } else { percent(value) }
}

/// A gap between shares, in whole points.
pub fn points(gap: f64) -> String {
    let points = (gap * 100.0).round() + 0.0;
    format!("{points} pt{}", if points.abs() == 1.0 { "" } else { "s" }).replace('-', "−")
}

fn fault(concern: Concern) -> &'static str {
    match concern {
        Concern::Fairness => "the campaign is unfair",
        Concern::Difficulty => "it is too hard or too easy",
        Concern::Survival => "an army is often wiped out",
        Concern::Supply => "stores run short",
        Concern::Suspense => "it is decided by halfway",
        Concern::Snowball => "the first battle snowballs",
        Concern::Strength => "an army is worn to a remnant",
        Concern::Draws => "many campaigns are drawn",
        Concern::Recovery => "recovery strays from the printed shares",
    }
}

/// A label, and what to change with what came of it.
pub fn advice(scenario: &Scenario, reading: &Reading, mend: Option<&Mend>) -> (&'static str, String) {
    let Some(Mend { remedy, after, cures, brings }) = mend else {
        return ("No mend found.", "No single change that was tried comes near to mending it.".into());
    };
    let change = match remedy {
        Remedy::Set { key, value } => {
            let before = remedy.replaces(scenario).map_or(String::new(), |before| format!(" from {before}"));
            format!("Change `{key}`{before} to {value}")
        }
        Remedy::Variant(name) => format!("Play the variant `{name}`"),
        Remedy::SwitchOff(rule) => format!("Switch off `{rule}`"),
    };
    let (what, after) = (Cast::of(scenario).describe(&reading.standard.metric), figure(&reading.standard, after.value));
    let mut text = match reading.standard.concern {
        Concern::Recovery => format!("{change}, and what is really regained becomes {after}."),
        Concern::Supply => format!("{change}, and {after} of the need is met."),
        _ => format!("{change}, and {what} becomes {after}."),
    };
    if !brings.is_empty() {
        text +=
            &format!(" But it brings or worsens a fault: {}.", listed(brings.iter().map(|&concern| fault(concern))));
    }
    if remedy.changes_an_assumption(scenario) {
        text += " That setting is one of the scenario's assumptions.";
    }
    (if *cures { "To mend it:" } else { "To ease it:" }, text)
}
