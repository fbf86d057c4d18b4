//! Named rows under a level axis: the frame of bars, intervals, tornadoes and quantiles.

use super::axis::{Extent, Scale};
use super::canvas::{Anchor, Canvas, PAGE, Span};
use super::colour::{GRID, PAPER};
use super::text::{LINE, Style};

const WIDEST_NAME: f64 = 230.0;

/// The width of a column that holds these names, with the gap after it.
pub fn name_column<'a>(names: impl IntoIterator<Item = &'a String>) -> f64 {
    Style::LABEL.widest(names.into_iter().flat_map(|name| wrap_name(name))) + 12.0
}

pub fn wrap_name(name: &str) -> Vec<String> {
    Style::LABEL.wrap(name, WIDEST_NAME, 4)
}

pub struct Rows {
    pub x: Scale,
    /// The height taken by all the rows.
    pub down: Span,
    /// The height of the middle of each row.
    pub middles: Vec<f64>,
}

impl Rows {
    /// Writes the axis and the names, and moves the canvas past the rows. The data go in `across`, and each row is at
    /// least as high as asked.
    pub fn lay_out<'a>(
        canvas: &mut Canvas,
        axis_label: &str,
        extent: Extent,
        across: Span,
        rows: impl IntoIterator<Item = (&'a String, f64)>,
    ) -> Rows {
        let x = extent.across(across);
        let fits_above_data = Style::NOTE.width(axis_label) <= across.length();
        canvas.centred_paragraph(axis_label, Style::NOTE, if fits_above_data { across } else { PAGE });
        x.label_ticks(canvas, canvas.y + 2.0 + LINE / 2.0, PAGE);
        canvas.y += LINE + 4.0;

        let top = canvas.y;
        let mut middles = Vec::new();
        for (name, least_height) in rows {
            let lines = wrap_name(name);
            let name_height = lines.len() as f64 * LINE;
            let height = least_height.max(name_height + 8.0);
            let middle = canvas.y + height / 2.0;
            canvas.lines(&lines, (PAGE.from, middle - name_height / 2.0 + 1.0), Anchor::Start, Style::LABEL);
            middles.push(middle);
            canvas.y += height;
        }
        let down = Span::new(top, canvas.y);
        // At the foot of a long list the axis has scrolled out of sight.
        if down.length() > 600.0 {
            x.label_ticks(canvas, canvas.y + 4.0 + LINE / 2.0, PAGE);
            canvas.y += LINE + 4.0;
        }
        Rows { x, down, middles }
    }

    pub fn draw_grid(&self, canvas: &mut Canvas) {
        self.x.ticks().iter().for_each(|tick| canvas.upright_rule(tick.0, self.down, GRID));
    }

    /// Writes a label just beyond the end of a bar that runs from `bar.from` to `bar.to`, clear of the grid.
    pub fn label_end(canvas: &mut Canvas, label: &str, bar: Span, y: f64) {
        let (x, anchor) = if bar.to < bar.from { (bar.to - 5.0, Anchor::End) } else { (bar.to + 6.0, Anchor::Start) };
        canvas.rect(anchor.span(x, Style::LABEL.width(label)), Span::around(y, 15.0), PAPER);
        canvas.text(label, (x, y + 1.0), anchor, Style::LABEL);
    }
}
