//! `change(enemy.NAME, ...)` and `take`.

use super::{BY_ROUNDS, WITH_A_BYE, assert_about, assert_tells, failures, outcome, played, raid};
use crate::parameters::agrees;

const GOLD: [&str; 2] = ["blue.track.gold", "red.track.gold"];

/// What each has after one rule, in which each takes its own actions.
#[track_caller]
fn gold_after(track: &str, blue: &str, red: &str) -> [f64; 2] {
    let rule = format!(
        "tracks.side.purse = {{ start = 10, {track} }}\nhouse_rules.x = {{ at = 'after_battle', do = [{blue}] }}\n\
         sides.red.house_rules.x.do = [{red}]"
    );
    outcome(&[&rule], ["blue.track.purse", "red.track.purse"])
}

#[test]
fn changes_to_the_enemy_are_unseen_until_their_sum_lands_and_is_held_once() {
    let there_and_back = "'change(enemy.purse, -50)', 'change(enemy.purse, 53)', 'set(side.purse, enemy.purse + 1)'";
    assert_eq!(gold_after("min = 0, max = 20", there_and_back, ""), [11.0, 13.0]);
    assert_eq!(gold_after("max = 20", "'change(enemy.purse, 8)'", "'set(side.purse, 15)'"), [10.0, 20.0]);
    assert_eq!(gold_after("min = 0", "'change(enemy.purse, 1)'", "'change(enemy.purse, -30)'"), [0.0, 11.0]);
}

#[test]
fn takes_share_what_the_enemy_had_above_its_min_before_the_rule() {
    let twice = "'take(purse, 6)', 'take(purse, 6)'";
    assert_eq!(gold_after("min = 3", twice, ""), [17.0, 3.0]);
    assert_eq!(gold_after("min = -1", twice, ""), [21.0, -1.0]);
    assert_eq!(gold_after("", twice, "'change(side.purse, 5)'"), [20.0, 5.0]);
    assert_eq!(gold_after("", twice, "'take(purse, 99)'"), [10.0, 10.0]);
    assert_eq!(gold_after("", "'take(purse, 3)', 'take(purse, 2 - side.purse)'", ""), [13.0, 7.0]);
}

#[test]
fn a_take_neither_makes_nor_loses_any() {
    assert_eq!(gold_after("min = 0", "'take(purse, 9)'", "'change(side.purse, -8)'"), [12.0, 0.0]);
    assert_eq!(gold_after("", "'take(purse, 9)'", "'change(side.purse, -8)'"), [19.0, -7.0]);
    assert_eq!(gold_after("max = 14", "'take(purse, 9)'", ""), [14.0, 6.0]);
}

#[test]
fn a_take_by_dice_has_the_exact_odds() {
    let results =
        played(raid(&["sides.blue.house_rules.x = { at = 'after_battle', do = ['take(gold, 2d6)'] }"]), 20_000);
    // Of 36 rolls, two are 1 over the limit and one is 2 over.
    assert_about(&results, "blue.track.gold", 17.0 - 4.0 / 36.0);
    assert_about(&results, "red.track.gold", 3.0 + 4.0 / 36.0);
}

#[test]
fn they_work_in_blocks_repeats_tables_choices_and_rounds() {
    let nested = r#"
        tables.loot = { roll = "d6", "1-6" = ["choose(spoils)"] }
        choices.spoils.coin = ["take(gold, 1)", "change(enemy.gold, 10)", "change(campaign.pot, 1)"]
        sides.blue.house_rules.x = { at = "turn_end", each = "unit", do = [{ repeat = 2, do = ["roll(loot)"] }] }"#;
    assert_eq!(outcome(&[nested], [GOLD[0], GOLD[1], "track.pot"]), [16.0, 64.0, 6.0]);
    let each_round = "sides.blue.house_rules.x = { at = 'round_end', do = ['take(gold, ceil(enemy.gold / 2))'] }";
    assert_eq!(outcome(&[BY_ROUNDS, each_round], GOLD), [19.0, 1.0]);
}

