//! `change_sides()`.

use musterroll::{Options, Scenario, run};

use super::{BY_ROUNDS, WITH_A_BYE, assert_tells, failures, means, outcome, played, raid};
use crate::binary::assert_says;

const HITS: [&str; 2] = ["blue.final_hits", "red.final_hits"];

fn saxons_go(at: &str, before: &str) -> String {
    format!(
        "[house_rules.treason]\nat = '{at}'\neach = 'unit'\nwhen = 'unit.name == saxons'\ndo = [{before} 'change_sides()']"
    )
}

#[test]
fn a_unit_goes_over_with_its_hits_tracks_and_name_and_is_accounted_for() {
    let layer = r#"
        sides.blue.room.horse = 0
        tracks.unit = { scars = 0, mood = { options = ["calm", "sour"], lasts = "turn" } }
        sides.blue.tracks.unit.pay = 7
        sides.red.tracks.unit.debt = 9
        sides.blue.victory.points = "sum(unit.pay)"
        sides.red.victory.points = "sum(unit.debt)"
        sides.red.officers = { wounds = 2 }
        measures.as_it_was = """any(unit.name == saxons and unit.hits == 3 and unit.full == 4 and unit.scars == 2
            and unit.mood == sour and unit.morale == 5 and unit.arm == cavalry)""""#;
    let rule = saxons_go("turn_end", "'set(unit.scars, 2)', 'set(unit.mood, sour)', 'set(unit.morale, 5)',");
    let results = played(raid(&[layer, &rule]), 10);
    assert_eq!(means(&results, HITS), [21.0, 6.0]);
    assert_eq!(means(&results, ["blue.as_it_was", "red.as_it_was", "blue.track.unit.pay"]), [1.0, 0.0, 28.0]);
    assert_eq!(means(&results, ["blue.gained_from_treason", "red.lost_to_treason"]), [3.0, 3.0]);
    assert_eq!(outcome(&["turns = 2", &saxons_go("turn_end", "")], HITS), [18.0, 9.0]);
}

#[test]
fn what_a_rule_keeps_of_it_goes_too_though_the_sides_have_other_rules() {
    let layer = r#"
        supply.stores.food = { start = 0, unit_uses = "unit.name == saxons" }
        sides.blue.officers = { wounds = 2 }
        measures.hungry = "count(unit.short_of_food)""#;
    assert_eq!(outcome(&[layer, &saxons_go("turn_end", "")], ["blue.hungry", "red.hungry"]), [1.0, 0.0]);
}

#[test]
fn a_captive_that_is_patched_up_is_not_regained_by_its_old_side() {
    let captives = "battle = { roll = 'side.name == blue', losses = { winner = 0, draw = 0, loser = 1 } }
        sides.red.house_rules.x = { at = 'after_battle', each = 'unit', do = ['restore(1)', 'change_sides()'] }";
    assert_eq!(outcome(&[captives], ["red.effective_recovery"]), [0.0]);
}

#[test]
fn it_stays_until_the_rule_ends_and_only_the_living_go() {
    let rule = "sides.red.house_rules.x = { at = 'turn_end', each = 'unit', \
                do = ['change_sides()', 'lose(1)', 'change(side.gold, side.units)'] }";
    assert_eq!(outcome(&[rule], [HITS[0], "red.track.gold", "red.eliminated"]), [25.0, 14.0, 1.0]);
    assert_eq!(outcome(&[&saxons_go("turn_end", "'remove()',")], HITS), [18.0, 6.0]);
}

#[test]
fn whole_armies_can_change_places_turn_after_turn_but_not_on_a_bye() {
    let rule = "house_rules.x = { at = 'turn_end', each = 'unit', do = ['change_sides()'] }";
    assert_eq!(outcome(&["turns = 5", rule], HITS), [9.0, 18.0]);
    assert_eq!(outcome(&[WITH_A_BYE, rule], [HITS[0], HITS[1], "green.final_hits"]), [9.0, 18.0, 6.0]);
    assert_eq!(outcome(&["turns = 2", WITH_A_BYE, rule], [HITS[0], HITS[1], "green.final_hits"]), [6.0, 18.0, 9.0]);
}

