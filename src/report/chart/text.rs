//! Measuring and wrapping text.
//!
//! The font is compiled in, so a chart is the same on a machine with no fonts. The fonts that a browser falls back on
//! are narrower, so what fits here fits there.

use super::colour::{INK, MUTED};
use crate::report::table::one_line;
use ab_glyph::{Font, FontRef};
use plotters::style::RGBColor;
use std::sync::LazyLock;

pub const FAMILIES: &str = "DejaVu Sans,Helvetica,Arial,sans-serif";

/// The height of a line of labels.
pub const LINE: f64 = 18.0;

/// The regular face, then the bold.
pub const FONT_FILES: [fn() -> &'static [u8]; 2] = [dejavu::sans::regular, dejavu::sans::bold];

pub static FONTS: LazyLock<[FontRef<'static>; 2]> =
    LazyLock::new(|| FONT_FILES.map(|file| FontRef::try_from_slice(file()).expect("the compiled-in font is valid")));

#[derive(Clone, Copy, Debug)]
pub struct Style {
    pub size: f64,
    pub bold: bool,
    pub colour: RGBColor,
}

impl Style {
    pub const TITLE: Style = Style { size: 20.0, bold: true, colour: INK };
    pub const SUBTITLE: Style = Style { size: 15.0, ..Style::NOTE };
    pub const HEADING: Style = Style { bold: true, ..Style::LABEL };
    pub const LABEL: Style = Style { size: 14.0, bold: false, colour: INK };
    pub const NOTE: Style = Style { colour: MUTED, ..Style::LABEL };

    fn font(self) -> &'static FontRef<'static> {
        &FONTS[usize::from(self.bold)]
    }

    pub fn line_height(self) -> f64 {
        (self.size * 1.3).round()
    }

    fn advance(self, character: char) -> f64 {
        let font = self.font();
        let glyph = font.glyph_id(character);
        // A character that this font lacks is found in another, where it may be a full square.
        let ems = if glyph.0 == 0 { 1.0 } else { font.h_advance_unscaled(glyph) / font.units_per_em().unwrap_or(1.0) };
        f64::from(ems) * self.size
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars().map(|character| self.advance(character)).sum()
    }

    pub fn widest(self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> f64 {
        texts.into_iter().map(|text| self.width(text.as_ref())).fold(0.0, f64::max)
    }

    /// Lines no wider than `width`. Text beyond `most_lines` gives way to an ellipsis.
    pub fn wrap(self, text: &str, width: f64, most_lines: usize) -> Vec<String> {
        let text = one_line(text);
        let fits = |text: &str| self.width(text.trim_end()) <= width;
        let mut lines: Vec<String> = Vec::new();
        for piece in pieces(text.trim(), &BREAKS, &fits) {
            let is_full = lines.len() >= most_lines;
            match lines.last_mut() {
                Some(line) if fits(&format!("{line}{piece}")) => line.push_str(piece),
                Some(line) if is_full => {
                    line.push_str(piece);
                    while !fits(&format!("{line}…")) && line.pop().is_some() {}
                    *line = format!("{}…", line.trim_end());
                    break;
                }
                _ => lines.push(piece.to_owned()),
            }
        }
        lines.iter().map(|line| line.trim_end().to_owned()).collect()
    }

    /// Whether the text fits in that space with nothing lost and no word split.
    pub fn wraps_cleanly(self, text: &str, width: f64, most_lines: usize) -> bool {
        let fits = |text: &str| self.width(text.trim_end()) <= width;
        pieces(text, &BREAKS[..2], &fits).into_iter().all(fits)
            && self.wrap(text, width, usize::MAX).len() <= most_lines
    }
}

/// Where a line may end, best first: between words, between the parts of a key such as `merge_early`, anywhere.
const BREAKS: [fn(char) -> bool; 3] = [|c| c == ' ', |c| "_-.".contains(c), |_| true];

fn pieces<'a>(text: &'a str, breaks: &[fn(char) -> bool], fits: &dyn Fn(&str) -> bool) -> Vec<&'a str> {
    let is_number = text.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    match breaks {
        [] => vec![text],
        [_, worse @ ..] if is_number && !breaks[0](' ') => pieces(text, worse, fits),
        [is_break, worse @ ..] => text
            .split_inclusive(is_break)
            .flat_map(|piece| if fits(piece) { vec![piece] } else { pieces(piece, worse, fits) })
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_break_between_words_then_inside_keys() {
        let room = Style::LABEL.width("recovery.loser");
        assert_eq!(Style::LABEL.wrap("the loser of a battle", room, 9), ["the loser of a", "battle"]);
        assert_eq!(Style::LABEL.wrap("recovery.loser_share", room, 9), ["recovery.", "loser_share"]);
        assert!(Style::LABEL.wrap("", room, 9).is_empty());
    }

    #[test]
    fn an_endless_name_ends_in_an_ellipsis() {
        let lines = Style::LABEL.wrap(&"é".repeat(500), 100.0, 2);
        assert!(lines.len() == 2 && lines[1].ends_with('…') && Style::LABEL.widest(&lines) <= 100.0, "{lines:?}");
    }

    #[test]
    fn a_number_is_not_split_at_its_point() {
        assert!(!Style::LABEL.wraps_cleanly("10.25", Style::LABEL.width("10.2"), 3));
    }
}
