//! The recipes of the cookbook, against their exact odds.

use musterroll::campaign::BUILT_IN;
use musterroll::{Options, Results, Scenario, check};

use super::odds::{Odds, die, successes, sure};
use super::{RUNS, assert_about, by_turn, played};

fn recipe(name: &str, settings: &[(&str, &str)]) -> Results {
    played(Scenario::open(&format!("cookbook/{name}")).and_then(|recipe| recipe.with_settings(settings)), RUNS)
}

/// The sign of blue's 2d6 less red's, with this many half pips added to blue's.
fn battle(half_pips: i64) -> Odds<i64> {
    sure(half_pips)
        .each([2, 2, -2, -2], |&so_far, sign| die(6).map(|face| so_far + sign * face))
        .map(|gap| gap.signum())
}

/// The one of three things that goes with a win, a draw or a defeat.
fn by_result<T: Copy>(result: i64, things: [T; 3]) -> T {
    things[(1 - result) as usize]
}

fn total(items: i64, one: &Odds<i64>) -> Odds<i64> {
    sure(0).each(0..items, |&so_far, _| one.map(|amount| so_far + amount))
}

#[test]
fn every_recipe_is_free_of_warnings_and_has_worked_examples_that_hold() {
    let names: Vec<_> = BUILT_IN.iter().map(|(name, _)| *name).filter(|name| name.starts_with("cookbook/")).collect();
    assert_eq!(names.len(), 11);
    for name in names {
        let scenario = Scenario::open(name).unwrap();
        assert_eq!(scenario.warnings(), [""; 0], "{name}");
        let checkup = check(&scenario, &Options::with_runs(500)).unwrap();
        assert!(checkup.passed() && !checkup.examples.is_empty(), "{name}: {:?}", checkup.examples);
    }
}

#[test]
fn a_ladder_of_even_battles_is_a_random_walk() {
    let results = recipe("ladder", &[("battle.roll", "2d6"), ("battle.losses", "{ winner = 0, draw = 0, loser = 0 }")]);
    let walk = sure((0_i64, 0)).each(0..10, |&(rung, defeats), _| match rung.abs() {
        3 => sure((rung, defeats)),
        _ => battle(0).map(|&result| (rung + result, defeats + i64::from(result < 0))),
    });
    walk.assert_gives(&results, "ending.off_the_ladder", |(rung, _)| f64::from(rung.abs() == 3));
    walk.assert_gives(&results, "blue.win", |&(rung, _)| f64::from(rung > 0));
    walk.assert_gives(&results, "blue.final_hits", |&(_, defeats)| (16 + 4 * defeats) as f64);
    let results = recipe("ladder", &[]);
    assert_about(&results, "blue.effective_recovery_winner", 2.0 / 3.0);
    assert_about(&results, "blue.effective_recovery_loser", 0.5);
}

#[test]
fn the_wounded_third_miss_one_battle() {
    let results = recipe("thirds", &[("turns", "3"), ("battle.roll", "side.name == red")]);
    let unit = sure((18, 0)).each(0..3, |&(hits, wounded), _| {
        total(2, &die(6)).map(|&roll| {
            let lost = roll.min(hits);
            let third = (lost + 1) / 3;
            (hits - lost + third + wounded, third)
        })
    });
    assert_about(&results, "blue.final_hits", 4.0 * unit.mean(|&(hits, _)| hits as f64));
}

#[test]
fn the_last_of_four_battles_decides_between_three_columns() {
    let column = |result| {
        let (sides, added, share) = by_result(result, [(3, 0, 30), (3, 1, 20), (6, 2, 10)]);
        total(2, &die(sides).map(|face| 12 - (face + added) + ((face + added) * share + 50) / 100))
    };
    let armies = sure((0, 0, 0)).each(0..3, |&(blue, red, lead), _| {
        let fought = |&result: &i64| {
            column(result).then(|own| column(-result).map(|theirs| (blue + own, red + theirs, lead + result)))
        };
        battle(0).then(fought)
    });
    let last = armies.map(|(blue, red, lead)| (blue / 6 - red / 6, *lead));
    let last = last.then(|&(pips, lead)| battle(2 * pips).map(|&result| (result, lead)));
    let results = recipe("three-columns", &[("measures.swept", "side.wins == 4")]);
    last.assert_gives(&results, "blue.win", |&(result, _)| f64::from(result > 0));
    last.assert_gives(&results, "blue.draw", |&(result, _)| f64::from(result == 0));
    last.assert_gives(&results, "blue.swept", |&outcome| f64::from(outcome == (1, 3)));
}

