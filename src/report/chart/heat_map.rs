//! A grid of coloured cells: a sweep over two keys, or every policy against every other.

use super::Drawable;
use super::axis::{Axis, Extent, is_drawable};
use super::canvas::{Canvas, Stretch, TextAnchor};
use super::colour::{MUTED, PAPER, diverging, legible_on, sequential};
use super::columns::{explain_letters, label_columns, stride};
use super::rows::{WIDEST_NAME, wrap_name};
use super::text::{LINE, Style};
use crate::report::table::Table;
use itertools::Itertools;
use plotters::style::RGBColor;

/// An odd number, so that a diverging scale has a shade for its centre. Few enough that neighbours often merge.
const SHADES: usize = 31;

#[derive(Clone, Debug)]
pub struct HeatMap {
    pub x_label: String,
    pub y_label: String,
    /// From left to right.
    pub columns: Vec<String>,
    /// From top to bottom.
    pub rows: Vec<String>,
    /// `values[row][column]`. NaN leaves the cell empty.
    pub values: Vec<Vec<f64>>,
    /// What the colour stands for.
    pub value: Axis,
    /// A neutral value such as 50%, on either side of which the hue differs.
    pub centre: Option<f64>,
}

impl HeatMap {
    fn row(&self, row: usize) -> impl Iterator<Item = f64> {
        let values = self.values.get(row).into_iter().flatten().copied();
        values.chain(std::iter::repeat(f64::NAN)).take(self.columns.len())
    }

    fn extent(&self) -> Extent {
        let mut extent = self.value.extent((0..self.rows.len()).flat_map(|row| self.row(row)).chain(self.centre));
        if let Some(centre) = self.centre.filter(|&centre| is_drawable(centre)) {
            let reach = (extent.high - centre).max(centre - extent.low);
            (extent.low, extent.high) = (centre - reach, centre + reach);
        }
        extent
    }

    fn shade(&self, index: usize) -> RGBColor {
        let position = index as f64 / (SHADES - 1) as f64;
        if self.centre.is_some() { diverging(position) } else { sequential(position) }
    }

    fn colour(&self, value: f64, Extent { low, high, .. }: Extent) -> Option<RGBColor> {
        is_drawable(value)
            .then(|| self.shade((((value - low) / (high - low) * SHADES as f64) as usize).min(SHADES - 1)))
    }

    fn draw_colour_bar(&self, canvas: &mut Canvas, extent: Extent) {
        canvas.paragraph(&self.value.label, Style::LABEL, canvas.page);
        let bar = Stretch::new(canvas.page.from, canvas.page.to.min(canvas.page.from + 372.0));
        let down = Stretch::new(canvas.y + 3.0, canvas.y + 15.0);
        for index in 0..SHADES {
            canvas.rect(Stretch::new(bar.part(index, SHADES).from, bar.to), down, self.shade(index));
        }
        let scale = extent.across(bar);
        scale.ticks().iter().for_each(|tick| canvas.upright_rule(tick.0, Stretch::new(down.to, down.to + 4.0), MUTED));
        scale.label_ticks(canvas, down.to + 5.0 + LINE / 2.0, canvas.page);
        canvas.y = down.to + LINE + 16.0;
    }

    fn draw_row(&self, canvas: &mut Canvas, row: usize, (across, down): (Stretch, Stretch), extent: Extent) {
        let count = self.columns.len();
        let is_coarse = across.length() / count as f64 >= 16.0 && down.length() >= 16.0;
        // Large cells stand apart. Small ones overlap a little, or a browser would show seams between them.
        let overlap = if is_coarse { -1.25 } else { 0.75 };
        let mut column = 0;
        let colours = self.row(row).map(|value| self.colour(value, extent));
        for (length, colour) in colours.dedup_by_with_count(|a, b| !is_coarse && a == b) {
            let cells =
                Stretch::new(across.part(column, count).from, across.part(column + length, count).from + overlap);
            canvas.rect(cells, Stretch::new(down.from, down.to + overlap), colour.unwrap_or(PAPER));
            column += length;
        }
    }
}

impl Drawable for HeatMap {
    fn draw(&self, canvas: &mut Canvas) {
        let extent = self.extent();
        self.draw_colour_bar(canvas, extent);
        canvas.paragraph(&self.y_label, Style::NOTE, canvas.page);
        canvas.y += 8.0;

        let room = WIDEST_NAME.min(canvas.page.length() * 0.4);
        let names = self.rows.iter().map(|name| wrap_name(name, room)).collect_vec();
        let across =
            Stretch::new(canvas.page.from + Style::LABEL.widest(names.iter().flatten()) + 12.0, canvas.page.to);
        let name_height = LINE * names.iter().map(Vec::len).max().unwrap_or(1).max(1) as f64;
        let least_pitch = if names.len() <= 26 { name_height + 2.0 } else { 0.0 };
        let pitch = (440.0 / names.len() as f64).min(44.0).max(least_pitch);
        let cell_width = across.length() / self.columns.len() as f64;
        let figure = |value: f64| if is_drawable(value) { extent.label(value) } else { String::new() };
        let figures_fit = pitch >= LINE
            && (0..names.len())
                .flat_map(|row| self.row(row))
                .all(|value| Style::LABEL.width(&figure(value)) + 5.0 <= cell_width);

        for (row, name) in names.iter().enumerate() {
            let down = Stretch::new(canvas.y, canvas.y + pitch);
            self.draw_row(canvas, row, (across, down), extent);
            if row % stride(name_height, pitch) == 0 {
                let top = down.middle() - name.len() as f64 * LINE / 2.0;
                canvas.lines(name, (across.from - 10.0, top.max(down.from - 6.0)), TextAnchor::End, Style::NOTE);
            }
            for (column, value) in self.row(row).enumerate().filter(|_| figures_fit) {
                let style = Style { colour: legible_on(self.colour(value, extent).unwrap_or(PAPER)), ..Style::LABEL };
                let x = across.part(column, self.columns.len()).middle();
                canvas.text(&figure(value), (x, down.middle() + 0.5), TextAnchor::Middle, style);
            }
            canvas.y = down.to;
        }
        canvas.y += 6.0;
        let letters = label_columns(canvas, &self.columns, across);
        canvas.y += 3.0;
        canvas.centred_paragraph(&self.x_label, Style::NOTE, across);
        explain_letters(canvas, &letters);
    }

    fn table(&self) -> Table {
        let corner = format!("{} (down), {} (across)", self.y_label, self.x_label);
        let mut table = Table::new([&corner].into_iter().chain(&self.columns));
        for (row, name) in self.rows.iter().enumerate() {
            table
                .push([name.as_str().into()].into_iter().chain(self.row(row).map(|value| self.value.unit.cell(value))));
        }
        table
    }
}
