//! Things in a scenario that could be played, but are surely, or probably, not what was meant.
//!
//! What is surely a slip is an error, and what is probably one is a warning. A stored run must play as it did, so in
//! a `run.json` both are warnings.

mod amounts;
mod armies;
mod bounds;
mod dice;
mod find;
mod idle;
mod layers;
mod mentions;
mod money;
mod names;
mod never;
mod places;
mod ranges;
mod shared;
mod shares;
mod size;
mod whose;
mod written;

pub use find::{find, find_in_text};
pub use places::explain_strays;
pub use size::explain_size;
