//! Every text that a scenario came from, and where in them a span lies.

use std::path::PathBuf;
use std::sync::Arc;

use super::error::line_around;
use super::file::has_extension;
use super::toml_text::TomlText;
use super::{Diagnostic, Error, FileSystem, LocatedDiagnostic, Location, MemoryFiles, Node, Problems, Severity, Span};

/// Where a text came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum TextOrigin {
    File(PathBuf),
    BuiltIn(String),
    /// A spreadsheet, whose text is its rows laid out one to a line.
    Sheet(String),
    /// The command line, whose text is `--set KEY=VALUE`.
    Setting,
}

impl TextOrigin {
    pub fn is_json(&self) -> bool {
        matches!(self, TextOrigin::File(path) if has_extension(path, &["json"]))
    }
}

#[derive(Debug)]
struct Source {
    origin: TextOrigin,
    text: Arc<str>,
}

impl Source {
    fn file(&self) -> Option<String> {
        match &self.origin {
            TextOrigin::File(path) => Some(path.display().to_string()),
            TextOrigin::BuiltIn(name) => Some(format!("{name} (built in)")),
            TextOrigin::Sheet(name) => Some(name.clone()),
            TextOrigin::Setting => None,
        }
    }
}

/// The texts that spans point into. Cloning shares them.
#[derive(Clone, Debug)]
pub struct Sources {
    /// Where they came from, and where any more will.
    pub file_system: Arc<dyn FileSystem>,
    texts: Vec<(Span, Arc<Source>)>,
    /// The places in `texts`, in the order that they were laid over each other.
    layers: Vec<usize>,
    /// Each file that came through `extends`, and the first that named it.
    extended_by: Vec<(Span, Span)>,
}

impl Default for Sources {
    fn default() -> Self {
        Self::new(Arc::new(MemoryFiles::default()))
    }
}

impl Sources {
    pub(super) fn new(file_system: Arc<dyn FileSystem>) -> Self {
        Self { file_system, texts: Vec::new(), layers: Vec::new(), extended_by: Vec::new() }
    }

    /// Takes in a text and gives the span of the whole of it.
    pub(super) fn add(&mut self, origin: TextOrigin, text: &str) -> Span {
        let span = self.next_span().part(0..text.len());
        self.layers.push(self.texts.len());
        self.texts.push((span, Arc::new(Source { origin, text: text.into() })));
        span
    }

    /// Where the next text will start.
    pub(super) fn next_span(&self) -> Span {
        // The gap of one keeps the end of a text apart from the start of the next.
        Span { start: self.end() + 1, end: self.end() + 1 }
    }

    /// Takes in all of `other`'s texts and says how far their spans have moved.
    pub(super) fn append(&mut self, other: &Sources) -> usize {
        let shift = self.end();
        self.layers.extend(other.layers.iter().map(|place| place + self.texts.len()));
        self.extended_by.extend(other.extended_by.iter().map(|(file, by)| (file.shifted(shift), by.shifted(shift))));
        self.texts.extend(other.texts.iter().map(|(span, source)| (span.shifted(shift), source.clone())));
        shift
    }

    /// Puts the text that holds a span over all the others, as a file is over those that it extends.
    pub(super) fn raise(&mut self, span: Span) {
        if let Some(layer) = self.layer(span) {
            self.layers[layer..].rotate_left(1);
        }
    }

    /// How many texts lie under the one that holds a span.
    pub fn layer(&self, span: Span) -> Option<usize> {
        let (whole, _) = self.find(span)?;
        self.layers.iter().position(|&place| self.texts[place].0 == *whole)
    }

    /// Notes that the text about to be taken in is named by the `extends` at this place.
    pub(super) fn next_is_extended_at(&mut self, span: Span) {
        self.extended_by.push((self.next_span(), span));
    }

