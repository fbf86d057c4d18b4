//! It is teams that win.

use musterroll::{Options, Pick, Presentation};

use super::*;
use crate::binary::assert_says;

/// A rebel wins a battle 3 times in 4 (or as near as a million faces come), and the team needs two of its three.
const TEAMS: &str = "turns = 1\nschedule = 'random'\nbattle.roll = 'd1000000 + 1000000 * side.skill * (d2 - 1)'
sides.rebels = { players = 3, team = 'rebels', ARMY, tracks.side.skill = 1 }
sides.guard = { players = 3, team = 'austria', ARMY }\n";

#[test]
fn teams_win_by_their_titles_and_no_member_wins_alone() {
    let results = run(TEAMS);
    assert_is(&results, "rebels.win_share", 27.0 / 32.0);
    assert_says(&words(&results), "The Rebels win 84 campaigns in 100 and Austria 16.");
    assert_says(&words(&results), "five wins for the Rebels to every four for Austria");
    let [teams, members] = [0, 1].map(|table| results.tables()[table].1.to_terminal());
    assert_says(&teams, "Campaigns won");
    assert_never_says(&members, "Campaigns won");
    assert_says(&members, "Each guard");
}

#[test]
fn the_wins_of_two_teams_mirror_each_other() {
    let base = league(&format!("{TEAMS}variants.level.sides.rebels.tracks.side.skill = 0"));
    let comparison = musterroll::compare(&base, &[base.with_variant("level").unwrap()], &Options::with_runs(5000));
    let told = comparison.unwrap().to_text(None);
    assert_says(&told, "lowers the Rebels' share of the wins");
    assert_eq!(told.matches("Campaigns won, with draws split").count(), 1, "{told}");
}

#[test]
fn a_report_mends_the_fairness_of_teams() {
    let report = musterroll::report(&league(TEAMS), &Options::with_runs(5000)).unwrap();
    assert_says(&words(&report), "The campaign favours the Rebels");
    assert_says(&words(&report), "worst placed team");
    assert_says(&words(&report), "Change `sides.rebels.tracks.side.skill` from 1 to 0");
}

#[test]
fn a_trace_picks_the_best_and_the_worst_for_a_team() {
    let told = |pick| musterroll::trace(&league(TEAMS), &pick, None, &Options::with_runs(2000)).unwrap().to_string();
    let best = told(Pick::Best(Some("austria".into())));
    assert_says(&best, "the best for Austria");
    assert_says(&best, "That is 3 in all for Austria");
    assert_says(&told(Pick::Worst(None)), "the worst for the Rebels");
    assert_says(&told(Pick::Typical), "Rebels win the campaign");
}
