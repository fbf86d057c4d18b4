//! The measures that come from twins: what the first battle does, and how much is left to play for.

use itertools::Itertools;

use super::grouped::Grouped;
use super::interval::{Estimate, unseen_in};
use crate::army::SideId;
use crate::simulate::twins::{FirstBattle, Future, LaterBattle, Twins};

/// A later battle counts when this many tenths of the pairs fight it in both twins. With fewer, the campaigns that go
/// on are those that luck has kept close, and fair coins would seem to snowball.
const TENTHS_THAT_FIGHT: i64 = 9;

/// A variance of win shares under this is rounding error.
const NO_DOUBT: f64 = 1e-12;

#[derive(Clone, Copy, Debug)]
pub(super) enum TwinMeasure {
    Worth(SideId),
    /// A side's score in one later battle, by its number, or else its mean score in the later half of them.
    Score(SideId, After, Option<u32>),
    /// After a turn that counts from 0, or else at halfway.
    ToPlayFor(Option<usize>),
}

/// After which result of the first battle a score is taken.
#[derive(Clone, Copy, Debug)]
pub(super) enum After {
    Win,
    Loss,
    WinLessLoss,
}

/// A measure as the twins gave it.
pub(super) struct Observed {
    figure: Grouped,
    /// How far it could be moved by something too rare to have been seen in so many pairs.
    unseen: f64,
    least: f64,
}

impl Observed {
    /// `stake` is how far one pair can move the mean of one.
    fn new(figure: Grouped, pairs: f64, stake: f64, least: f64) -> Observed {
        Observed { figure, unseen: stake * unseen_in(pairs), least }
    }

    fn within(&self, figure: f64) -> f64 {
        figure.clamp(self.least, 1.0)
    }

    pub fn estimate(&self) -> Estimate {
        let Estimate { value, low, high } = self.figure.estimate();
        // As in Wilson's interval, a share that is near 0 may well be higher than its spread suggests.
        let lopsided = if self.least == 0.0 && value < 0.5 { self.unseen * (0.5 - value) } else { 0.0 };
        let [value, low, high] = [value, low.min(value - self.unseen), (high + lopsided).max(value + self.unseen)];
        Estimate { value: self.within(value), low: self.within(low), high: self.within(high) }
    }

    /// This less the same measure of other rules on the same dice.
    pub fn less(&self, other: &Observed) -> Estimate {
        let value = self.within(self.figure.value) - other.within(other.figure.value);
        let reach = self.figure.less(&other.figure).estimate().half_width().max(self.unseen).max(other.unseen);
        Estimate { value, low: value - reach, high: value + reach }
    }
}

impl TwinMeasure {
    /// The mean of one measure of several alike players, or just that of one.
    pub fn observe_all(measures: &[TwinMeasure], twins: &Twins) -> Option<Observed> {
        let seen = measures.iter().filter_map(|measure| measure.observe(twins)).collect_vec();
        let players = seen.len() as f64;
        let add = |a: Observed, b: Observed| Observed {
            figure: a.figure.plus(&b.figure),
            unseen: a.unseen.max(b.unseen),
            ..a
        };
        let sum = seen.into_iter().reduce(add)?;
        // One battle may give a pair to each of two players.
        let unseen = sum.unseen / (players / 2.0).max(1.0);
        Some(if players > 1.0 { Observed { figure: sum.figure.divided_by(players), unseen, ..sum } } else { sum })
    }

    /// `None` when there are no pairs, no battle that counts, or no doubt to begin with.
    fn observe(self, twins: &Twins) -> Option<Observed> {
        match self {
            TwinMeasure::Worth(side) => {
                let FirstBattle { seen, pairs, worth, .. } = twins.first_battles.get(side.0)?;
                Some(Observed::new(
                    Grouped::ratio(worth, pairs)?.divided_by(twins.parts as f64),
                    *seen as f64,
                    1.0,
                    -1.0,
                ))
            }
            TwinMeasure::Score(side, after, battle) => score(twins.for_snowball(side)?, after, battle),
            TwinMeasure::ToPlayFor(turn) => to_play_for(&twins.future, turn.or(twins.future.halfway)?, twins.parts),
        }
    }
}

fn score(first: &FirstBattle, after: After, battle: Option<u32>) -> Option<Observed> {
    let pairs: i64 = first.pairs.iter().sum();
    let counts = |later: &LaterBattle| {
        10 * later.pairs.iter().map(|&pairs| i64::from(pairs)).sum::<i64>() >= TENTHS_THAT_FIGHT * pairs
    };
    let last = 1 + first.later.partition_point(counts);
    let numbers = battle.map_or((last / 2 + 1).max(2)..=last, |battle| battle as usize..=last.min(battle as usize));
    let in_one = |number: usize| {
        let LaterBattle { pairs, after_win, after_loss } = &first.later[number - 2];
        match after {
            After::Win => Grouped::ratio(after_win, pairs),
            After::Loss => Grouped::ratio(after_loss, pairs),
            After::WinLessLoss => Grouped::ratio(&std::array::from_fn(|at| after_win[at] - after_loss[at]), pairs),
        }
    };
    let scores: Vec<Grouped> = numbers.map(in_one).collect::<Option<_>>()?;
    let halves = 2.0 * scores.len() as f64;
    let mean = scores.into_iter().reduce(|sum, score| sum.plus(&score))?.divided_by(halves);
    Some(Observed::new(mean, first.seen as f64, 1.0, if matches!(after, After::WinLessLoss) { -1.0 } else { 0.0 }))
}

fn to_play_for(future: &Future, turn: usize, parts: i64) -> Option<Observed> {
    let spread = &future.spread;
    let means = spread.shares.iter().filter_map(|shares| Grouped::ratio(shares, &spread.runs)).collect_vec();
    let squares = Grouped::ratio(&spread.squares, &spread.runs)?;
    // In one order, so that the order of the sides cannot show even in the last digit.
    let means = means.iter().sorted_by(|a, b| a.value.total_cmp(&b.value));
    let variance = means.fold(squares, |variance, mean| variance.less(&mean.times(mean)));
    let whole = (parts * parts) as f64;
    if variance.value < NO_DOUBT * whole {
        return None;
    }
    let Some(twins) = future.after(turn) else { return Some(Observed::new(Grouped::exactly(0.0), 1.0, 0.0, 0.0)) };
    let figure = Grouped::ratio(&twins.squares, &twins.pairs)?.over(&variance.plus(&variance));
    // Twins with different winners are two whole squares apart.
    Some(Observed::new(figure, twins.pairs.iter().sum::<i64>() as f64, whole / variance.value, 0.0))
}
