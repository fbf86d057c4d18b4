//! TOML text to a tree, with mends for the slips that people make in it.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::error::line_around;
use super::node::{MOST_NESTING, quote};
use super::{Diagnostic, Node, NodeTable, NodeValue, Problems, Span};

const CURLY_QUOTES: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

/// Text and the span of the whole of it.
#[derive(Clone, Copy)]
pub(super) struct TomlText<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl TomlText<'_> {
    /// The tree of a whole file, or nothing if its syntax is wrong.
    pub fn document(self, problems: &mut Problems) -> Option<Node> {
        let (table, mut errors) = DeTable::parse_recoverable(self.text);
        if errors.is_empty() {
            return problems.keep(self.node(&DeValue::Table(table.into_inner()), 0..0, 0));
        }
        // Later errors on a line nearly always follow from its first.
        errors.sort_by_key(|error| error.span().map(|span| span.start));
        let mut reported_to = 0;
        for error in &errors {
            let start = self.range_of(error).start;
            if start >= reported_to && !problems.has_enough() {
                reported_to = line_around(self.text, start).end + 1;
                problems.push(self.explain(error));
            }
        }
        None
    }

    /// The tree of a lone value.
    pub fn value(self) -> Result<Node, Diagnostic> {
        let value = DeValue::parse(self.text).map_err(|error| self.explain(&error))?;
        self.node(value.get_ref(), value.span(), 0)
    }

    fn node(self, value: &DeValue, range: Range<usize>, depth: usize) -> Result<Node, Diagnostic> {
        let mut span = self.span.part(range.clone());
        if depth > MOST_NESTING {
            return Err(too_deep().at(span));
        }
        let typed = self.text.get(range).unwrap_or_default();
        let unusable = || Diagnostic::error(format!("`{typed}` is too large, or not a number")).at(self.span_of(typed));
        let value = match value {
            DeValue::String(text) => {
                span = between_quotes(typed, text, span);
                NodeValue::Text(text.to_string())
            }
            DeValue::Integer(whole) => NodeValue::Number(
                i64::from_str_radix(whole.as_str(), whole.radix()).map_err(|_| unusable())?.to_string(),
            ),
            DeValue::Float(decimal) => NodeValue::Number(plain_decimal(decimal.as_str()).ok_or_else(unusable)?),
            DeValue::Boolean(truth) => NodeValue::Bool(*truth),
            DeValue::Datetime(_) => NodeValue::Text(typed.to_owned()),
            DeValue::Array(items) => NodeValue::Array(
                items.iter().map(|item| self.node(item.get_ref(), item.span(), depth + 1)).collect::<Result<_, _>>()?,
            ),
            DeValue::Table(entries) => {
                let mut table = NodeTable::default();
                for (key, item) in entries {
                    let node = self.node(item.get_ref(), item.span(), depth + 1)?;
                    table.insert(key.get_ref().as_ref(), self.span.part(key.span()), node);
                }
                NodeValue::Table(table)
            }
        };
        Ok(Node { value, span })
    }

    fn span_of(self, part: &str) -> Span {
        self.span.of_slice(self.text, part)
    }

    fn range_of(self, error: &toml::de::Error) -> Range<usize> {
        let range = error.span().unwrap_or_default();
        self.text.floor_char_boundary(range.start)..self.text.ceil_char_boundary(range.end)
    }

    fn explain(self, error: &toml::de::Error) -> Diagnostic {
        let range = self.range_of(error);
        let line = line_around(self.text, range.start);
        let (before, after) = (&self.text[line.start..range.start], &self.text[range.start..line.end]);
        let (marked, message) = (&self.text[range.clone()], error.message());
        let here = |message: String| Diagnostic::error(message).at(self.span.part(range.clone()));
        if message.starts_with("duplicate key") {
            return here(format!("`{marked}` is given twice")).mend("keep one, or join the two together");
        }
        if message.contains("recurs") {
            return too_deep().at(self.span.part(range));
        }
        if self.text[line.clone()].split(['"', '\'', '#']).next().is_some_and(|bare| bare.contains('\u{a0}')) {
            return here("this line has a no-break space in it".into()).mend("type ordinary spaces instead");
        }
        if message.starts_with("invalid unquoted key") && !after.starts_with(':') {
            return here("a key with accents or signs in it needs quotes".into())
                .mend("put straight quotes round the whole name, as in \"Württemberg\" or \"4+\"");
        }
        if message.starts_with("missing escaped value") || message.contains("unicode value") {
            return here("a backslash in double quotes starts an escape".into()).mend("in a path, write `/` instead");
        }
        if message.starts_with("key with no value") || message.starts_with("invalid unquoted key") {
            return here("expected `=` here".into())
                .mend("write `key = value`, with no space in the key; a note starts with `#`");
        }
        if before.trim_end().ends_with('=') && (after.trim().is_empty() || after.starts_with('#')) {
            return here("this key has no value".into()).mend("put one after the `=`, on the same line");
        }
        if message.contains("basic string") && message.contains("expected `\"`") && !before.contains(CURLY_QUOTES) {
            return here("a quote on this line is never closed".into()).mend("add a `\"`");
        }
        if let Some(slip) = self.slip_in_value(&self.text[line], before.len()) {
            return slip;
        }
        match message.split_once(", expected ") {
            Some((fault, expected)) => here(fault.into()).mend(format!("expected {expected}")),
            None => here(message.into()),
        }
    }

    /// What is wrong with the value in which the parser stopped, `offset` bytes into `line`.
    fn slip_in_value(self, line: &str, offset: usize) -> Option<Diagnostic> {
        let value = bare_value(line, offset)?;
        let error = |message: &str| Diagnostic::error(message).at(self.span_of(value));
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

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::error("tables and lists are nested too deeply").mend(format!("the limit is {MOST_NESTING} levels"))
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

/// The span of the text inside a string's quotes; or of the whole string, if it is empty or has escapes.
pub(super) fn between_quotes(typed: &str, text: &str, span: Span) -> Span {
    let quotes = if typed.starts_with("\"\"\"") || typed.starts_with("'''") { 3 } else { 1 };
    let end = typed.len().saturating_sub(quotes);
    let is_verbatim = !text.is_empty() && typed.get(..end).is_some_and(|inner| inner.ends_with(text));
    if is_verbatim { span.part(end - text.len()..end) } else { span }
}

/// A number with no plus sign and no exponent, or nothing for `inf` and `nan`.
pub(super) fn plain_decimal(typed: &str) -> Option<String> {
    let number = typed.parse::<f64>().ok().filter(|number| number.is_finite())?;
    Some(if typed.contains(['e', 'E']) { number.to_string() } else { typed.trim_start_matches('+').to_owned() })
}
