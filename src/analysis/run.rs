//! How does my campaign go?

use super::aims::check_aims;
use super::catalogue::Depth;
use super::options::Options;
use super::results::Results;
use super::trial::MeasuredGame;
use crate::campaign::Scenario;
use crate::source::Error;

/// Plays a scenario many times and measures who wins, how the armies wear down and how soon it is decided.
pub fn run(scenario: &Scenario, options: &Options) -> Result<Results, Error> {
    options.cancellable(|options| {
        check_aims(scenario)?;
        run_to_depth(scenario, Depth::Courses, options)
    })
}

/// [`run`], measuring less to save time, or more.
pub fn run_to_depth(scenario: &Scenario, depth: Depth, options: &Options) -> Result<Results, Error> {
    options.proceed()?;
    let entry = MeasuredGame::new(scenario, depth)?;
    let sample = options.sample(|pilot| Ok(entry.play(pilot)?.widest()))?;
    sample.announce(1);
    entry.play(sample)
}
