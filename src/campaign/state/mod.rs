//! A campaign in play, and how a step of it is taken.

pub mod bags;
mod campaign;
mod plan;

pub use campaign::{Campaign, Director};
pub use plan::Plan;
