//! Drawing a canvas with plotters, as SVG.

use super::canvas::{Canvas, Mark, Point, TextAnchor};
use super::colour::{INK, PAPER};
use super::text::{FAMILIES, Style};
use crate::report::table::one_line;
use crate::source::Error;
use maud::{PreEscaped, html};
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use quick_xml::events::{BytesStart, BytesText, Event};
use quick_xml::{Reader, Writer};

/// Plotters takes whole-number positions, which would make a curve wobble, so it draws in quarters of a pixel.
const UNITS_PER_PIXEL: f64 = 4.0;
/// Plotters' font size is the height of a line, which it takes to be this many times the size that CSS means.
const LINE_PER_EM: f64 = 1.24;

const SVG_DEFAULTS: [(&str, &str); 3] = [("opacity", "1"), ("stroke", "none"), ("text-anchor", "start")];

pub fn svg(canvas: &Canvas, title: &str) -> Result<String, Error> {
    let (width, height) = (units(canvas.width()) as u32, units(canvas.height()) as u32);
    let mut drawn = String::new();
    draw(canvas, SVGBackend::with_string(&mut drawn, (width, height)))?;
    let font_size = (Style::LABEL.size * UNITS_PER_PIXEL).to_string();
    let ink = format!("#{:02X}{:02X}{:02X}", INK.0, INK.1, INK.2);
    let inherited = [("font-family", FAMILIES), ("font-size", &font_size), ("fill", &ink)];
    let picture = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(canvas.width()) height=(canvas.height())
            viewBox={ "0 0 " (width) " " (height) } role="img" style="max-width:100%;height:auto"
            font-family=(FAMILIES) font-size=(font_size) fill=(ink) stroke-linejoin="round"
        {
            "\n" title { (one_line(title)) } "\n"
            (PreEscaped(shapes(&drawn, &[inherited, SVG_DEFAULTS].concat()).map_err(undrawable)?))
        }
    };
    Ok(picture.into_string() + "\n")
}

/// The elements inside plotters' root, one to a line. It gives each every attribute, which would make a page a third
/// larger, so those that go without saying are left out.
fn shapes(drawn: &str, implied: &[(&str, &str)]) -> Result<String, Box<dyn std::error::Error>> {
    let lean = |tag: &BytesStart| {
        let needed = tag.attributes().flatten().filter(|own| !implied.contains(&(own.key.as_ref(), &own.value)));
        BytesStart::new(tag.name().as_ref().to_owned()).with_attributes(needed)
    };
    let (mut reader, mut writer) = (Reader::from_str(drawn), Writer::new(Vec::new()));
    let _root = reader.read_event()?;
    loop {
        let event = match reader.read_event()? {
            Event::Start(tag) => Event::Start(lean(&tag)),
            Event::Empty(tag) => Event::Empty(lean(&tag)),
            Event::Text(text) => Event::Text(BytesText::from_escaped(text.trim_matches('\n').to_owned())),
            Event::End(tag) if tag.name().as_ref() == "svg" => return Ok(String::from_utf8(writer.into_inner())?),
            Event::Eof => return Err("its SVG has no end".into()),
            other => other,
        };
        let ends_shape = matches!(event, Event::Empty(_) | Event::End(_));
        writer.write_event(event)?;
        writer.get_mut().extend(ends_shape.then_some(b'\n'));
    }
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
    let font = FontDesc::new(FontFamily::Name(FAMILIES), style.size * UNITS_PER_PIXEL * LINE_PER_EM, weight);
    font.color(&style.colour).pos(Pos::new(across, VPos::Center))
}

pub fn undrawable(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot draw a chart: {cause}"))
}
