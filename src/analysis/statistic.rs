//! From totals to estimates. Every figure is a sum of ratios of totals, some added and some taken away.

use itertools::{Itertools, iproduct};

use super::interval::{Estimate, Z_95, unseen_in, widening_for};
use crate::army::{LeagueMeasure, Measure, MeasureId, Scale};
use crate::simulate::{Operand, Tally, TallySheet};

/// A spread this much smaller than the totals that it came from is rounding error.
const NEGLIGIBLE: f64 = 1e-14;

/// The total of `top`, over `divisor` times the total of `bottom`. A negative divisor takes the ratio away.
#[derive(Clone, Copy, Debug)]
struct Ratio {
    top: Operand,
    bottom: Operand,
    divisor: f64,
}

impl Ratio {
    fn is_mean(&self) -> bool {
        self.bottom == self.top.one()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Statistic {
    ratios: Vec<Ratio>,
    /// Whether each ratio counts the runs in which something happened, out of those in which it could.
    counts_runs: bool,
    /// Whether each bottom counts the runs in which a condition held, which may be few.
    is_conditional: bool,
    /// Whether it is a chance that is the mean of several players'.
    is_pooled_chance: bool,
    /// With less than this to divide by, there is no figure.
    least_bottom: i128,
}

enum Method {
    Wilson(Ratio),
    /// The first share less the second.
    Tango(Operand, Operand),
    Delta,
}

impl Statistic {
    pub fn ratio(top: Operand, bottom: Option<Operand>, divisor: i64, counts_runs: bool) -> Statistic {
        let ratio = Ratio { top, bottom: bottom.unwrap_or(top.one()), divisor: divisor as f64 };
        Statistic {
            ratios: vec![ratio],
            counts_runs: counts_runs && divisor == 1,
            is_conditional: false,
            is_pooled_chance: false,
            least_bottom: 0,
        }
    }

    /// A measure of the game that has this number in `sheet`.
    pub fn of(measure: &Measure, sheet: &TallySheet, game: usize) -> Statistic {
        let (top, bottom) = (sheet.column(game, measure.top), measure.bottom.map(|id| sheet.column(game, id)));
        let is_conditional = bottom.is_some() && matches!(measure.label.id, MeasureId::Own(_));
        let counts_runs = measure.label.scale == Scale::Chance;
        // A tie-break can leave a handful of ties, and what a seed did in those is luck.
        let least_bottom = if measure.label.id == LeagueMeasure::SeedWorth.id() { 100 } else { 0 };
        Statistic { is_conditional, least_bottom, ..Statistic::ratio(top, bottom, measure.divisor.at(0), counts_runs) }
    }

    /// One measure of several players, as that of any one of them. `None` if they are not counted in the same parts.
    pub fn pooled(measures: &[&Measure], sheet: &mut TallySheet, game: usize) -> Option<Statistic> {
        let divisor = measures.iter().map(|measure| measure.divisor.at(0)).all_equal_value().ok()?;
        let top = sheet.sum(game, &measures.iter().map(|measure| measure.top).collect_vec());
        let bottoms: Option<Vec<_>> = measures.iter().map(|measure| measure.bottom).collect();
        let bottom = bottoms.map(|bottoms| sheet.sum(game, &bottoms));
        let divisor = divisor * if bottom.is_some() { 1 } else { measures.len() as i64 };
        let is_pooled_chance = measures[0].label.scale == Scale::Chance;
        let is_conditional = Statistic::of(measures[0], sheet, game).is_conditional;
        Some(Statistic { is_pooled_chance, is_conditional, ..Statistic::ratio(top, bottom, divisor, false) })
    }

    #[must_use]
    pub fn less(&self, other: &Statistic) -> Statistic {
        let taken = other.ratios.iter().map(|ratio| Ratio { divisor: -ratio.divisor, ..*ratio });
        let ratios = self.ratios.iter().copied().chain(taken).collect();
        let is_conditional = self.is_conditional || other.is_conditional;
        Statistic {
            ratios,
            counts_runs: self.counts_runs && other.counts_runs,
            is_conditional,
            is_pooled_chance: false,
            least_bottom: self.least_bottom.max(other.least_bottom),
        }
    }

    fn method(&self) -> Method {
        match self.ratios[..] {
            [only] if self.counts_runs => Method::Wilson(only),
            [a, b] if self.counts_runs && a.is_mean() && b.is_mean() => Method::Tango(a.top, b.top),
            _ => Method::Delta,
        }
    }

    /// Asks for the totals that [`estimate`](Self::estimate) will read.
    pub fn enter(&self, sheet: &mut TallySheet) {
        let operands = self.ratios.iter().flat_map(|ratio| [ratio.top, ratio.bottom]).collect_vec();
        operands.iter().for_each(|&operand| sheet.want_product(operand, operand.one()));
        if !matches!(self.method(), Method::Wilson(_)) {
            iproduct!(&operands, &operands).for_each(|(&a, &b)| sheet.want_product(a, b));
        }
    }

    /// `None` when a ratio has nothing to divide by.
    pub fn estimate(&self, tally: &Tally) -> Option<Estimate> {
        let count = |total: i128| u64::try_from(total).ok();
        match self.method() {
            Method::Wilson(ratio) => Estimate::share(count(tally.total(ratio.top))?, count(tally.total(ratio.bottom))?),
            Method::Tango(a, b) => {
                let both = tally.product(a, b);
                let (only_a, only_b) = (tally.total(a) - both, tally.total(b) - both);
                let neither = i128::from(tally.runs()) - both - only_a - only_b;
                Estimate::paired_shares(count(both)?, count(only_b)?, count(only_a)?, count(neither)?)
            }
            Method::Delta if self.is_pooled_chance => {
                let Estimate { value, low, high } = self.by_delta_method(tally)?;
                // What was seldom or never seen may be commoner than its spread suggests.
                let unseen = unseen_in(tally.runs() as f64);
                Some(Estimate { value, low: low.min(1.0 - unseen).max(0.0), high: high.max(unseen).min(1.0) })
            }
            Method::Delta => self.by_delta_method(tally),
        }
    }

    /// To first order, a ratio's error is the total of `top - ratio × bottom` over the total of `bottom`. The errors of
    /// two ratios vary together through their runs.
    fn by_delta_method(&self, tally: &Tally) -> Option<Estimate> {
        let (mut value, mut weighted) = (0.0, Vec::new());
        for ratio in &self.ratios {
            let bottom = Some(tally.total(ratio.bottom))
                .filter(|&bottom| bottom != 0 && bottom.abs() >= self.least_bottom)? as f64;
            let (top, scale) = (tally.total(ratio.top) as f64, bottom * ratio.divisor);
            value += top / scale;
            weighted.extend([(ratio.top, 1.0 / scale), (ratio.bottom, -top / bottom / scale)]);
        }
        let parts = iproduct!(&weighted, &weighted).map(|(&(a, x), &(b, y))| x * y * tally.product(a, b) as f64);
        let (variance, size) = parts.fold((0.0, 0.0), |(sum, size), part: f64| (sum + part, size + part.abs()));
        let variance = if variance > size * NEGLIGIBLE { variance } else { 0.0 };
        let counted = self.ratios.iter().filter(|_| self.is_conditional).map(|ratio| tally.total(ratio.bottom)).min();
        let runs = counted.map_or(tally.runs() as f64, |counted| counted as f64);
        let value = if variance == 0.0 && value.abs() < NEGLIGIBLE { 0.0 } else { value };
        // One run says nothing of the spread, and gives an interval that is not a number.
        let error = (variance * runs / (runs - 1.0)).sqrt();
        if !self.is_conditional {
            return Some(Estimate::normal(value, error));
        }
        // Shares that agree in a few runs may yet differ in others.
        let unseen = if self.counts_runs { unseen_in(runs) / Z_95 } else { 0.0 };
        let error = if runs > 1.0 { (error * widening_for(runs)).max(unseen) } else { f64::NAN };
        Some(Estimate::normal(value, error))
    }
}
