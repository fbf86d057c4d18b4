//! Round robins and listed schedules.

use itertools::Itertools;

use super::model::{Formula, League, Points, Schedule::Listed};
use super::{assert_chance, figure, league, numbered, play};

fn round_robin(sides: usize, cycles: usize, keys: impl Fn(usize) -> String) -> musterroll::Results {
    let met =
        (1..=sides).map(|id| format!("measures.met_{id} = {{ at = 'after_battle', value = 'enemy.id == {id}' }}\n"));
    let turns = cycles * (sides - 1 + sides % 2);
    let rules = format!(
        "turns = {turns}\nbattle.roll = 'side.id'\nmeasures.byes = 'side.byes'\nmeasures.place = 'side.rank'\n"
    );
    play(&format!("{rules}{}{}", { met }.join(""), numbered(sides, keys)), 2)
}

#[test]
fn in_a_round_robin_every_two_sides_meet_once_and_then_again() {
    for (sides, cycles) in [(2, 3), (3, 2), (4, 2), (7, 2), (10, 1), (31, 1), (32, 1)] {
        let results = round_robin(sides, cycles, |_| String::new());
        for side in 1..=sides {
            let own = |measure: &str| figure(&results, &format!("s{side}.{measure}"));
            let expected = [cycles * (sides % 2), cycles * (side - 1), sides + 1 - side].map(|count| count as f64);
            assert_eq!(["byes", "battles_won", "place"].map(own), expected, "s{side} of {sides}");
            (1..=sides)
                .for_each(|other| assert_eq!(own(&format!("met_{other}")), cycles as f64 * f64::from(other != side)));
        }
    }
}

#[test]
fn a_round_robin_never_pairs_allies() {
    let teams = ["north", "north", "south", "north", "south", "western"];
    let results = round_robin(6, 1, |side| format!("team = '{}'", teams[side]));
    for (side, team) in teams.iter().enumerate() {
        let own = |measure: &str| figure(&results, &format!("s{}.{measure}", side + 1));
        (0..6).for_each(|other| assert_eq!(own(&format!("met_{}", other + 1)), f64::from(teams[other] != *team)));
        assert_eq!(own("byes") + own("battles_fought"), 5.0);
    }
}

#[test]
fn a_round_robin_dices_for_the_attacker_in_each_battle() {
    for (sides, turns) in [(2, 3), (4, 3)] {
        let rules =
            "battle.roll = 'side.attacks'\nmeasures.always = 'side.wins == 3'\nmeasures.tied = 'side.draws > 0'";
        let results = play(&format!("turns = {turns}\n{rules}{}", numbered(sides, |_| String::new())), 8_000);
        for side in 1..=sides {
            assert_chance(&results, &format!("s{side}.always"), 0.125);
            assert_chance(&results, &format!("s{side}.tied"), 0.0);
        }
    }
}

#[test]
fn a_list_repeats_and_its_first_named_attack() {
    let list = Listed(vec![vec![(0, 1), (3, 2)], vec![(4, 0)], vec![(2, 1), (0, 3)], vec![(1, 4), (2, 0)]]);
    league(5, 9, list.clone()).assert_played_exactly();
    League { falls: vec![(0, 2)], lives: 3, ..league(5, 9, list.clone()) }.assert_played_exactly();
    League { teams: "aab-b".into(), ..league(5, 9, list.clone()) }.assert_played_exactly();
    let points: Points = Formula("'side.wins + 2 * side.byes'", |side| [side.wins + 2 * side.byes, 0, 0]);
    League { points, faces: 6, turns: 2..=7, ..league(5, 0, list) }.assert_played_by_the_rules();
}
