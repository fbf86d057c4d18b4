//! Level bars, side by side or stacked: endings, losses by cause, units' fates.

use super::Drawable;
use super::axis::{Axis, Extent, is_drawable};
use super::canvas::{Canvas, Stretch, TextAnchor};
use super::colour::{Colour, LegendEntry, PAPER, legible_on};
use super::rows::{RowLayout, name_column};
use super::text::Style;
use crate::report::table::Table;
use itertools::Itertools;
use plotters::style::RGBColor;

#[derive(Clone, Debug)]
pub struct Bars {
    /// It always includes zero.
    pub axis: Axis,
    pub arrangement: Arrangement,
    /// A lone series with an empty name needs no key.
    pub series: Vec<LegendEntry>,
    pub rows: Vec<BarRow>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrangement {
    Grouped,
    Stacked,
}

#[derive(Clone, Debug)]
pub struct BarRow {
    pub label: String,
    /// One for each series.
    pub values: Vec<f64>,
    /// Takes the place of the series' colours, other than [`Colour::Baseline`]: for a row about one side.
    pub colour: Option<Colour>,
}

struct Bar {
    series: usize,
    start: f64,
    value: f64,
    colour: RGBColor,
}

impl Bars {
    fn bars(&self, row: &BarRow) -> Vec<Bar> {
        let mut ends = [0.0; 2];
        let values = row.values.iter().zip(&self.series).enumerate().filter(|(_, (value, _))| is_drawable(**value));
        let bars = values.map(|(series, (&value, key))| {
            let end = &mut ends[usize::from(value < 0.0)];
            let start =
                if self.arrangement == Arrangement::Stacked { std::mem::replace(end, *end + value) } else { 0.0 };
            let colour = row.colour.filter(|_| key.colour != Colour::Baseline).unwrap_or(key.colour);
            Bar { series, start, value, colour: colour.rgb() }
        });
        bars.collect()
    }

    fn draw_grouped(&self, canvas: &mut Canvas, bars: &[Vec<Bar>], extent: Extent) {
        const PITCH: f64 = 19.0;
        let gutter = |negative: bool| {
            let values = bars.iter().flatten().map(|bar| bar.value).filter(|&value| (value < 0.0) == negative);
            values.map(|value| Style::LABEL.width(&extent.label(value)) + 7.0).fold(0.0, f64::max)
        };
        let group = PITCH * self.series.len() as f64;
        let rows = self.frame(canvas, extent, (gutter(true), gutter(false)), group + 10.0);
        for (bars, &middle) in bars.iter().zip(&rows.middles) {
            for bar in bars {
                let y = Stretch::around(middle, group).part(bar.series, self.series.len()).middle();
                let across = rows.x.span(0.0, bar.value);
                canvas.rect(across, Stretch::around(y, PITCH - 2.0), bar.colour);
                RowLayout::label_end(canvas, &extent.label(bar.value), across, y);
            }
        }
        rows.draw_origin(canvas, 0.0);
    }

    fn draw_stacked(&self, canvas: &mut Canvas, bars: &[Vec<Bar>], extent: Extent) {
        let rows = self.frame(canvas, extent, (0.0, 20.0), 28.0);
        for (bars, &y) in bars.iter().zip(&rows.middles) {
            let down = Stretch::around(y, 22.0);
            for bar in bars {
                let across = rows.x.span(bar.start, bar.start + bar.value);
                canvas.rect(across, down, bar.colour);
                if bar.start != 0.0 && across.length() > 2.0 {
                    canvas.upright_rule(across.from, down, PAPER);
                }
                let label = extent.label(bar.value);
                if Style::LABEL.width(&label) + 6.0 <= across.length() {
                    let style = Style { colour: legible_on(bar.colour), ..Style::LABEL };
                    canvas.text(&label, (across.middle(), y + 1.0), TextAnchor::Middle, style);
                }
            }
        }
        rows.draw_origin(canvas, 0.0);
    }

    fn frame(&self, canvas: &mut Canvas, extent: Extent, (left, right): (f64, f64), row_height: f64) -> RowLayout {
        let names = self.rows.iter().map(|row| &row.label);
        let column = name_column(canvas, names.clone());
        let across = Stretch::new(canvas.page.from + column + left, canvas.page.to - right);
        let rows = RowLayout::lay_out(
            canvas,
            &self.axis.label,
            extent,
            (column, across),
            names.map(|name| (name, row_height)),
        );
        rows.draw_grid(canvas);
        rows
    }
}

impl Drawable for Bars {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.key_of_blocks(&self.series);
        let bars = self.rows.iter().map(|row| self.bars(row)).collect_vec();
        let extent = self.axis.extent(bars.iter().flatten().map(|bar| bar.start + bar.value).chain([0.0]));
        match self.arrangement {
            Arrangement::Grouped => self.draw_grouped(canvas, &bars, extent),
            Arrangement::Stacked => self.draw_stacked(canvas, &bars, extent),
        }
    }

    fn table(&self) -> Table {
        let names = self.series.iter().map(|key| if key.name.is_empty() { &self.axis.label } else { &key.name });
        let mut table = Table::new(["name"].into_iter().chain(names.map(String::as_str)));
        for row in &self.rows {
            let values = row.values.iter().take(self.series.len()).map(|&value| self.axis.unit.cell(value));
            table.push([row.label.as_str().into()].into_iter().chain(values));
        }
        table
    }
}
