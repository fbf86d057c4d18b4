//! Finding a scenario and all that it `extends`, and laying them over each other.
//!
//! Each file is laid on once, where it is first needed. So when two files in a list extend the same base, the
//! second does not undo the changes of the first.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use super::file::read_text;
use super::sources::TextOrigin;
use super::toml_text::TomlText;
use super::{
    Diagnostic, Error, FileSystem, Node, OneOrMany, Problems, Read, Sources, Spanned, StoredQuestion, StoredRun,
    roster, stored,
};

const MOST_DEPTH: usize = 16;
const MOST_FILES: usize = 100;

/// A scenario with its `extends` resolved.
pub(super) struct ResolvedLayers {
    pub sources: Sources,
    pub root: Node,
    pub stored: Option<(StoredRun, StoredQuestion)>,
}

pub(super) struct Loader<'a> {
    builtins: &'a [(&'a str, &'a str)],
    resolved: ResolvedLayers,
    problems: Problems,
    /// The files whose `extends` are being followed, outermost first.
    open: Vec<TextOrigin>,
    seen: Vec<TextOrigin>,
}

impl<'a> Loader<'a> {
    pub fn new(files: Arc<dyn FileSystem>, builtins: &'a [(&'a str, &'a str)]) -> Self {
        let resolved = ResolvedLayers { sources: Sources::new(files), root: Node::empty(), stored: None };
        Self { builtins, resolved, problems: Problems::default(), open: Vec::new(), seen: Vec::new() }
    }

    pub fn finish(self) -> Result<ResolvedLayers, Error> {
        self.problems.finish(&self.resolved.sources)?;
        Ok(self.resolved)
    }

    /// Lays on the file or built-in scenario of this name.
    pub fn follow(&mut self, name: &Spanned<String>) {
        if let Err(problem) = self.try_follow(name) {
            self.problems.push(problem.at(name.span));
        }
    }

    fn try_follow(&mut self, name: &Spanned<String>) -> Result<(), Diagnostic> {
        let mut path = self.resolved.sources.resolve(name, name.span);
        let builtin = self.builtins.iter().find(|(known, _)| *known == name.as_str());
        if builtin.is_some() && name.contains('/') && !self.open.is_empty() {
            // A scenario that is copied with its folder of parts plays those, so that changes to them count.
            path.add_extension("toml");
        }
        let file_wins = match self.open.last() {
            Some(TextOrigin::BuiltIn(_)) => false,
            naming => {
                self.files().size(&path).is_ok() && naming != Some(&self.identity(&TextOrigin::File(path.clone())))
            }
        };
        let builtin = builtin.filter(|_| !file_wins);
        let origin = match builtin {
            Some(_) => TextOrigin::BuiltIn(name.value.clone()),
            None if self.files().size(&path).is_err_and(|why| why.kind() == ErrorKind::NotFound) => {
                return Err(self.not_found(name, &path));
            }
            None => TextOrigin::File(path.clone()),
        };
        let identity = self.identity(&origin);
        if self.open.contains(&identity) {
            return Err(Diagnostic::error(format!("`extends` goes round in a circle, back to `{name}`"))
                .mend("a scenario cannot extend itself, even by way of others"));
        }
        if self.seen.contains(&identity) {
            return Ok(());
        }
        if self.open.len() > MOST_DEPTH || self.seen.len() > MOST_FILES {
            return Err(Diagnostic::error("`extends` goes too far")
                .mend(format!("the limit is {MOST_DEPTH} files deep and {MOST_FILES} in all")));
        }
        let text = builtin.map_or_else(|| read_text(self.files(), &path), |&(_, text)| Ok(text.into()))?;
        self.resolved.sources.next_is_extended_at(name.span);
        self.lay_on(origin, &text);
        Ok(())
    }

    /// Lays on what a text extends, and then the text itself.
    pub fn lay_on(&mut self, origin: TextOrigin, text: &str) {
        let identity = self.identity(&origin);
        self.seen.push(identity.clone());
        let Some(mut layer) = self.parse(origin, text) else { return };
        if let Some(extends) = layer.as_table_mut().and_then(|table| table.remove("extends")) {
            self.open.push(identity);
            for name in OneOrMany::read(&extends, "extends", &mut self.problems).iter().flat_map(|names| &names.0) {
                if !self.problems.has_enough() {
                    self.follow(name);
                }
            }
            self.open.pop();
        }
        self.resolved.sources.raise(layer.span);
        roster::make_way(&mut self.resolved.root, &layer);
        self.resolved.root.merge(&layer);
        self.resolved.root.span = layer.span;
    }

    fn parse(&mut self, origin: TextOrigin, text: &str) -> Option<Node> {
        let is_json = origin.is_json();
        let span = self.resolved.sources.add(origin, text);
        if !is_json {
            return TomlText { text, span }.document(&mut self.problems);
        }
        let (scenario, stored) = self.problems.keep(stored::read(text, span))?;
        if self.open.is_empty() {
            self.resolved.stored = Some(stored);
        }
        Some(scenario)
    }

    fn not_found(&self, name: &str, path: &Path) -> Diagnostic {
        let message = format!("there is no file or built-in scenario called `{name}`");
        if self.files().size(&path.with_added_extension("toml")).is_ok() {
            return Diagnostic::error(message).mend(format!("did you mean `{name}.toml`?"));
        }
        if path.extension().is_some() {
            let sought = self.files().full_path(path);
            return Diagnostic::error(message).mend(format!("looked for {}", sought.display()));
        }
        let whole_scenarios = self.builtins.iter().map(|(name, _)| name).filter(|name| !name.contains('/'));
        Diagnostic { message, ..Diagnostic::unknown("scenario", name, whole_scenarios) }
    }

    fn files(&self) -> &dyn FileSystem {
        &*self.resolved.sources.file_system
    }

    /// The same for every path that leads to one file.
    fn identity(&self, origin: &TextOrigin) -> TextOrigin {
        match origin {
            TextOrigin::File(path) => TextOrigin::File(self.files().full_path(path)),
            other => other.clone(),
        }
    }
}
