//! The start of a turn, before any rule.

use super::aftermath::bury;
use crate::army::{BattleResult, Lasts, Side};
use crate::campaign::state::Campaign;
use crate::program::{Int, Lookup, when};
use crate::prose::title_of;

pub fn open_turn(campaign: Campaign, turn: Int) {
    campaign.world.turn.set(turn);
    campaign.world.heading(0, || format!("{} {turn}", title_of(&campaign.setup.outline.turn_name)));
    for side in &campaign.world.sides {
        let has_fought = side.result.get().below(BattleResult::NONE);
        when(has_fought, || side.last_result.set(side.result.get()));
        clear_away_last_turn(side);
        pair_off(campaign, side, turn);
    }
    bury(campaign.world);
    campaign.world.sides.iter().for_each(Side::note_hits_as_the_turn_opens);
}

/// Gives a side the opponent that the schedule names. With a bye, that is the one whom it meets next.
fn pair_off(campaign: Campaign, side: &Side, turn: Int) {
    let (world, fixtures) = (campaign.world, &campaign.setup.fixtures);
    let (cycle, length) = (fixtures.of(side.id), fixtures.cycle() as usize);
    let this_turn = |numbers: Vec<i64>| match numbers[..] {
        [first, ..] if numbers.iter().all(|&number| number == first) => first.into(),
        _ => Lookup::by_place(numbers.into_iter().map(Int::from)).get((turn - 1).remainder(fixtures.cycle())),
    };
    let next = |from: usize| cycle.clone().cycle().skip(from).take(length).flatten().next();
    let opponents = (0..length).map(|from| next(from).unwrap_or(side.start.opponents[0]).0 as i64);
    side.opponent.set(this_turn(opponents.collect()).assume(side.opponent.declared()));

    let is_due = this_turn(cycle.map(|opponent| opponent.is_some().into()).collect()).above(0);
    let has_enemy = world.of_enemy(side, |enemy| world.is_playing(&world.sides[enemy.0]));
    side.fights.set(is_due & world.is_playing(side) & has_enemy);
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
