//! The shape of a scenario file, and its settings once they are read.

mod aims;
mod battle;
mod example;
mod length;
pub mod migration;
mod outline;
mod players;
mod report;
mod schedule;
mod setup;
mod side_rules;
mod teams;
mod variant;

pub use aims::Aim;
pub use battle::{Battle, MOST_ROUNDS, Model};
pub use example::{Example, Script};
pub use outline::{QuotedGuess, is_top_level, schema};
pub use players::player_of;
pub use report::ReportChoices;
pub use schedule::{Fixtures, MOST_TURNS, Schedule};
pub use setup::Setup;
pub use side_rules::{SideRules, decisions};
pub use variant::Variant;
