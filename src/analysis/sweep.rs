//! What happens as I turn this number?

use std::ops::Range;
use std::str::FromStr;

use indexmap::IndexMap;
use itertools::Itertools;
use rayon::prelude::*;

use super::catalogue::Depth;
use super::interval::Estimate;
use super::metric::{Metric, select};
use super::options::Options;
use super::results::Results;
use super::trial::Entry;
use super::tune::read_figure;
use crate::army::MeasureId;
use crate::campaign::Scenario;
use crate::simulate::Sample;
use crate::source::{Diagnostic, Error, LocatedDiagnostic, MOST_POINTS, Steps};

/// Points are played this many at a time, so that a long sweep holds only their figures.
const POINTS_AT_ONCE: usize = 128;

/// A setting and the values to try for it. It parses from `recovery.loser=30%..70%:5%` or `turns=5,8,12`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dial {
    /// The dotted key of the setting.
    pub key: String,
    /// Its values.
    pub steps: Steps,
}

impl FromStr for Dial {
    type Err = Error;

    fn from_str(text: &str) -> Result<Dial, Error> {
        let Some((key, steps)) = text.split_once('=') else {
            let error = Diagnostic::error(format!("`{text}` gives no values to try"));
            return Err(error.mend("write the key and its range, as in `recovery.loser=30%..70%:5%`").into());
        };
        let is_figure = |text: &str| read_figure(text).is_some();
        if let Some((low, high)) = steps.split_once(['-', '–']).filter(|(low, high)| is_figure(low) && is_figure(high))
        {
            let error = Diagnostic::error(format!("`{steps}` would be one number taken from another"));
            return Err(error.mend(format!("write a range with two dots: `{low}..{high}`")).into());
        }
        Ok(Dial { key: key.trim().to_owned(), steps: steps.parse()? })
    }
}

/// A scenario played at every value of one setting, or every pair of values of two, on the same dice.
#[derive(Clone)]
pub struct Sweep {
    /// The rules before any swept value is laid on.
    pub scenario: Scenario,
    /// One or two.
    pub dials: Vec<Dial>,
    /// Campaigns played at each point.
    pub runs: u64,
    /// The seed of their dice.
    pub seed: u64,
    /// Every measure that any point has.
    pub measures: Vec<Swept>,
    /// The measures that were asked for, by their places in `measures`.
    pub chosen: Vec<usize>,
    /// The points' warnings, without repeats.
    pub warnings: Vec<String>,
    /// The same as data.
    pub diagnostics: Vec<LocatedDiagnostic>,
}

/// One measure across a sweep.
#[derive(Clone, Debug)]
pub struct Swept {
    /// What was measured.
    pub metric: Metric,
    /// The least change in it that a player would notice.
    pub margin: f64,
    /// One for each point. The last dial turns fastest.
    pub estimates: Vec<Option<Estimate>>,
}

impl Swept {
    /// The points with the least and the greatest figure, and those figures.
    pub fn extremes(&self) -> Option<[(usize, Estimate); 2]> {
        let seen = || self.estimates.iter().enumerate().filter_map(|(point, estimate)| Some((point, (*estimate)?)));
        let least = seen().min_by(|a, b| a.1.value.total_cmp(&b.1.value))?;
        Some([least, seen().min_by(|a, b| b.1.value.total_cmp(&a.1.value))?])
    }

    /// How far the measure surely moves, in margins: the gap between the intervals of its extremes.
    pub fn movement(&self) -> f64 {
        self.extremes().map_or(0.0, |[(_, least), (_, most)]| ((most.low - least.high) / self.margin).max(0.0))
    }
}

impl Sweep {
    /// For each point in order, the value of each dial.
    pub fn points(&self) -> Vec<Vec<&str>> {
        points(&self.dials)
    }

    /// A measure by its full name: `blue.win_share`.
    pub fn get(&self, full_name: &str) -> Option<&Swept> {
        self.measures.iter().find(|swept| swept.metric.full_name() == full_name)
    }

    /// The stretches of a dial's values, by their places, over which every measure of play came out exactly alike.
    pub fn plateaus(&self, dial: usize) -> Vec<Range<usize>> {
        let count = self.dials[dial].steps.values().len();
        let stride: usize = self.dials[dial + 1..].iter().map(|later| later.steps.values().len()).product();
        let plays_as_the_next = |&value: &usize, _: &usize| {
            self.measures.iter().filter(|swept| !swept.metric.is_printed()).all(|Swept { estimates, .. }| {
                let figure = |point: usize| estimates[point].map(|estimate| estimate.value);
                let mut points =
                    (value * stride..estimates.len()).step_by(count * stride).flat_map(|at| at..at + stride);
                points.all(|point| figure(point) == figure(point + stride))
            })
        };
        let places = (0..count).collect_vec();
        let stretches = places.chunk_by(plays_as_the_next).filter(|alike| alike.len() > 1);
        stretches.map(|alike| alike[0]..alike[0] + alike.len()).collect()
    }
}

