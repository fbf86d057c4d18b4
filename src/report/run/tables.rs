//! Tables of one set of results, for a reader.

use itertools::Itertools;

use crate::analysis::{Metric, Results};
use crate::campaign::SideSummary;
use crate::report::sides::MOST_ABREAST;
use crate::report::table::Table;
use crate::report::wording::{SideLabels, cell, label};

/// The chosen measures: those of teams, of sides, and then of the whole campaign. A table may have no rows.
pub fn all(results: &Results, is_shown: impl Fn(&Metric) -> bool) -> Vec<Table> {
    let cast = SideLabels::of(&results.scenario);
    let is_of_teams = |metric: &Metric| cast.has_teams() && metric.is_of_winning();
    let teams = cast.rivals().filter(|_| cast.has_teams()).collect_vec();
    let mut tables = by_side(results, &teams, |metric| is_shown(metric) && is_of_teams(metric));
    tables.extend(by_side(results, &cast.players().collect_vec(), |metric| is_shown(metric) && !is_of_teams(metric)));
    tables.push(of_campaign(results, is_shown));
    tables
}

/// A row for each measure and a column for each side, in as many tables as keep them narrow enough to read.
fn by_side(results: &Results, sides: &[&SideSummary], is_shown: impl Fn(&Metric) -> bool) -> Vec<Table> {
    let is_theirs = |metric: &Metric| sides.iter().any(|side| Some(&side.name) == metric.side.as_ref());
    let measured = results.figures.iter().filter(|figure| figure.estimate.is_some()).map(|figure| &figure.metric);
    let metrics =
        measured.filter(|metric| is_theirs(metric) && is_shown(metric)).unique_by(|metric| &metric.id).collect_vec();
    let table = |sides: &[&SideSummary]| {
        let mut table = Table::new([""].into_iter().chain(sides.iter().map(|side| &*side.title)));
        for metric in &metrics {
            let cells = sides.iter().map(|side| cell(metric, results.of(Some(&side.name), &metric.id)));
            table.push([label(metric).into()].into_iter().chain(cells));
        }
        table
    };
    let tables = sides.len().div_ceil(MOST_ABREAST).max(1);
    sides.chunks(sides.len().div_ceil(tables).max(1)).map(table).collect()
}

/// The chosen measures of the whole campaign.
fn of_campaign(results: &Results, is_shown: impl Fn(&Metric) -> bool) -> Table {
    let mut table = Table::new(["", "Whole campaign"]);
    for figure in &results.figures {
        if figure.metric.side.is_none() && figure.estimate.is_some() && is_shown(&figure.metric) {
            table.push([label(&figure.metric).into(), cell(&figure.metric, figure.estimate)]);
        }
    }
    table
}
