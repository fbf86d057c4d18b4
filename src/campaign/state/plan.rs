//! What a program is to give.

use crate::army::SideId;
use crate::program::Mode;

/// Which program to build for a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    pub mode: Mode,
    /// Whether to give the leader after each turn, and a league's own figures.
    pub race: bool,
    /// Whether to give the results of each turn's battles.
    pub record: bool,
    /// Whether to give strengths and tracks turn by turn.
    pub curves: bool,
    /// Whether to measure how often each house rule, row and option comes into play.
    pub usage: bool,
    /// The side that a story follows.
    pub followed: Option<SideId>,
}

impl Plan {
    /// Whether its program gives all that another's does, and nothing more but the race and the record.
    pub fn includes(self, other: Plan) -> bool {
        self == Plan { race: self.race | other.race, record: self.record | other.record, ..other }
    }
}
