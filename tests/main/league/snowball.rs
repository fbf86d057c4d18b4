//! The snowball of a league.

use std::cmp::Ordering;

use musterroll::Presentation;

use super::luck::Truth;
use super::model::{Campaign, Formula, League, Roll, Schedule::Random};
use super::{BLOODLESS, WINS, figure, league, play};

fn club(rules: &str) -> musterroll::Results {
    play(
        &format!("turns = 4\n{rules}{BLOODLESS}sides.gang = {{ players = 6, units = [{{ troops = 'line' }}] }}"),
        12_000,
    )
}

/// Among sides that are alike the first battle is all luck, so its effect is a plain difference of means.
fn true_edge(battle: usize) -> f64 {
    let roll: Roll = Formula("2 * side.wins", |side, _| 2 * side.wins);
    let league = League { roll, faces: 6, points: WINS, ..league(6, 4, Random) };
    let truth = Truth::of(|luck| league.play(luck));
    let after = |first: Ordering| {
        let total = |campaign: &Campaign, score: &dyn Fn(Ordering) -> f64| {
            let sides = campaign.sides.iter().filter(|side| side.battles[0].result == first);
            sides.map(|side| score(side.battles[battle - 1].result)).sum()
        };
        truth.mean(|campaign| total(campaign, &|result| f64::from(result as i8 + 1) / 2.0))
            / truth.mean(|campaign| total(campaign, &|_| 1.0))
    };
    after(Ordering::Greater) - after(Ordering::Less)
}

#[test]
fn under_swiss_pairing_it_is_that_of_random_pairings_and_play_offs_never_count() {
    let edges = [2, 3, 4].map(true_edge);
    for rules in ["schedule = 'random'", "schedule = 'swiss'", "schedule = 'swiss'\nplayoffs = 4"] {
        let results = club(&format!("{rules}\nbattle.roll = 'd6 + 2 * side.wins'"));
        let pooled =
            |measure: &str| (1..=6).map(|n| figure(&results, &format!("gang_{n}.{measure}"))).sum::<f64>() / 6.0;
        let seen = ["snowball.2", "snowball.3", "snowball.4", "snowball"].map(pooled);
        for (seen, truth) in seen.into_iter().zip([edges[0], edges[1], edges[2], (edges[1] + edges[2]) / 2.0]) {
            assert!((seen - truth).abs() < 0.025, "{rules}: {seen}, not {truth}");
        }
    }
}

#[test]
fn a_final_that_both_sides_always_reach_is_still_no_part_of_it() {
    let roll = "battle.roll = 'd6 + (if battle.playoff then 9 * side.wins else 0)'";
    let sides = "sides.gang = { players = 2, units = [{ troops = 'line' }] }";
    let results = play(&format!("turns = 3\nplayoffs = 2\n{roll}{BLOODLESS}{sides}"), 4_000);
    assert!(figure(&results, "gang_1.snowball").abs() < 0.02);
    assert!(results.get("gang_1.snowball.4").is_none_or(|edge| edge.value.is_nan()));
    assert!(figure(&results, "gang_1.first_battle_worth") > 0.3);
}

#[test]
fn the_words_say_when_random_pairings_stood_in() {
    let says_so = |schedule: &str| {
        let words = club(&format!("schedule = '{schedule}'\nbattle.roll = 'd6 + side.wins'")).answer().join("\n");
        words.contains("Swiss") && words.contains("random")
    };
    assert_eq!(["swiss", "random"].map(says_so), [true, false]);
}
