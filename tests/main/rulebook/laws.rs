//! What must hold in every campaign, on seeded random armies.

use itertools::Itertools;
use musterroll::Scenario;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{mean, played, told};

const RULES: &str = r#"
turns = 8
troops.line = { arm = "infantry", stands = 4, hits_per_stand = 3 }
troops.guard = { arm = "infantry", stands = 3, hits_per_stand = 2 }
battle = { roll = "2d6 + side.hits / 20", losses = { winner = "d6 - 2", draw = "d6", loser = "2d4" } }
recovery = { winner = "70%", draw = { back_on = ["2+", "5+"] }, loser = "1/3", rounding = "dice" }
merging = {}
policies.player.disband = "unit.hits <= unit.full / 2 and chance(80%)"
terms.held = "side.hits + side.pool"

[tracks.side]
before = 0
lost = 0

[house_rules]
count = { at = "before_battle", do = ["set(side.before, held)"] }
losses = { at = "after_battle", do = ["set(side.lost, side.lost_this_battle)"] }
drift = { at = "turn_start", each = "unit", when = "drifts", do = ["set(unit.morale, d3 - 1)"] }
recount = { at = "after_recovery", do = [
  { when = "held > side.before or held < side.before - side.lost", do = ["set(side.before, -1)"] },
  { when = "side.before >= 0", do = ["set(side.before, held)"] },
] }

[measures]
unaccounted = { at = "turn_end", value = "held != side.before" }
overfull = { at = "turn_end", value = "count(unit.hits > unit.full or unit.hits < 1)" }
"#;

/// Each side keeps a tally, for each of the troops and each grade, of the hits that merging has taken from units
/// of that grade or higher less those that it has given them. Only an unlawful merge can take that below 0.
fn tallies() -> String {
    let tally = |(troops, grade)| {
        let name = format!("{troops}_{grade}");
        let hits = format!("sum(if unit.troops == {troops} and unit.morale >= {grade} then unit.hits else 0)");
        format!(
            "[tracks.side.{name}]\n\
             [house_rules.open_{name}]\nat = 'after_recovery'\ndo = ['change(side.{name}, {hits})']\n\
             [house_rules.close_{name}]\nat = 'turn_end'\ndo = ['change(side.{name}, -{hits})']\n\
             [measures.unlawful_{name}]\nat = 'turn_end'\nvalue = 'side.{name} < 0'\n"
        )
    };
    ["line", "guard"].into_iter().cartesian_product(0..3).map(tally).collect()
}

fn random_campaign(seed: u64) -> Scenario {
    let mut luck = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut unit = |_| {
        let (troops, count) = (["line", "line", "guard"][luck.random_range(0..3)], luck.random_range(1..=3));
        let (stands, morale) = (luck.random_range(1..=8), luck.random_range(0..3));
        format!("{{ troops = '{troops}', count = {count}, stands = {stands}, morale = {morale} }}")
    };
    let side = |side| format!("sides.{side} = {{ policy = 'player', units = [{}] }}", (0..5).map(&mut unit).join(","));
    let sides = ["blue", "red"].map(side).join("\n");
    let text = format!("values.drifts = {}\n{sides}\n{RULES}\n{}", seed.is_multiple_of(2), tallies());
    Scenario::from_text("random.toml", &text).unwrap_or_else(|error| panic!("{error}"))
}

#[test]
fn hits_are_conserved_no_unit_is_overfull_and_no_merge_is_unlawful() {
    for seed in 0..12 {
        let results = played(Ok(random_campaign(seed)), 2000);
        let is_law = |name: &str| name.starts_with("unlawful") || ["unaccounted", "overfull"].contains(&name);
        let laws = results.figures.iter().filter(|figure| is_law(&figure.metric.name)).collect_vec();
        assert_eq!(laws.len(), 16);
        for law in laws {
            assert_eq!(law.estimate.unwrap().value, 0.0, "{} with seed {seed}", law.metric.full_name());
        }
        assert!(mean(&results, "blue.units_disbanded") > 0.5, "seed {seed} puts merging to no test");
    }
}

#[test]
fn every_traced_campaign_is_the_one_that_run_counted() {
    let built_in = ["rank-and-file", "cookbook/warband", "cookbook/finite-reserve"];
    let built_in = built_in.map(|name| Scenario::open(name).unwrap());
    for scenario in built_in.into_iter().chain((0..2).map(random_campaign)) {
        let (side, runs) = (&scenario.sides()[0], 12);
        let last_strength = |number| {
            let opening = format!("{} has ", side.title);
            let strength = |line: &String| -> Option<i64> {
                line.contains(" win").then_some(line)?.strip_prefix(&opening)?.split(' ').next()?.parse().ok()
            };
            told(&scenario, number).iter().rev().find_map(strength).unwrap()
        };
        let counted = |runs| (mean(&played(Ok(scenario.clone()), runs), &format!("{}.final_hits", side.name)), runs);
        let totals = (1..=runs).map(counted).map(|(mean, runs)| (mean * runs as f64).round() as i64);
        let each = [0].into_iter().chain(totals).tuple_windows().map(|(before, after)| after - before);
        assert_eq!((1..=runs).map(last_strength).collect_vec(), each.collect_vec(), "{}", scenario.name());
    }
}
