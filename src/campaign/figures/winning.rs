//! What each team takes of the win.

use num_integer::Integer;

use crate::army::MeasureId::{Draw, Win, WinShare};
use crate::army::{Label, Ledger, SideId};
use crate::program::{Bool, Fraction, Int, Lookup};

/// A draw among this many or fewer is split exactly. Among more, each share is short by under two millionths.
const MOST_SPLIT_EXACTLY: i64 = 16;

#[derive(Clone, Copy)]
pub struct ShareOfWin {
    pub wins: Bool,
    pub draws: Bool,
    pub share: Fraction,
}

/// `winners` marks the team that wins, or those that share a draw.
pub fn shares_of_the_win(winners: &[Bool]) -> Vec<ShareOfWin> {
    let (teams, sharing) = (winners.len() as i64, Bool::count(winners.iter().copied()));
    let parts = (1..=teams.min(MOST_SPLIT_EXACTLY)).fold(1, |parts, teams| parts.lcm(&teams));
    let each = Lookup::new((1..=teams).map(|teams| (Int::from(teams), Int::from(parts / teams)))).get(sharing);
    let share = |&is_ahead: &Bool| ShareOfWin {
        wins: is_ahead & sharing.equals(1),
        draws: is_ahead & sharing.above(1),
        share: Fraction::new(each.only_if(is_ahead), parts),
    };
    winners.iter().map(share).collect()
}

impl ShareOfWin {
    pub fn measure(self, ledger: &Ledger, whose: SideId) {
        let label = |id| Label { side: Some(whose), ..Label::new(id) };
        ledger.measure(label(Win), Int::from(self.wins));
        ledger.measure(label(Draw), Int::from(self.draws));
        ledger.measure(label(WinShare), self.share);
    }
}
