//! The order of a battle and of a round.

mod attacks;
mod fight;
mod order;
mod round;
mod state;

pub use order::Battles;
pub use state::BattleState;
