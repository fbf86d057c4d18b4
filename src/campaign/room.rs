//! How many slots to keep for the units that a side buys.
//!
//! An empty slot costs as much as a unit, and the rules alone seldom say how many will be filled: that rests on income,
//! losses and the policy. So unless they allow only a few, some campaigns are played to find out. No figure depends on
//! the answer, and a run that needs more room than it has is a fault.

use itertools::Itertools;

use super::file::Setup;
use super::play::declare;
use super::state::Plan;
use crate::army::Room;
use crate::machine::{LANES, Luck, Machine, Processor};
use crate::program::{ColumnId, Mode, compile, emit};

/// So few spare slots on a side are not worth a trial.
const FEW: i64 = 16;
/// The room for each of the troops in the first trial, and what it is multiplied by whenever it runs out.
const FIRST_ROOM: i64 = 10;
const GROWTH: i64 = 3;
const BATCHES: u64 = 8;

pub fn needs_trial(setup: &Setup) -> bool {
    let open = setup.survey.bought.iter().filter(|((side, troops), _)| setup.starts[side.0].room[*troops].is_none());
    open.map(|((side, _), room)| (side, room.most)).into_grouping_map().sum().into_values().any(|most| most > FEW)
}

/// Cuts each side's room down to what it needs, with some to spare for rarer campaigns than the trial saw.
pub fn fit(setup: &mut Setup, is_example: bool) {
    if !needs_trial(setup) {
        return;
    }
    setup.survey.is_trial = true;
    setup.survey.bought.values_mut().for_each(|room| room.given = room.most.min(FIRST_ROOM));
    while let Some(used) = slots_used(setup) {
        let mut rooms = setup.survey.bought.values_mut().zip(used).collect_vec();
        let is_short = |(room, used): &(&mut Room, i64)| *used == Room::RAN_OUT && room.given < room.most;
        if !rooms.iter().any(is_short) {
            rooms.into_iter().for_each(|(room, used)| room.given = room.most.min(used + used / 3 + 2));
            break;
        }
        rooms.retain(is_short);
        rooms.into_iter().for_each(|(room, _)| room.given = room.most.min(room.given * GROWTH));
    }
    setup.survey.is_trial = false;
    for room in setup.survey.bought.values_mut().filter(|_| is_example) {
        room.given = room.most.min(room.given + FIRST_ROOM);
    }
}

/// For each room, the most of it that any run fills. `None` if the campaign cannot be played, which whatever plays it
/// next will explain.
fn slots_used(setup: &Setup) -> Option<Vec<i64>> {
    let write = || {
        declare(setup, Plan::default(), |play| {
            play.whole();
            let (sides, rooms) = (&play.campaign.world.sides, setup.survey.bought.keys());
            rooms.map(|&(side, troops)| emit(sides[side.0].slots_used[troops].get())).collect::<Vec<ColumnId>>()
        })
    };
    let (program, columns) = compile(Mode::Fast, write).ok()?;
    let (mut machine, mut most) = (Machine::new(&program.code, Processor::chosen().ok()?), vec![0; columns.len()]);
    for seed in 0..BATCHES {
        machine.play(&Luck::new(seed, 0), LANES, None).ok()?;
        for (most, column) in most.iter_mut().zip(&columns) {
            *most = (0..LANES).map(|lane| machine.columns()[column.0].get(lane)).fold(*most, i64::max);
        }
    }
    Some(most)
}
