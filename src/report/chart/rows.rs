//! Named rows under a level axis: the frame of bars, intervals, tornadoes and quantiles.

use super::axis::{AxisScale, Extent};
use super::canvas::{Canvas, ChartWidth, Stretch, TextAnchor};
use super::colour::{GRID, INK, PAPER};
use super::text::{LINE, Style};
use itertools::iproduct;

pub const WIDEST_NAME: f64 = 230.0;

/// On a narrow canvas, names wider than this leave too little room beside them.
const WIDEST_NAME_BESIDE: f64 = 100.0;

/// The width of a column that holds these names, with the gap after it. It is 0 when they go above their rows.
pub fn name_column<'a>(canvas: &Canvas, names: impl IntoIterator<Item = &'a String>) -> f64 {
    let widest = Style::LABEL.widest(names.into_iter().flat_map(|name| wrap_name(name, WIDEST_NAME)));
    if canvas.format == ChartWidth::Narrow && widest > WIDEST_NAME_BESIDE { 0.0 } else { widest + 12.0 }
}

pub fn wrap_name(name: &str, width: f64) -> Vec<String> {
    Style::LABEL.wrap(name, width, (5.0 * WIDEST_NAME / width) as usize)
}

pub struct RowLayout {
    pub x: AxisScale,
    /// The heights that the rows take, less those of any names above them.
    pub strips: Vec<Stretch>,
    /// The height of the middle of each row.
    pub middles: Vec<f64>,
}

impl RowLayout {
    /// Writes the axis and the names, and moves the canvas past the rows. The data go in `across`, to the right of a
    /// [`name_column`] this wide, and each row is at least as high as asked.
    pub fn lay_out<'a>(
        canvas: &mut Canvas,
        axis_label: &str,
        extent: Extent,
        (column, across): (f64, Stretch),
        rows: impl IntoIterator<Item = (&'a String, f64)>,
    ) -> RowLayout {
        let x = extent.across(across);
        let fits_above_data = Style::NOTE.width(axis_label) <= across.length();
        canvas.centred_paragraph(axis_label, Style::NOTE, if fits_above_data { across } else { canvas.page });
        x.label_ticks(canvas, canvas.y + 2.0 + LINE / 2.0, canvas.page);
        canvas.y += LINE + 4.0;

        let top = canvas.y;
        let (mut middles, mut strips) = (Vec::new(), Vec::new());
        for (name, least_height) in rows {
            let mut lines = wrap_name(name, if column > 0.0 { WIDEST_NAME } else { canvas.page.length() });
            if column == 0.0 {
                canvas.lines(&lines, (canvas.page.from, canvas.y + 6.0), TextAnchor::Start, Style::LABEL);
                canvas.y += 5.0 + std::mem::take(&mut lines).len() as f64 * LINE;
            }
            let name_height = lines.len() as f64 * LINE;
            let height = least_height.max(name_height + 8.0);
            let middle = canvas.y + height / 2.0;
            canvas.lines(&lines, (canvas.page.from, middle - name_height / 2.0 + 1.0), TextAnchor::Start, Style::LABEL);
            middles.push(middle);
            strips.push(Stretch::around(middle, height));
            canvas.y += height;
        }
        let down = Stretch::new(top, canvas.y);
        // At the foot of a long list the axis has scrolled out of sight.
        if down.length() > 600.0 {
            x.label_ticks(canvas, canvas.y + 4.0 + LINE / 2.0, canvas.page);
            canvas.y += LINE + 4.0;
        }
        RowLayout { x, strips: if column > 0.0 { vec![down] } else { strips }, middles }
    }

    pub fn draw_grid(&self, canvas: &mut Canvas) {
        iproduct!(self.x.ticks(), &self.strips).for_each(|(tick, &down)| canvas.upright_rule(tick.0, down, GRID));
    }

    /// The line from which bars and differences are measured.
    pub fn draw_origin(&self, canvas: &mut Canvas, value: f64) {
        self.strips.iter().for_each(|&down| canvas.upright_rule(self.x.at(value), down, INK));
    }

    /// Writes a label just beyond the end of a bar that runs from `bar.from` to `bar.to`, clear of the grid.
    pub fn label_end(canvas: &mut Canvas, label: &str, bar: Stretch, y: f64) {
        let (x, anchor) =
            if bar.to < bar.from { (bar.to - 5.0, TextAnchor::End) } else { (bar.to + 6.0, TextAnchor::Start) };
        canvas.rect(anchor.span(x, Style::LABEL.width(label)), Stretch::around(y, 15.0), PAPER);
        canvas.text(label, (x, y + 1.0), anchor, Style::LABEL);
    }
}
