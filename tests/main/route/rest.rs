//! Rallying, reorganising, replacements, and what casualties do to a brigade.

use super::{apart, french_victory, play, starts};

const NO_REPLACEMENTS: &str = "replacements.enabled = false";

/// A day that takes the Prussian corps from one list of hits to another. The garrison is whole.
fn prussian_hits(before: &str, after: &str) -> String {
    format!("start.prussia.unit.hits = [{before}, 10]\n{}", then_hits(after))
}

fn then_hits(after: &str) -> String {
    format!("expect.prussia.unit.hits = [{after}, 10]\n")
}

/// A day on which a worn and routed Prussian corps either does all that rest allows, or none of it.
fn worn_day(rests: bool) -> String {
    let after = if rests { "9, 5, 10, 10, 10, 9" } else { "8, 6, 10, 10, 10, 8" };
    let formed = if rests { 7 } else { 5 };
    prussian_hits("8, 6, 10, 10, 10, 8", after)
        + "start.prussia.unit.condition = ['shaken', 'routed', 'formed', 'formed', 'formed', 'formed', 'formed']\n"
        + &format!("expect.prussia.'count(unit.condition == formed)' = {formed}")
}

#[test]
fn a_corps_that_stands_still_out_of_contact_rallies_reorganises_and_is_reinforced_without_a_die() {
    play(&[&starts(7, 9)], &[&worn_day(true)]);
}

#[test]
fn moving_one_square_forfeits_the_days_rest() {
    play(&[&apart(), "policies.prussian = { order = 'advance', pace = 1 }"], &[&worn_day(false)]);
}

#[test]
fn contact_at_dawn_or_at_dusk_forfeits_the_days_rest() {
    play(&["policies.french.order = 'retreat'"], &[&worn_day(false)]);
    play(&[&apart(), "policies.french.order = 'advance'", "battle.when = false"], &[&worn_day(false)]);
}

#[test]
fn reorganising_moves_infantry_casualties_above_400_to_the_brigade_with_most() {
    play(&[&apart(), NO_REPLACEMENTS], &[&prussian_hits("7, 9, 6, 8, 7, 5", "9, 9, 3, 9, 7, 5")]);
}

#[test]
fn reorganising_leaves_the_worst_brigade_a_hit_unless_it_may_be_used_up() {
    play(&[&apart(), NO_REPLACEMENTS], &[&prussian_hits("6, 5, 4, 10, 10, 10", "6, 8, 1, 10, 10, 10")]);
    let given = [&apart(), NO_REPLACEMENTS, "rest.reorganise.leaves = 0"];
    play(&given, &[&prussian_hits("6, 5, 4, 10, 10, 10", "6, 9, 0, 10, 10, 10")]);
}

#[test]
fn a_garrison_takes_no_part_in_reorganising_and_a_player_may_decline_it() {
    let day =
        "start.prussia.unit.hits = [7, 10, 10, 10, 10, 10, 5]\nexpect.prussia.unit.hits = [7, 10, 10, 10, 10, 10, 5]";
    play(&[&apart(), NO_REPLACEMENTS], &[day]);
    let given = [&apart(), NO_REPLACEMENTS, "policies.prussian.reorganise = false"];
    play(&given, &[&prussian_hits("7, 9, 6, 8, 7, 5", "7, 9, 6, 8, 7, 5")]);
}

#[test]
fn replacements_go_to_guns_then_cavalry_then_infantry_and_stop_at_a_tenth() {
    let first = prussian_hits("8, 9, 10, 10, 8, 8", "8, 9, 10, 10, 8, 9");
    let rest = ["8, 9, 10, 10, 9, 9", "9, 9, 10, 10, 9, 9", "9, 9, 10, 10, 9, 9"].map(then_hits);
    play(&[&apart()], &[&first, &rest[0], &rest[1], &rest[2]]);
}

#[test]
fn the_lasting_share_and_the_order_of_replacements_can_be_changed() {
    play(
        &[&apart(), "values.lasting_share = '0%'"],
        &[&prussian_hits("9, 10, 10, 10, 10, 10", "10, 10, 10, 10, 10, 10")],
    );
    play(&[&apart(), "values.lasting_share = '20%'"], &[&prussian_hits("7, 8, 10, 10, 8, 8", "8, 8, 10, 10, 8, 8")]);
    let infantry_first = "replacements.priority = ['infantry', 'artillery', 'cavalry']";
    play(&[&apart(), infantry_first], &[&prussian_hits("8, 10, 10, 10, 8, 8", "9, 10, 10, 10, 8, 8")]);
}

#[test]
fn each_tenth_of_casualties_is_one_off_a_combat_test() {
    let day = "start.prussia.unit.hits = [9, 8, 7, 10, 9, 2, 10]\n\
               dice.battle.roll = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]\n\
               expect.france.battle.margin = '24 - (3 + 2 + 1 + 4 + 3 + 0)'";
    play(&["battle.losses = { winner = 0, draw = 0, loser = 0 }"], &[day]);
}

#[test]
fn each_tenth_of_casualties_is_one_off_a_morale_test() {
    let day = "losses.prussia = [1, 2, 3, 4, 0, 0, 0]\ndice.rest.morale.score = [4, 4, 4, 4]\n\
               expect.prussia.unit.condition = ['formed', 'formed', 'shaken', 'routed', 'formed', 'formed', 'formed']";
    play(&["rest.morale.enabled = true"], &[&french_victory(day)]);
}

#[test]
fn a_routed_brigade_misses_the_next_battle_and_a_shaken_one_fights_badly() {
    let day = "start.prussia.unit.condition = ['shaken', 'routed', 'formed', 'formed', 'formed', 'formed', 'formed']\n\
               dice.battle.roll = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4]\n\
               expect.france.battle.margin = '4 + shaken_penalty'";
    play(&["battle.losses = { winner = 0, draw = 0, loser = 0 }"], &[day]);
}
