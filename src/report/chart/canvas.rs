//! The shapes and text of a chart, laid out from the top down, in pixels.

use super::colour::{LegendEntry, PAPER};
use super::text::{LINE, Style};
use plotters::style::{Color, RGBAColor, RGBColor};

const MARGIN: f64 = 16.0;

/// How wide a chart is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChartWidth {
    /// 720 pixels.
    Wide,
    /// 380 pixels, for a phone. A few panels are stacked, and a long name lies above its row.
    Narrow,
}

pub type Point = (f64, f64);

/// A stretch across or down the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stretch {
    pub from: f64,
    pub to: f64,
}

impl Stretch {
    pub fn new(from: f64, to: f64) -> Stretch {
        Stretch { from, to }
    }

    pub fn around(middle: f64, length: f64) -> Stretch {
        Stretch::new(middle - length / 2.0, middle + length / 2.0)
    }

    pub fn length(self) -> f64 {
        (self.to - self.from).abs()
    }

    pub fn middle(self) -> f64 {
        (self.from + self.to) / 2.0
    }

    /// One of `count` equal parts.
    pub fn part(self, index: usize, count: usize) -> Stretch {
        let edge = |index: usize| self.from + (self.to - self.from) * index as f64 / count as f64;
        Stretch::new(edge(index), edge(index + 1))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextAnchor {
    Start,
    Middle,
    End,
}

impl TextAnchor {
    /// What text of this width covers when anchored at `x`.
    pub fn span(self, x: f64, width: f64) -> Stretch {
        match self {
            TextAnchor::Start => Stretch::new(x, x + width),
            TextAnchor::Middle => Stretch::around(x, width),
            TextAnchor::End => Stretch::new(x - width, x),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Mark {
    Rect {
        across: Stretch,
        down: Stretch,
        colour: RGBColor,
    },
    Area {
        outline: Vec<Point>,
        colour: RGBAColor,
    },
    Line {
        points: Vec<Point>,
        width: f64,
        dashed: bool,
        colour: RGBColor,
    },
    Dot {
        centre: Point,
        radius: f64,
        colour: RGBColor,
    },
    /// `at` is level with the middle of a small letter.
    Text {
        text: String,
        at: Point,
        anchor: TextAnchor,
        style: Style,
    },
}

/// The sample beside a name in the key.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swatch {
    Block(RGBColor),
    Line { colour: RGBColor, dashed: bool },
}

pub struct Canvas {
    pub marks: Vec<Mark>,
    /// The top of the space still free.
    pub y: f64,
    pub format: ChartWidth,
    /// The width between the margins.
    pub page: Stretch,
}

impl Canvas {
    pub fn new(format: ChartWidth) -> Canvas {
        let width = if format == ChartWidth::Wide { 720.0 } else { 380.0 };
        Canvas { marks: Vec::new(), y: MARGIN, format, page: Stretch::new(MARGIN, width - MARGIN) }
    }

    pub fn width(&self) -> f64 {
        self.page.to + MARGIN
    }

    pub fn height(&self) -> f64 {
        (self.y + MARGIN).ceil()
    }

    pub fn rect(&mut self, across: Stretch, down: Stretch, colour: RGBColor) {
        let ordered = |span: Stretch| Stretch::new(span.from.min(span.to), span.from.max(span.to));
        if across.length() > 0.0 && down.length() > 0.0 {
            self.marks.push(Mark::Rect { across: ordered(across), down: ordered(down), colour });
        }
    }

    pub fn level_rule(&mut self, across: Stretch, y: f64, colour: RGBColor) {
        self.rect(across, Stretch::new(y.floor(), y.floor() + 1.0), colour);
    }

    pub fn upright_rule(&mut self, x: f64, down: Stretch, colour: RGBColor) {
        self.rect(Stretch::new(x.floor(), x.floor() + 1.0), down, colour);
    }

    /// The area between two lines that both run left to right.
    pub fn band(&mut self, lower: &[Point], upper: &[Point], colour: RGBColor, opacity: f64) {
        let outline = simplified(upper).into_iter().chain(simplified(lower).into_iter().rev()).collect();
        self.marks.push(Mark::Area { outline, colour: colour.mix(opacity) });
    }

    pub fn line(&mut self, points: &[Point], width: f64, dashed: bool, colour: RGBColor) {
        self.marks.push(Mark::Line { points: simplified(points), width, dashed, colour });
    }

    pub fn dot(&mut self, centre: Point, radius: f64, colour: RGBColor) {
        self.marks.push(Mark::Dot { centre, radius, colour });
    }

    /// One line of a figure, or of text that has been through [`Style::wrap`].
    pub fn text(&mut self, text: &str, at: Point, anchor: TextAnchor, style: Style) {
        if !text.is_empty() {
            self.marks.push(Mark::Text { text: text.to_owned(), at, anchor, style });
        }
    }

    /// Lines of text, one under another from `top`.
    pub fn lines(&mut self, lines: &[String], (x, top): Point, anchor: TextAnchor, style: Style) {
        for (index, line) in lines.iter().enumerate() {
            self.text(line, (x, top + (index as f64 + 0.5) * style.line_height()), anchor, style);
        }
    }

    /// Wrapped text in the next free space.
    pub fn paragraph(&mut self, text: &str, style: Style, across: Stretch) {
        self.anchored_paragraph(text, style, across, (across.from, TextAnchor::Start));
    }

    pub fn centred_paragraph(&mut self, text: &str, style: Style, across: Stretch) {
        self.anchored_paragraph(text, style, across, (across.middle(), TextAnchor::Middle));
    }

    fn anchored_paragraph(&mut self, text: &str, style: Style, across: Stretch, (x, anchor): (f64, TextAnchor)) {
        let lines = style.wrap(text, across.length(), 8);
        self.lines(&lines, (x, self.y), anchor, style);
        self.y += lines.len() as f64 * style.line_height();
    }

    /// A key that flows across the page, leaving out repeats and entries with no name.
    pub fn key<'a>(&mut self, entries: impl IntoIterator<Item = (&'a str, Swatch)>) {
        let mut shown = Vec::new();
        let (mut x, mut row_height) = (self.page.from, 0.0_f64);
        for entry @ (name, swatch) in entries {
            let sample = if matches!(swatch, Swatch::Block(_)) { 13.0 } else { 23.0 };
            let lines = Style::LABEL.wrap(name, self.page.length() - sample - 7.0, 4);
            if lines.is_empty() || shown.contains(&entry) {
                continue;
            }
            shown.push(entry);
            let width = sample + 6.0 + Style::LABEL.widest(&lines);
            if x + width > self.page.to {
                self.y += std::mem::take(&mut row_height);
                x = self.page.from;
            }
            let middle = self.y + LINE / 2.0 - 1.0;
            match swatch {
                Swatch::Block(colour) => {
                    self.rect(Stretch::new(x, x + sample), Stretch::around(middle, sample), colour)
                }
                Swatch::Line { colour, dashed } => self.line(&[(x, middle), (x + sample, middle)], 3.0, dashed, colour),
            }
            self.lines(&lines, (x + sample + 6.0, self.y), TextAnchor::Start, Style::LABEL);
            row_height = row_height.max(lines.len() as f64 * LINE + 3.0);
            x += width + 20.0;
        }
        if !shown.is_empty() {
            self.y += row_height + 10.0;
        }
    }

    pub fn key_of_blocks(&mut self, keys: &[LegendEntry]) {
        self.key(keys.iter().map(|key| (key.name.as_str(), Swatch::Block(key.colour.rgb()))));
    }

    /// A dot with a rim, which stands out from a line of its own colour.
    pub fn marker(&mut self, centre: Point, radius: f64, colour: RGBColor) {
        self.dot(centre, radius + 1.25, PAPER);
        self.dot(centre, radius, colour);
    }
}

/// The line without the points that move it by too little to see (Ramer, Douglas and Peucker's method).
fn simplified(points: &[Point]) -> Vec<Point> {
    const TOLERANCE: f64 = 0.3;
    let mut kept: Vec<Point> = points.first().copied().into_iter().collect();
    let mut stretches = vec![points];
    while let Some(stretch) = stretches.pop() {
        let [start, inner @ .., end] = stretch else { continue };
        let (dx, dy) = (end.0 - start.0, end.1 - start.1);
        let offset = |point: &Point| ((point.0 - start.0) * dy - (point.1 - start.1) * dx).abs();
        match inner.iter().map(offset).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((index, worst)) if worst > TOLERANCE * (dx * dx + dy * dy).sqrt() => {
                stretches.extend([&stretch[index + 1..], &stretch[..index + 2]]);
            }
            _ => kept.push(*end),
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_simplified_line_keeps_its_ends_and_corners() {
        let peak: Vec<Point> = (0..=100).map(|x| (f64::from(x), f64::from(x.min(100 - x)))).collect();
        assert_eq!(simplified(&peak), [(0.0, 0.0), (50.0, 50.0), (100.0, 0.0)]);
    }
}
