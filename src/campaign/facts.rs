//! What a scenario can say of itself, for reports.

use itertools::Itertools;

use super::Scenario;
use super::file::QuotedGuess;
use super::rulebook::Rules;
use crate::army::{SideId, SideStart};
use crate::source::{Node, NodeValue, Steps, join_key};

/// One of a scenario's sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SideSummary {
    /// Its key in the file.
    pub name: String,
    /// What prose calls it.
    pub title: String,
    /// The name of the policy that plays it.
    pub policy: Option<String>,
    /// False for an enemy that is raised afresh each turn, as in solo play, unless every side is.
    pub is_player: bool,
}

/// A setting that was made up.
#[derive(Clone, Debug)]
pub struct Assumption {
    /// Its dotted key.
    pub key: String,
    /// Why it was set as it is.
    pub why: String,
    /// Its plausible values.
    pub range: Steps,
}

impl Scenario {
    /// What results call it.
    pub fn name(&self) -> &str {
        self.setup().outline.name.as_deref().unwrap_or("Campaign")
    }

    /// What it is, in a sentence or two.
    pub fn about(&self) -> &str {
        &self.setup().outline.about
    }

    /// How many turns are played.
    pub fn turns(&self) -> u32 {
        self.setup().turn_count() as u32
    }

    /// The number of the first of them.
    pub fn first_turn(&self) -> u32 {
        *self.setup().turns.start() as u32
    }

    /// What it calls a turn.
    pub fn turn_noun(&self) -> &str {
        &self.setup().outline.turn_name
    }

    /// What it counts strength in: `hits` or `men`.
    pub fn strength_noun(&self) -> &'static str {
        if self.setup().counts_men() { "men" } else { "hits" }
    }

    /// Its sides, in the order of the file.
    pub fn sides(&self) -> Vec<SideSummary> {
        let policies = self
            .setup()
            .outline
            .sides
            .iter()
            .map(|(_, side)| side.army.policy.as_ref().map(|policy| policy.value.clone()));
        let summary = |(side, policy): (&SideStart, _)| SideSummary {
            name: side.name.clone(),
            title: side.title.clone(),
            policy,
            is_player: !side.afresh || self.setup().starts.iter().all(|side| side.afresh),
        };
        self.setup().starts.iter().zip(policies).map(summary).collect()
    }

    /// The sides that somebody plays. There is always one.
    pub fn players(&self) -> Vec<SideSummary> {
        self.sides().into_iter().filter(|side| side.is_player).collect()
    }

    /// The hits that the largest of its armies starts with.
    pub(crate) fn largest_army(&self) -> i64 {
        self.setup().starts.iter().map(|side| side.units.iter().map(|unit| unit.hits).sum()).max().unwrap_or_default()
    }

    /// Whether its rules use the value, term or table of this name.
    pub(crate) fn uses(&self, name: &str) -> bool {
        self.setup().survey.used.contains(name)
    }

    /// The name of each variant, and what it is about.
    pub fn variants(&self) -> Vec<(String, String)> {
        let about = |variant: &Node| variant.get("about").and_then(Node::as_text).unwrap_or_default().to_owned();
        self.setup().outline.variants.iter().map(|(name, variant)| (name.to_string(), about(variant))).collect()
    }

    /// The name of each policy, and what it is about.
    pub fn policies(&self) -> Vec<(String, String)> {
        self.setup().library.policies.iter().map(|(name, policy)| (name.to_string(), policy.about.clone())).collect()
    }

    /// The settings that were made up.
    pub fn assumptions(&self) -> Vec<Assumption> {
        let guesses = self.setup().outline.assumptions.iter().filter(|(_, guess)| guess.enabled);
        guesses
            .flat_map(|(key, guess)| {
                guess.settings.iter().map(|QuotedGuess(guess)| Assumption {
                    key: key.to_string(),
                    why: guess.why.clone(),
                    range: guess.range.clone(),
                })
            })
            .collect()
    }

    /// The keys of the sections, house rules and special battles that are in play. Setting `KEY.enabled=false` switches one off.
    pub fn switches(&self) -> Vec<String> {
        let is_enabled = |rule: &Node| rule.get("enabled").is_none_or(|on| on.value != NodeValue::Bool(false));
        let within = |path: &str, rules: &Node| {
            let sections = Rules::SWITCHES.iter().map(|&key| key.to_owned());
            let house_rules =
                rules.get("house_rules").and_then(Node::as_table).into_iter().flat_map(|rules| rules.keys());
            let is_on = |key: &String| rules.at(key).is_some_and(is_enabled);
            let is_general = |key: &String| !path.is_empty() && self.document().get(key).is_some();
            let keys = sections.chain(house_rules.map(|name| join_key("house_rules", name)));
            keys.filter(|key| is_on(key) && !is_general(key)).map(|key| format!("{path}{key}")).collect_vec()
        };
        let sides = self.setup().starts.iter().map(|side| join_key("sides", &side.name));
        let own = sides
            .flat_map(|path| self.document().get(&path).map_or(Vec::new(), |side| within(&format!("{path}."), side)));
        let specials = self.setup().outline.battles.iter().filter(|(_, terms)| is_enabled(terms));
        let specials = specials.map(|(name, _)| join_key("battles", name));
        within("", &self.document().root).into_iter().chain(specials).chain(own).collect()
    }

    /// The steps of a turn, in order, each with the name that a worked example calls it by.
    pub fn turn_order(&self) -> Vec<String> {
        let switches = self.switches();
        let is_off = |step: &str| {
            let section = if step.starts_with("house_rules.") { step } else { step.split('.').next().unwrap_or(step) };
            let is_switch = section.starts_with("house_rules.") || Rules::SWITCHES.contains(&section);
            is_switch && !switches.iter().any(|key| key.replace('"', "").ends_with(section))
        };
        let steps = self.setup().survey.steps.iter().filter(|(name, _)| !is_off(name));
        steps.map(|(name, words)| if name == words { name.clone() } else { format!("{words} ({name})") }).collect()
    }

    /// The most battles that a side can fight.
    pub(crate) fn most_battles(&self, side: SideId) -> u32 {
        self.setup().fixtures.battles(side, self.setup().turns.clone()) as u32
    }
}
