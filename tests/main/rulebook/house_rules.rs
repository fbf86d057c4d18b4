//! What a designer can say without Rust.

use musterroll::Scenario;

use super::{assert_about, by_turn, hits, mean, play, played, refusal, skirmish, told};
use crate::binary::{Desk, EVEN_ARMIES, assert_says};

/// What blue's units have after so many bloodless turns, with a house rule at the end of each.
#[track_caller]
fn after(turns: u32, rule: &str) -> [f64; 3] {
    hits(&format!("turns = {turns}\nbattle.losses.winner = 0\n[house_rules.x]\nat = 'turn_end'\n{rule}"))
}

#[test]
fn a_value_with_dice_is_rolled_once_a_campaign_and_a_term_at_each_use() {
    let summed = "turns = 3\ntracks.side.sum = 0\nhouse_rules.x = { at = 'turn_end', do = ['change(side.sum, mud)'] }\n\
                  measures.ones = 'side.sum == 3 and enemy.sum == 3'";
    assert_about(&play(&format!("{summed}\nvalues.mud = 'd2'")), "blue.ones", 0.5);
    assert_about(&play(&format!("{summed}\nterms.mud = 'd2'")), "blue.ones", 1.0 / 64.0);
}

const TRACKS: &str = r#"
turns = 3
troops.horse.attributes.speed = 2
tracks.side.glory = { start = 1, max = 6 }
tracks.unit = { miles = 0, grade = { options = ["raw", "steady", "veteran"] } }
measures.veterans = "count(unit.grade == veteran)"
house_rules.glory = { at = "after_battle", when = "side.result == winner", do = ["change(side.glory, 2)"] }
house_rules.march = { at = "turn_end", each = "unit", do = ["change(unit.miles, unit.speed)", "change(unit.grade, 1)"] }
"#;

#[test]
fn tracks_keep_within_their_limits_and_are_measured_by_turn() {
    let results = play(TRACKS);
    assert_eq!(by_turn(&results, Some("blue"), "track.glory"), [1.0, 3.0, 5.0, 6.0]);
    assert_eq!(by_turn(&results, Some("red"), "track.glory"), [1.0; 4]);
    assert_eq!(by_turn(&results, Some("blue"), "track.unit.miles"), [0.0, 2.0, 4.0, 6.0]);
    assert_eq!(mean(&results, "blue.veterans"), 3.0);
}

#[test]
fn tracks_are_charted() {
    let desk = Desk::with(&[("skirmish.toml", super::SKIRMISH)]);
    std::fs::write(desk.path("tracks.toml"), format!("extends = 'skirmish.toml'\n{TRACKS}")).unwrap();
    desk.run("run tracks.toml --runs 10 --out out");
    assert_says(&desk.read("out/tracks.svg"), "Miles: on average Blue goes from 0 to 6");
}

#[test]
fn one_roll_on_a_table_gives_all_the_actions_of_its_row() {
    let results = play(
        r#"
        tracks.unit.scars = 0
        tables.injury = { roll = "d6", "1" = ["remove()"], "2-4" = [], "5+" = ["lose(3)", "set(unit.scars, 3)"] }
        house_rules.x = { at = "turn_end", each = "unit", do = ["roll(injury)"] }
        measures.in_step = "all(unit.missing == 2 + unit.scars)"
        measures.all_gone = "side.units == 0"
        "#,
    );
    assert_about(&results, "blue.a", (3.0 * 16.0 + 2.0 * 13.0) / 6.0);
    assert_about(&results, "blue.all_gone", 1.0 / 216.0);
    assert_eq!(mean(&results, "blue.in_step"), 1.0);
}

#[test]
fn a_table_with_a_gap_or_an_overlap_names_the_faces() {
    for (table, expected) in [
        ("roll = '2d6', '2-4' = 0, '8-11' = 1", "has no row for 5 to 7, 12"),
        ("roll = 'd6', '1-4' = [], '3+' = []", "has two rows for 3 to 4"),
        ("roll = 'd66', '11-36' = 0, '42-66' = 1", "has no row for 41"),
        ("roll = 'd6 + turn', '2-' = 0, '5+' = 1", "has no row for 3 to 4"),
        ("roll = 'best(2d6)', '1-5' = 0", "has no row for 6"),
        ("roll = 'worst(2, 3d6)', '3-12' = 0", "has no row for 2"),
    ] {
        assert_says(&refusal(&format!("tables.luck = {{ {table} }}")), expected);
    }
}

#[test]
fn a_policy_answers_a_choice_and_the_first_option_is_the_default() {
    let reward = r#"
        choices.reward = { refill = ["restore(1)"], flog = ["lose(1)"] }
        house_rules.x = { at = "turn_end", each = "unit", do = ["choose(reward)"] }
    "#;
    let harsh = "sides.blue.policy = 'harsh'\npolicies.harsh.reward = 'if unit.arm == cavalry then flog else refill'";
    assert_eq!(hits(reward), [17.0, 17.0, 11.0]);
    assert_eq!(hits(&format!("{reward}\n{harsh}")), [17.0, 17.0, 9.0]);
}

