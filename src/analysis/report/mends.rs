//! Looking for one change to the rules that brings a measure back within its standard.

use itertools::Itertools;
use rayon::prelude::*;

use super::Report;
use super::levers::{self, Lever};
use super::standards::{Concern, Reading, Standing, readings};
use crate::analysis::scheme::one_a_thread;
use crate::analysis::trial::Entry;
use crate::analysis::{Depth, Estimate, Metric, Origin, Results, Swing};
use crate::campaign::Scenario;
use crate::simulate::Sample;
use crate::source::{Error, Node};

/// A search is worth no more trials than this, and can do nothing with fewer than those that confirm it.
pub const MOST_TRIALS: usize = 30;
pub const CONFIRMATIONS: usize = 2;

/// A change that leaves more of a fault than this is not worth telling.
const MOST_LEFT: f64 = 0.6;

/// A change brings another fault when that grows by this much, and is no mend at all when it grows by four times that.
const WORSE: f64 = 0.05;

/// One change to the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// Give a setting another value, as `--set` does.
    Set {
        /// Its dotted key.
        key: String,
        /// Its new value.
        value: String,
    },
    /// Play the scenario's variant of this name.
    Variant(String),
    /// Switch off the rule with this key.
    SwitchOff(String),
}

impl Remedy {
    fn apply(&self, scenario: &Scenario) -> Result<Scenario, Error> {
        match self {
            Remedy::Set { key, value } => scenario.with_settings(&[(key, value)]),
            Remedy::Variant(name) => scenario.with_variant(name),
            Remedy::SwitchOff(rule) => scenario.with_settings(&[(format!("{rule}.enabled"), "false")]),
        }
    }

    /// Whether it changes a setting that was made up, rather than a rule.
    pub fn changes_an_assumption(&self, scenario: &Scenario) -> bool {
        matches!(self, Remedy::Set { key, .. } if scenario.assumptions().iter().any(|guess| guess.key == *key))
    }

    /// The value that it replaces, if that was written.
    pub fn replaces<'a>(&self, scenario: &'a Scenario) -> Option<&'a str> {
        let Remedy::Set { key, .. } = self else { return None };
        scenario.document().get(key).and_then(Node::as_text)
    }
}

/// A change that mends or eases a fault, and what it gave when played again on fresh dice.
#[derive(Clone, Debug, PartialEq)]
pub struct Mend {
    /// The change.
    pub remedy: Remedy,
    /// The faulty measure, with the change made.
    pub after: Estimate,
    /// Whether the standard is then met, for every side.
    pub cures: bool,
    /// Other faults that the change brings, or makes worse.
    pub brings: Vec<Concern>,
}

/// A change, and how it did in the search.
struct Attempt {
    remedy: Remedy,
    /// The faulty measure.
    value: f64,
    /// How far the measures of its subject lie outside their standards, in all.
    miss: f64,
    is_surely_sound: bool,
}

pub struct Search<'a> {
    report: &'a Report,
    fault: &'a Reading,
    /// The same question, asked of every side.
    kin: Vec<&'a Reading>,
    sample: Sample<'a>,
}

impl<'a> Search<'a> {
    pub fn new(report: &'a Report, fault: &'a Reading, sample: Sample<'a>) -> Self {
        let kin = report.readings.iter().filter(|other| other.standard.subject() == fault.standard.subject());
        Search { report, fault, kin: kin.collect(), sample }
    }

    /// The best of the variants, the settings already varied, and as many more changes as `trials` allows.
    pub fn run(&self, trials: usize) -> Option<Mend> {
        let scenario = &self.report.results.scenario;
        let mut attempts = self.pull_levers(trials.checked_sub(CONFIRMATIONS)?);
        attempts.extend(self.already_played());
        let most_left = MOST_LEFT * self.judge_by(&self.report.results, Remedy::Variant(String::new()))?.miss;
        attempts.retain(|attempt| attempt.miss <= most_left);
        // The sort is stable, so among cures the smallest step of a lever stays first.
        let rank = |attempt: &Attempt| {
            let is_drastic = matches!(attempt.remedy, Remedy::SwitchOff(_));
            (attempt.miss > 0.0, attempt.remedy.changes_an_assumption(scenario), is_drastic, !attempt.is_surely_sound)
        };
        attempts.sort_by(|a, b| a.miss.total_cmp(&b.miss).then(rank(a).cmp(&rank(b))));

        let best = &attempts[..attempts.len().min(CONFIRMATIONS)];
        self.sample.announce(best.len());
        let confirmed: Vec<_> =
            best.par_iter().filter_map(|attempt| self.confirm(&attempt.remedy, most_left)).collect();
        confirmed.into_iter().min_by_key(|mend| (mend.brings.len(), !mend.cures))
    }

