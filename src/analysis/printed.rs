//! Which shares of recovery the rules really print.

use super::results::Results;
use crate::army::{BattleResult, MeasureId};
use crate::campaign::Scenario;
use crate::source::{Node, join_key};

/// The key that decides one recovery setting for a side: its own if it has one, or else the general one.
pub(super) fn recovery_key(scenario: &Scenario, side: Option<&str>, setting: &str) -> String {
    let has = |key: &str| scenario.document().get(key).is_some();
    let own = side.map(|side| format!("{}.recovery.{setting}", join_key("sides", side)));
    own.filter(|key| has(key) || !has("recovery")).unwrap_or_else(|| format!("recovery.{setting}"))
}

/// The key itself, and any `[values]` that its formula uses, however indirectly.
pub(super) fn behind(scenario: &Scenario, key: &str) -> Vec<String> {
    let (mut keys, mut read) = (vec![key.to_owned()], 0);
    while let Some(key) = keys.get(read) {
        let written = scenario.document().get(key).and_then(Node::as_text).unwrap_or_default();
        let words = written.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        for value in words.map(|word| join_key("values", word)) {
            if scenario.document().get(&value).is_some() && !keys.contains(&value) {
                keys.push(value);
            }
        }
        read += 1;
    }
    keys
}

impl Results {
    /// The share of its losses that the rules print for a side after one result. One that was made up is not printed.
    pub fn printed_recovery(&self, side: &str, result: BattleResult) -> Option<f64> {
        let share = self.of(Some(side), &MeasureId::PrintedRecovery(result))?.value;
        let key = recovery_key(&self.scenario, Some(side), result.name());
        let (keys, within) = (behind(&self.scenario, &key), format!("{key}."));
        let mut assumed = self.scenario.assumptions().into_iter().map(|guess| guess.key);
        (!assumed.any(|guess| keys.contains(&guess) || guess.starts_with(&within))).then_some(share)
    }

    /// Whether other rules than recovery give back any of a side's losses in battle.
    pub(super) fn regains_by_other_rules(&self, side: &str) -> bool {
        self.of(Some(side), &MeasureId::RegainedByOtherRules).is_some_and(|hits| hits.value > 0.0)
    }
}
