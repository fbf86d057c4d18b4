//! Every kind of chart, filled with made-up figures, for the tests.

use super::*;
use crate::analysis::interval::Estimate;
use itertools::Itertools;

/// The names and figures to fill a chart with.
pub struct SampleChart {
    /// Of sides, series and rows.
    pub names: Vec<String>,
    /// Turns, or values swept.
    pub steps: usize,
    /// Applied to every figure, which is between -1 and 1 until then.
    pub distort: fn(f64) -> f64,
}

impl SampleChart {
    pub fn charts(&self) -> Vec<(&'static str, Chart)> {
        let plots = [
            ("attrition", self.attrition(false)),
            ("attrition-by-side", self.attrition(true)),
            ("sweep", self.sweep(self.percentages())),
            ("options", self.sweep(self.names.clone())),
            ("histograms", self.histograms()),
            ("grouped", self.bars(Arrangement::Grouped)),
            ("stacked", self.bars(Arrangement::Stacked)),
            ("intervals", self.intervals()),
            ("tornado", self.tornado()),
            ("quantiles", self.quantiles()),
            ("grid", self.heat_map(self.percentages(), None)),
            ("matrix", self.heat_map(self.names.clone(), Some(0.5))),
        ];
        let title = format!(
            "{} ends the campaign with under half of the army that it began with",
            self.names.iter().take(1).join("")
        );
        plots.map(|(kind, plot)| (kind, Chart::new(&title, "Made-up figures, 100,000 campaigns", plot))).into()
    }

    fn each<T>(&self, most: usize, make: impl Fn(usize, String) -> T) -> Vec<T> {
        self.names.iter().take(most).enumerate().map(|(index, name)| make(index, name.clone())).collect()
    }

    /// One item for each step, made from how far along it is.
    fn along<T>(&self, make: impl Fn(f64) -> T) -> Vec<T> {
        (0..self.steps).map(|step| make(step as f64 / (self.steps.max(2) - 1) as f64)).collect()
    }

    fn percentages(&self) -> Vec<String> {
        (0..self.steps.min(100)).map(|step| format!("{}%", 30 + step)).collect()
    }

    fn wave(&self, index: usize) -> f64 {
        (self.distort)((index as f64 * 2.4 + 1.0).sin())
    }

    fn attrition(&self, by_side: bool) -> Plot {
        let series = self.each(8, |side, name| {
            let hits =
                |time: f64, luck: f64| 144.0 * (self.distort)(1.0 / (1.0 + time * (1.5 + side as f64 * 0.7 - luck)));
            let band = |luck: f64| self.along(|time| (hits(time, -2.0 * luck), hits(time, luck)));
            let line = Series::new(name, Colour::Side(side), self.along(|time| hits(time, 0.0)));
            Series { inner: band(0.4), outer: band(0.9), ..line }
        });
        let y = Axis::new("Hits left", AxisUnit::Thousands).including(0.0);
        let mut panels = vec![CurvePanel { y, series: series.clone(), ..CurvePanel::default() }];
        if by_side {
            let alone = |series: Series| {
                let (title, size) = (series.name.clone(), PanelSize::Half);
                CurvePanel { title, series: vec![series], size, ..panels[0].clone() }
            };
            panels = series.into_iter().map(alone).collect();
        }
        panels.push(CurvePanel {
            y: Axis::new("Campaigns still being fought", AxisUnit::Percent).including(0.0),
            series: vec![Series::new(
                "",
                Colour::Baseline,
                self.along(|time| (self.distort)(1.0 - time.powi(4) / 3.0)),
            )],
            size: PanelSize::Strip,
            ..CurvePanel::default()
        });
        Plot::Curves(Curves {
            x_label: "Turn".into(),
            x: XValues::Numbers((0..self.steps).map(|turn| turn as f64).collect(), AxisUnit::Plain),
            panels,
            inner_band: "middle half of campaigns".into(),
            outer_band: "9 in 10".into(),
        })
    }

