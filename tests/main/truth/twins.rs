//! The measures of twins against exact answers.

use musterroll::{Estimate, Options, Results};
use rayon::prelude::*;

use super::exact::{Game, PLAIN};
use super::{coins, figure, run};
use crate::binary::assert_near;

const BONUS: Game = Game { per_win: 1, ..PLAIN };
const HANDICAP: Game = Game { per_defeat: 1, ..PLAIN };
const FIRST_TO_THREE: Game = Game { turns: 6, first_to: 3, ..BONUS };
const THREE_SIDES: Game = Game { turns: 6, sides: 3, ..BONUS };
/// The first battle comes in any turn.
const BY_CHANCE: Game = Game { battle_on: 5, ..BONUS };

#[test]
fn twins_match_the_exact_odds_of_small_games() {
    for game in [PLAIN, BONUS, HANDICAP, FIRST_TO_THREE, THREE_SIDES, BY_CHANCE] {
        let (results, truths) = (musterroll::run(&coins(&game.toml()), &Options::default()).unwrap(), game.truths());
        for (name, truth) in &truths {
            let seen = results.get(name).unwrap_or_else(|| panic!("no {name} in {}", game.toml()));
            let is_near = (seen.value - truth).abs() <= 2.0 * seen.half_width() && seen.half_width() < 0.03;
            assert!(is_near, "{name}: {seen:?}, not {truth}, in {}", game.toml());
        }
        let counted = |name: &String| name.starts_with("blue.snowball.");
        let given = results.figures.iter().filter(|own| counted(&own.metric.full_name()) && own.estimate.is_some());
        assert_eq!(given.count(), truths.iter().filter(|(name, _)| counted(name)).count(), "{}", game.toml());
    }
}

#[track_caller]
fn assert_covered(name: &str, truth: f64, estimates: impl Iterator<Item = Option<Estimate>>) {
    // 380 of 400, with a standard deviation of 4.4.
    let covered = estimates.filter(|seen| seen.is_some_and(|seen| (seen.low..=seen.high).contains(&truth))).count();
    assert!((365..=395).contains(&covered), "{name}: {covered} of 400");
}

#[test]
fn their_intervals_cover_the_truth_95_times_in_100() {
    for game in [BONUS, THREE_SIDES, BY_CHANCE] {
        let scenario = coins(&game.toml());
        let play = |seed| musterroll::run(&scenario, &Options { seed, ..Options::with_runs(2000) }).unwrap();
        let all: Vec<Results> = (0..400).into_par_iter().map(play).collect();
        for (name, truth) in game.truths() {
            assert_covered(&name, truth, all.iter().map(|results| results.get(&name)));
        }
    }
}

#[test]
fn so_do_those_of_their_differences() {
    let [base, variant] = [BONUS, HANDICAP].map(|game| coins(&game.toml()));
    let variants = [variant];
    let play = |seed| musterroll::compare(&base, &variants, &Options { seed, ..Options::with_runs(2000) }).unwrap();
    let all: Vec<_> = (0..400).into_par_iter().map(play).collect();
    for ((name, before), (_, after)) in BONUS.truths().into_iter().zip(HANDICAP.truths()) {
        assert_covered(&name, after - before, all.iter().map(|comparison| comparison.variants[0].difference(&name)));
    }
}

#[test]
fn nothing_snowballs_when_nothing_carries_over() {
    let by_rounds = r#"battle = { model = "rounds", rounds = 6, attack = "d20", decider = "side.hits" }
        recovery = { winner = "100%", draw = "100%", loser = "100%" }"#;
    let first_to_three = r#"turns = 9
        endings.won = { when = "side.wins >= 3", winner = "side" }"#;
    let lives = r#"turns = 9
        troops.line.stands = 3
        battle.losses.loser = 1"#;
    let kept_in_hits = r#"battle.losses.loser = 10
        victory.points = 0
        endings.broken = { when = "side.hits <= 70", winner = "enemy" }"#;
    let three_sides = r#"turns = 9
        sides.green.units = [{ troops = "line" }]"#;
    let drifting_odds = r#"battle = { roll = "d100 + side.hits", losses = { winner = 10, draw = 10, loser = 10 } }
        sides.red = { afresh = true, battle.roll = "d100 + 76" }"#;
    for game in ["", by_rounds, first_to_three, lives, kept_in_hits, three_sides, drifting_odds] {
        let results = run(game);
        for side in results.scenario.sides() {
            assert_eq!(figure(&results, &format!("{}.snowball", side.name)), 0.0, "{game}");
        }
    }
}

