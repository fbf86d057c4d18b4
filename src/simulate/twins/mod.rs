//! Twins: the same campaign with some of its dice rolled afresh.
//!
//! Each of the first [`MOST_RUNS`] runs has two. What they show is added up in [`GROUPS`] groups of runs, whose spread
//! gives the interval of anything that is worked out from the totals, however many of them it takes.

mod first_battle;
mod future;

pub use first_battle::{FirstBattle, LaterBattle};
pub use future::{Divergence, Future, Spread};

use itertools::Itertools;
use num_integer::Integer;

use super::batches::{Failure, Game, Sample, lanes};
use crate::army::{BattleRecord, MeasureId, SideId};
use crate::machine::{Column, LANES, Luck, Machine, with_lanes};
use crate::program::ColumnId;
use crate::source::Error;

/// No more runs than this have twins.
pub const MOST_RUNS: u64 = 100_000;

/// Run `n` is in group `n % GROUPS`.
pub const GROUPS: usize = 128;

/// A total for each group of runs.
pub type Groups<T> = [T; GROUPS];

/// One side's parts of the win in each run of a batch.
type Shares = [i32; LANES];

fn add_to<T: Copy + std::ops::AddAssign>(totals: &mut Groups<T>, more: &Groups<T>) {
    totals.iter_mut().zip(more).for_each(|(total, &more)| *total += more);
}

/// What the twins of one game showed.
pub struct Twins {
    /// For each side.
    pub first_battles: Vec<FirstBattle>,
    /// The same with random pairings, if the schedule hides feedback.
    with_random_pairs: Vec<FirstBattle>,
    pub future: Future,
    /// A side's share of the win is counted in this many parts.
    pub parts: i64,
}

/// The outputs of a game that twins are judged by.
pub(super) struct Watched<'a> {
    pub game: &'a Game,
    pub record: &'a BattleRecord,
    /// Each side's share of the win, with what to multiply it by to count it in `parts`.
    shares: Vec<(ColumnId, i64)>,
    parts: i64,
    turns_played: ColumnId,
}

impl<'a> Watched<'a> {
    /// `None` for a game that was compiled with no record of its battles.
    pub fn of(game: &'a Game) -> Option<Self> {
        let outputs = &game.playable.outputs;
        let record = outputs.record.as_ref()?;
        let share = |side| outputs.measure(Some(SideId(side)), &MeasureId::WinShare);
        let shares: Vec<_> = (0..record.results.iter().len()).map(share).collect::<Option<_>>()?;
        let parts = shares.iter().fold(1, |parts, share| share.divisor.at(0).lcm(&parts));
        let shares = shares.iter().map(|share| (share.top, parts / share.divisor.at(0))).collect();
        let turns_played = outputs.measure(None, &MeasureId::TurnsPlayed)?.top;
        Some(Watched { game, record, shares, parts, turns_played })
    }

    fn shares(&self, machine: &Machine) -> Vec<Shares> {
        let in_parts = |&(share, times): &(ColumnId, i64)| with_lanes!(&machine.columns()[share.0], lanes => lanes.map(|top| (Into::<i64>::into(top) * times) as i32));
        self.shares.iter().map(in_parts).collect()
    }

    /// Those of the teams, given those of the sides.
    fn of_teams(&self, shares: &[Shares]) -> Vec<Shares> {
        self.record.captains.iter().map(|side| shares[side.0]).collect()
    }
}

/// What one thread has seen of one game's runs and their first twins.
#[derive(Default)]
pub(super) struct Seen {
    first_battles: Vec<FirstBattle>,
    with_random_pairs: Vec<FirstBattle>,
    /// Each batch's number, with every team's share of the win.
    endings: Vec<(u64, Vec<Shares>)>,
    longest: usize,
    failure: Option<Failure>,
}

impl Seen {
    /// Takes note of a batch that `machine` has just played, and then plays its first twins.
    pub fn add(&mut self, watched: &Watched, machine: &mut Machine, luck: &Luck, batch: u64, runs: u64) {
        let runs = lanes(runs.min(MOST_RUNS), batch * LANES as u64);
        if runs == 0 {
            return;
        }
        let turns = &machine.columns()[watched.turns_played.0];
        self.longest = (0..runs).map(|lane| turns.get(lane) as usize).fold(self.longest, usize::max);
        let shares = watched.shares(machine);
        self.endings.push((batch, watched.of_teams(&shares)));
        let mut played = first_battle::play(watched, machine, (luck, batch), runs, &shares, &mut self.first_battles);
        if watched.record.hides_feedback {
            let luck = luck.switched();
            played = played.and_then(|()| machine.play(&luck, runs, None)).and_then(|()| {
                let shares = watched.shares(machine);
                first_battle::play(watched, machine, (&luck, batch), runs, &shares, &mut self.with_random_pairs)
            });
        }
        self.failure = self.failure.into_iter().chain(played.err().map(|fault| Failure::of(fault, batch, 0))).min();
    }
}

impl Twins {
    /// Joins what the threads saw, and plays the second twins. `halfway` is a turn that counts from 0.
    pub(super) fn finish(
        watched: &Watched,
        seen: Vec<Seen>,
        halfway: Option<usize>,
        sample: Sample,
    ) -> Result<Twins, Error> {
        if let Some(failure) = seen.iter().filter_map(|seen| seen.failure).min() {
            return Err(watched.game.fault_in_twin(failure, sample.seed));
        }
        let joined = |of: fn(&Seen) -> &Vec<FirstBattle>| {
            let mut all = vec![FirstBattle::default(); seen.iter().map(|seen| of(seen).len()).max().unwrap_or(0)];
            seen.iter().for_each(|seen| all.iter_mut().zip(of(seen)).for_each(|(all, part)| all.join(part)));
            all
        };
        let (first_battles, with_random_pairs) =
            (joined(|seen| &seen.first_battles), joined(|seen| &seen.with_random_pairs));
        let longest = seen.iter().map(|seen| seen.longest).max().unwrap_or_default();
        let endings = seen.into_iter().flat_map(|seen| seen.endings).sorted_by_key(|(batch, _)| *batch);
        let endings = endings.map(|(_, shares)| shares).collect_vec();
        let sample = Sample { runs: sample.runs.min(MOST_RUNS), ..sample };
        let future = future::play(watched, &endings, longest, halfway, sample)?;
        Ok(Twins { first_battles, with_random_pairs, future, parts: watched.parts })
    }

    /// The twins by which a side's snowball is judged.
    pub fn for_snowball(&self, side: SideId) -> Option<&FirstBattle> {
        self.with_random_pairs.get(side.0).or(self.first_battles.get(side.0))
    }
}

/// How many of a batch's runs count as played only once their second twins are, so that progress is even.
pub(super) fn held_back(runs: u64, batch: u64) -> u64 {
    lanes(runs.min(MOST_RUNS), batch * LANES as u64) as u64 / 3
}
