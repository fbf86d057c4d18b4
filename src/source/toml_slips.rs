//! Mends for the slips that people make in TOML.
//!
//! The `toml` crate gives only a place and an English sentence. What kind of slip lies there is worked out from the
//! text, and from what its parser met and expected at that place.

use std::ops::Range;

use toml::de::DeValue;
use toml_parser::decoder::Encoding;
use toml_parser::lexer::{Token, TokenKind};
use toml_parser::parser::{self, Event, EventKind, EventReceiver, RecursionGuard, ValidateWhitespace};
use toml_parser::{ErrorSink, Expected, ParseError, Source};

use super::error::line_around;
use super::node::MOST_NESTING;
use super::toml_text::{TomlText, too_deep};
use super::toml_writing::quote;
use super::{Diagnostic, Problems};

const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

/// Text that is not TOML, as the parser sees it.
pub(super) struct FaultyToml<'a> {
    typed: TomlText<'a>,
    tokens: Vec<Token>,
    events: Vec<Event>,
    /// The faults of spelling and grammar. A key that is given twice is not among them.
    faults: Vec<ParseError>,
}

fn range_of(span: toml_parser::Span) -> Range<usize> {
    span.start()..span.end()
}

impl<'a> FaultyToml<'a> {
    pub fn file(typed: TomlText<'a>) -> Self {
        Self::parse(typed, parser::parse_document)
    }

    pub fn value(typed: TomlText<'a>) -> Self {
        Self::parse(typed, parser::parse_value)
    }

    fn parse(typed: TomlText<'a>, grammar: fn(&[Token], &mut dyn EventReceiver, &mut dyn ErrorSink)) -> Self {
        let source = Source::new(typed.text);
        let (tokens, mut events, mut faults) = (source.lex().into_vec(), Vec::<Event>::new(), Vec::new());
        let mut spaced = ValidateWhitespace::new(&mut events, source);
        grammar(&tokens, &mut RecursionGuard::new(&mut spaced, MOST_NESTING as u32), &mut faults);
        for (event, raw) in events.iter().filter_map(|event| Some((event, source.get(event)?))) {
            match event.kind() {
                EventKind::SimpleKey => raw.decode_key(&mut (), &mut faults),
                EventKind::Scalar => drop(raw.decode_scalar(&mut (), &mut faults)),
                _ => {}
            }
        }
        Self { typed, tokens, events, faults }
    }

    /// Explains the first error on each line, as later ones nearly always follow from it.
    pub fn report(&self, mut errors: Vec<toml::de::Error>, problems: &mut Problems) {
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        let mut reported_to = 0;
        for error in &errors {
            let start = self.place(error).start;
            if start >= reported_to && !problems.has_enough() {
                reported_to = line_around(self.typed.text, start).end + 1;
                problems.push(self.explain(error));
            }
        }
    }

    fn place(&self, error: &toml::de::Error) -> Range<usize> {
        let range = error.span().unwrap_or_default();
        self.typed.text.floor_char_boundary(range.start)..self.typed.text.ceil_char_boundary(range.end)
    }

    pub fn explain(&self, error: &toml::de::Error) -> Diagnostic {
        let (text, range) = (self.typed.text, self.place(error));
        let (line, span) = (line_around(text, range.start), self.typed.span.part(range.clone()));
        let (before, after) = (&text[line.start..range.start], &text[range.start..line.end]);
        let here = |message: &str| Diagnostic::error(message).at(span);
        // Only a key of endless parts has no place.
        if error.span().is_none() || self.depth_at(range.start) > MOST_NESTING {
            return too_deep().at(span);
        }
        let slip_in_value = || self.slip_in_value(&text[line.clone()], before.len());
        let Some(fault) = self.faults.iter().find(|fault| fault.unexpected().map(range_of) == error.span()) else {
            // What is well spelled, and still wrong, is a key that has a value already or a date that cannot be.
            return match self.word_at(range.clone()).map(Event::kind) {
                Some(EventKind::SimpleKey) => {
                    here(&format!("`{}` is given twice", &text[range])).mend("keep one, or join the two together")
                }
                _ => slip_in_value().unwrap_or_else(|| here(error.message())),
            };
        };
        let expected = fault.expected().unwrap_or_default();
        let within = fault.context().and_then(|context| self.word_at(range_of(context)));
        let is_bare_key = within.is_some_and(|word| word.kind() == EventKind::SimpleKey && word.encoding().is_none());
        let quoted = within
            .filter(|word| matches!(word.encoding(), Some(Encoding::BasicString | Encoding::MlBasicString)))
            .map(|word| range_of(word.span()));

        if text[line.clone()].split(['"', '\'', '#']).next().is_some_and(|bare| bare.contains('\u{a0}')) {
            here("this line has a no-break space in it").mend("type ordinary spaces instead")
        } else if expected == [Expected::Literal("=")] || is_bare_key && after.starts_with(':') {
            here("expected `=` here").mend("write `key = value`, with no space in the key; a note starts with `#`")
        } else if is_bare_key {
            here("a key with accents or signs in it needs quotes")
                .mend("put straight quotes round the whole name, as in \"Württemberg\" or \"4+\"")
        } else if quoted.is_some() && expected == [Expected::Literal("\"")] && !before.contains(CURLY_QUOTES) {
            here("a quote on this line is never closed").mend("add a `\"`")
        } else if quoted.is_some_and(|word| is_in_an_escape(&text[word.start..range.start])) {
            here("a backslash in double quotes starts an escape").mend("in a path, write `/` instead")
        } else if before.trim_end().ends_with('=') && (after.trim().is_empty() || after.starts_with('#')) {
            here("this key has no value").mend("put one after the `=`, on the same line")
        } else {
            let in_the_parsers_words = || Diagnostic { mend: fault.expected().map(mend), ..here(fault.description()) };
            slip_in_value().unwrap_or_else(in_the_parsers_words)
        }
    }

