//! The ways that a rulebook turns a fraction into a whole number.

use crate::program::{Fraction, Int};
use crate::source::keywords;

keywords! {
    /// What becomes of a fraction.
    pub enum Rounding {
        /// It is dropped.
        Down = "down",
        /// It counts as one more.
        Up = "up",
        /// A half or more counts as one more.
        Nearest = "nearest",
        /// It is the chance of one more.
        Dice = "dice",
    }
}

impl Rounding {
    pub fn apply(self, number: Fraction) -> Int {
        match self {
            Rounding::Down => number.floor(),
            Rounding::Up => number.ceil(),
            Rounding::Nearest => number.nearest(),
            Rounding::Dice => number.rolled(),
        }
    }

    /// For the trace: "3.5, rounded down", or just "3".
    pub fn tell(self, exact: Fraction, rounded: Int) -> String {
        let how = match self {
            Rounding::Down => ", rounded down",
            Rounding::Up => ", rounded up",
            Rounding::Nearest => ", rounded to the nearest",
            Rounding::Dice => ", the fraction diced for",
        };
        format!("{exact}{}", (rounded * exact.bottom).equals(exact.top).says("", how))
    }
}
