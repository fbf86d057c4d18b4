//! A plotters backend that draws smooth edges and saves a small PNG.
//!
//! Plotters' own bitmap backend leaves thick lines and areas jagged and spaces letters unevenly.

use super::canvas::Anchor;
use super::render::{LINE_PER_EM, UNITS_PER_PIXEL};
use super::text::Style;
use ab_glyph::{Font, GlyphId, Point, point};
use ab_glyph_rasterizer::Rasterizer;
use itertools::Itertools;
use plotters_backend::text_anchor::HPos;
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontStyle,
};
use rustc_hash::FxHashMap;
use std::convert::Infallible;

/// A PNG has half as many dots again as the chart has pixels, to stay sharp on a fine screen.
const DOTS_PER_UNIT: f32 = 1.5 / UNITS_PER_PIXEL as f32;
/// The steps between bare and covered at an edge. More would hardly show, and would compress worse.
const LEVELS: u32 = 8;
/// The places within a dot at which a letter may start.
const PHASES: f32 = 3.0;

type Drawn = Result<(), DrawingErrorKind<Infallible>>;

pub struct Bitmap {
    units: (u32, u32),
    width: usize,
    /// `0x00rrggbb`, row by row.
    dots: Vec<u32>,
    letters: FxHashMap<Letter, Stencil>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Letter {
    glyph: GlyphId,
    size: u32,
    bold: bool,
    phase: u8,
}

/// How much of each dot in a box a shape covers, from 0 to `LEVELS`.
#[derive(Default)]
struct Stencil {
    corner: (i32, i32),
    width: usize,
    cover: Vec<u8>,
}

fn level(cover: f32) -> u8 {
    (cover.min(1.0) * LEVELS as f32 + 0.5) as u8
}

impl Stencil {
    fn of_polygon(corners: &[Point]) -> Stencil {
        let bounds = |of: fn(&Point) -> f32| {
            let (least, most) = corners.iter().map(of).minmax().into_option().unwrap_or_default();
            (least.floor() - 1.0, (most.ceil() - least.floor()) as usize + 2)
        };
        let ((left, width), (top, height)) = (bounds(|corner| corner.x), bounds(|corner| corner.y));
        let mut rasterizer = Rasterizer::new(width, height);
        for (from, to) in corners.iter().map(|&corner| corner - point(left, top)).circular_tuple_windows() {
            rasterizer.draw_line(from, to);
        }
        let mut cover = vec![0; width * height];
        rasterizer.for_each_pixel(|index, share| cover[index] = level(share));
        Stencil { corner: (left as i32, top as i32), width, cover }
    }

    fn of_letter(letter: Letter, style: Style) -> Stencil {
        let font = style.font();
        let scale = style.size as f32 * font.height_unscaled() / font.units_per_em().unwrap_or(1.0);
        let glyph = letter.glyph.with_scale_and_position(scale, point(f32::from(letter.phase) / PHASES, 0.0));
        let Some(outline) = font.outline_glyph(glyph) else { return Stencil::default() };
        let bounds = outline.px_bounds();
        let width = bounds.width() as usize;
        let mut cover = vec![0; width * bounds.height() as usize];
        outline.draw(|x, y, share| cover[y as usize * width + x as usize] = level(share));
        Stencil { corner: (bounds.min.x as i32, bounds.min.y as i32), width, cover }
    }

    /// Paints through the stencil, moved by `shift`, on to rows of `width` dots.
    fn paint(&self, dots: &mut [u32], width: usize, shift: (i32, i32), colour: BackendColor) {
        let (left, top) = (self.corner.0 + shift.0, self.corner.1 + shift.1);
        let rows = dots.chunks_mut(width).skip(top.max(0) as usize);
        let (ink, opacity) = (packed(colour), (colour.alpha * 256.0) as u32);
        for (row, cover) in rows.zip(self.cover.chunks(self.width.max(1)).skip(-top.min(0) as usize)) {
            let row = row.get_mut(left.max(0) as usize..).unwrap_or_default();
            for (dot, &cover) in row.iter_mut().zip(cover.get(-left.min(0) as usize..).unwrap_or_default()) {
                let weight = u32::from(cover) * opacity / LEVELS;
                let mix = |mask: u32| (((ink & mask) * weight + (*dot & mask) * (256 - weight)) >> 8) & mask;
                *dot = mix(0xff00ff) | mix(0x00ff00);
            }
        }
    }
}

fn packed(colour: BackendColor) -> u32 {
    u32::from_be_bytes([0, colour.rgb.0, colour.rgb.1, colour.rgb.2])
}

fn in_dots((x, y): BackendCoord) -> Point {
    point(x as f32 * DOTS_PER_UNIT, y as f32 * DOTS_PER_UNIT)
}

/// The outline of a stroke with round ends, which is a circle when it has no length.
fn capsule(from: Point, to: Point, radius: f32) -> Vec<Point> {
    let heading = (to.y - from.y).atan2(to.x - from.x);
    let end = |centre: Point, half_turns: f32| {
        (0..=10).map(move |step| {
            let (sin, cos) = (heading + (half_turns + step as f32 / 10.0) * std::f32::consts::PI).sin_cos();
            centre + point(radius * cos, radius * sin)
        })
    };
    end(to, -0.5).chain(end(from, 0.5)).collect()
}

impl Bitmap {
    pub fn new(units: (u32, u32)) -> Bitmap {
        let size = in_dots((units.0 as i32, units.1 as i32));
        let (width, height) = (size.x.round() as usize, size.y.round() as usize);
        Bitmap { units, width, dots: vec![0; width * height], letters: FxHashMap::default() }
    }

