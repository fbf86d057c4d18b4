//! How far each setting can move a result, the most powerful first.

use super::Drawable;
use super::axis::{Axis, is_drawable};
use super::canvas::{Canvas, Stretch, Swatch};
use super::colour::{Colour, INK};
use super::rows::{RowLayout, name_column};
use super::text::Style;
use crate::report::table::{Table, one_line};
use itertools::{Itertools, izip};

const COLOURS: [Colour; 2] = [Colour::Category(1), Colour::Category(0)];
const WIDEST_END: f64 = 80.0;

#[derive(Clone, Debug)]
pub struct Tornado {
    pub axis: Axis,
    /// The result with every setting as written.
    pub base: f64,
    /// In any order.
    pub rows: Vec<TornadoRow>,
}

#[derive(Clone, Debug)]
pub struct TornadoRow {
    pub label: String,
    pub low: TornadoEnd,
    pub high: TornadoEnd,
}

/// One end of a setting's range, and the result that it gives.
#[derive(Clone, Debug)]
pub struct TornadoEnd {
    /// The value as typed: "40%".
    pub label: String,
    pub outcome: f64,
}

impl TornadoRow {
    /// The name of the row, and the labels at the ends of its bars. Values too long to go there join the name.
    fn labels(&self) -> (String, [String; 2]) {
        let ends = [&self.low, &self.high].map(|TornadoEnd { label, .. }| {
            one_line(&if matches!(&**label, "on" | "off") { label.clone() } else { format!("at {label}") })
        });
        if Style::LABEL.widest(&ends) <= WIDEST_END {
            (self.label.clone(), ends)
        } else {
            (format!("{}, from {} to {}", self.label, self.low.label, self.high.label), Default::default())
        }
    }
}

impl Tornado {
    fn ranked(&self) -> Vec<&TornadoRow> {
        let swing = |row: &TornadoRow| {
            let outcomes = [row.low.outcome, row.high.outcome, self.base].into_iter().filter(|&end| is_drawable(end));
            outcomes.minmax().into_option().map_or(0.0, |(least, most)| most - least)
        };
        self.rows.iter().sorted_by(|a, b| swing(b).total_cmp(&swing(a))).collect()
    }

    /// Two bars that leave the base in the same direction cannot share a line.
    fn is_lopsided(&self, row: &TornadoRow) -> bool {
        (row.low.outcome - self.base) * (row.high.outcome - self.base) > 0.0
    }
}

impl Drawable for Tornado {
    fn draw(&self, canvas: &mut Canvas) {
        if !is_drawable(self.base) {
            return canvas.paragraph("The rules as written give no figure to compare with.", Style::LABEL, canvas.page);
        }
        let ranked = self.ranked();
        let settings = || self.rows.iter().flat_map(|row| [&row.low, &row.high]);
        let extent = self.axis.extent(settings().map(|setting| setting.outcome).chain([self.base]));
        let [low, high] = COLOURS.map(|colour| Swatch::Block(colour.rgb()));
        let base = format!("as written: {}", extent.label(self.base));
        canvas.key([
            ("low setting", low),
            ("high setting", high),
            (&base, Swatch::Line { colour: INK, dashed: false }),
        ]);

        let (names, ends): (Vec<_>, Vec<_>) = ranked.iter().map(|row| row.labels()).unzip();
        let (column, gutter) = (name_column(canvas, &names), Style::LABEL.widest(ends.iter().flatten()) + 7.0);
        let across = Stretch::new(canvas.page.from + column + gutter, canvas.page.to - gutter);
        let heights = ranked.iter().map(|row| if self.is_lopsided(row) { 46.0 } else { 29.0 });
        let rows = RowLayout::lay_out(canvas, &self.axis.label, extent, (column, across), names.iter().zip(heights));
        rows.draw_grid(canvas);
        for (row, ends, &middle) in izip!(&ranked, &ends, &rows.middles) {
            let low_goes_left =
                row.low.outcome < self.base || row.high.outcome >= self.base && row.low.outcome == self.base;
            for (index, setting) in [&row.low, &row.high].into_iter().enumerate() {
                if !is_drawable(setting.outcome) {
                    continue;
                }
                let y =
                    if self.is_lopsided(row) { Stretch::around(middle, 36.0).part(index, 2).middle() } else { middle };
                let mut bar = rows.x.span(self.base, setting.outcome);
                if bar.length() < 0.01 {
                    // A setting that changes nothing is labelled on the side that the other leaves free.
                    let goes_left =
                        setting.outcome < self.base || setting.outcome == self.base && low_goes_left == (index == 0);
                    bar.to = bar.from + if goes_left { -0.01 } else { 0.01 };
                }
                canvas.rect(bar, Stretch::around(y, 17.0), COLOURS[index].rgb());
                RowLayout::label_end(canvas, &ends[index], bar, y);
            }
        }
        rows.draw_origin(canvas, self.base);
    }

    fn table(&self) -> Table {
        let mut table =
            Table::new(["setting", "low", "high", "result when low", "result as written", "result when high"]);
        for TornadoRow { label, low, high } in self.ranked() {
            let names = [label, &low.label, &high.label].map(|name| name.as_str().into());
            table.push(names.into_iter().chain([low.outcome, self.base, high.outcome].map(|n| self.axis.unit.cell(n))));
        }
        table
    }
}
