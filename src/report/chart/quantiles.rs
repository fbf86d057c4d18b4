//! Spreads set side by side, such as the losses in played games and in fitted ones.

use super::Drawable;
use super::axis::{Axis, is_drawable};
use super::canvas::{Canvas, Stretch};
use super::colour::LegendEntry;
use super::rows::{RowLayout, name_column};
use super::text::Style;
use crate::report::table::Table;

const PITCH: f64 = 20.0;

#[derive(Clone, Debug)]
pub struct Quantiles {
    pub axis: Axis,
    pub series: Vec<LegendEntry>,
    pub rows: Vec<QuantileRow>,
}

#[derive(Clone, Debug)]
pub struct QuantileRow {
    pub label: String,
    /// For each series, its 5th, 25th, 50th, 75th and 95th percentiles.
    pub percentiles: Vec<[f64; 5]>,
}

impl Drawable for Quantiles {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.key_of_blocks(&self.series);
        let extent = self.axis.extent(self.rows.iter().flat_map(|row| row.percentiles.iter().flatten().copied()));
        let names = self.rows.iter().map(|row| &row.label);
        let column = name_column(canvas, names.clone());
        let across = Stretch::new(canvas.page.from + column + 6.0, canvas.page.to - 16.0);
        let group = PITCH * self.series.len() as f64;
        let rows = RowLayout::lay_out(
            canvas,
            &self.axis.label,
            extent,
            (column, across),
            names.map(|name| (name, group + 18.0)),
        );
        rows.draw_grid(canvas);

        for (row, &middle) in self.rows.iter().zip(&rows.middles) {
            for (index, (key, percentiles)) in self.series.iter().zip(&row.percentiles).enumerate() {
                let y = Stretch::around(middle, group).part(index, self.series.len()).middle();
                let [lowest, lower, median, upper, highest] = *percentiles;
                for (from, to, height, strength) in [(lowest, highest, 2.0, 1.0), (lower, upper, 15.0, 0.5)] {
                    if is_drawable(from) && is_drawable(to) {
                        canvas.rect(rows.x.span(from, to), Stretch::around(y, height), key.colour.tint(strength));
                    }
                }
                if is_drawable(median) {
                    canvas.marker((rows.x.at(median), y), 4.5, key.colour.rgb());
                }
            }
        }
        canvas.y += 10.0;
        canvas.paragraph(
            "The dot is the median, the box holds the middle half, and the line 9 in 10.",
            Style::NOTE,
            canvas.page,
        );
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["name", "series", "5%", "25%", "median", "75%", "95%"]);
        for row in &self.rows {
            for (key, percentiles) in self.series.iter().zip(&row.percentiles) {
                let names = [&row.label, &key.name].map(|name| name.as_str().into());
                table.push(names.into_iter().chain(percentiles.map(|value| self.axis.unit.cell(value))));
            }
        }
        table
    }
}
