//! What the designer wrote: files, their layers, the place of every value, and messages that point at it.

mod diagnostic;
mod document;
mod error;
mod extends;
mod file;
mod file_system;
mod foreign;
mod key;
mod named;
mod node;
mod read;
mod roster;
mod section;
mod sheet;
mod sources;
mod span;
mod steps;
mod stored;
mod switch;
mod toml_slips;
mod toml_text;
mod toml_writing;

pub(crate) use diagnostic::fold_name;
pub use diagnostic::{Diagnostic, DiagnosticKind, Problems, closest};
pub use document::Document;
pub use error::{Error, LocatedDiagnostic, Location, Severity};
pub use file_system::{Disk, FileSystem, MemoryFiles};
pub use key::join_key;
pub use named::Named;
pub use node::{Node, NodeTable, NodeValue};
pub use read::{Either, OneOrMany, Read, mismatch};
pub use roster::{RosterSettings, UnreadColumns};
pub use section::{SectionReader, SectionSchema, join_schemas, keyword_schema, read_keyword};
#[allow(unused_imports)]
pub(crate) use section::{keywords, settings};
pub use sheet::{Row, Sheet, SheetCell};
pub use sources::Sources;
pub use span::{Span, Spanned};
pub use steps::{MOST_POINTS, Steps};
pub use stored::{StoredQuestion, StoredRival, StoredRun};
pub use switch::Switch;

#[cfg(test)]
pub(crate) mod tests;
