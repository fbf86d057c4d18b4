//! The order of a turn, and how a campaign ends.

use itertools::Itertools;
use musterroll::{Error, Options, Scenario, check, run};

use super::{by_turn, hits, mean, play, played, refusal, skirmish};
use crate::binary::{Desk, assert_says};

const HALF_BACK: &str = "recovery = { winner = '50%', draw = '50%', loser = '50%' }";

#[test]
fn a_turn_runs_in_the_order_of_the_rulebook() {
    let moments = ["turn_end", "after_recovery", "after_battle", "before_battle", "turn_start"];
    let rule = |at: &&str| {
        format!(
            "tracks.side.{at} = 0\nhouse_rules.{at} = {{ at = '{at}', do = ['set(side.{at}, side.hits)', \
             {{ each = 'unit', when = 'unit.arm == cavalry', do = ['lose(1)'] }}] }}\n"
        )
    };
    let merging = "merging = {}\npolicies.eager.disband = true\nsides.blue.policy = 'eager'";
    let results = play(&format!("{}{HALF_BACK}\n{merging}", moments.iter().map(rule).join("")));
    // The battle costs 6 and recovery gives 3; merging then leaves 16 of one battalion's 17 in the pool.
    let seen = moments.map(|at| mean(&results, &format!("blue.track.{at}")));
    assert_eq!(seen, [25.0, 42.0, 40.0, 47.0, 48.0]);
    assert_eq!(mean(&results, "blue.final_hits"), 24.0);
}

#[test]
fn house_rules_at_one_moment_run_in_file_order() {
    let halve = "house_rules.z = { at = 'turn_end', each = 'unit', do = ['lose(floor(unit.hits / 2))'] }";
    let take = "house_rules.a = { at = 'turn_end', each = 'unit', do = ['lose(4)'] }";
    assert_eq!(hits(&format!("{halve}\n{take}")), [4.0, 4.0, 1.0]);
    assert_eq!(hits(&format!("{take}\n{halve}")), [6.0, 6.0, 3.0]);
    let changed = skirmish(&format!("{halve}\n{take}")).unwrap().with_settings(&[("house_rules.z.when", "true")]);
    assert_eq!(mean(&played(changed, 1), "blue.a"), 4.0, "a rule that a later layer changes keeps its place");
}

