//! Tables of one set of results, for a reader.

use itertools::Itertools;

use crate::analysis::{Metric, Results};
use crate::report::table::Table;
use crate::report::wording::{SideLabels, cell, label};

/// The chosen measures of sides: a row for each measure, and a column for each side.
pub fn by_side(results: &Results, is_shown: impl Fn(&Metric) -> bool) -> Table {
    let cast = SideLabels::of(&results.scenario);
    let mut table = Table::new([""].into_iter().chain(cast.players().map(|side| &*side.title)));
    let is_a_players = |metric: &Metric| cast.players().any(|side| Some(&side.name) == metric.side.as_ref());
    let measured = results.figures.iter().filter(|figure| figure.estimate.is_some()).map(|figure| &figure.metric);
    for metric in measured.filter(|metric| is_a_players(metric) && is_shown(metric)).unique_by(|metric| &metric.id) {
        let cells = cast.players().map(|side| cell(metric, results.of(Some(&side.name), &metric.id)));
        table.push([label(metric).into()].into_iter().chain(cells));
    }
    table
}

/// The chosen measures of the whole campaign.
pub fn of_campaign(results: &Results, is_shown: impl Fn(&Metric) -> bool) -> Table {
    let mut table = Table::new(["", "Whole campaign"]);
    for figure in &results.figures {
        if figure.metric.side.is_none() && figure.estimate.is_some() && is_shown(&figure.metric) {
            table.push([label(&figure.metric).into(), cell(&figure.metric, figure.estimate)]);
        }
    }
    table
}
