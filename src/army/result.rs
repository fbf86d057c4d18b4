//! How a battle goes for a side, and for a unit.

use crate::program::{Bool, Int, Selectable, branch};
use crate::source::keywords;

keywords! {
    /// A side's part in the result of a battle.
    pub enum BattleResult {
        /// It won.
        Winner = "winner",
        /// Neither won.
        Draw = "draw",
        /// It lost.
        Loser = "loser",
    }
}

impl BattleResult {
    /// Stands for the result of a battle that has not been fought.
    pub const NONE: i64 = 3;
    pub const WORDS: [&str; 4] = ["winner", "draw", "loser", "none"];

    /// What a side calls it: `a win`.
    pub fn as_noun(self) -> &'static str {
        ["a win", "a draw", "a defeat"][self as usize]
    }

    pub fn number(self) -> Int {
        Int::from(self as i64)
    }

    /// A draw where both hold, or neither.
    pub fn from_claims(wins: Bool, loses: Bool) -> Int {
        Int::ONE + loses - wins
    }
}

/// One of something for the winner, for a draw and for the loser.
#[derive(Clone, Copy, Debug)]
pub struct ByResult<T>(pub [T; 3]);

impl<T> ByResult<T> {
    /// Works out the one that goes with a result.
    pub fn pick<V: Selectable>(&self, result: Int, work_out: impl Fn(&T) -> V) -> V {
        let [winner, draw, loser] = &self.0;
        let otherwise = || branch(result.equals(BattleResult::Draw.number()), || work_out(draw), || work_out(loser));
        branch(result.equals(BattleResult::Winner.number()), || work_out(winner), otherwise)
    }
}

/// What a blow costs a unit: some hits for sure, and one more at odds of `remainder` in `out_of`.
#[derive(Clone, Copy, Debug)]
pub struct Toll {
    pub sure: Int,
    pub remainder: Int,
    pub out_of: Int,
}
