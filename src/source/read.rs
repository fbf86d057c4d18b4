//! Reading the tree into types, reporting every fault on the way.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Diagnostic, Node, NodeValue, Problems, Spanned, join_key};

/// A type that can be read from a scenario.
pub trait Read: Sized {
    /// Reads the node at the dotted key `path`. `None` means that an error has gone to `problems`.
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self>;

    /// The JSON Schema of what [`read`](Self::read) accepts.
    fn schema() -> Json;

    /// The value of a key that is left out, if it may be.
    fn absent() -> Option<Self> {
        None
    }
}

/// The error for a value of the wrong kind; `wanted` reads like "a whole number".
pub fn mismatch(node: &Node, path: &str, wanted: &str) -> Diagnostic {
    let found = match &node.value {
        NodeValue::Table(_) => "a table".to_owned(),
        NodeValue::Array(_) => "a list".to_owned(),
        NodeValue::Text(_) => "text".to_owned(),
        NodeValue::Number(_) | NodeValue::Bool(_) => format!("`{}`", node.to_toml()),
    };
    Diagnostic::error(format!("`{path}` should be {wanted}, not {found}")).at(node.span).mend(format!("write {wanted}"))
}

/// A [`mismatch`] that notices when the value would be a `T` but for its quotes.
fn refuse_quoted<T: std::str::FromStr>(node: &Node, path: &str, wanted: &str) -> Diagnostic {
    match &node.value {
        NodeValue::Text(text) if text.parse::<T>().is_ok() => mismatch(node, path, wanted).mend("take the quotes away"),
        _ => mismatch(node, path, wanted),
    }
}

impl Read for bool {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        problems.keep(match node.value {
            NodeValue::Bool(truth) => Ok(truth),
            _ => Err(refuse_quoted::<bool>(node, path, "`true` or `false`")),
        })
    }

    fn schema() -> Json {
        json!({ "type": "boolean" })
    }
}

impl Read for i64 {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let whole = match &node.value {
            NodeValue::Number(number) => match number.split_once('.') {
                Some((whole, fraction)) if fraction.bytes().all(|digit| digit == b'0') => whole.parse().ok(),
                _ => number.parse().ok(),
            },
            _ => None,
        };
        problems.keep(whole.ok_or_else(|| refuse_quoted::<i64>(node, path, "a whole number")))
    }

    fn schema() -> Json {
        json!({ "type": "integer" })
    }
}

/// A number is taken as its digits, so that a regiment can be named `42`.
impl Read for String {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        problems.keep(node.as_text().map(str::to_owned).ok_or_else(|| mismatch(node, path, "text in quotes")))
    }

    fn schema() -> Json {
        json!({ "type": ["string", "number"] })
    }
}

impl Read for Node {
    fn read(node: &Node, _: &str, _: &mut Problems) -> Option<Self> {
        Some(node.clone())
    }

    fn schema() -> Json {
        json!({})
    }
}

impl<T: Read> Read for Spanned<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        T::read(node, path, problems).map(|value| Spanned { value, span: node.span })
    }

    fn schema() -> Json {
        T::schema()
    }
}

impl<T: Read> Read for Option<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        T::read(node, path, problems).map(Some)
    }

    fn schema() -> Json {
        T::schema()
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Read> Read for Vec<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let NodeValue::Array(items) = &node.value else {
            problems.push(mismatch(node, path, "a list").mend("put it in square brackets"));
            return None;
        };
        let read = |(item, number): (_, usize)| T::read(item, &join_key(path, &number.to_string()), problems);
        // Collecting straight into an `Option` would stop at the first fault.
        items.iter().zip(1..).map(read).collect_vec().into_iter().collect()
    }

    fn schema() -> Json {
        json!({ "type": "array", "items": T::schema() })
    }
}

/// A list, or one value standing for a list of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T: Read> Read for OneOrMany<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        match node.value {
            NodeValue::Array(_) => Vec::read(node, path, problems).map(Self),
            _ => T::read(node, path, problems).map(|only| Self(vec![only])),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [T::schema(), Vec::<T>::schema()] })
    }
}

/// A setting with a short form and a form that is a table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Either<A, B> {
    /// Anything but a table.
    Plain(A),
    /// A table.
    Table(B),
}

impl<A: Read, B: Read> Read for Either<A, B> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        match node.value {
            NodeValue::Table(_) => B::read(node, path, problems).map(Self::Table),
            _ => A::read(node, path, problems).map(Self::Plain),
        }
    }

    fn schema() -> Json {
        json!({ "anyOf": [A::schema(), B::schema()] })
    }
}
