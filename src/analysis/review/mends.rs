//! Looking for one change to the rules that brings a measure back within its standard.

use itertools::Itertools;

use super::Report;
use super::levers;
use crate::analysis::trial::{MeasuredGame, one_a_thread};
use crate::analysis::{Balance, Concern, Depth, Estimate, Origin, Question, Reading, Standing, Swing};
use crate::campaign::{Scenario, Settings};
use crate::rulebook::Lever;
use crate::simulate::{Points, Sample};
use crate::source::Node;

/// A search is worth no more trials than this, and its best few are played again.
pub const MOST_TRIALS: usize = 28;
pub const CONFIRMATIONS: usize = 3;

/// A change that leaves more of a fault than this is not worth telling.
const MOST_LEFT: f64 = 0.6;

/// A fault is worse when it grows by this much. A change is no mend when it does that to a verdict's fault, or four
/// times that to any other.
const WORSE: f64 = 0.05;

/// One change to the rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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
    fn settings(&self) -> Option<Settings> {
        Some(match self {
            Remedy::Set { key, value } => vec![(key.clone(), value.clone())],
            Remedy::Variant(_) => return None,
            Remedy::SwitchOff(rule) => vec![(format!("{rule}.enabled"), "false".into())],
        })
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
    /// The faulty measure with the change made, for the side that it is then worst for.
    pub after: Estimate,
    /// Whether the standard is then surely met, for every side.
    pub cures: bool,
    /// Other faults that the change brings, or makes worse. None of them is one of the four verdicts.
    pub brings: Vec<Concern>,
    /// The verdicts and each side's wins, with the change made.
    pub balance: Balance,
}

/// A change, and how it did in the search.
struct Attempt {
    remedy: Remedy,
    /// How far the rules then lean the way of the fault.
    lean: f64,
    /// How far the faulty measure then lies outside its standard.
    miss: f64,
    is_surely_sound: bool,
    /// Whether another verdict is then surely at fault, and was not before.
    spoils_another: bool,
}

pub struct Search<'a> {
    report: &'a Report,
    written: Balance,
    fault: &'a Reading,
    sample: Sample<'a>,
}

impl<'a> Search<'a> {
    pub fn new(report: &'a Report, fault: &'a Reading, sample: Sample<'a>) -> Self {
        Search { report, written: report.results.balance(), fault, sample }
    }

    /// The best of the variants, the settings already varied, and as many more changes as `trials` allows. `fresh` has
    /// the dice on which the likeliest are played again.
    pub fn run(&self, trials: usize, fresh: Sample) -> Option<Mend> {
        let scenario = &self.report.results.scenario;
        let mut attempts = self.pull_levers(trials);
        attempts.extend(self.already_played());
        attempts.retain(|attempt| attempt.miss <= self.most_left() && !attempt.spoils_another);
        // The sort is stable, so among cures the smallest step of a lever stays first.
        let rank = |attempt: &Attempt| {
            let is_drastic = matches!(attempt.remedy, Remedy::SwitchOff(_));
            (attempt.remedy.changes_an_assumption(scenario), is_drastic, !attempt.is_surely_sound)
        };
        attempts.sort_by(|a, b| a.miss.total_cmp(&b.miss).then(rank(a).cmp(&rank(b))));

        let best = attempts.iter().map(|attempt| &attempt.remedy).unique().take(CONFIRMATIONS).cloned().collect_vec();
        let again = best.iter().zip(self.balances(&best, Depth::Balance, fresh));
        again
            .filter_map(|(remedy, balance)| self.confirm(remedy, balance?))
            .min_by_key(|mend| (mend.brings.len(), !mend.cures))
    }

    fn most_left(&self) -> f64 {
        MOST_LEFT * self.fault.excess()
    }

