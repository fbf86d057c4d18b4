//! Dotted keys such as `sides.blue.units.2.count`, and the values that they lead to.

use itertools::Itertools;
use toml_writer::{ToTomlKey, TomlKeyBuilder};

use super::node::MOST_NESTING;
use super::{Diagnostic, Node, NodeTable, NodeValue, Span, Spanned};

/// `path` with one more key on its end, in quotes if TOML needs them.
pub fn join_key(path: &str, key: &str) -> String {
    let forms = TomlKeyBuilder::new(key);
    let key = forms.as_unquoted().unwrap_or_else(|| forms.as_basic()).to_toml_key();
    if path.is_empty() { key } else { format!("{path}.{key}") }
}

/// The parts of a dotted key written at `span`. Only a part with a dot in it needs quotes, as shells strip them.
pub(super) fn split_key(key: &str, span: Span) -> Result<Vec<Spanned<String>>, Diagnostic> {
    let malformed =
        || Diagnostic::error(format!("`{key}` is not a key")).at(span).mend("a key looks like `recovery.loser`");
    let mut parts = Vec::new();
    let mut start = 0;
    for end in key.match_indices('.').map(|(dot, _)| dot).chain([key.len()]).take(MOST_NESTING) {
        let value = match key[start..end].trim() {
            "" => return Err(malformed()),
            quoted if quoted.starts_with(['"', '\'']) => match toml::de::DeValue::parse(quoted) {
                Ok(parsed) => parsed.get_ref().as_str().ok_or_else(malformed)?.to_owned(),
                // This dot lies inside the quotes.
                Err(_) => continue,
            },
            bare => bare.to_owned(),
        };
        parts.push(Spanned { value, span: span.part(start..end) });
        start = end + 1;
    }
    if start > key.len() { Ok(parts) } else { Err(malformed()) }
}

impl Node {
    /// The value at a dotted key. An entry of a list is picked by its number, from 1, or by its `name`.
    pub fn at(&self, key: &str) -> Option<&Node> {
        split_key(key, Span::default()).ok()?.iter().try_fold(self, |node, part| match &node.value {
            NodeValue::Array(items) => items.get(pick(items, part).ok()?),
            _ => node.get(part),
        })
    }

    /// The value at `parts`, with tables made on the way as a merge would make them.
    pub(super) fn reach(&mut self, parts: &[Spanned<String>]) -> Result<&mut Node, Diagnostic> {
        let Some((part, rest)) = parts.split_first() else { return Ok(self) };
        if !matches!(self.value, NodeValue::Array(_) | NodeValue::Table(_)) {
            *self = Node { span: part.span, ..Node::empty() };
        }
        match &mut self.value {
            NodeValue::Array(items) => pick(items, part).and_then(|index| items[index].reach(rest)),
            NodeValue::Table(table) => {
                table.get_or_insert(part, part.span, NodeValue::Table(NodeTable::default())).reach(rest)
            }
            _ => unreachable!("anything else has just become a table"),
        }
    }
}

fn pick(items: &[Node], part: &Spanned<String>) -> Result<usize, Diagnostic> {
    if let Ok(number) = part.parse::<usize>()
        && (1..=items.len()).contains(&number)
    {
        return Ok(number - 1);
    }
    let names = items.iter().map(|item| item.get("name")?.as_text()).collect_vec();
    let error = match names.iter().positions(|name| *name == Some(part.as_str())).collect_vec()[..] {
        [only] => return Ok(only),
        [first, second, ..] => Diagnostic::error(format!("more than one entry of this list is named `{part}`"))
            .mend(format!("pick one by its number, such as {} or {}", first + 1, second + 1)),
        [] if items.is_empty() => Diagnostic::error("this list has no entries").mend("set the whole list instead"),
        [] if part.parse::<i64>().is_err() && names.iter().any(Option::is_some) => {
            Diagnostic::unknown("entry", part, names.iter().flatten())
        }
        [] => Diagnostic::error(format!("this list has no entry `{part}`"))
            .mend(format!("pick one by its number, from 1 to {}", items.len())),
    };
    Err(error.at(part.span))
}
