//! The organiser's questions. Each league is played as written, and spelled another way.

use itertools::Itertools;
use musterroll::{Options, Results};

use super::*;
use crate::binary::assert_says;

/// `players` of `gang` as one side, and then written out one by one with their points kept on a track.
fn both_spellings(players: usize, rules: &str) -> [Results; 2] {
    let each = (1..=players).rev().map(|number| format!("sides.gang_{number} = {{ ARMY }}")).join("\n");
    let fame = "tracks.side.fame = 7\nvictory.points = 'side.fame / 2'
        house_rules.fame = { at = 'after_battle', when = 'side.result == winner', do = ['change(side.fame, 5)'] }";
    [run(&format!("{rules}\nsides.gang = {{ players = {players}, ARMY }}")), run(&format!("{rules}\n{each}\n{fame}"))]
}

#[test]
fn a_player_who_wins_every_battle_wins_and_one_who_loses_them_all_has_nothing_to_play_for() {
    let rules = "turns = 4\nschedule = 'random'
        sides.ace = { ARMY, tracks.side.skill = 1 }\nsides.dud = { ARMY, tracks.side.skill = -1 }";
    for results in both_spellings(2, rules) {
        let told = words(&results);
        assert_says(&told, "Does the best player win? Usually. Ace wins");
        assert_is(&results, "ace.league.battle_score", 1.0);
        assert_says(
            &told,
            "anything to play for? Hardly. Dud wins 0 campaigns in 100, where even chances would give 25",
        );
        // Two wins behind with two turns left it could still draw level. After the third it cannot.
        assert_says(&told, "it begins 3 of the 4 turns with the top of the table still in reach");
        assert_is(&results, "ace.league.turns_in_reach", 4.0);
    }
}

