//! Lines with bands: attrition, sweeps, comebacks, tracks.

use super::Drawable;
use super::axis::{Axis, AxisUnit, Extent, is_drawable};
use super::canvas::{Canvas, Point, Stretch, Swatch, TextAnchor};
use super::colour::{Colour, INK, MUTED, SHADE};
use super::columns::{explain_letters, label_columns};
use super::panel::{Frame, Panel, PanelSize, draw_panels};
use super::text::{LINE, Style};
use crate::report::table::{Table, TableCell};
use itertools::Itertools;

/// Panels of lines over the same x values.
#[derive(Clone, Debug, Default)]
pub struct Curves {
    pub x_label: String,
    pub x: XValues,
    pub panels: Vec<CurvePanel>,
    /// What the darker band is, for the key and the table: "middle half of campaigns".
    pub inner_band: String,
    /// What the lighter band is.
    pub outer_band: String,
}

#[derive(Clone, Debug)]
pub enum XValues {
    /// In rising order. When all are whole numbers, so are the ticks.
    Numbers(Vec<f64>, AxisUnit),
    /// Evenly spaced.
    Labels(Vec<String>),
}

impl Default for XValues {
    fn default() -> XValues {
        XValues::Labels(Vec::new())
    }
}

/// Panels whose `y` axes are equal share one scale.
#[derive(Clone, Debug, Default)]
pub struct CurvePanel {
    /// It may be empty. A series of the same name is left out of the key.
    pub title: String,
    pub y: Axis,
    pub series: Vec<Series>,
    pub reference: Option<Reference>,
    pub size: PanelSize,
}

#[derive(Clone, Debug)]
pub struct Series {
    pub name: String,
    pub colour: Colour,
    pub dashed: bool,
    /// One for each x value. NaN leaves a gap.
    pub values: Vec<f64>,
    /// The low and high edge at each x value, or empty for no band.
    pub inner: Vec<(f64, f64)>,
    pub outer: Vec<(f64, f64)>,
}

/// A level to judge the curves by: a line when `low` equals `high`, otherwise a band.
#[derive(Clone, Debug)]
pub struct Reference {
    pub label: String,
    pub low: f64,
    pub high: f64,
}

impl Series {
    /// A solid line with no bands.
    pub fn new(name: impl Into<String>, colour: Colour, values: Vec<f64>) -> Series {
        Series { name: name.into(), colour, dashed: false, values, inner: Vec::new(), outer: Vec::new() }
    }

    fn draw_band(&self, canvas: &mut Canvas, band: &[(f64, f64)], opacity: f64, xs: &[f64], frame: &Frame) {
        let points = xs.iter().copied().zip(band.iter().copied()).collect_vec();
        for unbroken in points.split(|&(x, (low, high))| ![x, low, high].into_iter().all(is_drawable)) {
            let (lower, upper): (Vec<Point>, Vec<Point>) =
                unbroken.iter().map(|&(x, (low, high))| ((x, frame.y.at(low)), (x, frame.y.at(high)))).unzip();
            match (&lower[..], &upper[..]) {
                ([], _) => {}
                (&[(x, low)], &[(_, high)]) => {
                    canvas.rect(Stretch::around(x, 12.0), Stretch::new(low, high), self.colour.tint(2.0 * opacity));
                }
                _ => canvas.band(&lower, &upper, self.colour.rgb(), opacity),
            }
        }
    }

    fn is_hidden_by(&self, other: &Series, frame: &Frame) -> bool {
        let gaps = self.values.iter().zip(&other.values).map(|(&a, &b)| frame.y.span(a, b).length());
        !other.dashed && gaps.reduce(f64::max).is_some_and(|widest| widest < 1.5)
    }

    fn draw_line(&self, canvas: &mut Canvas, xs: &[f64], frame: &Frame, width: f64, dotted: bool) {
        let points = xs.iter().copied().zip(self.values.iter().copied()).collect_vec();
        for unbroken in points.split(|&(x, value)| !is_drawable(x) || !is_drawable(value)) {
            let line = unbroken.iter().map(|&(x, value)| (x, frame.y.at(value))).collect_vec();
            if line.len() > 1 {
                canvas.line(&line, width, self.dashed, self.colour.rgb());
            }
            if line.len() == 1 || dotted {
                line.iter().for_each(|&point| canvas.dot(point, 2.25 + width / 2.0, self.colour.rgb()));
            }
        }
    }
}

impl Reference {
    fn swatch(&self) -> Swatch {
        if self.low == self.high { Swatch::Line { colour: INK, dashed: true } } else { Swatch::Block(SHADE) }
    }
}

impl CurvePanel {
    fn values(&self) -> impl Iterator<Item = f64> {
        let bands = self.series.iter().flat_map(|series| series.inner.iter().chain(&series.outer).copied());
        let edges = bands.chain(self.reference.iter().map(|reference| (reference.low, reference.high)));
        edges.flat_map(<[f64; 2]>::from).chain(self.series.iter().flat_map(|series| series.values.iter().copied()))
    }

    /// One that is too close to the last to be named is left out.
    fn draw_landmarks(&self, canvas: &mut Canvas, frame: &Frame) {
        let places = self.y.landmarks.iter().map(|(value, name)| (frame.y.at(*value), name));
        let mut last = f64::NEG_INFINITY;
        for (y, name) in places.sorted_by(|a, b| a.0.total_cmp(&b.0)) {
            if y - last >= LINE {
                canvas.line(&[(frame.across.from, y), (frame.across.to, y)], 0.75, true, MUTED);
                canvas.text(name, (frame.across.from + 4.0, y - LINE / 2.0), TextAnchor::Start, Style::LABEL);
                last = y;
            }
        }
    }

