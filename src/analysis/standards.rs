//! What a sound campaign looks like: for each worry of a designer, a measure and the range that it should lie in.

use std::sync::Arc;

use itertools::Itertools;

use super::balance::FOREGONE;
use super::interval::{Estimate, unseen_in};
use super::metric::{Figure, Metric};
use super::results::Results;
use crate::army::MeasureId;
use crate::campaign::Likeness;
use crate::prose::capital;
use crate::rulebook::{Concern, Judgement, SideFigure, SideSummary};

const ANY: f64 = f64::INFINITY;

/// Where a figure lies against the range of a [`Standard`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// Under its least.
    Below,
    /// Inside it.
    Within,
    /// Over its greatest.
    Above,
}

/// The range in which one measure is sound.
#[derive(Clone, Debug, PartialEq)]
pub struct Standard {
    /// What is wrong when the measure lies outside.
    pub concern: Concern,
    /// The measure.
    pub metric: Metric,
    /// The least that will do, which may be minus infinity.
    pub low: f64,
    /// The greatest, which may be infinity.
    pub high: f64,
    /// The words of the rule that sets it, unless it is one that every campaign is held to.
    pub(crate) of_rule: Option<Arc<Judgement>>,
}

impl Standard {
    /// How far a figure lies outside the range, or if negative inside it.
    pub fn excess(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high)
    }

    /// Where a figure lies.
    pub fn standing(&self, value: f64) -> Standing {
        match value {
            _ if value < self.low => Standing::Below,
            _ if value > self.high => Standing::Above,
            _ => Standing::Within,
        }
    }

    /// Where an estimate surely lies. `None` when its interval crosses an end of the range.
    pub fn sure_standing(&self, estimate: Estimate) -> Option<Standing> {
        let is_known = !estimate.half_width().is_nan();
        [estimate.low, estimate.high]
            .map(|end| self.standing(end))
            .into_iter()
            .all_equal_value()
            .ok()
            .filter(|_| is_known)
    }

    /// The figure of a campaign that has nothing at all of this fault.
    pub fn neutral(&self) -> f64 {
        match (&self.of_rule, self.concern) {
            (Some(judgement), _) => judgement.ideal,
            (_, Concern::Fairness) => 1.0,
            // A few tosses of a coin leave a little over half to play for at halfway.
            (_, Concern::Suspense) => 0.5,
            (_, Concern::Difficulty) => self.low.midpoint(self.high),
            _ => 0.0,
        }
    }

    /// Whether its limits follow from what a rule prints, so that other settings may move them.
    pub(super) fn is_printed(&self) -> bool {
        self.of_rule.as_ref().is_some_and(|judgement| judgement.is_printed)
    }

    /// Standards with one subject are one question, asked of each side. Each store is a subject of its own.
    pub(super) fn subject(&self) -> (Concern, Option<&str>) {
        (self.concern, self.metric.id.subject())
    }
}

/// A standard, and the figure that the rules gave for it.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// What was asked.
    pub standard: Standard,
    /// What was found.
    pub estimate: Estimate,
}

impl Reading {
    /// How far the figure lies outside the standard, or if negative inside it.
    pub fn excess(&self) -> f64 {
        self.standard.excess(self.estimate.value)
    }

    /// Where the figure surely lies, if that is clear.
    pub fn standing(&self) -> Option<Standing> {
        self.standard.sure_standing(self.estimate)
    }

    /// Whether the figure surely lies outside the standard.
    pub fn is_breach(&self) -> bool {
        self.standing().is_some_and(|standing| standing != Standing::Within)
    }

    /// What the rule that set the standard has to say, if the figure surely lies outside it.
    pub(crate) fn remark(&self) -> Option<String> {
        self.standard.of_rule.as_ref().filter(|_| self.is_breach())?.remark.clone()
    }

    /// Whether it is worth following as settings vary: it decides a verdict or is a rule's own, or is at fault.
    pub(super) fn is_worth_following(&self) -> bool {
        match self.standard.concern {
            Concern::Draws | Concern::LosingPays => self.is_breach(),
            _ => !self.standard.is_printed(),
        }
    }
}

/// Whether no side is all but sure to win.
pub(super) fn is_contest<'a>(figures: impl Iterator<Item = &'a Figure>) -> bool {
    let wins = figures.filter(|figure| figure.metric.id == MeasureId::WinShare);
    wins.filter_map(|wins| wins.estimate).all(|share| share.value <= FOREGONE)
}

