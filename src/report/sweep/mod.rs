//! What turning one or two settings does, in words, tables and charts.

pub mod charts;

use itertools::Itertools;

use super::chart::Chart;
use super::sides::MOST_ABREAST;
use super::table::{Table, TableCell};
use super::wording::{LUCK_ONLY, SideLabels, amount, cell, played, slug};
use super::{Presentation, sheets};
use crate::analysis::{Sweep, Swept};
use crate::army::MeasureId;
use crate::prose::{capital, listed};

/// A table for a reader shows no more values of a dial than these, evenly spread.
const MOST_ROWS: usize = 41;
const MOST_COLUMNS: usize = 11;

/// When there is no room for every side, a measure is shown for this many.
const MOST_OF_MANY: usize = 3;

/// A measure changes little when it surely moves by no more than this many margins.
const LITTLE: f64 = 5.0;

/// The measures that were asked for. Failing those: who wins, strength left, and the headline that moves most.
pub fn featured(sweep: &Sweep) -> Vec<&Swept> {
    if !sweep.chosen.is_empty() {
        return with_room(sweep.chosen.iter().map(|&place| &sweep.measures[place]).collect());
    }
    let cast = SideLabels::of(&sweep.scenario);
    let headlines = sweep.measures.iter().filter(|swept| cast.leads_with(&swept.metric));
    let (usual, others): (Vec<_>, Vec<_>) =
        headlines.partition(|swept| matches!(swept.metric.id, MeasureId::WinShare | MeasureId::FinalStrength));
    let others = others.into_iter().filter(|swept| swept.metric.id != MeasureId::Regained && swept.movement() > 1.0);
    let liveliest = others.max_by(|a, b| a.movement().total_cmp(&b.movement()));
    with_room(
        usual.into_iter().sorted_by_key(|swept| swept.metric.id != MeasureId::WinShare).chain(liveliest).collect(),
    )
}

/// Of a measure that many sides have, only those of the sides that it moves most.
fn with_room(all: Vec<&Swept>) -> Vec<&Swept> {
    let range = |swept: &Swept| swept.extremes().map_or(0.0, |[least, most]| most.1.value - least.1.value);
    let has_room = |swept: &&Swept| {
        let alike = all.iter().filter(|other| other.metric.id == swept.metric.id).collect_vec();
        let room = if alike.len() > MOST_ABREAST { MOST_OF_MANY } else { MOST_ABREAST };
        let liveliest_first = alike.into_iter().sorted_by(|a, b| range(b).total_cmp(&range(a)));
        liveliest_first.take(room).any(|other| std::ptr::eq(*other, *swept))
    };
    all.iter().copied().filter(has_room).collect()
}

/// The featured measures in groups of one name, so that the sides of each can be shown together.
pub fn featured_by_name(sweep: &Sweep) -> Vec<Vec<&Swept>> {
    let all = featured(sweep);
    let group = |id: &MeasureId| all.iter().copied().filter(|swept| swept.metric.id == *id).collect();
    all.iter().map(|swept| &swept.metric.id).unique().map(group).collect()
}

/// The measure of a group that moves most.
pub fn liveliest<'a>(group: &[&'a Swept]) -> &'a Swept {
    group.iter().fold(group[0], |most, &swept| if swept.movement() > most.movement() { swept } else { most })
}

/// How far one measure moves, and where it is least and greatest.
pub fn sentence(sweep: &Sweep, swept: &Swept) -> String {
    let what = capital(&SideLabels::of(&sweep.scenario).describe(&swept.metric));
    let Some(mut ends) = swept.extremes() else { return format!("{what} has no figure at any of these values.") };
    let figure = |value: f64| amount(&swept.metric, value);
    let keys = listed(sweep.dials.iter().map(|dial| &dial.key));
    if swept.movement() < 1.0 {
        let range = ends.iter().map(|(_, seen)| figure(seen.value)).dedup().join(" to ");
        let could_move = ends[1].1.less(ends[0].1).high / swept.margin;
        return match could_move {
            ..=LITTLE => format!("{what} changes little, if at all, with {keys}: {range}."),
            _ => {
                format!("{what} shows no sure change with {keys}, but these runs are too few to rule one out: {range}.")
            }
        };
    }
    ends.sort_by_key(|&(point, _)| point);
    let points = sweep.points();
    let [(from, first), (to, last)] = ends.map(|(point, seen)| (figure(seen.value), &points[point]));
    let first = listed(sweep.dials.iter().zip(first).map(|(dial, value)| format!("{} is {value}", dial.key)));
    format!("{what} goes from {from} when {first}, to {to} at {}.", listed(last))
}

/// The values that played exactly alike, usually because rounding makes them the same.
pub fn plateaus(sweep: &Sweep) -> Vec<String> {
    let told = sweep.dials.iter().enumerate().filter_map(|(place, dial)| {
        let (values, plateaus) = (dial.steps.values(), sweep.plateaus(place));
        if plateaus.first()?.len() == values.len() {
            return Some(format!("Every one of these values of {} plays identically in these runs.", dial.key));
        }
        let stretches = plateaus.iter().take(MOST_COLUMNS).map(|alike| stretch(&values[alike.clone()])).join("; ");
        let more = if plateaus.len() > MOST_COLUMNS { "; and more" } else { "" };
        Some(format!(
            "These values of {} play identically in these runs, so print the simplest: {stretches}{more}.",
            dial.key
        ))
    });
    told.collect()
}

