//! What a report makes of recovery: whether armies really regain what the rules print.

use itertools::Itertools;

use crate::army::{BattleResult, MeasureId};
use crate::prose::{in_100, percent};
use crate::rulebook::{Concern, Exhibit, Judgement, Outcome, SharesRow, Shown, SideFigure, SideSummary};

/// The most that what is regained may differ from the printed share.
const LEEWAY: f64 = 0.05;
/// With more players than this, the chart shows only the one that is furthest from the printed shares.
const MOST_CHARTED: usize = 3;

pub const GLOSSARY: &[(&str, &str)] = &[(
    "Losses regained",
    "All that recovery and other rules give back, sooner or later, over all that is lost in battle. More than 5 points \
     from the printed share is a finding.",
)];

/// The share of its losses that the rules print for a side after one result. One that was made up is not printed.
fn printed(results: &dyn Outcome, side: &SideSummary, result: BattleResult) -> Option<f64> {
    let share = results.value(side, &MeasureId::PrintedRecovery(result))?;
    (!results.is_assumed(side, "recovery", result.name())).then_some(share)
}

pub fn judge(figure: SideFigure) -> Option<Judgement> {
    let (SideFigure { results, side, value, .. }, &MeasureId::RegainedAfter(result)) = (figure, figure.id) else {
        return None;
    };
    let share = printed(results, side, result)?;
    // More than is printed is no surprise where another rule is there to give it.
    if value > share && results.value(side, &MeasureId::RegainedByOtherRules).is_some_and(|hits| hits > 0.0) {
        return None;
    }
    let (printed, really, after, side) = (percent(share), percent(value), result.as_noun(), &side.title);
    let sound = [share - LEEWAY, share + LEEWAY];
    Some(Judgement {
        concern: Concern::Recovery,
        sound,
        ideal: share,
        is_printed: true,
        gravity: 30.0,
        headline: format!("A printed {printed} recovery is really {really}"),
        caption: format!("of losses are regained after {after}"),
        explanation: format!(
            "That is all that {side} gets back after {after}, over all its battles. The difference comes from rounding, \
             or from losses that other rules keep from coming back."
        ),
        in_short: "recovery strays from the printed shares".into(),
        as_found: Some(format!("at worst a printed {printed} is really {really}")),
        remark: Some(format!(
            "After {after} {side} really regains {really} of its losses, where the rules print {}%.",
            in_100(share)
        )),
        ..figure.within(sound, "Recovery is as printed", format!("A printed {printed} is not what armies regain"))
    })
}

/// Printed against effective recovery, by result.
pub fn exhibit(results: &dyn Outcome) -> Option<Exhibit> {
    let rows_of = |side: &SideSummary| {
        let row = |result| {
            let shares = [printed(results, side, result)?, results.value(side, &MeasureId::RegainedAfter(result))?];
            Some(SharesRow { label: format!("{}, {result}", side.title), shares })
        };
        BattleResult::ALL.into_iter().filter_map(row).collect_vec()
    };
    let (players, worst) = (results.players(), results.worst(Concern::Recovery));
    let all = players.iter().flat_map(rows_of).collect_vec();
    let is_as_printed = worst.as_ref().is_some_and(|worst| worst.is_surely_sound)
        && all.iter().all(|SharesRow { shares: [printed, regained], .. }| regained - printed <= LEEWAY);
    let otherwise = if is_as_printed {
        "Where the rules print a share, armies regain about that"
    } else {
        "What armies regain, by every rule"
    };
    let rows = if players.len() > MOST_CHARTED { rows_of(&worst.as_ref()?.side) } else { all };
    (!rows.is_empty()).then(|| Exhibit {
        name: "recovery",
        title: worst.and_then(|worst| worst.remark).unwrap_or_else(|| otherwise.into()),
        shows: "Recovery by the result of the battle".into(),
        axis: "Share of losses regained",
        shown: Shown::Shares { series: ["as printed", "really regained"], rows },
    })
}
