//! Playing a scenario under many other settings: each alone, and the assumptions together.

use itertools::Itertools;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::anchor::Anchor;
use super::catalogue::Depth;
use super::factors::{Factor, Origin};
use super::metric::Metric;
use super::results::Results;
use super::sensitivity::{Sensitivity, Swing, World};
use super::sweep::{Dial, as_typed};
use super::trial::{MeasuredGame, one_a_thread, play_alone, play_point, play_together};
use crate::campaign::{Scenario, Settings};
use crate::simulate::{Points, Sample};
use crate::source::Error;

/// Everything that a study of sensitivity is to play.
pub(super) struct SensitivityPlan<'a> {
    pub metrics: Vec<Metric>,
    pub factors: Vec<Factor>,
    pub worlds: Worlds,
    pub against: Option<&'a Scenario>,
    pub runs_a_world: u64,
}

impl SensitivityPlan<'_> {
    pub fn carry_out(self, scenario: &Scenario, sample: Sample, margin: f64) -> Result<Sensitivity, Error> {
        let SensitivityPlan { metrics, factors, worlds: Worlds { draws, are_listed }, against, runs_a_world } = self;
        let (player, thrifty) =
            (SettingsPlayer { scenario, against, metrics }, Sample { runs: runs_a_world, ..sample });
        let tries = || factors.iter().flat_map(|factor| factor.values.iter().map(move |value| (factor, value)));
        let shares_dice = are_listed && !draws.is_empty();
        let replays = usize::from(Depth::needed_for(&player.metrics) < Depth::Balance);
        sample.announce(1 + replays + tries().filter(|(factor, value)| !factor.is_written(scenario, value)).count());
        thrifty.announce(draws.len() + usize::from(shares_dice));
        let unchanged = player.compile(vec![Vec::new()], sample)?;
        let (as_written, written) = player.play(&unchanged, 0, sample, Against::Nothing)?;
        let base = if replays == 0 { written.clone() } else { play_alone(scenario, Depth::Balance, sample)? };

        let mut unplayable = Vec::new();
        let mut playable = |(settings, outcome): (Settings, Result<World, Error>)| {
            outcome.map_err(|why| unplayable.push((as_typed(&settings), why))).ok()
        };
        // Each setting has a program of its own, as one with every setting a parameter would play more slowly.
        let alone = one_a_thread(&factors, |factor| {
            let set = |value: &String| vec![(factor.key.clone(), value.clone())];
            let others = factor.values.iter().filter(|value| !factor.is_written(scenario, value)).collect_vec();
            let ranges = player.compile(others.iter().copied().map(set).collect(), sample)?;
            let outcome = |value| match others.iter().position(|&other| other == value) {
                None => Ok(World { settings: set(value), ..as_written.clone() }),
                Some(point) => player.play(&ranges, point, sample, Against::SameRuns(&written)).map(|(world, _)| world),
            };
            Ok::<_, Error>(factor.values.iter().map(|value| (set(value), outcome(value))).collect_vec())
        });
        let mut swings = Vec::new();
        for (factor, outcomes) in factors.iter().zip(alone) {
            let outcomes = outcomes?;
            let fault = outcomes.iter().find_map(|(_, outcome)| outcome.as_ref().err());
            if let (Origin::Asked, Some(fault)) = (factor.origin, fault) {
                return Err(fault.clone());
            }
            swings.push(Swing {
                factor: factor.clone(),
                worlds: outcomes.into_iter().filter_map(&mut playable).collect(),
            });
        }
        swings.retain(|swing| !swing.worlds.is_empty());

        // Worlds that are drawn have dice of their own, or one stroke of luck would lean them all the same way. Those
        // that are listed share theirs with the rules as written, which are among them.
        let in_as_few = shares_dice.then(|| player.play(&unchanged, 0, thrifty, Against::Nothing)).transpose()?;
        let anchor = in_as_few.as_ref().map(|(_, few)| Anchor::new(&written, few));
        let drawn = player.compile(draws.clone(), sample)?;
        let together = one_a_thread(&draws.iter().enumerate().collect_vec(), |&(number, settings)| {
            let own = (Sample { seed: sample.seed.wrapping_add(1 + number as u64), ..thrifty }, Against::Nothing);
            let (sample, against) = anchor.as_ref().map_or(own, |anchor| (thrifty, Against::OtherRuns(anchor)));
            (settings.clone(), player.play(&drawn, number, sample, against).map(|(world, _)| world))
        });
        let worlds = together.into_iter().filter_map(playable).collect();
        Ok(Sensitivity {
            margins: player.metrics.iter().map(|metric| base.margin(metric, margin)).collect(),
            against: against.map(|variant| variant.variant().to_owned()),
            metrics: player.metrics,
            runs_a_world,
            base,
            as_written,
            swings,
            worlds,
            worlds_are_listed: are_listed,
            unplayable,
        })
    }
}