    /// Tries the middle value of each lever, then every value of those that pull furthest the right way.
    fn pull_levers(&self, trials: usize) -> Vec<Attempt> {
        let set = |lever: &Lever, value: &String| Remedy::Set { key: lever.key.clone(), value: value.clone() };
        let middle = |lever: &Lever| set(lever, &lever.values[lever.values.len() / 2]);
        let levers = self.levers().into_iter().take(trials / 2).collect_vec();
        let scouts = self.play(levers.iter().map(middle).collect());
        let lean = self.written.lean(&self.written, self.fault).map_or(0.0, |lean| lean.value);
        let pulls = levers.iter().filter_map(|lever| {
            let scout = scouts.iter().find(|scout| scout.remedy == middle(lever))?;
            Some((lever, lean - scout.lean)).filter(|(_, pull)| *pull > 0.0)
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

    /// The concern's own levers by turns with the numbers of the rules that move the measure most.
    fn levers(&self) -> Vec<Lever> {
        let (scenario, study) = (&self.report.results.scenario, &self.report.sensitivity);
        let ranked =
            self.report.followed(&self.fault.standard.metric).map_or(Vec::new(), |measure| study.ranked(measure));
        let numbers = ranked.into_iter().filter(|(swing, _)| swing.factor.origin == Origin::Number).take(2);
        let numbers = numbers.flat_map(|(swing, _)| levers::both_ways(scenario, &swing.factor.key));
        let favourite = self.written.players().next().and_then(|wins| wins.metric.side.as_deref());
        let own = levers::for_standard(
            scenario,
            &self.fault.standard,
            self.fault.standard.metric.side.as_deref().or(favourite),
        );
        let (first, rest) = own.split_at(own.len().min(4));
        let all = first.iter().cloned().chain(numbers).chain(rest.iter().cloned());
        all.unique_by(|lever| (lever.key.clone(), lever.values[0].clone())).collect()
    }

    fn already_played(&self) -> Vec<Attempt> {
        let variants =
            self.report.comparison.iter().flat_map(|comparison| &comparison.variants).filter_map(|variant| {
                self.judge(Remedy::Variant(variant.results.scenario.variant().to_owned()), &variant.results.balance())
            });
        let of_swing = |swing: &'a Swing| {
            swing.worlds.iter().filter_map(move |world| {
                let (key, value) = world.settings[0].clone();
                let is_off = swing.factor.origin == Origin::Switch && value == "false";
                let remedy =
                    if is_off { Remedy::SwitchOff(swing.factor.name().into()) } else { Remedy::Set { key, value } };
                self.judge(remedy, &world.balance)
            })
        };
        let swings = self.report.sensitivity.swings.iter().flat_map(of_swing);
        variants.chain(swings).filter(|_| !self.fault.standard.is_printed()).collect()
    }

    fn play(&self, remedies: Vec<Remedy>) -> Vec<Attempt> {
        let balances = self.balances(&remedies, Depth::needed_for([&self.fault.standard.metric]), self.sample);
        remedies.into_iter().zip(balances).filter_map(|(remedy, balance)| self.judge(remedy, &balance?)).collect()
    }

    /// A change that cannot be played, or that earns a warning, is no mend, and has no balance.
    fn balances(&self, remedies: &[Remedy], depth: Depth, sample: Sample) -> Vec<Option<Balance>> {
        sample.announce(remedies.len());
        let (scenario, settings) =
            (&self.report.results.scenario, remedies.iter().filter_map(Remedy::settings).collect());
        let Ok(points) = Points::compile(scenario, settings, depth.plan(), sample.progress) else { return Vec::new() };
        let play = |remedy: &Remedy| {
            sample.proceed().ok()?;
            let entry = match remedy {
                Remedy::Variant(name) => MeasuredGame::new(&scenario.with_variant(name).ok()?, depth),
                _ => {
                    let own = remedy.settings()?;
                    MeasuredGame::at(&points, points.settings().iter().position(|other| *other == own)?, depth)
                }
            };
            let is_clean =
                |entry: &MeasuredGame| entry.game().scenario.diagnostics().len() <= scenario.diagnostics().len();
            Some(entry.ok().filter(is_clean)?.play(sample).ok()?.balance())
        };
        one_a_thread(remedies, play)
    }

    fn judge(&self, remedy: Remedy, balance: &Balance) -> Option<Attempt> {
        let reading = balance.reading_like(&self.fault.standard)?;
        let mut verdicts = self.written.verdicts().into_iter().zip(balance.verdicts());
        Some(Attempt {
            remedy,
            lean: balance.lean(&self.written, self.fault)?.value,
            miss: reading.excess().max(0.0),
            is_surely_sound: reading.standing() == Some(Standing::Within),
            spoils_another: verdicts.any(|(before, after)| after.is_fault() && !before.is_fault()),
        })
    }

    /// The best of many tries owes something to luck, so only fresh dice are believed.
    fn confirm(&self, remedy: &Remedy, balance: Balance) -> Option<Mend> {
        let again = self.judge(remedy.clone(), &balance).filter(|again| again.miss <= self.most_left())?;
        let mut verdicts = self.written.verdicts().into_iter().zip(balance.verdicts());
        if verdicts.any(|(before, after)| after.is_worse_than(&before, WORSE)) {
            return None;
        }
        let mut brings = Vec::new();
        for breach in balance.readings.iter().filter(|reading| reading.is_breach()) {
            let concern = breach.standard.concern;
            let before = self.written.reading_like(&breach.standard).map_or(0.0, |before| before.excess().max(0.0));
            let grown = breach.excess() - before;
            let is_brought = before == 0.0 || grown > WORSE;
            let is_a_verdict = Question::ALL.iter().any(|question| question.concerns().contains(&concern));
            if grown > 4.0 * WORSE || (is_brought && is_a_verdict) {
                return None;
            }
            if is_brought && !brings.contains(&concern) {
                brings.push(concern);
            }
        }
        let after = balance.reading_like(&self.fault.standard)?.estimate;
        Some(Mend { remedy: again.remedy, after, cures: again.is_surely_sound, brings, balance })
    }
}
