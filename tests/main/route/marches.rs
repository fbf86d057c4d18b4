//! Orders, contact, the loser's retreat and the winner's pursuit.

use super::{FRANCE_ATTACKS, apart, french_victory, play, squares, starts};

const PURSUES: &str = "policies.french.pursue = true";

fn gifhorn() -> String {
    french_victory(&squares(8, 9))
}

#[test]
fn an_attacker_who_wins_occupies_the_battlefield_and_the_loser_opens_a_gap_of_one() {
    play(&[FRANCE_ATTACKS], &[&gifhorn(), &squares(9, 11), &squares(9, 11)]);
}

#[test]
fn a_defender_who_wins_stays_on_the_battlefield_and_gets_no_rest_that_day() {
    play(&[], &[&gifhorn(), &(squares(8, 10) + "expect.france.side.resting = false")]);
}

#[test]
fn a_winner_need_not_occupy_the_battlefield() {
    play(&[FRANCE_ATTACKS, "policies.french.occupy = false"], &[&gifhorn(), &squares(8, 10)]);
}

#[test]
fn the_loser_retreats_even_if_it_would_attack_and_the_winner_has_gone() {
    let given =
        [r#"policies.french.order = "if turn == 2 then retreat else halt""#, r#"policies.prussian.order = "advance""#];
    play(&given, &[&gifhorn(), &squares(5, 10)]);
}

#[test]
fn the_loser_may_go_further_than_it_must() {
    play(&[r#"policies.prussian.order = "if turn == 2 then retreat else halt""#], &[&gifhorn(), &squares(8, 12)]);
}

#[test]
fn a_pursued_corps_keeps_the_gap_and_gets_no_rest() {
    let unrested = "expect.prussia.side.resting = false";
    play(&[PURSUES], &[&gifhorn(), &(squares(10, 12) + unrested), &(squares(12, 14) + unrested)]);
    play(&[PURSUES, "route.gap = 2"], &[&gifhorn(), &squares(10, 13), &squares(12, 15)]);
}

#[test]
fn a_corps_that_has_stood_for_a_day_gives_way_no_longer() {
    let given = [r#"policies.french = { order = "advance", pursue = false }"#];
    let rested = squares(9, 11) + "expect.prussia.side.beaten = false";
    play(&given, &[&gifhorn(), &squares(9, 11), &rested, &french_victory(&squares(10, 11))]);
}

#[test]
fn a_limit_on_giving_way_lets_the_loser_turn_on_its_pursuer() {
    let given = [PURSUES, "route.gives_way_for = 2", r#"policies.prussian.order = "advance""#];
    play(&given, &[&gifhorn(), &squares(10, 12), &squares(12, 14), &french_victory(&squares(12, 13))]);
}

#[test]
fn a_retreat_to_the_last_square_stays_on_the_route_and_one_further_leaves_it() {
    let in_last_square = squares(15, 17) + "expect.prussia.side.off_route = false";
    let days = [&french_victory(&squares(14, 15)), &in_last_square, "expect.prussia.side.off_route = true"];
    let bare = "route.towns.Gifhorn.garrison = 'Meinersen Garrison'";
    play(&[&starts(14, 15), bare, "policies.french = { pursue = true, pace = 1 }"], &days);
}

#[test]
fn a_corps_never_leaves_the_route_by_choice() {
    let given = [&apart(), r#"policies.french.order = "retreat""#];
    play(&given, &[&squares(3, 9), &squares(1, 9), &squares(1, 9)]);
}

#[test]
fn an_advance_stops_at_the_enemy_and_brings_a_battle() {
    let given = [
        &apart(),
        r#"policies.french.order = "advance""#,
        "battle.roll = 0",
        "battle.losses = { winner = 0, draw = 1, loser = 0 }",
    ];
    play(
        &given,
        &[&(squares(8, 9) + "expect.prussia.side.draws = 1\nexpect.prussia.unit.hits = [9, 9, 9, 9, 9, 9, 10]")],
    );
}

#[test]
fn one_empty_square_between_the_corps_is_no_contact() {
    let given = [&apart(), r#"policies.french = { order = "advance", pace = 1 }"#];
    play(&given, &[&(squares(7, 9) + "expect.france.side.battles = 0")]);
}

#[test]
fn corps_that_march_at_each_other_meet_halfway_and_dice_for_an_odd_square() {
    let both = "policies.french.order = 'advance'\npolicies.prussian.order = 'advance'";
    play(&[&apart(), both], &[&french_victory(&squares(7, 8))]);
    let rolling = |face, day: String| french_victory(&format!("dice.route.odd_square = {face}\n{day}"));
    play(&[&starts(7, 9), both], &[&rolling(4, squares(8, 9))]);
    play(&[&starts(7, 9), both], &[&rolling(3, squares(7, 8))]);
}

#[test]
fn neither_corps_sees_the_others_order_before_giving_its_own() {
    for (leader, follower, second_day) in
        [("french", "prussian", squares(4, 10)), ("prussian", "french", squares(5, 11))]
    {
        let leads = format!("policies.{leader} = {{ order = 'retreat', pace = 1 }}");
        let follows =
            format!("policies.{follower} = {{ order = 'if enemy.order == retreat then retreat else halt', pace = 1 }}");
        play(&[&apart(), &leads, &follows], &["expect.france.side.gap = 3", &second_day]);
    }
}

#[test]
fn an_objective_must_be_held_for_days_running() {
    let given = [
        "sides.france.route = { start = 6, objective = 'Gifhorn' }",
        "sides.prussia.route.start = 9",
        "policies.prussian.order = 'if turn == 1 then retreat else halt'",
        "policies.french = { order = 'if turn == 3 then retreat else advance', pace = 'if order == retreat then 1 else side.to_objective' }",
    ];
    let held = |days: i64| format!("expect.france.side = {{ held_for = {days}, objective_won = {} }}", days == 3);
    play(&given, &[&held(1), &held(2), &held(0), &held(1), &held(2), &held(3)]);
}

#[test]
fn a_defeat_on_the_last_day_of_holding_an_objective_does_not_win_it() {
    let given = [
        "sides.france.route = { start = 8, objective = 'Gifhorn', hold_for = 2 }",
        "policies.french.order = 'if turn == 1 then advance else halt'",
        "policies.prussian.order = 'advance'",
        "route.gives_way_for = 1",
    ];
    for (france, prussia, has_won) in [("winner", "loser", true), ("loser", "winner", false)] {
        let result = format!("result = {{ france = '{france}', prussia = '{prussia}' }}");
        let counter_attack = format!("{result}\nexpect.france.side = {{ held_for = 2, objective_won = {has_won} }}");
        play(&given, &[&gifhorn(), &squares(9, 11), &counter_attack]);
    }
}

#[test]
fn the_three_policies_stop_pursuing_at_two_days_at_none_and_at_once() {
    for (policy, french) in
        [("halt_at_two_days", [10, 10, 10]), ("last_ration", [10, 12, 14]), ("never_pursue", [9, 9, 9])]
    {
        let days = french.map(|square| format!("expect.france.side.square = {square}"));
        let given = [
            &format!("sides.france.policy = '{policy}'"),
            "terms.standing_orders = 'if turn == 1 then advance else halt'",
        ];
        play(&given, &[&gifhorn(), &days[0], &days[1], &days[2]]);
    }
}