#[test]
fn a_rule_may_pick_some_units_act_once_or_repeat() {
    let losing = |turns, terms: &str| after(turns, &format!("each = 'unit'\ndo = ['lose(4)']\n{terms}"));
    assert_eq!(losing(1, "pick = 1"), [14.0, 18.0, 12.0]);
    assert_eq!(losing(1, "pick = 2\nprefer = '-unit.hits'"), [14.0, 18.0, 8.0]);
    assert_eq!(losing(1, "pick = 2\nwhen = 'unit.arm == cavalry'"), [18.0, 18.0, 8.0]);
    assert_eq!(losing(3, "pick = 1\nprefer = 'unit.hits'"), [10.0, 14.0, 12.0]);
    assert_eq!(losing(3, "times = 1"), [14.0, 14.0, 8.0]);
    assert_eq!(losing(3, "pick = 1\ntimes = 2\nwhen = 'turn > 1'"), [10.0, 18.0, 12.0]);
    assert_eq!(losing(1, "repeat = 2"), [10.0, 10.0, 4.0]);
    assert_eq!(losing(1, "repeat_while = 'unit.hits > 7'"), [6.0, 6.0, 4.0]);
    assert_eq!(losing(1, "pick = 1\nprefer = 'unit.hits'\nrepeat_while = 'side.hits > 30'"), [10.0, 10.0, 8.0]);
}

#[test]
fn picks_at_random_are_even_and_repeats_roll_afresh() {
    let random = play("house_rules.x = { at = 'turn_end', each = 'unit', pick = 1, prefer = 'd1000', do = 'lose(3)' }");
    assert_about(&random, "blue.c", 9.0);
    let twice = "house_rules.x = { at = 'turn_end', each = 'unit', repeat = 2, do = 'lose(d2 - 1)' }";
    assert_about(&play(&format!("{twice}\nmeasures.spared = 'side.hits == 42'")), "blue.spared", 1.0 / 64.0);
}

#[test]
fn hits_come_back_at_once_or_after_a_wait_and_never_above_full_strength() {
    assert_eq!(after(1, "each = 'unit'\ndo = ['lose(5)', 'restore(9)', 'lose(unit.hits - 20)']"), [18.0, 18.0, 12.0]);
    let wounded = "each = 'unit'\ntimes = 1\ndo = ['lose(5)', 'restore_after(2, 3)']";
    assert_eq!([2, 3].map(|turns| after(turns, wounded)[0]), [13.0, 16.0]);
}

#[test]
fn a_unit_sits_out_battles_and_not_turns() {
    let rule =
        "[sides.blue.house_rules]\nx = { at = 'turn_start', each = 'unit', pick = 1, times = 1, do = 'sit_out(2)' }";
    assert_eq!(hits(&format!("turns = 4\nbattle.when = 'turn != 2'\n{rule}")), [16.0, 12.0, 6.0]);
}

#[test]
fn a_unit_is_raised_for_good_or_for_one_battle() {
    let raising = |action: &str| {
        let rule = format!("sides.blue.house_rules.x = {{ at = 'before_battle', do = ['{action}(horse, 2)'] }}");
        play(&format!("turns = 2\nbattle.losses.loser = 'enemy.units'\n{rule}"))
    };
    let [for_good, for_battle] = ["raise", "raise_for_battle"].map(raising);
    assert_eq!(by_turn(&for_good, Some("blue"), "hits"), [48.0, 62.0, 72.0]);
    assert_eq!(by_turn(&for_good, Some("red"), "hits"), [90.0, 85.0, 78.0]);
    assert_eq!(by_turn(&for_battle, Some("blue"), "hits"), [48.0, 42.0, 36.0]);
    assert_eq!(by_turn(&for_battle, Some("red"), "hits"), [90.0, 85.0, 80.0]);
}

#[test]
fn reserves_and_absent_units_neither_fight_nor_suffer_and_keep_a_side_alive() {
    let units = "{ troops = 'line', name = 'a' }, { troops = 'line', name = 'b' }";
    let reserve = format!("sides.blue.units = [{units}, {{ troops = 'horse', name = 'c', reserve = true }}]");
    for absent in [&reserve, "battle.fields = 'unit.arm != cavalry'"] {
        let results = play(&format!("turns = 2\nbattle.losses = {{ winner = 20, loser = 'enemy.hits' }}\n{absent}"));
        assert_eq!(by_turn(&results, Some("blue"), "hits"), [48.0, 12.0, 12.0]);
        assert_eq!(mean(&results, "red.final_hits"), 54.0);
        assert_eq!(["blue.eliminated", "blue.draw"].map(|name| mean(&results, name)), [0.0, 1.0]);
    }
}

#[test]
fn a_battle_may_differ_or_not_happen_and_losses_may_be_a_share_of_the_army() {
    let results = play(
        r#"
        turns = 4
        battle.when = "turn != 2"
        battles.farmhouse = { when = "turn == 3", losses = { winner = "side.hits / 4", per = "army", rounding = "up" } }
        "#,
    );
    assert_eq!(by_turn(&results, Some("blue"), "hits"), [48.0, 42.0, 42.0, 31.0, 25.0]);
    assert_about(&results, "blue.c", 8.0 - 11.0 * 10.0 / 42.0);
    assert_eq!(mean(&results, "blue.battles_fought"), 3.0);
}

