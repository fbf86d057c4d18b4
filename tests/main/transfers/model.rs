//! Random leagues against a plain model of the rules, and what must hold whatever the dice.

use itertools::Itertools;
use musterroll::Scenario;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{means, played};
use crate::optimised::assert_optimising_changes_nothing;

const MOST_GOLD: i64 = 40;
const MOST_POT: i64 = 25;

#[derive(Clone, Copy)]
struct Fighter {
    is_horse: bool,
    hits: i64,
    mark: i64,
}

#[derive(Clone)]
struct Gang {
    gold: i64,
    greed: i64,
    gift: i64,
    fighters: Vec<Fighter>,
}

/// The first fighter of each gang has the mark 0, and never leaves.
fn any_gang(random: &mut Xoshiro256PlusPlus) -> Gang {
    let fighter = |place| Fighter {
        is_horse: random.random_range(0..2) == 0,
        hits: random.random_range(1..=9),
        mark: if place == 0 { 0 } else { random.random_range(1..50) },
    };
    let fighters = (0..4).map(fighter).collect();
    Gang {
        gold: random.random_range(2..=MOST_GOLD),
        greed: random.random_range(0..9),
        gift: random.random_range(-4..5),
        fighters,
    }
}

fn as_toml(gangs: &[Gang], turns: &[Vec<[usize; 2]>]) -> String {
    let pairs = |turn: &Vec<[usize; 2]>| turn.iter().map(|[a, b]| format!("['g{a}', 'g{b}']")).join(", ");
    let side = |(number, Gang { gold, greed, gift, fighters }): (usize, &Gang)| {
        let unit = |&Fighter { is_horse, hits, mark }: &Fighter| {
            format!(
                "{{ troops = '{}', hits = {hits}, attributes.mark = {mark} }}",
                if is_horse { "horse" } else { "line" }
            )
        };
        format!(
            "[sides.g{number}]\ntracks.side = {{ gold.start = {gold}, greed = {greed}, gift = {gift} }}\nunits = [{}]\n",
            fighters.iter().map(unit).join(", ")
        )
    };
    format!(
        r#"
        turns = {}
        schedule = [{}]
        troops = {{ line = {{ arm = "infantry", stands = 9 }}, horse = {{ arm = "cavalry", stands = 9 }} }}
        battle = {{ roll = "d6", losses = {{ winner = 0, draw = 0, loser = 0 }} }}
        tracks = {{ side.gold = {{ min = 2, max = {MOST_GOLD} }}, unit.mark = 0, campaign.pot = {{ min = 0, max = {MOST_POT} }} }}
        measures.horse = "sum(if unit.arm == cavalry then unit.hits * unit.mark else 0)"
        [house_rules]
        plunder = {{ at = "turn_end", each = "unit", do = ["take(gold, side.greed)"] }}
        gifts = {{ at = "turn_end", each = "unit", do = ["change(enemy.gold, side.gift)", "change(campaign.pot, side.gift)"] }}
        treason = {{ at = "turn_end", each = "unit", when = "unit.mark > 0 and mod(unit.mark + side.gold, 3) == 0", do = ["change_sides()", "change(unit.mark, 1)"] }}
        {}"#,
        turns.len(),
        turns.iter().map(|turn| format!("[{}]", pairs(turn))).join(", "),
        gangs.iter().enumerate().map(side).join("")
    )
}

/// Plays the three rules of [`as_toml`] for one turn.
fn play_turn(gangs: &mut [Gang], pairs: &[[usize; 2]], pot: &mut i64) {
    let size = |gang: &Gang| gang.fighters.len() as i64;
    for &[a, b] in pairs {
        let claim = |own: usize, other: usize| (gangs[own].greed * size(&gangs[own])).min(gangs[other].gold - 2);
        let to_a = (claim(a, b) - claim(b, a)).clamp(gangs[b].gold - MOST_GOLD, MOST_GOLD - gangs[a].gold);
        gangs[a].gold += to_a;
        gangs[b].gold -= to_a;
        for (giver, other) in [(a, b), (b, a)] {
            gangs[other].gold = (gangs[other].gold + gangs[giver].gift * size(&gangs[giver])).clamp(2, MOST_GOLD);
        }
    }
    *pot = (*pot + gangs.iter().map(|gang| gang.gift * size(gang)).sum::<i64>()).clamp(0, MOST_POT);
    let mut arrivals = Vec::new();
    for (number, gang) in gangs.iter_mut().enumerate() {
        let enemy = pairs.iter().find(|pair| pair.contains(&number)).map(|[a, b]| a + b - number);
        gang.fighters.retain_mut(|fighter| {
            let is_tempted = fighter.mark > 0 && (fighter.mark + gang.gold) % 3 == 0;
            fighter.mark += i64::from(is_tempted);
            let goes_to = enemy.filter(|_| is_tempted);
            arrivals.extend(goes_to.map(|enemy| (enemy, *fighter)));
            goes_to.is_none()
        });
    }
    arrivals.into_iter().for_each(|(enemy, fighter)| gangs[enemy].fighters.push(fighter));
}