    fn draw(&self, canvas: &mut Canvas, xs: &[f64], frame: &Frame, dotted: bool) {
        if let Some(Reference { low, high, .. }) = self.reference.as_ref().filter(|r| is_drawable(r.low + r.high)) {
            let edge = |value: f64| [frame.across.from, frame.across.to].map(|x| (x, frame.y.at(value)));
            if low == high {
                canvas.line(&edge(*low), 1.25, true, INK);
            } else {
                canvas.band(&edge(*low), &edge(*high), INK, 0.09);
            }
        }
        // Bands piled on each other would hide the lines, so the more there are the fainter they get.
        let banded = self.series.iter().filter(|series| series.inner.len() + series.outer.len() > 0).count();
        let strength = (2.0 / banded as f64).min(1.0);
        for series in &self.series {
            series.draw_band(canvas, &series.outer, 0.12 * strength, xs, frame);
            series.draw_band(canvas, &series.inner, 0.2 * strength, xs, frame);
        }
        self.draw_landmarks(canvas, frame);
        // Even armies give the same curve. Dashes go on top, and a line that would be hidden is widened to show.
        let layers = self.series.iter().sorted_by_key(|series| series.dashed).collect_vec();
        for (index, series) in layers.iter().enumerate() {
            let hiding = layers[index + 1..].iter().filter(|other| series.is_hidden_by(other, frame)).count();
            series.draw_line(canvas, xs, frame, 2.5 + 3.5 * hiding.min(2) as f64, dotted);
        }
    }
}

impl Curves {
    fn series(&self) -> impl Iterator<Item = (&CurvePanel, &Series)> {
        self.panels.iter().flat_map(|panel| panel.series.iter().map(move |series| (panel, series)))
    }

    /// Whether any series has an inner band, and whether any has an outer one.
    fn has_bands(&self) -> [bool; 2] {
        [self.series().any(|(_, s)| !s.inner.is_empty()), self.series().any(|(_, s)| !s.outer.is_empty())]
    }

    fn draw_key(&self, canvas: &mut Canvas) {
        let named = self.series().filter(|(panel, series)| series.name != panel.title);
        let lines = named.map(|(_, s)| (s.name.as_str(), Swatch::Line { colour: s.colour.rgb(), dashed: s.dashed }));
        let shades = [(&self.inner_band, 0.6), (&self.outer_band, 0.25)].into_iter().zip(self.has_bands());
        let bands = shades
            .filter(|&(_, is_used)| is_used)
            .map(|((name, strength), _)| (name.as_str(), Swatch::Block(Colour::Baseline.tint(strength))));
        let references = self.panels.iter().flat_map(|panel| &panel.reference).map(|r| (r.label.as_str(), r.swatch()));
        canvas.key(lines.chain(bands).chain(references));
    }
}

impl Drawable for Curves {
    fn draw(&self, canvas: &mut Canvas) {
        self.draw_key(canvas);
        let panels = self.panels.iter().map(|panel| {
            let sharing = self.panels.iter().filter(|other| other.y == panel.y);
            let extent = panel.y.extent(sharing.flat_map(CurvePanel::values));
            Panel { title: &panel.title, axis_label: &panel.y.label, extent, size: panel.size }
        });
        let mut letters = Vec::new();
        draw_panels(canvas, &panels.collect_vec(), &self.x_label, |canvas, index, frame| {
            let xs = match &self.x {
                XValues::Numbers(numbers, unit) => {
                    let scale = Extent::of(numbers.iter().copied(), *unit).across(frame.across);
                    frame.number(canvas, &scale);
                    numbers.iter().map(|&x| if is_drawable(x) { scale.at(x) } else { f64::NAN }).collect_vec()
                }
                XValues::Labels(names) => {
                    letters.extend(label_columns(canvas, names, frame.across));
                    (0..names.len()).map(|index| frame.across.part(index, names.len()).middle()).collect()
                }
            };
            let dotted = matches!(self.x, XValues::Labels(_)) && xs.len() <= 30;
            self.panels[index].draw(canvas, &xs, frame, dotted);
        });
        explain_letters(canvas, &letters);
    }

    fn table(&self) -> Table {
        let has_bands = self.has_bands();
        let mut table = Table::new(["measure", "series", &self.x_label, "value"]);
        for (name, _) in [&self.inner_band, &self.outer_band].into_iter().zip(has_bands).filter(|band| band.1) {
            table.columns.extend(["from", "to"].map(|edge| format!("{name} {edge}").trim().to_owned()));
        }
        let xs = match &self.x {
            XValues::Numbers(numbers, unit) => numbers.iter().map(|&x| unit.cell(x)).collect_vec(),
            XValues::Labels(names) => names.iter().map(|name| name.as_str().into()).collect(),
        };
        for (panel, series) in self.series() {
            let measure = [&panel.title, &panel.y.label].into_iter().filter(|part| !part.is_empty()).join(": ");
            for (index, (x, &value)) in xs.iter().zip(&series.values).enumerate() {
                let bands = [&series.inner, &series.outer].into_iter().zip(has_bands).filter(|band| band.1);
                let edges = bands.flat_map(|(band, _)| band.get(index).map_or([f64::NAN; 2], |&edges| edges.into()));
                let names: [TableCell; 3] = [measure.as_str().into(), series.name.as_str().into(), x.clone()];
                table.push(names.into_iter().chain([value].into_iter().chain(edges).map(|n| panel.y.unit.cell(n))));
            }
        }
        table
    }
}
