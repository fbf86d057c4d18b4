//! Results to stdout, and everything else to stderr.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write, stderr, stdout};

use super::Finish;
use crate::report::Presentation;
use crate::source::Error;

/// Paragraphs are wrapped for the narrowest terminal in common use, and not at all for a file or a pipe.
const WIDTH: usize = 80;

/// Prints a result. A reader that stops listening is no error.
pub fn print(text: impl Display) -> Result<Finish, Error> {
    match stdout().write_all(text.to_string().as_bytes()).and_then(|()| stdout().flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot print the results: {cause}")))
        }
        _ => Ok(Finish::Done),
    }
}

pub fn show(result: &impl Presentation) -> Result<Finish, Error> {
    print(result.to_text(stdout().is_terminal().then_some(WIDTH)))
}

/// Prints an error, a warning or a word on what was done.
pub fn remark(text: &impl Display) {
    // With stderr closed there is nobody left to tell.
    let _ = writeln!(stderr(), "{text}");
}
