//! TOML text to a tree.

use std::ops::Range;

use toml::de::{DeTable, DeValue};

use super::node::MOST_NESTING;
use super::toml_slips::FaultyToml;
use super::{Diagnostic, Node, NodeTable, NodeValue, Problems, Span};

/// Text and the span of the whole of it.
#[derive(Clone, Copy)]
pub(super) struct TomlText<'a> {
    pub text: &'a str,
    pub span: Span,
}

impl TomlText<'_> {
    /// The tree of a whole file, or nothing if its syntax is wrong.
    pub fn document(self, problems: &mut Problems) -> Option<Node> {
        let (table, errors) = DeTable::parse_recoverable(self.text);
        if errors.is_empty() {
            return problems.keep(self.node(&DeValue::Table(table.into_inner()), 0..0, 0));
        }
        FaultyToml::file(self).report(errors, problems);
        None
    }

    /// The tree of a lone value.
    pub fn value(self) -> Result<Node, Diagnostic> {
        let value = DeValue::parse(self.text).map_err(|error| FaultyToml::value(self).explain(&error))?;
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

    pub fn span_of(self, part: &str) -> Span {
        self.span.of_slice(self.text, part)
    }
}

pub(super) fn too_deep() -> Diagnostic {
    Diagnostic::error("tables and lists are nested too deeply").mend(format!("the limit is {MOST_NESTING} levels"))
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