/// Every standard that applies to these results, for every player.
pub(super) fn readings(results: &Results) -> Vec<Reading> {
    let scenario = &results.scenario;
    let players = scenario.pooled(scenario.players(), Likeness::Exact);
    let rivals = results.scenario.contestants().into_iter().filter(|contestant| contestant.is_player).collect_vec();
    let judged = scenario.pooled(rivals.clone(), Likeness::Exact);
    // Who wins is asked of teams, and all else of sides.
    let is_players = |metric: &Metric| {
        let among = if matches!(metric.id, MeasureId::WinShare | MeasureId::Draw) { &judged } else { &players };
        metric.side.iter().all(|name| among.iter().any(|side| side.name == *name))
    };
    let own_rules = |side: &SideSummary| Some(scenario.rules(Some(&scenario.side_for(&side.name)?.name)));
    let rules = players.iter().filter_map(|side| Some((side, own_rules(side)?))).collect_vec();
    let of_rule = |metric: &Metric, value: f64| {
        let (side, rules) = rules.iter().find(|(side, _)| metric.side.as_ref() == Some(&side.name))?;
        let figure = |rule| SideFigure { rule, results, side, id: &metric.id, words: &metric.words, value };
        let mut judgement = rules.iter().find_map(|&(key, rule)| rule.judge(figure(key)))?;
        if metric.pool.is_some() {
            // Any of these may open with `each regular`.
            let Judgement { if_sound, if_not, headline, explanation, remark, .. } = &mut judgement;
            [if_sound, if_not, headline, explanation].into_iter().chain(remark).for_each(|text| *text = capital(text));
        }
        let (concern, [low, high]) = (judgement.concern, judgement.sound);
        Some(Standard { concern, metric: metric.clone(), low, high, of_rule: Some(judgement.into()) })
    };
    let read = |Figure { metric, estimate }: &Figure| {
        let mut estimate = (*estimate)?;
        let (concern, low, high) = match metric.id {
            MeasureId::Evenness => (Concern::Fairness, 0.8, ANY),
            MeasureId::WinShare if rivals.len() == 1 => (Concern::Difficulty, 1.0 - FOREGONE, FOREGONE),
            MeasureId::PlayersWinShare => (Concern::Difficulty, 1.0 - FOREGONE, FOREGONE),
            MeasureId::ToPlayForAtHalfway if is_contest(results.figures.iter()) => (Concern::Suspense, 0.3, ANY),
            MeasureId::Snowball => (Concern::Snowball, -ANY, 0.1),
            MeasureId::FirstBattleWorth => (Concern::LosingPays, 0.0, ANY),
            MeasureId::WornOut => (Concern::Strength, -ANY, 1.0 / 3.0),
            MeasureId::Draw if rivals.len() > 1 => (Concern::Draws, -ANY, 0.25),
            _ => return Some(Reading { standard: of_rule(metric, estimate.value)?, estimate }),
        };
        if concern == Concern::Difficulty && estimate.half_width() == 0.0 {
            // A few runs that all end alike do not show that every one would.
            let unseen = unseen_in(results.runs as f64);
            (estimate.low, estimate.high) = ((estimate.low - unseen).max(0.0), (estimate.high + unseen).min(1.0));
        }
        Some(Reading { standard: Standard { concern, metric: metric.clone(), low, high, of_rule: None }, estimate })
    };
    results.figures.iter().filter(|figure| is_players(&figure.metric)).filter_map(read).collect()
}

/// For each subject, the reading that is furthest from sound, with an interval that holds for all of its kind at once.
/// Among equals it is the first.
pub(super) fn worst_of_each(readings: &[Reading]) -> Vec<Reading> {
    let subjects = readings.iter().map(|reading| reading.standard.subject()).unique();
    let worst = subjects.filter_map(|subject| {
        let kin = readings.iter().filter(|reading| reading.standard.subject() == subject).collect_vec();
        let widened = kin.iter().map(|&Reading { standard, estimate }| {
            let (wide, (least, most)) = (estimate.among(kin.len()), standard.metric.bounds());
            let (low, high) = (wide.low.max(least.min(estimate.low)), wide.high.min(most.max(estimate.high)));
            Reading {
                standard: standard.clone(),
                estimate: if wide.low.is_nan() { wide } else { Estimate { low, high, ..wide } },
            }
        });
        widened.reduce(worse_of)
    });
    worst.collect()
}

fn worse_of(a: Reading, b: Reading) -> Reading {
    // Where the limit is on one side, the interval is that of the greatest figure, or the least, whoever's that is.
    let further: fn(f64, f64) -> f64 = match (a.standard.low, a.standard.high) {
        (_, ANY) => f64::min,
        (low, _) if low == -ANY => f64::max,
        _ => {
            let badness = |own: &Reading| (own.is_breach(), own.standing().is_none(), own.excess());
            return if badness(&b) > badness(&a) { b } else { a };
        }
    };
    let (low, high) = (further(a.estimate.low, b.estimate.low), further(a.estimate.high, b.estimate.high));
    let worse = if b.excess() > a.excess() { b } else { a };
    Reading { estimate: Estimate { low, high, ..worse.estimate }, ..worse }
}
