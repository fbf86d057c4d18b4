//! The simulator against the umpire's exact odds.

use itertools::Itertools;
use musterroll::Scenario;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::umpire::{Army, Back, Rules, Unit, is_over, winners};
use super::{RUNS, by_turn, mean, played};

fn written(rules: &Rules) -> String {
    let by_result = |ways: [String; 3]| format!("winner = {}, draw = {}, loser = {}", ways[0], ways[1], ways[2]);
    let losses = by_result(rules.losses.map(|(die, added)| format!("'d{die} + {added}'")));
    let recovery = by_result(rules.recovery.map(|way| match way {
        Back::Percent(share) => format!("'{share}%'"),
        Back::Dice(per, scores) => {
            format!("{{ per = '{per}', back_on = {:?} }}", scores.iter().map(|score| format!("{score}+")).collect_vec())
        }
    }));
    let named = |pairs: &Vec<_>| pairs.iter().map(|(a, b)| [format!("s{a}"), format!("s{b}")]).collect_vec();
    let Rules { hits_per_stand, battle_die, draw_within, rounding, .. } = rules;
    let round_per = if rules.per_army { "army" } else { "unit" };
    let mut lines = vec![
        format!("first_turn = {}\nturns = {}", rules.turns.start(), rules.turns.end()),
        format!("schedule = {:?}", rules.schedule.iter().map(named).collect_vec()),
        format!("battle.roll = 'd{battle_die} + floor(side.hits / 4)'\nbattle.draw_within = {draw_within}"),
        format!("battle.losses = {{ {losses} }}"),
        format!("recovery = {{ {recovery}, rounding = '{rounding}', round_per = '{round_per}' }}"),
        format!("merging.enabled = {}\nmerging.within = 'troops'", rules.disband_at.is_some()),
        format!("policies.player.disband = 'unit.hits <= {}'", rules.disband_at.unwrap_or(0)),
        "measures.pool = 'side.pool'".into(),
    ];
    let troops = |n| format!("troops.t{n} = {{ arm = 'infantry', stands = 1, hits_per_stand = {hits_per_stand} }}");
    lines.extend((0..2).map(troops));
    let replacements = |(die, travel)| format!("replacements = {{ troops.t0 = 'd{die}', travel = {travel} }}");
    lines.extend(rules.replacements.map(replacements));
    for (side, Army { units, wins, .. }) in rules.armies.iter().enumerate() {
        let unit = |(place, Unit { troops, morale, full, hits, .. }): (usize, &Unit)| {
            let figures = format!("morale = {morale}, stands = {}, hits = {hits}", full / hits_per_stand);
            format!("{{ name = 'u{place}', troops = 't{troops}', {figures} }}")
        };
        let units = units.iter().enumerate().map(unit).join(", ");
        lines.push(format!("sides.s{side} = {{ policy = 'player', wins = {wins}, units = [{units}] }}"));
    }
    let places = 0..rules.armies.iter().map(|army| army.units.len()).max().unwrap();
    lines.extend(places.map(|at| format!("measures.u{at} = \"sum(if unit.name == 'u{at}' then unit.hits else 0)\"")));
    lines.join("\n")
}

#[track_caller]
fn assert_agrees(rules: &Rules) {
    let (text, runs) = (written(rules), if rules.battle_die == 1 { 3 } else { RUNS });
    let (results, turns) = (played(Scenario::from_text("small.toml", &text), runs), rules.odds());
    let hold = |name: &str, seen: f64, turn: usize, figure: &dyn Fn(&Vec<Army>) -> f64| {
        let odds = &turns[turn];
        assert!(odds.allows(seen, runs, figure), "{name} is {seen}, not {}, after {turn}:\n{text}", odds.mean(figure));
    };
    for (side, army) in rules.armies.iter().enumerate() {
        let key = format!("s{side}");
        let at_end = |name: &str, figure: &dyn Fn(&Vec<Army>) -> f64| {
            let name = format!("{key}.{name}");
            hold(&name, mean(&results, &name), turns.len() - 1, figure);
        };
        let share = |armies: &[Army]| f64::from(winners(armies).contains(&side)) / winners(armies).len() as f64;
        at_end("win_share", &|armies| share(armies));
        at_end("win", &|armies| f64::from(share(armies) == 1.0));
        at_end("draw", &|armies| f64::from(share(armies).fract() > 0.0));
        at_end("eliminated", &|armies| f64::from(armies[side].is_out()));
        at_end("battles_won", &|armies| armies[side].wins as f64);
        at_end("battles_fought", &|armies| armies[side].battles as f64);
        at_end("final_strength", &|armies| armies[side].hits() as f64 / army.hits() as f64);
        at_end("pool", &|armies| armies[side].pool.values().sum::<i64>() as f64);
        for place in 0..army.units.len() {
            at_end(&format!("u{place}"), &|armies| armies[side].units[place].hits as f64);
        }
        for &(hits, count) in &results.distribution(Some(&key), "final_hits").unwrap().0 {
            let (name, seen) = (format!("{key} at {hits} hits"), count as f64 / runs as f64);
            hold(&name, seen, turns.len() - 1, &|armies| f64::from(armies[side].hits() == hits));
        }
        for (turn, seen) in by_turn(&results, Some(&key), "hits").into_iter().enumerate() {
            hold(&format!("{key}.hits"), seen, turn, &|armies| armies[side].hits() as f64);
        }
    }
    let going = by_turn(&results, None, "still_fighting");
    for (turn, &seen) in going.iter().enumerate().take(turns.len() - 1) {
        hold("still_fighting", seen, turn, &|armies| f64::from(!is_over(armies)));
    }
}

