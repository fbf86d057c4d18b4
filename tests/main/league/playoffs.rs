//! `playoffs = N`, and cups.

use super::challenge::{BOTTOM_FIRST, THE_LEADER};
use super::model::League;
use super::model::Schedule::{Challenge, Listed, Random, Swiss};
use super::{LEVEL, SKILL, WINS, league};

#[test]
fn the_top_of_the_table_fight_down_the_usual_bracket() {
    for (sides, seeds) in [(2, 2), (5, 2), (4, 4), (7, 4), (8, 8), (13, 8), (19, 16), (32, 32)] {
        League { playoffs: Some(seeds), ..league(sides, 3, Swiss) }.assert_played_exactly();
    }
    for schedule in [Challenge(BOTTOM_FIRST, THE_LEADER), Listed(vec![vec![(0, 1), (2, 3)], vec![(4, 0), (1, 2)]])] {
        League { playoffs: Some(4), ..league(5, 3, schedule) }.assert_played_exactly();
    }
}

#[test]
fn a_draw_sends_the_higher_seed_on() {
    League { playoffs: Some(16), roll: LEVEL, ..league(17, 1, Swiss) }.assert_played_exactly();
    League { playoffs: Some(8), roll: LEVEL, faces: 2, ..league(8, 0, Swiss) }.assert_played_by_the_rules();
}

#[test]
fn a_missing_seed_gives_a_walkover_and_no_bye() {
    for fallen in 1..=7 {
        let falls = (0..fallen).map(|side| (side, 1 + side % 2)).collect();
        League { playoffs: Some(8), falls, ..league(8, 2, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn a_seed_that_is_eliminated_gives_a_walkover_and_is_not_replaced() {
    for side in 0..9 {
        let falls = vec![(side, 2), ((side + 3) % 9, 3)];
        League { playoffs: Some(8), falls, ..league(9, 1, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn the_champion_wins_though_the_final_wipes_it_out() {
    League { playoffs: Some(4), roll: SKILL, falls: vec![(3, 2)], ..league(4, 0, Swiss) }.assert_played_exactly();
}

#[test]
fn with_no_turns_it_is_a_cup() {
    League { playoffs: Some(32), ..league(32, 0, Random) }.assert_played_exactly();
    League { playoffs: Some(8), lives: 1, ..league(8, 0, Swiss) }.assert_played_exactly();
    League { playoffs: Some(4), points: WINS, roll: SKILL, ..league(6, 0, Random) }.assert_played_by_the_rules();
}

#[test]
fn play_offs_follow_the_last_turn_wherever_the_dice_put_it() {
    League { playoffs: Some(4), turns: 0..=5, ..league(7, 0, Swiss) }.assert_played_by_the_rules();
    let list = Listed(vec![vec![(0, 1), (2, 3)], vec![(4, 0), (1, 2)]]);
    League { playoffs: Some(4), turns: 1..=3, points: WINS, ..league(5, 0, list) }.assert_played_by_the_rules();
    let diced = League { faces: 6, points: WINS, lives: 2, ..league(6, 0, Random) };
    League { playoffs: Some(4), turns: 2..=4, ..diced }.assert_played_by_the_rules();
}
