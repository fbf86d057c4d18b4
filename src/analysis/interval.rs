//! Estimates with 95% intervals.
//!
//! Only `+ - * /` and square roots are used. IEEE 754 fixes their results, so an interval is the same on any processor.

use statrs::distribution::{ContinuousCDF, Normal};

/// How many standard errors a 95% interval reaches to each side.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// How common something may be that was never seen in this many trials: the top of Wilson's interval.
pub(super) fn unseen_in(trials: f64) -> f64 {
    Z_95 * Z_95 / (trials + Z_95 * Z_95)
}

/// How much wider an interval must be when its spread is judged from so few runs: Student's t over [`Z_95`], by
/// Fisher's series.
pub(super) fn widening_for(runs: f64) -> f64 {
    let (z2, freedom) = (Z_95 * Z_95, runs - 1.0);
    let terms = [
        (z2 + 1.0) / 4.0,
        ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
        (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ((((79.0 * z2 + 776.0) * z2 + 1482.0) * z2 - 1920.0) * z2 - 945.0) / 92160.0,
    ];
    1.0 + terms.iter().rev().fold(0.0, |later, term| (term + later) / freedom)
}

/// How many standard errors each of this many intervals must reach for all to hold at once, 95 times in 100.
pub fn z_for_all(intervals: usize) -> f64 {
    let exact = Normal::standard().inverse_cdf(1.0 - 0.025 / intervals as f64);
    // The last bits of a logarithm vary between platforms; rounding keeps them out of the results.
    if intervals == 1 { Z_95 } else { (exact * 1e4).round() / 1e4 }
}

/// A figure measured from a limited number of runs, and the range in which the true one lies 95 times in 100.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// A share, with Wilson's interval, which stays inside 0..1 and is honest about events never seen.
    ///
    /// `None` when there were no trials, or more successes than trials.
    pub fn share(successes: u64, trials: u64) -> Option<Estimate> {
        if trials == 0 || successes > trials {
            return None;
        }
        let (hits, n, z2) = (successes as f64, trials as f64, Z_95 * Z_95);
        let centre = (hits + z2 / 2.0) / (n + z2);
        let reach = Z_95 * (hits * (n - hits) / n + z2 / 4.0).sqrt() / (n + z2);
        Some(Estimate {
            value: hits / n,
            low: if successes == 0 { 0.0 } else { centre - reach },
            high: if successes == trials { 1.0 } else { centre + reach },
        })
    }

    /// A figure whose error is close to normal, such as the mean of many runs.
    pub fn normal(value: f64, standard_error: f64) -> Estimate {
        let reach = Z_95 * standard_error;
        Estimate { value, low: value - reach, high: value + reach }
    }

    /// The second share less the first, from the numbers of paired runs in which an event happened in both, in one
    /// only, or in neither. `None` when there were no runs.
    ///
    /// The interval is Tango's. Variants that share their dice disagree in very few runs, and it keeps its coverage
    /// there: with no disagreement at all it still reaches about 3.84 / runs to each side.
    pub fn paired_shares(both: u64, only_first: u64, only_second: u64, neither: u64) -> Option<Estimate> {
        let (lost, gained) = (only_first as f64, only_second as f64);
        let n = both as f64 + lost + gained + neither as f64;
        if n == 0.0 {
            return None;
        }
        let is_plausible = |difference: f64| {
            // The likeliest share of "only first" runs, were this the true difference, is the root of a quadratic.
            let b = (2.0 * n - gained + lost) * difference - gained - lost;
            let c = -lost * difference * (1.0 - difference);
            let share_lost = ((b * b - 8.0 * n * c).max(0.0).sqrt() - b) / (4.0 * n);
            let variance = n * (2.0 * share_lost + difference * (1.0 - difference));
            let surprise = gained - lost - n * difference;
            surprise * surprise <= Z_95 * Z_95 * variance
        };
        let value = (gained - lost) / n;
        Some(Estimate { value, low: boundary(value, -1.0, is_plausible), high: boundary(value, 1.0, is_plausible) })
    }

    /// This less another, whichever way their errors go together.
    #[must_use]
    pub fn less(self, other: Estimate) -> Estimate {
        Estimate { value: self.value - other.value, low: self.low - other.high, high: self.high - other.low }
    }

    /// With an interval that holds together with those of the rest of this many.
    #[must_use]
    pub fn among(self, intervals: usize) -> Estimate {
        let further = |end: f64| end + (end - self.value) * (z_for_all(intervals) / Z_95 - 1.0);
        Estimate { value: self.value, low: further(self.low), high: further(self.high) }
    }

    /// Half the length of the interval: the "give or take".
    pub fn half_width(&self) -> f64 {
        (self.high - self.low) / 2.0
    }
}

