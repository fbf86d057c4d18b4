//! What is said of transfers that cannot be made, or that look like slips.

use super::{WITH_A_BYE, raid};
use crate::binary::assert_says;

fn rule(keys: &str) -> String {
    format!("house_rules.x = {{ at = 'turn_end', {keys} }}")
}

#[track_caller]
fn assert_refused(layers: &[&str], expected: &str) {
    assert_says(&raid(layers).err().unwrap_or_else(|| panic!("{layers:?} was accepted")).to_string(), expected);
}

#[test]
fn an_action_that_cannot_be_taken_is_refused_with_its_mend() {
    let tracks = "tracks.side = { brave = false, mood.options = ['calm', 'sour'] }\nchoices.pay.now = []\n\
                  measures.spirit = 'side.brave and side.mood == calm'";
    for (keys, expected) in [
        ("do = ['set(enemy.gold, 1)']", "add to it with `change(enemy.gold, ...)`"),
        ("do = ['set(campaign.pot, 1)']", "set it in a house rule with `each = \"campaign\"`"),
        ("do = ['change(campaign.pott, 1)']", "did you mean `campaign.pot`?"),
        ("do = ['change(enemy.glod, 1)']", "did you mean `enemy.gold`?"),
        ("do = ['change(enemy.hits, 1)']", "`enemy.hits` cannot be set"),
        ("do = ['change(enemy.brave, 1)']", "`enemy.brave` is a yes or no"),
        ("do = ['change(red.gold, 1)']", "`red.gold` cannot be changed"),
        ("do = ['take(enemy.gold, 1)']", "write it like take(gold, 2d6)"),
        ("do = ['take(mood, 1)']", "`mood` is not a number"),
        ("do = ['take(gold, -3)']", "write the amount taken as a number above 0"),
        ("do = ['change_sides()']", "needs a unit, but a side is acting here"),
        ("do = [{ each = 'campaign', do = [] }]", "make this a house rule of its own"),
        ("each = 'campaign', do = ['set(campaign.pot, side.hits)']", "name a side, as in `blue.hits`"),
        ("each = 'campaign', do = ['set(campaign.pot, sum(unit.hits))']", "does not say whose units it runs over"),
        ("each = 'campaign', do = ['change(side.gold, 1)']", "needs a side, but the whole campaign is acting"),
        ("each = 'campaign', do = ['take(gold, 1)']", "needs a side"),
        ("each = 'campaign', do = ['raise(line)']", "needs a side"),
        ("each = 'campaign', do = ['choose(pay)']", "needs a side"),
    ] {
        assert_refused(&[tracks, &rule(keys)], expected);
    }
}

#[test]
fn the_enemy_must_be_known_and_have_the_track() {
    let early = "schedule = 'random'\nhouse_rules.x = { at = 'turn_start', do = ['take(gold, 1)'] }";
    assert_refused(&[WITH_A_BYE, early], "there is no enemy to act on yet");
    let own = "[sides.blue]\ntracks.side.loot = 0\nhouse_rules.x = { at = 'turn_end', do = ['take(loot, 1)'] }";
    assert_refused(&[own], "Blue may meet Red, which has no `loot`");
}

#[test]
fn what_is_the_campaigns_cannot_be_one_sides() {
    assert_refused(&["sides.red.tracks.campaign.pot = 3"], "`campaign.pot` is the whole campaign's, not one side's");
    let once = rule("each = 'campaign', do = ['set(campaign.pot, 1)']");
    assert_refused(&[&once, "sides.red.house_rules.x.enabled = false"], "`x` is the whole campaign's, not one side's");
    assert_refused(&["sides.campaign.units = [{ troops = 'line' }]"], "a side cannot be called `campaign`");
}

#[test]
fn slips_are_warned_of() {
    let warnings = |layers: &[&str]| raid(layers).unwrap().warnings().join("\n");
    assert_refused(&["tracks.campaign.kitty = 3"], "[tracks.campaign] has no `kitty`, and nothing would use one");
    let unread = ["tracks.campaign.omens = 0", &rule("do = ['change(campaign.omens, 1)']")];
    assert_says(&warnings(&unread), "`campaign.omens` is changed here, but no formula reads it");
    let endless = rule("repeat_while = 'enemy.gold > 0', do = ['take(gold, 1)']");
    assert_says(&warnings(&[&endless]), "this does not see what the actions do to `enemy.gold`");
    let too_high = ["tracks.campaign.pot = { max = 5 }", &rule("when = 'campaign.pot > 5', do = ['take(gold, 1)']")];
    assert_says(&warnings(&too_high), "`campaign.pot > 5` is never true");
    assert_says(&warnings(&["victory.points = 'campaign.pot'"]), "every side scores `campaign.pot`");
    assert_eq!(warnings(&["victory.points = 'side.gold'", &rule("do = ['take(gold, d6)']")]), "");
}