#[test]
fn an_edge_that_lasts_one_battle_is_an_echo() {
    let results = run(r#"battle.roll = "d1000000 + 1000000 * (side.wins == 1 and turn == 2)""#);
    assert_eq!([figure(&results, "blue.snowball.2"), figure(&results, "blue.snowball")], [1.0, 0.0]);
}

#[test]
fn dice_inside_the_first_battle_are_its_luck_and_those_around_it_are_not() {
    // The omen makes the first winner the likelier to win again, but winning does nothing.
    let omen = |at: &str| {
        format!(
            "tracks.side.luck = 0
            house_rules.omen = {{ at = '{at}', when = 'turn == 1', do = ['set(side.luck, d1000)'] }}
            battle = {{ model = 'rounds', rounds = 1, attack = 0, decider = 'side.luck + d1000' }}"
        )
    };
    assert!(figure(&run(&omen("round_start")), "blue.snowball") > 0.2);
    let results = run(&omen("before_battle"));
    assert!(figure(&results, "blue.first_battle_edge") > 0.5);
    assert_eq!(figure(&results, "blue.snowball"), 0.0);
}

#[test]
fn dice_before_the_first_turn_are_settled_and_those_after_the_last_are_still_to_come() {
    let fated = run(r#"values.fate = "d2"
        endings.fated = { at = "campaign_end", when = "fate == 1", winner = "blue" }
        endings.doomed = { at = "campaign_end", when = true, winner = "red" }"#);
    assert_eq!(figure(&fated, "to_play_for.1"), 0.0);
    let tossed_for = run(r#"victory.points = "d1000000""#);
    assert_near(figure(&tossed_for, "to_play_for.5"), 1.0, 0.06);
    assert_eq!(figure(&run(""), "to_play_for.5"), 0.0);
}

#[test]
fn a_measure_with_no_pairs_no_later_battle_or_no_doubt_is_blank() {
    let foregone = run(r#"sides.blue.battle.roll = "2000000""#);
    for name in ["blue.snowball", "blue.first_battle_worth", "to_play_for.2", "to_play_for_at_halfway"] {
        assert_eq!(foregone.get(name), None, "{name}");
    }
    let sudden_death = run("battle.losses.loser = 100");
    assert_eq!((sudden_death.get("blue.snowball"), figure(&sudden_death, "blue.first_battle_worth")), (None, 1.0));
}

#[test]
fn no_more_than_100_000_runs_have_twins() {
    let scenario = coins(&BONUS.toml());
    let [usual, many] = [100_000, 300_000].map(|runs| musterroll::run(&scenario, &Options::with_runs(runs)).unwrap());
    for name in ["blue.snowball", "to_play_for_at_halfway"] {
        assert_eq!(usual.get(name), many.get(name));
    }
    assert_ne!(usual.get("blue.win"), many.get("blue.win"));
}

#[test]
fn they_can_be_swept_and_tuned_for() {
    let scenario = coins(
        r#"values.bonus = 0
        battle.roll = "d3 + bonus * side.wins""#,
    );
    let (dial, truths) = ("values.bonus=-1..1".parse().unwrap(), BONUS.truths());
    for name in ["blue.snowball.3", "blue.first_battle_worth", "to_play_for.3", "to_play_for_at_halfway"] {
        let truth = truths.iter().find(|(own, _)| own == name).unwrap().1;
        let target = format!("{name}={truth}").parse().unwrap();
        let tuning = musterroll::tune(&scenario, &dial, &target, &Options::with_runs(20_000)).unwrap();
        assert_eq!(tuning.nearest().unwrap().value, "1", "{name}");
    }
}

#[test]
fn luck_does_not_move_a_halfway_that_falls_exactly_on_a_turn() {
    let halfway = |game: &str, seed| {
        musterroll::run(&coins(game), &Options { seed, ..Options::with_runs(2000) }).unwrap().halfway
    };
    for seed in 0..20 {
        assert_eq!(halfway("turns = 8\nbattle.when = 'd6 >= 4'", seed), Some(4));
        // One campaign in ten misses its last battle, so more than half are over by turn 4.
        assert_eq!(halfway("turns = 8\nbattle.when = 'turn < 8 or d10 > 1'", seed), Some(3));
    }
    assert_eq!(halfway("first_turn = 4\nturns = 7\nsides = { blue.wins = 3, red.defeats = 3 }", 1), Some(5));
}
