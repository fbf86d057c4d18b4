//! What a battle costs: for each result, a mean share of the army and a dice table of multiples of it.

use itertools::Itertools;
use statrs::distribution::{ContinuousCDF, StudentsT};

use super::games::PlayedGame;
use crate::analysis::interval::Estimate;
use crate::army::BattleResult;

/// The rows of a table. With this many, neither the median nor a quartile falls on the step between two.
pub const FACES: usize = 25;

/// How far losses are taken to scatter about their mean, as a share of it. It weighs as much as one game.
const USUAL_SCATTER: f64 = 0.5;

/// The share of its strength that an army loses with one result.
#[derive(Clone, Debug)]
pub struct FittedLosses {
    /// The armies that had this result, in order of their losses.
    pub played: Vec<f64>,
    pub mean: Estimate,
    /// The multiple of the mean for each face of the die.
    pub rows: [f64; FACES],
}

impl FittedLosses {
    /// For the winner, a draw and the loser. A result that never came up borrows from the others.
    pub fn fit(games: &[PlayedGame]) -> [FittedLosses; 3] {
        let armies = || games.iter().flat_map(|game| &game.0);
        let seen = BattleResult::ALL.map(|result| {
            FittedLosses::of(armies().filter(|army| army.result == result).filter_map(|army| army.lost).collect())
        });
        let all =
            FittedLosses::of(armies().filter_map(|army| army.lost).collect()).expect("at least one loss is known");
        let widen = |range: Estimate, other: &FittedLosses| Estimate {
            low: range.low.min(other.mean.low),
            high: range.high.max(other.mean.high),
            ..range
        };
        let borrowed = FittedLosses { played: Vec::new(), mean: seen.iter().flatten().fold(all.mean, widen), ..all };
        seen.map(|losses| losses.unwrap_or_else(|| borrowed.clone()))
    }

    fn of(mut played: Vec<f64>) -> Option<FittedLosses> {
        played.sort_by(f64::total_cmp);
        let count = played.len() as f64;
        let none_lost = Estimate::share(0, played.len() as u64)?;
        let value = played.iter().sum::<f64>() / count;
        if value == 0.0 {
            return Some(FittedLosses { played, mean: none_lost, rows: [1.0; FACES] });
        }
        // Losses have a long upper tail, so the interval is Student's on the logarithm of the mean.
        let squares = played.iter().map(|lost| (lost / value - 1.0).powi(2)).sum::<f64>();
        let scatter = ((squares + USUAL_SCATTER.powi(2)) / count).sqrt();
        let reach = StudentsT::new(0.0, 1.0, count).ok()?.inverse_cdf(0.975) * scatter / count.sqrt();
        let mean = Estimate { value, low: value / reach.exp(), high: (value * reach.exp()).min(1.0) };

        // Each army is counted once for every face, so that the faces share the armies out exactly and keep their mean.
        let copies = played.iter().flat_map(|&lost| [lost; FACES]).collect_vec();
        let row = |face: usize| copies[face * played.len()..][..played.len()].iter().sum::<f64>() / count / value;
        Some(FittedLosses { rows: std::array::from_fn(row), played, mean })
    }

    /// The least loss with at least this percentage of the played ones at or below it.
    pub fn percentile(&self, percent: u64) -> Option<f64> {
        let rank = (self.played.len() * percent as usize).div_ceil(100);
        self.played.get(rank.saturating_sub(1)).copied()
    }
}
