//! The checked scenario, and the order of a turn and of a round.

mod aftermath;
mod aims;
mod attacks;
pub mod bags;
mod battle;
mod brief;
mod build;
mod built_in;
mod example;
mod facts;
mod fight;
mod figures;
mod file;
mod inspection;
mod march;
mod migration;
mod opening;
mod regained;
mod rehearsal;
mod round;
mod rulebook;
mod scenario;
mod schedule;
mod setup;
mod slips;
mod steps;
mod terms;
mod turn;

pub use aims::Aim;
pub use build::{Plan, Playable};
pub use built_in::{BUILT_IN, COOKBOOK, whole_scenarios};
pub use facts::{Assumption, SideSummary};
pub use file::schema;
pub use rehearsal::{Cue, Rehearsal};
pub use rulebook::DECISIONS;
pub use scenario::Scenario;
