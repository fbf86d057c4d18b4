//! Each of the report's studies, sized to the work that is left.

use itertools::Itertools;
use rayon::prelude::*;

use super::agenda::{Agenda, recovery_dial};
use super::budget::{Budget, Portion};
use super::mends::{CONFIRMATIONS, MOST_TRIALS, Search};
use super::standards::{Concern, Reading, worst_of_each};
use super::{Finding, Omission, Report};
use crate::analysis::factors::{Factor, Origin};
use crate::analysis::policies::{pairings_a_seat, policies_for_first};
use crate::analysis::scheme::{Scheme, draw_worlds};
use crate::analysis::{Comparison, Depth, Dial, Metric, Options, Sensitivity, Sweep, Tournament, compare, sweep};
use crate::campaign::Scenario;
use crate::simulate::{Effort, Sample};
use crate::source::{Error, Steps};

const VARIANTS: Portion = Portion { usual: 20, most: 35 };
const POLICIES: Portion = Portion { usual: 15, most: 30 };
const SETTINGS: Portion = Portion { usual: 50, most: 55 };
const WORLDS: Portion = Portion { usual: 30, most: 35 };
const SWEEP: Portion = Portion { usual: 25, most: 40 };

const WORLDS_WANTED: usize = 100;
/// Fewer worlds than this would not show how often an answer holds.
const FEWEST_WORLDS: usize = 10;
/// A setting is tried between its ends only when each trial can still have this many runs.
const RUNS_FOR_MIDDLES: u64 = 20_000;

pub struct Studies<'a> {
    pub scenario: &'a Scenario,
    pub agenda: Agenda,
    pub options: Options<'a>,
    /// The runs of the rules as written.
    pub sample: Sample<'a>,
    pub budget: Budget,
    /// The work of one trial, and of one that also plays the no-carry-over baseline.
    pub plain: Effort,
    pub with_baseline: Effort,
    pub omissions: Vec<Omission>,
}

