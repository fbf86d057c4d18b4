//! Each of the report's studies, sized to the work that is left.

use itertools::Itertools;
use rayon::prelude::*;

use super::budget::{Budget, Portion};
use super::levers::usual_sweep;
use super::mends::{CONFIRMATIONS, MOST_TRIALS, Search};
use super::study_list::StudyList;
use super::{Finding, Omission, Report};
use crate::analysis::anchor::Anchor;
use crate::analysis::factors::{Factor, Origin};
use crate::analysis::metric::with_details;
use crate::analysis::policies::{pairings_a_seat, policies_for_first, seated};
use crate::analysis::sensitivity_plan::{SensitivityPlan, Worlds};
use crate::analysis::standards::{Reading, worst_of_each};
use crate::analysis::trial::play_alone;
use crate::analysis::{
    Comparison, Depth, Dial, Metric, Options, Results, Sensitivity, Sweep, Tournament, compare, sweep,
};
use crate::army::{LeagueMeasure, MeasureId};
use crate::campaign::Scenario;
use crate::simulate::{Effort, Sample};
use crate::source::{Error, Steps};

const VARIANTS: Portion = Portion { usual: 20, most: 35 };
const POLICIES: Portion = Portion { usual: 15, most: 30 };
const SETTINGS: Portion = Portion { usual: 50, most: 55 };
const WORLDS: Portion = Portion { usual: 30, most: 35 };
const SWEEP: Portion = Portion { usual: 25, most: 40 };
const IDLE_RULES: Portion = Portion { usual: 40, most: 40 };

const WORLDS_WANTED: usize = 100;
/// Fewer worlds than this would not show how often an answer holds.
const FEWEST_WORLDS: usize = 10;
/// A setting is tried between its ends only when each trial can still have this many runs.
const RUNS_FOR_MIDDLES: u64 = 20_000;

pub struct Studies<'a> {
    /// What the rules as written gave.
    pub written: &'a Results,
    pub study_list: StudyList,
    pub options: Options<'a>,
    /// The runs of the rules as written.
    pub sample: Sample<'a>,
    pub budget: Budget,
    /// The work of one trial that has no twins.
    pub plain: Effort,
    pub omissions: Vec<Omission>,
}

