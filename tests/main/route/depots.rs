//! Towns, garrisons, depots and hunger.

use super::{FRANCE_ATTACKS, apart, french_victory, play, starts};

/// Depots that gain nothing, so that what is drawn shows.
const STILL: &str = "route.depots.gain = 0";

/// Corps set further apart. Gifhorn moves with the Prussians, so that it stays theirs.
fn france_at(square: i64) -> String {
    starts(square, 14) + "\nroute.towns.Gifhorn.square = 14"
}

fn french(start: i64, expect: &str) -> String {
    format!("start.france.side.supply = {start}\nexpect.france.side = {{ {expect} }}")
}

#[test]
fn a_corps_that_abandons_a_town_takes_its_garrison_and_stock_and_loses_the_depot() {
    let before =
        french_victory("expect.prussia.side = { depots = 2, supply = 3 }\nexpect.prussia.'count(unit.reserve)' = 1");
    let after = "expect.prussia.side = { depots = 1, supply = 5 }\nexpect.prussia.'count(unit.reserve)' = 0\n\
                 expect.france.side = { towns = 3, depots = 2, supply = 2 }";
    play(&[FRANCE_ATTACKS], &[&before, after]);
}

#[test]
fn a_corps_that_falls_back_into_a_town_keeps_it() {
    let given = ["policies.french = { order = 'retreat', pace = 2 }"];
    play(&given, &["expect.france = { side.square = 6, side.depots = 2, 'count(unit.reserve)' = 1 }"]);
}

#[test]
fn a_new_depot_takes_a_day_and_then_gains_a_day_of_supply_daily_up_to_its_limit() {
    let given = [
        &starts(6, 12),
        "route.towns.Gifhorn.square = 17",
        "policies.prussian.order = 'depot'",
        "supply.enabled = false",
    ];
    let stock = |stock: i64| format!("expect.prussia.side = {{ to_depot = 0, depots = 3, depot_stock = {stock} }}");
    // Cremlingen starts with 4 and Gifhorn with 2, and none holds more than 6.
    play(&given, &[&stock(5 + 3), &stock(1 + 6 + 4), &stock(2 + 6 + 5)]);
}

#[test]
fn a_depot_is_set_up_only_by_a_corps_that_halts_near_enough_and_out_of_contact() {
    for (france, prussia, within, depots) in [(6, 10, 2, 3), (6, 10, 1, 2), (9, 10, 2, 2)] {
        let within = format!("route.depots.set_up_within = {within}");
        let given = [
            &starts(france, prussia),
            &within,
            "route.towns.Gifhorn.square = 17",
            "policies.prussian.order = 'depot'",
            "battle.when = false",
        ];
        play(&given, &[&format!("expect.prussia.side.depots = {depots}")]);
    }
}

#[test]
fn a_depot_exactly_three_squares_away_supplies_a_corps_and_one_four_away_does_not() {
    let stocked = "route.towns.Meinersen.depot = 6";
    play(&[&france_at(9), STILL, stocked], &[&french(2, "supply = 4, depot_stock = '4 + 3'")]);
    play(&[&france_at(10), STILL, stocked], &[&french(2, "supply = 1, depot_stock = '4 + 6'")]);
    play(&[&france_at(11), STILL, stocked, "supply.depots.range = 5"], &[&french(2, "supply = 4")]);
}

#[test]
fn an_empty_depot_gives_nothing_and_a_low_one_what_it_has() {
    play(&[&france_at(9), STILL, "route.towns.Meinersen.depot = 0"], &[&french(2, "supply = 1")]);
    play(&[&france_at(9), STILL], &[&french(1, "supply = 2, stock_in_range = 0")]);
}

#[test]
fn without_part_loads_a_depot_gives_all_that_is_lacking_or_nothing() {
    let given = [&france_at(9), STILL, "supply.depots.part_loads = false"];
    play(&given, &[&french(2, "supply = 1, stock_in_range = 2"), &french(3, "supply = 4, stock_in_range = 0")]);
}

#[test]
fn the_nearest_depot_gives_first() {
    let given = [&apart(), STILL, "policies.french = { order = 'if turn == 2 then advance else halt', pace = 1 }"];
    play(&given, &[&french(2, "supply = 4, stock_in_range = 3"), "expect.france.side.stock_in_range = 0"]);
}

#[test]
fn a_corps_draws_nothing_on_a_day_when_it_moves_or_is_in_contact() {
    play(&[&apart(), "policies.french = { order = 'advance', pace = 1 }"], &[&french(2, "supply = 1")]);
    play(&["battle.when = false"], &[&french(2, "supply = 1")]);
}

#[test]
fn a_corps_with_more_than_it_usually_carries_keeps_it_and_draws_nothing() {
    play(&[&apart(), STILL], &[&french(7, "supply = 6, depot_stock = 6")]);
}

#[test]
fn supplies_served_at_dawn_are_drawn_after_a_day_of_standing_still() {
    play(&[&apart(), "supply.at = 'turn_start'"], &[&french(2, "supply = 1"), "expect.france.side.supply = 4"]);
}

#[test]
fn the_last_ration_costs_nothing_and_each_day_after_it_400_infantry() {
    let hits = |hits: &str| format!("expect.france.unit.hits = [{hits}, 10, 10, 10]");
    let first = french(1, "supply = 0") + "\n" + &hits("10, 10, 10, 10");
    play(&[&france_at(10), "rest.enabled = false"], &[&first, &hits("9, 10, 10, 10"), &hits("9, 9, 10, 10")]);
}

#[test]
fn losses_to_hunger_are_replaced_unless_that_assumption_is_turned() {
    let days = |second: i64| {
        let starves = "start.france.side.supply = 0\nstart.france.unit.hits = [9, 9, 9, 9, 9, 9, 10]";
        let first = format!("{starves}\nexpect.france.'lowest(unit.hits)' = 8");
        [first, format!("start.france.side.supply = 4\nexpect.france.'lowest(unit.hits)' = {second}")]
    };
    for (is_replaced, hits) in [(true, 9), (false, 8)] {
        let [first, second] = days(hits);
        play(&[&france_at(10), &format!("values.hunger_is_replaced = {is_replaced}")], &[&first, &second]);
    }
}