    fn sweep(&self, labels: Vec<String>) -> Plot {
        let series = self.each(3, |index, name| {
            let values = (0..labels.len())
                .map(|step| 0.5 + self.wave(index) * (step / 2) as f64 / labels.len() as f64 / 2.0)
                .collect_vec();
            let inner = values.iter().map(|value| (value - 0.01, value + 0.01)).collect();
            Series { dashed: index == 1, inner, ..Series::new(name, Colour::Category(index), values) }
        });
        let reference =
            Reference { label: "target".into(), low: 0.55, high: if labels.len() > 8 { 0.6 } else { 0.55 } };
        let y = Axis::new("Share of campaigns won", AxisUnit::Percent);
        Plot::Curves(Curves {
            x_label: "recovery.loser".into(),
            x: XValues::Labels(labels),
            panels: vec![CurvePanel { y, series, reference: Some(reference), ..CurvePanel::default() }],
            inner_band: "95% interval".into(),
            ..Curves::default()
        })
    }

    fn histograms(&self) -> Plot {
        let panels = self.each(8, |side, name| {
            let shares = self.along(|place| (self.distort)((-(6.0 * place - 3.0 - self.wave(side)).powi(2)).exp()));
            let shares = (0..).zip(shares.iter().map(|share| share * 3.0 / self.steps as f64)).collect();
            HistogramPanel { name, colour: Colour::Side(side), shares }
        });
        Plot::Histograms(Histograms {
            x: Axis::new("Battles won", AxisUnit::Plain),
            y_label: "Share of campaigns".into(),
            panels,
        })
    }

    fn bars(&self, arrangement: Arrangement) -> Plot {
        let count = if arrangement == Arrangement::Stacked { 5 } else { 2 };
        let series = ["battle", "disease", "straggling", "hunger", "pursuit"].into_iter().take(count).enumerate();
        let rows = self.each(250, |row, label| {
            let values = (0..count).map(|cause| 0.19 + 0.2 * self.wave(row + 3 * cause)).collect();
            BarRow { label, values, colour: None }
        });
        let series = series.map(|(index, name)| LegendEntry::new(name, Colour::Category(index))).collect();
        Plot::Bars(Bars { axis: Axis::new("Share of the army lost", AxisUnit::Percent), arrangement, series, rows })
    }

    fn intervals(&self) -> Plot {
        let panel = |title: &str, axis: Axis, margin: f64| {
            let rows = self.each(8, |index, label| IntervalRow {
                label,
                colour: Colour::Side(index),
                estimate: Estimate::normal(4.0 * margin * self.wave(index), margin / 3.0),
                note: ["matters", "undecided, needs about 400,000 runs", ""][index % 3].into(),
            });
            IntervalPanel { title: title.into(), axis, margin, rows }
        };
        let wins = panel("Campaigns won", Axis::new("Change in share", AxisUnit::Points), 0.01);
        Plot::Intervals(Intervals {
            panels: vec![wins, panel("Final strength", Axis::new("Change in hits", AxisUnit::Thousands), 700.0)],
        })
    }

    fn tornado(&self) -> Plot {
        let rows = self.each(40, |index, label| {
            let reach = if index == 3 { 0.0 } else { 0.2 / (1.0 + index as f64) };
            let setting =
                |label: &str, wave| TornadoEnd { label: label.into(), outcome: 0.47 + reach * self.wave(wave) };
            TornadoRow { label, low: setting("30%", index), high: setting("1d6 + 2", index + 1) }
        });
        Plot::Tornado(Tornado { axis: Axis::new("Share of campaigns won", AxisUnit::Percent), base: 0.47, rows })
    }

    fn quantiles(&self) -> Plot {
        let spread = |index| [0.02, 0.08, 0.13, 0.2, 0.4].map(|loss| loss * (1.0 + self.wave(index) / 3.0));
        Plot::Quantiles(Quantiles {
            axis: Axis::new("Share of the army lost", AxisUnit::Percent).including(0.0),
            series: vec![LegendEntry::new("played", Colour::Baseline), LegendEntry::new("fitted", Colour::Category(0))],
            rows: self
                .each(8, |index, label| QuantileRow { label, percentiles: vec![spread(index), spread(index + 3)] }),
        })
    }

    fn heat_map(&self, mut names: Vec<String>, centre: Option<f64>) -> Plot {
        names.truncate(100);
        let share = |row: usize, column: usize| {
            0.5 + 0.4 * (self.distort)((row as f64 - 0.8 * column as f64) / names.len() as f64)
        };
        Plot::HeatMap(HeatMap {
            x_label: "recovery.winner".into(),
            y_label: "recovery.loser".into(),
            values: (0..names.len()).map(|row| (0..names.len()).map(|column| share(row, column)).collect()).collect(),
            columns: names.clone(),
            rows: names,
            value: Axis::new("Share of campaigns won", AxisUnit::Percent),
            centre,
        })
    }
}
