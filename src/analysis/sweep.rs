//! What happens as I turn this number?

use std::ops::Range;
use std::str::FromStr;

use indexmap::IndexMap;
use itertools::Itertools;

use super::catalogue::Depth;
use super::interval::Estimate;
use super::metric::{Figure, Metric, select};
use super::options::Options;
use super::results::Results;
use super::trial::{MeasuredGame, one_a_thread, play_point};
use super::tune::read_figure;
use crate::army::MeasureId;
use crate::campaign::{Scenario, Settings};
use crate::simulate::{Points, Sample};
use crate::source::{Diagnostic, Error, LocatedDiagnostic, MOST_POINTS, Steps};

/// Points are played this many at a time, so that a long sweep holds only their figures.
const POINTS_AT_ONCE: usize = 128;

/// A setting and the values to try for it. It parses from `values.odds=30%..70%:5%` or `turns=5,8,12`.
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
            return Err(error.mend(format!("write the key and its range, as in `{text}=30%..70%:5%`")).into());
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
    options.cancellable(|options| {
        let usual = if dials.len() == 1 { Depth::Balance } else { Depth::Comebacks };
        let grid =
            SweepGrid::compile(scenario, dials, if measures.is_empty() { usual } else { Depth::Balance }, options)?;
        let chosen: Vec<_> = measures.iter().map(|typed| select(&grid.known, typed)).flatten_ok().try_collect()?;
        let depth = Depth::needed_for(chosen.iter().copied()).max(usual);
        let mut sweep = grid.scan(depth, options.sample_for_any_share()?, options.margin)?;
        let place = |metric: &Metric| sweep.measures.iter().position(|swept| swept.metric.key() == metric.key());
        sweep.chosen = chosen.into_iter().filter_map(place).unique().collect();
        Ok(sweep)
    })
}

/// The points of some dials, ready to play.
pub(super) struct SweepGrid<'a> {
    scenario: &'a Scenario,
    dials: &'a [Dial],
    points: Points,
    /// The measures of the first and last points.
    pub known: Vec<Metric>,
}

impl<'a> SweepGrid<'a> {
    /// For playing to `depth` or less. Whatever is wrong with the dials shows here, before anything is played.
    pub fn compile(scenario: &'a Scenario, dials: &'a [Dial], depth: Depth, options: &Options) -> Result<Self, Error> {
        match dials {
            [a, b] if a.key == b.key => {
                return Err(Error::new(format!("`{}` is swept twice: give each key once", a.key)));
            }
            [_] | [_, _] => {}
            _ => return Err(Error::new("a sweep takes one key or two")),
        }
        let count: usize = dials.iter().map(|dial| dial.steps.values().len()).product();
        if count > MOST_POINTS {
            let error = Diagnostic::error(format!("that makes {count} points, and the most is 10,000"));
            return Err(error.mend("use larger steps or shorter ranges").into());
        }
        let set =
            |values: Vec<&str>| dials.iter().zip(values).map(|(dial, to)| (dial.key.clone(), to.into())).collect();
        let settings = points(dials).into_iter().map(set).collect();
        let points = Points::compile(&scenario.for_sweeping(), settings, depth.plan(), options.progress)?;
        let metrics = |point| options.proceed().and_then(|()| Ok(MeasuredGame::at(&points, point, depth)?.metrics()));
        let (first, last) = rayon::join(|| metrics(0), || metrics(count - 1));
        let known = first?.into_iter().chain(last?).unique_by(Metric::full_name).collect();
        Ok(SweepGrid { scenario, dials, points, known })
    }

    pub fn play(&self, point: usize, depth: Depth, sample: Sample) -> Result<Results, Error> {
        let note = |error: Error| error.note(format!("at {}", as_typed(&self.points.settings()[point])));
        play_point(std::slice::from_ref(&self.points), point, depth, sample, |only| only[0].play(sample).map_err(note))
    }

    /// Plays every point.
    pub fn scan(&self, depth: Depth, sample: Sample, margin: f64) -> Result<Sweep, Error> {
        let count = self.points.settings().len();
        sample.announce(count);
        let play = |&point: &usize| {
            let results = self.play(point, depth, sample)?;
            let margins = results.figures.iter().map(|figure| results.margin(&figure.metric, margin)).collect_vec();
            Ok::<_, Error>((results.figures, margins, results.scenario.diagnostics().to_vec()))
        };
        let (mut measures, mut warnings) = (IndexMap::<(Option<String>, MeasureId), Swept>::new(), Vec::new());
        for chunk in (0..count).collect_vec().chunks(POINTS_AT_ONCE) {
            for (&point, played) in chunk.iter().zip(one_a_thread(chunk, play)) {
                let (figures, margins, own_warnings) = played?;
                for (Figure { metric, estimate }, margin) in figures.into_iter().zip(margins) {
                    let key = (metric.side.clone(), metric.id.clone());
                    let unseen = || Swept { metric: metric.clone(), margin, estimates: vec![None; count] };
                    let swept = measures.entry(key).or_insert_with(unseen);
                    if metric.is_detail != swept.metric.is_detail {
                        swept.metric = swept.metric.beside(&metric);
                    }
                    swept.estimates[point] = estimate;
                }
                warnings.extend(own_warnings);
            }
        }
        // The same warning points at a different value at each point.
        let diagnostics = warnings.into_iter().unique_by(|warning| warning.message.clone()).collect_vec();
        Ok(Sweep {
            scenario: self.scenario.clone(),
            dials: self.dials.to_vec(),
            runs: sample.runs,
            seed: sample.seed,
            measures: measures.into_values().collect(),
            chosen: Vec::new(),
            warnings: diagnostics.iter().map(ToString::to_string).collect(),
            diagnostics,
        })
    }
}

/// Settings as they would be typed.
pub(super) fn as_typed(settings: &Settings) -> String {
    settings.iter().map(|(key, value)| format!("{key}={value}")).join(", ")
}
