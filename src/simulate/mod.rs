//! Playing programs: many runs into tallies, or one run into a story.

mod example;

pub use example::{ExampleOutcome, play_examples};
