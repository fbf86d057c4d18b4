//! Which settings matter and what rests on the assumptions, in words, tables and charts.
//!
//! A measure is named by its place among those that the study followed.

use itertools::Itertools;

use super::chart::{Chart, Plot, Tornado, TornadoEnd, TornadoRow};
use super::table::{Table, TableCell};
use super::wording::{SideLabels, amount, axis, gap, parts_of_100, played, signed, slug};
use super::{Presentation, sheets};
use crate::analysis::{Metric, Origin, Sensitivity, Signs, Swing, World};
use crate::prose::{capital, count, listed};

/// A tornado has no more rows than this.
const MOST_ROWS: usize = 20;

fn value<'a>(swing: &Swing, typed: &'a str) -> &'a str {
    match (swing.factor.origin, typed) {
        (Origin::Switch, "false") => "off",
        (Origin::Switch, _) => "on",
        _ => typed,
    }
}

pub fn kind(swing: &Swing) -> &'static str {
    if swing.factor.origin == Origin::Assumption { "assumption" } else { "rule" }
}

fn describe(study: &Sensitivity, measure: usize) -> String {
    SideLabels::of(&study.base.scenario).describe(&study.metrics[measure])
}

/// How far apart luck alone could put two of the study's figures for a measure.
pub fn luck(study: &Sensitivity, measure: usize) -> f64 {
    let metric = &study.metrics[measure];
    study.base.of(metric.side.as_deref(), &metric.id).map_or(0.0, |estimate| 2.0 * estimate.half_width())
}

/// The swings that move a measure by more than a player would notice or luck would explain, the furthest first.
fn telling(study: &Sensitivity, measure: usize) -> Vec<(&Swing, f64)> {
    let luck = luck(study, measure);
    study.ranked(measure).into_iter().filter(|&(_, width)| width > study.margins[measure].max(luck)).collect()
}

/// The settings on which a measure depends most.
pub fn strongest(study: &Sensitivity, measure: usize) -> String {
    let (what, metric) = (capital(&describe(study, measure)), &study.metrics[measure]);
    let told = telling(study, measure)
        .into_iter()
        .take(3)
        .map(|(swing, width)| format!("{} ({})", swing.factor.name(), gap(metric, width)));
    match listed(told) {
        none if none.is_empty() => format!("{what} shows no clear change with any one setting."),
        told => format!("{what} depends most on {told}."),
    }
}

/// How far a measure moves when all the assumptions vary together.
pub fn together(study: &Sensitivity, measure: usize) -> Option<String> {
    let (metric, (low, high)) = (&study.metrics[measure], study.plausible_range(measure)?);
    let luck = study.worlds.iter().filter_map(|world| world.estimates[measure]).map(|seen| seen.half_width());
    let is_only_luck = !study.worlds_are_listed && high - low <= 2.0 * luck.fold(0.0, f64::max);
    let [written, low, high] =
        [study.as_written.estimates[measure]?.value, low, high].map(|value| amount(metric, value));
    let most = if study.worlds.len() < 20 { "the" } else { "nine of ten" };
    Some(match low == high {
        true if low == written => format!("It is {written} as written, and in {most} plausible worlds."),
        _ if is_only_luck => {
            format!("It is {written} as written, and the plausible worlds differ by no more than luck.")
        }
        _ => format!("It is {written} as written, and {low} to {high} in {most} plausible worlds."),
    })
}

/// Whether a variant's effect on a measure keeps its sign as the assumptions vary.
pub fn robustness(study: &Sensitivity, measure: usize) -> Option<String> {
    let (variant, effect) = (study.against.as_ref()?, study.as_written.effects[measure]?);
    let (what, size) = (describe(study, measure), gap(&study.metrics[measure], effect.value));
    let Signs { up, down, unclear } = Signs::of(&study.worlds, measure);
    let shares = parts_of_100(&[up, down, unclear].map(|worlds| worlds as f64 / study.worlds.len().max(1) as f64));
    let [up, down, unclear] = [0, 1, 2].map(|way| format!("{}%", shares[way]));
    let holds = |kept, reversed| {
        format!("That holds in {kept} of plausible worlds, is reversed in {reversed} and is unclear in {unclear}.")
    };
    let (written, elsewhere) = if effect.low > 0.0 {
        (format!("raises {what} by {size}"), holds(&up, &down))
    } else if effect.high < 0.0 {
        (format!("lowers {what} by {size}"), holds(&down, &up))
    } else {
        (
            format!("has no clear effect on {what}"),
            format!("It raises it in {up} of plausible worlds and lowers it in {down}."),
        )
    };
    Some(
        format!("As written, `{variant}` {written}. {}", if study.worlds.is_empty() { "" } else { &elsewhere })
            .trim_end()
            .to_owned(),
    )
}

/// Each setting's least and greatest figure for a measure, the most powerful first.
pub fn table(study: &Sensitivity, measure: usize) -> Table {
    let metric = &study.metrics[measure];
    let mut table = Table::new(["Setting", "Kind", "At", "Gives", "At", "Gives", "Swing"]);
    table.columns.extend(study.against.iter().map(|variant| format!("Effect of {variant}")));
    for (swing, width) in telling(study, measure).into_iter().take(MOST_ROWS) {
        let ends = swing.extremes(measure).into_iter().flatten();
        let ends = ends.flat_map(|(typed, seen)| [value(swing, typed).to_owned(), amount(metric, seen.value)]);
        let effects = swing.worlds.iter().filter_map(|world| *world.effects.get(measure)?);
        let effects = effects
            .minmax_by(|a, b| a.value.total_cmp(&b.value))
            .into_option()
            .map(|(least, most)| [least, most].map(|effect| signed(metric, effect.value)).iter().dedup().join(" to "));
        let names = [swing.factor.name(), kind(swing)].map(String::from);
        table.push(names.into_iter().chain(ends).chain([gap(metric, width)]).chain(effects).map(TableCell::from));
    }
    table
}

