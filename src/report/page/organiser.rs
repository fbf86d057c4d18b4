//! The section that answers the organiser of a league.

use itertools::{Itertools, chain};

use super::course::figures;
use super::outline::Passage;
use crate::analysis::{Metric, Remedy, Report};
use crate::army::MeasureId;
use crate::prose::{listed, percent};
use crate::report::run::organiser::{self, OrganisersAnswer, UNDERDOG};

/// No more changes than this are named.
const MOST_HELPS: usize = 3;

pub fn blocks(report: &Report) -> Vec<Option<Passage>> {
    let results = &report.results;
    let answers = organiser::answers(results);
    if answers.is_empty() {
        return Vec::new();
    }
    let told = answers.into_iter().flat_map(|OrganisersAnswer { question, reply, text, more, method }| {
        let help = (question == UNDERDOG).then(|| help(report)).flatten();
        [
            Some(Passage::Heading(question.into())),
            Passage::text([Some(format!("{reply}.")), Some(text), more, help]),
            Some(Passage::Note(method.into())),
        ]
    });
    let is_of_league = |metric: &Metric| matches!(metric.id, MeasureId::League(_));
    let rest = [
        Passage::chart("in-reach", organiser::in_reach(results)),
        Passage::fold("Every figure of the league", figures(results, is_of_league)),
    ];
    chain!(told, rest).collect()
}

/// Which rules help the side that is behind.
fn help(report: &Report) -> Option<String> {
    let helps = report.help_for_the_underdog();
    let told = helps.iter().take(MOST_HELPS).map(|(change, score)| {
        let change = match change {
            Remedy::SwitchOff(rule) => format!("with `{rule}` switched off"),
            Remedy::Set { key, value } => format!("with `{key}` cut to {value}"),
            Remedy::Variant(name) => format!("under the variant `{name}`"),
        };
        format!("{} {change}", percent(score.value))
    });
    let was_tried = !report.sensitivity.swings.is_empty() || report.comparison.is_some();
    was_tried.then(|| match told.collect_vec() {
        none if none.is_empty() => {
            "No rule that was switched off, value cut or variant played surely lowers that share.".into()
        }
        told => format!("That share falls to {}.", listed(told)),
    })
}