fn army(sizes: &[i64]) -> Army {
    Army { units: sizes.iter().map(|&full| Unit { full, hits: full, ..Unit::default() }).collect(), ..Army::default() }
}

fn small_war() -> Rules {
    Rules {
        armies: vec![army(&[6, 4]), army(&[8])],
        hits_per_stand: 2,
        turns: 1..=3,
        schedule: vec![vec![(0, 1)]],
        battle_die: 6,
        draw_within: 0,
        losses: [(3, -2), (3, 0), (4, 1)],
        recovery: [70, 60, 50].map(Back::Percent),
        rounding: "down",
        per_army: false,
        disband_at: None,
        replacements: None,
    }
}

#[test]
fn recovery_by_share_has_its_exact_odds_under_every_rounding_by_unit_and_by_army() {
    for (rounding, per_army) in ["down", "up", "nearest", "dice"].into_iter().cartesian_product([false, true]) {
        assert_agrees(&Rules { rounding, per_army, turns: 1..=2, ..small_war() });
    }
}

#[test]
fn recovery_by_dice_has_its_exact_odds_for_hits_stands_and_units() {
    for per in ["hit", "stand", "unit"] {
        let recovery = [Back::Dice(per, &[3]), Back::Percent(50), Back::Dice(per, &[2, 4, 5])];
        assert_agrees(&Rules { recovery, turns: 1..=2, ..small_war() });
    }
}

#[test]
fn merging_has_its_exact_odds() {
    let mut mixed = army(&[4, 4, 4]);
    mixed.units[0].morale = 1;
    assert_agrees(&Rules { armies: vec![mixed, army(&[6, 4])], disband_at: Some(2), ..small_war() });
}

#[test]
fn replacements_in_transit_have_their_exact_odds() {
    for travel in 0..=2 {
        let armies = vec![army(&[4, 2]), army(&[4])];
        assert_agrees(&Rules { armies, replacements: Some((2, travel)), ..small_war() });
    }
}

#[test]
fn elimination_and_draws_have_their_exact_odds() {
    let deadly = Rules { recovery: [Back::Percent(0); 3], turns: 1..=4, draw_within: 1, ..small_war() };
    assert_agrees(&Rules { armies: vec![army(&[4]), army(&[2, 2])], ..deadly });
}

#[test]
fn a_campaign_that_starts_part_way_has_its_exact_odds() {
    let mut armies = small_war().armies;
    (armies[0].units[0].hits, armies[1].wins, armies[1].battles) = (3, 2, 2);
    assert_agrees(&Rules { armies, turns: 3..=5, ..small_war() });
}

fn random_schedule(sides: usize, luck: &mut Xoshiro256PlusPlus) -> Vec<Vec<(usize, usize)>> {
    let pairs = |_| {
        let mut seats = (0..sides).collect_vec();
        seats.shuffle(luck);
        seats.into_iter().tuples().take(luck.random_range(1..=sides / 2)).collect()
    };
    (0..3).map(pairs).collect()
}

#[test]
fn byes_and_eliminations_have_their_exact_odds_with_three_to_eight_sides() {
    let mut luck = Xoshiro256PlusPlus::seed_from_u64(1);
    for sides in 3..=8 {
        assert_agrees(&Rules {
            armies: (0..sides).map(|side| army(&[2 + 2 * (side as i64 % 2)])).collect(),
            schedule: random_schedule(sides, &mut luck),
            turns: 1..=4,
            battle_die: 2,
            losses: [(1, 0), (1, 1), (1, 2)],
            recovery: [Back::Percent(0); 3],
            ..small_war()
        });
    }
}

#[test]
fn random_campaigns_without_luck_go_exactly_as_the_umpire_says() {
    // The scales take hits past the limits of each size of whole number.
    for (seed, scale) in (0..240).zip([1, 1, 1, 8, 150, 7000].into_iter().cycle()) {
        let mut luck = Xoshiro256PlusPlus::seed_from_u64(seed);
        let sides = luck.random_range(2..=4);
        let schedule = random_schedule(sides, &mut luck);
        let mut pick = |high: i64| luck.random_range(0..=high);
        let mut armies = vec![Army::default(); sides];
        for army in &mut armies {
            for _ in 0..=pick(7) {
                let (full, troops) = (2 + 2 * pick(6 * scale), usize::from(pick(3) == 0));
                army.units.push(Unit { troops, morale: pick(3), full, hits: 1 + pick(full - 1), ..Unit::default() });
            }
        }
        assert_agrees(&Rules {
            armies,
            schedule,
            turns: 1 + pick(2)..=3 + pick(7),
            battle_die: 1,
            draw_within: pick(2 * scale),
            losses: [(1, (pick(3 * scale) - 2).max(0)), (1, pick(3 * scale)), (1, pick(5 * scale))],
            recovery: [0; 3].map(|_| Back::Percent(pick(90))),
            rounding: ["down", "up", "nearest"][pick(2) as usize],
            per_army: pick(1) == 0,
            disband_at: Some(pick(9 * scale)).filter(|&hits| hits > 0),
            replacements: Some((1, pick(5))).filter(|&(_, travel)| travel < 3),
            ..small_war()
        });
    }
}
