//! The names that a scenario uses anywhere, played or not.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use crate::source::{Document, Node, NodeValue};

/// The sections whose keys are the designer's own names for formulas.
pub const OF_FORMULAS: [&str; 3] = ["values", "terms", "decisions"];
/// The keys that hold words for people, or name settings, and so use nothing.
const PROSE: [&str; 8] = ["about", "why", "hope", "name", "title", "turn_name", "extends", "report"];

pub struct Mentions<'a> {
    document: &'a Document,
    now: FxHashSet<String>,
    /// Those in each file as it was written. A name whose one reader a layer has replaced is no slip.
    ever: OnceCell<FxHashSet<String>>,
}

impl<'a> Mentions<'a> {
    pub fn of(document: &'a Document) -> Mentions<'a> {
        let mut now = FxHashSet::default();
        collect(&document.root, ["", ""], &mut now);
        Mentions { document, now, ever: OnceCell::new() }
    }

    /// Whether a name is used on its own, as a value, a side or troops are.
    pub fn has(&self, name: &str) -> bool {
        let in_files = || {
            let mut ever = FxHashSet::default();
            self.document.sources.files().for_each(|file| collect(&file, ["", ""], &mut ever));
            ever
        };
        self.now.contains(name) || self.ever.get_or_init(in_files).contains(name)
    }

    /// Whether a name is used as that of an attribute, a track or a store is.
    pub fn has_field(&self, name: &str) -> bool {
        self.has(&format!(".{name}")) || self.has(name)
    }
}

/// `keys` are the last two on the way to `node`.
fn collect(node: &Node, keys: [&str; 2], found: &mut FxHashSet<String>) {
    match &node.value {
        NodeValue::Table(table) => {
            let has_own_keys = OF_FORMULAS.contains(&keys[1]) || keys[1] == "measures";
            if matches!(keys, ["replacements" | "recruits", "troops"]) {
                found.extend(table.keys().map(String::from));
            }
            let is_prose =
                |key: &str, node: &Node| PROSE.contains(&key) && (keys[1].is_empty() || node.as_text().is_some());
            for (key, node) in table.iter().filter(|(key, node)| has_own_keys || !is_prose(key, node)) {
                if key.value == "expect" {
                    collect_keys(node, found);
                }
                collect(node, [keys[1], key.value], found);
            }
        }
        NodeValue::Array(items) => items.iter().for_each(|item| collect(item, keys, found)),
        NodeValue::Text(text) | NodeValue::Number(text) if !found.contains(text) => {
            if text.split_once('(').is_some_and(|(action, _)| action.trim() == "say") {
                text.split(['{', '}']).skip(1).step_by(2).for_each(|formula| collect_words(formula, found));
            } else {
                collect_words(text, found);
            }
            found.insert(text.clone());
        }
        _ => {}
    }
}

/// The keys of what a worked example expects are formulas.
fn collect_keys(node: &Node, found: &mut FxHashSet<String>) {
    for (key, node) in node.as_table().into_iter().flat_map(|table| table.iter()) {
        collect_words(&key, found);
        collect_keys(node, found);
    }
}

/// `unit.drill` gives `unit` and `.drill`.
fn collect_words(text: &str, found: &mut FxHashSet<String>) {
    let is_sign = |c: char| c.is_ascii_punctuation() && c != '_' && c != '.' || "×÷−–≤≥≠‘’“”".contains(c);
    let words = text.split(|c: char| c.is_whitespace() || is_sign(c));
    for mut parts in words.map(|word| word.split('.')) {
        found.extend(parts.next().map(String::from));
        found.extend(parts.map(|part| format!(".{part}")));
    }
    found.extend(text.split(['\'', '‘', '’']).skip(1).step_by(2).map(String::from));
}
