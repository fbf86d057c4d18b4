//! Slips are never played in silence, and what only looks like one is let be.

mod lawful;
mod layers;
mod stores;

use musterroll::{Error, Options, Scenario, check};

use crate::binary::assert_says;

fn over_starter(layer: &str) -> Result<Scenario, Error> {
    Scenario::from_text("my.toml", &format!("extends = 'starter'\n{layer}"))
}

/// The errors or else the warnings that loading a scenario and playing a few campaigns of it give.
fn said_of(scenario: Result<Scenario, Error>) -> String {
    let checkup = scenario.and_then(|scenario| check(&scenario, &Options::with_runs(8)));
    checkup.map_or_else(|error| error.to_string(), |checkup| checkup.scenario.warnings().join("\n"))
}

#[track_caller]
fn refusal(layer: &str) -> String {
    let refusal = over_starter(layer).err().unwrap_or_else(|| panic!("this was accepted:\n{layer}")).to_string();
    assert_eq!(refusal.matches("error:").count(), 1, "{refusal}");
    refusal
}

#[test]
fn each_slip_of_a_newcomer_gets_one_message_with_its_line() {
    let table = include_str!("newcomers.txt").replace('\r', "");
    let slips: Vec<_> = table.split("\n\n").filter_map(|slip| slip.trim().split_once("\n=> ")).collect();
    assert!(slips.len() > 150, "the table was not read");
    let mishandled = slips.into_iter().filter_map(|(layer, expected)| {
        let ((level, words), said) = (expected.split_once(' ').unwrap(), said_of(over_starter(layer)));
        let messages = said.lines().filter(|line| line.starts_with("error:") || line.starts_with("warning:")).count();
        let is_right = messages == 1 && said.starts_with(level) && said.contains(words) && said.contains("my.toml:");
        (!is_right).then(|| format!("{layer}\nshould give {expected}\nbut gave {said}\n"))
    });
    let mishandled: Vec<_> = mishandled.collect();
    assert!(mishandled.is_empty(), "{}", mishandled.join("\n"));
}

#[test]
fn a_range_is_no_loss() {
    assert_says(&refusal("battle.losses.loser = '2-12'"), "dice such as `2d6`");
    assert_says(&refusal("battle.losses.loser = '2 - 12'"), "dice such as `2d6`");
}

#[test]
fn a_mistyped_value_is_refused_with_the_one_that_was_meant() {
    assert_says(&refusal("[values]\nhits_per_pips = 5"), "did you mean `hits_per_pip`?");
}

#[test]
fn a_side_in_capitals_is_no_third_side() {
    assert_says(&refusal("[sides.Blue]\nunits = [{ troops = 'line', count = 9 }]"), "did you mean `blue`?");
}

#[test]
fn turns_under_a_heading_are_to_be_moved_up() {
    assert_says(&refusal("[values]\nhits_per_pip = 20\nturns = 12"), "move this line above the first heading");
}

#[test]
fn hits_are_not_compared_with_a_bare_share() {
    assert_says(&refusal("policies.merge_early.disband = 'unit.hits <= 33%'"), "`33% * unit.full`");
}

#[test]
fn men_are_given_for_all_troops_in_play_or_for_none() {
    assert_says(&refusal("troops.line.men_per_hit = 40"), "`troops.horse.men_per_hit = ...`");
    let militia = "troops.line.men_per_hit = 40\ntroops.horse.men_per_hit = 20\ntroops.militia = { arm = 'infantry', stands = 2 }";
    assert_eq!(said_of(over_starter(militia)), "");
    let raised = format!("{militia}\nhouse_rules.levy = {{ at = 'turn_end', do = ['raise(militia)'] }}");
    assert_says(&refusal(&raised), "`troops.militia.men_per_hit = ...`");
}

#[test]
fn four_sides_fight_two_battles_and_never_one() {
    let sides = "sides.c.units = [{ troops = 'line' }]\nsides.d.units = [{ troops = 'line' }]";
    let four = refusal(&format!("schedule = [[['blue', 'red', 'c', 'd']]]\n{sides}"));
    assert_says(&four, "a battle is between two sides, and this names 4");
    assert_eq!(said_of(over_starter(&format!("schedule = [[['blue', 'red'], ['c', 'd']]]\n{sides}"))), "");
}
