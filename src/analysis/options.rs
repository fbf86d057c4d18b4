//! How many runs to play, and on which dice.

use super::interval::Z_95;
use crate::simulate::{Progress, Sample, cancellable, proceed, uncounted};
use crate::source::Error;

/// The most runs that an analysis plays of one set of rules.
pub const MOST_RUNS: u64 = 1_000_000_000;

/// The most runs that a precision can call for.
pub const MOST_RUNS_FOR_PRECISION: u64 = 100_000_000;

/// The size of the pilot, and the fewest runs that a precision can call for.
const PILOT_RUNS: u64 = 10_000;

/// A pilot only estimates the spread, so a few more runs are played than it calls for.
const ALLOWANCE: f64 = 1.1;

/// How much to play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runs {
    /// This many campaigns, from 1 to 10⁹.
    Exactly(u64),
    /// Enough that the 95% interval of each main share reaches no further than this to either side: `0.005` is half a
    /// point. It is never fewer than 10,000 campaigns nor more than 100 million.
    Precision(f64),
}

/// What every analysis needs to know. The default is 100,000 runs with seed 1.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// How much to play.
    pub runs: Runs,
    /// The same seed gives the same dice, on any processor and any number of threads.
    pub seed: u64,
    /// The least change in a share that a player would notice. Other measures' margins grow in step with it.
    pub margin: f64,
    /// Called from any thread as work is planned and done. It can stop the work with [`Progress::cancel`].
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

impl Default for Options<'_> {
    fn default() -> Self {
        Options { runs: Runs::Exactly(100_000), seed: 1, margin: 0.01, progress: &|_| {} }
    }
}

impl<'a> Options<'a> {
    /// The default options with this many runs.
    pub fn with_runs(runs: u64) -> Self {
        Options { runs: Runs::Exactly(runs), ..Options::default() }
    }

    /// Does the whole of one analysis, which gives no result if it is cancelled at any time.
    pub(super) fn cancellable<T>(&self, work: impl FnOnce(&Options) -> Result<T, Error>) -> Result<T, Error> {
        cancellable(self.progress, |progress| work(&Options { progress, ..*self }))
    }

    /// Fails if the work has been cancelled.
    pub(super) fn proceed(&self) -> Result<(), Error> {
        proceed(self.progress)
    }

    /// The runs to play. For a precision, `pilot` plays a small sample and gives the half-width of its widest interval.
    pub(super) fn sample(&self, pilot: impl FnOnce(Sample) -> Result<f64, Error>) -> Result<Sample<'a>, Error> {
        let runs = match self.runs {
            Runs::Exactly(runs @ 1..=MOST_RUNS) => runs,
            Runs::Exactly(runs) => {
                return Err(Error::new(format!("cannot play {runs} runs: choose from 1 to 1,000,000,000")));
            }
            Runs::Precision(wanted) if wanted > 0.0 => {
                let shortfall =
                    pilot(Sample { runs: PILOT_RUNS, seed: self.seed, progress: &uncounted(self.progress) })? / wanted;
                let needed = (PILOT_RUNS as f64 * shortfall * shortfall * ALLOWANCE) as u64;
                needed.clamp(PILOT_RUNS, MOST_RUNS_FOR_PRECISION).next_multiple_of(1000)
            }
            Runs::Precision(_) => return Err(Error::new("a precision must be above zero, such as 0.5%")),
        };
        Ok(Sample { runs, seed: self.seed, progress: self.progress })
    }

    /// The runs to play of each of many rule sets, for which no one pilot can speak. A precision is met even by a share
    /// of one half, the hardest to pin down.
    pub(super) fn sample_for_any_share(&self) -> Result<Sample<'a>, Error> {
        self.sample(|pilot| Ok(Z_95 * 0.5 / (pilot.runs as f64).sqrt()))
    }
}