#[test]
fn an_enemy_raised_afresh_is_whole_each_turn_and_never_eliminated() {
    let results = play(
        "turns = 3\nsides.red.afresh = true\nbattle.losses = { winner = 'enemy.hits / 30', loser = 90, rounding = 'down' }",
    );
    assert_eq!(by_turn(&results, Some("blue"), "hits"), [48.0, 39.0, 30.0, 21.0]);
    assert_eq!(mean(&results, "red.eliminated"), 0.0);
}

#[test]
fn each_named_ending_has_its_share_and_its_winner() {
    let results = play(
        r#"
        turns = 2
        endings.coup = { when = "chance(50%)", winner = "red" }
        endings.truce = { when = "chance(50%)", winner = "nobody", at = "campaign_end" }
        "#,
    );
    for (name, share) in [("ending.coup", 0.75), ("red.win", 0.75), ("ending.truce", 0.125), ("blue.draw", 0.125)] {
        assert_about(&results, name, share);
    }
    assert_about(&results, "blue.win", 0.125);
}

#[test]
fn measures_of_ones_own_are_added_up_when_they_say() {
    let measures = "good = { value = 'side.hits > 30', at = 'after_battle' }, third = 'side.hits / 3'";
    let results = play(&format!("turns = 4\nbattle.when = 'turn > 1'\nmeasures = {{ {measures} }}"));
    assert_eq!([mean(&results, "blue.good"), mean(&results, "blue.third")], [2.0, 10.0]);
}

#[test]
fn a_house_rule_that_never_fires_changes_no_result() {
    let plain = played(Scenario::from_text("even.toml", EVEN_ARMIES), 5000);
    let actions = "['lose(d6)', 'restore_after(2, d3)', 'sit_out(1)', 'raise(line)', 'change(unit.morale, 1)']";
    for at in ["turn_start", "before_battle", "after_battle", "after_recovery", "turn_end"] {
        let idle = format!("[house_rules.idle]\nat = '{at}'\neach = 'unit'\nwhen = 'unit.missing + d6 > 24'");
        let with = played(Scenario::from_text("even.toml", &format!("{EVEN_ARMIES}\n{idle}\ndo = {actions}")), 5000);
        for name in plain.figures.iter().map(|figure| figure.metric.full_name()) {
            assert_eq!(with.get(&name).map(|seen| seen.value), plain.get(&name).map(|seen| seen.value), "{at}: {name}");
        }
    }
}

const WINTER: &str = r#"
[house_rules.winter]
at = "turn_start"
each = "unit"
when = "unit.arm == cavalry"
do = ["lose(3)"]
"#;

#[test]
fn a_house_rule_shows_in_the_trace() {
    let story = told(&skirmish(WINTER).unwrap(), 1).join("\n");
    assert_says(&story, "House rule: winter\nBlue c loses 3 hits: 9 left");
}

#[test]
fn a_house_rule_is_switched_off_or_swept_by_name() {
    let desk = Desk::with(&[("winter.toml", &format!("{}{WINTER}", super::SKIRMISH))]);
    for (swept, expected) in [("enabled=true,false", [7.0, 10.0]), ("do.1=lose(1),lose(2)", [9.0, 8.0])] {
        desk.run(&format!("sweep winter.toml house_rules.winter.{swept} --runs 10 --out out"));
        let rows = desk.rows("out/sweep.csv").into_iter().filter(|row| row["side"] == "blue" && row["metric"] == "c");
        assert_eq!(rows.map(|row| row["estimate"].parse().unwrap()).collect::<Vec<f64>>(), expected);
    }
    assert_says(&desk.attempt("run winter.toml --set house_rules.wintr.enabled=false").err, "did you mean `winter`?");
}

#[test]
fn a_rule_for_each_round_is_played_each_round_and_its_losses_are_recovered() {
    let rounds =
        "battle = { model = 'rounds', rounds = 2, attack = 0 }\nrecovery = { winner = 0, draw = '1/3', loser = 0 }";
    for at in ["round_start", "round_end"] {
        assert_eq!(hits(&format!("{rounds}\n{}", WINTER.replace("turn_start", at))), [18.0, 18.0, 8.0]);
    }
}

#[test]
fn the_trace_tells_of_a_track_only_when_it_changes() {
    let story = told(&skirmish(&TRACKS.replace("turns = 3", "turns = 5")).unwrap(), 1);
    let glory: Vec<_> = story.iter().filter_map(|line| line.strip_prefix("Blue: glory is now ")).collect();
    assert_eq!(glory, ["3", "5", "6"]);
}

#[test]
fn a_rule_for_each_round_brings_a_warning_where_battles_have_no_rounds() {
    let idle = skirmish(&WINTER.replace("turn_start", "round_end")).unwrap();
    assert_says(&idle.warnings().join("\n"), "`winter` is never played, as no battle has rounds");
}
