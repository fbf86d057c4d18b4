//! `team = "rebels"`.

use musterroll::parts::Answer;

use super::model::League;
use super::model::Schedule::{Listed, Random, Swiss};
use super::{BLOODLESS, LEVEL, SKILL, WINS, assert_chance, league, numbered, play};
use crate::binary::Desk;

fn in_teams(teams: &str, league: League) -> League {
    League { teams: teams.into(), ..league }
}

#[test]
fn a_team_keeps_the_points_of_its_fallen() {
    // s4 wins twice and falls. Without those wins its team would lose to the one win of s3.
    let list = Listed(vec![vec![(3, 1)], vec![(3, 2)], vec![(2, 0)]]);
    let league = in_teams("abba", League { roll: SKILL, points: WINS, falls: vec![(3, 2)], ..league(4, 3, list) });
    assert_chance(&league.assert_played_by_the_rules(), "team_a.win", 1.0);
}

#[test]
fn the_last_team_left_wins_at_once_and_a_fallen_one_never_does() {
    for falls in [vec![(3, 1), (4, 2), (5, 3)], vec![(0, 1), (1, 1), (2, 2)], (0..6).map(|side| (side, 2)).collect()] {
        for teams in ["aaabbb", "abbccc"] {
            let list = Listed(vec![vec![(0, 3), (1, 4), (2, 5)]]);
            in_teams(teams, League { roll: SKILL, falls: falls.clone(), ..league(6, 4, list) }).assert_played_exactly();
        }
    }
}

#[test]
fn members_win_and_draw_together() {
    for teams in ["aabb", "aabbc-", "aaabb"] {
        let level = League { roll: LEVEL, faces: 2, points: WINS, ..league(teams.len(), 2, Random) };
        in_teams(teams, level).assert_played_by_the_rules();
    }
}

#[test]
fn swiss_pairing_passes_over_allies() {
    for teams in ["aabb", "aaabbb", "aaaabbc", "abcabcab--", "aabbccddeeffgghh"] {
        in_teams(teams, league(teams.len(), 8, Swiss)).assert_played_exactly();
    }
}

#[test]
fn fairness_is_judged_on_the_teams() {
    let fair = |roll: &str| {
        let sides = numbered(4, |side| format!("team = '{}'", ["north", "south", "south", "north"][side]));
        let text = format!("turns = 3\nschedule = 'random'\nbattle.roll = '{roll}'{sides}");
        play(&text, 8_000).verdicts()[0].answer
    };
    // The best and the worst player against the two between them is an even match.
    assert_eq!([fair("d6 + side.id"), fair("d6 + 2 * (side.id == 1)")], [Answer::Yes, Answer::No]);
}

#[test]
fn a_team_has_rows_of_its_own_and_the_verdict_names_no_member() {
    let list = Listed(vec![vec![(0, 2)], vec![(1, 2)]]);
    let league = in_teams("aab", League { roll: SKILL, points: WINS, ..league(3, 2, list) });
    let desk = Desk::with(&[("league.toml", &league.written())]);
    desk.run("run league.toml --runs 200 --out out");
    let rows = desk.rows("out/summary.csv");
    let of = |team: &str, metric: &str| {
        let found: Vec<_> = rows.iter().filter(|row| row["side"] == team && row["metric"] == metric).collect();
        found.iter().map(|row| row["estimate"].as_str()).collect::<String>()
    };
    assert_eq!(["win", "draw", "win_share"].map(|metric| of("team_a", metric)), ["0", "0", "0"]);
    assert_eq!(["win", "draw", "win_share"].map(|metric| of("team_b", metric)), ["1", "0", "1"]);
    let fair = &desk.rows("out/verdicts.csv")[0];
    assert_eq!(fair["answer"], "no");
    assert!(["all", "team_a", "team_b"].contains(&fair["side"].as_str()), "{fair:?}");
}

#[test]
fn a_team_can_score_the_shares_of_their_armies_that_its_members_keep() {
    let side = |n: usize| {
        let (team, lost) = [("north", 1), ("south", 2)][n % 2];
        format!(
            "sides.s{n} = {{ team = '{team}', units = [{{ troops = 'line', stands = {} }}], battle.losses.draw = {lost} }}\n",
            91 + n
        )
    };
    let rules = "turns = 1\nschedule = 'random'\nbattle.roll = 0\nvictory.points = 'side.hits / side.starting_hits'";
    let results = play(&format!("{rules}{BLOODLESS}{}", (0..16).map(side).collect::<String>()), 10);
    assert_chance(&results, "north.win", 1.0);
}
