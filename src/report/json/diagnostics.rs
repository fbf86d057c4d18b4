//! Errors, warnings and what `check` found.

use serde::{Serialize, Serializer};

use super::{each, rules};
use crate::analysis::Checkup;
use crate::source::{Error, LocatedDiagnostic, Severity};

impl Serialize for LocatedDiagnostic {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let place = self.location.as_ref();
        let view = object! {
            severity: match self.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "note",
            },
            message: &self.message,
            mend: &self.mend,
            file: place.map(|place| &place.file),
            line: place.map(|place| place.line),
            column: place.map(|place| place.column),
            span: place.map(|place| [place.span.start, place.span.end]),
            notes: &self.notes,
            text: self.to_string(),
        };
        view.serialize(out)
    }
}

/// The list of its diagnostics.
impl Serialize for Error {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.diagnostics().serialize(out)
    }
}

pub fn checkup(checkup: &Checkup) -> impl Serialize {
    object! {
        scenario: rules(&checkup.scenario),
        runs: checkup.runs,
        passed: checkup.passed(),
        examples: each(&checkup.examples, |example| object! {
            name: &example.name,
            about: &example.about,
            played_on: &example.played_on,
            failures: &example.diagnostics,
        }),
        turn_order: checkup.scenario.turn_order(),
        assumptions: each(checkup.scenario.assumptions(), |guess| object! {
            key: guess.key,
            why: guess.why,
            values: guess.range.values().to_vec(),
        }),
    }
}
