//! Is there one best way to play it?

use itertools::{Itertools, iproduct};
use rayon::prelude::*;

use super::aims::check_aims;
use super::catalogue::Depth;
use super::compare::{Change, judge};
use super::interval::Estimate;
use super::metric::{Metric, select_in_detail};
use super::options::Options;
use super::results::Results;
use super::trial::{Contrast, MeasuredGame, Trial, play_together};
use super::verdict::Verdict;
use crate::campaign::{Likeness, Scenario, SideSummary};
use crate::simulate::Sample;
use crate::source::{Diagnostic, Error, Node};

/// Stands for a side that has no policy, and takes every decision's default.
pub const NO_POLICY: &str = "(none)";

/// Every policy against every other, from each seat.
#[derive(Clone)]
pub struct Tournament {
    /// The rules as written.
    pub scenario: Scenario,
    /// The policies' names. Everything else names a policy by its place here.
    pub policies: Vec<String>,
    /// One for each side that makes decisions. The first of any alike players stands for them all.
    pub seats: Vec<Seat>,
    /// Campaigns played for each pairing.
    pub runs: u64,
    /// The seed of their dice. The best policies are retested on those that follow it.
    pub seed: u64,
}

/// One side's choice of policy.
#[derive(Clone)]
pub struct Seat {
    /// The side's name.
    pub side: String,
    /// What it tries to raise.
    pub metric: Metric,
    /// One for each policy that all its opponents may follow. Solo play has just one.
    pub fields: Vec<Field>,
    /// The policy that does best on average.
    pub best: usize,
    /// The next best, and by how much the best beats it on fresh dice, on average over the same opponents.
    pub retest: Option<(usize, Change)>,
}

/// Each of one side's policies against the same opponents.
#[derive(Clone)]
pub struct Field {
    /// The policy of the opponents, or `None` in solo play.
    pub against: Option<usize>,
    /// The results under each of the side's own policies.
    pub results: Vec<Results>,
    /// The seat's measure under each.
    pub scores: Vec<Option<Estimate>>,
    /// For each pair of policies, the later less the earlier.
    gains: Vec<((usize, usize), Change)>,
}

impl Field {
    /// The policy with the highest score.
    pub fn best_reply(&self) -> usize {
        ranked(self.scores.len(), |policy| self.score(policy))[0]
    }

    fn score(&self, policy: usize) -> f64 {
        self.scores[policy].map_or(f64::NEG_INFINITY, |score| score.value)
    }

    /// What a policy gains over the first in the file.
    pub fn gain_over_first(&self, policy: usize) -> Option<&Change> {
        self.gains.iter().find(|(pair, _)| *pair == (0, policy)).map(|(_, change)| change)
    }

    /// The least that `a` may be ahead of `b`, and whether it is noticeably so.
    fn lead(&self, a: usize, b: usize) -> Option<(f64, bool)> {
        let (_, change) = self.gains.iter().find(|(pair, _)| *pair == (a.min(b), a.max(b)))?;
        let gain = change.contrast.difference?;
        let least = if a > b { gain.low } else { -gain.high };
        Some((least, least > 0.0 && change.verdict == Some(Verdict::Matters)))
    }

    /// Whether a player would surely notice that `a` does better than `b`.
    pub fn beats(&self, a: usize, b: usize) -> bool {
        self.lead(a, b).is_some_and(|(_, noticeably)| noticeably)
    }
}

impl Seat {
    /// Each policy that is not worth playing, with one that beats it somewhere and is nowhere surely worse.
    pub fn dominated(&self) -> Vec<(usize, usize)> {
        let dominates = |a: usize, b: usize| {
            let is_worse = |field: &Field| field.lead(b, a).is_some_and(|(least, _)| least > 0.0);
            self.fields.iter().any(|field| field.beats(a, b)) && !self.fields.iter().any(is_worse)
        };
        let order = best_first(&self.fields);
        order
            .iter()
            .filter_map(|&worse| Some((worse, *order.iter().find(|&&better| dominates(better, worse))?)))
            .collect()
    }

