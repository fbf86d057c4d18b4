//! Axes: their units, their round-number ticks, and where a value falls along one.

use super::canvas::{Canvas, Stretch, TextAnchor};
use super::text::Style;
use crate::report::table::TableCell;
use itertools::Itertools;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum AxisUnit {
    /// 1809
    #[default]
    Plain,
    /// 12,000
    Thousands,
    /// A share: 0.55 is 55%.
    Percent,
    /// A difference between shares: 0.05 is 5 pts.
    Points,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Axis {
    /// What is measured, and in what: "Hits left".
    pub label: String,
    pub unit: AxisUnit,
    /// Values that the axis reaches even when the data do not.
    pub includes: Vec<f64>,
    /// Named places along it, which curves mark.
    pub landmarks: Vec<(f64, String)>,
}

impl Axis {
    pub fn new(label: impl Into<String>, unit: AxisUnit) -> Axis {
        Axis { label: label.into(), unit, includes: Vec::new(), landmarks: Vec::new() }
    }

    /// The same axis, stretched to reach a value such as 0 or 100%.
    pub fn including(mut self, value: f64) -> Axis {
        self.includes.push(value);
        self
    }

    /// The same axis with named places, which it is stretched to reach.
    pub fn marking(mut self, landmarks: Vec<(f64, String)>) -> Axis {
        self.includes.extend(landmarks.iter().map(|landmark| landmark.0));
        Axis { landmarks, ..self }
    }

    pub(super) fn extent(&self, values: impl IntoIterator<Item = f64>) -> Extent {
        Extent::of(values.into_iter().chain(self.includes.iter().copied()), self.unit)
    }
}

/// Whether a value can be drawn. The bound keeps the arithmetic of scales finite.
pub fn is_drawable(value: f64) -> bool {
    value.abs() < 1e30
}

impl AxisUnit {
    pub(super) fn cell(self, value: f64) -> TableCell {
        if matches!(self, AxisUnit::Percent | AxisUnit::Points) {
            TableCell::Share(value)
        } else {
            TableCell::Number(value)
        }
    }

    fn factor(self) -> f64 {
        if matches!(self, AxisUnit::Percent | AxisUnit::Points) { 100.0 } else { 1.0 }
    }

    /// The value, with enough decimals to show a change of `step`.
    pub fn format(self, value: f64, step: f64) -> String {
        let shown = value.abs() * self.factor();
        let decimals = (0..9).take_while(|&places| step * self.factor() * 10_f64.powi(places) < 0.999).count();
        let mut digits = if shown < 1e13 { format!("{shown:.decimals$}") } else { format!("{shown:.2e}") };
        let is_zero = !digits.contains(|c| ('1'..='9').contains(&c));
        if self == AxisUnit::Thousands {
            let whole = digits.find('.').unwrap_or(digits.len());
            (1..whole).rev().skip(2).step_by(3).for_each(|place| digits.insert(place, ','));
        }
        let sign = if value < 0.0 && !is_zero { "−" } else { "" };
        let suffix = match self {
            AxisUnit::Percent => "%",
            AxisUnit::Points => " pts",
            AxisUnit::Plain | AxisUnit::Thousands => "",
        };
        format!("{sign}{}{suffix}", if value == 0.0 { "0" } else { &digits })
    }
}

/// The range that an axis must cover. It is never empty.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub low: f64,
    pub high: f64,
    pub unit: AxisUnit,
    /// Every value is a whole number, so a tick between two would mean nothing.
    whole: bool,
}

impl Extent {
    pub fn of(values: impl IntoIterator<Item = f64>, unit: AxisUnit) -> Extent {
        let mut whole = unit.factor() == 1.0;
        let values =
            values.into_iter().filter(|&value| is_drawable(value)).inspect(|value| whole &= value.fract() == 0.0);
        let (low, high) = values.minmax().into_option().unwrap_or((0.0, 0.0));
        if high - low > 1e-9 * high.abs().max(1.0) {
            return Extent { low, high, unit, whole };
        }
        let room = (low.abs() / 10.0).max(1.0 / unit.factor());
        let (low, high) = match unit {
            AxisUnit::Percent if (0.0..=1.0).contains(&low) => (0.0, 1.0),
            _ if low == 0.0 && unit != AxisUnit::Points => (0.0, room),
            _ => (low - room, high + room),
        };
        Extent { low, high, unit, whole }
    }

    /// The range with more room at both ends.
    pub fn widened(self, room: f64) -> Extent {
        Extent { low: self.low - room, high: self.high + room, ..self }
    }

    /// A value written finely enough to tell apart twenty levels in the range, as beside a bar.
    pub fn label(self, value: f64) -> String {
        let step = (self.high - self.low) / 20.0;
        let shown = self.unit.format(value, if self.whole { 1.0 } else { step });
        // A rare event is not an impossible one, nor a likely one certain.
        match shown.as_str() {
            "0%" if value > 0.0 => "<1%".to_owned(),
            "0.0%" if value > 0.0 => "<0.1%".to_owned(),
            "100%" if value < 1.0 - 1e-12 => ">99%".to_owned(),
            _ => shown,
        }
    }

