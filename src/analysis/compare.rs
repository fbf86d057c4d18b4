//! What does this house rule change?

use itertools::Itertools;
use rayon::prelude::*;

use super::aims::check_aims;
use super::catalogue::Depth;
use super::interval::Estimate;
use super::metric::Metric;
use super::options::Options;
use super::results::Results;
use super::trial::{Contrast, MeasuredGame, play_together};
use super::verdict::{Difference, Verdict, verdicts};
use crate::campaign::Scenario;
use crate::source::{Diagnostic, Error};

/// Several rule sets against one, on the same dice.
#[derive(Clone)]
pub struct Comparison {
    /// What the others are set against.
    pub base: Results,
    /// The others, in the order given.
    pub variants: Vec<Compared>,
}

/// One rule set, and how it differs from the base.
#[derive(Clone)]
pub struct Compared {
    /// Its own results.
    pub results: Results,
    /// One for each measure that it and the base both have.
    pub changes: Vec<Change>,
    is_alike: bool,
}

/// How one measure differs from the base's, and whether a player would notice.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    /// The measure, its two figures and their difference.
    pub contrast: Contrast,
    /// The least difference that a player would notice.
    pub margin: f64,
    /// `None` when there is no difference to judge.
    pub verdict: Option<Verdict>,
}

impl Change {
    /// The size of the difference, in margins.
    pub fn weight(&self) -> f64 {
        self.contrast.difference.map_or(0.0, |difference| difference.value.abs() / self.margin)
    }
}

impl Compared {
    /// The variant less the base, in a measure given by its full name: `blue.win_share`.
    pub fn difference(&self, full_name: &str) -> Option<Estimate> {
        self.changes.iter().find(|change| change.contrast.metric.full_name() == full_name)?.contrast.difference
    }

    /// Whether every measure of play came out exactly as in the base.
    pub fn plays_identically(&self) -> bool {
        self.is_alike
    }
}

/// Plays each variant on the same dice as the base, so that even a small difference shows in few runs.
///
/// Sides and measures are matched by name. A precision applies to the differences.
pub fn compare(base: &Scenario, variants: &[Scenario], options: &Options) -> Result<Comparison, Error> {
    options.cancellable(|options| {
        if variants.is_empty() {
            let error = Diagnostic::error("there is nothing to compare this scenario with");
            return Err(error.mend("add a `[variants.NAME]` section to it, or name a second file").into());
        }
        let scenarios = [base].into_iter().chain(variants).collect_vec();
        let entries: Vec<_> = scenarios
            .par_iter()
            .map(|scenario| options.proceed().and_then(|()| MeasuredGame::new(scenario, Depth::Courses)))
            .collect();
        let entries: Vec<MeasuredGame> = entries.into_iter().try_collect()?;
        check_aims(&entries[0])?;
        let pairs = (1..entries.len()).map(|variant| (0, variant)).collect_vec();
        let sample = options.sample(|pilot| {
            let contrasts = play_together(&entries, &pairs, Metric::sets_precision, pilot)?.contrasts.concat();
            Ok(contrasts
                .iter()
                .filter_map(|contrast| contrast.difference)
                .map(|seen| seen.half_width())
                .fold(0.0, f64::max))
        })?;
        sample.announce(1);
        let mut trial = play_together(&entries, &pairs, |_| true, sample)?;
        let base = trial.results.remove(0);
        let changes = judge(trial.contrasts, &base, options.margin);
        let variants = trial
            .results
            .into_iter()
            .zip(changes)
            .map(|(results, changes)| Compared { is_alike: results.plays_like(&base), results, changes })
            .collect();
        Ok(Comparison { base, variants })
    })
}

/// Gives every contrast a verdict, holding all of them together to one standard of proof.
pub(super) fn judge(groups: Vec<Vec<Contrast>>, base: &Results, margin: f64) -> Vec<Vec<Change>> {
    let unjudged =
        |contrast: Contrast| Change { margin: base.margin(&contrast.metric, margin), contrast, verdict: None };
    let mut groups = groups.into_iter().map(|group| group.into_iter().map(unjudged).collect_vec()).collect_vec();
    let (differences, places): (Vec<_>, Vec<_>) = (groups.iter_mut().flatten())
        .filter_map(|Change { contrast, margin, verdict }| {
            Some((Difference { estimate: contrast.difference?, margin: *margin, runs: base.runs }, verdict))
        })
        .unzip();
    places.into_iter().zip(verdicts(&differences)).for_each(|(place, verdict)| *place = Some(verdict));
    groups
}
