//! `musterroll schema`.

use super::{Finish, terminal};
use crate::campaign::schema;
use crate::source::Error;

/// The JSON Schema of a scenario file.
pub fn text() -> String {
    format!("{:#}\n", schema())
}

pub fn execute() -> Result<Finish, Error> {
    terminal::print(text())
}
