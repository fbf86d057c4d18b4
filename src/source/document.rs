//! A scenario as a tree of values, and the layers that can be laid over it.

mod keeping;

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::extends::{Loader, ResolvedLayers};
use super::file::unify_line_ends;
use super::key::split_key;
use super::roster::{self, Rosters};
use super::sources::TextOrigin;
use super::toml_text::TomlText;
use super::{
    Diagnostic, Disk, Error, FileSystem, Node, NodeValue, Sources, Span, Spanned, StoredQuestion, StoredRun,
    UnreadColumns, join_key, mismatch,
};

/// A scenario with every layer so far resolved into one tree, not yet checked against the rules.
#[derive(Clone, Debug)]
pub struct Document {
    /// The texts that the tree's spans point into.
    pub sources: Sources,
    /// The top-level table.
    pub root: Node,
    /// The tree with its rosters unread, until a layer is put on. As an overlay, this document needs them read
    /// against the troops of the one beneath.
    as_written: Option<Arc<Node>>,
    rosters: Rosters,
    stored: Option<Arc<(StoredRun, StoredQuestion)>>,
    /// Under `KEY=VALUE`, the units that a setting gave when its sheet was at hand.
    swept_units: Option<Arc<BTreeMap<String, Node>>>,
    /// The variants that have been laid on.
    variants: Vec<String>,
    changed: Vec<String>,
    added: Vec<String>,
}

impl Document {
    /// Opens a TOML file, a `run.json`, or one of `builtins` (each a name and its text).
    ///
    /// A file wins over a built-in scenario of the same name.
    pub fn open(files: Arc<dyn FileSystem>, name_or_path: &str, builtins: &[(&str, &str)]) -> Result<Document, Error> {
        let mut loader = Loader::new(files, builtins);
        loader.follow(&Spanned { value: name_or_path.to_owned(), span: Span::default() });
        Self::new(loader.finish()?)
    }

    /// Reads `text` as if it were in a file on the disk, at the path `name`.
    pub fn from_text(name: &str, text: &str, builtins: &[(&str, &str)]) -> Result<Document, Error> {
        Self::from_text_in(Arc::new(Disk), name, text, builtins)
    }

    /// Reads `text` as if it were among `files`, at the path `name`.
    pub fn from_text_in(
        files: Arc<dyn FileSystem>,
        name: &str,
        text: &str,
        builtins: &[(&str, &str)],
    ) -> Result<Document, Error> {
        let mut loader = Loader::new(files, builtins);
        loader.lay_on(TextOrigin::File(name.into()), &unify_line_ends(text));
        Self::new(loader.finish()?)
    }

    /// The file that holds a span, with what it extends but nothing that is laid over it. `None` if that cannot be read.
    pub fn file_alone(&self, span: Span, builtins: &[(&str, &str)]) -> Option<Document> {
        let (mut loader, (origin, text)) = (Loader::new(self.file_system(), builtins), self.sources.text_around(span)?);
        loader.lay_on(origin, text);
        loader.finish().and_then(Self::new).ok()
    }

    /// Where its files came from.
    pub fn file_system(&self) -> Arc<dyn FileSystem> {
        self.sources.file_system.clone()
    }

    fn new(ResolvedLayers { sources, root, stored }: ResolvedLayers) -> Result<Document, Error> {
        let document = Document {
            sources,
            as_written: Some(Arc::new(root.clone())),
            root,
            rosters: Rosters::default(),
            stored: stored.map(Arc::new),
            swept_units: None,
            variants: Vec::new(),
            changed: Vec::new(),
            added: Vec::new(),
        };
        Ok(document.with_rosters(&Node::empty()))
    }

    /// This with `[variants.NAME]` laid over it, less the variant's `about`.
    pub fn with_variant(&self, name: &str) -> Result<Document, Error> {
        let Some(variant) = self.root.get("variants").and_then(|variants| variants.get(name)) else {
            let known = self.root.entries_at("variants").map(|(name, _)| name.value);
            return Err(Diagnostic::unknown("variant", name, known).into());
        };
        let mut layer = variant.clone();
        let Some(table) = layer.as_table_mut() else {
            return Err(self.sources.error(&mismatch(variant, &join_key("variants", name), "a table")));
        };
        table.remove("about");
        let mut next = self.layered();
        next.variants.push(name.to_owned());
        next.record(layer.replacements(String::new()));
        next.root.merge(&layer);
        Ok(next.with_rosters(&self.root))
    }