#[test]
fn they_work_in_the_actions_of_other_rules_and_on_stores_and_commanders() {
    // Blue's three units and Red's two all charge, in each of three rounds.
    let melee = "battle.melee = { attack = 0, do = ['change(campaign.pot, 1)', 'take(gold, 1)'] }";
    assert_eq!(outcome(&[BY_ROUNDS, melee], [GOLD[0], GOLD[1], "track.pot"]), [13.0, 7.0, 15.0]);
    let glory = "battle.melee = { attack = 0, do = ['change(side.gold, 1)'] }";
    assert_eq!(outcome(&[BY_ROUNDS, glory], GOLD), [19.0, 16.0]);
    let supply = r#"
        supply.stores.food = { start = 9, unit_uses = 1, unit_short = ["take(food, 2)"] }
        sides.blue.supply.stores.food.start = 1"#;
    assert_eq!(outcome(&[supply], ["blue.store.food", "red.store.food"]), [4.0, 3.0]);
    let command = "command = { commanders.chief.value = 5, in_hand = ['change(enemy.chief, -1)'] }";
    assert_eq!(outcome(&[command], ["blue.command.chief", "red.command.chief"]), [3.0, 2.0]);
}

#[test]
fn a_side_with_no_battle_neither_gives_nor_gets() {
    let rule = "house_rules.x = { at = 'turn_end', do = ['change(enemy.gold, 100)', 'take(gold, side.units)'] }";
    assert_eq!(outcome(&[WITH_A_BYE, rule], [GOLD[0], GOLD[1], "green.track.gold"]), [111.0, 109.0, 10.0]);
    assert_eq!(outcome(&["battle.when = false", rule], GOLD), [10.0, 10.0]);
    assert_tells(&[WITH_A_BYE, rule], &["Green has no battle, so nothing changes hands"]);
}

#[test]
fn the_trace_tells_what_is_claimed_and_what_lands() {
    let rule = |actions: &str| format!("sides.blue.house_rules.x = {{ at = 'turn_end', do = [{actions}] }}");
    assert_tells(
        &[&rule("'take(gold, 12)', 'change(enemy.gold, 3)', 'change(campaign.pot, -1)'")],
        &[
            "Blue claims 12 gold from Red",
            "Blue adds 3 to Red's gold",
            "Blue takes 1 off the campaign's pot",
            "Blue takes 10 gold from Red, which has no more to give",
            "Blue: gold is now 20",
            "Red: gold is now 3",
            "The campaign: pot is now -1",
        ],
    );
    let full = ["tracks.side.gold.max = 12", &rule("'take(gold, 5)'")];
    assert_tells(&full, &["Blue takes 2 gold from Red, and can hold no more"]);
    assert_tells(&[&rule("'take(gold, 5)'")], &["Blue takes 5 gold from Red"]);
}

#[test]
fn a_worked_example_can_give_a_take_its_dice() {
    let example = r#"
        house_rules.x = { at = "after_battle", when = "side.result == winner", do = ["take(gold, 2d6)"] }
        [examples.plunder]
        start.blue.side.gold = 30
        result = { blue = "loser", red = "winner" }
        dice."house_rules.x" = [6, 5]
        expect = { blue.side.gold = 19, red.side.gold = 21 }"#;
    assert_eq!(failures(&[example]), [""; 0]);
}

#[test]
fn a_sweep_gives_what_each_of_its_points_does_alone() {
    let rules = r#"
        turns = 3
        battle.roll = "d6"
        values = { ransom = 2, odds = "30%" }
        house_rules.x = { at = "turn_end", when = "side.result == winner", do = ["take(gold, ransom * d3)", "change(campaign.pot, ransom)"] }
        house_rules.y = { at = "turn_end", each = "unit", pick = 1, when = "chance(odds)", do = ["change_sides()"] }"#;
    let scenario = raid(&[rules]).unwrap();
    for dial in ["values.ransom=0,1,2,9", "values.odds=0%,10%,50%", "tracks.campaign.pot=0,5"] {
        assert!(agrees(&scenario, &[dial.parse().unwrap()], 1).is_some(), "{dial}");
    }
    crate::optimised::assert_optimising_changes_nothing("transfers", &scenario);
}
