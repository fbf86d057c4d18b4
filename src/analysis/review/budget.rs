//! Sharing a fixed amount of work among the report's studies.

use crate::analysis::{Options, Runs};
use crate::simulate::Effort;

/// The work of a whole report at the usual number of runs: under ten seconds of two cores.
const WORK: u64 = 16_000_000_000;
const USUAL_RUNS: u64 = 100_000;

/// With fewer runs than this a trial would show only luck, so a study plays fewer trials instead.
const FEWEST_RUNS: u64 = 1_000;

/// What a study may take, in hundredths of the work that is left.
#[derive(Clone, Copy)]
pub struct Portion {
    /// To play its trials at more than the fewest runs.
    pub usual: u64,
    /// To play them at all.
    pub most: u64,
}

/// How many of its trials a study may play, and how many runs of each.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub trials: usize,
    pub runs: u64,
}

impl Allowance {
    pub fn options<'a>(self, options: &Options<'a>) -> Options<'a> {
        Options { runs: Runs::Exactly(self.runs), ..*options }
    }
}

#[derive(Clone)]
pub struct Budget {
    left: u64,
    runs: u64,
}

impl Budget {
    /// The work left once the rules as written have been played. It is never less than half, and it grows with the
    /// runs.
    pub fn after(as_written: Effort, runs: u64) -> Budget {
        let work = (WORK / USUAL_RUNS).saturating_mul(runs.max(USUAL_RUNS));
        Budget { left: work.saturating_sub(as_written.for_runs(runs)).max(work / 2), runs }
    }

    /// What a study would be allowed. No trial plays more runs than the rules as written did.
    pub fn quote(&self, portion: Portion, trial: Effort, wanted: usize) -> Allowance {
        let fewest = FEWEST_RUNS.min(self.runs);
        let trials = (self.left / 100 * portion.most / trial.for_runs(fewest)).min(wanted as u64);
        let affordable = trial.runs_for(self.left / 100 * portion.usual / trials.max(1));
        Allowance { trials: trials as usize, runs: two_figures(affordable).clamp(fewest, self.runs) }
    }

    /// [`quote`](Self::quote), taking the work from what is left.
    pub fn allow(&mut self, portion: Portion, trial: Effort, wanted: usize) -> Allowance {
        let allowance = self.quote(portion, trial, wanted);
        self.left = self.left.saturating_sub(trial.for_runs(allowance.runs).saturating_mul(allowance.trials as u64));
        allowance
    }

    /// How many trials a study may play with as many runs as the rules as written. The work is taken.
    pub fn allow_in_full(&mut self, portion: Portion, trial: Effort, wanted: usize) -> usize {
        let each = trial.for_runs(self.runs);
        let trials = (self.left / 100 * portion.most / each).min(wanted as u64);
        self.left -= trials * each;
        trials as usize
    }
}

fn two_figures(number: u64) -> u64 {
    number - number % 10_u64.pow(number.max(1).ilog10().saturating_sub(1))
}
