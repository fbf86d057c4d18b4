//! Buying against a plain model of it, and the laws that it keeps under any dice.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{blues, loaded, mean, played, shop};
use crate::binary::assert_near;
use crate::optimised::assert_optimising_changes_nothing;

const FULL: [i64; 2] = [10, 4];
const COST: [i64; 2] = [100, 150];

#[derive(Debug)]
struct Rules {
    turns: i64,
    gold: i64,
    income: i64,
    keep: i64,
    cap: i64,
    most_units: i64,
    most_horse: i64,
    /// A hit's repair costs this many sevenths of its share of the unit's cost.
    sevenths: i64,
    loss: i64,
    foot_lives_on: bool,
}

impl Rules {
    fn as_toml(&self) -> String {
        let Rules { turns, gold, income, keep, cap, most_units, most_horse, sevenths, loss, foot_lives_on } = self;
        let buying = format!(
            "income = '{income} * turn'\ncap = '{cap} + 50 * turn'\nmost_units = {most_units}\n\
             limits.horse = {most_horse}\nrepair = '{sevenths} * unit.cost / unit.full / 7'"
        );
        format!(
            "turns = {turns}\nbattle.losses.winner = {loss}\ntroops.foot.lives_on = {foot_lives_on}\n\
             policies.p = {{ keep = {keep}, repair = '1000 * unit.missing + unit.cost' }}\nsides.blue.policy = 'p'\n{}",
            shop(*gold, &buying)
        )
    }

    /// Gold, hits, worth, foot and horse bought, hits repaired, and whether the side is eliminated.
    fn play(&self) -> [i64; 7] {
        let (mut army, mut gold) = (vec![(0, 10), (0, 10), (1, 4)], self.gold);
        let (mut bought, mut repaired, mut is_out) = ([0, 0], 0, false);
        let worth = |army: &[(usize, i64)]| army.iter().map(|&(kind, _)| COST[kind]).sum::<i64>();
        for turn in 1..=self.turns {
            gold += self.income * turn;
            army.sort_by_key(|&(kind, hits)| (hits - FULL[kind], -COST[kind]));
            for (kind, hits) in &mut army {
                let bill = |back: i64| (back * self.sevenths * COST[*kind] + 7 * FULL[*kind] - 1) / (7 * FULL[*kind]);
                let can_pay = |&back: &i64| bill(back) <= (gold - self.keep).max(0);
                let back = (0..=FULL[*kind] - *hits).filter(can_pay).max().unwrap();
                (gold, repaired) = (gold - bill(back), repaired + back);
                *hits += back;
            }
            loop {
                let owned = |kind: usize| army.iter().filter(|unit| unit.0 == kind).count() as i64;
                let may = |&kind: &usize| {
                    gold - COST[kind] >= self.keep
                        && worth(&army) + COST[kind] <= self.cap + 50 * turn
                        && (army.len() as i64) < self.most_units
                        && (kind == 0 || owned(1) < self.most_horse)
                };
                let Some(kind) = (0..2).filter(may).min_by_key(|&kind| owned(kind) * COST[kind]) else { break };
                army.push((kind, FULL[kind]));
                gold -= COST[kind];
                bought[kind] += 1;
            }
            if army.is_empty() {
                is_out = true;
                break;
            }
            army.iter_mut().for_each(|(_, hits)| *hits = (*hits - self.loss).max(0));
            army.retain(|&(kind, hits)| hits > 0 || (kind == 0 && self.foot_lives_on));
        }
        [gold, army.iter().map(|unit| unit.1).sum(), worth(&army), bought[0], bought[1], repaired, is_out.into()]
    }
}

#[test]
fn buying_gives_what_a_plain_model_does() {
    let (mut random, mut eliminations) = (Xoshiro256PlusPlus::seed_from_u64(15), 0);
    for _ in 0..60 {
        let rules = Rules {
            turns: random.random_range(1..7),
            gold: random.random_range(0..400),
            income: [0, 7, 31, 90][random.random_range(0..4)],
            keep: [0, 0, 45][random.random_range(0..3)],
            cap: random.random_range(200..1500),
            most_units: random.random_range(2..20),
            most_horse: random.random_range(0..6),
            sevenths: random.random_range(0..12),
            loss: random.random_range(0..12),
            foot_lives_on: random.random_range(0..3) == 0,
        };
        let names = ["track.gold", "final_hits", "worth", "bought.foot", "bought.horse", "hits_repaired", "eliminated"];
        let expected = rules.play();
        assert_eq!(blues(&rules.as_toml(), names), expected.map(|figure| figure as f64), "{rules:?}");
        eliminations += expected[6];
    }
    assert!(eliminations > 0, "no case tries elimination");
}

fn league(keep: i64, cap: i64, prize: i64) -> String {
    format!(
        r#"
        turns = 6
        schedule = "random"
        sides.blue.policy = "p"
        sides.green = {{ players = 3, units = [], policy = "p" }}
        sides.red = {{ units = [{{ troops = "horse", count = 2 }}], policy = "p" }}
        policies.p = {{ keep = {keep}, buy = "d6", repair = "d6" }}
        battle = {{ roll = "2d6", losses = {{ winner = "d3 - 1", draw = "d3", loser = "d8" }} }}
        tracks.side = {{ gold = 0, earned = 0, had = 0, was_worth = 0, breaches = 0 }}
        buying = {{ purse = "gold", repair = "unit.cost / unit.full / 3", cap = "enemy.worth + {cap}" }}
        [house_rules]
        earn = {{ at = "turn_start", rolls.pay = "{prize} * d6", do = ["change(side.gold, pay)", "change(side.earned, pay)"] }}
        note = {{ at = "turn_start", do = ["set(side.had, side.gold)", "set(side.was_worth, side.worth)"] }}
        [house_rules.audit]
        at = "before_battle"
        when = "side.gold < min({keep}, side.had) or side.worth > max(side.was_worth, enemy.was_worth + {cap})"
        do = ["change(side.breaches, 1)"]
        "#
    )
}

#[test]
fn under_any_dice_the_purse_and_the_cap_hold_and_all_money_is_accounted_for() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(16);
    for _ in 0..4 {
        let layer = league(random.random_range(0..80), random.random_range(100..300), random.random_range(40..90));
        let results = played(&layer, 2000);
        for side in ["blue", "red", "green_1", "green_3"] {
            let of = |name: &str| results.get(&format!("{side}.{name}")).map_or(0.0, |seen| seen.value);
            assert_eq!(mean(&results, &format!("{side}.track.breaches")), 0.0, "{layer}");
            assert!(of("cap_binds") > 0.0 && of("units_bought") > 0.0 && of("spent_on_repairs") > 0.0, "{side}");
            assert_near(of("spent") + of("track.gold"), of("track.earned"), 1e-6);
            assert_near(
                of("spent_on_repairs") + 100.0 * of("bought.foot") + 150.0 * of("bought.horse"),
                of("spent"),
                1e-6,
            );
        }
    }
    assert_optimising_changes_nothing("a league that buys", &loaded(&league(20, 150, 60)));
}

#[test]
fn more_room_changes_no_figure() {
    let layer = league(20, 150, 60);
    let roomy = layer.replace("players = 3,", "players = 3, room = { foot = 25, horse = 25 },");
    assert_eq!(played(&layer, 1000).figures, played(&roomy, 1000).figures);
}
