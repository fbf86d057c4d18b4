//! Units that live on at 0.

use super::{blues, loaded, played, told};
use crate::binary::{assert_near, assert_says};

/// Blue's horse loses all its 4 hits in the first of three battles.
fn fallen(lives_on: &str, more: &str) -> String {
    format!(
        "turns = 3\nbattle.losses.winner = 'if unit.troops == horse and turn == 1 then 4 else 0'\n\
         troops.horse.lives_on = '{lives_on}'\nmeasures.units = 'side.units'\n{more}"
    )
}

#[test]
fn it_stays_for_as_long_as_its_formula_holds() {
    assert_eq!(blues(&fallen("true", ""), ["units", "survives.horse", "final_hits"]), [3.0, 1.0, 20.0]);
    assert_eq!(blues(&fallen("turn < 3", ""), ["units", "survives.horse"]), [2.0, 0.0]);
    let story = told(&fallen("turn < 3", ""));
    assert_eq!(story.matches("Blue horse has no hits left, but lives on").count(), 2);
    assert_eq!(story.matches("Blue horse is destroyed").count(), 1);
}

#[test]
fn its_dice_are_rolled_once_a_turn() {
    let survives = played(&fallen("d6 >= 3", ""), 20_000).get("blue.survives.horse").unwrap();
    assert_near(survives.value, (2.0_f64 / 3.0).powi(3), 0.013);
}

#[test]
fn every_rule_that_gives_hits_can_refill_it() {
    for refill in [
        "replacements = { when = 'turn == 3', troops.horse = 2 }",
        "house_rules.refit = { at = 'turn_end', each = 'unit', when = 'unit.hits == 0', do = ['restore(2 * (turn == 3))'] }",
        "tracks.side.gold = 2\nbuying = { purse = 'gold', repair = 1, when = 'turn == 3' }",
    ] {
        assert_eq!(blues(&fallen("true", refill), ["final_hits"]), [22.0], "{refill}");
        assert_eq!(blues(&fallen("false", refill), ["final_hits"]), [20.0], "{refill}");
        assert_eq!(loaded(&fallen("true", refill)).warnings(), [""; 0]);
    }
    let merge = "sides.blue.units = [{ troops = 'horse' }, { troops = 'horse', name = 'b' }]\nmerging = {}\n\
        sides.blue.policy = 'p'\npolicies.p.disband = 'turn == 2 and unit.hits > 0'";
    let layer = fallen("true", merge).replace("unit.troops == horse", "unit.name != b");
    assert_eq!(blues(&layer, ["survives.horse", "survives.b", "final_hits"]), [1.0, 0.0, 4.0]);
}

#[test]
fn it_misses_battles_but_keeps_its_side_in_the_campaign() {
    let count = "sides.blue.battle.roll = 'if side.units == 3 then 9 else -9'";
    assert_eq!(blues(&fallen("true", count), ["battles_won"]), [1.0]);
    let alone = "sides.blue.units = [{ troops = 'horse' }]";
    assert_eq!(blues(&fallen("true", alone), ["eliminated", "battles_fought", "battles_won"]), [0.0, 3.0, 1.0]);
    assert_says(&told(&fallen("true", alone)), "Blue fields no unit, and gives up the battle");
    assert_eq!(blues(&fallen("side.hits > 0", alone), ["eliminated", "battles_fought"]), [1.0, 1.0]);
}
