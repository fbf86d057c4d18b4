//! Results as the rules read them.

use super::results::Results;
use super::standards::Standing;
use crate::army::MeasureId;
use crate::campaign::{Likeness, Scenario};
use crate::rulebook::{Concern, Measured, Outcome, SideSummary, Worst};
use crate::source::{Node, join_key};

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

fn name(side: Option<&SideSummary>) -> Option<&str> {
    side.map(|side| side.name.as_str())
}

impl Outcome for Results {
    fn sides(&self) -> Vec<SideSummary> {
        self.scenario.sides()
    }

    fn players(&self) -> Vec<SideSummary> {
        self.scenario.pooled(self.scenario.players(), Likeness::ButForOrder)
    }

    fn measured(&self, side: Option<&SideSummary>, id: &MeasureId) -> Option<Measured> {
        self.of(name(side), id).map(|seen| Measured { value: seen.value, is_exact: seen.half_width() == 0.0 })
    }

    fn measures(&self, side: &SideSummary) -> Vec<&MeasureId> {
        let metrics = self.figures.iter().map(|figure| &figure.metric);
        metrics.filter(|metric| metric.side.as_ref() == Some(&side.name)).map(|metric| &metric.id).collect()
    }

    fn ends(&self, side: Option<&SideSummary>, id: &MeasureId) -> Option<(f64, f64)> {
        self.course_of(name(side), id)?.ends()
    }

    fn worst(&self, concern: Concern) -> Option<Worst> {
        let balance = self.balance();
        let reading = balance.reading(concern)?;
        Some(Worst {
            side: self
                .scenario
                .pooled(self.sides(), Likeness::Exact)
                .into_iter()
                .find(|side| reading.standard.metric.side.as_ref() == Some(&side.name))?,
            is_surely_sound: reading.standing() == Some(Standing::Within),
            remark: reading.remark(),
        })
    }

    fn is_assumed(&self, side: &SideSummary, rule: &str, setting: &str) -> bool {
        let side = self.scenario.side_for(&side.name);
        let key = self.scenario.key_for(name(side.as_ref()), rule, setting);
        let (keys, within) = (behind(&self.scenario, &key), format!("{key}."));
        self.scenario.assumptions().iter().any(|guess| keys.contains(&guess.key) || guess.key.starts_with(&within))
    }

    fn turn_noun(&self) -> &str {
        self.scenario.turn_noun()
    }

    fn strength_noun(&self) -> &str {
        self.scenario.strength_noun()
    }

    fn towns(&self) -> &[(String, i64)] {
        self.scenario.towns()
    }
}
