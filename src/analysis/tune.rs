//! Which value gives what I want?

use std::str::FromStr;

use itertools::Itertools;

use super::catalogue::Depth;
use super::interval::Estimate;
use super::metric::{Metric, select_one};
use super::options::Options;
use super::sweep::{Dial, Sweep, SweepGrid, Swept};
use super::trial::one_a_thread;
use crate::campaign::Scenario;
use crate::source::{Diagnostic, Error};

/// A value is on target when half again its 95% interval reaches it. That is three standard errors, so luck alone
/// seldom hides the right value.
const REACH: f64 = 1.5;

/// The figure wanted of a measure. It parses from `blue.win_share=50%` or `good_battles=3..4`.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    /// The measure's name.
    pub measure: String,
    /// The least figure that will do.
    pub low: f64,
    /// The greatest, which may be the same.
    pub high: f64,
    /// The figure or range as it was typed.
    pub typed: String,
}

/// A number such as `3`, `0.25` or `55%`.
pub fn read_figure(text: &str) -> Option<f64> {
    let (digits, per) = text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
    digits.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(|number| number / per)
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Target, Error> {
        let read = || {
            let (measure, typed) = text.rsplit_once('=')?;
            let (low, high) = typed.split_once("..").unwrap_or((typed, typed));
            let (low, high) = (read_figure(low)?, read_figure(high)?);
            (low <= high).then(|| Target { measure: measure.trim().into(), low, high, typed: typed.trim().into() })
        };
        read().ok_or_else(|| {
            let mend =
                "write a measure and a figure, as in `blue.win_share=50%`, or a rising range, as in `battles=3..4`";
            Diagnostic::error(format!("`{text}` is not a target")).mend(mend).into()
        })
    }
}

impl Target {
    /// How far a figure lies above the target, or if negative below it.
    pub fn miss(&self, estimate: Estimate) -> f64 {
        estimate.value - estimate.value.clamp(self.low, self.high)
    }

    fn is_met_by(&self, estimate: Estimate) -> bool {
        let miss = self.miss(estimate);
        let toward = if miss > 0.0 { estimate.value - estimate.low } else { estimate.high - estimate.value };
        miss.abs() <= (REACH * toward).max(1e-12)
    }

    fn refuse_bare_percentage(&self, metric: &Metric) -> Result<(), Error> {
        if metric.is_share() && self.high > 2.0 && !self.typed.contains('%') {
            let error =
                Diagnostic::error(format!("`{}` is a share, so {} is far out of reach", self.measure, self.typed));
            return Err(error.mend(format!("did you mean `{}%`?", self.typed.replace("..", "%.."))).into());
        }
        Ok(())
    }
}

/// How near a dial comes to a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// Every candidate meets the target, in the scan and again on fresh dice.
    Met,
    /// No value meets it, and the candidates are two neighbours that lie on either side of it.
    Bracketed,
    /// Every value falls on the same side of it. The candidate, if there is one, is the nearest.
    Missed,
}

/// A value of the dial, and what it gave.
#[derive(Clone, Debug, PartialEq)]
pub struct Candidate {
    /// As a rulebook would print it.
    pub value: String,
    /// In the scan of every value.
    pub scanned: Estimate,
    /// When played again on fresh dice.
    pub confirmed: Option<Estimate>,
}

/// The values of one setting that come nearest to a target.
#[derive(Clone)]
pub struct Tuning {
    /// The scan of every value. Its one chosen measure is the target's.
    pub sweep: Sweep,
    /// What was wanted.
    pub target: Target,
    /// Whether it was found.
    pub reach: Reach,
    /// In the order of the dial.
    pub candidates: Vec<Candidate>,
}

impl Tuning {
    /// The target's measure at every value.
    pub fn scanned(&self) -> &Swept {
        &self.sweep.measures[self.sweep.chosen[0]]
    }

    /// The candidate nearest to the middle of the target, over both the scan and the fresh dice.
    pub fn nearest(&self) -> Option<&Candidate> {
        let gap = |candidate: &Candidate| {
            let both = candidate.scanned.value + candidate.confirmed.unwrap_or(candidate.scanned).value;
            (both - self.target.low - self.target.high).abs()
        };
        self.candidates.iter().min_by(|a, b| gap(a).total_cmp(&gap(b)))
    }
}

/// Tries every value of a dial against a target, and confirms the best on fresh dice.
///
/// It never bisects, because rounding makes a measure climb in steps and luck makes the steps uneven.
pub fn tune(scenario: &Scenario, dial: &Dial, target: &Target, options: &Options) -> Result<Tuning, Error> {
    options.cancellable(|options| scan_and_confirm(scenario, dial, target, options))
}

fn scan_and_confirm(scenario: &Scenario, dial: &Dial, target: &Target, options: &Options) -> Result<Tuning, Error> {
    let grid = SweepGrid::compile(scenario, std::slice::from_ref(dial), Depth::Balance, options)?;
    let metric = select_one(&grid.known, &target.measure, &scenario.sides())?;
    target.refuse_bare_percentage(metric)?;
    let (depth, sample) = (Depth::needed_for([metric]), options.sample_for_any_share()?);
    let mut sweep = grid.scan(depth, sample, options.margin)?;
    sweep.chosen = sweep.measures.iter().positions(|swept| swept.metric.key() == metric.key()).collect();

    let scanned = dial.steps.values().iter().zip(&sweep.measures[sweep.chosen[0]].estimates);
    let scanned =
        scanned.filter_map(|(value, &seen)| Some(Candidate { value: value.clone(), scanned: seen?, confirmed: None }));
    let mut scanned = scanned.collect_vec();
    let confirm = |candidates: Vec<Candidate>| -> Result<Vec<Candidate>, Error> {
        sample.announce(candidates.len());
        let again = |candidate: &Candidate| {
            let point = dial.steps.values().iter().position(|value| *value == candidate.value);
            let results = grid.play(point.expect("a candidate is one of the values"), depth, sample.fresh())?;
            Ok(Candidate { confirmed: results.of(metric.side.as_deref(), &metric.id), ..candidate.clone() })
        };
        one_a_thread(&candidates, again).into_iter().collect()
    };

    let mut met = confirm(scanned.iter().filter(|candidate| target.is_met_by(candidate.scanned)).cloned().collect())?;
    met.retain(|candidate| candidate.confirmed.is_some_and(|again| target.is_met_by(again)));
    let miss = |candidate: &Candidate| target.miss(candidate.scanned);
    let gap = |pair: &[Candidate]| miss(&pair[0]).abs().min(miss(&pair[1]).abs());
    if dial.steps.values().iter().any(|value| read_figure(value).is_none()) {
        // Words have no order, so the neighbours of one are those that give the nearest figures.
        scanned.sort_by(|a, b| a.scanned.value.total_cmp(&b.scanned.value));
    }
    let brackets = scanned.windows(2).filter(|pair| miss(&pair[0]) * miss(&pair[1]) < 0.0);
    let (reach, candidates) = if !met.is_empty() {
        (Reach::Met, met)
    } else if let Some(pair) = brackets.min_by(|a, b| gap(a).total_cmp(&gap(b))) {
        (Reach::Bracketed, confirm(pair.to_vec())?)
    } else {
        let nearest = scanned.iter().min_by(|a, b| miss(a).abs().total_cmp(&miss(b).abs()));
        (Reach::Missed, confirm(nearest.into_iter().cloned().collect())?)
    };
    Ok(Tuning { sweep, target: target.clone(), reach, candidates })
}
