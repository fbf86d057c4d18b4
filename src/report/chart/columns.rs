//! Names side by side along a level axis.

use super::canvas::{Canvas, Stretch, TextAnchor};
use super::text::{LINE, Style};
use itertools::Itertools;

/// Writes a name under each equal part of `across`, from the canvas's next free line.
///
/// Names wrap if they can. If not, short ones (the values of a sweep) are thinned out, and long ones become letters.
/// Returns what the letters stand for, for [`explain_letters`].
pub fn label_columns(canvas: &mut Canvas, names: &[String], across: Stretch) -> Vec<String> {
    let style = Style::NOTE;
    let pitch = across.length() / names.len().max(1) as f64;
    let is_roomy = names.iter().all(|name| style.wraps_cleanly(name, pitch - 8.0, 3));
    let is_lettered = !is_roomy && style.widest(names) > 64.0 && names.len() <= 26 && pitch >= 16.0;
    let letter = |index: usize| char::from(b'A' + index as u8);

    let room = if is_roomy { pitch - 8.0 } else { style.widest(names).min(110.0) + 0.5 };
    let stride = if is_roomy || is_lettered { 1 } else { stride(room + 12.0, pitch) };
    let mut height = 0.0_f64;
    for (index, name) in names.iter().enumerate().step_by(stride) {
        let lines = if is_lettered { vec![letter(index).to_string()] } else { style.wrap(name, room, 3) };
        let x = across.part(index, names.len()).middle();
        let covered = Stretch::around(x, style.widest(&lines));
        if covered.from >= across.from - 24.0 && covered.to <= across.to + 12.0 {
            canvas.lines(&lines, (x, canvas.y), TextAnchor::Middle, style);
            height = height.max(lines.len() as f64 * LINE);
        }
    }
    canvas.y += height;
    let lettered = names.iter().enumerate().filter(|_| is_lettered);
    lettered.map(|(index, name)| format!("{}: {name}", letter(index))).collect()
}

pub fn explain_letters(canvas: &mut Canvas, meanings: &[String]) {
    canvas.y += if meanings.is_empty() { 0.0 } else { 10.0 };
    for meaning in meanings.iter().unique() {
        canvas.paragraph(meaning, Style::NOTE, canvas.page);
    }
}

/// How many places `pitch` apart to move on between labels that each need `room`.
pub fn stride(room: f64, pitch: f64) -> usize {
    match (room / pitch).ceil() as usize {
        0 | 1 => 1,
        2 => 2,
        3 | 4 => 4,
        more => more.next_multiple_of(5),
    }
}