    /// Policies each of which is best met by the next, and the last by the first. Empty when there is no such ring.
    pub fn cycle(&self) -> Vec<usize> {
        let answer = |&policy: &usize| {
            let field = self.fields.iter().find(|field| field.against == Some(policy))?;
            Some(field.best_reply()).filter(|&reply| field.beats(reply, policy))
        };
        let ring = |start: usize| {
            let mut path = std::iter::successors(Some(start), answer).take(self.fields.len() + 1).collect_vec();
            path.truncate(1 + path[1..].iter().position(|&policy| policy == start)?);
            Some(path)
        };
        (0..self.fields.len()).find_map(ring).unwrap_or_default()
    }

    /// Whether the choice of policy makes a difference that a player would notice, against any opponents.
    pub fn matters(&self) -> bool {
        self.gains().any(|change| change.verdict == Some(Verdict::Matters))
    }

    /// Whether every difference between policies is surely too small to notice.
    pub fn is_indifferent(&self) -> bool {
        self.gains().next().is_some() && self.gains().all(|change| change.verdict == Some(Verdict::TooSmall))
    }

    /// Whether the retest shows that the best policy is surely ahead on average, and not by too little to notice.
    pub fn has_a_best(&self) -> bool {
        self.retest.as_ref().is_some_and(|(_, change)| {
            change.verdict != Some(Verdict::TooSmall) && change.contrast.difference.is_some_and(|gain| gain.low > 0.0)
        })
    }

    fn gains(&self) -> impl Iterator<Item = &Change> {
        self.fields.iter().flat_map(|field| &field.gains).map(|(_, change)| change)
    }
}

fn ranked(count: usize, score: impl Fn(usize) -> f64) -> Vec<usize> {
    (0..count).sorted_by(|&a, &b| score(b).total_cmp(&score(a))).collect()
}

fn best_first(fields: &[Field]) -> Vec<usize> {
    ranked(fields[0].scores.len(), |policy| fields.iter().map(|field| field.score(policy)).sum())
}

/// Plays each side with each policy, against opponents who all follow each policy in turn. Allies keep their own.
///
/// `measure` is what a side tries to raise, such as `win_share`.
pub fn policies(scenario: &Scenario, measure: &str, options: &Options) -> Result<Tournament, Error> {
    options.cancellable(|options| policies_for_first(usize::MAX, scenario, measure, options))
}

/// The sides that make decisions, and the policies that they may follow.
fn entrants(scenario: &Scenario) -> (Vec<SideSummary>, Vec<String>) {
    let players = scenario.players();
    let mut policies = scenario.policies().into_iter().map(|(name, _)| name).collect_vec();
    if policies.len() == 1 || players.iter().any(|side| side.policy.is_none()) {
        policies.push(NO_POLICY.to_owned());
    }
    (players, policies)
}

/// The players whose policies are tried: of those that are alike, only the first.
pub(super) fn seated(scenario: &Scenario) -> Vec<SideSummary> {
    let speakers = scenario.pooled(scenario.players(), Likeness::ButForOrder);
    speakers.iter().filter_map(|side| scenario.side_for(&side.name)).collect()
}

/// Whether any player has another for an opponent.
fn has_rivals(players: &[SideSummary]) -> bool {
    !players.iter().map(|side| side.team.as_ref().unwrap_or(&side.name)).all_equal()
}

/// How many sets of rules are played for one side, with those of its retest.
pub(super) fn pairings_a_seat(scenario: &Scenario) -> usize {
    let (players, policies) = entrants(scenario);
    (2 + policies.len()) * if has_rivals(&players) { policies.len() } else { 1 }
}

