//! The parts of a campaign whose dice a twin can roll afresh.
//!
//! The dice of `[values]`, which are rolled before the first turn, are in none of these.

use crate::machine::{Afresh, Bag};

/// The dice of a turn, but for its battles.
pub const TURN: Bag = Bag(1);
/// Those rolled inside a battle, whatever they are for.
pub const BATTLE: Bag = Bag(2);
/// Those rolled once the campaign is over.
pub const END: Bag = Bag(3);

/// Rolls afresh the battles of the marked turn, which counts from 0.
pub const BATTLES_OF_THE_TURN: [Afresh; 4] = [Afresh::Never, Afresh::Never, Afresh::AtMark, Afresh::Never];
/// Rolls afresh every die after the marked turn.
pub const ALL_AFTER_THE_TURN: [Afresh; 4] = [Afresh::Never, Afresh::AfterMark, Afresh::AfterMark, Afresh::Always];
