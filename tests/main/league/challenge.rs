//! `schedule = "challenge"`.

use super::model::{Formula, Initiative, League, Opponent, Schedule::Challenge};
use super::{WINS, assert_chance, league, numbered, play};

pub const BOTTOM_FIRST: Initiative = Formula("side.rank", |side| side.rank);
pub const ANY_ORDER: Initiative = Formula("0", |_| 0);
pub const THE_LEADER: Opponent = Formula("-enemy.rank", |_, enemy| -enemy.rank);
pub const NEAR_IN_WINS: Opponent =
    Formula("-abs(enemy.wins - side.wins)", |side, enemy| -(enemy.wins - side.wins).abs());
const A_GRUDGE: Opponent = Formula("mod(side.id * enemy.id, 37) / 7 - 6 * enemy.wins", |side, enemy| {
    side.id * enemy.id % 37 - 42 * enemy.wins
});

#[test]
fn sides_pick_in_order_of_initiative() {
    let rested: Initiative = Formula("side.byes - side.id / 100", |side| 100 * side.byes - side.id);
    for sides in [2, 3, 6, 9, 32] {
        league(sides, 5, Challenge(BOTTOM_FIRST, THE_LEADER)).assert_played_exactly();
        League { lives: 3, ..league(sides, 7, Challenge(rested, A_GRUDGE)) }.assert_played_exactly();
    }
}

#[test]
fn ties_of_initiative_and_of_liking_are_diced() {
    for (sides, initiative, opponent) in
        [(5, ANY_ORDER, A_GRUDGE), (6, BOTTOM_FIRST, NEAR_IN_WINS), (7, ANY_ORDER, NEAR_IN_WINS)]
    {
        League { points: WINS, ..league(sides, 3, Challenge(initiative, opponent)) }.assert_played_by_the_rules();
    }
}

#[test]
fn allies_are_never_challenged() {
    for teams in ["aaaabb", "aabbcc-", "abababababa"] {
        let plain = league(teams.len(), 5, Challenge(BOTTOM_FIRST, A_GRUDGE));
        League { teams: teams.into(), lives: 3, ..plain }.assert_played_exactly();
    }
    League { teams: "aaabbc".into(), ..league(6, 2, Challenge(ANY_ORDER, NEAR_IN_WINS)) }.assert_played_by_the_rules();
}

const ONE_TURN: &str = "turns = 1\nschedule = 'challenge'\nbattle.roll = 'd6'
measures.challenged = { at = 'after_battle', value = 'side.attacks' }
measures.met_s2 = { at = 'after_battle', value = 'enemy.id == 2' }";

#[test]
fn with_no_initiative_or_policy_anyone_challenges_anyone() {
    let results = play(&format!("{ONE_TURN}{}", numbered(5, |_| String::new())), 10_000);
    for side in ["s1", "s3", "s5"] {
        assert_chance(&results, &format!("{side}.challenged"), 0.4);
        assert_chance(&results, &format!("{side}.met_s2"), 0.2);
    }
}

#[test]
fn dice_are_rolled_once_for_each_initiative_and_afresh_for_each_side_weighed() {
    // s2 comes before s1 in 10 rolls of 36, and in half of 5 more. s3 always comes last.
    let initiative = "initiative = 'if side.id == 3 then 0 else d6 + (side.id == 1)'";
    // On a d2 each, with 1 more for s2, s1 prefers s2 in 3 rolls of 4 and in half of the other.
    let policy = "policies.own.opponent = 'd2 + (enemy.id == 2)'";
    let sides = numbered(3, |_| "policy = 'own'".into());
    let results = play(&format!("{ONE_TURN}\n{initiative}\n{policy}{sides}"), 20_000);
    let second = (10.0 + 5.0 / 2.0) / 36.0;
    assert_chance(&results, "s2.challenged", second);
    assert_chance(&results, "s1.met_s2", (1.0 - second) * 7.0 / 8.0 + second / 2.0);
}
