//! Making a PNG from a chart's SVG.

use super::render::undrawable;
use super::text::FONT_FILES;
use crate::source::Error;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{FontdbResolver, Options, Resolvers, Tree};
use std::sync::{Arc, LazyLock};

/// A PNG has half as many dots again as the chart has pixels, to stay sharp on a fine screen.
const DOTS_PER_PIXEL: f32 = 1.5;

/// The compiled-in font, and behind it the system's, for the scripts that it lacks.
static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        for file in FONT_FILES {
            fonts.load_font_source(Source::Binary(Arc::new(file())));
        }
        fonts.load_system_fonts();
        fonts
    })
});

fn lay_out(svg: &str) -> Result<Tree, Error> {
    Tree::from_str(svg, &Options::default(), &Resolvers { font: &*FONTS, ..Resolvers::default() }).map_err(undrawable)
}

pub fn png(svg: &str) -> Result<Vec<u8>, Error> {
    let tree = lay_out(svg)?;
    let dots = |pixels: f32| (pixels * DOTS_PER_PIXEL).round() as u32;
    let mut picture = Pixmap::new(dots(tree.size().width()), dots(tree.size().height()))
        .ok_or_else(|| undrawable("it is too large"))?;
    resvg::render(&tree, Transform::from_scale(DOTS_PER_PIXEL, DOTS_PER_PIXEL), &mut picture.as_mut());
    picture.encode_png().map_err(undrawable)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::chart::canvas::{Canvas, ChartWidth};
    use crate::report::chart::render;
    use crate::report::chart::text::Style;
    use ab_glyph::Font;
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
