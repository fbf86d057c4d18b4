//! Results to stdout and everything else to stderr; or under `--json`, all of it to stdout as one document.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};
use std::path::Path;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use super::Finish;
use crate::report::Presentation;
use crate::source::{Error, LocatedDiagnostic, Severity};

/// Paragraphs are wrapped for the narrowest terminal in common use, and not at all for a file or a pipe.
const WIDTH: usize = 80;

/// It rises when a key of the JSON is dropped or changes its meaning.
const JSON_FORMAT: u32 = 1;

const BAD_INPUT: u8 = 2;

/// Where a command's words go.
pub struct Terminal {
    json: Option<RefCell<JsonOutput>>,
}

#[derive(Default, Serialize)]
struct JsonOutput {
    format: u32,
    version: &'static str,
    command: Option<String>,
    exit_code: u8,
    errors: Vec<LocatedDiagnostic>,
    warnings: Vec<LocatedDiagnostic>,
    files: Vec<String>,
    result: Option<Box<RawValue>>,
}

impl Terminal {
    pub fn for_people() -> Terminal {
        Terminal { json: None }
    }

    pub fn for_programs(command: Option<String>) -> Terminal {
        let version = env!("CARGO_PKG_VERSION");
        Terminal { json: Some(JsonOutput { format: JSON_FORMAT, version, command, ..JsonOutput::default() }.into()) }
    }

    /// Gives the command's one result, as data or as text.
    pub fn answer<T: Display>(&self, data: &impl Serialize, text: impl FnOnce() -> T) -> Result<Finish, Error> {
        let Some(json) = &self.json else { return write(text()) };
        json.borrow_mut().result = Some(to_raw_value(data).map_err(unprintable)?);
        Ok(Finish::Done)
    }

    /// [`answer`](Self::answer) with the result of an analysis.
    pub fn show(&self, result: &(impl Presentation + Serialize)) -> Result<Finish, Error> {
        self.answer(result, || result.to_text(stdout().is_terminal().then_some(WIDTH)))
    }

    /// Prints more of the result for a reader. A program has it in the data.
    pub fn print(&self, text: impl Display) -> Result<Finish, Error> {
        if self.json.is_some() { Ok(Finish::Done) } else { write(text) }
    }

    /// Tells a reader what was done.
    pub fn remark(&self, text: impl Display) {
        if self.json.is_none() {
            write_aside(text);
        }
    }

    pub fn warn(&self, warning: &LocatedDiagnostic) {
        self.json.iter().for_each(|json| json.borrow_mut().warnings.push(warning.clone()));
        self.remark(warning);
    }

    /// Gives a warning that has no place in any file.
    pub fn warn_that(&self, message: impl Into<String>) {
        self.warn(&LocatedDiagnostic::new(Severity::Warning, message));
    }

    /// Tells a program of a file that has been written.
    pub fn wrote(&self, file: &Path) {
        self.json.iter().for_each(|json| json.borrow_mut().files.push(file.display().to_string()));
    }

    /// Says how the command ended, and gives its exit code.
    pub fn finish(self, end: Result<Finish, Error>) -> u8 {
        let exit_code = end.as_ref().map_or(BAD_INPUT, |&finish| finish as u8);
        let Some(mut json) = self.json.map(RefCell::into_inner) else {
            end.err().into_iter().for_each(write_aside);
            return exit_code;
        };
        json.exit_code = exit_code;
        for found in end.as_ref().err().into_iter().flat_map(Error::diagnostics) {
            if found.severity == Severity::Warning { &mut json.warnings } else { &mut json.errors }.push(found.clone());
        }
        let written = serde_json::to_string(&json).map_err(unprintable).and_then(|text| write(text + "\n"));
        written.map_err(write_aside).map_or(BAD_INPUT, |_| exit_code)
    }
}

/// A reader that stops listening is no error.
fn write(text: impl Display) -> Result<Finish, Error> {
    match stdout().write_all(text.to_string().as_bytes()).and_then(|()| stdout().flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(unprintable(cause)),
        _ => Ok(Finish::Done),
    }
}

fn write_aside(text: impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(stderr(), "{text}");
}

fn unprintable(cause: impl Display) -> Error {
    Error::new(format!("cannot print the results: {cause}"))
}