/// [`policies`], for no more than this many sides.
pub(super) fn policies_for_first(
    seats: usize,
    scenario: &Scenario,
    measure: &str,
    options: &Options,
) -> Result<Tournament, Error> {
    let (players, policies) = entrants(scenario);
    if scenario.policies().is_empty() {
        let error = Diagnostic::error("this scenario has no policies to try");
        return Err(error.mend("add a `[policies.NAME]` section for each way of playing").into());
    }
    options.proceed()?;
    let known =
        MeasuredGame::new(scenario, Depth::Balance).and_then(|game| check_aims(&game).map(|()| game.metrics()))?;
    let goals = select_in_detail(&known, measure)?;
    let goal = |side: &SideSummary| {
        let is_its = |goal: &&&Metric| goal.side.is_none() || goal.covers(&side.name) || goal.side == side.team;
        let goal = *goals.iter().find(is_its)?;
        // It is one player who changes, so what it tries to raise is its own, and not the mean of its pool.
        let own = known.iter().find(|own| own.key() == (Some(&*side.name), &goal.id));
        Some(own.filter(|_| goal.side.is_some()).unwrap_or(goal))
    };
    let table = Pairings { scenario, players: &players, policies: &policies, margin: options.margin };
    let candidates = if goals.len() == 1 && goals[0].is_detail && goals[0].pool.is_none() {
        players.clone()
    } else {
        seated(scenario)
    };
    let seated = candidates.iter().filter_map(|side| Some((side, goal(side)?))).take(seats).collect_vec();
    if seated.is_empty() {
        return Err(Error::new(format!("`{measure}` belongs to no side that follows a policy")));
    }
    let sample = options.sample_for_any_share()?;
    sample.announce(seated.len() * table.opponents().len());
    table.retest_sample(sample).announce(seated.len() * table.opponents().len());
    let seats: Vec<_> = seated.par_iter().map(|(side, goal)| table.seat(side, goal, sample)).collect();
    let seats = seats.into_iter().try_collect()?;
    Ok(Tournament { scenario: scenario.clone(), policies, seats, runs: sample.runs, seed: sample.seed })
}

struct Pairings<'a> {
    scenario: &'a Scenario,
    players: &'a [SideSummary],
    policies: &'a [String],
    margin: f64,
}

