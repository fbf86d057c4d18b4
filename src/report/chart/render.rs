//! Drawing a canvas with plotters, as SVG.

use super::canvas::{Canvas, Mark, Point, TextAnchor};
use super::colour::PAPER;
use super::text::{FAMILIES, Style};
use crate::report::table::one_line;
use crate::source::Error;
use maud::{PreEscaped, html};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

/// Plotters takes whole-number positions, which would make a curve wobble, so it draws in quarters of a pixel.
const UNITS_PER_PIXEL: f64 = 4.0;
/// Plotters' font size is the height of a line, which it takes to be this many times the size that CSS means.
const LINE_PER_EM: f64 = 1.24;

pub fn svg(canvas: &Canvas, title: &str) -> Result<String, Error> {
    let (width, height) = (units(canvas.width()) as u32, units(canvas.height()) as u32);
    let mut drawn = String::new();
    draw(canvas, SVGBackend::with_string(&mut drawn, (width, height)))?;
    // Plotters' picture lies untouched inside one that gives it its size on the page, its name and its font.
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(canvas.width()) height=(canvas.height())
            viewBox={ "0 0 " (width) " " (height) } role="img" style="max-width:100%;height:auto"
            font-family=(FAMILIES) stroke-linejoin="round"
        {
            title { (one_line(title)) }
            (PreEscaped(drawn))
        }
    };
    Ok(picture.into_string() + "\n")
}

fn units(pixels: f64) -> i32 {
    (pixels * UNITS_PER_PIXEL).round() as i32
}

fn place(&(x, y): &Point) -> (i32, i32) {
    (units(x), units(y))
}

fn draw(canvas: &Canvas, backend: SVGBackend) -> Result<(), Error> {
    let area = backend.into_drawing_area();
    area.fill(&PAPER).map_err(undrawable)?;
    for mark in &canvas.marks {
        match mark {
            Mark::Rect { across, down, colour } => {
                let corners = [place(&(across.from, down.from)), place(&(across.to, down.to))];
                area.draw(&Rectangle::new(corners, colour.filled()))
            }
            Mark::Area { outline, colour } => {
                area.draw(&Polygon::new(outline.iter().map(place).collect::<Vec<_>>(), colour))
            }
            Mark::Line { points, width, dashed, colour } => {
                let (points, pen) = (points.iter().map(place), colour.stroke_width(units(*width) as u32));
                if *dashed {
                    area.draw(&DashedPathElement::new(points, units(9.0), units(5.0), pen))
                } else {
                    area.draw(&PathElement::new(points.collect::<Vec<_>>(), pen))
                }
            }
            Mark::Dot { centre, radius, colour } => {
                area.draw(&Circle::new(place(centre), units(*radius), colour.filled()))
            }
            Mark::Text { text, at, anchor, style } => area.draw_text(text, &lettering(*style, *anchor), place(at)),
        }
        .map_err(undrawable)?;
    }
    area.present().map_err(undrawable)
}

fn lettering(style: Style, anchor: TextAnchor) -> TextStyle<'static> {
    let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
    let across = match anchor {
        TextAnchor::Start => HPos::Left,
        TextAnchor::Middle => HPos::Center,
        TextAnchor::End => HPos::Right,
    };
    let font = FontDesc::new(FontFamily::Name("inherit"), style.size * UNITS_PER_PIXEL * LINE_PER_EM, weight);
    font.color(&style.colour).pos(Pos::new(across, VPos::Center))
}

pub fn undrawable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw a chart: {cause}"))
}
