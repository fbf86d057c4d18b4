//! Panels with an upright axis, one above another or abreast.

use super::axis::{AxisScale, Extent};
use super::canvas::{Canvas, ChartWidth, Stretch, TextAnchor};
use super::colour::{GRID, MUTED};
use super::text::{LINE, Style};

/// Between panels that lie abreast.
const GAP: f64 = 24.0;

/// This many panels that lie abreast are made smaller, and their axis is named once, above them.
const CROWD: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum PanelSize {
    #[default]
    Full,
    /// Two or three abreast, as for one panel a side.
    Half,
    /// Full width and half the height.
    Low,
    /// Full width and lower still, as for the share still fighting.
    Strip,
}

impl PanelSize {
    /// The height of the plotting area, and the most steps between ticks that suit it.
    fn height_and_parts(self) -> (f64, usize) {
        match self {
            PanelSize::Full => (260.0, 7),
            PanelSize::Half | PanelSize::Low => (130.0, 4),
            PanelSize::Strip => (84.0, 2),
        }
    }
}

pub struct Panel<'a> {
    pub title: &'a str,
    pub axis_label: &'a str,
    pub extent: Extent,
    pub size: PanelSize,
}

/// Where a panel's data go.
pub struct Frame {
    pub across: Stretch,
    pub y: AxisScale,
}

impl Frame {
    /// Numbers the level axis, and moves the canvas past it.
    pub fn number(&self, canvas: &mut Canvas, x: &AxisScale) {
        let foot = self.y.pixels.from;
        x.ticks().iter().for_each(|tick| canvas.upright_rule(tick.0, Stretch::new(foot, foot + 5.0), MUTED));
        x.label_ticks(canvas, canvas.y + LINE / 2.0, Stretch::new(self.across.from - 16.0, self.across.to + 14.0));
        canvas.y += LINE;
    }
}

/// Draws each panel's headings and grid, and has `fill` draw its data and level axis. `fill` is given the panel's
/// index, and finds the canvas's free space just under the frame.
pub fn draw_panels(
    canvas: &mut Canvas,
    panels: &[Panel],
    x_label: &str,
    mut fill: impl FnMut(&mut Canvas, usize, &Frame),
) {
    let halves = panels.iter().filter(|panel| panel.size == PanelSize::Half).count();
    let is_crowded = |panel: &Panel| halves >= CROWD && panel.size == PanelSize::Half;
    let scale = |panel: &Panel, top: f64| {
        let (height, parts) = if is_crowded(panel) { PanelSize::Strip } else { panel.size }.height_and_parts();
        panel.extent.rounded(parts, Stretch::new(top + height, top))
    };
    // One gutter for all, so that a turn is at the same place in every panel.
    let gutter = Style::NOTE.widest(panels.iter().flat_map(|panel| scale(panel, 0.0).ticks()).map(|tick| tick.1)) + 8.0;

    let columns = match (canvas.format, halves) {
        (ChartWidth::Narrow, ..=4) => 1,
        (ChartWidth::Wide, 3 | 6 | 9) => 3,
        (ChartWidth::Wide, CROWD..) => 4,
        _ => 2,
    };
    let page = canvas.page;
    let parts = (0..columns).map(|column| Stretch::new(page.from, page.to + GAP).part(column, columns));
    let small_places: Vec<Stretch> = parts.map(|part| Stretch::new(part.from, part.to - GAP)).collect();

    if let Some(panel) = panels.first().filter(|panel| is_crowded(panel)) {
        canvas.paragraph(panel.axis_label, Style::NOTE, page);
        canvas.y += 6.0;
    }
    let mut first = 0;
    while first < panels.len() {
        let small = panels[first..].iter().take_while(|panel| panel.size == PanelSize::Half).take(columns).count();
        let places = if small > 0 { &small_places[..small] } else { &[page][..] };
        let abreast = || (first..).zip(places);

        let start = canvas.y + if first > 0 { 14.0 } else { 0.0 };
        let mut top = start;
        for (index, &place) in abreast() {
            canvas.y = start;
            canvas.paragraph(panels[index].title, Style::HEADING, place);
            if !is_crowded(&panels[index]) {
                canvas.paragraph(panels[index].axis_label, Style::NOTE, place);
            }
            top = top.max(canvas.y + 14.0);
        }
        let mut end = top;
        for (index, &place) in abreast() {
            let frame =
                Frame { across: Stretch::new(place.from + gutter, place.to - 6.0), y: scale(&panels[index], top) };
            for (y, label) in frame.y.ticks() {
                canvas.level_rule(frame.across, y, GRID);
                canvas.text(&label, (frame.across.from - 8.0, y + 1.0), TextAnchor::End, Style::NOTE);
            }
            canvas.level_rule(frame.across, frame.y.at(0.0), if frame.y.extent.low <= 0.0 { MUTED } else { GRID });
            canvas.y = frame.y.pixels.from + 8.0;
            fill(canvas, index, &frame);
            end = end.max(canvas.y);
        }
        canvas.y = end;
        first += places.len();
    }
    canvas.y += 3.0;
    canvas.centred_paragraph(x_label, Style::NOTE, Stretch::new(canvas.page.from + gutter, canvas.page.to));
}