pub fn tornado(study: &Sensitivity, measure: usize) -> Option<Chart> {
    let rows = study.ranked(measure).into_iter().take(MOST_ROWS).filter_map(|(swing, _)| {
        let [low, high] = swing
            .extremes(measure)?
            .map(|(typed, seen)| TornadoEnd { label: value(swing, typed).into(), outcome: seen.value });
        let assumed = if swing.factor.origin == Origin::Assumption { " (assumed)" } else { "" };
        Some(TornadoRow { label: format!("{}{assumed}", swing.factor.name()), low, high })
    });
    let (base, room) = (study.as_written.estimates[measure]?.value, 3.0 * study.margins[measure]);
    let plot = Tornado {
        axis: axis(&study.metrics[measure]).including(base - room).including(base + room),
        base,
        rows: rows.collect(),
    };
    Some(Chart::new(strongest(study, measure).trim_end_matches('.'), study.heading(), Plot::Tornado(plot)))
}

impl Sensitivity {
    /// The measures that words and charts tell of. The rest are there for the CSV files.
    fn told(&self) -> impl Iterator<Item = usize> {
        self.metrics.iter().positions(|metric| !metric.is_detail)
    }

    /// A row for each measure of each world, after the cells that name the world.
    fn sheet<'a>(&self, names: Vec<&str>, worlds: impl Iterator<Item = (Vec<TableCell>, &'a World)>) -> String {
        let effect = self.against.iter().flat_map(|_| ["difference", "difference_low", "difference_high"]);
        let mut table =
            Table::new(names.into_iter().chain(["side", "metric", "estimate", "low", "high"]).chain(effect));
        let metrics = self.metrics.iter().enumerate().filter(|(_, metric)| sheets::has_row(metric));
        for ((cells, world), (measure, metric)) in worlds.cartesian_product(metrics) {
            let figures = [world.estimates[measure]].into_iter().chain(world.effects.get(measure).copied());
            table.push(cells.into_iter().chain(sheets::names(metric)).chain(figures.flat_map(sheets::interval)));
        }
        table.to_csv()
    }
}

/// A note on each of the first few settings that could not be played, and one on the rest.
pub fn left_out(study: &Sensitivity) -> impl Iterator<Item = String> {
    let (first, rest) = study.unplayable.split_at(study.unplayable.len().min(5));
    let more = (!rest.is_empty()).then(|| format!("Left out: {} more that could not be played.", rest.len()));
    first.iter().map(|(settings, why)| format!("Left out: {settings} ({}).", why.message())).chain(more)
}

impl Presentation for Sensitivity {
    fn heading(&self) -> String {
        played(&self.base.scenario, self.base.runs, " at each setting", self.base.seed)
    }

    fn answer(&self) -> Vec<String> {
        let measures = self.told().sorted_by_key(|&measure| telling(self, measure).is_empty()).collect_vec();
        let depends =
            |&measure: &usize| [strongest(self, measure)].into_iter().chain(together(self, measure)).join(" ");
        measures.iter().filter_map(|&measure| robustness(self, measure)).chain(measures.iter().map(depends)).collect()
    }

    fn tables(&self) -> Vec<(String, Table)> {
        self.told().map(|measure| (capital(&describe(self, measure)), table(self, measure))).collect()
    }

    fn notes(&self) -> Vec<String> {
        let worlds = match self.worlds.len() {
            0 => "No plausible worlds were played: they are drawn from the ranges under [assumptions].".to_owned(),
            worlds if self.worlds_are_listed => format!(
                "A plausible world is one combination of the assumptions' values; all {} were played, {} each.",
                worlds,
                count(self.runs_a_world, "campaign")
            ),
            worlds => format!(
                "A plausible world draws every assumption from its range; {} of {} were played.",
                count(worlds as u64, "world"),
                count(self.runs_a_world, "campaign")
            ),
        };
        let tried = format!(
            "Of {} tried, the tables show those with a clear effect. A rule with no stated range is switched off, or \
             moved by 20 points or by half.",
            count(self.swings.len() as u64, "setting")
        );
        [tried, worlds].into_iter().chain(left_out(self)).collect()
    }

    fn charts(&self) -> Vec<(String, Chart)> {
        let named = |(measure, metric): (_, &Metric)| {
            Some((format!("tornado-{}", slug(&metric.full_name())), tornado(self, measure)?))
        };
        self.told()
            .map(|measure| (measure, &self.metrics[measure]))
            .filter_map(named)
            .unique_by(|(name, _)| name.clone())
            .collect()
    }

    fn sheets(&self) -> Vec<(&'static str, String)> {
        let alone = self.swings.iter().flat_map(|swing| {
            swing.worlds.iter().map(|world| {
                ([&*swing.factor.key, kind(swing), &world.settings[0].1].map(TableCell::from).into(), world)
            })
        });
        let keys = self.worlds.iter().take(1).flat_map(|world| &world.settings).map(|(key, _)| &**key);
        let drawn = self.worlds.iter().zip(1..).map(|(world, number)| {
            let values = world.settings.iter().map(|(_, value)| value.as_str().into());
            ([TableCell::Whole(number)].into_iter().chain(values).collect(), world)
        });
        let written = (vec![TableCell::Blank, "as written".into(), TableCell::Blank], &self.as_written);
        vec![
            ("sensitivity.csv", self.sheet(vec!["key", "kind", "value"], [written].into_iter().chain(alone))),
            ("worlds.csv", self.sheet(["world"].into_iter().chain(keys).collect(), drawn)),
        ]
    }
}
