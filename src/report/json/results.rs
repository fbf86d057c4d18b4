//! One set of rules as played, and several side by side.

use serde::Serialize;

use super::{each, estimate, figure, measure, number, played};
use crate::analysis::{Change, Comparison, Figure, Results, Verdict};
use crate::report::sheets::{as_first_member, has_row};

pub fn figures<'a>(figures: impl IntoIterator<Item = &'a Figure>) -> Vec<impl Serialize> {
    each(figures.into_iter().filter(|own| has_row(&own.metric)), |own| figure(&own.metric, own.estimate))
}

pub fn results(results: &Results) -> impl Serialize {
    object! {
        #[serde(flatten)] played: played(&results.scenario, results.runs, results.seed),
        verdicts: each(results.verdicts(), |ruling| object! {
            question: ruling.question.name(),
            answer: ruling.answer.name(),
            figure: ruling.reading.map(|reading| figure(&as_first_member(&reading.standard.metric), Some(reading.estimate))),
        }),
        figures: figures(&results.figures),
        curves: each(results.courses.iter().filter(|course| has_row(&course.metric)), |course| object! {
            #[serde(flatten)] measure: measure(&course.metric),
            points: each(&course.points, |point| object! {
                turn: point.turn,
                #[serde(flatten)] mean: estimate(Some(point.mean)),
                percentiles: point.percentiles,
            }),
        }),
        outcomes: each(results.distributions.iter().filter(|(metric, _)| has_row(metric)), |(metric, distribution)| object! {
            #[serde(flatten)] measure: measure(metric),
            counts: each(&distribution.0, |&(value, runs)| object! { value: value, runs: runs }),
        }),
    }
}

pub fn change(Change { contrast, margin, verdict }: &Change) -> impl Serialize {
    let (verdict, runs_needed) = match *verdict {
        Some(Verdict::Matters) => (Some("matters"), None),
        Some(Verdict::TooSmall) => (Some("too_small"), None),
        Some(Verdict::Undecided { runs_needed }) => (Some("undecided"), Some(runs_needed)),
        None => (None, None),
    };
    object! {
        #[serde(flatten)] difference: figure(&contrast.metric, contrast.difference),
        margin: number(*margin),
        verdict: verdict,
        runs_needed: runs_needed,
    }
}

pub fn comparison(comparison: &Comparison) -> impl Serialize {
    object! {
        base: results(&comparison.base),
        variants: each(&comparison.variants, |variant| object! {
            #[serde(flatten)] results: results(&variant.results),
            differences: each(variant.changes.iter().filter(|own| has_row(&own.contrast.metric)), change),
        }),
    }
}