/// Neighbouring values of a dial: `50% and 55%`, or `50% to 58%`.
pub(super) fn stretch(values: &[String]) -> String {
    match values {
        [first, _, _, .., last] => format!("{first} to {last}"),
        few => listed(few),
    }
}

fn spread_out(count: usize, most: usize) -> Vec<usize> {
    (0..count).step_by((count - 1).div_ceil(most - 1).max(1)).chain([count - 1]).dedup().collect()
}

/// A row for each value of the one dial, and a column for each measure.
pub fn table(sweep: &Sweep, measures: &[&Swept]) -> Table {
    let (dial, values) = (&sweep.dials[0], sweep.dials[0].steps.values());
    let mut table =
        Table::new([dial.key.clone()].into_iter().chain(measures.iter().map(|swept| swept.metric.full_name())));
    for point in spread_out(values.len(), MOST_ROWS) {
        let cells = measures.iter().map(|swept| cell(&swept.metric, swept.estimates[point]));
        table.push([values[point].as_str().into()].into_iter().chain(cells));
    }
    table
}

/// One measure, with the first dial down the side and the second across the top.
pub fn grid(sweep: &Sweep, swept: &Swept) -> Table {
    let [down, across] = [0, 1].map(|dial| sweep.dials[dial].steps.values());
    let columns = spread_out(across.len(), MOST_COLUMNS);
    let mut table = Table::new([""].into_iter().chain(columns.iter().map(|&column| &*across[column])));
    for row in spread_out(down.len(), MOST_COLUMNS) {
        let figure = |&column: &usize| {
            swept.estimates[row * across.len() + column].map(|seen| amount(&swept.metric, seen.value))
        };
        table.push([Some(down[row].clone())].into_iter().chain(columns.iter().map(figure)).map(TableCell::from));
    }
    table
}

/// The text of `sweep.csv`, made a point at a time because a large sweep has millions of cells.
fn sheet(sweep: &Sweep) -> String {
    let keys = sweep.dials.iter().map(|dial| &*dial.key);
    let mut table = Table::new(keys.chain(["side", "metric", "estimate", "low", "high"]));
    let mut text = table.to_csv();
    let header = text.len();
    for (point, values) in sweep.points().into_iter().enumerate() {
        let values = values.into_iter().map(TableCell::from).collect_vec();
        let row = |swept: &Swept| {
            [&values[..], &sheets::names(&swept.metric), &sheets::interval(swept.estimates[point])].concat()
        };
        table.rows = sweep.measures.iter().filter(|swept| sheets::has_row(&swept.metric)).map(row).collect();
        text += &table.to_csv()[header..];
    }
    text
}

impl Presentation for Sweep {
    fn heading(&self) -> String {
        played(
            &self.scenario,
            self.runs,
            &format!(" at each of {} points, on the same dice", self.points().len()),
            self.seed,
        )
    }

    fn answer(&self) -> Vec<String> {
        let measures = featured_by_name(self).iter().map(|group| liveliest(group)).collect_vec();
        let moving_first = measures.into_iter().sorted_by_key(|swept| swept.movement() < 1.0);
        [moving_first.map(|swept| sentence(self, swept)).join(" ")].into_iter().chain(plateaus(self)).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        let [down, across] = &self.dials[..] else {
            let is_wide = self.scenario.sides().len() > 4 && featured(self).len() > MOST_ABREAST;
            let groups = if is_wide { featured_by_name(self) } else { vec![featured(self)] };
            return groups.iter().map(|measures| (String::new(), table(self, measures))).collect();
        };
        let cast = SideLabels::of(&self.scenario);
        let captioned = |group: &Vec<&Swept>| {
            let swept = liveliest(group);
            (
                format!("{}: {} down, {} across", capital(&cast.describe(&swept.metric)), down.key, across.key),
                grid(self, swept),
            )
        };
        featured_by_name(self).iter().map(captioned).collect()
    }

    fn notes(&self) -> Vec<String> {
        let most = if self.dials.len() == 1 { MOST_ROWS } else { MOST_COLUMNS };
        let is_cut = self.dials.iter().any(|dial| dial.steps.values().len() > most);
        let cut = is_cut.then_some("Only some values are shown here; `--out` writes them all to sweep.csv.");
        let is_crowded = SideLabels::of(&self.scenario).players().count() > MOST_ABREAST;
        let crowd = is_crowded.then_some("Of many sides, only those that move most are shown; sweep.csv has them all.");
        cut.into_iter().chain(crowd).chain((self.dials.len() == 1).then_some(LUCK_ONLY)).map(String::from).collect()
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        if self.dials.len() == 1 {
            return vec![("sweep".to_owned(), charts::curves(self, None))];
        }
        let maps = featured(self)
            .into_iter()
            .map(|swept| (format!("sweep-{}", slug(&swept.metric.full_name())), charts::heat_map(self, swept)));
        maps.unique_by(|(name, _)| name.clone()).collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        vec![("sweep.csv", sheet(self))]
    }
}
