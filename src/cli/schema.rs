//! `musterroll schema`.

use super::Finish;
use super::terminal::Terminal;
use crate::campaign::schema;
use crate::source::Error;

/// The JSON Schema of a scenario file.
pub fn text() -> String {
    format!("{:#}\n", schema())
}

pub fn execute(terminal: &Terminal) -> Result<Finish, Error> {
    terminal.answer(&schema(), text)
}
