//! The shape of a scenario file, and its settings once they are read.

mod aims;
mod battle;
mod example;
pub mod migration;
mod outline;
mod report;
mod schedule;
mod setup;
mod side_rules;
mod variant;

pub use aims::Aim;
pub use battle::{Battle, MOST_ROUNDS, Model};
pub use example::{Example, Script};
pub use outline::{QuotedGuess, is_top_level, schema};
pub use report::ReportChoices;
pub use schedule::MOST_TURNS;
pub use setup::Setup;
pub use side_rules::{SideRules, decisions};
pub use variant::Variant;
