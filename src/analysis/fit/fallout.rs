//! The parts of a scenario that leant on its old battle, and what the overlay does about each.

use itertools::Itertools;
use toml_edit::Value;

use super::odds::FittedOdds;
use super::overlay::Overlay;
use crate::analysis::Depth;
use crate::analysis::trial::MeasuredGame;
use crate::campaign::Scenario;
use crate::source::{Error, Node, join_key};

type Usual = fn() -> Value;

/// Keys of `[battle]` that make sense only together, each with its default if the fitted battle departs from it.
const TOGETHER: [&[(&str, Option<Usual>)]; 2] = [
    &[("roll", None), ("draw_within", Some(|| 0.into()))],
    &[("losses.per", Some(|| "unit".into())), ("losses.winner", None), ("losses.draw", None), ("losses.loser", None)],
];

/// The entries of the table at a key, each under its own dotted key.
fn entries<'a>(scenario: &'a Scenario, key: &'a str) -> impl Iterator<Item = (String, &'a Node)> {
    scenario.document().root.entries_at(key).map(move |(name, node)| (join_key(key, &name), node))
}

/// The keys of the rules that would take the fitted losses for something other than hits.
fn recounting_rules(scenario: &Scenario) -> Vec<&'static str> {
    scenario.rules(None).into_iter().filter(|(_, rule)| rule.recounts_losses()).map(|(key, _)| key).collect()
}

/// Gives the fitted battle to the sides that override the old one, and stops losses being taken for men.
pub fn overrule(overlay: &mut Overlay, odds: &FittedOdds, scenario: &Scenario) {
    let recounting = recounting_rules(scenario);
    for (side, rules) in entries(scenario, "sides") {
        let overrides = |keys: &[&str]| keys.iter().any(|key| rules.at(key).is_some());
        if overrides(&["battle.model", "battle.roll", "battle.draw_within"]) {
            overlay.roll(&format!("{side}.battle"), odds, scenario);
        }
        if overrides(&["battle.losses"]) {
            overlay.losses(&format!("{side}.battle"));
        }
        for rule in recounting.iter().filter(|rule| overrides(&[rule])) {
            overlay.set(format!("{side}.{rule}.enabled"), false);
        }
    }
    for rule in recounting.iter().filter(|rule| scenario.document().get(rule).is_some()) {
        overlay.set(format!("{rule}.enabled"), false);
    }
}

/// A special battle or a variant that changes part of the old roll or losses keeps the rest of them, as a mixture of
/// old and fitted would be neither. Gives the keys of those that do.
pub fn preserve(overlay: &mut Overlay, scenario: &Scenario) -> Vec<String> {
    let specials = entries(scenario, "battles").map(|(key, terms)| (key.clone(), key, vec![Some(terms)]));
    let variants = entries(scenario, "variants").map(|(key, variant)| {
        let sides = variant.entries_at("sides");
        let terms = [variant].into_iter().chain(sides.map(|(_, side)| side)).map(|rules| rules.get("battle"));
        (format!("{key}.battle"), key, terms.collect())
    });
    let mut kept = Vec::new();
    for (battle, owner, terms) in specials.chain(variants) {
        let is_changed = |key: &str| terms.iter().flatten().any(|terms| terms.at(key).is_some());
        for keys in TOGETHER.into_iter().filter(|keys| keys.iter().any(|(key, _)| is_changed(key))) {
            for (key, default) in keys.iter().filter(|(key, _)| terms[0].and_then(|own| own.at(key)).is_none()) {
                let old = scenario.document().get(&format!("battle.{key}")).map(Node::to_toml_value);
                if let Some(old) = old.or(default.map(|make| make())) {
                    overlay.set(format!("{battle}.{key}"), old);
                }
            }
            kept.push(owner.clone());
        }
        let fights_by_rounds = |terms: &&Node| terms.at("model").and_then(Node::as_text) == Some("rounds");
        if terms.iter().flatten().any(fights_by_rounds) {
            kept.push(owner);
        }
    }
    kept.into_iter().unique().collect()
}

/// Switches off the assumptions and aims that only the old battle had a use for.
pub fn retire(overlay: &mut Overlay, scenario: &Scenario, fitted: &Scenario) -> Result<(), Error> {
    for assumption in scenario.assumptions() {
        let is_idle = match assumption.key.split('.').collect_vec()[..] {
            ["values" | "terms" | "tables", name, ..] => scenario.uses(name) && !fitted.uses(name),
            ["battle", key, ..] | ["sides", _, "battle", key, ..] => !["when", "fields"].contains(&key),
            [rule, ..] => recounting_rules(scenario).contains(&rule),
            [] => false,
        };
        if is_idle {
            overlay.set(join_key("assumptions", &assumption.key) + ".enabled", false);
        }
    }
    let metrics = MeasuredGame::new(fitted, Depth::Balance)?.metrics();
    for aim in scenario.aims().iter().filter(|aim| !metrics.iter().any(|metric| metric.is_aimed_at(aim))) {
        overlay.set(format!("{}.enabled", join_key("aims", &aim.measure)), false);
    }
    Ok(())
}
