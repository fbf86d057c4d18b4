//! Tracks of the campaign, and house rules that act once.

use musterroll::Scenario;

use super::{BY_ROUNDS, RAID, WITH_A_BYE, assert_about, assert_tells, failures, means, outcome, played, raid};
use crate::binary::{Desk, assert_says};

#[test]
fn every_sides_changes_land_together_and_are_held_once() {
    let rule = r#"
        turns = 3
        tracks.campaign.pot = { start = 1, min = 0, max = 8 }
        [house_rules.x]
        at = "turn_end"
        do = ["change(campaign.pot, if side.name == blue then 23 else -20)", "set(side.gold, campaign.pot)"]"#;
    let results = played(raid(&[rule]), 10);
    let course = results.course(None, "track.pot").unwrap();
    assert_eq!(course.points.iter().map(|point| point.mean.value).collect::<Vec<_>>(), [1.0, 4.0, 7.0, 8.0]);
    assert_eq!(means(&results, ["track.pot", "blue.track.gold", "red.track.gold"]), [8.0, 7.0, 7.0]);
}

#[test]
fn a_track_of_the_campaign_can_be_a_word_or_a_flag_or_last_a_turn() {
    let rules = r#"
        turns = 4
        [tracks.campaign]
        season = { options = ["spring", "summer", "autumn"] }
        truce = false
        fires = { lasts = "turn" }
        [house_rules]
        x = { at = "turn_end", each = "campaign", do = ["change(campaign.season, 1)", "set(campaign.truce, turn > 3)"] }
        y = { at = "turn_end", do = ["change(campaign.fires, 1)"] }
        [measures]
        late = "campaign.season == autumn and campaign.truce"
        burning = "campaign.fires""#;
    assert_eq!(outcome(&[rules], ["red.late", "red.burning", "track.truce"]), [1.0, 2.0, 1.0]);
}

#[test]
fn its_rule_acts_once_and_at_a_battles_moments_only_if_there_is_one() {
    let pot = |layer: &str, keys: &str| {
        let rule = format!("house_rules.x = {{ each = 'campaign', do = ['change(campaign.pot, 1)'], {keys} }}");
        outcome(&["turns = 4", layer, &rule], ["track.pot"])[0]
    };
    assert_eq!(pot(WITH_A_BYE, "at = 'turn_start'"), 4.0);
    assert_eq!(pot(WITH_A_BYE, "at = 'after_battle'"), 4.0);
    assert_eq!(pot("battle.when = 'turn == 2'", "at = 'after_battle'"), 1.0);
    assert_eq!(pot("battle.when = 'turn == 2'", "at = 'turn_end', when = 'not battle.fought'"), 3.0);
    assert_eq!(pot(BY_ROUNDS, "at = 'round_start', when = 'battle.round > 1'"), 8.0);
    assert_eq!(pot("", "at = 'turn_end', times = 3, repeat = 'red.count(unit.hits > 0)'"), 6.0);
}

#[test]
fn its_dice_are_the_same_whichever_side_is_listed_first() {
    let pot = |first: &str, second: &str| {
        let text = format!(
            "turns = 2\ntroops.line = {{ arm = 'infantry', stands = 1 }}\ntracks.campaign.pot = 0\n\
             battle = {{ roll = 'd6', losses = {{ winner = 0, draw = 0, loser = 0 }} }}\n\
             sides = {{ {first}.units = [{{ troops = 'line' }}], {second}.units = [{{ troops = 'line' }}] }}\n\
             house_rules.x = {{ at = 'turn_start', each = 'campaign', do = ['set(campaign.pot, campaign.pot + d6)'] }}"
        );
        let results = played(Scenario::from_text("two.toml", &text), 5000);
        assert_about(&results, "track.pot", 7.0);
        means(&results, ["track.pot"])
    };
    assert_eq!(pot("blue", "red"), pot("red", "blue"));
}

#[test]
fn its_rule_can_hand_one_roll_to_the_sides_that_take_part() {
    let rule = r#"
        measures.alike = "blue.gold == red.gold and blue.gold == 10 + campaign.pot"
        [house_rules.x]
        at = "after_battle"
        each = "campaign"
        rolls.prize = "d6"
        do = [{ each = "side", do = ["change(side.gold, prize)"] }, "set(campaign.pot, prize)"]"#;
    let results = played(raid(&[WITH_A_BYE, rule]), 5000);
    assert_eq!(means(&results, ["blue.alike", "green.track.gold"]), [1.0, 10.0]);
    assert_about(&results, "red.track.gold", 13.5);
}

#[test]
fn it_is_traced_charted_and_written_with_all_for_its_side() {
    let rule = "house_rules.x = { at = 'turn_end', each = 'campaign', do = ['set(campaign.pot, 4)', 'change(campaign.pot, 2)'] }";
    let lines = ["The campaign: pot is now 4", "The campaign adds 2 to its pot", "The campaign: pot is now 6"];
    assert_tells(&[rule], &lines);
    let desk = Desk::with(&[("raid.toml", &format!("{RAID}{rule}"))]);
    assert_says(&desk.run("run raid.toml --runs 10 --out out"), "ot at the end");
    assert_says(&desk.read("out/tracks.svg"), "Pot: on average it goes from 0 to 6");
    let rows = desk.rows("out/summary.csv");
    let sides = rows.iter().filter(|row| row.values().any(|cell| cell == "track.pot")).map(|row| &row["side"]);
    assert_eq!(sides.collect::<Vec<_>>(), ["all"]);
}

#[test]
fn a_worked_example_starts_and_expects_it() {
    let example = |expected: i32| {
        format!(
            "house_rules.x = {{ at = 'turn_end', do = ['change(campaign.pot, 2)'] }}\n\
             examples.stakes = {{ start.campaign.pot = 5, expect.campaign.pot = {expected} }}"
        )
    };
    assert_eq!(failures(&[&example(9)]), [""; 0]);
    assert_says(&failures(&[&example(7)])[0], "`campaign.pot`: expected 7, but it is 9");
}

#[test]
fn a_side_called_campaign_and_a_value_called_take_keep_their_meaning() {
    let text = r#"
        turns = 1
        values.take = 3
        troops.line = { arm = "infantry", stands = 5 }
        sides = { campaign.units = [{ troops = "line" }], red.units = [{ troops = "line", count = 2 }] }
        battle = { roll = "d6", losses = { winner = "take", draw = "take", loser = "take" } }
        measures.left = "campaign.hits"
        examples.one = { start.campaign.unit.hits = [4], result.campaign = "draw", expect.campaign.side.hits = 4 }"#;
    let scenario = Scenario::from_text("old.toml", text).unwrap();
    assert!(musterroll::check(&scenario, &musterroll::Options::with_runs(10)).unwrap().passed());
    assert_eq!(means(&played(Ok(scenario), 10), ["red.left"]), [2.0]);
}
