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
        let game = MeasuredGame::new(scenario, Depth::Courses)?;
        check_aims(&game)?;
        play(&game, options)
    })
}

/// [`run`], measuring less to save time, or more.
pub fn run_to_depth(scenario: &Scenario, depth: Depth, options: &Options) -> Result<Results, Error> {
    options.proceed()?;
    play(&MeasuredGame::new(scenario, depth)?, options)
}

fn play(game: &MeasuredGame, options: &Options) -> Result<Results, Error> {
    let sample = options.sample(|pilot| Ok(game.play(pilot)?.widest()))?;
    sample.announce(1);
    game.play(sample)
}
