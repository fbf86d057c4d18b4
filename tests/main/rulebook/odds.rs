//! Exact odds, by listing every way that things can go.

use std::collections::BTreeMap;

use itertools::Itertools;
use musterroll::Results;

use super::mean;

/// Each outcome and its chance.
#[derive(Clone)]
pub struct Odds<T>(BTreeMap<T, f64>);

pub fn sure<T: Ord>(outcome: T) -> Odds<T> {
    Odds([(outcome, 1.0)].into())
}

pub fn die(sides: i64) -> Odds<i64> {
    Odds((1..=sides).map(|face| (face, 1.0 / sides as f64)).collect())
}

/// How many of some d6 show at least the score that each needs.
pub fn successes(scores: impl IntoIterator<Item = i64>) -> Odds<i64> {
    sure(0).each(scores, |&so_far, score| die(6).map(|&face| so_far + i64::from(face >= score)))
}

impl<T: Ord> Odds<T> {
    pub fn then<U: Ord>(&self, next: impl Fn(&T) -> Odds<U>) -> Odds<U> {
        let mut all = BTreeMap::new();
        for (outcome, chance) in &self.0 {
            next(outcome).0.into_iter().for_each(|(after, share)| *all.entry(after).or_insert(0.0) += chance * share);
        }
        Odds(all)
    }

    pub fn map<U: Ord>(&self, next: impl Fn(&T) -> U) -> Odds<U> {
        self.then(|outcome| sure(next(outcome)))
    }

    /// Takes a step for each item in turn.
    pub fn each<I: Copy>(self, items: impl IntoIterator<Item = I>, step: impl Fn(&T, I) -> Odds<T>) -> Odds<T> {
        items.into_iter().fold(self, |odds, item| odds.then(|outcome| step(outcome, item)))
    }

    /// The outcomes that come up most often.
    pub fn likeliest(&self, count: usize) -> Vec<&T> {
        self.0.iter().sorted_by(|a, b| b.1.total_cmp(a.1)).take(count).map(|(outcome, _)| outcome).collect()
    }

    pub fn mean(&self, figure: impl Fn(&T) -> f64) -> f64 {
        self.0.iter().map(|(outcome, chance)| chance * figure(outcome)).sum()
    }

    /// Whether a mean over so many runs is within luck of the true one. Where there is no luck it must be exact.
    pub fn allows(&self, seen: f64, runs: u64, figure: impl Fn(&T) -> f64) -> bool {
        let (truth, runs) = (self.mean(&figure), runs as f64);
        let variance = self.mean(|outcome| (figure(outcome) - truth).powi(2));
        let widest = self.0.keys().map(|outcome| (figure(outcome) - truth).abs()).fold(0.0, f64::max);
        // The second term is for outcomes too rare for the normal curve.
        (seen - truth).abs() <= 4.5 * (variance / runs).sqrt() + 3.0 * widest / runs + 1e-9
    }

    #[track_caller]
    pub fn assert_gives(&self, results: &Results, name: &str, figure: impl Fn(&T) -> f64) {
        let seen = mean(results, name);
        assert!(self.allows(seen, results.runs, &figure), "{name} is {seen}, not {}", self.mean(&figure));
    }
}
