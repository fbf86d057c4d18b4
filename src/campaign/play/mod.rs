//! The order of a turn, and the whole campaign.

mod aftermath;
mod league;
mod opening;
mod turn;
mod whole;

pub use whole::{Play, Playable, declare, survey};
