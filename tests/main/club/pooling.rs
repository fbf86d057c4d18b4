//! Alike players are one in words, and apart in the CSV files.

use itertools::Itertools;
use musterroll::parts::{Answer, Likeness};
use musterroll::{Options, Presentation};

use super::*;
use crate::binary::{Desk, assert_says};

const FOURTEEN: &str = "turns = 3\nschedule = 'random'\nsides.gang = { players = 14, ARMY }\n";

/// In its one battle a veteran beats any novice, and wins share the title.
const GRADES: &str = "turns = 1\nschedule = 'random'\nvalues.gap = 1
sides.veteran = { players = 2, ARMY, tracks.side.skill = 'gap' }\nsides.novice = { players = 2, ARMY }\n";

fn pools(rules: &str) -> Vec<(usize, Likeness)> {
    league(rules).pools().iter().map(|pool| (pool.names.len(), pool.likeness)).collect()
}

#[test]
fn fourteen_alike_players_are_one_sentence_and_one_column() {
    let results = run(FOURTEEN);
    assert_says(&words(&results), "ach of the 14 gangs wins 7 campaigns in 100. They are all alike");
    assert_never_says(&results.to_text(None), "Gang 1");
    assert_eq!(results.tables()[0].1.columns, ["", "Each gang"]);
    assert_eq!(results.verdicts()[0].answer, Answer::Yes);
    // Every campaign has 21 wins to share, so there is no luck in the mean.
    let won = results.get("gang.battles_won").unwrap();
    assert!((won.value - 1.5).abs() < 1e-3 && won.half_width() < 1e-3, "{won:?}");
}

#[test]
fn a_pooled_interval_covers_the_truth() {
    // The veterans meet one time in three, and then take half of the title between them; otherwise all of it.
    let (scenario, truth) = (league(GRADES), (1.0 / 3.0 * 0.5 + 2.0 / 3.0) / 2.0);
    let covers = |&seed: &u64| {
        let results = musterroll::run(&scenario, &Options { seed, ..Options::with_runs(512) }).unwrap();
        let wins = results.get("veteran.win_share").unwrap();
        (wins.low..=wins.high).contains(&truth)
    };
    let covered = (1..=200).filter(covers).count();
    assert!((180..=198).contains(&covered), "{covered} of 200");
    assert_says(&words(&run(GRADES)), "each of the 2 veterans wins 42 campaigns in 100 and each of the 2 novices 8.");
}

#[test]
fn players_that_a_rule_or_the_schedule_tells_apart_are_not_pooled() {
    let four = |more: &str| pools(&format!("sides.gang = {{ players = 4, ARMY }}\n{more}"));
    assert_eq!(four("turns = 2\nschedule = 'swiss'"), [(4, Likeness::Exact)]);
    assert_eq!(four("turns = 3"), [(4, Likeness::ButForOrder)]);
    assert_eq!(four("turns = 3\nsides.boss = { ARMY }"), [(4, Likeness::Apart)]);
    assert_eq!(four("turns = 2\nschedule = [['gang_1', 'gang_2'], ['gang_3', 'gang_4']]"), [(4, Likeness::Apart)]);
    for singled_out in [
        "sides.gang_2.tracks.side.skill = 1",
        "battle.roll = 'd6 + (side.name == gang_2)'",
        "endings.coup = { when = 'turn == 2', winner = 'gang_2' }",
        "endings.truce = { when = 'side.wins == 1', winner = 'nobody' }",
    ] {
        assert_eq!(
            four(&format!("turns = 2\nschedule = 'random'\n{singled_out}")),
            [(3, Likeness::Exact)],
            "{singled_out}"
        );
    }
}

#[test]
fn the_csv_files_have_each_player_and_no_pool() {
    let desk = Desk::with(&[("my.toml", &text(&format!("{GRADES}variants.level.values.gap = 0")))]);
    for (number, (arguments, files)) in [
        ("compare my.toml", &["summary", "attrition", "curves", "outcomes", "differences"][..]),
        ("sweep my.toml values.gap=0,1 --measure veteran.win_share", &["sweep"]),
        ("sensitivity my.toml --measure veteran.win_share", &["sensitivity"]),
    ]
    .into_iter()
    .enumerate()
    {
        let told = desk.run(&format!("{arguments} --runs 1000 --out {number}"));
        assert_says(&told, "ach veteran's share of the wins");
        assert_never_says(&told, "Veteran 1");
        for file in files {
            let sides = desk.rows(&format!("{number}/{file}.csv")).into_iter().map(|row| row["side"].clone());
            let sides = sides.filter(|side| side != "all").sorted().dedup().collect_vec();
            assert_eq!(sides, ["novice_1", "novice_2", "veteran_1", "veteran_2"], "{file}");
        }
    }
    assert_says(&desk.run("tune my.toml values.gap=0,1 --target novice.win_share=25%"), "Set values.gap to 0");
}

#[test]
fn a_variant_that_changes_one_player_is_told_of_that_player() {
    let base = league(&format!("{FOURTEEN}variants.ace.sides.gang_3.tracks.side.skill = 1"));
    let comparison = musterroll::compare(&base, &[base.with_variant("ace").unwrap()], &Options::with_runs(5000));
    assert_says(&words(&comparison.unwrap()), "raises Gang 3's share of the wins");
}

#[test]
fn one_of_a_pool_changes_its_policy_and_no_policy_is_really_none() {
    let rules = "turns = 1\nschedule = 'random'\ndecisions.effort = 0\npolicies.keen.effort = 1
        battle.roll = 'd1000000 + 1000000 * effort'\nsides.gang = { players = 4, policy = 'keen', ARMY }";
    let tournament = musterroll::policies(&league(rules), "win_share", &Options::with_runs(5000)).unwrap();
    let [seat] = &tournament.seats[..] else { panic!("{} seats", tournament.seats.len()) };
    // The two winners of the one turn share the title.
    let score = |own: usize, against: usize| seat.fields[against].scores[own].unwrap().value;
    assert_eq!((score(0, 1), score(1, 0)), (0.5, 0.0));
    assert_says(&words(&tournament), "For any one of the 4 gangs keen does best");
    assert_says(&tournament.sheets()[0].1, "gang_4,keen,(none),gang_4,win_share,0.5,");
}

#[test]
fn thirty_two_different_sides_fit_a_terminal() {
    let sides = (1..=32).map(|side| format!("sides.p{side} = {{ ARMY, tracks.side.skill = {side} }}")).join("\n");
    let scenario = league(&format!("turns = 3\nschedule = 'random'\nbattle.roll = 'd100 + side.skill'\n{sides}"));
    let results = musterroll::run(&scenario, &Options::with_runs(2000)).unwrap();
    let told = results.to_text(Some(100));
    assert!(told.lines().all(|line| line.chars().count() <= 125), "{told}");
    assert_eq!(results.tables().iter().map(|(_, table)| table.columns.len() - 1).sum::<usize>(), 32 + 1);
    assert_says(&words(&results), "and so on down to");
}

#[test]
fn the_length_and_the_swiss_snowball_are_told_as_they_are() {
    let rules = "turns = 'd3 + 2'\nschedule = 'swiss'\nplayoffs = 4\nsides.coach = { players = 6, ARMY }";
    let checked = musterroll::check(&league(rules), &Options::with_runs(100)).unwrap();
    assert_says(&words(&checked), "the 6 Coach players, over 3 to 5 turns and play-offs for 4.");
    assert_says(&words(&run(rules)), "This is taken with random pairings, as Swiss ones hide a snowball.");
}