fn points(dials: &[Dial]) -> Vec<Vec<&str>> {
    dials.iter().map(|dial| dial.steps.values().iter().map(String::as_str)).multi_cartesian_product().collect()
}

/// Plays a scenario at every value of one or two settings.
///
/// `measures` names those to lead with, and may be empty. Every measure is taken, except that a grid of two settings
/// plays twins, which treble its time, only when one of `measures` needs them.
pub fn sweep(scenario: &Scenario, dials: &[Dial], measures: &[String], options: &Options) -> Result<Sweep, Error> {
    let known = metrics_at_the_ends(scenario, dials)?;
    let chosen: Vec<&Metric> = measures.iter().map(|typed| select(&known, typed)).flatten_ok().try_collect()?;
    let usual = if dials.len() == 1 { Depth::Balance } else { Depth::Comebacks };
    let depth = Depth::needed_for(chosen.iter().copied()).max(usual);
    let mut sweep = scan(scenario, dials, depth, options.sample_for_any_share()?, options.margin)?;
    let place = |metric: &Metric| sweep.measures.iter().position(|swept| swept.metric.key() == metric.key());
    sweep.chosen = chosen.into_iter().filter_map(place).unique().collect();
    Ok(sweep)
}

/// The measures of the first and last points. Whatever is wrong with the dials shows here, before anything is played.
pub(super) fn metrics_at_the_ends(scenario: &Scenario, dials: &[Dial]) -> Result<Vec<Metric>, Error> {
    match dials {
        [a, b] if a.key == b.key => return Err(Error::new(format!("`{}` is swept twice: give each key once", a.key))),
        [_] | [_, _] => {}
        _ => return Err(Error::new("a sweep takes one key or two")),
    }
    let count: usize = dials.iter().map(|dial| dial.steps.values().len()).product();
    if count > MOST_POINTS {
        let error = Diagnostic::error(format!("that makes {count} points, and the most is 10,000"));
        return Err(error.mend("use larger steps or shorter ranges").into());
    }
    let points = points(dials);
    let metrics =
        |point: usize| Ok::<_, Error>(Entry::new(&at(scenario, dials, &points[point])?, Depth::Balance)?.metrics());
    Ok(metrics(0)?.into_iter().chain(metrics(count - 1)?).unique_by(Metric::full_name).collect())
}

fn at(scenario: &Scenario, dials: &[Dial], values: &[&str]) -> Result<Scenario, Error> {
    scenario.with_swept(&dials.iter().map(|dial| &dial.key).zip(values).collect_vec())
}

pub(super) fn scan(
    scenario: &Scenario,
    dials: &[Dial],
    depth: Depth,
    sample: Sample,
    margin: f64,
) -> Result<Sweep, Error> {
    let points = points(dials);
    sample.announce(points.len());
    let play = |values: &Vec<&str>| -> Result<Results, Error> {
        Entry::new(&at(scenario, dials, values)?, depth)?.play(sample).map_err(|error| {
            error.note(format!(
                "at {}",
                dials.iter().zip(values).map(|(dial, value)| format!("{}={value}", dial.key)).join(", ")
            ))
        })
    };
    let (mut measures, mut warnings) = (IndexMap::<(Option<String>, MeasureId), Swept>::new(), Vec::new());
    for (first, chunk) in (0..).step_by(POINTS_AT_ONCE).zip(points.chunks(POINTS_AT_ONCE)) {
        for (point, results) in (first..).zip(chunk.par_iter().map(play).collect::<Vec<_>>()) {
            let results = results?;
            for figure in &results.figures {
                let swept =
                    measures.entry((figure.metric.side.clone(), figure.metric.id.clone())).or_insert_with(|| Swept {
                        metric: figure.metric.clone(),
                        margin: results.margin(&figure.metric, margin),
                        estimates: vec![None; points.len()],
                    });
                swept.estimates[point] = figure.estimate;
            }
            warnings.extend_from_slice(results.scenario.diagnostics());
        }
    }
    // The same warning points at a different value at each point.
    let diagnostics = warnings.into_iter().unique_by(|warning| warning.message.clone()).collect_vec();
    Ok(Sweep {
        scenario: scenario.clone(),
        dials: dials.to_vec(),
        runs: sample.runs,
        seed: sample.seed,
        measures: measures.into_values().collect(),
        chosen: Vec::new(),
        warnings: diagnostics.iter().map(ToString::to_string).collect(),
        diagnostics,
    })
}