    /// How many brackets are open, counting one that opens at `offset`.
    fn depth_at(&self, offset: usize) -> usize {
        let earlier = self.tokens.iter().take_while(|token| token.span().start() <= offset);
        earlier.fold(0, |depth, token| match token.kind() {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth + 1,
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => depth.saturating_sub(1),
            _ => depth,
        })
    }

    /// The key or plain value that fills a range.
    fn word_at(&self, range: Range<usize>) -> Option<&Event> {
        let is_word = |event: &&Event| matches!(event.kind(), EventKind::SimpleKey | EventKind::Scalar);
        self.events.iter().filter(is_word).find(|word| range_of(word.span()) == range && !range.is_empty())
    }

    /// What is wrong with the value in which the parser stopped, `offset` bytes into `line`.
    fn slip_in_value(&self, line: &str, offset: usize) -> Option<Diagnostic> {
        let value = bare_value(line, offset)?;
        let error = |message: &str| Diagnostic::error(message).at(self.typed.span_of(value));
        if value.contains(CURLY_QUOTES) && (value.starts_with(CURLY_QUOTES) || value.ends_with(CURLY_QUOTES)) {
            let straight = quote(value.trim_matches(CURLY_QUOTES).trim_matches('"'));
            Some(error("these quotes are curly").mend(format!("use straight ones: {straight}")))
        } else if value.starts_with(['"', '\'']) || DeValue::parse(value).is_ok() {
            None
        } else if value.contains(',') && value.chars().all(|c| c.is_ascii_digit() || c == ',') {
            Some(error("a number cannot hold a comma").mend("write decimals as 0.5 and thousands as 4000"))
        } else if ["true", "yes", "false", "no"].contains(&value.to_lowercase().as_str()) {
            Some(error("yes and no are written `true` and `false`").mend("use small letters and no quotes"))
        } else {
            Some(error("this value needs quotes").mend(format!("write {}", quote(value))))
        }
    }
}

/// Whether the start of a string ends in a backslash, or part of the way through the like of `\U0001F3B2`.
fn is_in_an_escape(start: &str) -> bool {
    start
        .rsplit_once('\\')
        .is_some_and(|(_, rest)| rest.is_empty() || rest.starts_with(['x', 'u', 'U']) && rest.len() <= 9)
}

fn mend(expected: &[Expected]) -> String {
    let words = expected.iter().filter_map(|one| match *one {
        Expected::Literal("\n") => Some("newline".to_owned()),
        Expected::Literal(text) => Some(format!("`{text}`")),
        Expected::Description(what) => Some(what.to_owned()),
        _ => None,
    });
    format!(
        "expected {}",
        if expected.is_empty() { "nothing".to_owned() } else { words.collect::<Vec<_>>().join(", ") }
    )
}

/// The value that covers `offset` in a line, unless that is a key, a header or punctuation.
fn bare_value(line: &str, offset: usize) -> Option<&str> {
    let (key, value) = line.split_once('=').filter(|(key, _)| key.len() < offset).or_else(|| {
        // A list on the command line, or a later line of a long one, has no key.
        line.contains(',').then_some(("", line))
    })?;
    let value = if !key.is_empty() && !value.trim_start().starts_with(['[', '{']) {
        value.split('#').next()?
    } else {
        let start = line[..offset].rfind(['=', ',', '[', '{']).map_or(0, |found| found + 1);
        line[start..].split([',', ']', '}', '#']).next().filter(|value| !value.contains('='))?
    };
    Some(value.trim_matches([' ', '\t'])).filter(|value| !value.is_empty())
}
