//! Making a PNG from a chart's SVG.

use super::render::undrawable;
use super::text::{FONT_FILES, FONTS};
use crate::source::Error;
use ab_glyph::Font;
use itertools::Itertools;
use quantette::deps::palette::{Srgb, cast::AsComponents};
use quantette::wu::{BinnerU8x3, WuU8x3};
use quantette::{PaletteSize, color_map::IndexedColorMap};
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use std::sync::{Arc, LazyLock};

/// A PNG has half as many dots again as the chart has pixels, to stay sharp on a fine screen.
const DOTS_PER_PIXEL: f32 = 1.5;

static BUILT_IN_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| FontdbResolver::new(built_in_fonts));

/// With the system's behind them. Finding those takes a look at every font file on the machine.
static ALL_FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = built_in_fonts();
        fonts.load_system_fonts();
        fonts
    })
});

fn built_in_fonts() -> Database {
    let mut fonts = Database::new();
    for file in FONT_FILES {
        fonts.load_font_source(Source::Binary(Arc::new(file())));
    }
    fonts
}

fn needs_system_fonts(text: &str) -> bool {
    text.chars().any(|letter| !letter.is_ascii() && FONTS.iter().any(|font| font.glyph_id(letter).0 == 0))
}

fn lay_out(svg: &str) -> Result<Tree, Error> {
    let font = if needs_system_fonts(svg) { &*ALL_FONTS } else { &*BUILT_IN_FONTS };
    Tree::from_str(svg, &Options::default(), &Resolvers { font, ..Resolvers::default() }).map_err(undrawable)
}

pub fn png(svg: &str) -> Result<Vec<u8>, Error> {
    let tree = lay_out(svg)?;
    let dots = |pixels: f32| (pixels * DOTS_PER_PIXEL).round() as u32;
    let mut picture = Pixmap::new(dots(tree.size().width()), dots(tree.size().height()))
        .ok_or_else(|| undrawable("it is too large"))?;
    // The last row of dots may be only half covered by the chart's own paper.
    picture.fill(Color::WHITE);
    resvg::render(&tree, Transform::from_scale(DOTS_PER_PIXEL, DOTS_PER_PIXEL), &mut picture.as_mut());
    encode(&picture)
}

/// A chart has few colours and no transparency. With a palette its file is less than half the size.
fn encode(picture: &Pixmap) -> Result<Vec<u8>, Error> {
    let dots: Vec<_> = picture.pixels().iter().map(|dot| Srgb::new(dot.red(), dot.green(), dot.blue())).collect();
    let colours = WuU8x3::run_slice(&dots, BinnerU8x3::<32, 32, 32>::new()).map_err(undrawable)?;
    let colours = colours.color_map(PaletteSize::MAX);
    let (indices, mut palette) = (colours.map_to_indices(&dots), colours.palette().to_vec());
    // Each entry is a mean of near colours. One that fills an area, such as the paper or a bar, is put back exactly.
    for (stretch, entries) in dots.chunks_exact(8).zip(indices.chunks(8)).filter(|(it, _)| it.iter().all_equal()) {
        palette[usize::from(entries[0])] = stretch[0];
    }

    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, picture.width(), picture.height());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.as_components());
    encoder.set_filter(png::Filter::NoFilter);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(&indices)).map_err(undrawable)?;
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::chart::canvas::{Canvas, ChartWidth};
    use crate::report::chart::render;
    use crate::report::chart::text::Style;
    use resvg::usvg::Node;
    use resvg::usvg::layout::PositionedGlyph;

    /// The letters of a title, from left to right.
    fn letters(title: &str) -> Vec<PositionedGlyph> {
        let mut canvas = Canvas::new(ChartWidth::Wide);
        canvas.paragraph(title, Style::TITLE, canvas.page);
        let tree = lay_out(&render::svg(&canvas, "").unwrap()).unwrap();
        let mut letters = Vec::new();
        let mut nodes = tree.root().children().to_vec();
        while let Some(node) = nodes.pop() {
            match node {
                Node::Group(group) => nodes.extend_from_slice(group.children()),
                Node::Text(text) => {
                    letters.extend(text.layouted().iter().flat_map(|span| span.positioned_glyphs.clone()))
                }
                _ => {}
            }
        }
        letters.sort_by(|a, b| a.transform().tx.total_cmp(&b.transform().tx));
        letters
    }

    #[test]
    fn hebrew_runs_from_right_to_left() {
        let drawn: String = letters("ישראל").iter().map(|letter| letter.text.as_str()).collect();
        assert_eq!(drawn, "ישראל".chars().rev().collect::<String>());
    }

    #[test]
    fn only_a_script_that_the_font_lacks_calls_for_the_systems_fonts() {
        assert!(!needs_system_fonts("Württemberg, Российская, ישראל: −5% ± 2…\n"));
        assert!(needs_system_fonts("Takeda 武田"));
    }

    #[test]
    fn a_script_that_the_font_lacks_is_drawn_if_the_system_has_it() {
        let mut system = Database::new();
        system.load_system_fonts();
        let has_it = |file: &[u8], index| {
            ab_glyph::FontRef::try_from_slice_and_index(file, index).is_ok_and(|font| font.glyph_id('武').0 != 0)
        };
        let is_installed = system.faces().any(|face| system.with_face_data(face.id, has_it) == Some(true));
        assert_eq!(letters("武")[0].id.0 != 0, is_installed);
    }
}
