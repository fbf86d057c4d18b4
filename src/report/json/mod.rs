//! Results and errors as JSON, in the shapes that `docs/json.md` promises.
//!
//! Each shape is spelled out here, so that a change to a type inside cannot change it. Every key is always there, and
//! what does not apply is `null`.

#![allow(non_camel_case_types, reason = "`object!` names the type of each key after it")]

/// A value that serialises as an object with these keys. `#[serde(flatten)]` takes in the keys of another.
macro_rules! object {
    ($($(#[$attribute:meta])* $key:ident: $value:expr),* $(,)?) => {{
        #[derive(serde::Serialize)]
        struct Object<$($key),*> { $($(#[$attribute])* $key: $key),* }
        Object { $($key: $value),* }
    }};
}

mod diagnostics;
mod fit;
mod results;
mod review;
mod studies;
mod trace;

use serde::{Serialize, Serializer};

use super::Presentation;
use super::table::{DIGITS, significant};
use crate::analysis::{Checkup, Comparison, Estimate, Fit, Metric, Report, Results, Sensitivity, Sweep};
use crate::analysis::{Tournament, Tuning};
use crate::army::Scale;
use crate::campaign::Scenario;

/// A result that stands alone has its sentences beside its figures.
macro_rules! serialise_with_words {
    ($($result:ty => $view:path),* $(,)?) => {$(
        impl Serialize for $result {
            fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
                let words = object! { heading: self.heading(), answer: self.answer(), notes: self.notes() };
                object! { #[serde(flatten)] words: words, #[serde(flatten)] figures: $view(self) }.serialize(out)
            }
        }
    )*};
}

serialise_with_words! {
    Results => results::results,
    Comparison => results::comparison,
    Sweep => studies::sweep,
    Tuning => studies::tuning,
    Sensitivity => studies::sensitivity,
    Tournament => studies::tournament,
    Checkup => diagnostics::checkup,
    Fit => fit::fit,
    Report => review::report,
}

fn each<T, View>(items: impl IntoIterator<Item = T>, view: impl FnMut(T) -> View) -> Vec<View> {
    items.into_iter().map(view).collect()
}

/// The very number that a CSV file holds, or nothing where that is blank.
fn number(value: f64) -> Option<f64> {
    value.is_finite().then(|| significant(value, DIGITS))
}

fn estimate(seen: Option<Estimate>) -> impl Serialize {
    let part = |part: fn(Estimate) -> f64| seen.map(part).and_then(number);
    object! { estimate: part(|seen| seen.value), low: part(|seen| seen.low), high: part(|seen| seen.high) }
}

fn measure(metric: &Metric) -> impl Serialize + use<> {
    let scale = match metric.scale {
        Scale::Chance | Scale::Share => "share",
        Scale::Strength => "strength",
        Scale::Count => "count",
    };
    object! { side: metric.side.clone(), metric: metric.name.clone(), words: metric.words.clone(), scale: scale }
}

fn figure(metric: &Metric, seen: Option<Estimate>) -> impl Serialize + use<> {
    object! { #[serde(flatten)] measure: measure(metric), #[serde(flatten)] estimate: estimate(seen) }
}

/// What was played.
fn played(scenario: &Scenario, runs: u64, seed: u64) -> impl Serialize {
    object! { scenario: rules(scenario), runs: runs, seed: seed }
}

fn rules(scenario: &Scenario) -> impl Serialize {
    object! {
        name: scenario.name(),
        variant: scenario.variant(),
        turns: scenario.turns(),
        sides: each(scenario.sides(), |side| {
            object! { name: side.name, title: side.title, policy: side.policy, is_player: side.is_player }
        }),
    }
}
