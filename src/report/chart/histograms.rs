//! How often each whole number came up, with a panel for each side.

use super::Drawable;
use super::axis::{Axis, AxisUnit, Extent, is_drawable};
use super::canvas::{Canvas, Stretch};
use super::colour::Colour;
use super::panel::{Panel, PanelSize, draw_panels};
use crate::report::table::{Table, TableCell};
use itertools::Itertools;
use num_integer::Integer;

/// The panels share their bars and both scales, so that they can be compared by eye.
#[derive(Clone, Debug)]
pub struct Histograms {
    pub x: Axis,
    /// What a bar's height is: "Share of campaigns".
    pub y_label: String,
    pub panels: Vec<HistogramPanel>,
}

#[derive(Clone, Debug)]
pub struct HistogramPanel {
    pub name: String,
    pub colour: Colour,
    /// Each value that came up, with its share, in any order.
    pub shares: Vec<(i64, f64)>,
}

/// Bars that each hold equally many of the values that can come up, so that grouping adds no false peaks.
#[derive(Debug, PartialEq)]
struct Bins {
    first: i128,
    /// The gap between possible values: 3 when hits are only ever lost three at a time.
    spacing: i128,
    width: i128,
    count: usize,
}

impl Bins {
    fn covering(values: &[i128], most: i128) -> Bins {
        let (low, high) = values.iter().copied().minmax().into_option().unwrap_or((0, 0));
        let common = values.iter().fold(0, |gap, value| gap.gcd(&(value - low)));
        // Two or three values far apart are not evidence of a step.
        let spacing = if high - low >= 4 * common { common.max(1) } else { 1 };
        let round = (0..20).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_i128.pow(power) * spacing));
        let width = round.into_iter().find(|width| (high - low) / width < most).unwrap_or(high - low + 1);
        let first = low - (low.div_euclid(spacing) * spacing).rem_euclid(width);
        Bins { first, spacing, width, count: ((high - first) / width + 1) as usize }
    }

    /// The least and greatest value in a bar.
    fn ends(&self, index: usize) -> (f64, f64) {
        let start = self.first + index as i128 * self.width;
        (start as f64, (start + self.width - self.spacing) as f64)
    }

    fn heights(&self, histogram: &HistogramPanel) -> Vec<f64> {
        let mut heights = vec![0.0; self.count];
        for &(value, share) in histogram.shares.iter().filter(|entry| is_drawable(entry.1)) {
            heights[((i128::from(value) - self.first) / self.width) as usize] += share;
        }
        heights
    }
}

impl Histograms {
    fn is_crowded(&self) -> bool {
        self.panels.len() > 2
    }

    fn bins(&self) -> Bins {
        let values = self.panels.iter().flat_map(|panel| &panel.shares).map(|entry| i128::from(entry.0));
        Bins::covering(&values.collect_vec(), if self.is_crowded() { 40 } else { 64 })
    }
}

impl Drawable for Histograms {
    fn draw(&self, canvas: &mut Canvas) {
        let bins = self.bins();
        let heights = self.panels.iter().map(|panel| bins.heights(panel)).collect_vec();
        let extent = Extent::of(heights.iter().flatten().copied().chain([0.0]), AxisUnit::Percent);
        let size = match self.panels.len() {
            1 => PanelSize::Full,
            _ if self.is_crowded() => PanelSize::Half,
            _ => PanelSize::Low,
        };
        let panels = self.panels.iter().enumerate().map(|(index, panel)| {
            let is_top = index == 0;
            Panel { title: &panel.name, axis_label: if is_top { &self.y_label } else { "" }, extent, size }
        });
        let grouping =
            if bins.width > bins.spacing { format!(" (in groups of {})", bins.width) } else { String::new() };
        let overhang = bins.spacing as f64 / 2.0;
        let values = self.x.extent([bins.ends(0).0, bins.ends(bins.count - 1).1]).widened(overhang);

        draw_panels(canvas, &panels.collect_vec(), &format!("{}{grouping}", self.x.label), |canvas, panel, frame| {
            let x = values.across(frame.across);
            for (index, &height) in heights[panel].iter().enumerate().filter(|bar| *bar.1 > 0.0) {
                let (first, last) = bins.ends(index);
                let slot = x.span(first - overhang, last + overhang);
                let foot = frame.y.pixels.from;
                let across = Stretch::around(slot.middle(), (slot.length() * 0.86).max(1.0));
                canvas.rect(
                    across,
                    Stretch::new(frame.y.at(height).min(foot - 0.75), foot),
                    self.panels[panel].colour.rgb(),
                );
            }
            frame.number(canvas, &x);
        });
    }

    fn table(&self) -> Table {
        let bins = self.bins();
        let mut table = Table::new([&self.x.label].into_iter().chain(self.panels.iter().map(|panel| &panel.name)));
        let heights = self.panels.iter().map(|panel| bins.heights(panel)).collect_vec();
        for index in (0..bins.count).filter(|&index| heights.iter().any(|panel| panel[index] > 0.0)) {
            let (first, last) = bins.ends(index);
            let values =
                if first == last { TableCell::Whole(first as i64) } else { format!("{first} to {last}").into() };
            table.push([values].into_iter().chain(heights.iter().map(|panel| TableCell::Share(panel[index]))));
        }
        table
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_values_get_a_bar_each() {
        assert_eq!(Bins::covering(&[2, 3, 10], 64), Bins { first: 2, spacing: 1, width: 1, count: 9 });
    }

    #[test]
    fn an_even_spread_in_steps_of_three_stays_even_when_grouped() {
        let shares = (0..200).map(|step| (3 * step, 1.0)).collect_vec();
        let bins = Bins::covering(&shares.iter().map(|entry| i128::from(entry.0)).collect_vec(), 64);
        assert_eq!(bins.heights(&HistogramPanel { name: String::new(), colour: Colour::Baseline, shares }), [5.0; 40]);
    }
}