#[test]
fn a_score_in_place_of_a_share_is_shown_how_to_roll_for_each_hit() {
    assert_says(&refusal("recovery = { winner = '3+', draw = 0, loser = 0 }"), r#"{ per = "hit", back_on = "3+" }"#);
}

#[test]
fn losses_outside_battle_are_not_recovered() {
    for at in ["turn_start", "before_battle", "after_battle"] {
        let rule = format!("house_rules.x = {{ at = '{at}', each = 'unit', do = ['lose(4)'] }}");
        assert_eq!(hits(&format!("{HALF_BACK}\n{rule}")), [13.0, 13.0, 7.0], "{at}");
    }
}

#[test]
fn a_gap_within_the_margin_is_a_draw_and_the_margin_cannot_be_negative() {
    assert_eq!(hits("battle.draw_within = 1"), [15.0, 15.0, 9.0]);
    let negative = skirmish("battle.draw_within = -1").and_then(|scenario| run(&scenario, &Options::with_runs(1)));
    assert_says(&negative.err().unwrap().to_string(), "`draw_within` cannot be below 0");
}

#[test]
fn a_loss_is_held_between_nothing_and_what_the_unit_has_and_a_unit_at_0_recovers() {
    assert_eq!(hits("battle.losses.winner = 'unit.hits - 20'"), [18.0, 18.0, 12.0]);
    assert_eq!(hits(&format!("battle.losses.winner = 50\n{HALF_BACK}")), [9.0, 9.0, 6.0]);
}

#[test]
fn a_recovery_formula_is_worked_out_for_each_unit_before_any_recovers() {
    let share = "if unit.arm == cavalry and side.hits == 42 then 100% else 50%";
    assert_eq!(hits(&format!("recovery = {{ winner = '{share}', draw = 0, loser = 0 }}")), [17.0, 17.0, 12.0]);
}

#[test]
fn a_unit_still_at_0_after_recovery_is_destroyed_unless_hits_are_due() {
    let wiped = "turns = 2\nbattle.losses.winner = 'if turn == 1 then 12 else 0'";
    let refill = "house_rules.refill = { at = 'turn_end', each = 'unit', when = 'turn == 2', do = ['restore(1)'] }";
    let due = "house_rules.due = { at = 'after_battle', each = 'unit', times = 1, do = ['restore_after(1, 3)'] }";
    assert_eq!(hits(&format!("{wiped}\n{refill}")), [7.0, 7.0, 0.0]);
    assert_eq!(hits(&format!("{wiped}\n{refill}\n{due}")), [10.0, 10.0, 4.0]);
}

#[test]
fn the_losses_of_a_unit_that_is_removed_before_recovery_still_count() {
    let rule = "house_rules.x = { at = 'after_battle', each = 'unit', pick = 1, do = ['remove()'] }";
    assert_eq!(mean(&play(&format!("{HALF_BACK}\n{rule}")), "blue.effective_recovery"), 2.0 / 6.0);
}

#[test]
fn nobody_is_disbanded_by_default_and_a_policy_may_rank_who_is_filled() {
    let units = "{ troops = 'line', name = 'a', hits = 5 }, { troops = 'line', name = 'b', hits = 9 }";
    let worn = format!("merging = {{}}\nsides.blue.units = [{units}, {{ troops = 'line', name = 'c', hits = 14 }}]");
    let eager = format!("{worn}\nsides.blue.policy = 'eager'\npolicies.eager.disband = true");
    assert_eq!(hits(&worn), [3.0, 7.0, 12.0]);
    assert_eq!(hits(&eager), [0.0, 10.0, 12.0]);
    assert_eq!(hits(&format!("{eager}\npolicies.eager.fill = 'unit.hits'")), [0.0, 7.0, 15.0]);
    assert_eq!(hits(&format!("{eager}\nsides.blue.merging.enabled = false")), [3.0, 7.0, 12.0]);
}

#[test]
fn a_side_that_is_raised_afresh_keeps_no_pool() {
    let afresh = "turns = 40\nmerging = {}\npolicies.eager.disband = true\nmeasures.pool = 'side.pool'";
    let results =
        play(&format!("{afresh}\nsides.blue = {{ afresh = true, policy = 'eager' }}\nbattle.losses.loser = 0"));
    assert_eq!(mean(&results, "blue.pool"), 14.0);
}

#[test]
fn the_last_side_standing_wins_at_once_whatever_the_points_and_keeps_its_strength() {
    let results = play("turns = 5\nbattle.losses.winner = 9");
    assert_eq!([mean(&results, "red.win"), mean(&results, "blue.eliminated")], [1.0, 1.0]);
    assert_eq!(mean(&results, "blue.battles_won"), 2.0);
    assert_eq!(by_turn(&results, Some("red"), "hits"), [90.0, 86.0, 82.0, 82.0, 82.0, 82.0]);
    assert_eq!(by_turn(&results, None, "still_fighting"), [1.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
}

#[test]
fn victory_goes_by_the_points_formula_and_a_tie_is_a_draw() {
    assert_eq!(mean(&play("victory.points = 'side.hits'"), "red.win"), 1.0);
    let tied = play("victory.points = 'side.wins * 44 + side.hits'");
    assert_eq!(["blue.draw", "red.draw", "red.win_share"].map(|name| mean(&tied, name)), [1.0, 1.0, 0.5]);
}

fn league(sides: usize, turns: usize) -> Result<Scenario, Error> {
    let side = |n| format!("sides.s{n} = {{ units = [{{ troops = 'line', stands = {n} }}] }}\n");
    let rules = "troops.line = { arm = 'infantry', stands = 1 }\n\
                 battle = { roll = 'side.hits', losses = { winner = 0, draw = 0, loser = 0 } }";
    Scenario::from_text("league.toml", &format!("turns = {turns}\n{}{rules}", (1..=sides).map(side).join("")))
}

#[test]
fn in_a_round_robin_each_side_beats_every_weaker_one_once() {
    for sides in 2..=8_usize {
        let scenario = league(sides, sides.next_multiple_of(2) - 1).unwrap();
        assert!(scenario.warnings().is_empty(), "{:?}", scenario.warnings());
        let results = played(Ok(scenario), 10);
        for side in 1..=sides {
            assert_eq!(mean(&results, &format!("s{side}.battles_fought")), (sides - 1) as f64);
            assert_eq!(mean(&results, &format!("s{side}.battles_won")), (side - 1) as f64);
        }
    }
}

#[test]
fn there_are_two_to_thirty_two_sides_and_unequal_numbers_of_battles_bring_a_warning() {
    for sides in [1, 33] {
        assert_says(&league(sides, 3).unwrap_err().to_string(), "needs 2 to 32 sides");
    }
    assert_says(&league(3, 4).unwrap().warnings().join(""), "unequal numbers of battles");
}

#[test]
fn length_and_army_size_may_be_formulas_over_values() {
    let sized = "values.n = 2\nturns = 'n + 1'\nsides.red.units = [{ troops = 'line', count = 'n', stands = '3 * n' }]";
    let larger = played(skirmish(sized).unwrap().with_settings(&[("values.n", "3")]), 10);
    assert_eq!(by_turn(&play(sized), Some("red"), "hits"), [36.0, 28.0, 20.0, 12.0]);
    assert_eq!(by_turn(&larger, Some("red"), "hits"), [81.0, 69.0, 57.0, 45.0, 33.0]);
    assert_says(&refusal("sides.red.units = [{ troops = 'line', count = 'd6' }]"), "the same in every campaign");
}

#[test]
fn a_wrong_worked_example_fails_with_the_expected_and_actual_numbers() {
    let wrong = "extends = 'rank-and-file'\nexamples.first_battle.expect.austria.unit.hits = [15, 17, 9]";
    let desk = Desk::with(&[("wrong.toml", wrong)]);
    desk.run("check rank-and-file --runs 100");
    let finished = desk.attempt("check wrong.toml --runs 100");
    assert_eq!(finished.code, 1);
    assert_says(&(finished.out + &finished.err), "of Austria 2nd Battalion: expected 17, but it is 16");
}

#[test]
fn a_worked_example_cannot_start_a_unit_above_full_strength() {
    let scenario =
        skirmish("examples.x = { start.blue.unit.hits = [19, 18, 12], expect.blue.side.hits = 42 }").unwrap();
    let checkup = check(&scenario, &Options::with_runs(1)).unwrap();
    assert_says(&checkup.examples[0].failures.join(""), "Blue a cannot have these hits");
}
