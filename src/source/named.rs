//! Tables whose keys are the designer's own names.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{Node, Problems, Read, Spanned, join_key, mismatch};

/// Things that the designer named, such as the `[troops.NAME]`, in the order written.
#[derive(Clone, Debug)]
pub struct Named<T>(Vec<(Spanned<String>, T)>);

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Named<T> {
    /// Each name, with its place, and what it names.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Spanned<String>, &T)> + DoubleEndedIterator + Clone {
        self.0.iter().map(|(name, item)| (name, item))
    }

    /// The names.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// The thing of this name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|index| &self.0[index].1)
    }

    /// Where this name comes in the order, from 0.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known == name)
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> FromIterator<(Spanned<String>, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (Spanned<String>, T)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<T: Read> Read for Named<T> {
    fn read(node: &Node, path: &str, problems: &mut Problems) -> Option<Self> {
        let table = problems.keep(node.as_table().ok_or_else(|| mismatch(node, path, "a table")))?;
        let entries = table.iter().map(|(name, node)| {
            let item = T::read(node, &join_key(path, &name), problems)?;
            Some((Spanned { value: name.to_string(), span: name.span }, item))
        });
        entries.collect_vec().into_iter().collect()
    }

    fn schema() -> Json {
        json!({ "type": "object", "additionalProperties": T::schema() })
    }
}