#[test]
fn the_best_are_not_praised_for_being_many_nor_set_against_their_allies() {
    let dud = "turns = 4\nschedule = 'random'\nsides.dud = { ARMY, tracks.side.skill = -1 }";
    for results in both_spellings(7, dud) {
        assert_says(&words(&results), "Does the best player win? Only a little more often than by chance.");
    }
    let allies = run("turns = 4\nschedule = 'random'\nsides.gang = { players = 2, team = 'red', ARMY }
        sides.ace = { ARMY, team = 'white', tracks.side.skill = 1 }
        sides.dud = { ARMY, team = 'white', tracks.side.skill = -1 }");
    assert_says(&words(&allies), "Does the best player win? Just as often as the weakest, as they are allies.");
    assert_never_says(&words(&allies), "Does the weakest");
}

#[test]
fn a_place_in_the_play_offs_stays_in_reach_longer_than_the_top() {
    let rules = "turns = 4\nschedule = 'random'\nplayoffs = 4\nsides.dud = { ARMY, tracks.side.skill = -1 }";
    for results in both_spellings(3, rules) {
        assert_is(&results, "dud.league.turns_in_reach", 4.0);
        assert_is(&results, "dud.league.reaches_playoffs", 1.0);
        assert_says(&words(&results), "4 of the 4 turns with a place in the play-offs still in reach");
    }
}

#[test]
fn questions_that_do_not_apply_are_not_asked() {
    for results in both_spellings(4, "turns = 3\nschedule = 'random'") {
        for question in ["best player", "weakest", "byes", "seeding", "challenges", "schedule"] {
            assert_never_says(&words(&results), question);
        }
    }
    let old = run("turns = 3\nsides = { a = { ARMY }, b = { ARMY }, c = { ARMY } }");
    assert!(old.figures.iter().all(|figure| !figure.metric.name.starts_with("league.")));
    assert_never_says(&words(&old), "underdog");
}

#[test]
fn a_bye_is_worth_the_battle_that_is_missed() {
    for results in both_spellings(3, "turns = 1\nschedule = 'swiss'") {
        assert_is(&results, "gang_1.league.bye_worth", -0.5);
        assert_says(&words(&results), "Do byes sway it? Yes.");
    }
}

#[test]
fn a_bye_that_goes_to_the_worst_is_not_blamed_for_it() {
    // The title goes by a lot that no battle touches, and later byes go to those who drew low.
    let rules = "turns = 3\nschedule = 'swiss'\ntracks.side.lot = 0\nvictory.points = 'side.lot'
        house_rules.lot = { at = 'turn_end', when = 'turn == 1', do = ['set(side.lot, d1000)'] }
        sides.gang = { players = 5, ARMY }";
    let results = run(rules);
    assert_is(&results, "gang.league.bye_worth", 0.0);
    assert_says(&words(&results), "Do byes sway it? No.");
}

#[test]
fn a_seed_is_worth_only_what_it_gives() {
    let cup = "turns = 0\nplayoffs = 4";
    for results in both_spellings(4, cup) {
        assert_is(&results, "league.seed_worth", 0.0);
        assert_says(&words(&results), "Does seeding sway it? No.");
    }
    // Half of all battles are drawn, so the higher seed goes on 3 times in 4.
    for results in both_spellings(4, &format!("{cup}\nbattle.roll = 'd2'")) {
        assert_is(&results, "league.top_seed_wins", 9.0 / 16.0);
        assert_is(&results, "league.seed_worth", 9.0 / 16.0 - 1.0 / 16.0);
        assert_says(&words(&results), "Does seeding sway it? Yes.");
    }
    let best_is_top = "turns = 1\nplayoffs = 2\nschedule = 'random'\nvictory.points = 'side.skill'
        sides.ace = { ARMY, tracks.side.skill = 1 }\nsides.gang = { players = 3, ARMY }";
    assert_says(&words(&run(best_is_top)), "Does seeding sway it? Cannot say. Sides are seldom or never level");
    let rare_ties = "turns = 0\nplayoffs = 2\nvictory.points = 'd1000'\nsides.gang = { players = 4, ARMY }";
    assert_says(&words(&run(rare_ties)), "Does seeding sway it? Cannot say.");
}

#[test]
fn a_challenge_is_worth_what_the_attacker_gains() {
    let rules = "turns = 1\nschedule = 'challenge'";
    for results in both_spellings(4, rules) {
        assert_is(&results, "league.challenger_score", 0.5);
        assert_says(&words(&results), "Does the order of challenges sway it? No.");
    }
    for results in both_spellings(4, &format!("{rules}\nbattle.roll = 'side.attacks'")) {
        assert_is(&results, "gang_2.league.challenge_worth", 0.5);
        assert_says(&words(&results), "Does the order of challenges sway it? Yes.");
    }
}

#[test]
fn a_fixed_schedule_that_gives_one_player_more_battles_sways_it() {
    let rules =
        "turns = 2\nschedule = [['gang_1', 'gang_2'], ['gang_1', 'gang_3']]\nsides.gang = { players = 4, ARMY }";
    assert_says(&words(&run(rules)), "Does the schedule sway it? Yes. The 4 gangs differ only in their places in it");
    assert_says(&words(&run("turns = 3\nsides.gang = { players = 4, ARMY }")), "Does the schedule sway it? No.");
}

#[test]
fn the_underdog_is_judged_by_how_the_side_behind_fares() {
    // A pip on a d2 turns a half into seven eighths.
    for (bonus, truth, reply) in [
        ("0", 0.5, "No more is needed"),
        ("(side.wins < enemy.wins)", 0.875, "Too much"),
        ("(side.wins > enemy.wins)", 0.125, "Not enough"),
    ] {
        for results in both_spellings(4, &format!("turns = 4\nschedule = 'random'\nbattle.roll = 'd2 + {bonus}'")) {
            assert_is(&results, "league.trailing_score", truth);
            assert_says(&words(&results), &format!("or too much? {reply}"));
        }
    }
}

#[test]
fn the_report_names_the_rule_that_helps_the_underdog() {
    let rules = "turns = 4\nschedule = 'random'\nbattle.roll = 'd2 + side.skill'\ntracks.side.pay = 0
        house_rules.help = { at = 'before_battle', do = ['set(side.skill, if side.wins < enemy.wins then 1 else 0)'] }
        house_rules.pay = { at = 'turn_end', do = ['change(side.pay, 1)'] }\nsides.gang = { players = 4, ARMY }";
    let page = musterroll::report(&league(rules), &Options::with_runs(20_000)).unwrap().to_markdown();
    assert_says(&page, "## For the organiser");
    assert_says(&page, "That share falls to 50% with `house_rules.help` switched off.");
}
