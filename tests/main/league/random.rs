//! `schedule = "random"`.

use std::collections::HashMap;

use itertools::Itertools;

use super::luck::Truth;
use super::model::{League, Schedule::Random};
use super::pairing::fullest_pairings;
use super::{WINS, assert_chance, figure, league, numbered, play};

const ONE_TURN: &str = "turns = 1\nschedule = 'random'\nbattle.roll = 'd6'\n";

fn in_teams(teams: &str) -> String {
    numbered(teams.len(), |side| match &teams[side..=side] {
        "-" => String::new(),
        letter => format!("team = 'team_{letter}'"),
    })
}

#[test]
fn every_whole_pairing_with_most_battles_is_as_likely_as_the_next() {
    for teams in [
        "---", "----", "-----", "------", "-------", "aaaabb", "aaabbc", "aabbcc", "aaabbcc", "abacada", "aabb---",
        "aaabbccd",
    ] {
        let sides = (0..teams.len()).collect_vec();
        let camps = League { teams: teams.into(), ..league(sides.len(), 1, Random) };
        let all = fullest_pairings(&sides, &|a, b| camps.camp(a) != camps.camp(b));
        let measures = all.iter().enumerate().map(|(number, pairs)| {
            let holds = pairs.iter().map(|(a, b)| format!("s{}.met == {}", a + 1, b + 1)).join(" and ");
            format!("measures.pairing_{number} = '{holds}'\n")
        });
        let note =
            "tracks.side.met = 0\nhouse_rules.meet = { at = 'before_battle', do = ['set(side.met, enemy.id)'] }\n";
        let results = play(&format!("{ONE_TURN}{note}{}{}", { measures }.join(""), in_teams(teams)), 16_000);
        let shares = (0..all.len()).map(|number| figure(&results, &format!("s1.pairing_{number}"))).collect_vec();
        assert!((shares.iter().sum::<f64>() - 1.0).abs() < 1e-6, "{teams} is sometimes paired in another way");
        let ways = all.len() as f64;
        let chi_square = shares.iter().map(|share| (share - 1.0 / ways).powi(2)).sum::<f64>() * ways * 16_000.0;
        assert!(chi_square < ways + 4.5 * (2.0 * ways).sqrt() + 5.0, "{teams}: {shares:?}");
    }
}

/// The ways to make so many battles between teams of these sizes.
fn ways(sizes: Vec<usize>, battles: usize, known: &mut HashMap<(Vec<usize>, usize), f64>) -> f64 {
    let mut sizes = sizes.into_iter().filter(|&size| size > 0).sorted().collect_vec();
    if battles == 0 || sizes.iter().sum::<usize>() < 2 * battles {
        return f64::from(battles == 0);
    }
    let key = (sizes.clone(), battles);
    if let Some(&count) = known.get(&key) {
        return count;
    }
    sizes[0] -= 1;
    let mut count = ways(sizes.clone(), battles, known);
    for other in 1..sizes.len() {
        let mut left = sizes.clone();
        left[other] -= 1;
        count += sizes[other] as f64 * ways(left, battles - 1, known);
    }
    known.insert(key, count);
    count
}

#[test]
fn large_teams_of_unequal_sizes_meet_as_often_as_counting_says() {
    for sizes in [vec![20, 12], vec![17, 9, 5], vec![12, 10, 9], vec![14, 9, 6, 3], vec![10, 7, 5, 4, 2, 2, 1]] {
        let teams: String = sizes.iter().zip('a'..).flat_map(|(&size, letter)| vec![letter; size]).collect();
        let first = |team: usize| sizes[..team].iter().sum::<usize>() + 1;
        let measures = (0..sizes.len()).map(|team| {
            let among = format!("enemy.id >= {} and enemy.id < {}", first(team), first(team + 1));
            format!("measures.met_{team} = {{ at = 'after_battle', value = '{among}' }}\n")
        });
        let results = play(&format!("{ONE_TURN}{}{}", { measures }.join(""), in_teams(&teams)), 6_000);
        let (battles, known) = ((teams.len() / 2).min(teams.len() - sizes[0]), &mut HashMap::new());
        for (own, other) in (0..sizes.len()).array_combinations().flat_map(|[a, b]| [(a, b), (b, a)]) {
            let mut left = sizes.clone();
            (left[own], left[other]) = (left[own] - 1, left[other] - 1);
            let chance = sizes[other] as f64 * ways(left, battles - 1, known) / ways(sizes.clone(), battles, known);
            for side in [first(own), first(own + 1) - 1] {
                assert_chance(&results, &format!("s{side}.met_{other}"), chance);
            }
        }
    }
}

#[test]
fn only_the_living_are_paired() {
    League { falls: vec![(0, 1), (3, 2)], ..league(6, 3, Random) }.assert_played_by_the_rules();
    League { lives: 1, faces: 3, points: WINS, ..league(7, 4, Random) }.assert_played_by_the_rules();
    League { lives: 1, faces: 3, teams: "aaabbcc-".into(), ..league(8, 4, Random) }.assert_played_by_the_rules();
}

#[test]
fn in_a_battle_by_rounds_each_side_picks_its_targets_in_the_army_that_it_drew() {
    // The hits of each side's units. Every unit of the nth side inflicts n, and the even sides aim at the weakest.
    let armies = [vec![65, 75], vec![70, 67, 85], vec![99], vec![76, 73, 79, 95], vec![81, 81]];
    let mut text = "turns = 2\nschedule = 'random'\ntroops.line = { arm = 'infantry', stands = 99 }\ntracks.side.id = 0
        battle = { model = 'rounds', rounds = 2, attack = 'side.id' }
        policies = { weakest.target = '-target.hits', strongest.target = 'target.hits' }
        measures = { least = 'lowest(unit.hits)', most = 'highest(unit.hits)' }\n"
        .to_string();
    for (army, id) in armies.iter().zip(1..) {
        let units = army.iter().map(|hits| format!("{{ troops = 'line', hits = {hits} }}")).join(", ");
        let policy = if id % 2 == 0 { "weakest" } else { "strongest" };
        text += &format!("sides.s{id} = {{ policy = '{policy}', tracks.side.id = {id}, units = [{units}] }}\n");
    }
    let pairings = fullest_pairings(&[0, 1, 2, 3, 4], &|_, _| true);
    let truth = Truth::of(|luck| {
        let mut armies = armies.clone();
        for _turn in 0..2 {
            for &(a, b) in &pairings[luck.pick(pairings.len())] {
                for (side, enemy) in [(a, b), (b, a), (a, b), (b, a)] {
                    let (before, id) = (armies[enemy].clone(), side as i64 + 1);
                    for _unit in 0..armies[side].len() {
                        let target = luck.best(0..before.len(), |n| if id % 2 == 0 { -before[n] } else { before[n] });
                        armies[enemy][target.unwrap()] -= id;
                    }
                }
            }
        }
        armies
    });
    let results = play(&text, 10_000);
    for side in 0..armies.len() {
        type Read = fn(&[i64]) -> i64;
        let reads: [(&str, Read); 3] = [
            ("least", |army| *army.iter().min().unwrap()),
            ("most", |army| *army.iter().max().unwrap()),
            ("final_hits", |army| army.iter().sum()),
        ];
        for (measure, read) in reads {
            let name = format!("s{}.{measure}", side + 1);
            assert_eq!(
                truth.objection(figure(&results, &name), results.runs, |armies| read(&armies[side]) as f64),
                None,
                "{name}"
            );
        }
    }
}