#[test]
fn a_finite_reserve_lasts_as_long_as_its_odds_say() {
    let after = |units: i64, result| {
        let (lost_on, back_on) = by_result(result, [(6, 4), (5, 5), (4, 5)]);
        let is_gone = die(6).then(|&loss| die(6).map(|&back| i64::from(loss >= lost_on && back < back_on)));
        total(units.min(6), &is_gone).map(|gone| units - gone)
    };
    let armies = sure((9, 9)).each(0..6, |&(blue, red), _| match blue.min(red) {
        0 => sure((blue, red)),
        _ => battle(2 * (blue.min(6) - red.min(6))).then(|&result| {
            let reds = after(red, -result);
            after(blue, result).then(|&blue| reds.map(|&red| (blue, red)))
        }),
    });
    let results = recipe("finite-reserve", &[]);
    armies.assert_gives(&results, "blue.final_hits", |&(blue, _)| blue as f64);
    armies.assert_gives(&results, "blue.reserve_spent", |&(blue, _)| f64::from(blue <= 6));
    armies.assert_gives(&results, "blue.eliminated", |&(blue, _)| f64::from(blue == 0));
}

#[test]
fn rookies_and_veterans_carry_over_quality_alone() {
    let rookies = |result| successes([by_result(result, [6, 5, 3]); 4]);
    let armies = sure((0, 0, 0)).each(0..6, |&(blue, red, lead), _| {
        battle(2 * (red - blue)).then(|&result| {
            let reds = rookies(-result);
            rookies(result).then(|&blue| reds.map(|&red| (blue, red, lead + result)))
        })
    });
    let results = recipe("rookies-and-veterans", &[]);
    armies.assert_gives(&results, "blue.rookies", |&(blue, ..)| blue as f64);
    armies.assert_gives(&results, "blue.draw", |&(.., lead)| f64::from(lead == 0));
    assert_eq!(by_turn(&results, Some("blue"), "hits"), [48.0; 7]);
}

#[test]
fn a_fallen_model_dies_one_time_in_five_and_misses_a_game_as_often() {
    let beaten = [("turns", "1"), ("battle.roll", "side.name == red"), ("measures.hurt", "sum(unit.sitting_out)")];
    let results = recipe("warband", &beaten);
    assert_about(&results, "blue.final_hits", 8.0 * (1.0 - 0.5 * 0.2));
    assert_about(&results, "blue.hurt", 8.0 * 0.5 * 0.2);
    assert_about(&results, "red.track.unit.experience", 2.0 * 8.0 * (1.0 - 0.2 / 6.0));
}

#[test]
fn the_underdog_earns_more() {
    let bloodless = [("battle.roll", "side.name == red"), ("battle.losses", "{ winner = 0, draw = 0, loser = 0 }")];
    // Red earns 2 a game. Blue earns 1, or 2 when it starts with fewer advances: in game 3, and from game 5.
    let earned = by_turn(&recipe("warband", &bloodless), Some("blue"), "track.unit.experience");
    assert_eq!(earned, [0.0, 1.0, 2.0, 4.0, 5.0, 7.0, 9.0, 11.0, 13.0].map(|each| 8.0 * each));
}

#[test]
fn disease_takes_a_sixth_and_drafts_make_up_the_minimum() {
    let results = recipe("disease-and-drafts", &[("battle.losses", "{ winner = 0, draw = 0, loser = 0 }")]);
    let drafted = |&bases: &i64| if bases < 16 { 16 + bases % 4 } else { bases };
    let bases = sure(20).each(0..8, |&bases, _| successes(vec![2; bases as usize]).map(drafted));
    bases.assert_gives(&results, "blue.final_hits", |&bases| bases as f64);
    assert_about(
        &results,
        "blue.lost_to_disease",
        by_turn(&results, Some("blue"), "hits")[..8].iter().sum::<f64>() / 6.0,
    );
}