    /// This with one `--set KEY=VALUE` laid over it.
    ///
    /// The value is TOML if it reads as TOML, and otherwise text, so `55%` and `2d6` need no quotes. A change to
    /// a variant that has already been laid on takes effect too.
    pub fn with_setting(&self, key: &str, value: &str) -> Result<Document, Error> {
        let mut next = self.layered();
        if !next.recall_units(key, value) {
            // A unit cannot be reached in a sheet that could not be read, and the sheet is then what to mend.
            let set = next.set(key.trim(), value.trim());
            set.or_else(|problem| self.check_sheets().and(Err(next.sources.error(&problem))))?;
        }
        Ok(next.with_rosters(&self.root))
    }

    fn set(&mut self, key: &str, text: &str) -> Result<(), Diagnostic> {
        let typed = format!("--set {key}={text}");
        let whole = self.sources.add(TextOrigin::Setting, &typed);
        let start = typed.len() - text.len();
        let parts = split_key(key, whole.part("--set ".len()..start - 1))?;
        let span = whole.part(start..typed.len());
        let is_bracketed = text.starts_with(['[', '{']) && text.ends_with([']', '}']);
        let value = match (TomlText { text, span }).value() {
            Err(_) if !is_bracketed => Node { value: NodeValue::Text(text.to_owned()), span },
            parsed => parsed?,
        };
        let inside_laid_variant = match &parts[..] {
            [section, ..] if section.value == "extends" => {
                let error = Diagnostic::error("`extends` cannot be set from outside the file").at(section.span);
                return Err(error.mend("write it in the file, or give the other file to `compare`"));
            }
            [name] if self.root.get(name).is_none() && self.get(&join_key("values", name)).is_some() => {
                let error = Diagnostic::error(format!("unknown key `{name}`")).at(name.span);
                return Err(error.mend(format!("did you mean `values.{name}`?")));
            }
            [section, name, rest @ ..] if section.value == "variants" && self.variants.contains(&name.value) => rest,
            _ => &[],
        };
        for parts in [&parts[..], inside_laid_variant].into_iter().filter(|parts| !parts.is_empty()) {
            self.record(value.replacements(parts.iter().fold(String::new(), |path, part| join_key(&path, part))));
            let mut layer = Node::empty();
            layer.reach(parts)?.merge(&value);
            roster::make_way(&mut self.root, &layer);
            self.root.reach(parts)?.merge(&value);
        }
        Ok(())
    }

    /// This with another document laid over it. Only the keys that differ count as changed.
    pub fn with_file(&self, other: &Document) -> Result<Document, Error> {
        let mut next = self.layered();
        let mut replacements = other.root.replacements(String::new());
        replacements.retain(|(key, node)| self.get(key) != Some(node));
        next.record(replacements);
        let mut layer = other.as_written.as_deref().unwrap_or(&other.root).clone();
        layer.shift(next.sources.append(&other.sources));
        roster::make_way(&mut next.root, &layer);
        next.root.merge(&layer);
        Ok(next.with_rosters(&self.root))
    }

    /// A copy to put one more layer on.
    fn layered(&self) -> Document {
        Document { as_written: None, ..self.clone() }
    }

    /// This with its rosters turned into units, given the tree before the last layer.
    fn with_rosters(mut self, before: &Node) -> Document {
        self.rosters.expand(&mut self.root, before, &mut self.sources);
        self
    }

    /// The faults of its rosters. They are no error until the last layer is on, as any layer may mend or drop a sheet.
    pub fn check_sheets(&self) -> Result<(), Error> {
        self.rosters.faults().finish(&self.sources).map(drop)
    }

    /// The columns of its rosters that play no part.
    pub fn unread_columns(&self) -> Vec<UnreadColumns> {
        self.rosters.unread().cloned().collect()
    }

    /// Notes the keys of a layer, before it is merged. A change to a roster is a change to its side's `units`.
    fn record(&mut self, replacements: Vec<(String, &Node)>) {
        let mut seen: HashSet<String> = self.changed.iter().cloned().collect();
        let keys = replacements.into_iter().map(|(key, _)| roster::units_key(&key).unwrap_or(key));
        for key in keys.filter(|key| seen.insert(key.clone())) {
            if self.get(&key).is_none() {
                self.added.push(key.clone());
            }
            self.changed.push(key);
        }
    }

    /// The value at a dotted key. An entry of a list is picked by its number, from 1, or by its `name`.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.root.at(key)
    }

    /// The dotted keys that layers have set since this was opened. A list that was replaced is one key.
    pub fn changed(&self) -> &[String] {
        &self.changed
    }

    /// Those of [`changed`](Self::changed) that had no value before.
    pub fn added(&self) -> &[String] {
        &self.added
    }
}
