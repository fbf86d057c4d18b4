//! Differences with their intervals, against zero and the margin that a player would notice.

use super::Drawable;
use super::axis::{Axis, is_drawable};
use super::canvas::{Canvas, Stretch, Swatch, TextAnchor};
use super::colour::{Colour, GRID, SHADE};
use super::rows::{RowLayout, name_column};
use super::text::{LINE, Style};
use crate::analysis::interval::Estimate;
use crate::report::table::Table;
use itertools::Itertools;

#[derive(Clone, Debug)]
pub struct Intervals {
    pub panels: Vec<IntervalPanel>,
}

#[derive(Clone, Debug)]
pub struct IntervalPanel {
    /// It may be empty.
    pub title: String,
    /// It is centred on zero.
    pub axis: Axis,
    /// Differences up to this size are shaded as too small to notice. Zero for no shading.
    pub margin: f64,
    pub rows: Vec<IntervalRow>,
}

#[derive(Clone, Debug)]
pub struct IntervalRow {
    pub label: String,
    pub colour: Colour,
    pub estimate: Estimate,
    /// A few words under the figure, such as the verdict. It may be empty.
    pub note: String,
}

impl IntervalRow {
    fn ends(&self) -> Option<[f64; 3]> {
        Some([self.estimate.low, self.estimate.value, self.estimate.high])
            .filter(|ends| ends.iter().all(|&end| is_drawable(end)))
    }

    fn note_lines(&self) -> Vec<String> {
        Style::NOTE.wrap(&self.note, 130.0, 4)
    }
}

impl IntervalPanel {
    fn reach(&self) -> f64 {
        let ends = self.rows.iter().filter_map(IntervalRow::ends).flatten();
        1.15 * ends.chain([self.margin]).map(f64::abs).filter(|&end| is_drawable(end)).fold(0.0, f64::max)
    }

    fn figure(&self, row: &IntervalRow) -> String {
        let Some([_, value, _]) = row.ends() else { return "no figure".to_owned() };
        let step = if self.reach() > 0.0 { self.reach() / 12.0 } else { 1.0 };
        format!("{}{}", if value > 0.0 { "+" } else { "" }, self.axis.unit.format(value, step))
    }

    fn draw(&self, canvas: &mut Canvas, (column, across): (f64, Stretch)) {
        canvas.paragraph(&self.title, Style::HEADING, canvas.page);
        let reach = if self.reach() > 0.0 { self.reach() } else { 1.0 };
        let height = |row: &IntervalRow| LINE * (1 + row.note_lines().len()) as f64;
        let names = self.rows.iter().map(|row| (&row.label, height(row) + 10.0));
        let rows =
            RowLayout::lay_out(canvas, &self.axis.label, self.axis.extent([-reach, reach]), (column, across), names);
        for &down in &rows.strips {
            canvas.rect(rows.x.span(-self.margin, self.margin), down, SHADE);
        }
        rows.draw_grid(canvas);
        rows.draw_origin(canvas, 0.0);

        for (row, &y) in self.rows.iter().zip(&rows.middles) {
            canvas.level_rule(across, y, GRID);
            if let Some([low, value, high]) = row.ends() {
                canvas.marker((rows.x.at(value), y), 5.0, row.colour.rgb());
                canvas.rect(rows.x.span(low, high), Stretch::around(y, 3.0), row.colour.rgb());
            }
            let (x, top) = (across.to + 14.0, y - height(row) / 2.0 + 1.0);
            canvas.lines(&[self.figure(row)], (x, top), TextAnchor::Start, Style::HEADING);
            canvas.lines(&row.note_lines(), (x, top + LINE), TextAnchor::Start, Style::NOTE);
        }
    }
}

impl Intervals {
    fn rows(&self) -> impl Iterator<Item = (&IntervalPanel, &IntervalRow)> {
        self.panels.iter().flat_map(|panel| panel.rows.iter().map(move |row| (panel, row)))
    }
}

impl Drawable for Intervals {
    fn draw(&self, canvas: &mut Canvas) {
        let interval = ("95% interval", Swatch::Line { colour: Colour::Baseline.rgb(), dashed: false });
        let has_margin = self.panels.iter().any(|panel| panel.margin > 0.0);
        canvas.key([interval].into_iter().chain(has_margin.then_some(("too small to notice", Swatch::Block(SHADE)))));

        let figures = Style::HEADING.widest(self.rows().map(|(panel, row)| panel.figure(row)));
        let notes = Style::NOTE.widest(self.rows().flat_map(|(_, row)| row.note_lines()));
        let names = name_column(canvas, self.rows().map(|(_, row)| &row.label));
        let across = Stretch::new(canvas.page.from + names, canvas.page.to - figures.max(notes) - 14.0);
        for (index, panel) in self.panels.iter().enumerate() {
            canvas.y += if index > 0 { 18.0 } else { 0.0 };
            panel.draw(canvas, (names, across));
        }
    }

    fn table(&self) -> Table {
        let mut table = Table::new(["measure", "name", "difference", "low", "high", "note"]);
        for (panel, row) in self.rows() {
            let measure = [&panel.title, &panel.axis.label].into_iter().filter(|part| !part.is_empty()).join(": ");
            let Estimate { value, low, high } = row.estimate;
            let [value, low, high] = [value, low, high].map(|figure| panel.axis.unit.cell(figure));
            table.push([measure.into(), row.label.as_str().into(), value, low, high, row.note.as_str().into()]);
        }
        table
    }
}
