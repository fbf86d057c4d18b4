//! `schedule = "swiss"`.

use super::model::{Formula, League, Points, Schedule::Swiss};
use super::{LEVEL, NO_TIES, SKILL, WINS, league};

#[test]
fn small_leagues_are_paired_by_the_letter_until_long_after_all_have_met() {
    for sides in 3..=11 {
        league(sides, 2 * sides + 1, Swiss).assert_played_exactly();
        League { roll: SKILL, ..league(sides, sides, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn large_leagues_are_paired_by_the_letter() {
    for (sides, turns) in [(12, 11), (14, 13), (16, 5), (17, 19), (31, 6), (32, 34)] {
        league(sides, turns, Swiss).assert_played_exactly();
    }
}

#[test]
fn rematches_are_swapped_from_the_top_and_higher_against_higher_first() {
    // When every battle is drawn the table never moves, so rematches come early and often.
    for (sides, turns) in [(6, 5), (10, 8), (11, 5), (12, 6), (13, 7)] {
        League { roll: LEVEL, ..league(sides, turns, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn a_swapped_pair_keeps_its_place_for_later_swaps() {
    league(21, 7, Swiss).assert_played_exactly();
    League { roll: SKILL, falls: vec![(7, 1)], ..league(13, 6, Swiss) }.assert_played_exactly();
}

#[test]
fn the_table_tells_apart_fractions_large_numbers_and_tie_breaks() {
    let tables: [Points; 6] = [
        Formula("'side.wins + side.draws / 2 + side.id / 1000'", |side| {
            [1000 * side.wins + 500 * side.draws + side.id, 0, 0]
        }),
        Formula("['side.wins / max(1, side.battles)', '1 / side.id']", |side| {
            [side.wins * 720_720 / side.battles.len().max(1) as i64, -side.id, 0]
        }),
        Formula("'side.wins * 1000000000000000 + side.id'", |side| [side.wins, side.id, 0]),
        Formula(
            "['-side.defeats * 1000000000000', 'side.draws * 1000000000000', '-side.id * 1000000000000']",
            |side| [-side.defeats, side.draws, -side.id],
        ),
        Formula("['side.wins + side.byes', 'side.draws - 2', 'side.id']", |side| {
            [side.wins + side.byes, side.draws, side.id]
        }),
        Formula("['side.wins > side.defeats', '-side.id']", |side| [(side.wins > side.defeats).into(), -side.id, 0]),
    ];
    for points in tables {
        League { points, playoffs: Some(4), ..league(9, 7, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn the_eliminated_leave_the_table() {
    for sides in [6, 9, 16] {
        League { lives: 3, falls: vec![(1, 1), (4, 3)], ..league(sides, 12, Swiss) }.assert_played_exactly();
    }
}

#[test]
fn ties_in_the_table_are_diced_afresh_each_turn() {
    League { points: WINS, roll: SKILL, ..league(4, 4, Swiss) }.assert_played_by_the_rules();
    League { points: WINS, roll: SKILL, ..league(7, 4, Swiss) }.assert_played_by_the_rules();
    League { points: WINS, roll: LEVEL, ..league(5, 3, Swiss) }.assert_played_by_the_rules();
}

#[test]
fn each_campaign_has_a_table_and_a_memory_of_its_own() {
    League { points: NO_TIES, faces: 6, lives: 4, ..league(7, 8, Swiss) }.assert_played_by_the_rules();
}