    fn fill(&mut self, corners: &[Point], colour: BackendColor) {
        Stencil::of_polygon(corners).paint(&mut self.dots, self.width, (0, 0), colour);
    }

    /// A PNG in the 256 commonest colours. Any others are rare blends at edges, and take the nearest.
    pub fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let runs = self.dots.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())).collect_vec();
        let mut counts = FxHashMap::<u32, usize>::default();
        runs.iter().for_each(|&(colour, length)| *counts.entry(colour).or_default() += length);
        let commonest = counts.iter().map(|(&colour, &count)| (count, colour)).sorted().rev().take(256);
        let palette = commonest.map(|(_, colour)| colour.to_be_bytes()).collect_vec();
        let nearest = |colour: u32| {
            let distance = |entry: &[u8; 4]| -> u32 {
                entry.iter().zip(colour.to_be_bytes()).map(|(&a, b)| u32::from(a.abs_diff(b)).pow(2)).sum()
            };
            palette.iter().position_min_by_key(distance).unwrap_or(0) as u8
        };
        let entries: FxHashMap<u32, u8> = counts.keys().map(|&colour| (colour, nearest(colour))).collect();
        let mut indexed = Vec::with_capacity(self.dots.len());
        runs.iter().for_each(|(colour, length)| indexed.resize(indexed.len() + length, entries[colour]));

        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, (self.dots.len() / self.width) as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_palette(palette.iter().flat_map(|entry| &entry[1..]).copied().collect_vec());
        encoder.set_deflate_compression(png::DeflateCompression::Level(4));
        encoder.set_filter(png::Filter::NoFilter);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&indexed)?;
        writer.finish()?;
        Ok(bytes)
    }
}

/// Draws what charts are made of: rectangles and circles are always filled, and text is level and centred in height.
impl DrawingBackend for &mut Bitmap {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        self.units
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, at: BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect(at, at, &colour, true)
    }

    /// Edges snap to whole dots, so that they are crisp, and rules of the same width come out alike.
    fn draw_rect<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S, _: bool) -> Drawn {
        let snapped = |from: f32, to: f32| {
            let length = if to - from < 2.0 { 1.0 } else { to.round() - from.round() };
            (from.round() as usize, length as usize)
        };
        let (from, to) = (in_dots(from), in_dots(to));
        let ((left, width), (top, height)) = (snapped(from.x, to.x), snapped(from.y, to.y));
        let colour = packed(style.color());
        for row in self.dots.chunks_mut(self.width).skip(top).take(height) {
            row[left.min(self.width)..(left + width).min(self.width)].fill(colour);
        }
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        let radius = style.stroke_width() as f32 * DOTS_PER_UNIT / 2.0;
        for (from, to) in path.into_iter().map(in_dots).tuple_windows() {
            self.fill(&capsule(from, to, radius), style.color());
        }
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, _: bool) -> Drawn {
        self.fill(&capsule(in_dots(centre), in_dots(centre), radius as f32 * DOTS_PER_UNIT), style.color());
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.fill(&corners.into_iter().map(in_dots).collect_vec(), style.color());
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, lettering: &S, at: BackendCoord) -> Drawn {
        const HALF_X_HEIGHT: f32 = 0.273;
        let size = lettering.size() / LINE_PER_EM * f64::from(DOTS_PER_UNIT);
        let style = Style { size, bold: matches!(lettering.style(), FontStyle::Bold), ..Style::LABEL };
        let anchor = match lettering.anchor().h_pos {
            HPos::Left => Anchor::Start,
            HPos::Center => Anchor::Middle,
            HPos::Right => Anchor::End,
        };
        let at = in_dots(at);
        let baseline = (at.y + HALF_X_HEIGHT * size as f32).round() as i32;
        let mut x = anchor.span(f64::from(at.x), style.width(text)).from as f32;
        for (glyph, width) in text.chars().map(|character| style.glyph(character)) {
            let letter =
                Letter { glyph, size: size.round() as u32, bold: style.bold, phase: (x.fract() * PHASES) as u8 };
            let stencil = self.letters.entry(letter).or_insert_with(|| Stencil::of_letter(letter, style));
            stencil.paint(&mut self.dots, self.width, (x as i32, baseline), lettering.color());
            x += width as f32;
        }
        Ok(())
    }
}
