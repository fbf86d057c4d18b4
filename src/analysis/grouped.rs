//! Figures worked out from totals that were kept by groups of runs, with what each group's luck does to them.

use super::interval::{Estimate, Z_95};
use crate::simulate::twins::{GROUPS, Groups};

/// A figure, and to first order how far each group of runs pulls it from the truth.
#[derive(Clone, Debug)]
pub(super) struct Grouped {
    pub value: f64,
    pulls: Groups<f64>,
    /// The fewest groups that have a part in any of its totals.
    groups: usize,
}

impl Grouped {
    /// One total over another. `None` when there is nothing to divide by.
    pub fn ratio<T: Copy + Into<i64>>(top: &Groups<T>, bottom: &Groups<T>) -> Option<Grouped> {
        let [top, bottom] = [top, bottom].map(|totals| totals.map(|total| total.into() as f64));
        let whole = Some(bottom.iter().sum::<f64>()).filter(|&whole| whole > 0.0)?;
        let value = top.iter().sum::<f64>() / whole;
        let pulls = std::array::from_fn(|group| (top[group] - value * bottom[group]) / whole);
        Some(Grouped { value, pulls, groups: bottom.iter().filter(|&&part| part > 0.0).count() })
    }

    pub fn exactly(value: f64) -> Grouped {
        Grouped { value, pulls: [0.0; GROUPS], groups: GROUPS }
    }

    /// `value`, which moves with `self` and `other` at these two rates.
    fn joined(&self, other: &Grouped, value: f64, [own, others]: [f64; 2]) -> Grouped {
        let pulls = std::array::from_fn(|group| own * self.pulls[group] + others * other.pulls[group]);
        Grouped { value, pulls, groups: self.groups.min(other.groups) }
    }

    pub fn plus(&self, other: &Grouped) -> Grouped {
        self.joined(other, self.value + other.value, [1.0, 1.0])
    }

    pub fn less(&self, other: &Grouped) -> Grouped {
        self.joined(other, self.value - other.value, [1.0, -1.0])
    }

    pub fn times(&self, other: &Grouped) -> Grouped {
        self.joined(other, self.value * other.value, [other.value, self.value])
    }

    pub fn over(&self, other: &Grouped) -> Grouped {
        let value = self.value / other.value;
        self.joined(other, value, [1.0 / other.value, -value / other.value])
    }

    pub fn divided_by(&self, number: f64) -> Grouped {
        self.over(&Grouped::exactly(number))
    }

    /// Student's interval, with each group as one observation. One group says nothing of the spread.
    pub fn estimate(&self) -> Estimate {
        let freedom = self.groups.max(2) as f64 - 1.0;
        let variance = self.pulls.iter().map(|pull| pull * pull).sum::<f64>() * (freedom + 1.0) / freedom;
        // Fisher's series for the quantile, as a library's would differ in its last bits between processors.
        let z2 = Z_95 * Z_95;
        let terms = [
            (z2 + 1.0) / 4.0,
            ((5.0 * z2 + 16.0) * z2 + 3.0) / 96.0,
            (((3.0 * z2 + 19.0) * z2 + 17.0) * z2 - 15.0) / 384.0,
        ];
        let stretch = 1.0 + terms.iter().rev().fold(0.0, |rest, term| (term + rest) / freedom);
        Estimate::normal(self.value, stretch * variance.sqrt())
    }
}
