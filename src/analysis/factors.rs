//! The settings of a scenario that are worth varying, each with the values to try.

use itertools::Itertools;

use super::sweep::Dial;
use crate::campaign::Scenario;
use crate::source::{Node, NodeValue};

/// A setting is tried at no more values than this: its ends, and others evenly between.
const MOST_VALUES: usize = 5;

/// How far a percentage with no range of its own is moved each way.
const POINTS_EACH_WAY: f64 = 20.0;

/// Sections whose numbers are not rules of play.
const NOT_RULES: [&str; 6] = ["variants", "examples", "assumptions", "policies", "measures", "report"];

/// Where a factor and its range come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The caller named it.
    Asked,
    /// It is listed under `[assumptions]`.
    Assumption,
    /// It is a rule that can be switched off.
    Switch,
    /// It is a number with no stated range: a percentage moves by 20 points, and anything else by half.
    Number,
}

/// A setting to vary.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Factor {
    /// Its dotted key.
    pub key: String,
    /// Where it comes from.
    pub origin: Origin,
    /// The values to try, from one end of its range to the other.
    pub values: Vec<String>,
}

impl Factor {
    /// Its key, or for a switch the key of the rule.
    pub fn name(&self) -> &str {
        self.key.strip_suffix(".enabled").filter(|_| self.origin == Origin::Switch).unwrap_or(&self.key)
    }

    /// Whether a value leaves the scenario as it is.
    pub(super) fn is_written(&self, scenario: &Scenario, value: &str) -> bool {
        match self.origin {
            Origin::Switch => value == "true",
            _ => scenario.document().get(&self.key).is_some_and(|written| written.as_text() == Some(value)),
        }
    }
}

pub(super) fn factors(scenario: &Scenario, asked: &[Dial]) -> Vec<Factor> {
    let factor = |key: &str, origin, values: &[String]| Factor { key: key.to_owned(), origin, values: thinned(values) };
    let asked = asked.iter().map(|dial| factor(&dial.key, Origin::Asked, dial.steps.values()));
    let assumed =
        scenario.assumptions().into_iter().map(|guess| factor(&guess.key, Origin::Assumption, guess.range.values()));
    let off_and_on = ["false", "true"].map(String::from);
    let switches =
        scenario.switches().into_iter().map(|key| factor(&format!("{key}.enabled"), Origin::Switch, &off_and_on));
    let leaves = scenario.document().root.leaves().into_iter();
    let numbers = leaves.filter_map(|(key, node)| Some(factor(&key, Origin::Number, &values_around(&key, node)?)));
    asked.chain(assumed).chain(switches).chain(numbers).unique_by(|factor| factor.key.clone()).collect()
}

fn thinned(values: &[String]) -> Vec<String> {
    let places = (0..MOST_VALUES).map(|step| (step * (values.len() - 1)).div_ceil(MOST_VALUES - 1));
    places.dedup().map(|place| values[place].clone()).collect()
}

fn values_around(key: &str, node: &Node) -> Option<[String; 2]> {
    let section = key.split('.').next().filter(|section| !NOT_RULES.contains(section))?;
    match &node.value {
        NodeValue::Text(text) => {
            let percent: f64 =
                text.strip_suffix('%')?.trim().parse().ok().filter(|share| (0.0..=100.0).contains(share))?;
            let moved = |by: f64| format!("{}%", (percent + by).clamp(0.0, 100.0).round());
            Some([moved(-POINTS_EACH_WAY), moved(POINTS_EACH_WAY)])
        }
        NodeValue::Number(digits) if matches!(section, "turns" | "values") => Some(match digits.parse::<i32>() {
            Ok(whole) => [-1, 1].map(|way| (i64::from(whole) + way * (i64::from(whole).abs() / 2).max(1)).to_string()),
            Err(_) => {
                let number: f64 = digits.parse().ok()?;
                [500.0, 1500.0].map(|thousandths| ((number * thousandths).round() / 1000.0).to_string())
            }
        }),
        _ => None,
    }
}
