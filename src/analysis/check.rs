//! Is my file right, and do my worked examples hold?

use itertools::Itertools;
use rayon::prelude::*;

use super::aims::check_aims;
use super::catalogue::Depth;
use super::options::Options;
use super::review::StudyList;
use super::trial::{MeasuredGame, play_alone};
use crate::campaign::Scenario;
use crate::simulate::{ExampleOutcome, play_examples_for};
use crate::source::Error;

/// What was found of a scenario that loads and plays.
pub struct Checkup {
    /// The rules that were checked.
    pub scenario: Scenario,
    /// Each worked example, and whatever it got wrong.
    pub examples: Vec<ExampleOutcome>,
    /// How many campaigns of the scenario, and of each variant, were played without a fault.
    pub runs: u64,
}

impl Checkup {
    /// Whether every worked example holds.
    pub fn passed(&self) -> bool {
        self.examples.iter().all(|example| example.failures.is_empty())
    }
}

/// Plays the worked examples, and some campaigns of the scenario and of each variant to bring out any fault.
pub fn check(scenario: &Scenario, options: &Options) -> Result<Checkup, Error> {
    options.cancellable(|options| {
        let game = MeasuredGame::new(scenario, Depth::Usage)?;
        check_aims(&game)?;
        StudyList::of(scenario, &game.metrics())?;
        drop(game);
        let sample = options.sample_for_any_share()?;
        let variants = scenario
            .variants()
            .into_iter()
            .map(|(name, _)| sample.proceed().and_then(|()| scenario.with_variant(&name)));
        let all: Vec<Scenario> = [Ok(scenario.clone())].into_iter().chain(variants).try_collect()?;
        sample.announce(all.len());
        let play = |rules| play_alone(rules, Depth::Balance, sample).err();
        match all.par_iter().find_map_first(play) {
            Some(fault) => Err(fault),
            None => Ok(Checkup {
                scenario: scenario.clone(),
                examples: play_examples_for(scenario, options.progress)?,
                runs: sample.runs,
            }),
        }
    })
}