    /// The file that holds a span, the one that extends it, and so on, each with its name less its folder.
    pub fn files_around(&self, span: Span) -> Vec<(Span, String)> {
        let outer =
            |(whole, _): &&(Span, _)| self.find(self.extended_by.iter().find(|(file, _)| file.start == whole.start)?.1);
        let named = |(whole, source): &(Span, Arc<Source>)| match &source.origin {
            TextOrigin::File(path) => Some((*whole, path.file_name()?.to_string_lossy().into_owned())),
            TextOrigin::BuiltIn(name) => Some((*whole, name.clone())),
            TextOrigin::Sheet(_) | TextOrigin::Setting => None,
        };
        std::iter::successors(self.find(span), outer).filter_map(named).collect()
    }

    /// The text that holds a span, and where it came from.
    pub(super) fn text_around(&self, span: Span) -> Option<(TextOrigin, &str)> {
        self.find(span).map(|(_, source)| (source.origin.clone(), &*source.text))
    }

    fn end(&self) -> usize {
        self.texts.last().map_or(0, |(span, _)| span.end)
    }

    fn find(&self, span: Span) -> Option<&(Span, Arc<Source>)> {
        self.texts.iter().find(|(whole, _)| (whole.start..=whole.end).contains(&span.start))
    }

    pub(super) fn is_in_sheet(&self, span: Span) -> bool {
        self.find(span).is_some_and(|(_, source)| matches!(source.origin, TextOrigin::Sheet(_)))
    }

    /// Whether a span lies in a `run.json`.
    pub fn is_stored(&self, span: Span) -> bool {
        self.find(span).is_some_and(|(_, source)| source.origin.is_json())
    }

    /// Whether a span lies in a built-in scenario.
    pub fn is_built_in(&self, span: Span) -> bool {
        self.find(span).is_some_and(|(_, source)| matches!(source.origin, TextOrigin::BuiltIn(_)))
    }

    /// Whether a span lies in a `--set`.
    pub fn is_setting(&self, span: Span) -> bool {
        self.find(span).is_some_and(|(_, source)| source.origin == TextOrigin::Setting)
    }

    /// Each TOML file as it was written, with whatever later layers have replaced.
    pub fn files(&self) -> impl Iterator<Item = Node> {
        let files = self
            .texts
            .iter()
            .filter(|(_, source)| matches!(source.origin, TextOrigin::File(_) | TextOrigin::BuiltIn(_)));
        let files = files.filter(|(_, source)| !source.origin.is_json());
        files.filter_map(|(span, source)| {
            TomlText { text: &source.text, span: *span }.document(&mut Problems::default())
        })
    }

    /// The file that `path` means when it is written at `span`: beside that file, or else in the working folder.
    pub(super) fn resolve(&self, path: &str, span: Span) -> PathBuf {
        match self.find(span).map(|(_, source)| &source.origin) {
            Some(TextOrigin::File(file)) => file.parent().map_or_else(|| path.into(), |folder| folder.join(path)),
            _ => path.into(),
        }
    }

    fn location(&self, span: Span) -> Option<Location> {
        let (whole, source) = self.find(span)?;
        let text = &source.text;
        let start = text.floor_char_boundary(span.start - whole.start);
        Some(Location {
            file: source.file(),
            line: 1 + text[..start].matches('\n').count(),
            column: 1 + text[line_around(text, start).start..start].chars().count(),
            span: start..text.ceil_char_boundary(span.end - whole.start).max(start),
            source: text.clone(),
        })
    }

    /// A place in short: `my-campaign.toml:31`, or `--set turns=8`.
    pub fn place(&self, span: Span) -> Option<String> {
        let Location { file, line, source, .. } = self.location(span)?;
        Some(file.map_or_else(|| source.to_string(), |file| format!("{file}:{line}")))
    }

    /// A diagnostic with its file and line.
    pub fn locate(&self, diagnostic: &Diagnostic) -> LocatedDiagnostic {
        let severity = if diagnostic.is_error { Severity::Error } else { Severity::Warning };
        let (mend, location) = (diagnostic.mend.clone(), self.location(diagnostic.span));
        LocatedDiagnostic { mend, location, ..LocatedDiagnostic::new(severity, &diagnostic.message) }
    }

    /// One diagnostic as an error.
    pub fn error(&self, diagnostic: &Diagnostic) -> Error {
        Error::of(vec![self.locate(diagnostic)])
    }
}
