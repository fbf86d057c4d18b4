//! Leagues drawn at random, with every rule mixed with every other.

use itertools::Itertools;

use super::challenge::{ANY_ORDER, BOTTOM_FIRST, NEAR_IN_WINS, THE_LEADER};
use super::luck::Luck;
use super::model::{League, Schedule};
use super::{NO_TIES, WINS, league};

/// Its sides are listed in any order. The model never reads that order, so it can change only luck.
fn any_league(sides: usize, schedule: Schedule, luck: &mut Luck) -> League {
    let mut league = league(sides, 1 + luck.pick(sides + 2), schedule);
    luck.shuffle(&mut league.listing);
    league.lives = [2, 3, 99][luck.pick(3)];
    match luck.pick(3) {
        0 => league.teams = "ab".chars().chain((2..sides).map(|_| ['a', 'a', 'b', 'c', '-'][luck.pick(5)])).collect(),
        1 => league.playoffs = Some(2 << luck.pick(sides.ilog2() as usize)),
        _ => {}
    }
    league
}

fn any_list(sides: usize, luck: &mut Luck) -> Schedule {
    let turn = |_| {
        let mut order = (0..sides).collect_vec();
        luck.shuffle(&mut order);
        order.into_iter().tuples().take(1 + luck.pick(sides)).collect()
    };
    Schedule::Listed((0..3).map(turn).collect())
}

#[test]
fn any_league_with_no_luck_is_played_exactly() {
    let luck = &mut Luck::Seeded(1);
    for case in 0..30 {
        let sides = 2 + luck.pick(13);
        let schedules = [Schedule::Swiss, Schedule::Challenge(BOTTOM_FIRST, THE_LEADER), any_list(sides, luck)];
        any_league(sides, schedules[case % 3].clone(), luck).assert_played_exactly();
    }
}

#[test]
fn any_league_with_dice_pairs_mutually_keeps_allies_apart_and_ignores_the_order_of_the_file() {
    let luck = &mut Luck::Seeded(2);
    for case in 0..9 {
        let schedules = [Schedule::Random, Schedule::Swiss, Schedule::Challenge(ANY_ORDER, NEAR_IN_WINS)];
        let league = any_league(3 + luck.pick(4), schedules[case % 3].clone(), luck);
        League { faces: 6, points: [WINS, NO_TIES][luck.pick(2)], ..league }.assert_played_by_the_rules();
    }
}
