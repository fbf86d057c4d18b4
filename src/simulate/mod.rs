//! Playing programs: many runs into tallies, or one run into a story.

mod batches;
mod effort;
mod example;
mod histogram;
mod story;
mod tally;
pub mod twins;
mod umpire;

pub use batches::{Game, Progress, Sample, least_run};
pub use effort::Effort;
pub use example::{ExampleOutcome, play_examples};
pub use histogram::Distribution;
pub use story::{Die, Entry, Story};
pub use tally::{Ledger, Operand, Tally};
