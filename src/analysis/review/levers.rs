//! The settings that a designer would reach for to mend each fault, and the values to try for them.

use itertools::Itertools;

use crate::analysis::printed::{behind, recovery_key};
use crate::analysis::{Concern, Standard};
use crate::campaign::Scenario;
use crate::source::{Node, join_key};

/// A setting, and values that lead away from the written one in one direction, the nearest first.
#[derive(Clone, Debug)]
pub struct Lever {
    pub key: String,
    pub values: Vec<String>,
}

/// The levers that belong to a concern, those of `side` first.
pub fn for_standard(scenario: &Scenario, standard: &Standard, side: Option<&str>) -> Vec<Lever> {
    let recovery = |setting: &str| recovery_key(scenario, side, setting);
    let leaves = scenario.document().root.leaves().into_iter().map(|(key, _)| key);
    let own = join_key("sides", side.unwrap_or_default()) + ".";
    let keys = match standard.concern {
        Concern::Recovery => {
            let ways = [("rounding", "nearest"), ("round_per", "army"), ("rounding", "dice")];
            return ways.map(|(setting, way)| Lever { key: recovery(setting), values: vec![way.into()] }).into();
        }
        Concern::Supply => {
            let store = join_key("supply.stores", standard.subject().1.unwrap_or_default());
            let keys = ["start", "resupply"].map(|setting| format!("{store}.{setting}"));
            leaves.filter(|key| keys.iter().any(|store| store == key.trim_start_matches(&own))).collect()
        }
        Concern::Fairness | Concern::Difficulty => {
            let is_size = |key: &String| key.ends_with(".count") || key.ends_with(".stands");
            let sizes = leaves.filter(|key| key.starts_with("sides.") && is_size(key));
            sizes.sorted_by_key(|key| !key.starts_with(&own)).collect()
        }
        Concern::Draws => vec!["battle.draw_within".into(), "turns".into()],
        Concern::Snowball | Concern::Suspense | Concern::LosingPays | Concern::Strength => {
            vec![recovery("loser"), recovery("winner")]
        }
    };
    keys.iter().flat_map(|key| behind(scenario, key)).unique().flat_map(|key| both_ways(scenario, &key)).collect()
}

/// A lever up and a lever down, for a setting that is a whole number or a whole percentage.
pub fn both_ways(scenario: &Scenario, key: &str) -> Vec<Lever> {
    let written = scenario.document().get(key).and_then(Node::as_text).unwrap_or_default().trim();
    let digits = written.trim_end_matches('%');
    let (Ok(number), sign) = (digits.trim().parse::<i32>().map(i64::from), &written[digits.len()..]) else {
        return Vec::new();
    };
    let (steps, allowed) = if sign.is_empty() {
        let size = number.abs().max(1);
        let steps = [1, 2, size / 4, size / 2, size, 2 * size, 4 * size, 7 * size];
        (steps.into_iter().filter(|&step| step > 0).sorted().dedup().collect(), number.min(0)..=i64::MAX)
    } else {
        (vec![5, 10, 15, 20, 30, 40, 50], 0..=100.max(2 * number * i64::from(number > 100)))
    };
    let lever = |way: i64| {
        let values = steps.iter().map(|step| number + way * step).filter(|value| allowed.contains(value));
        Lever { key: key.to_owned(), values: values.map(|value| format!("{value}{sign}")).collect() }
    };
    [1, -1].map(lever).into_iter().filter(|lever| !lever.values.is_empty()).collect()
}