/// The settings of each plausible world.
pub(super) struct Worlds {
    draws: Vec<Settings>,
    are_listed: bool,
}

impl Worlds {
    fn dials(scenario: &Scenario, asked: &[Dial]) -> Vec<Dial> {
        let assumed = scenario.assumptions().into_iter().map(|guess| Dial { key: guess.key, steps: guess.range });
        asked.iter().cloned().chain(assumed).unique_by(|dial| dial.key.clone()).collect()
    }

    /// How many different ones there can be. With nothing to vary, there are none.
    pub fn possible(scenario: &Scenario, asked: &[Dial]) -> usize {
        let counts = Worlds::dials(scenario, asked).into_iter().map(|dial| dial.steps.values().len());
        counts.reduce(usize::saturating_mul).unwrap_or(0)
    }

    /// Every combination of the assumptions, if there are no more than `most`. Otherwise that many, in each of which
    /// every assumption is drawn evenly from its range.
    pub fn choose(scenario: &Scenario, asked: &[Dial], most: usize, seed: u64) -> Worlds {
        let (dials, possible) = (Worlds::dials(scenario, asked), Worlds::possible(scenario, asked));
        let choices =
            |dial: &Dial| dial.steps.values().iter().map(|value| (dial.key.clone(), value.clone())).collect_vec();
        let choices = dials.iter().map(choices).collect_vec();
        if possible <= most {
            return Worlds {
                draws: choices.into_iter().multi_cartesian_product().take(possible).collect(),
                are_listed: true,
            };
        }
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = |among: &Settings| among[random.random_range(0..among.len() as u32) as usize].clone();
        Worlds { draws: (0..most).map(|_| choices.iter().map(&mut draw).collect()).collect(), are_listed: false }
    }
}

/// What the rules as written gave on a trial's dice, if they were played on them.
#[derive(Clone, Copy)]
enum Against<'a> {
    Nothing,
    SameRuns(&'a Results),
    OtherRuns(&'a Anchor<'a>),
}

/// Plays the scenario, and the variant if there is one, under other settings.
struct SettingsPlayer<'a> {
    scenario: &'a Scenario,
    against: Option<&'a Scenario>,
    metrics: Vec<Metric>,
}

impl SettingsPlayer<'_> {
    /// The points of the scenario, and then those of the variant.
    fn compile(&self, settings: Vec<Settings>, sample: Sample) -> Result<Vec<Points>, Error> {
        let of_variant = self.against.map(|variant| {
            // What the variant itself changes is the thing being tested, so it stays.
            let is_shared = |key: &str| variant.document().get(key) == self.scenario.document().get(key);
            let shared = |own: &Settings| own.iter().filter(|(key, _)| is_shared(key)).cloned().collect();
            (variant, settings.iter().map(shared).collect())
        });
        let plan = Depth::needed_for(&self.metrics).plan();
        let compile = |(rules, own): (&Scenario, _)| Points::compile(&rules.for_sweeping(), own, plan, sample.progress);
        [(self.scenario, settings)].into_iter().chain(of_variant).map(compile).collect()
    }

    fn play(
        &self,
        ranges: &[Points],
        point: usize,
        sample: Sample,
        against: Against,
    ) -> Result<(World, Results), Error> {
        let pairs = (1..ranges.len()).map(|variant| (0, variant)).collect_vec();
        let is_followed = |metric: &Metric| self.metrics.iter().any(|own| own.key() == metric.key());
        let play = |entries: &[MeasuredGame]| play_together(entries, &pairs, is_followed, sample);
        let mut trial = play_point(ranges, point, Depth::needed_for(&self.metrics), sample, play)?;
        let mut results = trial.results.swap_remove(0);
        if let Against::OtherRuns(anchor) = against {
            anchor.results(&mut results);
        }
        let estimate = |metric: &Metric| results.of(metric.side.as_deref(), &metric.id);
        let effects = trial.contrasts.iter().cartesian_product(&self.metrics).map(|(contrasts, metric)| {
            contrasts.iter().find(|contrast| contrast.metric.key() == metric.key())?.difference
        });
        let world = World {
            settings: ranges[0].settings()[point].clone(),
            estimates: self.metrics.iter().map(estimate).collect(),
            effects: effects.collect(),
            balance: results.balance(),
            plays_as_written: matches!(against, Against::SameRuns(written) if results.plays_like(written)),
        };
        Ok((world, results))
    }
}