impl Studies<'_> {
    fn effort_for<'m>(&self, metrics: impl IntoIterator<Item = &'m Metric>) -> Effort {
        if Depth::needed_for(metrics) >= Depth::Balance { self.with_baseline } else { self.plain }
    }

    pub fn variants(&mut self) -> Result<Option<Comparison>, Error> {
        let names = &self.agenda.variants;
        if names.is_empty() {
            return Ok(None);
        }
        let allowance = self.budget.allow(VARIANTS, self.with_baseline, 1 + names.len());
        let (played, left) = names.split_at(allowance.trials.saturating_sub(1));
        self.omissions.extend((!left.is_empty()).then(|| Omission::Variants(left.to_vec())));
        let variants: Vec<_> = played.par_iter().map(|name| self.scenario.with_variant(name)).collect();
        let variants: Vec<Scenario> = variants.into_iter().try_collect()?;
        (!variants.is_empty()).then(|| compare(self.scenario, &variants, &allowance.options(&self.options))).transpose()
    }

    pub fn policies(&mut self) -> Option<Tournament> {
        let players = self.scenario.players().into_iter().map(|side| side.name).collect_vec();
        if !self.agenda.plays_policies || players.is_empty() {
            return None;
        }
        let a_seat = std::iter::repeat_n(self.plain, pairings_a_seat(self.scenario)).sum();
        let allowance = self.budget.allow(POLICIES, a_seat, players.len());
        let left = &players[allowance.trials..];
        self.omissions.extend((!left.is_empty()).then(|| Omission::Seats(left.to_vec())));
        let play =
            || policies_for_first(allowance.trials, self.scenario, "win_share", &allowance.options(&self.options));
        let played = (allowance.trials > 0).then(play)?;
        let mut tournament = played.map_err(|why| self.omissions.push(Omission::Policies(why))).ok()?;
        // Each pairing's own copy of a large scenario would take megabytes, and differs only in its policies.
        let pairings = tournament.seats.iter_mut().flat_map(|seat| &mut seat.fields);
        pairings.flat_map(|field| &mut field.results).for_each(|results| results.scenario = self.scenario.clone());
        Some(tournament)
    }

    /// Follows the featured measures, every player's wins, and each other standard where it is nearest to failing.
    pub fn sensitivity(&mut self, readings: &[Reading]) -> Result<Sensitivity, Error> {
        let is_worth_following = |reading: &Reading| match reading.standard.concern {
            Concern::Recovery => false,
            Concern::Draws | Concern::Survival => reading.is_breach(),
            _ => true,
        };
        let wins = readings.iter().filter(|reading| reading.standard.concern == Concern::Fairness).cloned();
        let standards = worst_of_each(readings).into_iter().filter(is_worth_following).chain(wins);
        let metrics = self.agenda.featured.iter().cloned().chain(standards.map(|reading| reading.standard.metric));
        let metrics = metrics.unique_by(Metric::full_name).collect_vec();
        let effort = self.effort_for(&metrics);

        let (factors, runs) = self.affordable_factors(effort);
        let wanted = if self.scenario.assumptions().is_empty() { 0 } else { WORLDS_WANTED };
        let worlds = self.budget.allow(WORLDS, effort, wanted);
        let are_too_few = worlds.trials < FEWEST_WORLDS.min(wanted);
        self.omissions.extend(are_too_few.then_some(Omission::Worlds));
        let draws = draw_worlds(self.scenario, &[], if are_too_few { 0 } else { worlds.trials }, self.sample.seed);
        let scheme = Scheme { metrics, factors, draws, against: None, runs_a_world: worlds.runs };
        scheme.carry_out(self.scenario, Sample { runs, ..self.sample }, self.options.margin)
    }

    /// The settings that there is time to vary, and the runs for each value.
    fn affordable_factors(&mut self, effort: Effort) -> (Vec<Factor>, u64) {
        /// The rules as written are played twice beside them.
        const BESIDES: usize = 2;
        let mut factors = std::mem::take(&mut self.agenda.factors);
        let trials =
            |factor: &Factor| factor.values.iter().filter(|value| !factor.is_written(self.scenario, value)).count();
        let in_full = BESIDES + factors.iter().map(trials).sum::<usize>();
        let quote = self.budget.quote(SETTINGS, effort, in_full);
        if quote.trials < in_full || quote.runs < RUNS_FOR_MIDDLES.min(self.sample.runs) {
            for values in factors.iter_mut().map(|factor| &mut factor.values).filter(|values| values.len() > 2) {
                values.drain(1..values.len() - 1);
            }
        }
        let allowance = self.budget.allow(SETTINGS, effort, BESIDES + factors.iter().map(trials).sum::<usize>());
        let totals = factors.iter().scan(BESIDES, |total, factor| {
            *total += trials(factor);
            Some(*total)
        });
        let left = factors.split_off(totals.take_while(|&total| total <= allowance.trials).count());
        let left = left.iter().map(|factor| factor.name().to_owned()).collect_vec();
        self.omissions.extend((!left.is_empty()).then_some(Omission::Settings(left)));
        (factors, allowance.runs)
    }

    /// The sweep that was asked for; or else the loser's recovery; or else the assumption that matters most.
    pub fn sweep(&mut self, study: &Sensitivity) -> Result<Option<Sweep>, Error> {
        let strongest = || {
            let ranked = (!study.metrics.is_empty()).then(|| study.ranked(0))?;
            let (swing, _) = ranked.into_iter().find(|(swing, _)| swing.factor.origin == Origin::Assumption)?;
            let guess = self.scenario.assumptions().into_iter().find(|guess| guess.key == swing.factor.key)?;
            Some(Dial { key: guess.key, steps: guess.range })
        };
        let asked = self.agenda.sweep.take();
        let is_asked = asked.is_some();
        let Some(mut dial) = asked.or_else(|| recovery_dial(self.scenario)).or_else(strongest) else { return Ok(None) };
        let values = dial.steps.values();
        let allowance = self.budget.allow(SWEEP, self.with_baseline, values.len());
        if !is_asked && allowance.trials < values.len() {
            let stride = (values.len() - 1).div_ceil(allowance.trials.max(2) - 1).max(1);
            dial.steps = Steps::list(values.iter().step_by(stride).cloned().collect())?;
        }
        match sweep(self.scenario, &[dial], &[], &allowance.options(&self.options)) {
            Ok(sweep) => Ok(Some(sweep)),
            Err(why) if is_asked => Err(why.note("this is the sweep that [report] asks for")),
            Err(why) => {
                self.omissions.push(Omission::Sweep(why));
                Ok(None)
            }
        }
    }

    /// Spends what is left on a mend for each breach, in equal parts.
    pub fn mend(&mut self, report: &Report, findings: &mut [Finding]) {
        let breaches = findings.iter_mut().filter_map(|finding| match finding {
            Finding::Breach { reading, mend } => Some((&*reading, mend)),
            _ => None,
        });
        let breaches = breaches.collect_vec();
        for (still_to_mend, (reading, mend)) in (1..=breaches.len() as u64).rev().zip(breaches) {
            let portion = Portion { usual: 100 / still_to_mend, most: 100 / still_to_mend };
            let allowance = self.budget.allow(portion, self.effort_for([&reading.standard.metric]), MOST_TRIALS);
            let search = Search::new(report, reading, Sample { runs: allowance.runs, ..self.sample });
            *mend = search.run(allowance.trials.max(CONFIRMATIONS));
        }
    }
}
