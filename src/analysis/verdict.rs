//! Whether a difference is one that a player would notice.

use super::interval::{Estimate, Z_95, z_for_all};

/// A measured difference, to be judged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    pub estimate: Estimate,
    /// The least difference that a player would notice, in the units of the estimate.
    pub margin: f64,
    /// The runs behind the estimate.
    pub runs: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The difference is surely beyond the margin.
    Matters,
    /// The difference is surely within the margin.
    TooSmall,
    /// It could be either. `runs_needed` is a rough total that would settle it, were the estimate to hold.
    Undecided { runs_needed: u64 },
}

/// A verdict for each difference, in the same order.
///
/// A difference on its own is decided when its 95% interval clears the margin. Several are held to Holm's stricter
/// standard, so that the chance of any wrong verdict among them stays under 5%.
pub fn verdicts(differences: &[Difference]) -> Vec<Verdict> {
    let leanings: Vec<(Verdict, f64)> = differences.iter().map(Difference::leaning).collect();
    let mut surest_first: Vec<usize> = (0..differences.len()).collect();
    surest_first.sort_by(|&a, &b| leanings[b].1.total_cmp(&leanings[a].1));

    let mut verdicts: Vec<Verdict> = leanings.iter().map(|&(verdict, _)| verdict).collect();
    let decided = surest_first
        .iter()
        .enumerate()
        .take_while(|&(rank, &index)| leanings[index].1 >= z_for_all(differences.len() - rank))
        .count();
    let undecided = &surest_first[decided..];
    for &index in undecided {
        let runs_needed = differences[index].runs_needed(z_for_all(undecided.len()));
        verdicts[index] = Verdict::Undecided { runs_needed };
    }
    verdicts
}

impl Difference {
    /// The verdict that the estimate points to, and by how many standard errors it clears the margin.
    fn leaning(&self) -> (Verdict, f64) {
        let Estimate { value, low, high } = self.estimate;
        if value.is_nan() || low.is_nan() || high.is_nan() {
            return (Verdict::TooSmall, 0.0);
        }
        // An interval may be lopsided, so each direction has its own standard error.
        let clearance = |edge: f64| {
            let reach = if edge < value { value - low } else { high - value };
            if reach > 0.0 { (edge - value).abs() * Z_95 / reach } else { f64::INFINITY }
        };
        if value.abs() > self.margin {
            (Verdict::Matters, clearance(self.margin.copysign(value)))
        } else {
            (Verdict::TooSmall, clearance(self.margin).min(clearance(-self.margin)))
        }
    }

    fn runs_needed(&self, clearance: f64) -> u64 {
        // No number of runs settles a difference that sits right on the margin, so aim no finer than a tenth of it.
        let gap = (self.estimate.value.abs() - self.margin).abs().max(self.margin / 10.0);
        let shortfall = clearance * self.estimate.half_width() / Z_95 / gap;
        let runs = (self.runs.max(1) as f64 * (shortfall * shortfall).max(2.0)).min(1e18) as u64;
        let two_figures = 10_u64.pow(runs.ilog10().saturating_sub(1));
        runs.next_multiple_of(two_figures)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::{RngExt, SeedableRng};
    use statrs::distribution::{ContinuousCDF, Normal};

    fn difference(value: f64, standard_error: f64) -> Difference {
        Difference { estimate: Estimate::normal(value, standard_error), margin: 1.0, runs: 1000 }
    }

    #[test]
    fn a_lone_difference_is_decided_when_its_interval_clears_the_margin() {
        let alone = |value, standard_error| verdicts(&[difference(value, standard_error)])[0];
        assert_eq!(alone(3.0, 1.0), Verdict::Matters);
        assert_eq!(alone(-3.0, 1.0), Verdict::Matters);
        assert_eq!(alone(0.5, 0.25), Verdict::TooSmall);
        assert_eq!(alone(0.0, 0.0), Verdict::TooSmall);
        assert!(matches!(alone(2.9, 1.0), Verdict::Undecided { .. }));
        assert!(matches!(alone(f64::NAN, f64::NAN), Verdict::Undecided { .. }));
    }

    #[test]
    fn an_undecided_difference_says_how_many_runs_would_settle_it() {
        // Half a standard error clear must become 1.96: 1,000 × (1.96 / 0.5)² = 15,366 runs.
        assert_eq!(verdicts(&[difference(1.5, 1.0)]), [Verdict::Undecided { runs_needed: 16_000 }]);
        // On the margin itself: 1,000 × (1.96 / 0.1)² = 384,160 runs.
        assert_eq!(verdicts(&[difference(1.0, 1.0)]), [Verdict::Undecided { runs_needed: 390_000 }]);
    }

    #[test]
    fn holm_eases_the_standard_as_comparisons_are_decided() {
        // Three, two and one open comparisons need 2.394, 2.241 and 1.960 standard errors.
        let clear_by = |errors: [f64; 3]| verdicts(&errors.map(|clear| difference(1.0 + clear, 1.0)));
        assert_eq!(clear_by([2.0, 2.4, 2.3]), [Verdict::Matters; 3]);
        assert!(!clear_by([2.0, 2.35, 2.3]).contains(&Verdict::Matters));
        assert!(matches!(
            clear_by([2.0, 2.4, 2.2])[..],
            [Verdict::Undecided { .. }, Verdict::Matters, Verdict::Undecided { .. }]
        ));
    }

    #[test]
    fn twenty_differences_on_the_margin_give_any_verdict_about_once_in_twenty() {
        let mut dice = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
        let mut noisy = || difference(1.0 + 0.1 * Normal::standard().inverse_cdf(dice.random()), 0.1);
        let fooled = (0..4000)
            .map(|_| verdicts(&std::array::from_fn::<_, 20, _>(|_| noisy())))
            .filter(|verdicts| verdicts.iter().any(|verdict| !matches!(verdict, Verdict::Undecided { .. })))
            .count();
        // 4,000 × (1 − (1 − 0.05 / 20)²⁰) = 195, with a standard deviation of 14.
        assert!((150..240).contains(&fooled), "{fooled}");
    }
}