/// The last point on the way from `inside` to `outside` at which `holds` is true.
fn boundary(mut inside: f64, mut outside: f64, holds: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..80 {
        let middle = (inside + outside) / 2.0;
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

#[cfg(test)]
mod tests {
    use super::*;
    use statrs::distribution::{Binomial, Discrete};

    fn chance(successes: u64, trials: u64, share: f64) -> f64 {
        Binomial::new(share, trials).unwrap().pmf(successes)
    }

    fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
        estimate.is_some_and(|estimate| (estimate.low..=estimate.high).contains(&truth))
    }

    #[test]
    fn twelve_wins_in_twenty_is_39_to_78_percent() {
        let wins = Estimate::share(12, 20).unwrap();
        assert_eq!([wins.value, wins.low, wins.high].map(|share| (share * 100.0).round()), [60.0, 39.0, 78.0]);
    }

    #[test]
    fn an_event_never_or_always_seen_keeps_an_interval_inside_0_to_1() {
        let reach = Z_95 * Z_95 / (1000.0 + Z_95 * Z_95);
        let (never, always) = (Estimate::share(0, 1000).unwrap(), Estimate::share(1000, 1000).unwrap());
        assert_eq!((never.low, always.high), (0.0, 1.0));
        assert!((never.high - reach).abs() < 1e-12 && (always.low - (1.0 - reach)).abs() < 1e-12);
    }

    #[test]
    fn few_runs_widen_an_interval_as_students_t_does() {
        for runs in [3.0, 5.0, 12.0, 200.0] {
            let exact = statrs::distribution::StudentsT::new(0.0, 1.0, runs - 1.0).unwrap().inverse_cdf(0.975);
            assert!((widening_for(runs) * Z_95 / exact - 1.0).abs() < 0.01, "{runs}");
        }
    }

    #[test]
    fn no_runs_give_no_estimate() {
        assert_eq!(Estimate::share(0, 0), None);
        assert_eq!(Estimate::share(3, 2), None);
        assert_eq!(Estimate::paired_shares(0, 0, 0, 0), None);
    }

    #[test]
    fn a_share_is_covered_95_times_in_100() {
        for truth in [0.01, 0.1, 1.0 / 3.0, 0.5, 0.97] {
            let covered = (0..=2000).filter(|&wins| covers(Estimate::share(wins, 2000), truth));
            let coverage: f64 = covered.map(|wins| chance(wins, 2000, truth)).sum();
            assert!((coverage - 0.95).abs() < 0.01, "{truth}: {coverage}");
        }
    }

    #[test]
    fn a_mean_is_covered_95_times_in_100() {
        let mean = |heads: u64| {
            let share = heads as f64 / 5000.0;
            Estimate::normal(share, (share * (1.0 - share) / 4999.0).sqrt())
        };
        let covered = (0..=5000).filter(|&heads| covers(Some(mean(heads)), 0.3));
        let coverage: f64 = covered.map(|heads| chance(heads, 5000, 0.3)).sum();
        assert!((coverage - 0.95).abs() < 0.005, "{coverage}");
    }

    #[test]
    fn a_paired_difference_is_covered_even_when_few_runs_disagree() {
        for (runs, lose, gain) in [(200, 0.1, 0.15), (200, 0.05, 0.05), (100_000, 0.0, 2e-5), (100_000, 1e-5, 1e-4)] {
            let mut coverage = 0.0;
            for (lost, gained) in itertools::iproduct!(0..70, 0..70) {
                if covers(Estimate::paired_shares(runs - lost - gained, lost, gained, 0), gain - lose) {
                    coverage += chance(lost, runs, lose) * chance(gained, runs - lost, gain / (1.0 - lose));
                }
            }
            // With two disagreements expected, coverage can only be 94.7% or 98.3%, and nothing between.
            assert!((0.94..0.985).contains(&coverage), "{runs} runs, {lose} and {gain}: {coverage}");
        }
    }

    #[test]
    fn runs_that_never_disagree_do_not_claim_certainty() {
        for runs in [10, 100_000, 1_000_000_000] {
            let same = Estimate::paired_shares(runs / 2, 0, 0, runs / 2).unwrap();
            let reach = Z_95 * Z_95 / (runs as f64 + Z_95 * Z_95);
            assert_eq!(same.value, 0.0);
            assert!((same.high / reach - 1.0).abs() < 1e-6 && (same.low / reach + 1.0).abs() < 1e-6, "{same:?}");
        }
    }

    #[test]
    fn swapping_the_pair_mirrors_the_difference() {
        for (lost, gained, agreed) in [(3, 11, 86), (0, 40, 0)] {
            let forward = Estimate::paired_shares(agreed, lost, gained, 0).unwrap();
            let back = Estimate::paired_shares(agreed, gained, lost, 0).unwrap();
            assert!(forward.value > 0.0 && forward.high <= 1.0);
            assert!((forward.low + back.high).abs() < 1e-9 && (forward.high + back.low).abs() < 1e-9);
        }
    }
}
