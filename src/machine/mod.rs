//! A small machine that plays one program for a whole batch of runs at once, one run to a lane.
//!
//! It knows whole numbers only. Arithmetic wraps and nothing panics, because lanes that a program has masked off
//! hold rubbish; the program proves or checks the ranges of the lanes that count.

// Kernels loop by index. Whether `zip` is inlined into one depends on how the compiler happens to split the crate, and
// where it is not, play takes a third longer.
#![allow(clippy::needless_range_loop)]

mod arithmetic;
mod batch;
mod column;
mod dice;
mod instruction;
mod link;
mod lists;
mod lookup;
mod operation;
mod processor;
mod registers;
mod reroll;
mod run;
mod sequence;
mod step;

pub(crate) use column::with_lanes;
pub use column::{Column, Shape};
pub use dice::{Luck, MOST_SIDES_COUNTED, mix};
pub use instruction::{Code, Instruction, KeyedTotals, Register, Sides};
pub use lookup::LookupTable;
pub use operation::{Operation, Relation, Width};
pub use processor::Processor;
pub use reroll::{Afresh, Bag, DieKey, Reroll};
pub use run::{Fault, Machine, Watcher};

/// Runs in a batch. The dice of a run depend on it, so changing it changes every seeded result.
pub const LANES: usize = 512;