#[test]
fn random_leagues_end_as_a_plain_model_of_them_does() {
    for seed in 0..12 {
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut gangs = (0..2 + seed % 4).map(|_| any_gang(random)).collect_vec();
        let any_pairs = |_| {
            let mut order = (0..gangs.len()).collect_vec();
            order.shuffle(random);
            order.into_iter().tuples().map(|(a, b)| [a, b]).collect_vec()
        };
        let turns = (0..8).map(any_pairs).collect_vec();
        let results = played(Scenario::from_text("league.toml", &as_toml(&gangs, &turns)), 2);
        let mut pot = 0;
        turns.iter().for_each(|pairs| play_turn(&mut gangs, pairs, &mut pot));
        assert_eq!(means(&results, ["track.pot"]), [pot as f64], "seed {seed}");
        for (number, gang) in gangs.iter().enumerate() {
            let total = |of: fn(&Fighter) -> i64| gang.fighters.iter().map(of).sum::<i64>();
            let horse = total(|fighter| i64::from(fighter.is_horse) * fighter.hits * fighter.mark);
            let expected = [gang.gold, total(|fighter| fighter.hits), total(|fighter| fighter.mark), horse];
            let names =
                ["track.gold", "final_hits", "track.unit.mark", "horse"].map(|name| format!("g{number}.{name}"));
            let found = means(&results, names.each_ref().map(String::as_str));
            assert_eq!(found, expected.map(|number| number as f64), "seed {seed}, gang {number}");
        }
    }
}

/// Five gangs that rob each other, spend into a pot and lose fighters to each other, all by dice.
fn brawl(schedule: &str, order: [usize; 5]) -> Scenario {
    let total = |what: &str| (0..5).map(|gang| format!("g{gang}.{what}")).join(" + ");
    let side = |gang| {
        format!("sides.g{gang}.units = [{{ troops = 'line', count = 2 }}, {{ troops = 'horse', hits = {} }}]", gang + 1)
    };
    let text = format!(
        r#"
        turns = 5
        schedule = "{schedule}"
        troops = {{ line = {{ arm = "infantry", stands = 3 }}, horse = {{ arm = "cavalry", stands = 5 }} }}
        battle = {{ roll = "d6 + side.hits", losses = {{ winner = 0, draw = 0, loser = 0 }} }}
        tracks = {{ side.gold = {{ start = 10, min = 1, max = 16 }}, campaign.pot = 0 }}
        house_rules.treason = {{ at = "after_battle", each = "unit", when = "chance(25%)", do = ["change_sides()"] }}
        measures.astray = {{ at = "turn_end", value = "{} + campaign.pot != 50 or {} != 45 or {} != 15" }}
        {}
        [house_rules.plunder]
        at = "turn_end"
        each = "unit"
        rolls.spent = "min(d3 - 1, side.gold - 1)"
        do = ["change(side.gold, -spent)", "change(campaign.pot, spent)", "take(gold, d6 - 2)"]"#,
        total("gold"),
        total("hits"),
        total("units"),
        order.map(side).join("\n")
    );
    Scenario::from_text("brawl.toml", &text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn gold_units_and_hits_are_conserved_in_every_turn_of_every_run() {
    for schedule in ["round_robin", "random", "swiss"] {
        let scenario = brawl(schedule, [0, 1, 2, 3, 4]);
        assert_optimising_changes_nothing(schedule, &scenario);
        let results = played(Ok(scenario), 1000);
        for gang in 0..5 {
            let names = ["astray", "final_hits", "lost_to_treason", "gained_from_treason"];
            let names = names.map(|name| format!("g{gang}.{name}"));
            let [astray, left, lost, gained] = means(&results, names.each_ref().map(String::as_str));
            assert_eq!(astray, 0.0, "{schedule}");
            assert!(lost > 1.0 && (f64::from(7 + gang) - lost + gained - left).abs() < 1e-9, "{schedule}");
        }
    }
}

#[test]
fn listing_the_sides_in_another_order_changes_only_luck() {
    let [one, other] = [[0, 1, 2, 3, 4], [3, 4, 1, 0, 2]].map(|order| played(Ok(brawl("random", order)), 6000));
    for (gang, name) in (0..5).cartesian_product(["track.gold", "final_hits", "win_share"]) {
        let [a, b] = [&one, &other].map(|results| results.get(&format!("g{gang}.{name}")).unwrap());
        assert!(
            (a.value - b.value).abs() <= 2.0 * a.half_width().hypot(b.half_width()),
            "g{gang}.{name}: {a:?}, {b:?}"
        );
    }
}
