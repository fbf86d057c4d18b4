//! Sentences about a run, with its numbers filled in as it is played.
//!
//! Formatting a symbolic value leaves a marker in the text, so a note is written like any other string.

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;
use num_rational::Ratio;

use super::builder::{Builder, Mode, with};
use super::graph::{GraphStep, Id};
use super::{Bool, Fraction, Int, Who};

/// Stands on both sides of a piece's number. Names never hold control characters.
const MARKER: char = '\u{1}';

/// What a watcher is shown.
#[derive(Clone, Debug)]
pub enum Event {
    /// Its values are the face, which the watcher may replace, the number of sides, and 1 if the die is needed.
    Roll {
        purpose: Arc<str>,
        who: Who,
    },
    Note(Note),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteKind {
    /// Opens a part of the story; level 0 is the largest.
    Heading(u8),
    Line,
    /// A figure for comparing two stories, not part of either.
    Mark,
}

#[derive(Clone, Debug)]
pub struct Note {
    pub kind: NoteKind,
    pub who: Who,
    pieces: Vec<NumberForm>,
}

#[derive(Clone, Debug)]
enum NumberForm {
    Text(String),
    Whole,
    Fraction,
    Percent,
    Count(String),
    Name(Vec<String>),
}

#[derive(Clone, Debug)]
pub(super) struct Piece(NumberForm, [Id; 2]);

impl fmt::Display for Piece {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let number = with(|builder| (builder.pieces.push(self.clone()), builder.pieces.len() - 1).1);
        write!(out, "{MARKER}{number}{MARKER}")
    }
}

impl fmt::Display for Int {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Piece(NumberForm::Whole, [self.0, Id::ONE]).fmt(out)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        Piece(NumberForm::Fraction, [self.top.0, self.bottom.0]).fmt(out)
    }
}

impl Int {
    /// Shows as "1 hit" or "2 hits". Give both forms, as `man/men`, where adding an "s" will not do.
    pub fn of(self, noun: &str) -> impl fmt::Display + use<> {
        Piece(NumberForm::Count(noun.into()), [self.0, Id::ONE])
    }

    /// Shows as the name in this place of a list.
    pub fn named<T: ToString>(self, names: impl IntoIterator<Item = T>) -> Box<dyn fmt::Display> {
        Box::new(Piece(NumberForm::Name(names.into_iter().map(|name| name.to_string()).collect()), [self.0, Id::ONE]))
    }
}

impl Bool {
    pub fn says(self, yes: &str, no: &str) -> Box<dyn fmt::Display> {
        self.0.named([no, yes])
    }
}

impl Fraction {
    pub fn percent(self) -> impl fmt::Display {
        Piece(NumberForm::Percent, [self.top.0, self.bottom.0])
    }
}

/// Exactly, as a decimal if it has a short one and else as "2 1/3".
fn exactly(number: Ratio<i128>) -> String {
    let (sign, size) = if *number.numer() < 0 { ("-", -number) } else { ("", number) };
    let (whole, part) = (size.to_integer(), size.fract());
    match (part * 10_000, whole) {
        _ if size.is_integer() => format!("{sign}{whole}"),
        (digits, _) if digits.is_integer() => {
            format!("{sign}{whole}.{:04}", digits.to_integer()).trim_end_matches('0').to_owned()
        }
        (_, 0) => format!("{sign}{part}"),
        _ => format!("{sign}{whole} {part}"),
    }
}

impl Note {
    /// The sentence, given the values that the watcher saw.
    pub fn text(&self, values: &[i64]) -> String {
        let mut values = values.iter().tuples().map(|(&top, &bottom)| Ratio::new(top as i128, bottom.max(1) as i128));
        let show = |form: &NumberForm| {
            if let NumberForm::Text(text) = form {
                return text.clone();
            }
            let number = values.next().unwrap_or_default();
            match form {
                NumberForm::Percent => format!("{}%", exactly(number * 100)),
                NumberForm::Count(noun) => match (noun.split_once('/'), number == 1.into()) {
                    (Some((one, _)), true) => format!("1 {one}"),
                    (Some((_, many)), false) => format!("{number} {many}"),
                    (None, one) => format!("{number} {noun}{}", if one { "" } else { "s" }),
                },
                NumberForm::Name(names) => names.get(number.to_integer() as usize).cloned().unwrap_or_default(),
                NumberForm::Text(_) | NumberForm::Whole | NumberForm::Fraction => exactly(number),
            }
        };
        self.pieces.iter().map(show).collect()
    }
}

impl Builder {
    pub fn watch(&mut self, event: Event, values: Box<[Id]>) {
        self.events.push(event);
        self.graph.steps.push(GraphStep::Watch { event: self.events.len() as u32 - 1, live: self.live(), values });
    }
}

/// Tells the story of the live lanes. `text` is called only when narrating.
pub fn write_note(kind: NoteKind, who: &Who, text: impl FnOnce() -> String) {
    if with(|builder| builder.mode != Mode::Narrated || builder.live() == Id::ZERO) {
        return;
    }
    let text = text();
    with(|builder| {
        let (mut pieces, mut values) = (Vec::new(), Vec::new());
        for (place, part) in text.split(MARKER).enumerate() {
            match part.parse().ok().filter(|_| place % 2 == 1).and_then(|number: usize| builder.pieces.get(number)) {
                Some(Piece(form, ids)) => (pieces.push(form.clone()), values.extend(ids)).0,
                None => pieces.push(NumberForm::Text(part.into())),
            }
        }
        builder.watch(Event::Note(Note { kind, who: who.clone(), pieces }), values.into());
    });
}

/// `note!(unit, "{unit} regains {back}")` adds a line to the trace, with the dice that `unit` has just rolled.
/// `note!(if condition, unit, ...)` does so only where the condition holds.
macro_rules! note {
    (if $condition:expr, $who:expr, $($text:tt)+) => {
        if $crate::program::mode() == $crate::program::Mode::Narrated {
            $crate::program::guarded($condition, || $crate::program::note!($who, $($text)+))
        }
    };
    ($who:expr, $($text:tt)+) => {
        $crate::program::write_note($crate::program::NoteKind::Line, $who.who(), || format!($($text)+))
    };
}
pub(crate) use note;
