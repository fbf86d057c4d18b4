//! The balance report: its findings, and the studies behind them.

use serde::Serialize;

use super::results::{comparison, results};
use super::{each, estimate, figure, number, studies};
use crate::analysis::{Finding, Mend, Remedy, Report};

pub fn report(report: &Report) -> impl Serialize {
    object! {
        margin: number(report.margin),
        findings: each(report.findings.iter().zip(report.cards()), |(finding, card)| {
            let (reading, mend) = match finding {
                Finding::Breach { reading, mend } => (Some(reading), mend.as_ref()),
                _ => (None, None),
            };
            object! {
                headline: card.headline,
                evidence: format!("{} {}", card.figure, card.caption),
                text: card.text,
                advice: card.advice.map(|(label, advice)| format!("{label} {advice}")),
                figure: reading.map(|reading| figure(&reading.standard.metric, Some(reading.estimate))),
                mend: mend.map(suggestion),
            }
        }),
        results: results(&report.results),
        comparison: report.comparison.as_ref().map(comparison),
        sweep: report.sweep.as_ref().map(studies::sweep),
        policies: report.tournament.as_ref().map(studies::tournament),
        sensitivity: studies::sensitivity(&report.sensitivity),
        diary: &report.diary,
    }
}

fn suggestion(mend: &Mend) -> impl Serialize {
    let (kind, key, value) = match &mend.remedy {
        Remedy::Set { key, value } => ("set", key, Some(value)),
        Remedy::Variant(name) => ("variant", name, None),
        Remedy::SwitchOff(key) => ("switch_off", key, None),
    };
    object! { kind: kind, key: key, value: value, after: estimate(Some(mend.after)), cures: mend.cures }
}