impl<'a> Studies<'a> {
    fn scenario(&self) -> &'a Scenario {
        &self.written.scenario
    }

    /// Has `place` set a study of this many runs against the rules as written.
    fn anchor(&self, runs: u64, depth: Depth, place: impl FnOnce(Anchor)) -> Result<(), Error> {
        if runs < self.sample.runs {
            let sample = Sample { runs, ..self.sample };
            sample.announce(1);
            place(Anchor::new(self.written, &play_alone(self.scenario(), depth, sample)?));
        }
        Ok(())
    }

    fn effort_for<'m>(&self, metrics: impl IntoIterator<Item = &'m Metric>) -> Effort {
        if Depth::needed_for(metrics) >= Depth::Balance { self.plain.with_twins() } else { self.plain }
    }

    pub fn variants(&mut self) -> Result<Option<Comparison>, Error> {
        let names = &self.study_list.variants;
        if names.is_empty() {
            return Ok(None);
        }
        let allowance = self.budget.allow(VARIANTS, self.plain.with_twins(), 1 + names.len());
        let (played, left) = names.split_at(allowance.trials.saturating_sub(1));
        self.omissions.extend((!left.is_empty()).then(|| Omission::Variants(left.to_vec())));
        let variants: Vec<_> = played
            .par_iter()
            .map(|name| self.sample.proceed().and_then(|()| self.scenario().with_variant(name)))
            .collect();
        let variants: Vec<Scenario> = variants.into_iter().try_collect()?;
        if variants.is_empty() {
            return Ok(None);
        }
        let mut comparison = compare(self.scenario(), &variants, &allowance.options(&self.options))?;
        let in_study = comparison.base.clone();
        Anchor::new(self.written, &in_study).comparison(&mut comparison, self.options.margin);
        Ok(Some(comparison))
    }

    pub fn policies(&mut self) -> Result<Option<Tournament>, Error> {
        let players = seated(self.scenario()).into_iter().map(|side| side.name).collect_vec();
        if !self.study_list.plays_policies || players.is_empty() {
            return Ok(None);
        }
        let a_seat = std::iter::repeat_n(self.plain, pairings_a_seat(self.scenario())).sum();
        let allowance = self.budget.allow(POLICIES, a_seat, players.len());
        let left = &players[allowance.trials..];
        self.omissions.extend((!left.is_empty()).then(|| Omission::Seats(left.to_vec())));
        let (goal, options) = (MeasureId::WinShare.to_string(), allowance.options(&self.options));
        let played =
            (allowance.trials > 0).then(|| policies_for_first(allowance.trials, self.scenario(), &goal, &options));
        let played = played.and_then(|played| played.map_err(|why| self.omissions.push(Omission::Policies(why))).ok());
        let Some(mut tournament) = played else { return Ok(None) };
        self.anchor(tournament.runs, Depth::Outcome, |anchor| anchor.tournament(&mut tournament))?;
        // Each pairing's own copy of a large scenario would take megabytes, and differs only in its policies.
        let pairings = tournament.seats.iter_mut().flat_map(|seat| &mut seat.fields);
        pairings.flat_map(|field| &mut field.results).for_each(|results| results.scenario = self.scenario().clone());
        Ok(Some(tournament))
    }

    /// Follows the featured measures, every player's wins and strength, and each other standard where it is nearest to failing.
    pub fn sensitivity(&mut self, readings: &[Reading]) -> Result<Sensitivity, Error> {
        let standards = worst_of_each(readings).into_iter().filter(Reading::is_worth_following);
        let known = self.written.figures.iter().map(|figure| figure.metric.clone()).collect_vec();
        let players = self.scenario().sides_and_teams().into_iter().filter(|side| side.is_player).collect_vec();
        let is_followed = |metric: &&Metric| match metric.id {
            MeasureId::WinShare | MeasureId::FinalStrength => {
                !metric.is_detail && players.iter().any(|side| metric.covers(&side.name))
            }
            _ => metric.id == LeagueMeasure::TrailingScore.id(),
        };
        let standards = standards.map(|reading| reading.standard.metric);
        let fortunes = known.iter().filter(is_followed).cloned();
        let metrics = with_details(self.study_list.featured.iter().cloned().chain(standards).chain(fortunes), &known);
        let effort = self.effort_for(&metrics);

        let (factors, runs) = self.affordable_factors(effort);
        let wanted = Worlds::possible(self.scenario(), &[]).min(WORLDS_WANTED);
        let worlds = self.budget.allow(WORLDS, effort, wanted);
        let are_too_few = worlds.trials < FEWEST_WORLDS.min(wanted);
        self.omissions.extend(are_too_few.then_some(Omission::Worlds));
        let chosen =
            Worlds::choose(self.scenario(), &[], if are_too_few { 0 } else { worlds.trials }, self.sample.seed);
        let plan = SensitivityPlan { metrics, factors, worlds: chosen, against: None, runs_a_world: worlds.runs };
        let mut study = plan.carry_out(self.scenario(), Sample { runs, ..self.sample }, self.options.margin)?;
        let in_study = study.base.clone();
        Anchor::new(self.written, &in_study).sensitivity(&mut study);
        Ok(study)
    }

    /// The rules whose switching off moves no measure of any side, first in the study of the settings and then in all
    /// the runs of the rules as written, as far as there is time for those.
    pub fn idle_rules(&mut self, report: &Report) -> Vec<String> {
        let suspects = report.switched_off().filter(|(_, world)| world.plays_as_written).map(|(rule, _)| rule);
        let suspects = suspects.filter(|rule| !super::findings::is_never_used(report, rule)).collect_vec();
        let affordable = self.budget.allow_in_full(IDLE_RULES, self.plain.with_twins(), suspects.len());
        self.sample.announce(affordable);
        let is_idle = |rule: &&str| {
            let off = [(format!("{rule}.enabled"), "false")];
            let without = self.sample.proceed().and_then(|()| self.scenario().with_settings(&off));
            let played = without.and_then(|without| play_alone(&without, Depth::Courses, self.sample));
            played.is_ok_and(|played| played.plays_like(self.written))
        };
        suspects.into_iter().take(affordable).filter(is_idle).map(String::from).collect()
    }

    /// The settings that there is time to vary, and the runs for each value.
    fn affordable_factors(&mut self, effort: Effort) -> (Vec<Factor>, u64) {
        /// The rules as written are played beside them.
        const BESIDES: usize = 1;
        let (scenario, mut factors) = (self.scenario(), std::mem::take(&mut self.study_list.factors));
        let trials = |factor: &Factor| factor.values.iter().filter(|value| !factor.is_written(scenario, value)).count();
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

    /// The sweep that was asked for; or else the one that a rule suggests; or else the assumption that matters most.
    pub fn sweep(&mut self, study: &Sensitivity) -> Result<Option<Sweep>, Error> {
        let scenario = self.scenario();
        let strongest = || {
            let ranked = (!study.metrics.is_empty()).then(|| study.ranked(0))?;
            let (swing, _) = ranked.into_iter().find(|(swing, _)| swing.factor.origin == Origin::Assumption)?;
            let guess = scenario.assumptions().into_iter().find(|guess| guess.key == swing.factor.key)?;
            Some(Dial { key: guess.key, steps: guess.range })
        };
        let asked = self.study_list.sweep.take();
        let is_asked = asked.is_some();
        let Some(mut dial) = asked.or_else(|| usual_sweep(self.scenario())).or_else(strongest) else {
            return Ok(None);
        };
        let values = dial.steps.values();
        let allowance = self.budget.allow(SWEEP, self.plain.with_twins(), values.len());
        if !is_asked && allowance.trials < values.len() {
            let stride = (values.len() - 1).div_ceil(allowance.trials.max(2) - 1).max(1);
            dial.steps = Steps::list(values.iter().step_by(stride).cloned().collect())?;
        }
        match sweep(self.scenario(), &[dial], &[], &allowance.options(&self.options)) {
            Ok(mut sweep) => {
                self.anchor(sweep.runs, Depth::Balance, |anchor| anchor.sweep(&mut sweep))?;
                Ok(Some(sweep))
            }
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
            let part =
                |hundredths: u64| Portion { usual: hundredths / still_to_mend, most: hundredths / still_to_mend };
            let confirming = self.budget.allow(part(45), self.plain.with_twins(), CONFIRMATIONS);
            let searching = self.budget.allow(part(100), self.effort_for([&reading.standard.metric]), MOST_TRIALS);
            let [search, confirm] = [searching, confirming].map(|allowed| Sample { runs: allowed.runs, ..self.sample });
            *mend = Search::new(report, reading, search).run(searching.trials, confirm.fresh());
        }
    }
}
