//! The tree of a scenario's values, each with its place.

use indexmap::IndexMap;

use super::key::join_key;
use super::{Span, Spanned};

/// How deep tables and lists may lie within each other.
pub(super) const MOST_NESTING: usize = 64;

/// A value and its place. Nodes are equal when their values are, wherever they were written.
#[derive(Clone, Debug)]
pub struct Node {
    /// What was written.
    pub value: NodeValue,
    /// Where. For text written letter for letter, this is what lies between the quotes.
    pub span: Span,
}

/// Anything that can follow an `=`.
#[derive(Clone, Debug, PartialEq)]
pub enum NodeValue {
    /// A `[section]` or `{ inline = "table" }`.
    Table(NodeTable),
    /// A list.
    Array(Vec<Node>),
    /// Text, such as a name or a formula.
    Text(String),
    /// A number as decimal text, so that `0.1` stays exact.
    Number(String),
    /// `true` or `false`.
    Bool(bool),
}

/// Keys and their values, in the order written.
#[derive(Clone, Debug, Default)]
pub struct NodeTable(IndexMap<String, (Span, Node)>);

impl NodeTable {
    /// The value of a key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.0.get(key).map(|(_, node)| node)
    }

    /// The value of a key, to change.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.0.get_mut(key).map(|(_, node)| node)
    }

    /// Sets a key that was written at `span`. One that is already there keeps its position.
    pub fn insert(&mut self, key: impl Into<String>, span: Span, node: Node) {
        self.0.insert(key.into(), (span, node));
    }

    /// Takes a key out, keeping the order of the rest.
    pub fn remove(&mut self, key: &str) -> Option<Node> {
        self.0.shift_remove(key).map(|(_, node)| node)
    }

    /// Each key, with its place, and its value.
    pub fn iter(&self) -> impl Iterator<Item = (Spanned<&str>, &Node)> {
        self.0.iter().map(|(key, (span, node))| (Spanned { value: key.as_str(), span: *span }, node))
    }

    /// Each key and its value, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Node)> {
        self.0.iter_mut().map(|(key, (_, node))| (key.as_str(), node))
    }

    /// The keys.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value of a key, which is first set to `absent` if it is not there.
    pub(super) fn get_or_insert(&mut self, key: &str, span: Span, absent: NodeValue) -> &mut Node {
        &mut self.0.entry(key.to_owned()).or_insert((span, Node { value: absent, span })).1
    }
}

impl PartialEq for NodeTable {
    fn eq(&self, other: &Self) -> bool {
        self.iter().map(|(key, node)| (key.value, node)).eq(other.iter().map(|(key, node)| (key.value, node)))
    }
}

impl PartialEq for Node {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Node {
    /// A table with no keys and no place.
    pub fn empty() -> Self {
        Self { value: NodeValue::Table(NodeTable::default()), span: Span::default() }
    }

    /// Text with no place.
    pub fn text(text: &str) -> Self {
        Self { value: NodeValue::Text(text.into()), span: Span::default() }
    }

    /// A number with no place, from its decimal text.
    pub fn number(decimal: impl ToString) -> Self {
        Self { value: NodeValue::Number(decimal.to_string()), span: Span::default() }
    }

    /// The table, if this is one.
    pub fn as_table(&self) -> Option<&NodeTable> {
        if let NodeValue::Table(table) = &self.value { Some(table) } else { None }
    }

    /// The table, if this is one, to change.
    pub fn as_table_mut(&mut self) -> Option<&mut NodeTable> {
        if let NodeValue::Table(table) = &mut self.value { Some(table) } else { None }
    }

    /// Text, or a number as it was typed.
    pub fn as_text(&self) -> Option<&str> {
        if let NodeValue::Text(text) | NodeValue::Number(text) = &self.value { Some(text) } else { None }
    }

    /// The value of one key, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.as_table()?.get(key)
    }

    /// Each key, with its place, and its value. What is no table has none.
    pub fn entries(&self) -> impl Iterator<Item = (Spanned<&str>, &Node)> {
        self.as_table().into_iter().flat_map(NodeTable::iter)
    }

    /// The [`entries`](Self::entries) of the table at a dotted key, or none if there is no such table.
    pub fn entries_at<'a>(&'a self, key: &str) -> impl Iterator<Item = (Spanned<&'a str>, &'a Node)> + use<'a> {
        self.at(key).into_iter().flat_map(Node::entries)
    }

    /// Two tables: one with the entries that have these keys, and one with the rest. What is no table is the rest.
    pub fn split(&self, keys: &[&str]) -> (Node, Node) {
        let (mut those, mut rest) = (NodeTable::default(), self.clone());
        if let NodeValue::Table(table) = &mut rest.value {
            those.0 = table.0.extract_if(.., |key, _| keys.contains(&key.as_str())).collect();
        }
        (Node { value: NodeValue::Table(those), span: self.span }, rest)
    }

    /// This with another tree [merged](Self::merge) over it.
    #[must_use]
    pub fn under(&self, over: &Node) -> Node {
        let mut tree = self.clone();
        tree.merge(over);
        tree
    }

    /// Lays `over` on top: tables merge, and everything else is replaced.
    pub fn merge(&mut self, over: &Node) {
        let (NodeValue::Table(table), NodeValue::Table(upper)) = (&mut self.value, &over.value) else {
            return self.clone_from(over);
        };
        for (key, node) in upper.iter() {
            table.get_or_insert(&key, key.span, NodeValue::Bool(false)).merge(node);
        }
        if !self.span.is_placed() {
            self.span = over.span;
        }
    }

    /// The value as JSON. A decimal with more digits than an `f64` holds is rounded.
    pub fn to_json(&self) -> serde_json::Value {
        serde_json::to_value(self).unwrap_or_default()
    }

    /// Every value that holds no other, with its dotted key. The entries of a list count from 1.
    pub fn leaves(&self) -> Vec<(String, &Node)> {
        let mut found = Vec::new();
        self.collect_leaves(String::new(), true, &mut found);
        found
    }

    /// The values that this would replace if it were merged at `path`: its leaves, with each list kept whole.
    pub(super) fn replacements(&self, path: String) -> Vec<(String, &Node)> {
        let mut found = Vec::new();
        self.collect_leaves(path, false, &mut found);
        found
    }

    fn collect_leaves<'a>(&'a self, path: String, open_lists: bool, found: &mut Vec<(String, &'a Node)>) {
        match &self.value {
            NodeValue::Table(table) if path.is_empty() || !table.is_empty() => {
                table.iter().for_each(|(key, node)| node.collect_leaves(join_key(&path, &key), open_lists, found));
            }
            NodeValue::Array(items) if open_lists && !items.is_empty() => {
                for (node, number) in items.iter().zip(1..) {
                    node.collect_leaves(join_key(&path, &number.to_string()), open_lists, found);
                }
            }
            _ => found.push((path, self)),
        }
    }

    /// Moves every span, for a tree whose texts now lie further on in the offset space.
    pub(super) fn shift(&mut self, by: usize) {
        self.span = self.span.shifted(by);
        match &mut self.value {
            NodeValue::Table(table) => table.0.values_mut().for_each(|(span, node)| {
                *span = span.shifted(by);
                node.shift(by);
            }),
            NodeValue::Array(items) => items.iter_mut().for_each(|node| node.shift(by)),
            _ => {}
        }
    }
}
