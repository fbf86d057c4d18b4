//! What a report makes of supply: who goes short of what, from when and how badly.

use crate::army::RuleMeasure;
use crate::prose::percent;
use crate::rulebook::{Concern, Judgement, Outcome, SideFigure, SideSummary};

use super::{FIRST_TURN_SHORT, GOES_SHORT, NEED_MET, TURNS_OUT};

/// With less of its need met than this, a side is said to be starved.
const STARVED: f64 = 2.0 / 3.0;

pub const GLOSSARY: &[(&str, &str)] =
    &[("Need met", "All of a store that is handed out, over all that is needed. Under 90% is a finding.")];

pub fn judge(figure: SideFigure) -> Option<Judgement> {
    let (SideFigure { results, side, value, .. }, store) = (figure, figure.id.subject_of(NEED_MET)?);
    let (stock, at_worst) = (store.replace('_', " "), if results.players().len() > 1 { " at worst" } else { "" });
    let runs_short = format!("{} runs short of {stock}", side.title);
    Some(Judgement {
        concern: Concern::Supply,
        headline: first_short(results, side, store).map_or(runs_short.clone(), |from| format!("{runs_short} {from}")),
        caption: format!("of the need for {stock} is met"),
        explanation: shortage(results, side, store).unwrap_or_default(),
        in_short: "stores run short".into(),
        as_found: Some(format!("{} of the need is met{at_worst}", percent(value))),
        remark: None,
        ..figure.within([0.9, 1.0], format!("There is enough {stock}"), runs_short)
    })
}

/// A sentence for each store that a player goes short of.
pub fn shortages(results: &dyn Outcome) -> Vec<String> {
    let of_side = |side: SideSummary| {
        let stores = results.measures(&side).into_iter().filter_map(|id| id.subject_of(GOES_SHORT));
        stores.filter_map(|store| shortage(results, &side, store)).collect::<Vec<_>>()
    };
    results.players().into_iter().flat_map(of_side).collect()
}

fn shortage(results: &dyn Outcome, side: &SideSummary, store: &str) -> Option<String> {
    let of = |figure: RuleMeasure| results.value(side, &figure.about(store));
    let short = of(GOES_SHORT).filter(|&share| share >= 0.005)?;
    let (met, out, noun) = (of(NEED_MET)?, (of(TURNS_OUT)? * 10.0).round() / 10.0, results.turn_noun());
    let verdict = if met < STARVED { "is starved of" } else { "goes short of" };
    let how_often = if short < 1.0 { format!("{} of campaigns", percent(short)) } else { "every campaign".into() };
    let plural = if out == 1.0 { "" } else { "s" };
    let none = if out > 0.0 { format!(", and is out of it for {out} {noun}{plural}") } else { String::new() };
    Some(format!(
        "{} {verdict} {} in {how_often}, {}. On average it gets {} of what it needs{none}.",
        side.title,
        store.replace('_', " "),
        first_short(results, side, store)?,
        percent(met)
    ))
}

/// `from turn 3`, or where that varies, `from about turn 3`.
fn first_short(results: &dyn Outcome, side: &SideSummary, store: &str) -> Option<String> {
    let first = results.measured(Some(side), &FIRST_TURN_SHORT.about(store))?;
    let about = if first.is_exact { "" } else { "about " };
    Some(format!("from {about}{} {}", results.turn_noun(), first.value.round()))
}
