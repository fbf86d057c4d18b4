//! Worked examples, as programs to play.

mod home;
mod rehearsal;
mod script;

pub use home::document_to_save;
pub use rehearsal::{Rehearsal, rehearsals};
pub use script::Cue;