impl Pairings<'_> {
    fn opponents(&self) -> Vec<Option<usize>> {
        if has_rivals(self.players) { (0..self.policies.len()).map(Some).collect() } else { vec![None] }
    }

    fn seat(&self, side: &SideSummary, goal: &Metric, sample: Sample) -> Result<Seat, Error> {
        let all = (0..self.policies.len()).collect_vec();
        let opponents = self.opponents();
        let trials: Vec<_> =
            opponents.par_iter().map(|&against| self.play(side, goal, &all, against, sample)).collect();
        let trials: Vec<Trial> = trials.into_iter().try_collect()?;
        let contrasts: Vec<Vec<Contrast>> = trials.iter().flat_map(|trial| trial.contrasts.clone()).collect();
        let mut changes = judge(contrasts, &trials[0].results[0], self.margin).into_iter();
        let field = |(against, Trial { results, .. })| Field {
            against,
            scores: results.iter().map(|results| results.of(goal.side.as_deref(), &goal.id)).collect(),
            gains: pairs(all.len())
                .zip(&mut changes)
                .filter_map(|(pair, mut only)| Some((pair, only.pop()?)))
                .collect(),
            results,
        };
        let fields = opponents.into_iter().zip(trials).map(field).collect_vec();
        let order = best_first(&fields);
        let retest = self.retest(side, goal, [order[1], order[0]], sample)?.map(|gain| (order[1], gain));
        Ok(Seat { side: side.name.clone(), metric: goal.clone(), fields, best: order[0], retest })
    }

    /// The opponents share the runs of a retest.
    fn retest_sample<'s>(&self, sample: Sample<'s>) -> Sample<'s> {
        Sample { runs: sample.runs.div_ceil(self.opponents().len() as u64).max(2), ..sample.fresh() }
    }

    /// What the second of two policies gains over the first, on average over the opponents. Each of those has fresh
    /// dice of its own, so that their luck evens out.
    fn retest(
        &self,
        side: &SideSummary,
        goal: &Metric,
        two: [usize; 2],
        sample: Sample,
    ) -> Result<Option<Change>, Error> {
        let (opponents, share) = (self.opponents(), self.retest_sample(sample));
        let play = |(number, &against)| {
            self.play(side, goal, &two, against, Sample { seed: share.seed.wrapping_add(number as u64), ..share })
        };
        let trials: Vec<_> = opponents.par_iter().enumerate().map(play).collect();
        let trials: Vec<Trial> = trials.into_iter().try_collect()?;
        let mean = |figure: fn(&Contrast) -> Option<Estimate>| {
            let each: Vec<_> = trials.iter().map(|trial| figure(trial.contrasts[0].first()?)).collect::<Option<_>>()?;
            let value = each.iter().map(|seen| seen.value).sum::<f64>() / each.len() as f64;
            let reach = each.iter().map(|seen| seen.half_width().powi(2)).sum::<f64>().sqrt() / each.len() as f64;
            Some(Estimate { value, low: value - reach, high: value + reach })
        };
        let (before, after, difference) = (mean(|own| own.before), mean(|own| own.after), mean(|own| own.difference));
        let contrast = Contrast { metric: goal.clone(), before, after, difference };
        let base = Results { runs: sample.runs, ..trials[0].results[0].clone() };
        Ok(judge(vec![vec![contrast]], &base, self.margin).concat().pop())
    }

    /// Plays one side with each of `own`. Its opponents all follow `against`, or else the policies as written.
    fn play(
        &self,
        side: &SideSummary,
        goal: &Metric,
        own: &[usize],
        against: Option<usize>,
        sample: Sample,
    ) -> Result<Trial, Error> {
        let entry = |&own: &usize| {
            let is_an_ally = |player: &SideSummary| side.team.is_some() && player.team == side.team;
            let policy = |player: &SideSummary| {
                if player.name == side.name { Some(own) } else { against.filter(|_| !is_an_ally(player)) }
            };
            let choices =
                self.players.iter().filter_map(|player| Some((&*player.name, &*self.policies[policy(player)?])));
            sample.proceed()?;
            MeasuredGame::new(&with_policies(self.scenario, choices)?, Depth::needed_for([goal]))
        };
        let entries: Vec<MeasuredGame> = own.iter().map(entry).try_collect()?;
        play_together(&entries, &pairs(own.len()).collect_vec(), |metric| metric.key() == goal.key(), sample)
    }
}

fn pairs(count: usize) -> impl Iterator<Item = (usize, usize)> {
    iproduct!(0..count, 0..count).filter(|(a, b)| a < b)
}

fn with_policies<'a>(
    scenario: &Scenario,
    choices: impl Iterator<Item = (&'a str, &'a str)>,
) -> Result<Scenario, Error> {
    let mut document = scenario.document().clone();
    let (written, choices) = (scenario.sides(), choices.collect_vec());
    // Each player is given a policy of its own, or one that is to have none would follow that of its group.
    let sides = document.root.as_table_mut().and_then(|root| root.get_mut("sides")?.as_table_mut());
    let groups = sides.into_iter().flat_map(|sides| sides.iter_mut()).filter_map(|(_, side)| side.as_table_mut());
    groups.for_each(|side| _ = side.remove("policy"));
    for SideSummary { name: side, policy, .. } in &written {
        let chosen = choices.iter().find(|(own, _)| own == side).map(|&(_, policy)| policy);
        let (side, policy) = (side.as_str(), chosen.or(policy.as_deref()).unwrap_or(NO_POLICY));
        // One of a side's `players` may have no table of its own yet.
        let sides = document.root.as_table_mut().and_then(|root| root.get_mut("sides")?.as_table_mut());
        if let Some(sides) = sides.filter(|sides| sides.get(side).is_none()) {
            sides.insert(side, Node::empty().span, Node::empty());
        }
        let table =
            ["sides", side].into_iter().try_fold(&mut document.root, |node, key| node.as_table_mut()?.get_mut(key));
        let Some(table) = table.and_then(Node::as_table_mut) else { continue };
        if policy != NO_POLICY {
            let name = Node::text(policy);
            table.insert("policy", name.span, name);
        }
    }
    Scenario::new(document, scenario.variant())
}
