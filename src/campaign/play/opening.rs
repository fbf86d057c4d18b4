//! The start of a turn, before any rule.

use super::aftermath::bury;
use crate::army::{BattleResult, Lasts, Side};
use crate::campaign::state::Campaign;
use crate::program::{Int, when};
use crate::prose::title_of;

pub fn open_turn(campaign: Campaign, turn: Int) {
    campaign.world.turn.set(turn);
    campaign.world.heading(0, || format!("{} {turn}", title_of(&campaign.setup.outline.turn_name)));
    for side in &campaign.world.sides {
        let has_fought = side.result.get().below(BattleResult::NONE);
        when(has_fought, || side.last_result.set(side.result.get()));
        clear_away_last_turn(side);
    }
    campaign.world.campaign.reset(Lasts::Battle);
    bury(campaign.world);
    campaign.world.sides.iter().for_each(Side::note_hits_as_the_turn_opens);
}

/// Forgets the last battle, raises the side afresh if it is one that is, and brings hits that are due a turn nearer.
fn clear_away_last_turn(side: &Side) {
    side.reset(Lasts::Battle);
    for unit in &side.units {
        if side.start.afresh {
            unit.state.reset(Lasts::Campaign);
        }
        unit.due.windows(2).for_each(|turns| turns[0].set(turns[1].get()));
        unit.due.last().into_iter().for_each(|last| last.set(0));
    }
}
