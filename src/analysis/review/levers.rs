//! The settings that a designer would reach for to mend each fault, and the values to try for them.

use itertools::Itertools;

use crate::analysis::outcome::behind;
use crate::analysis::{Concern, Dial, Standard};
use crate::campaign::Scenario;
use crate::rulebook::{Lever, Rule};
use crate::source::{Node, join_key};

/// The levers that some of a side's rules offer, each under the key that decides it for that side.
fn of_rules(scenario: &Scenario, side: Option<&str>, offer: impl Fn(&dyn Rule) -> Vec<Lever>) -> Vec<Lever> {
    let rules = scenario.rules(side).into_iter();
    let levers = rules.flat_map(|(key, rule)| offer(rule).into_iter().map(move |lever| (key, lever)));
    levers.map(|(rule, lever)| Lever { key: scenario.key_for(side, rule, &lever.key), ..lever }).collect()
}

/// The sweep that the first player's rules suggest.
pub fn usual_sweep(scenario: &Scenario) -> Option<Dial> {
    let side = scenario.players().into_iter().next()?.name;
    let levers = of_rules(scenario, Some(&side), |rule| rule.usual_sweep().into_iter().collect());
    levers.into_iter().find_map(|Lever { key, values }| format!("{key}={}", values.join(",")).parse().ok())
}

/// The levers that belong to a concern, those of `side` first. It may be a pool or a team.
pub fn for_standard(scenario: &Scenario, standard: &Standard, side: Option<&str>) -> Vec<Lever> {
    let (concern, subject) = standard.subject();
    let player = side.and_then(|side| scenario.side_for(side));
    let side = player.as_ref().map(|player| &*player.name);
    let table = player.as_ref().map_or("", |player| player.group.as_ref().unwrap_or(&player.name));
    let own = join_key("sides", table) + ".";
    let usual = match concern {
        Concern::Fairness | Concern::Difficulty => {
            let leaves = scenario.document().root.leaves().into_iter().map(|(key, _)| key);
            // In a league, it is often a track that sets one grade of player above another.
            let is_size = |key: &String| {
                key.ends_with(".count")
                    || key.ends_with(".stands")
                    || (scenario.is_league() && key.contains(".tracks.side."))
            };
            let sizes = leaves.filter(|key| key.starts_with("sides.") && is_size(key));
            sizes.sorted_by_key(|key| !key.starts_with(&own)).collect()
        }
        Concern::Draws => vec!["battle.draw_within".into(), "turns".into()],
        _ => Vec::new(),
    };
    let of_rules = of_rules(scenario, side, |rule| rule.levers(concern, subject));
    let (numbers, words): (Vec<_>, Vec<_>) = of_rules.into_iter().partition(|lever| lever.values.is_empty());
    let keys = usual.into_iter().chain(numbers.into_iter().map(|lever| lever.key));
    let numbers = keys.flat_map(|key| behind(scenario, &key)).unique().flat_map(|key| both_ways(scenario, &key));
    words.into_iter().chain(numbers).collect()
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
