//! The checked scenario, and the order of a turn and of a round. Each of these imports only those after it.
//!
//! - `examples`: worked examples, as programs to play
//! - `verify`, `pools`, `format`, `facts`: what a scenario can check and say of itself
//! - `sharing`: one program for several points of a range
//! - `scenario`: a scenario that has been read and checked
//! - `slips`: what could be played, but is not what was meant
//! - `play`: the order of a turn, and the whole campaign
//! - `battle`: the order of a battle and of a round
//! - `figures`: what every campaign is measured by
//! - `state`: a campaign in play, and how a step of it is taken
//! - `file`: the shape of a scenario file, and its settings once they are read

mod battle;
mod built_in;
mod examples;
mod facts;
mod figures;
mod file;
mod format;
mod play;
mod pools;
mod room;
mod scenario;
mod sharing;
mod slips;
mod state;
mod verify;

pub use crate::rulebook::SideSummary;
pub use built_in::{BUILT_IN, COOKBOOK, whole_scenarios};
pub use examples::{Cue, Rehearsal, document_to_save, rehearsals};
pub use facts::Assumption;
pub use figures::FACING;
pub use file::{Aim, Variant, decisions, schema};
pub use play::Playable;
pub use pools::{Likeness, PlayerPool, mentions};
pub use scenario::Scenario;
pub use sharing::{Settings, SharedProgram, pattern};
pub use state::{Plan, bags};
