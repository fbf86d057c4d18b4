//! Battles fitted to played games.

use serde::Serialize;

use super::results::figures;
use super::{each, estimate, number, played};
use crate::analysis::Fit;
use crate::army::BattleResult;
use crate::report::fit::event;

pub fn fit(fit: &Fit) -> impl Serialize {
    object! {
        #[serde(flatten)] played: played(&fit.before.scenario, fit.after.runs, fit.after.seed),
        games: fit.games,
        uneven_games: fit.uneven_games,
        strangers: &fit.strangers,
        odds: each(&fit.frequencies, |seen| {
            let (event, side, [above, up_to]) = event(&seen.happening);
            object! {
                event: event,
                side: side,
                ratio_above: number(above),
                ratio_up_to: number(up_to),
                games: seen.games,
                played: estimate(Some(seen.played)),
                fitted: number(seen.fitted),
            }
        }),
        losses: each(BattleResult::ALL.iter().zip(&fit.costs), |(result, cost)| object! {
            result: result.name(),
            armies: cost.armies,
            #[serde(flatten)] mean: estimate(Some(cost.mean)),
            played: cost.played.map(|percentiles| percentiles.map(number)),
            fitted: cost.fitted.map(number),
        }),
        fifth_stronger: estimate(Some(fit.fifth_stronger)),
        edges: each(&fit.edges, |(side, edge)| object! { side: side, #[serde(flatten)] edge: estimate(Some(*edge)) }),
        unfitted: &fit.unfitted,
        before: figures(&fit.before.figures),
        after: figures(&fit.after.figures),
        overlay: fit.overlay(None),
    }
}
