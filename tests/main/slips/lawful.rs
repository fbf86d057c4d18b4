//! What looks like a slip, but is meant.

use musterroll::Scenario;
use musterroll::campaign::whole_scenarios;

use super::{over_starter, said_of};

#[test]
fn what_is_meant_loads_without_a_word() {
    let two_more = |one, other| {
        format!("turns = 6\nsides.{one}.units = [{{ troops = 'line' }}]\nsides.{other}.units = [{{ troops = 'line' }}]")
    };
    let layers = [
        "battle.losses.loser = 0",
        "battle.losses = { winner = '1d6 - 1', draw = '1d6-3', loser = '0d6' }",
        "battle.losses.loser = 'd6-d6'",
        "battle.losses.loser = '6 - 2'",
        "battle.losses.loser = '7-2*side.wins'",
        "battle.losses = { loser = '30% * unit.hits', winner = 'd6 * 50%', rounding = 'down' }",
        "battle.losses = { winner = 0.5, rounding = 'dice' }",
        "values.harm = 0\nbattle.losses.loser = 'harm * d6'",
        "values.mud = -2\nbattle.losses.loser = '2d6 + mud'",
        "troops.horse.attributes.armour = 9\nbattle.losses.loser = 'd6 - unit.armour'",
        "battle.roll = -1",
        "house_rules.rally = { at = 'after_battle', each = 'unit', when = 'unit.hits == 0', do = ['restore(3)'] }",
        "battle.losses.loser = 'successes(6, d6 >= 4 and d6 >= 5)'",
        "battle.losses.loser = 'if d6 >= 3 then 0 else if d6 >= 5 then 0 else 4'",
        "battle.losses.loser = 'with(r = 2d6, if r >= 10 then 3 else if r >= 7 then 1 else 0)'",
        "battle.losses.loser = 'total(2, reroll(d6, it == 1)) + count_dice(3d6, it >= 6) + reroll(2d6, it == 2)'",
        "battle.roll = 'sum(d6) + total(side.units, 2d6) + clamp(2d6, 3, 10) + best(2, 3d6)'",
        "battle.roll = 'd6 + (side.last_result == winner)'",
        "victory.points = 'side.hits - blue.wins'",
        "endings.spent = { when = 'side.hits < 30', winner = 'enemy' }",
        "endings.spent.when = 'blue.hits < 30 or red.hits < 30'",
        "endings.spent.when = 'side.hits + enemy.hits < 60'",
        "battle.losses = { winner = false, draw = 'turn - 8' }",
        "terms.fresh = 'unit.missing == 0'\nexamples.start = { play = ['merging'], expect.blue.'count(fresh)' = 7 }",
        "battle.roll = 'd6 + d1000 / 1000'",
        "recovery.loser = '100%-30%'",
        "recovery.loser = '40% + side.wins * 5%'",
        "policies.merge_early.disband = 'unit.hits <= 33% * unit.full or unit.hits / unit.full < 20% or unit.hits == 0%'",
        "values.hits_per_pit = 9\nvariants.pits.battle.roll = 'd6 + floor(side.hits / hits_per_pit)'",
        "values.hits_per_pit = 9\nbattle.roll = 'd6 + hits_per_pit + hits_per_pip'\nvariants.plain.battle.roll = 'hits_per_pip'",
        "values.turns = 4\nturns = 'turns'",
        "measures.turns = 'turn'",
        "turns = 3",
        "values.thaw = 99\nhouse_rules.thaw = { at = 'turn_end', each = 'unit', when = 'turn >= thaw', do = ['restore(1)'] }",
        "house_rules.off = { at = 'turn_end', each = 'unit', when = false, do = ['lose(0)', 'change(unit.morale, -1)'] }\nbattle.roll = 'd6 + sum(unit.morale)'",
        "troops.line2 = { arm = 'infantry', stands = 2 }\ntroops.line_b = { arm = 'infantry', stands = 2 }",
        "policies.bold.disband = false\npolicies.hold.disband = true\nsides.red.policy = 'bold'",
        "sides.red.units = [{ troops = 'line', name = '1-2' }]\nbattle.roll = \"d6 + count(unit.name == '1-2')\"\nname = '1809-1810'",
        &two_more("red1", "red2"),
        &two_more("prussia", "russia"),
        &two_more("iran", "iraq"),
    ];
    let said = layers.map(|layer| (layer, said_of(over_starter(layer))));
    let alarms: Vec<_> =
        said.iter().filter(|(_, said)| !said.is_empty()).map(|(layer, said)| format!("{layer}\n{said}")).collect();
    assert!(alarms.is_empty(), "{}", alarms.join("\n\n"));
}

#[test]
fn the_built_in_scenarios_load_without_a_word() {
    for name in whole_scenarios() {
        assert_eq!(Scenario::open(name).unwrap().warnings(), [""; 0], "{name}");
    }
    let borrowed =
        "extends = ['rank-and-file', 'italy-1809/supply']\nbattle.roll = '2d6 - count(unit.idle) + sum(unit.pace)'";
    assert_eq!(Scenario::from_text("my.toml", borrowed).unwrap().warnings(), [""; 0]);
}
