//! A trace that follows one player.

use itertools::Itertools;
use musterroll::{Options, Pick};

use super::*;
use crate::binary::{Desk, assert_says};

const SWISS: &str = "turns = 4\nschedule = 'swiss'\nsides.gang = { players = 11, ARMY }";

#[test]
fn it_tells_one_players_battles_with_its_opponents_rolls_and_no_others() {
    let (scenario, options) = (league(SWISS), Options::default());
    for run in 1..=5 {
        let whole = musterroll::trace(&scenario, &Pick::Run(run), None, &options).unwrap().to_string();
        let own = musterroll::follow(&scenario, "gang_1", &Pick::Run(run), None, &options).unwrap().to_string();
        for (all, own) in whole.split("\nTurn ").zip_eq(own.split("\nTurn ")).skip(1) {
            let meetings = all.lines().filter_map(|line| line.trim().split_once(" meets "));
            let pair = meetings.map(<[_; 2]>::from).find(|pair| pair.contains(&"Gang 1"));
            let is_theirs = |line: &&str| pair.iter().flatten().any(|side| line.contains(&format!("{side} scores")));
            let rolls = own.lines().filter(|line| line.contains(" scores ")).collect_vec();
            assert_eq!(rolls, all.lines().filter(is_theirs).collect_vec(), "{own}");

            let wins = all.lines().filter_map(|line| line.split_once(" unit, and ")?.1.split(' ').next()?.parse().ok());
            let wins: Vec<u32> = wins.collect();
            let rank = 1 + wins.iter().filter(|&&other| other > wins[0]).count();
            assert_says(own, &format!("number {rank} of 11 on points"));
            assert_eq!(own.matches(" unit, and ").count(), 1, "{own}");
        }
    }
}

#[test]
fn the_command_repeats_itself_and_refuses_a_stranger() {
    let desk = Desk::with(&[("my.toml", &text(SWISS))]);
    let told = desk.run("trace my.toml --follow gang_10 --best --runs 2000 --out first");
    assert_says(&told, "the best for Gang 10, following Gang 10");
    assert_says(&told, "Gang 10 wins the campaign");
    assert_eq!(desk.run("trace first/run.json"), desk.read("first/trace.txt"));
    assert_says(&desk.attempt("trace my.toml --follow gang_12").err, "`gang_12`");
}

#[test]
fn the_diary_of_a_large_league_follows_one_player() {
    let report = musterroll::report(&league(SWISS), &Options::with_runs(1000)).unwrap();
    assert_eq!(report.diary.followed.as_deref(), Some("gang_1"));
    assert_says(&report.to_markdown(), "The diary follows Gang 1");
}