#[test]
fn one_that_goes_over_in_a_battle_fights_for_its_new_side() {
    // The Saxons strike Blue in the first round, and Red in the other two.
    let rule = "battle.attack = 'unit.arm == cavalry'\nsides.red.house_rules.x = { at = 'round_end', each = 'unit', \
                when = 'unit.arm == cavalry', do = ['change_sides()'] }";
    let results = played(raid(&[BY_ROUNDS, rule]), 10);
    assert_eq!(means(&results, HITS), [20.0, 4.0]);
    assert_eq!(means(&results, ["blue.lost_to_battle", "blue.gained_from_turncoats"]), [1.0, 3.0]);
    assert_eq!(means(&results, ["red.lost_to_battle", "red.lost_to_turncoats"]), [2.0, 3.0]);
}

#[test]
fn raised_units_and_those_of_an_enemy_raised_afresh_can_all_come_over() {
    let rule = "turns = 15\nsides.red.house_rules.x = { at = 'turn_end', each = 'unit', when = 'unit.arm == cavalry', \
                do = ['change_sides()'] }";
    assert_eq!(outcome(&[rule, "sides.red.afresh = true"], [HITS[0]]), [18.0 + 15.0 * 3.0]);
    let raising = "sides.red.house_rules.y = { at = 'turn_start', do = ['raise(horse)'] }";
    assert_eq!(outcome(&[rule, raising], HITS), [21.0 + 15.0 * 4.0, 6.0]);
}

#[test]
fn units_that_are_bought_to_replace_those_that_left_can_come_over_too() {
    let layer = r#"
        turns = 6
        troops.horse.cost = 1
        sides.red.units = [{ troops = "line" }, { troops = "horse" }]
        sides.red.buying = { purse = "gold", most_units = 2 }
        [sides.red.house_rules.x]
        at = "after_battle"
        each = "unit"
        when = "unit.arm == cavalry"
        do = ["change_sides()"]"#;
    assert_eq!(outcome(&[layer], [HITS[0]]), [18.0 + 6.0 * 4.0]);
}

#[test]
fn it_is_traced_and_can_be_worked_as_an_example() {
    let rule = saxons_go("turn_end", "");
    assert_tells(&[&rule], &["Red saxons goes over to Blue with 3 hits, as its turncoat horse 1"]);
    let example =
        "examples.one = { start.red.unit.hits = [6, 2], expect = { blue.side.hits = 20, red.side.units = 1 } }";
    assert_eq!(failures(&[&rule, example]), [""; 0]);
}

#[test]
fn a_side_that_can_hold_no_more_stops_the_run_and_names_the_mend() {
    // The one side that always wins is sent 80 units in all, and has places for 72.
    let league = |room: u32| {
        let text = format!(
            "turns = 10\ntroops.line = {{ arm = 'infantry', stands = 1 }}\n\
             sides.gang = {{ players = 15, afresh = true, units = [{{ troops = 'line', count = 8 }}] }}\n\
             sides.boss = {{ units = [{{ troops = 'line' }}], room.line = {room} }}\n\
             battle = {{ roll = 'side.name == boss', losses = {{ winner = 0, draw = 0, loser = 0 }} }}\n\
             house_rules.x = {{ at = 'turn_end', each = 'unit', when = 'side.result == loser', do = ['change_sides()'] }}"
        );
        run(&Scenario::from_text("league.toml", &text).unwrap(), &Options::with_runs(1))
    };
    let error = league(0).err().unwrap().to_string();
    assert_says(&error, "more units of `line` have gone over to Boss than it can hold");
    assert_says(&error, "the limit here is 72 at a time; raise it with `room.line = 144`");
    assert_eq!(means(&league(80).unwrap(), ["boss.final_hits"]), [81.0]);
}
