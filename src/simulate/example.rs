//! Plays worked examples on the real engine, with their dice forced.

use itertools::Itertools;

use super::progress::{Listener, proceed};
use super::umpire::{IdleDice, judge};
use crate::campaign::{Rehearsal, Scenario};
use crate::machine::Processor;
use crate::source::{Diagnostic, Error, LocatedDiagnostic};

/// How one worked example went.
#[derive(Clone, Debug)]
pub struct ExampleOutcome {
    /// Its key under `[examples]`.
    pub name: String,
    /// What it shows.
    pub about: String,
    /// The file on whose rules it was played, if they are not those of the scenario.
    pub played_on: Option<String>,
    /// Each thing that did not hold, as finished text. It passed if there are none.
    pub failures: Vec<String>,
    /// The same as data.
    pub diagnostics: Vec<LocatedDiagnostic>,
}

/// Plays every worked example of a scenario, each on the rules of the file that holds it.
pub fn play_examples(scenario: &Scenario) -> Result<Vec<ExampleOutcome>, Error> {
    play_examples_for(scenario, &|_| {})
}

/// [`play_examples`], for a listener who may stop them.
pub fn play_examples_for(scenario: &Scenario, listener: Listener) -> Result<Vec<ExampleOutcome>, Error> {
    let processor = Processor::chosen().map_err(Error::new)?;
    let play = |rehearsal: Rehearsal| {
        let locate = |failure: &Diagnostic| rehearsal.scenario.document().sources.locate(failure);
        let diagnostics = failures(&rehearsal, processor).iter().unique().map(locate).collect_vec();
        let failures = diagnostics.iter().map(ToString::to_string).collect();
        ExampleOutcome {
            name: rehearsal.name,
            about: rehearsal.about,
            played_on: rehearsal.from,
            failures,
            diagnostics,
        }
    };
    let rehearsals = crate::campaign::rehearsals(scenario, || proceed(listener))?;
    rehearsals.into_iter().map(|rehearsal| proceed(listener).map(|()| play(rehearsal))).collect()
}

/// An example holds if its dice can be read so that it does: as a trace shows them or with each chance in its lowest
/// terms, and with or without those that make no difference. Otherwise the trace's way is the one reported, unless
/// only another fits the dice.
fn failures(rehearsal: &Rehearsal, processor: Processor) -> Vec<Diagnostic> {
    let rulings =
        |rehearsal: &Rehearsal| [IdleDice::LeftOut, IdleDice::Listed].map(|idle| judge(rehearsal, idle, processor));
    let in_lowest_terms = rulings(rehearsal);
    if in_lowest_terms.iter().any(|ruling| ruling.failures.is_empty()) {
        return Vec::new();
    }
    let all = rehearsal.as_traced().iter().flat_map(rulings).chain(in_lowest_terms).collect_vec();
    let best = all.into_iter().min_by_key(|ruling| (!ruling.failures.is_empty(), ruling.is_about_dice));
    best.unwrap_or_default().failures
}