    /// Tries the middle value of each lever, then every value of those that pull furthest the right way.
    fn pull_levers(&self, trials: usize) -> Vec<Attempt> {
        let set = |lever: &Lever, value: &String| Remedy::Set { key: lever.key.clone(), value: value.clone() };
        let middle = |lever: &Lever| set(lever, &lever.values[lever.values.len() / 2]);
        let levers = self.levers().into_iter().take(trials / 2).collect_vec();
        let scouts = self.play(levers.iter().map(middle).collect());
        let pulls = levers.iter().filter_map(|lever| {
            let scout = scouts.iter().find(|scout| scout.remedy == middle(lever))?;
            Some((lever, self.pull(scout.value))).filter(|(_, pull)| *pull > 0.0)
        });
        let strongest = pulls.sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(lever, _)| lever).collect_vec();
        let steps = strongest.iter().flat_map(|lever| lever.values.iter().map(|value| set(lever, value)));
        let steps = steps.collect_vec();
        let unplayed = steps.iter().filter(|&step| scouts.iter().all(|scout| scout.remedy != *step));
        let mut attempts = self.play(unplayed.take(trials - levers.len()).cloned().collect());
        attempts.extend(scouts);
        attempts.sort_by_key(|attempt| steps.iter().position(|step| *step == attempt.remedy).unwrap_or(usize::MAX));
        attempts
    }

    /// How far a figure has moved from the faulty one towards the standard, and perhaps past it.
    fn pull(&self, value: f64) -> f64 {
        let change = value - self.fault.estimate.value;
        if self.fault.standing() == Some(Standing::Above) { -change } else { change }
    }

    /// The concern's own levers by turns with the numbers of the rules that move the measure most.
    fn levers(&self) -> Vec<Lever> {
        let (scenario, study) = (&self.report.results.scenario, &self.report.sensitivity);
        let ranked =
            self.report.followed(&self.fault.standard.metric).map_or(Vec::new(), |measure| study.ranked(measure));
        let numbers = ranked.into_iter().filter(|(swing, _)| swing.factor.origin == Origin::Number).take(2);
        let numbers = numbers.flat_map(|(swing, _)| levers::both_ways(scenario, &swing.factor.key));
        let own = levers::for_standard(scenario, &self.fault.standard);
        let (first, rest) = own.split_at(own.len().min(4));
        let all = first.iter().cloned().chain(numbers).chain(rest.iter().cloned());
        all.unique_by(|lever| (lever.key.clone(), lever.values[0].clone())).collect()
    }

    fn already_played(&self) -> Vec<Attempt> {
        let variants =
            self.report.comparison.iter().flat_map(|comparison| &comparison.variants).filter_map(|variant| {
                self.judge_by(&variant.results, Remedy::Variant(variant.results.scenario.variant().to_owned()))
            });
        let of_swing = |swing: &'a Swing| {
            swing.worlds.iter().filter_map(move |world| {
                let (key, value) = world.settings[0].clone();
                let is_off = swing.factor.origin == Origin::Switch && value == "false";
                let remedy =
                    if is_off { Remedy::SwitchOff(swing.factor.name().into()) } else { Remedy::Set { key, value } };
                self.judge(remedy, |metric| world.estimates[self.report.followed(metric)?])
            })
        };
        // Printing another share would move the standard along with the measure.
        let is_about_rounding = self.fault.standard.concern == Concern::Recovery;
        let swings = self.report.sensitivity.swings.iter().flat_map(of_swing);
        variants.chain(swings).filter(|_| !is_about_rounding).collect()
    }

    /// A change that cannot be played, or that earns a warning, is no mend, and is passed over.
    fn play(&self, remedies: Vec<Remedy>) -> Vec<Attempt> {
        self.sample.announce(remedies.len());
        let depth = Depth::needed_for([&self.fault.standard.metric]);
        let attempt = |remedy: &Remedy| self.judge_by(&self.results_with(remedy, depth, self.sample)?, remedy.clone());
        one_a_thread(&remedies, attempt).into_iter().flatten().collect()
    }

    fn results_with(&self, remedy: &Remedy, depth: Depth, sample: Sample) -> Option<Results> {
        let scenario = &self.report.results.scenario;
        let changed =
            remedy.apply(scenario).ok().filter(|changed| changed.warnings().len() <= scenario.warnings().len())?;
        Entry::new(&changed, depth).and_then(|entry| entry.play(sample)).ok()
    }

    fn judge_by(&self, results: &Results, remedy: Remedy) -> Option<Attempt> {
        self.judge(remedy, |metric| results.figure(metric.side.as_deref(), &metric.name)?.estimate)
    }

    fn judge(&self, remedy: Remedy, estimate: impl Fn(&Metric) -> Option<Estimate>) -> Option<Attempt> {
        let seen = self.kin.iter().filter_map(|own| Some((&own.standard, estimate(&own.standard.metric)?)));
        let seen = seen.collect_vec();
        Some(Attempt {
            remedy,
            value: estimate(&self.fault.standard.metric)?.value,
            miss: seen.iter().map(|(standard, seen)| standard.excess(seen.value).max(0.0)).sum(),
            is_surely_sound: seen
                .iter()
                .all(|(standard, seen)| standard.sure_standing(*seen) == Some(Standing::Within)),
        })
    }

    /// The best of many tries owes something to luck, so only fresh dice are believed.
    fn confirm(&self, remedy: &Remedy, most_left: f64) -> Option<Mend> {
        let results = self.results_with(remedy, Depth::Balance, self.sample.fresh())?;
        let again = self.judge_by(&results, remedy.clone()).filter(|again| again.miss <= most_left)?;
        let worst_before = |concern: Concern| {
            let readings = self.report.readings.iter().filter(|before| before.standard.concern == concern);
            readings.map(Reading::excess).fold(0.0, f64::max)
        };
        let mut brings = Vec::new();
        for breach in readings(&results).into_iter().filter(Reading::is_breach) {
            let (concern, before) = (breach.standard.concern, worst_before(breach.standard.concern));
            if breach.excess() - before > 4.0 * WORSE {
                return None;
            }
            if (before == 0.0 || breach.excess() - before > WORSE) && !brings.contains(&concern) {
                brings.push(concern);
            }
        }
        Some(Mend {
            after: results.get(&self.fault.standard.metric.full_name())?,
            cures: again.miss == 0.0,
            brings,
            remedy: again.remedy,
        })
    }
}
