//! Playing programs: many runs into tallies, or one run into a story.

mod batches;
mod effort;
mod example;
mod histogram;
mod points;
mod progress;
mod story;
mod sums;
mod tally;
pub mod twins;
mod umpire;

pub use batches::{Game, Sample, least_run};
pub use effort::Effort;
pub use example::{ExampleOutcome, play_examples, play_examples_for};
pub use histogram::Distribution;
pub use points::Points;
pub use progress::{Listener, Progress, cancellable, proceed, uncounted};
pub use story::{ShownDie, Story, StoryEntry};
pub use tally::{Operand, Tally, TallySheet};
