//! Errors and warnings as a caller gets them: data that knows its file and line, and becomes text only when shown.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;

pub(super) const MOST_PROBLEMS: usize = 50;

/// Wide enough that a line of ordinary length is never cut.
const LINE_WIDTH: usize = 160;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It stops the scenario from being played.
    Error,
    /// It is allowed, but probably not meant.
    Warning,
    /// It speaks of the others, as in saying that there are more.
    Note,
}

/// One error or warning, with its place. It is displayed with the offending line and the mend under it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LocatedDiagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to write instead.
    pub mend: Option<String>,
    /// The offending text, if there is any.
    pub location: Option<Location>,
    /// In what circumstances it arose.
    pub notes: Vec<String>,
}

/// A stretch of a file. In a spreadsheet the line is the row, laid out with ` | ` between its cells.
#[derive(Clone, PartialEq, Eq)]
pub struct Location {
    /// The file's path, or `NAME (built in)`. A setting that was laid on from outside has none.
    pub file: Option<String>,
    /// The line on which it starts, from 1.
    pub line: usize,
    /// The character of that line at which it starts, from 1.
    pub column: usize,
    /// Its bytes in [`source`](Self::source).
    pub span: Range<usize>,
    pub(super) source: Arc<str>,
}

impl Location {
    /// The whole file as it was read: in UTF-8, with every line ending in `\n`.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The offending text.
    pub fn text(&self) -> &str {
        &self.source[self.span.clone()]
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.as_deref().unwrap_or(self.source()), self.line, self.column)
    }
}

/// The line of `text` that holds `offset`, less its line break.
pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |found| found + 1);
    start..text[offset..].find('\n').map_or(text.len(), |found| offset + found)
}

impl LocatedDiagnostic {
    /// One that has no place in any file.
    pub(crate) fn new(severity: Severity, message: impl Into<String>) -> Self {
        Self { severity, message: message.into(), mend: None, location: None, notes: Vec::new() }
    }
}

impl fmt::Display for LocatedDiagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
            Severity::Note => Level::NOTE,
        };
        let (title, mend) = (Group::with_title(level.primary_title(&self.message)), self.mend.as_deref());
        let group = match &self.location {
            Some(Location { file, line, span, source, .. }) => {
                let around = line_around(source, span.start);
                let marked = span.start - around.start..span.end.min(around.end) - around.start;
                let snippet =
                    Snippet::source(&source[around]).annotation(AnnotationKind::Primary.span(marked).label(mend));
                title.element(match file {
                    Some(file) => snippet.path(file).line_start(*line),
                    None => snippet.line_numbering(false),
                })
            }
            None => title.elements(mend.map(|mend| Level::HELP.message(mend))),
        };
        f.write_str(&Renderer::plain().term_width(LINE_WIDTH).render(&[group]))?;
        self.notes.iter().try_for_each(|note| write!(f, "\nnote: {note}"))
    }
}

/// Bad input: at least one error, and any warnings that were found with it. Its text starts with `error:` or `warning:`.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    found: Vec<LocatedDiagnostic>,
    is_cancelled: bool,
}

impl Error {
    /// An error that has no place in any file.
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(vec![LocatedDiagnostic::new(Severity::Error, message)])
    }

    pub(super) fn of(found: Vec<LocatedDiagnostic>) -> Self {
        Self { found, is_cancelled: false }
    }

    pub(crate) fn cancelled() -> Self {
        Self { is_cancelled: true, ..Self::new("the work was cancelled") }
    }

    /// Whether nothing was wrong, but the work was stopped by [`Progress::cancel`](crate::Progress::cancel).
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled
    }

    /// Everything that was found, in the order of the files.
    pub fn diagnostics(&self) -> &[LocatedDiagnostic] {
        &self.found
    }

    /// What the first error says is wrong, without its place or mend.
    pub fn message(&self) -> &str {
        self.found.iter().find(|found| found.severity == Severity::Error).map_or("", |found| &found.message)
    }

    /// All the different errors as one, if there are any.
    pub(crate) fn join(errors: impl Iterator<Item = Error>) -> Result<(), Error> {
        let all = errors.unique_by(Error::to_string).take(MOST_PROBLEMS).flat_map(|error| error.found).collect_vec();
        if all.is_empty() { Ok(()) } else { Err(Error::of(all)) }
    }

    /// Adds a last line that says in what circumstances the error arose.
    #[must_use]
    pub fn note(mut self, text: impl fmt::Display) -> Self {
        if let Some(last) = self.found.last_mut() {
            last.notes.push(text.to_string());
        }
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.found.iter().format("\n\n"))
    }
}

// `unwrap` and a `main` that returns an error both print `Debug`, which should be as readable.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}
