//! What a report makes of a route: how often the corps meet, what that costs them, and where the front goes.

use itertools::Itertools;

use super::{FRONT, SQUARE};
use crate::army::{Cause, MeasureId};
use crate::prose::{count, thousands};
use crate::rulebook::{Exhibit, Outcome, Shown, SideSummary};

pub fn remarks(results: &dyn Outcome) -> Vec<String> {
    let battles = results.measured(None, &MeasureId::Battles);
    let battles = battles.map(|battles| format!("A campaign has {:.1} battles on average.", battles.value));
    battles.into_iter().chain(results.players().iter().filter_map(|side| losses_by_cause(results, side))).collect()
}

/// What a corps loses in battle and to hunger, and what is sent to make that good.
fn losses_by_cause(results: &dyn Outcome, side: &SideSummary) -> Option<String> {
    let whole = |strength: f64| thousands(strength.round() as u64);
    let battle = whole(results.value(side, &MeasureId::LostInBattle)?);
    let hunger = results.value(side, &MeasureId::LostTo(Cause::Rule("hunger")));
    let hunger = hunger.map_or(String::new(), |lost| format!(" and {} to hunger", whole(lost)));
    let sent =
        ["replacements", "arrivals"].map(|cause| results.value(side, &MeasureId::GainedFrom(Cause::Rule(cause))));
    let sent = sent.into_iter().flatten().reduce(|all, more| all + more);
    let sent = sent.map_or(String::new(), |sent| format!(", and is sent {} more", whole(sent)));
    Some(format!("On average {} loses {battle} {} in battle{hunger}{sent}.", side.title, results.strength_noun()))
}

/// Where the front stands, day by day.
pub fn front(results: &dyn Outcome) -> Option<Exhibit> {
    let sides: [SideSummary; 2] = results.sides().into_iter().collect_array()?;
    let [first, second] = sides.each_ref().map(|side| results.ends(Some(side), &SQUARE.id()));
    let ((first_start, first_end), (second_start, second_end)) = (first?, second?);
    let upward = (first_end + second_end - first_start - second_start) / 2.0;
    let gainer = &sides[usize::from((upward > 0.0) != (first_start < second_start))];
    let marks = results.towns().iter().map(|(name, square)| (*square as f64, name.clone())).collect();
    Some(Exhibit {
        name: "front",
        title: match upward.abs().round() as u64 {
            0 => "On average the front ends where it began".to_owned(),
            squares => format!("On average {} pushes the front {} forward", gainer.title, count(squares, "square")),
        },
        shows: format!(
            "Midway between the corps after each {}; a finished campaign keeps its last",
            results.turn_noun()
        ),
        axis: "Square on the route",
        shown: Shown::Course { measure: FRONT.id(), series: "the front, on average", marks },
    })
}