    /// The least of 1, 2 or 5 times a power of ten that divides the range into at most `parts`.
    fn step(self, parts: usize) -> f64 {
        let least = ((self.high - self.low) / parts as f64 * 0.999_999).max(if self.whole { 1.0 } else { 0.0 });
        let mut steps = (-12..32).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        steps.find(|&step| step >= least).unwrap_or(least)
    }

    /// A scale that ends on ticks, with about `parts` steps between them.
    pub fn rounded(self, parts: usize, pixels: Stretch) -> AxisScale {
        let step = self.step(parts);
        let (low, high) = ((self.low / step + 1e-6).floor() * step, (self.high / step - 1e-6).ceil() * step);
        AxisScale { extent: Extent { low, high, ..self }, step, pixels }
    }

    /// A level scale over just this range, with as many ticks as have room for their labels.
    pub fn across(self, pixels: Stretch) -> AxisScale {
        let scale = |parts| AxisScale { extent: self, step: self.step(parts), pixels };
        let has_room = |scale: &AxisScale| {
            let pitch = scale.step / (self.high - self.low) * pixels.length();
            pitch >= (Style::NOTE.widest(scale.ticks().iter().map(|tick| &tick.1)) + 22.0).max(44.0)
        };
        (2..=12).rev().map(scale).find(has_room).unwrap_or_else(|| scale(2))
    }
}

/// An extent laid along some pixels, its low end at `pixels.from`.
#[derive(Clone, Copy, Debug)]
pub struct AxisScale {
    pub extent: Extent,
    step: f64,
    pub pixels: Stretch,
}

impl AxisScale {
    pub fn at(&self, value: f64) -> f64 {
        let Extent { low, high, .. } = self.extent;
        self.pixels.from + (self.pixels.to - self.pixels.from) * ((value - low) / (high - low)).clamp(0.0, 1.0)
    }

    pub fn span(&self, from: f64, to: f64) -> Stretch {
        Stretch::new(self.at(from), self.at(to))
    }

    /// The place and label of each tick.
    pub fn ticks(&self) -> Vec<(f64, String)> {
        let first = (self.extent.low / self.step - 1e-6).ceil() as i64;
        let last = (self.extent.high / self.step + 1e-6).floor() as i64;
        let values = (first..=last).map(|index| index as f64 * self.step);
        values.map(|value| (self.at(value), self.extent.unit.format(value, self.step))).collect()
    }

    /// Writes the labels of a level scale at height `y`, kept inside `within` and clear of each other.
    pub fn label_ticks(&self, canvas: &mut Canvas, y: f64, within: Stretch) {
        let mut free_from = f64::MIN;
        for (x, label) in self.ticks() {
            let half = Style::NOTE.width(&label) / 2.0;
            let x = x.max(within.from + half).min(within.to - half);
            if x - half >= free_from {
                canvas.text(&label, (x, y), TextAnchor::Middle, Style::NOTE);
                free_from = x + half + 6.0;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: AxisScale) -> Vec<String> {
        scale.ticks().into_iter().map(|tick| tick.1).collect()
    }

    #[test]
    fn figures_are_written_in_their_unit() {
        assert_eq!(AxisUnit::Thousands.format(-1_234_567.0, 1.0), "−1,234,567");
        assert_eq!(AxisUnit::Thousands.format(100.26, 0.1), "100.3");
        assert_eq!(AxisUnit::Plain.format(1809.0, 1.0), "1809");
        assert_eq!(AxisUnit::Percent.format(0.555, 0.005), "55.5%");
        assert_eq!(AxisUnit::Points.format(-0.0001, 0.01), "0 pts");
    }

    #[test]
    fn ticks_are_round_numbers_that_enclose_the_data() {
        let scale = Extent::of([0.31, 0.68], AxisUnit::Percent).rounded(5, Stretch::new(0.0, 100.0));
        assert_eq!(labels(scale), ["30%", "40%", "50%", "60%", "70%"]);
    }

    #[test]
    fn nearly_never_and_nearly_always_are_not_rounded_to_certainty() {
        let shares = Extent::of([0.0, 1.0], AxisUnit::Percent);
        assert_eq!([0.0, 0.001, 0.998, 1.0].map(|share| shares.label(share)), ["0%", "<1%", ">99%", "100%"]);
    }

    #[test]
    fn there_is_no_turn_one_and_a_half() {
        assert_eq!(
            labels(Extent::of([0.0, 1.0, 2.0], AxisUnit::Plain).across(Stretch::new(0.0, 600.0))),
            ["0", "1", "2"]
        );
    }
}
